//! Judges one occurrence of an option by a profile's rules.

use super::profiles::Rule;
use super::{Runtime, macros};
use crate::engine::Code;
use crate::engine::escape::Quoted;
use crate::engine::input::Input;
use crate::engine::private::RowSet;
use crate::engine::problem::Problem;
use crate::engine::reader::Token;
use crate::{ClStd, OptionId, Stage, Version};

pub(super) struct Vet {
    runtime: Runtime,
    stage: Stage,
    known: RowSet,
    legal: RowSet,
    seen: RowSet,
}

/// An error's code, what follows the runtime's name in its message, and its hint.
type Objection = (Code, String, Option<String>);

impl Vet {
    pub(super) fn new(runtime: Runtime, stage: Stage) -> Self {
        let legal = if runtime.profile().lenient_link { RowSet::ALL } else { stage.rows() };
        Self { runtime, stage, known: runtime.known_rows(), legal, seen: RowSet::EMPTY }
    }

    pub(super) fn check(
        &mut self,
        option: OptionId,
        token: &Token<'_>,
        input: &Input<'_>,
    ) -> Option<Problem> {
        self.seen.insert(option.row());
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

fn follows_odd_blank(token: &Token<'_>, input: &Input<'_>) -> bool {
    let before = input.unsplit(token.span.layer).map(|text| &text[..token.span.start]);
    before.is_some_and(|text| !text.is_empty() && !text.ends_with(' '))
}
