//! Writes a whole result back, as words or as one string with quotes.

use bstr::{ByteSlice, ByteVec};

use super::buckets::Arg;
use super::entries::{Entries, Entry, Reach};
use crate::engine::lex::quoting::is_blank;
use crate::engine::lex::scan;
use crate::engine::parse::parsed::Parsed;
use crate::engine::parse::raw::Raw;
use crate::engine::table::row::{Attributes, Kind};

/// The fewest entries that give the same result when read again.
pub(crate) fn essential<'a>(parsed: &'a Parsed<'a>) -> Vec<Entry<'a>> {
    let mut entries = Vec::with_capacity(32);
    entries.extend(Entries::of(parsed, &parsed.table.index.everything, Reach::Essential));
    // Unless an item can reach beyond its own kind, its order matters only within its bucket.
    if !parsed.state.seen.contains(Attributes::OVERRIDES) {
        entries.sort_by_key(|Entry { info, .. }| {
            let bucket = || info.forward.as_ref().map_or(u8::MAX, |forward| forward.position);
            info.has(Attributes::ACCUMULATES).then(bucket)
        });
    }
    entries
}

/// An argument list that gives the same result when read again.
pub fn to_args(parsed: &Parsed<'_>) -> Vec<String> {
    words(essential(parsed)).into_iter().map(Vec::into_string_lossy).collect()
}

/// Spells entries as words, with the positional ones last.
pub(crate) fn words<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Vec<Vec<u8>> {
    let (mut words, mut operands) = (Vec::<Vec<u8>>::new(), Vec::<Vec<u8>>::new());
    let mut open_list = None;
    for entry in entries {
        // Neighbouring items of one list share a word.
        let continues = open_list.is_some() && open_list == entry.row;
        let is_item = entry.info.has(Attributes::COMMAS) && !entry.info.has(Attributes::POSITIONAL);
        open_list = entry.row.filter(|_| is_item && entry.raw.is_some());
        let (arg, separate_value) = entry.spell();
        if let (true, Some(word), Some(item)) =
            (continues, words.last_mut(), arg.value.or(separate_value))
        {
            Arg::new(",", Some(item)).append_bytes_to(word);
            continue;
        }
        let list = if entry.info.has(Attributes::POSITIONAL) { &mut operands } else { &mut words };
        list.push(arg.into());
        list.extend(separate_value.map(|value| Arg::new("", Some(value)).into()));
    }
    if operands.iter().any(|operand| matches!(operand[..], [b'-', _, ..])) {
        words.push("--".into());
    }
    words.append(&mut operands);
    words
}

/// No string can express this argument.
#[derive(Debug)]
pub(crate) struct Inexpressible(pub Vec<u8>);

/// Appends an entry to a string, so that the default reading gives it back. A value that may stand
/// apart does, since most readers agree on that.
pub(crate) fn push_entry(out: &mut Vec<u8>, entry: Entry<'_>) -> Result<(), Inexpressible> {
    let (Arg { name, equals, value }, separate_value) = entry.spell();
    if !out.is_empty() {
        // Between a backslash and a word with no dash, a lone space would count as escaped.
        out.push_str(if entry.row.is_none() && out.ends_with(b"\\") { "  " } else { " " });
    }
    out.push_str(name);
    let Some(value) = value.or(separate_value) else { return Ok(()) };
    if equals {
        out.push(b'=');
    } else if entry.info.has(Attributes::SPACE) {
        out.push(b' ');
    }
    let Raw::Text(text) = value else {
        Arg::new("", Some(value)).append_bytes_to(out);
        return Ok(());
    };
    let text = text.decode();
    let written = match entry.info.kind {
        _ if scan::is_plain(&text) && !text.is_empty() => {
            out.push_str(&text);
            Some(())
        }
        // A single quote is text in a word that belongs to no option, so nothing protects a `"`.
        _ if entry.row.is_none() => (!text.contains(&b'"'))
            .then(|| push_quoted(out, &text, text.is_empty() || has_blank(&text))),
        Kind::Macro => {
            push_macro(out, &text);
            Some(())
        }
        _ => push_text(out, &text),
    };
    written.ok_or_else(|| Inexpressible([name.as_bytes(), &text].concat()))
}

fn has_blank(text: &[u8]) -> bool {
    text.iter().copied().any(is_blank)
}

/// Some readers take a single quote for grouping unless double quotes protect it.
fn needs_quotes(text: &[u8]) -> bool {
    has_blank(text) || text.contains(&b'\'')
}

fn push_quoted(out: &mut Vec<u8>, text: &[u8], is_quoted: bool) {
    let quote = if is_quoted { "\"" } else { "" };
    [quote.as_bytes(), text, quote.as_bytes()].iter().for_each(|part| out.push_str(part));
}

fn push_macro(out: &mut Vec<u8>, definition: &[u8]) {
    let escaped = definition.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\\\""[..]);
    // A backslash before the closing quote would escape it.
    let (body, backslashes) =
        escaped.split_at(escaped.iter().rposition(|&byte| byte != b'\\').map_or(0, |at| at + 1));
    push_quoted(out, body, needs_quotes(definition));
    out.push_str(backslashes);
}

/// Outside a macro, only a single-quoted start of the value can hold a double quote.
fn push_text(out: &mut Vec<u8>, text: &[u8]) -> Option<()> {
    let mut rest = text;
    if text.contains(&b'"') {
        let (start, tail) = text.split_at(text.find_byte(b'\'').unwrap_or(text.len()));
        if tail.contains(&b'"') {
            return None;
        }
        [b"'", start, b"'"].iter().for_each(|part| out.push_str(part));
        rest = tail;
    }
    push_quoted(out, rest, needs_quotes(rest));
    Some(())
}
