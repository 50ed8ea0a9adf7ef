//! The ways to write one option.

use bstr::ByteSlice;

use super::item::{Item, with_meaning};
use crate::engine::{Input, Kind};
use crate::opencl::runtime::judge::is_plain;
use crate::standard::preprocessor::intended_directory;

const QUOTINGS: usize = 6;

/// The spellings to try, with the plainest and most widely understood first.
pub(super) fn of(item: &Item) -> Vec<Vec<u8>> {
    // This has the standard's name for a vendor's option, and the usual letter case.
    let canonical = with_meaning(&item.words, |read| read.canonical_bytes().ok());
    let canonical = canonical.ok().flatten().filter(|text| !text.is_empty());
    let (Some(option), Some(value)) = (item.option, &item.value) else {
        return canonical.into_iter().chain([item.words.join(&b' ')]).collect();
    };
    let info = option.info();
    let mut values = vec![value.clone()];
    if matches!(info.kind, Kind::Path) && value.contains(&b'\\') {
        // A backslash can escape what follows it, and these name the same directory.
        values.push(value.trim_end_with(|c| c == '\\').into());
        values.push(intended_directory(value));
    }
    let is_joinable = info.separator() == " " && matches!(info.kind, Kind::Macro | Kind::Path);
    let separators = [info.separator()].into_iter().chain(is_joinable.then_some(""));
    let quotings: Vec<_> = values.iter().map(|value| quotings(value)).collect();
    // Quotes cannot help a value that has nothing to protect.
    let ways = if is_plain_word(value) { 1 } else { QUOTINGS };
    let quoted: Vec<_> =
        (0..ways).flat_map(|way| quotings.iter().map(move |ways| &ways[way])).collect();
    let spelled = separators.flat_map(|separator| {
        quoted.iter().map(move |value| [info.name.as_bytes(), separator.as_bytes(), value].concat())
    });
    match info.kind {
        Kind::Macro | Kind::Path => spelled.chain(canonical).collect(),
        _ => canonical.into_iter().chain(spelled).collect(),
    }
}

/// Whether every runtime reads the text as one word, just as it is.
pub(super) fn is_plain_word(text: &[u8]) -> bool {
    !text.contains(&b' ') && is_plain(&Input::bytes(text))
}

fn quotings(value: &[u8]) -> [Vec<u8>; QUOTINGS] {
    let inside = |quote: &[u8], text: &[u8]| [quote, text, quote].concat();
    let escaped = value.replace("\\", r"\\").replace("\"", r#"\""#);
    // Where both kinds of quotes group, each can stand inside the other.
    let alternating = value.replace("\"", r#""'"'""#);
    [
        value.into(),
        inside(b"\"", value),
        inside(b"'", value),
        escaped.replace(" ", r"\ "),
        inside(b"\"", &escaped),
        inside(b"\"", &alternating),
    ]
}
