//! The warnings that need knowledge of OpenCL.

use super::preprocessor::{Definitions, split_name};
use super::{OptionId, Options, Owners, Stage, stage};
use crate::engine::escape::{Quoted, last_bytes};
use crate::engine::problem::Problem;
use crate::engine::reader::Token;
use crate::engine::{Code, Diagnostics, Severity, suggest};
use crate::portability::spelling::SpellingCheck;

impl Options<'_> {
    /// What is accepted but may not do what its author wants. Each call works it out afresh.
    pub fn warnings(&self) -> Diagnostics {
        let parsed = self.parsed();
        let mut warnings = parsed.find_warnings();
        let mut definitions = Definitions::default();
        let mut spelling = self.parser.runtime.is_none().then(|| SpellingCheck::new(&parsed.input));
        for token in parsed.tokens() {
            if warnings.is_full() {
                break;
            }
            warnings.extend(spelling.as_mut().and_then(|spelling| spelling.check(&token)));
            let Some(row) = token.row().filter(|&row| !parsed.dialect.foreign.contains(row)) else {
                continue;
            };
            let option = OptionId::of_row(row);
            warnings
                .extend(self.misplaced(option, &token).or_else(|| missing_space(option, &token)));
            warnings.extend(doubtful_macro(&mut definitions, option, &token));
        }
        warnings.report(Severity::Warning, &parsed.input)
    }

    fn misplaced(&self, option: OptionId, token: &Token<'_>) -> Option<Problem> {
        let span = token.span;
        if self.stage() != Stage::Link && stage::library_only().contains(option.row()) {
            let message = format!("`{option}` does nothing outside clLinkProgram");
            return Some(Problem::new(Code::Ignored, span, message));
        }
        // A caller that chose its owners, or a runtime, has said whose options it expects.
        let expected = self.parser.runtime.is_some() || !self.parser.owners.is_all();
        let owner = option.info().owner.filter(|_| !expected && !Owners::AMD.holds(option))?;
        let name = token.written_name(option.info());
        let message =
            format!("{} is an option of {owner}; other runtimes may refuse it", Quoted(&name));
        let help =
            option.info().extension.map(|name| format!("pass it only if the device has {name}"));
        let help = help.or_else(|| (option == OptionId::Warning).then(|| misspelling_of(&name))?);
        Some(Problem::new(Code::VendorOption, span, message).maybe_help(help))
    }
}

fn doubtful_macro<'a>(
    definitions: &mut Definitions<'a>,
    option: OptionId,
    token: &Token<'a>,
) -> Option<Problem> {
    let definition = token.value?.decode();
    if let Some(earlier) = definitions.update(option, definition.clone()) {
        let message = format!("this replaces the earlier definition {}", Quoted(&earlier));
        return Some(Problem::new(Code::MacroRedefined, token.span, message));
    }
    let body = split_name(&definition).1.strip_prefix('=').filter(|_| option == OptionId::Define);
    let number = body.filter(|body| has_decimal_comma(body))?;
    let message = format!("{} has a comma where C needs a decimal point", Quoted(number));
    Some(
        Problem::new(Code::DecimalComma, token.span, message)
            .help("unless this is a list of two, format numbers in the C locale"),
    )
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

/// Two strings that were joined with no space leave an option at the end of a macro or path.
fn missing_space(option: OptionId, token: &Token<'_>) -> Option<Problem> {
    let value =
        token.value.filter(|_| matches!(option, OptionId::Define | OptionId::Include))?.decode();
    let end = last_bytes(&value, 100);
    let is_option = |word: &&str| match word.strip_prefix("-D") {
        Some(rest) => {
            rest.starts_with(|c: char| c.is_ascii_uppercase())
                && split_name(rest).1.starts_with('=')
        }
        None => word.starts_with("-cl-") && OptionId::find(word).is_some(),
    };
    let starts = memchr::memchr_iter(b'-', end.as_bytes())
        .filter(|&at| at > 0 && !end[..at].ends_with(['=', ' ']));
    let word = starts.map(|at| &end[at..]).find(is_option)?;
    let message = format!("{} is read as part of the value", Quoted(word));
    Some(Problem::new(Code::MissingSpace, token.span, message).help("put a space before it"))
}

/// Whether `text` is one number with a comma in it, such as `0,04f` or `3,8e-16`.
fn has_decimal_comma(text: &str) -> bool {
    let text = text.trim_start_matches(['(', '-', '+']).trim_end_matches([')', 'f', 'F', 'h', 'H']);
    let after_whole = text.trim_start_matches(|c: char| c.is_ascii_digit());
    after_whole.strip_prefix(',').filter(|_| after_whole != text).is_some_and(|fraction| {
        fraction.starts_with(|c: char| c.is_ascii_digit())
            && !fraction.contains('.')
            && fraction.parse::<f64>().is_ok()
    })
}
