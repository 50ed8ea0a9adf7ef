//! The wording of the engine's errors.

use super::decoder::QuoteFault;
use super::diagnostic::Code;
use super::escape::Quoted;
use super::grammar::ValueFault;
use super::input::{Input, MAX_INPUT_BYTES, Span};
use super::parsed::Dialect;
use super::problem::Problem;
use super::quoting::{DoubleQuotes, Quoting};
use super::reader::{Reader, Token, TokenKind};
use super::store::BadValue;
use super::suggest;
use super::table::{Attributes, Kind, OptionInfo, Table};

pub(crate) fn too_long() -> Problem {
    let span = Span { layer: 0, start: MAX_INPUT_BYTES, end: MAX_INPUT_BYTES + 1 };
    let message = format!("the input is longer than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    Problem::new(Code::TooLong, span, message)
}

/// The error for a token that is not an option with a value in its proper place.
#[cold]
pub(crate) fn malformed(
    table: &'static Table,
    dialect: &Dialect,
    input: &Input<'_>,
    token: &Token<'_>,
) -> Problem {
    let (span, word) = (token.span, token.value.map(|text| text.decode()).unwrap_or_default());
    match token.kind {
        TokenKind::Unknown | TokenKind::Option(_) => {
            Problem::new(Code::UnknownOption, span, format!("unknown option {}", Quoted(&word)))
                .maybe_help(suggest::for_unknown(table, dialect, &word))
        }
        TokenKind::Stray => {
            let message = format!("{} is neither an option nor the value of one", Quoted(&word));
            let help = suggest::for_stray(table, &word)
                .or_else(|| rejoin(table, dialect.quoting, input, span));
            Problem::new(Code::StrayWord, span, message).maybe_help(help)
        }
        TokenKind::MissingValue(row) => {
            let info = table.option(row);
            let message = match token.value {
                Some(_) => format!("`{}` does not take its value after `=`", info.name),
                None => format!("`{}` needs a value", info.name),
            };
            Problem::new(Code::MissingValue, span, message)
                .help(format!("write it as `{}`", info.synopsis(info.name)))
        }
        TokenKind::UnexpectedValue(row) => {
            let info = table.option(row);
            let off = info.negated.map(|off| format!(", or `{off}` to turn it off"));
            Problem::new(Code::UnexpectedValue, span, format!("`{}` takes no value", info.name))
                .help(format!("write `{}` alone{}", info.name, off.unwrap_or_default()))
        }
        TokenKind::BadQuoting(QuoteFault::Unclosed) => {
            Problem::new(Code::UnclosedQuote, span, "this quote is never closed")
                .help("add the closing quote")
        }
        TokenKind::BadQuoting(QuoteFault::TextAfterQuote) => {
            Problem::new(Code::InvalidValue, span, "text follows the closing quote")
                .help("put the quotes round the whole value")
        }
        TokenKind::BadQuoting(QuoteFault::Nul) => {
            Problem::new(Code::InvalidValue, span, "a NUL byte cannot be passed to a compiler")
                .help("remove it; if the text is UTF-16, convert it to UTF-8")
        }
    }
}

/// The hint for a stray word that is the rest of the option before it.
fn rejoin(
    table: &'static Table,
    quoting: &'static Quoting,
    input: &Input<'_>,
    stray: Span,
) -> Option<String> {
    let tokens = Reader::new(table, quoting, input).filter(|token| token.span.layer == stray.layer);
    let (mut owner, mut end) = (None, stray.end);
    for token in tokens {
        match (token.kind == TokenKind::Stray, token.span.start < stray.start) {
            (false, true) => owner = Some(token),
            (false, false) => break,
            (true, _) => end = token.span.end,
        }
    }
    let (owner, text) = (owner?, input.layer_text(stray.layer));
    let rest = text[owner.span.end..end].trim_end();
    let (info, value) = match owner.kind {
        TokenKind::MissingValue(row) => (table.option(row), None),
        _ => (table.option(owner.row()?), owner.value),
    };
    let glue = info.separator();
    let fixed = match (value, info.kind) {
        (None, Kind::Flag) => return None,
        (None, _) => format!("{}{glue}{}", info.name, rest.trim_start()),
        (Some(_), Kind::Text | Kind::Macro) if quoting.double == DoubleQuotes::RoundWholePath => {
            return None;
        }
        (Some(start), Kind::Text | Kind::Path | Kind::Macro) => {
            let whole = format!("{}{rest}", start.decode());
            let bare = whole.replace(['"', '\'', '“', '”', '‘', '’'], "");
            let fixed = Quoted(&format!("{}{glue}\"{bare}\"", info.name)).to_string();
            return Some(format!("if the value holds a space, quote all of it: {fixed}"));
        }
        (Some(_), _) => return None,
    };
    Some(suggest::did_you_mean(&fixed))
}

pub(crate) fn foreign(info: &OptionInfo, span: Span) -> Problem {
    let owner = info.owner.unwrap_or("another vendor");
    let message = format!("`{}` is an option of {owner}, which is not accepted here", info.name);
    Problem::new(Code::UnknownOption, span, message)
}

pub(crate) fn internal(what: &str, span: Span) -> Problem {
    Problem::new(Code::InternalOption, span, format!("`{what}` is internal"))
        .help("remove it, or turn internal options on")
}

#[cold]
pub(crate) fn repeated(info: &OptionInfo, span: Span) -> Problem {
    if info.has(Attributes::POSITIONAL) {
        return Problem::new(Code::StrayWord, span, format!("only one {} may be given", info.name));
    }
    Problem::new(Code::Conflict, span, format!("`{}` may be given only once", info.name))
}

#[cold]
pub(crate) fn bad_value(
    info: &OptionInfo,
    dialect: &Dialect,
    bad: BadValue,
    span: Span,
) -> Problem {
    let (name, text) = (info.name, bad.text.as_str());
    let expected = format!("`{name}` takes {}", info.describe_values(dialect.internal));
    match bad.fault {
        None => internal(&format!("{name}{}{text}", info.separator()), span),
        Some(ValueFault::OutOfRange) => {
            let message = format!("{} is out of range for `{name}`", Quoted(text));
            Problem::new(Code::OutOfRange, span, message).help(expected)
        }
        Some(ValueFault::Invalid) => {
            let help = match suggest::for_value(info, dialect.internal, text) {
                Some(nearest) => format!("{} {expected}", suggest::did_you_mean(&nearest)),
                None => expected,
            };
            let message = format!("{} is not a valid value for `{name}`", Quoted(text));
            Problem::new(Code::InvalidValue, span, message).help(help)
        }
    }
}
