//! The warnings that need knowledge of OpenCL.

use super::preprocessor::{Definitions, split_name};
use super::{OptionId, Options, Owners, Stage, stage};
use crate::engine::Span;
use crate::engine::diagnostic::{Code, Diagnostics, Problem, Severity};
use crate::engine::escape::Quoted;
use crate::engine::reader::Token;
use crate::portability::spelling::SpellingCheck;

impl Options<'_> {
    /// What is accepted but may not do what its author wants. Each call works it out afresh.
    pub fn warnings(&self) -> Diagnostics {
        let parsed = self.parsed();
        let mut warnings = parsed.find_warnings();
        let mut definitions = Definitions::default();
        let is_default_reading = self.parser.runtime.is_none() && !parsed.input.is_split();
        let mut spelling = is_default_reading.then(|| SpellingCheck::new(&parsed.input));
        for token in parsed.tokens() {
            if warnings.is_full() {
                break;
            }
            warnings.extend(spelling.as_mut().and_then(|spelling| spelling.check(&token)));
            let Some(row) = token.row().filter(|&row| !parsed.dialect.foreign.contains(row)) else {
                continue;
            };
            let option = OptionId::of_row(row);
            warnings.extend(self.misplaced(option, token.span));
            warnings.extend(doubtful_macro(&mut definitions, option, &token));
        }
        warnings.report(Severity::Warning, &parsed.input)
    }

    fn misplaced(&self, option: OptionId, span: Span) -> Option<Problem> {
        if self.stage() != Stage::Link && stage::library_only().contains(option.row()) {
            let message = format!("`{option}` does nothing outside clLinkProgram");
            return Some(Problem::new(Code::Ignored, span, message));
        }
        // A caller that chose its owners, or a runtime, has said whose options it expects.
        let expected = self.parser.runtime.is_some() || !self.parser.owners.is_all();
        let owner = option.info().owner.filter(|_| !expected && !Owners::AMD.holds(option))?;
        let message = format!("`{option}` is an option of {owner}; other runtimes may refuse it");
        let help =
            option.info().extension.map(|name| format!("pass it only if the device has {name}"));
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
            .help("format numbers in the C locale"),
    )
}

/// Whether `text` is one number with a comma in it, such as `0,04f` or `3,8e-16`. `1,2` could be
/// a list, so a float's suffix or exponent, or a tell-tale run of digits, is needed.
fn has_decimal_comma(text: &str) -> bool {
    let text = text.trim_start_matches(['(', '-', '+']).trim_end_matches(')');
    let after_whole = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(fraction) = after_whole.strip_prefix(',').filter(|_| after_whole != text) else {
        return false;
    };
    let digits = fraction.trim_end_matches(['f', 'F', 'h', 'H']);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && !digits.contains('.')
        && digits.parse::<f64>().is_ok();
    let is_float = digits != fraction || digits.contains(['e', 'E']);
    let is_padded = digits.len() > 1 && (text.starts_with("0,") || digits.starts_with('0'));
    is_number && (is_float || is_padded || digits.len() > 4)
}
