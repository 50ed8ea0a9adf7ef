//! Mends a path or a macro that was written with spaces and no quotes, and so fell into pieces.

use super::Runtime;
use super::verdict::whole_reading;
use crate::engine::{Dialect, Input, Kind, MAX_INPUT_BYTES, Reader, Token, TokenKind};
use crate::opencl::runtime::definition::Definition;
use crate::opencl::runtime::pattern::is_valid;
use crate::{OptionId, Parser, Stage, TABLE};

/// The string with quotes round each such value, or `None` if it has none.
pub(super) fn rejoin(text: &[u8], stage: Stage) -> Option<Vec<u8>> {
    let input = Input::bytes(text);
    let mut tokens = Reader::new(&TABLE, &Dialect::DEFAULT, &input);
    let (mut mended, mut copied) = (Vec::new(), 0);
    while let Some(owner) = tokens.next().filter(|_| text.len() <= MAX_INPUT_BYTES) {
        let (Some(info), Some(value)) = (owner.row().map(|row| TABLE.option(row)), owner.value)
        else {
            continue;
        };
        let end = match info.kind {
            _ if owner.span.start < copied => None,
            Kind::Path => end_of_path(text, tokens.clone()),
            Kind::Macro if value.bytes().any(|byte| byte == b'=') => {
                end_of_macro(text, tokens.clone())
            }
            _ => None,
        };
        let Some(end) = end.filter(|&end| !text[owner.span.start..end].contains(&b'"')) else {
            continue;
        };
        let (name, rest) =
            (format!("{}{}\"", info.name, info.separator()), &text[owner.span.end..end]);
        mended.extend(
            [&text[copied..owner.span.start], name.as_bytes(), &value.decode(), rest, b"\""]
                .concat(),
        );
        copied = end;
    }
    if copied == 0 {
        return None;
    }
    mended.extend_from_slice(&text[copied..]);
    // What looks like pieces may be an option of one runtime's own, with its value.
    let parser = Parser::new().stage(stage);
    let is_taken = |&runtime: &Runtime| whole_reading(parser.runtime(runtime), text).is_some();
    let has_other_sense =
        parser.parse_bytes(text).is_err() && Runtime::MEASURED.iter().any(is_taken);
    (!has_other_sense).then_some(mended)
}

/// Where the last piece of a path ends. A piece may look like an option, as in `/a - b/c` or
/// `C:\my -g files\k`, so the search goes on until a word that is surely none.
fn end_of_path(text: &[u8], following: Reader<'_>) -> Option<usize> {
    let (mut end, mut follows_option) = (None, false);
    for token in following {
        let written = &text[token.span.range()];
        let has_slash = |part: &[u8]| part.contains(&b'/') || part.contains(&b'\\');
        let is_piece = match (token.kind, token.row().map(|row| &TABLE.option(row).kind)) {
            (TokenKind::Stray, _) => {
                !lacks_only_a_dash(written) && (!follows_option || has_slash(written))
            }
            (_, Some(Kind::Path)) => break,
            (_, Some(Kind::Macro)) if written.contains(&b'=') => break,
            (_, Some(Kind::Macro)) => {
                has_slash(written) && !Definition::read(&token.value?.decode()).is_flawless()
            }
            _ if is_valid(&token) => false,
            _ => has_slash(written) && !written.contains(&b'=') || matches!(written, b"-" | b"--"),
        };
        follows_option = !is_piece && is_valid(&token);
        end = if is_piece { Some(token.span.end) } else { end };
    }
    end
}

fn end_of_macro(text: &[u8], following: Reader<'_>) -> Option<usize> {
    let is_piece = |token: &Token<'_>| match &text[token.span.range()] {
        b"-" => true,
        written => token.kind == TokenKind::Stray && !lacks_only_a_dash(written),
    };
    following.take_while(is_piece).last().map(|token| token.span.end)
}

/// Whether a stray word is a standard option without its dash, or with a typographic one.
fn lacks_only_a_dash(word: &[u8]) -> bool {
    let name = word.iter().position(u8::is_ascii).and_then(|at| str::from_utf8(&word[at..]).ok());
    name.is_some_and(|name| {
        name.starts_with("cl-") && OptionId::find(&format!("-{name}")).is_some()
    })
}
