//! Writes a whole result back, as words or as one string with quotes.

use super::arg::Arg;
use super::entries::Entry;
use super::parsed::Parsed;
use super::quoting::is_blank;
use super::row_set::RowSet;
use super::scan;
use super::table::{Attributes, Kind};
use super::unknown::Kept;
use super::value::Value;

impl Parsed<'_> {
    /// The fewest entries that give the same result when read again.
    ///
    /// Items are sorted by bucket, because their order matters only within one.
    pub(crate) fn for_each_essential<'p, E>(
        &'p self,
        legal: RowSet,
        mut visit: impl FnMut(Entry<'p>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut items = self.table.index.accumulating & self.state.given;
        let mut settings = self.writable(RowSet::ALL, legal) - self.state.implied - items;
        let forwarded = self.table.buckets.iter().filter(|bucket| bucket.forwarded);
        for rows in forwarded.map(|bucket| bucket.rows).chain([RowSet::ALL]) {
            if !(settings | (items & rows)).is_empty() {
                for entry in self.entries(settings, items & rows) {
                    visit(entry)?;
                }
            }
            (settings, items) = (RowSet::EMPTY, items - rows);
        }
        Ok(())
    }

    /// The same entries, as a list.
    pub(crate) fn essential(&self, legal: RowSet) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        let Ok(()) = self.for_each_essential(legal, |entry| {
            entries.push(entry);
            Ok::<_, std::convert::Infallible>(())
        });
        entries
    }

    /// An argument list that gives the same result when read again.
    pub fn to_args(&self) -> Vec<String> {
        words(self.essential(RowSet::ALL))
    }
}

/// Spells entries as words, with the positional ones last.
pub(crate) fn words<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Vec<String> {
    let (mut words, mut operands) = (Vec::<String>::new(), Vec::<String>::new());
    let mut open_list = None;
    for entry in entries {
        // Neighbouring items of one list share a word.
        let continues = open_list == Some(entry.info.name);
        let is_item = entry.info.has(Attributes::COMMAS) && !entry.info.has(Attributes::POSITIONAL);
        open_list = (is_item && entry.value.is_some()).then_some(entry.info.name);
        if let (true, Some(word), Some(item)) = (continues, words.last_mut(), &entry.value) {
            *word += &format!(",{item}");
            continue;
        }
        let list = if entry.info.has(Attributes::POSITIONAL) { &mut operands } else { &mut words };
        let (arg, separate_value) = entry.spell();
        list.push(arg.into());
        list.extend(separate_value.map(|value| value.into_text().into_owned()));
    }
    if operands.iter().any(|operand| operand.starts_with('-') && operand != "-") {
        words.push("--".into());
    }
    words.append(&mut operands);
    words
}

/// No string can express this argument.
#[derive(Debug)]
pub(crate) struct Inexpressible(pub String);

/// Appends an entry to a string, so that the default reading gives it back, provided that the next
/// word starts with a dash. A value that may stand apart does, since most readers agree on that.
#[inline(always)]
pub(crate) fn push_entry(out: &mut String, entry: Entry<'_>) -> Result<(), Inexpressible> {
    let info = entry.info;
    let (Arg { name, equals, value }, separate_value) = entry.spell();
    if !out.is_empty() {
        out.push(' ');
    }
    out.push_str(name);
    let Some(value) = value.or(separate_value) else { return Ok(()) };
    if equals {
        out.push('=');
    } else if info.has(Attributes::SPACE) {
        out.push(' ');
    }
    match value {
        Value::Text(text) if is_plain(&text) => out.push_str(&text),
        Value::Text(text) if matches!(info.kind, Kind::Macro) => push_macro(out, &text),
        Value::Text(text) => push_text(out, &text).ok_or(Inexpressible(format!("{name}{text}")))?,
        value => out.push_str(&value.into_text()),
    }
    Ok(())
}

/// Appends something that was handed back.
pub(crate) fn push_kept(out: &mut String, kept: Kept<'_>) -> Result<(), Inexpressible> {
    let word = match kept {
        Kept::Foreign(entry) => return push_entry(out, entry),
        Kept::Word(word) if word.contains('"') => return Err(Inexpressible(word.into())),
        Kept::Word(word) => word,
    };
    if !out.is_empty() {
        // After a backslash, a lone space could be taken as escaped.
        out.push_str(if out.ends_with('\\') { "  " } else { " " });
    }
    let quote = if word.is_empty() || has_blank(&word) { "\"" } else { "" };
    out.extend([quote, &word, quote]);
    Ok(())
}

#[inline(always)]
fn is_plain(text: &str) -> bool {
    scan::find_special(text.as_bytes(), 0) == text.len()
}

fn has_blank(text: &str) -> bool {
    text.bytes().any(is_blank)
}

fn push_macro(out: &mut String, definition: &str) {
    let escaped = definition.replace('"', "\\\"");
    // Some readers take a single quote for grouping unless double quotes protect it.
    if has_blank(definition) || definition.contains('\'') {
        // A backslash before the closing quote would escape it.
        let body = escaped.trim_end_matches('\\');
        out.extend(["\"", body, "\"", &escaped[body.len()..]]);
    } else {
        out.push_str(&escaped);
    }
}

/// Outside a macro, only a single-quoted start of the value can hold a double quote.
fn push_text(out: &mut String, text: &str) -> Option<()> {
    let mut rest = text;
    if text.contains('"') {
        let (start, tail) = text.split_at(text.find('\'').unwrap_or(text.len()));
        if tail.contains('"') {
            return None;
        }
        out.extend(["'", start, "'"]);
        rest = tail;
    }
    let quote = if has_blank(rest) || rest.contains('\'') { "\"" } else { "" };
    out.extend([quote, rest, quote]);
    Some(())
}
