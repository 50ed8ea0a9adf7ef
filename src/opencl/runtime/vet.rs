//! Judges one occurrence of an option by a profile's rules.

use super::profiles::Rule;
use super::rules::Rows;
use super::{Runtime, macros};
use crate::engine::{Code, Input, Problem, Quoted, Token, TokenKind, bits};
use crate::{ClStd, OptionId, Stage, TABLE, Version};

pub(super) struct Vet {
    runtime: Runtime,
    stage: Stage,
    seen: Rows,
}

/// An error's code, what follows the runtime's name in its message, and its hint.
type Objection = (Code, String, Option<String>);

impl Vet {
    pub(super) fn new(runtime: Runtime, stage: Stage) -> Self {
        Self { runtime, stage, seen: Rows::default() }
    }

    pub(super) fn check(&mut self, token: &Token<'_>, input: &Input<'_>) -> Option<Problem> {
        let Some(option) = token.row().map(OptionId::of_row) else {
            return self.foreign(token, input);
        };
        bits::insert(&mut self.seen, option.row());
        let (code, message, help) =
            if !self.runtime.profile().lenient_link && !self.stage.takes(option) {
                let help = Some("give it to clCompileProgram".into());
                (
                    Code::WrongStage,
                    format!("refuses `{}` at link", token.written_name(option.info(), input)),
                    help,
                )
            } else if option == OptionId::Define {
                self.broken_macro(token).or_else(|| self.first_objection(option, token, input))?
            } else {
                self.first_objection(option, token, input)?
            };
        Some(Problem::new(code, token.span, format!("{} {message}", self.runtime)).maybe_help(help))
    }

    /// Names the owner of an option that this runtime lacks.
    fn foreign(&self, token: &Token<'_>, input: &Input<'_>) -> Option<Problem> {
        let word = token.value.filter(|_| token.kind == TokenKind::Unknown)?.decode();
        let found = TABLE.find(&word);
        let info = TABLE.option(found.row()?);
        let rest = Some(crate::engine::Text::plain(&word[found.length()..]));
        let name = Token { value: rest, ..*token }.written_name(info, input);
        let message = format!("{} does not know {}", self.runtime, Quoted(name));
        let help = info.owner.map(|owner| format!("it is an option of {owner}"));
        Some(Problem::new(Code::UnknownOption, token.span, message).maybe_help(help))
    }

    fn broken_macro(&self, token: &Token<'_>) -> Option<Objection> {
        let text = token.value.filter(|_| self.runtime.compiles_at(self.stage))?;
        let cause = text
            .inspect(macros::syntax_error)
            .unwrap_or_else(|| macros::syntax_error(&text.decode()))?;
        Some((
            Code::BuildFails,
            format!("fails on the macro {}: {cause}", Quoted(text.decode())),
            None,
        ))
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
        let bad_value = |value: &[u8], help| {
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
                    .strip_prefix(option.name().as_bytes())
                    .is_some_and(|rest| rest.starts_with(b" "));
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
                let quotes = || {
                    token.value.into_iter().flat_map(|text| text.bytes()).map(|byte| byte == b'"')
                };
                let is_grouped = quotes().next() == Some(true)
                    || quotes().filter(|&is_quote| is_quote).count() % 2 == 1;
                let message = "has no quoted macros".into();
                let help =
                    Some("the specification allows quotes only round the directory of -I".into());
                is_grouped.then_some((Code::InvalidValue, message, help))
            }
            Rule::RefusesSpelling(start)
                if token.place.text(input).starts_with(start.as_bytes()) =>
            {
                let message = format!("does not know the long name of `{option}`");
                Some((Code::UnknownOption, message, Some(format!("write `{option}`"))))
            }
            Rule::Values(limited, values) if limited == option => {
                let text = token.value?;
                let is_listed = values.iter().any(|value| text.bytes().eq(value.bytes()));
                if is_listed {
                    None
                } else {
                    bad_value(&text.decode(), format!("it takes {}", values.join(", ")))
                }
            }
            Rule::LanguageUpToVersion if option == OptionId::ClStd => {
                token.value?.inspect(|value| {
                    let needed =
                        ClStd::ALL.iter().find(|known| known.name().as_bytes() == value)?.version();
                    if needed > version {
                        bad_value(value, format!("it needs OpenCL {needed}"))
                    } else {
                        None
                    }
                })?
            }
            Rule::After(options, first)
                if options.contains(&option) && !bits::contains(&self.seen, first.row()) =>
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
    before.is_some_and(|text| !text.is_empty() && !text.ends_with(b" "))
}
