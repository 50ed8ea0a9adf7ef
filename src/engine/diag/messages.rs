//! The wording of the errors that any table can give.

use super::escape::Quoted;
use super::problem::Problem;
use super::report::Code;
use super::suggest;
use crate::engine::lex::decoder::QuoteFault;
use crate::engine::lex::dialect::Dialect;
use crate::engine::lex::input::{Input, Span};
use crate::engine::lex::quoting::DoubleQuotes;
use crate::engine::lex::tokens::{Reader, Token, TokenKind};
use crate::engine::table::Table;
use crate::engine::table::grammar::ValueFault;
use crate::engine::table::row::{Attributes, Kind, OptionInfo};

/// How many bytes after a stray word are taken into the hint that joins it to its option.
const MOST_REJOINED: usize = 200;

/// The error for a token that is not an option with a value in its proper place.
#[cold]
pub(crate) fn malformed(
    table: &'static Table,
    dialect: &Dialect,
    input: &Input<'_>,
    token: &Token<'_>,
) -> Problem {
    let (span, word) = (token.span, token.value.map(|text| text.decode()).unwrap_or_default());
    let name = |row| token.written_name(table.option(row), input);
    match token.kind {
        TokenKind::Unknown | TokenKind::Option(_) => {
            Problem::new(Code::UnknownOption, span, format!("unknown option {}", Quoted(&word)))
                .maybe_help(suggest::for_unknown(table, dialect, &word))
        }
        TokenKind::Stray => {
            let message = format!("{} is neither an option nor the value of one", Quoted(&word));
            let help = suggest::for_stray(table, dialect, &word)
                .or_else(|| rejoin(table, dialect, input, span));
            Problem::new(Code::StrayWord, span, message).maybe_help(help)
        }
        TokenKind::MissingValue(row) => {
            let info = table.option(row);
            let name = Token { value: None, ..*token }.written_name(info, input);
            let message = match token.value {
                Some(_) => format!("`{name}` does not take its value after `=`"),
                None => format!("`{name}` needs a value"),
            };
            Problem::new(Code::MissingValue, span, message)
                .help(format!("write it as `{}`", info.synopsis(&name)))
        }
        TokenKind::UnexpectedValue(row) => {
            let name = name(row);
            let off = table
                .option(row)
                .negated
                .filter(|&off| off != name)
                .map(|off| format!(", or `{off}` to turn it off"));
            Problem::new(Code::UnexpectedValue, span, format!("`{name}` takes no value"))
                .help(format!("write `{name}` alone{}", off.unwrap_or_default()))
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
    dialect: &Dialect,
    input: &Input<'_>,
    stray: Span,
) -> Option<String> {
    let tokens = Reader::new(table, dialect, input).filter(|token| token.span.layer == stray.layer);
    let (mut owner, mut end) = (None, stray.end);
    for token in tokens {
        match (token.kind == TokenKind::Stray, token.span.start < stray.start) {
            (false, true) => owner = Some(token),
            (false, false) => break,
            // A hint is cut short before this, and each word of a long run would search all of it.
            (true, _) if token.span.start > stray.end + MOST_REJOINED => break,
            (true, _) => end = token.span.end,
        }
    }
    // A runtime that splits twice can find a stray word inside what `dialect` reads as one option.
    let owner = owner.filter(|owner| owner.span.end <= stray.start)?;
    let text = input.layer_text(stray.layer);
    let rest = str::from_utf8(&text[owner.span.end..end]).ok()?.trim_end();
    let (info, value) = match owner.kind {
        TokenKind::MissingValue(row) => (table.option(row), None),
        _ => (table.option(owner.row()?), owner.value),
    };
    let glue = info.separator();
    let fixed = match (value, info.kind) {
        (None, Kind::Flag) => return None,
        (None, _) => format!("{}{glue}{}", info.name, rest.trim_start()),
        (Some(_), Kind::Text | Kind::Macro)
            if dialect.quoting.double == DoubleQuotes::RoundWholePath =>
        {
            return None;
        }
        (Some(start), Kind::Text | Kind::Path | Kind::Macro) => {
            let whole = format!("{}{rest}", str::from_utf8(&start.decode()).ok()?);
            let bare = whole.replace(['"', '\'', '“', '”', '‘', '’'], "");
            // Some runtimes take a backslash before the closing quote for an escape.
            let bare =
                if matches!(info.kind, Kind::Path) { bare.trim_end_matches('\\') } else { &bare };
            let fixed = Quoted(&format!("{}{glue}\"{bare}\"", info.name)).to_string();
            return Some(format!("if the value holds a space, quote all of it: {fixed}"));
        }
        (Some(_), _) => return None,
    };
    Some(suggest::did_you_mean(&fixed))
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
    (fault, text): (ValueFault, &[u8]),
    name: &str,
    span: Span,
) -> Problem {
    let expected = format!("`{name}` takes {}", info.describe_values(dialect.internal));
    match fault {
        ValueFault::Internal => {
            internal(&format!("{name}{}{}", info.separator(), text.escape_ascii()), span)
        }
        ValueFault::OutOfRange => {
            let message = format!("{} is out of range for `{name}`", Quoted(text));
            Problem::new(Code::OutOfRange, span, message).help(expected)
        }
        ValueFault::Invalid => {
            let help = match suggest::for_value(info, dialect.internal, text) {
                Some(nearest) => format!("{} {expected}", suggest::did_you_mean(&nearest)),
                None => expected,
            };
            let message = format!("{} is not a valid value for `{name}`", Quoted(text));
            Problem::new(Code::InvalidValue, span, message).help(help)
        }
    }
}
