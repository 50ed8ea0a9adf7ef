//! Spellings that every measured runtime takes, but that public reports say others fail on.

use crate::engine::{Kind, Token};
use crate::{Parser, Stage, TABLE};

const QUOTES: &str = "some quotes are not needed; Arm Mali is reported, not measured, to keep \
    quotes as a part of a directory's name";
const SPACES: &str = "there is a run of spaces; Apple's runtime is reported, not measured, to \
    fail on two spaces between options";

pub(super) fn notes(text: &[u8], stage: Stage) -> Vec<String> {
    let may_have_any = text.contains(&b'"') || memchr::memmem::find(text, b"  ").is_some();
    let read = may_have_any.then(|| Parser::new().stage(stage).parse_bytes(text).ok()).flatten();
    let Some(read) = read else { return Vec::new() };
    let (mut has_quotes, mut has_spaces, mut previous_end) = (false, false, None);
    for token in read.parsed().tokens() {
        let written = &text[token.span.range()];
        let gap = previous_end.replace(token.span.end).map(|end| &text[end..token.span.start]);
        let after_name =
            written.iter().position(|byte| b" \"'".contains(byte)).map(|at| &written[at..]);
        has_spaces |= [gap, after_name].into_iter().flatten().any(|part| part.starts_with(b"  "));
        has_quotes |= has_needless_quotes(&token, written);
    }
    let found = [(has_quotes, QUOTES), (has_spaces, SPACES)];
    found.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.into()).collect()
}

/// Quotes in the middle of a macro are left out, since their author may want a string literal.
fn has_needless_quotes(token: &Token<'_>, written: &[u8]) -> bool {
    let (Some(row), Some(value)) = (token.row(), token.value) else { return false };
    let before_quote = written.iter().position(|&byte| byte == b'"').map(|at| &written[..at]);
    let is_macro = matches!(TABLE.option(row).kind, Kind::Macro);
    before_quote.is_some_and(|start| !(is_macro && start.contains(&b'=')))
        && !value.bytes().any(|byte| byte <= b' ' || matches!(byte, b'"' | b'\''))
}
