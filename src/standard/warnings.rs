//! The warnings that need knowledge of OpenCL, but of no particular runtime.

use super::call::PreprocessorRows;
use super::preprocessor::{Definitions, split_name};
use super::{Call, Stage, stage};
use crate::engine::escape::last_bytes;
use crate::engine::{Code, Diagnostics, Problem, Problems, Quoted, Span, Table, Token, warnings};

/// The warnings whose code has no bit in `muted`, with a caller's own about each token.
pub(crate) fn find<'c>(
    call: &'c Call<'c>,
    muted: u64,
    more: &mut dyn FnMut(&Token<'c>, &mut Problems),
) -> Diagnostics {
    let (table, rows) = (call.parsed.table, PreprocessorRows::of(call.parsed.table));
    let mut definitions = Definitions::default();
    warnings::find(&call.parsed, Problems::muting(muted), &mut |token, found| {
        more(token, found);
        let (row @ Some(option), span) = (token.row(), token.span) else { return };
        let info = table.option(option);
        if call.stage != Stage::Link && stage::is_for_libraries(info) {
            let message = format!(
                "`{}` does nothing outside clLinkProgram",
                token.written_name(info, &call.parsed.input)
            );
            found.push(Problem::new(Code::Ignored, span, message));
        }
        let Some(text) = token.value else { return };
        if row == rows.define {
            let definition = text.decode();
            found.extend(missing_space(table, &definition, span));
            let earlier =
                found.wants(Code::MacroRedefined).then(|| definitions.define(definition.clone()));
            found.extend(match earlier.flatten() {
                Some(earlier) => Some(redefined(&earlier, span)),
                None => decimal_comma(&definition, span),
            });
        } else if row == rows.include {
            found.extend(missing_space(table, &text.decode(), span));
        } else if row == rows.undefine {
            definitions.undefine(&text.decode());
        }
    })
}

fn redefined(earlier: &[u8], span: Span) -> Problem {
    let message = format!("this replaces the earlier definition {}", Quoted(earlier));
    Problem::new(Code::MacroRedefined, span, message)
}

fn decimal_comma(definition: &[u8], span: Span) -> Option<Problem> {
    memchr::memchr(b',', definition)?;
    let body = str::from_utf8(split_name(definition).1.strip_prefix(b"=")?).ok();
    let number = body.filter(|body| has_decimal_comma(body))?;
    let message = format!("{} has a comma where C needs a decimal point", Quoted(number));
    Some(
        Problem::new(Code::DecimalComma, span, message)
            .help("unless this is a list of two, format numbers in the C locale"),
    )
}

/// Two strings that were joined with no space leave an option at the end of a macro or path.
fn missing_space(table: &Table, value: &[u8], span: Span) -> Option<Problem> {
    let end = last_bytes(value, 100);
    let is_option = |word: &&[u8]| match word.strip_prefix(b"-D") {
        Some(rest) => {
            rest.first().is_some_and(u8::is_ascii_uppercase) && split_name(rest).1.starts_with(b"=")
        }
        None => word.starts_with(b"-cl-") && table.find(word).row().is_some(),
    };
    let starts =
        memchr::memchr_iter(b'-', end).filter(|&at| at > 0 && !b"= ".contains(&end[at - 1]));
    let word = starts.map(|at| &end[at..]).find(is_option)?;
    let message = format!("{} is read as part of the value", Quoted(word));
    Some(Problem::new(Code::MissingSpace, span, message).help("put a space before it"))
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
