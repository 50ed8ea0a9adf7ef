//! Applies a profile's rules while the engine reads a string.

use super::profiles::Rule;
use super::{Runtime, macros};
use crate::engine::diagnostic::{Code, Problem, Problems};
use crate::engine::escape::Quoted;
use crate::engine::input::Input;
use crate::engine::private::{Parsed, RowSet};
use crate::engine::reader::Token;
use crate::opencl::stage;
use crate::{ClStd, OptionId, Owners, Stage, Version};

impl Runtime {
    fn rules(self, stage: Stage) -> impl Iterator<Item = &'static Rule> {
        let rules = self.profile().rules.iter();
        rules.filter(move |(stages, _)| stages.contains(&stage)).map(|(_, rule)| rule)
    }

    /// The rows that it has heard of, at any stage.
    fn known_rows(self) -> RowSet {
        let mut rows = RowSet::ALL - (Owners::all() - self.profile().owners).rows();
        for (_, rule) in self.profile().rules {
            if let Rule::Also(options) = rule {
                options.iter().for_each(|option| rows.insert(option.row()));
            }
        }
        rows
    }

    pub(crate) fn read(self, stage: Stage, parsed: &mut Parsed<'_>) -> Problems {
        let legal = if self.profile().lenient_link { RowSet::ALL } else { stage.rows() };
        let mut vet =
            Vet { runtime: self, stage, known: self.known_rows(), legal, seen: RowSet::EMPTY };
        let mut errors = parsed.read(RowSet::ALL, &mut |row, token, input| {
            vet.seen.insert(row);
            vet.check(OptionId::of_row(row), token, input)
        });
        self.rules(stage).for_each(|rule| self.check_whole(rule, parsed, &mut errors));
        if self.compiles_at(stage) {
            errors.extend(macros::fatal_warnings(self, parsed));
        }
        errors
    }

    /// The values to which a rule limits an option.
    pub(super) fn listed_values(
        self,
        option: OptionId,
        stage: Stage,
    ) -> impl Iterator<Item = &'static str> {
        self.rules(stage).flat_map(move |rule| match *rule {
            Rule::Values(limited, values) if limited == option => values.iter().copied(),
            _ => [].iter().copied(),
        })
    }

    /// Whether a real compiler gets the options of this stage.
    fn compiles_at(self, stage: Stage) -> bool {
        stage != Stage::Link && Self::MEASURED.contains(&self)
    }

    pub(super) fn has_rule(self, wanted: &Rule) -> bool {
        self.profile().rules.iter().any(|(_, rule)| rule == wanted)
    }

    pub(crate) fn joins_macro_lines(self) -> bool {
        self.has_rule(&Rule::JoinsMacroLines)
    }

    /// The rules that need the final values.
    fn check_whole(self, rule: &Rule, parsed: &Parsed<'_>, errors: &mut Problems) {
        let given = |option: OptionId| parsed.is_given(option.row());
        let language = || parsed.number(OptionId::ClStd.row()).map(|at| ClStd::ALL[at as usize]);
        let (option, condition, help) = match *rule {
            Rule::SeparateLinkGroups => return stage::check_link_groups(parsed, errors),
            Rule::With(option, other) if given(option) && !given(other) => {
                (option, format!("without `{other}`"), format!("add `{other}`"))
            }
            Rule::NotInLanguage(option, refused)
                if given(option) && language() == Some(refused) =>
            {
                let help = "remove it, or compile with -cl-std=CL2.0 or later".into();
                (option, format!("when the language is {refused}"), help)
            }
            Rule::OneValue(option) if given(option) && has_two_values(parsed, option) => {
                let message = format!("{self} fails when `{option}` has two different values");
                return errors.push(Problem::new(
                    Code::BuildFails,
                    parsed.span(option.row()),
                    message,
                ));
            }
            _ => return,
        };
        let message = format!("{self} refuses `{option}` {condition}");
        errors.push(Problem::new(Code::Conflict, parsed.span(option.row()), message).help(help));
    }
}

/// Judges one occurrence at a time.
struct Vet {
    runtime: Runtime,
    stage: Stage,
    known: RowSet,
    legal: RowSet,
    seen: RowSet,
}

/// An error's code, what follows the runtime's name in its message, and its hint.
type Objection = (Code, String, Option<String>);

impl Vet {
    fn check(&self, option: OptionId, token: &Token<'_>, input: &Input<'_>) -> Option<Problem> {
        let (code, message, help) = if !self.known.contains(option.row()) {
            let help = option.info().owner.map(|owner| format!("it is an option of {owner}"));
            (
                Code::UnknownOption,
                format!("does not know {}", Quoted(&token.written_name(option.info()))),
                help,
            )
        } else if !self.legal.contains(option.row()) {
            let help = Some("give it to clCompileProgram".into());
            (Code::WrongStage, format!("refuses `{option}` at link"), help)
        } else if option == OptionId::Define {
            self.broken_macro(token).or_else(|| self.first_objection(option, token, input))?
        } else {
            self.first_objection(option, token, input)?
        };
        Some(Problem::new(code, token.span, format!("{} {message}", self.runtime)).maybe_help(help))
    }

    fn broken_macro(&self, token: &Token<'_>) -> Option<Objection> {
        token.value.filter(|_| self.runtime.compiles_at(self.stage))?.inspect(|definition| {
            let cause = macros::syntax_error(definition)?;
            Some((
                Code::BuildFails,
                format!("fails on the macro {}: {cause}", Quoted(definition)),
                None,
            ))
        })
    }

    fn first_objection(
        &self,
        option: OptionId,
        token: &Token<'_>,
        input: &Input<'_>,
    ) -> Option<Objection> {
        self.runtime.rules(self.stage).find_map(|rule| self.objection(rule, option, token, input))
    }

    fn objection(
        &self,
        rule: &Rule,
        option: OptionId,
        token: &Token<'_>,
        input: &Input<'_>,
    ) -> Option<Objection> {
        let version = match self.runtime {
            Runtime::Khronos(version) => version,
            _ => Version::new(u8::MAX, 0),
        };
        let refusal = |code, help: String| Some((code, format!("refuses `{option}`"), Some(help)));
        let bad_value = |value: &str, help| {
            Some((
                Code::InvalidValue,
                format!("refuses {} for `{option}`", Quoted(value)),
                Some(help),
            ))
        };
        match *rule {
            Rule::Refuses(options, reason) if options.contains(&option) => {
                refusal(self.refusal_code(option), reason.into())
            }
            Rule::Fails(options) if options.contains(&option) => {
                Some((Code::BuildFails, format!("fails on `{option}`"), None))
            }
            Rule::UnreadAfterBlank(options) if follows_odd_blank(token, input) => {
                let is_apart = token
                    .place
                    .text(input)
                    .strip_prefix(option.name())
                    .is_some_and(|rest| rest.starts_with(' '));
                let code = if token.value.is_some() && is_apart {
                    Code::StrayWord
                } else {
                    Code::BuildFails
                };
                let message = format!("misses `{option}` after a tab or line break");
                let help = Some("separate options with spaces".into());
                (code == Code::StrayWord || options.contains(&option))
                    .then_some((code, message, help))
            }
            Rule::NoQuotedMacros if option == OptionId::Define => {
                let is_grouped =
                    |text: &str| text.starts_with('"') || text.matches('"').count() % 2 == 1;
                let message = "has no quoted macros".into();
                let help =
                    Some("the specification allows quotes only round the directory of -I".into());
                token.value?.inspect(is_grouped).then_some((Code::InvalidValue, message, help))
            }
            Rule::RefusesSpelling(start) if token.place.text(input).starts_with(start) => {
                let message = format!("does not know the long name of `{option}`");
                Some((Code::UnknownOption, message, Some(format!("write `{option}`"))))
            }
            Rule::Values(limited, values) if limited == option => token.value?.inspect(|value| {
                let help = || format!("it takes {}", values.join(", "));
                if values.contains(&value) { None } else { bad_value(value, help()) }
            }),
            Rule::LanguageUpToVersion if option == OptionId::ClStd => {
                token.value?.inspect(|value| {
                    let needed = value.parse::<ClStd>().ok()?.version();
                    if needed > version {
                        bad_value(value, format!("it needs OpenCL {needed}"))
                    } else {
                        None
                    }
                })
            }
            Rule::After(options, first)
                if options.contains(&option) && !self.seen.contains(first.row()) =>
            {
                Some((Code::Conflict, format!("takes `{option}` here only after `{first}`"), None))
            }
            Rule::Since(options, since) if options.contains(&option) && version < since => {
                refusal(Code::UnknownOption, format!("it needs OpenCL {since}"))
            }
            Rule::Until(dropped, until) if dropped == option && version >= until => {
                refusal(Code::UnknownOption, format!("OpenCL {until} withdrew it"))
            }
            _ => None,
        }
    }

    /// An option that is refused at every stage is unknown; any other is at the wrong one.
    fn refusal_code(&self, option: OptionId) -> Code {
        let refuses =
            |rule: &Rule| matches!(rule, Rule::Refuses(options, _) if options.contains(&option));
        let always = Stage::ALL.iter().all(|&stage| self.runtime.rules(stage).any(refuses));
        if always { Code::UnknownOption } else { Code::WrongStage }
    }
}

fn has_two_values(parsed: &Parsed<'_>, option: OptionId) -> bool {
    let mut occurrences = parsed.tokens().filter(|token| token.row() == Some(option.row()));
    occurrences.any(|token| parsed.written_value(&token) != parsed.value(option.row()))
}

fn follows_odd_blank(token: &Token<'_>, input: &Input<'_>) -> bool {
    let before = input.unsplit(token.span.layer).map(|text| &text[..token.span.start]);
    before.is_some_and(|text| !text.is_empty() && !text.ends_with(' '))
}
