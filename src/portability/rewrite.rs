//! Searches for a spelling that every chosen runtime reads alike.
//!
//! Nothing here knows any runtime's rules: it tries spellings, and the profiles judge them.

use std::collections::{HashMap, HashSet};

use bstr::{BString, ByteSlice};

use super::Runtime;
use super::verdict::{Verdict, verdict};
use crate::engine::{Entry, Kind, Quoted, Raw, canonical, occurrence};
use crate::standard::preprocessor::{intended_directory, split_name};
use crate::{OptionId, Options, Parser, Stage};

/// Rewrites one set of options, for one list of runtimes after another.
pub(super) struct Rewriter<'a> {
    meant: &'a Options<'a>,
    options: Vec<Spellings<'a>>,
    /// What each runtime made of each whole string so far.
    objections: HashMap<Vec<u8>, Objections>,
}

type Objections = HashMap<Runtime, Option<String>>;

impl<'a> Rewriter<'a> {
    pub(super) fn new(meant: &'a Options<'a>) -> Self {
        // Only a macro's last definition counts, and an earlier one can make -Werror fail. A -U
        // stays, since it may remove a definition that the compiler brings.
        let (mut entries, mut defined) = (canonical::essential(meant.parsed()), HashSet::new());
        entries.reverse();
        entries.retain(|entry| match macro_name(entry) {
            Some(name) => defined.insert(name) || entry.row == Some(OptionId::Undefine.row()),
            None => true,
        });
        let options = entries.into_iter().rev().map(Spellings::of).collect();
        Self { meant, options, objections: HashMap::new() }
    }

    /// A string that each of the runtimes reads as was meant, or the reason why there is none.
    pub(super) fn rewrite(&mut self, runtimes: &[Runtime]) -> Result<BString, String> {
        let stage = self.meant.stage();
        let words = self.options.iter_mut().map(|option| option.choose(runtimes, stage));
        let text = words.collect::<Result<Vec<_>, _>>()?.join(&b' ');
        #[allow(clippy::mutable_key_type, reason = "a runtime is hashed by its identity")]
        let known = self.objections.entry(text.clone()).or_default();
        let found = runtimes.iter().find_map(|&runtime| {
            let judge = || objection(runtime, stage, &text, self.meant);
            known.entry(runtime).or_insert_with(judge).clone()
        });
        found.map_or(Ok(text.into()), Err)
    }
}

fn macro_name(entry: &Entry<'_>) -> Option<String> {
    match (&entry.info.kind, entry.raw) {
        (Kind::Macro, Some(Raw::Text(definition))) => {
            Some(split_name(&definition.decode()).0.into())
        }
        _ => None,
    }
}

/// Why a runtime does not read `text` as `meant`.
fn objection(runtime: Runtime, stage: Stage, text: &[u8], meant: &Options<'_>) -> Option<String> {
    match verdict(Parser::new().stage(stage).runtime(runtime), text, Some(meant)) {
        Verdict::Accepted => None,
        Verdict::Refused(error) => {
            let first = &error.diagnostics()[0];
            let alias = alias_behind(&text[first.span.range()], meant);
            Some(format!("{first}{}", alias.unwrap_or_default()))
        }
        Verdict::Misread(found) => Some(format!("{runtime} changes the {}", found[0].subject)),
    }
}

/// Where the author wrote an alias for an option that the rewrite spells out, a remark that says so.
fn alias_behind(culprit: &[u8], meant: &Options<'_>) -> Option<String> {
    let option = OptionId::find(culprit.to_str().ok()?)?;
    let written = occurrence::last_written(meant.parsed(), option.row()).0;
    let is_alias = OptionId::find(&written).is_some_and(|other| other != option);
    is_alias.then(|| format!("; {} stands for it", Quoted(written)))
}

/// The ways to write one option.
struct Spellings<'a> {
    entry: Entry<'a>,
    canonical: Option<Vec<u8>>,
    /// Empty if only the canonical spelling is worth trying.
    candidates: Vec<Vec<u8>>,
    /// Whether the candidate at a position works on a runtime, as far as that has been tried.
    works: HashMap<(usize, Runtime), bool>,
}

impl<'a> Spellings<'a> {
    fn of(entry: Entry<'a>) -> Self {
        let mut text = Vec::new();
        let canonical = canonical::push_entry(&mut text, entry).is_ok().then_some(text);
        let mut candidates = other_spellings(&entry);
        if !candidates.is_empty() {
            candidates.splice(..0, canonical.clone());
        }
        // Some runtimes are reported to fail on any quote, so none is used that can be avoided.
        candidates.sort_by_key(|text| text.iter().filter(|byte| b"\"'".contains(byte)).count());
        Self { entry, canonical, candidates, works: HashMap::new() }
    }

    /// The first spelling that works on its own.
    fn choose(&mut self, runtimes: &[Runtime], stage: Stage) -> Result<&[u8], String> {
        let Self { entry, canonical, candidates, works } = self;
        if let Some(canonical) = canonical.as_deref().filter(|_| candidates.is_empty()) {
            return Ok(canonical);
        }
        // An option after the one on trial shows up a spelling that swallows its neighbour.
        let neighbour = (stage != Stage::Link).then_some(OptionId::NoWarnings.name().as_bytes());
        let own_words = canonical::words([*entry]);
        let words: Vec<_> = own_words.iter().map(Vec::as_slice).chain(neighbour).collect();
        let meant = Parser::new()
            .parse_byte_words(&words, &[])
            .map_err(|error| error.diagnostics()[0].to_string())?;
        let mut working_on = |runtimes: &[Runtime]| {
            (0..candidates.len()).find(|&at| {
                let trial = || [&candidates[at], neighbour.unwrap_or_default()].join(&b' ');
                runtimes.iter().all(|&runtime| {
                    let judge = || objection(runtime, stage, &trial(), &meant).is_none();
                    *works.entry((at, runtime)).or_insert_with(judge)
                })
            })
        };
        if let Some(at) = working_on(runtimes) {
            return Ok(&candidates[at]);
        }
        // Whether a setting is taken can depend on the others, so the whole string decides that.
        let is_standard_text =
            matches!(entry.raw, Some(Raw::Text(_))) && entry.info.owner.is_none();
        if let Some(canonical) = canonical.as_deref().filter(|_| !is_standard_text) {
            return Ok(canonical);
        }
        let hopeless: Vec<_> =
            runtimes.iter().copied().filter(|&one| working_on(&[one]).is_none()).collect();
        let blamed = if hopeless.is_empty() { runtimes } else { &hopeless };
        let names: Vec<_> = blamed.iter().map(Runtime::to_string).collect();
        let written = Quoted(own_words.join(&b' '));
        Err(format!("no spelling of {written} keeps its value on {}", names.join(", ")))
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
