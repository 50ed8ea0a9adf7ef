//! Warns of macros, paths and warning options that a runtime's parser lets through, but that its
//! compiler fails on or treats in another way than was meant.

use std::cell::OnceCell;

use super::definition::Definition;
use super::names::Collision;
use super::ordinary::may_hide_option;
use super::profile::{Fault, Outcome};
use super::rules::{Position, Rules};
use super::werror::{Switch, Werror};
use super::{Runtime, decoded};
use crate::engine::{Code, Problem, Problems, Quoted, Token};
use crate::standard::Call;
use crate::{Macro, OptionId, Stage};

pub(crate) struct CompilerAdvice<'a> {
    call: &'a Call<'a>,
    /// The runtime that the string was read as. Whatever that fails on has been refused already.
    chosen: Option<Runtime>,
    werror: OnceCell<Werror>,
    rules: OnceCell<Vec<(Runtime, Rules<'a>)>>,
}

impl<'a> CompilerAdvice<'a> {
    pub(crate) fn new(call: &'a Call<'a>, chosen: Option<Runtime>) -> Self {
        Self { call, chosen, werror: OnceCell::new(), rules: OnceCell::new() }
    }

    /// Looks at the next token.
    pub(crate) fn give(&self, token: &Token<'_>, found: &mut Problems) {
        let (Some(row), Some(value)) = (token.row(), token.value) else { return };
        if self.call.stage == Stage::Link {
            return;
        }
        match OptionId::of_row(row) {
            OptionId::Define => decoded(value, |text| {
                let definition = Definition::read(text);
                if !definition.is_flawless() || text.ends_with(b"??/") {
                    found.extend(self.form(&definition, text, token));
                }
                if found.wants(Code::ReservedName) {
                    found.extend(self.name(&definition, token));
                }
                found.extend(self.hidden_option(text, token));
            }),
            OptionId::Include => {
                found.extend(decoded(value, |text| self.hidden_option(text, token)))
            }
            OptionId::Warning => found.extend(decoded(value, |text| self.warning(text, token))),
            _ => {}
        }
    }

    fn werror(&self) -> &Werror {
        self.werror.get_or_init(|| Werror::of(self.call.parsed.tokens()))
    }

    /// The names of the runtimes that pass a test, if there are any.
    fn runtimes(&self, test: impl Fn(&Rules<'_>) -> bool) -> Option<String> {
        let all = self.rules.get_or_init(|| {
            let (parsed, stage) = (&self.call.parsed, self.call.stage);
            let is_given = parsed.is_given(OptionId::ClStd.row());
            let rules = |&runtime: &Runtime| {
                let language =
                    if is_given { self.call.language() } else { runtime.default_language().name() };
                (
                    runtime,
                    Rules::new(runtime.profile(), stage, language, &parsed.input, &parsed.dialect),
                )
            };
            let runtimes =
                if self.chosen.is_some() { self.chosen.as_slice() } else { Runtime::CURRENT };
            runtimes.iter().map(rules).collect()
        });
        let names: Vec<_> =
            all.iter().filter(|(_, rules)| test(rules)).map(|(one, _)| one.to_string()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }

    fn form(&self, definition: &Definition<'_>, text: &[u8], token: &Token<'_>) -> Option<Problem> {
        let at = Position::of(token, false);
        let quoted = Quoted(text);
        if text.ends_with(b"??/") {
            let message = format!(
                "C reads the end of {quoted} as a backslash, which joins the next line to it"
            );
            return Some(Problem::new(Code::MalformedMacro, token.span, message));
        }
        definition.faults().find_map(|fault| {
            let (code, message) = match fault {
                Fault::MalformedDefinition => {
                    (Code::MalformedMacro, format!("no compiler takes the macro {quoted}: {}", definition.error?))
                }
                Fault::NameRunsIntoValue => {
                    let Macro { body, .. } = Macro::new(&text[definition.name.len()..]);
                    let (name, body) = (Quoted(definition.name), Quoted(&body));
                    (Code::MalformedMacro, format!("the name in {quoted} runs into its value, so {name} is defined as {body}"))
                }
                Fault::VariadicMacro | Fault::UnicodeName => {
                    let names = self.runtimes(|rules| rules.for_fault(fault, at) > Outcome::Warns)?;
                    (Code::NotPortable, format!("the macro {quoted} fails on {names}: {}", fault.cause()))
                }
                _ => (Code::MalformedMacro, format!("compilers warn of the macro {quoted}: {}", fault.cause())),
            };
            Some(Problem::new(code, token.span, message))
        })
    }

    fn name(&self, definition: &Definition<'_>, token: &Token<'_>) -> Option<Problem> {
        if self.chosen.is_none() && !Runtime::any_uses(definition.name) {
            return None;
        }
        let those = |test: fn(Collision) -> bool| {
            self.runtimes(|rules| test(rules.profile.collision(definition, rules.language)))
        };
        let is_fatal = self.chosen.is_none() && self.werror().is_fatal(Some(Fault::Redefinition));
        let effects = [
            those(|one| one.breaks_header).map(|names| format!("the build fails on {names}")),
            is_fatal
                .then(|| those(|one| one.redefines && !one.breaks_header))
                .flatten()
                .map(|names| format!("with -Werror it fails on {names}")),
            those(|one| one.is_overridden)
                .map(|names| format!("the kernel does not see this value on {names}")),
        ];
        let effects: Vec<_> = effects.into_iter().flatten().collect();
        (!effects.is_empty()).then(|| {
            let message = format!(
                "{} is a name that the language or a runtime uses: {}",
                Quoted(definition.name),
                effects.join("; ")
            );
            Problem::new(Code::ReservedName, token.span, message)
                .help("give the macro another name")
        })
    }

    fn hidden_option(&self, value: &[u8], token: &Token<'_>) -> Option<Problem> {
        if self.chosen.is_some() || !may_hide_option(value) {
            return None;
        }
        let (at, option) = (Position::of(token, false), OnceCell::new());
        let names = self.runtimes(|rules| {
            let found =
                rules.for_value(value, token, at).filter(|(outcome, _)| *outcome > Outcome::Warns);
            found.inspect(|(_, text)| _ = option.set(*text)).is_some()
        })?;
        let message = format!(
            "{} inside a value is taken for the option, and the build fails on {names}",
            Quoted(option.get()?)
        );
        Some(Problem::new(Code::NotPortable, token.span, message))
    }

    fn warning(&self, text: &[u8], token: &Token<'_>) -> Option<Problem> {
        let name = Switch::of(text).name;
        let is_known =
            name.is_empty() || self.runtimes(|rules| rules.profile.has_warning(name)).is_some();
        (!is_known && self.werror().is_fatal(Some(Fault::UnknownWarning))).then(|| {
            let message = format!("no measured runtime is known to have the warning {}, and under -Werror an unknown one fails the build", Quoted(name));
            Problem::new(Code::UnknownWarning, token.span, message).help("check its spelling, or add -Wno-unknown-warning-option")
        })
    }
}
