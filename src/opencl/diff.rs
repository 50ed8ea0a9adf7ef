//! What two sets of options differ in.

use std::collections::BTreeSet;
use std::fmt;

use super::preprocessor::directory_identity;
use super::{Bucket, OptionId, Options, Preprocessor, TABLE};
use crate::engine::Escaped;

/// What a comparison covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    /// Everything.
    All,
    /// Everything but macros and include directories, which are spent once a module is compiled.
    WithoutPreprocessor,
}

/// One difference in meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// What differs.
    pub subject: Subject,
    /// Its value, or list of values, on the left; empty if it is not set.
    pub left: Vec<String>,
    /// The same on the right.
    pub right: Vec<String>,
}

/// What a [`Difference`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A setting. One that is given at its default value differs from one that is left out.
    Setting(OptionId),
    /// The macro of this name.
    Macro(String),
    /// The include directories, or their order.
    Directories,
    /// The arguments that are passed through to this bucket, or their order.
    Arguments(Bucket),
    /// The unknown options that were handed back.
    Unknown,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(option) => write!(f, "{option}"),
            Self::Macro(name) => write!(f, "macro {}", Escaped(name)),
            Self::Directories => f.write_str("include directories"),
            Self::Arguments(bucket) => write!(f, "{bucket} arguments"),
            Self::Unknown => f.write_str("unknown options"),
        }
    }
}

impl Options<'_> {
    /// What differs in meaning from `other`. Spelling, and the order of distinct macros, do not.
    pub fn diff(&self, other: &Options<'_>, compare: Compare) -> Vec<Difference> {
        let (sides, mut found) = ([self, other], Vec::new());
        let mut note = |subject, [left, right]: [Vec<String>; 2]| {
            if left != right {
                found.push(Difference { subject, left, right });
            }
        };
        let [left, right] = sides.map(|side| side.parsed.state.given | side.parsed.state.implied);
        for row in ((left | right) & (TABLE.index.stored - TABLE.index.accumulating)).iter() {
            note(Subject::Setting(OptionId::of_row(row)), sides.map(|side| side.set_value(row)));
        }
        let [left, right] = sides.map(Options::preprocessor);
        if compare == Compare::All && left.macros != right.macros {
            for name in left.macros.keys().chain(right.macros.keys()).collect::<BTreeSet<_>>() {
                note(
                    Subject::Macro(name.clone()),
                    [&left, &right].map(|side| side.definition(name)),
                );
            }
        }
        if compare == Compare::All && !left.has_directories_of(&right) {
            note(Subject::Directories, [left.directories, right.directories]);
        }
        note(Subject::Arguments(Bucket::Frontend), [left.others, right.others]);
        for bucket in [Bucket::Backend, Bucket::Finalizer, Bucket::Vendor] {
            note(Subject::Arguments(bucket), sides.map(|side| side.passed_to(bucket).collect()));
        }
        note(Subject::Unknown, sides.map(|side| side.unknown().map(String::from).collect()));
        found
    }

    fn set_value(&self, row: u8) -> Vec<String> {
        let parsed = self.parsed();
        let value = parsed.value(row).filter(|_| parsed.state.is_set(row));
        value.iter().map(|value| value.describe().into_owned()).collect()
    }
}

impl Preprocessor {
    fn definition(&self, name: &str) -> Vec<String> {
        let describe = |definition: &Option<_>| match definition {
            Some(definition) => format!("{name}{definition}"),
            None => format!("-U{name}"),
        };
        self.macros.get(name).map(describe).into_iter().collect()
    }

    fn has_directories_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|side| side.directories.iter().map(String::as_str));
        ours.map(directory_identity).eq(theirs.map(directory_identity))
    }
}
