//! The options, warnings and macro names that the learner tries on a runtime. They come from our
//! table of options and from the lists in `vocabulary/`.

use super::bench::NONSENSE;
use crate::engine::{Attributes, Kind, OptionInfo};
use crate::{OptionId, Parser};

/// Options that are never tried. `-kernel-cache-wipe` would wipe the user's own cache of kernels.
const NEVER_SENT: &[&str] = &["-kernel-cache-wipe"];

/// A pattern that a profile might have, and a string that tests it.
#[derive(Clone)]
pub(super) struct Candidate {
    pub pattern: String,
    pub sample: String,
    /// Whether it is a standard option or a catch-all (`-*` or `*`). Those are tested in more ways.
    pub is_core: bool,
}

impl Candidate {
    fn new(pattern: String, is_core: bool) -> Self {
        Self { sample: pattern.replace('*', NONSENSE), pattern, is_core }
    }

    /// Whether our own parser accepts the sample.
    pub(super) fn is_valid(&self) -> bool {
        Parser::new().parse(&self.sample).is_ok()
    }
}

fn lines(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with("# "))
}

fn words(file: &str) -> impl Iterator<Item = &str> {
    lines(file).flat_map(str::split_whitespace)
}

/// All candidates, with no pattern repeated.
pub(super) fn options() -> Vec<Candidate> {
    let general = ["-*", "*"].map(|pattern| Candidate::new(pattern.into(), true));
    let listed = lines(include_str!("vocabulary/options.txt")).flat_map(|line| line.split(" | "));
    let listed = listed.map(|entry| match entry.split_once(" as ") {
        Some((pattern, sample)) => {
            Candidate { pattern: pattern.into(), sample: sample.into(), is_core: false }
        }
        None => Candidate::new(entry.into(), false),
    });
    let rows = OptionId::ALL.iter().map(|option| option.info());
    let rows = rows.filter(|info| !NEVER_SENT.contains(&info.name)).flat_map(spellings);
    let mut seen = std::collections::HashSet::new();
    general
        .into_iter()
        .chain(listed)
        .chain(rows)
        .filter(|one| seen.insert(one.pattern.clone()))
        .collect()
}

/// Each way to write an option: with a nonsense value, and with values that the table allows.
fn spellings(info: &'static OptionInfo) -> Vec<Candidate> {
    let is_core = info.owner.is_none() && info.name != "-h";
    let separators =
        [(Attributes::EQUALS, "="), (Attributes::SPACE, " "), (Attributes::JOINED, "")];
    let valid = match info.kind {
        // Two digits, because a word of one character is a fault of its own (`OneLetterWord`).
        Kind::Int { min, max } => Some(16.clamp(min, max).to_string()),
        Kind::Bool | Kind::Mask(_) | Kind::Triple => Some("1".into()),
        _ => None,
    };
    let mut found = Vec::new();
    for name in info.spellings() {
        if matches!(info.kind, Kind::Flag) || info.has(Attributes::OPTIONAL) {
            found.push(Candidate::new(name.into(), is_core));
        }
        let allowed = separators
            .iter()
            .filter(|(kind, _)| info.has(*kind) && !matches!(info.kind, Kind::Flag));
        for start in allowed.map(|(_, separator)| format!("{name}{separator}")) {
            found.push(Candidate::new(format!("{start}*"), is_core));
            let checked = |value| Candidate {
                pattern: format!("{start}?"),
                sample: format!("{start}{value}"),
                is_core,
            };
            found.extend(valid.as_ref().map(checked));
            if let Kind::Choice(choices) = info.kind {
                found.extend(
                    choices
                        .iter()
                        .map(|choice| Candidate::new(format!("{start}{}", choice.name), is_core)),
                );
            }
        }
    }
    found
}

/// Names that may follow `-W`.
pub(super) fn warnings() -> impl Iterator<Item = &'static str> {
    words(include_str!("vocabulary/warnings.txt"))
}

/// The keywords of C and of OpenCL C.
pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    words(include_str!("vocabulary/keywords.txt"))
}

/// Other names that a runtime might define or use.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    words(include_str!("vocabulary/names.txt"))
}
