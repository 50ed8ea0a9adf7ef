//! The warnings about what other runtimes would do with a string.

use super::runtime::spelling::SpellingCheck;
use super::{OptionId, Owners};
use crate::engine::{Code, Parsed, Problem, Problems, Quoted, Token, suggest};

pub(super) struct Advice<'a> {
    parsed: &'a Parsed<'a>,
    spelling: Option<SpellingCheck<'a>>,
}

impl<'a> Advice<'a> {
    pub(super) fn new(parsed: &'a Parsed<'a>) -> Self {
        Self { parsed, spelling: SpellingCheck::new(&parsed.input) }
    }

    /// Looks at the next token.
    pub(super) fn give(&mut self, token: &Token<'_>, found: &mut Problems) {
        if found.wants(Code::NotPortable) {
            found.extend(self.spelling.as_mut().and_then(|spelling| spelling.check(token)));
        }
        // A caller that chose its owners has said whose options it expects.
        if self.parsed.dialect.absent_owners == 0 {
            found.extend(self.vendor_option(token));
        }
    }

    fn vendor_option(&self, token: &Token<'_>) -> Option<Problem> {
        let option = OptionId::of_row(token.row()?);
        let owner = option.info().owner.filter(|_| !Owners::AMD.holds(option))?;
        let name = token.written_name(option.info(), &self.parsed.input);
        let message =
            format!("{} is an option of {owner}; other runtimes may refuse it", Quoted(&name));
        let help =
            option.info().extension.map(|name| format!("pass it only if the device has {name}"));
        let help = help.or_else(|| (option == OptionId::Warning).then(|| misspelling_of(&name))?);
        Some(Problem::new(Code::VendorOption, token.span, message).maybe_help(help))
    }
}

/// `-W` takes any name, so a slip in one of the options that start like it is no error.
fn misspelling_of(word: &str) -> Option<String> {
    let others = OptionId::ALL
        .iter()
        .map(|option| option.name())
        .filter(|name| name.len() > 2 && name.starts_with("-W"));
    let lacks_comma = others.clone().find(|name| name.strip_suffix(',') == Some(word));
    lacks_comma.or_else(|| suggest::nearest(word, others)).map(suggest::did_you_mean)
}
