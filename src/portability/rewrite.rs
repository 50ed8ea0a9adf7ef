//! Searches for a spelling that every chosen runtime reads alike.
//!
//! Nothing here knows any runtime's rules: it tries spellings, and the profiles judge them.

use std::collections::HashSet;

use bstr::{BString, ByteSlice};

use super::Runtime;
use super::check::{Verdict, verdict};
use crate::engine::{Entry, Kind, Quoted, Raw, canonical};
use crate::standard::preprocessor::{intended_directory, split_name};
use crate::{OptionId, Options, Parser, Stage};

pub(super) fn rewrite(meant: &Options<'_>, runtimes: &[Runtime]) -> Result<BString, String> {
    let search = Search { stage: meant.stage(), runtimes };
    let mut entries = canonical::essential(meant.parsed());
    // Only a macro's last definition counts, and an earlier one can make -Werror fail. A -U stays,
    // since it may remove a definition that the compiler brings.
    let mut defined = HashSet::new();
    entries.reverse();
    entries.retain(|entry| match macro_name(entry) {
        Some(name) => defined.insert(name) || entry.row == Some(OptionId::Undefine.row()),
        None => true,
    });
    let words = entries
        .into_iter()
        .rev()
        .map(|entry| search.spell(entry))
        .collect::<Result<Vec<_>, _>>()?;
    let text = words.join(&b' ');
    search.objection(&text, meant).map_or(Ok(text.into()), Err)
}

fn macro_name(entry: &Entry<'_>) -> Option<String> {
    match (&entry.info.kind, entry.raw) {
        (Kind::Macro, Some(Raw::Text(definition))) => {
            Some(split_name(&definition.decode()).0.into())
        }
        _ => None,
    }
}

struct Search<'a> {
    stage: Stage,
    runtimes: &'a [Runtime],
}

impl Search<'_> {
    /// Why some runtime does not read `text` as `meant`.
    fn objection(&self, text: &[u8], meant: &Options<'_>) -> Option<String> {
        let parser = Parser::new().stage(self.stage);
        self.runtimes.iter().find_map(|&runtime| {
            match verdict(parser.runtime(runtime), text, Some(meant)) {
                Verdict::Accepted => None,
                Verdict::Refused(error) => Some(error.diagnostics()[0].to_string()),
                Verdict::Misread(found) => {
                    Some(format!("{runtime} changes the {}", found[0].subject))
                }
            }
        })
    }

    /// The first spelling of one option that works on its own.
    fn spell(&self, entry: Entry<'_>) -> Result<Vec<u8>, String> {
        let mut canonical = Vec::new();
        let is_expressible = canonical::push_entry(&mut canonical, entry).is_ok();
        let others = other_spellings(&entry);
        if others.is_empty() && is_expressible {
            return Ok(canonical);
        }
        // An option after the one on trial shows up a spelling that swallows its neighbour.
        let neighbour =
            if self.stage == Stage::Link { None } else { Some(OptionId::NoWarnings.name()) };
        let mut words = canonical::words([entry]);
        let written = words.join(&b' ');
        words.extend(neighbour.map(Vec::from));
        let words: Vec<_> = words.iter().map(Vec::as_slice).collect();
        let meant = Parser::new()
            .parse_byte_words(&words, &[])
            .map_err(|error| error.diagnostics()[0].to_string())?;
        let mut candidates: Vec<_> =
            is_expressible.then(|| canonical.clone()).into_iter().chain(others).collect();
        // Some runtimes are reported to fail on any quote, so none is used that can be avoided.
        candidates.sort_by_key(|text| text.iter().filter(|byte| b"\"'".contains(byte)).count());
        let working_on = |runtimes: &[Runtime]| {
            let search = Search { stage: self.stage, runtimes };
            let trial = |candidate: &[u8]| {
                [candidate, neighbour.unwrap_or_default().as_bytes()].join(&b' ')
            };
            candidates
                .iter()
                .find(|&candidate| search.objection(&trial(candidate), &meant).is_none())
        };
        if let Some(found) = working_on(self.runtimes) {
            return Ok(found.clone());
        }
        // Whether a setting is taken can depend on the others, so the whole string decides that.
        let is_standard_text =
            matches!(entry.raw, Some(Raw::Text(_))) && entry.info.owner.is_none();
        if is_expressible && !is_standard_text {
            return Ok(canonical);
        }
        let hopeless: Vec<_> =
            self.runtimes.iter().copied().filter(|&one| working_on(&[one]).is_none()).collect();
        let blamed = if hopeless.is_empty() { self.runtimes } else { &hopeless };
        let names: Vec<_> = blamed.iter().map(Runtime::to_string).collect();
        Err(format!("no spelling of {} keeps its value on {}", Quoted(&written), names.join(", ")))
    }
}

/// What to try after the canonical spelling, the most widely understood first.
fn other_spellings(entry: &Entry<'_>) -> Vec<Vec<u8>> {
    let (name, separator) = (entry.info.name, entry.info.separator());
    let Some(Raw::Text(text)) = entry.raw else { return vec![] };
    let text = text.decode().into_owned();
    if name == OptionId::FrontendArg.name() {
        // It may be a standard option that did not need passing through.
        return vec![text];
    }
    if text.len() == 1 && matches!(entry.info.kind, Kind::Macro) {
        // A word of one letter crashes one runtime, and a joined `-D` is reported to fail on another.
        let with_value =
            (name == OptionId::Define.name()).then(|| [b"-D ", &text[..], b"=1"].concat());
        return with_value.into_iter().chain([[name.as_bytes(), &text].concat()]).collect();
    }
    if !text.iter().any(|byte| b"\"'\\".contains(byte) || byte.is_ascii_whitespace()) {
        return vec![];
    }
    let mut values = vec![text.clone()];
    if matches!(entry.info.kind, Kind::Path) {
        values.extend([text.trim_end_with(|c| c == '\\').into(), intended_directory(&text)]);
    }
    let quotings = |value: &Vec<u8>| {
        let escaped = value.replace(r"\", r"\\").replace("\"", "\\\"");
        let written = |quote: &str, value: &[u8]| {
            [name.as_bytes(), separator.as_bytes(), quote.as_bytes(), value, quote.as_bytes()]
                .concat()
        };
        [written("", value), written("\"", value), written("'", value), written("\"", &escaped)]
    };
    values.iter().flat_map(quotings).collect()
}
