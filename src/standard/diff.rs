//! What two sets of options differ in.

use std::collections::BTreeSet;
use std::fmt;

use bstr::BString;

use super::preprocessor::directory_identity;
use super::{Call, Preprocessor, layout, order};
use crate::engine::{Attributes, Escaped, Row, Value, items};

/// What a comparison covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    /// Everything.
    All,
    /// Everything but macros and include directories, which are spent once a module is compiled.
    WithoutPreprocessor,
}

/// One difference in meaning. `Id` and `Bucket` are the enums of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference<Id, Bucket> {
    /// What differs.
    pub subject: Subject<Id, Bucket>,
    /// Its value, or list of values, on the left; empty if it is not set.
    pub left: Vec<BString>,
    /// The same on the right.
    pub right: Vec<BString>,
}

/// What a [`Difference`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject<Id, Bucket> {
    /// A setting. One that is given at its default value differs from one that is left out.
    Setting(Id),
    /// The language that is compiled when neither side has `-cl-std`.
    Language,
    /// The macro of this name.
    Macro(String),
    /// The definitions that led up to this macro's last one, where they can fail the build.
    Redefinitions(String),
    /// The include directories, or their order.
    Directories,
    /// The arguments that are passed through to this bucket, or their order.
    Arguments(Bucket),
    /// The unknown options that were handed back.
    Unknown,
    /// The order of options of which one can undo another, when nothing else differs.
    Order,
}

impl<Id: fmt::Display, Bucket: fmt::Display> fmt::Display for Subject<Id, Bucket> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(option) => write!(f, "{option}"),
            Self::Language => f.write_str("default language"),
            Self::Macro(name) => write!(f, "macro {}", Escaped(name)),
            Self::Redefinitions(name) => write!(f, "definitions of {}", Escaped(name)),
            Self::Directories => f.write_str("include directories"),
            Self::Arguments(bucket) => write!(f, "{bucket} arguments"),
            Self::Unknown => f.write_str("unknown options"),
            Self::Order => f.write_str("order"),
        }
    }
}

/// Two sets of options, and what they have been found to differ in so far.
struct Comparison<'c, Id, Bucket> {
    sides: [&'c Call<'c>; 2],
    ids: &'c [Id],
    buckets: &'c [Bucket],
    found: Vec<Difference<Id, Bucket>>,
}

impl Call<'_> {
    /// Everything that can make a compiler treat `other` differently. `ids` and `buckets` are the
    /// table's enums, in order.
    pub fn diff<Id: Copy, Bucket: Copy>(
        &self,
        other: &Call<'_>,
        compare: Compare,
        ids: &[Id],
        buckets: &[Bucket],
    ) -> Vec<Difference<Id, Bucket>> {
        let mut comparison = Comparison { sides: [self, other], ids, buckets, found: Vec::new() };
        let preprocessors = comparison.of_values(compare, directory_identity);
        let has_language = |side: &Call<'_>| {
            side.parsed.table.named("-cl-std").is_some_and(|row| side.parsed.is_given(row))
        };
        if !has_language(self) && !has_language(other) {
            comparison.note(Subject::Language, |side| vec![side.language().into()]);
        }
        if compare == Compare::All {
            comparison.of_redefinitions(&preprocessors);
        }
        if comparison.found.is_empty()
            && order::normal_form(self, compare) != order::normal_form(other, compare)
        {
            comparison.note(Subject::Order, order::as_written);
        }
        comparison.found
    }

    /// What the two authors wanted differently. That leaves out the language that a runtime falls
    /// back on, and whatever is undone later in the string.
    #[cfg(feature = "opencl")]
    pub(crate) fn differences_in_intent<Id: Copy, Bucket: Copy>(
        &self,
        other: &Call<'_>,
        ids: &[Id],
        buckets: &[Bucket],
    ) -> Vec<Difference<Id, Bucket>> {
        let mut comparison = Comparison { sides: [self, other], ids, buckets, found: Vec::new() };
        comparison.of_values(Compare::All, super::preprocessor::intended_directory);
        comparison.found
    }
}

impl<Id: Copy, Bucket: Copy> Comparison<'_, Id, Bucket> {
    fn note(&mut self, subject: Subject<Id, Bucket>, describe: impl Fn(&Call<'_>) -> Vec<BString>) {
        self.note_sides(subject, self.sides.map(describe));
    }

    fn note_sides(&mut self, subject: Subject<Id, Bucket>, [left, right]: [Vec<BString>; 2]) {
        if left != right {
            self.found.push(Difference { subject, left, right });
        }
    }

    /// Compares the final values, and returns what the preprocessor gets on each side.
    fn of_values(&mut self, compare: Compare, identity: fn(&[u8]) -> Vec<u8>) -> [Preprocessor; 2] {
        let (sides, table) = (self.sides, self.sides[0].parsed.table);
        for row in sides.iter().flat_map(|side| side.parsed.set_rows()).collect::<BTreeSet<_>>() {
            if sides.iter().any(|side| side.parsed.is_distinct_setting(row))
                && !table.option(row).has(Attributes::ACCUMULATES)
            {
                self.note(Subject::Setting(self.ids[usize::from(row)]), |side| {
                    set_value(side, row)
                });
            } else if table.option(row).has(Attributes::ACCUMULATES)
                && table.option(row).forward.is_none()
            {
                self.note(Subject::Setting(self.ids[usize::from(row)]), |side| {
                    occurrences(side, row)
                });
            }
        }
        let preprocessors = sides.map(Call::preprocessor);
        let both @ [left, right] = preprocessors.each_ref();
        if compare == Compare::All && left.macros != right.macros {
            for name in left.macros.keys().chain(right.macros.keys()).collect::<BTreeSet<_>>() {
                self.note_sides(
                    Subject::Macro(name.clone()),
                    both.map(|side| definition(side, name)),
                );
            }
        }
        let [ours, theirs] = both.map(|side| side.directories.iter().map(|path| identity(path)));
        if compare == Compare::All && !ours.eq(theirs) {
            self.note_sides(Subject::Directories, both.map(|side| side.directories.clone()));
        }
        for (position, (&bucket, info)) in self.buckets.iter().zip(table.buckets).enumerate() {
            if position == layout::FRONTEND {
                self.note_sides(Subject::Arguments(bucket), both.map(|side| side.others.clone()));
            } else if info.selection.forwarded {
                self.note(Subject::Arguments(bucket), |side| side.passed_to(position));
            }
        }
        self.note(Subject::Unknown, |side| side.unknown().map(|word| word[..].into()).collect());
        preprocessors
    }

    /// Compares the macros that end up equal by how they got there.
    fn of_redefinitions(&mut self, preprocessors: &[Preprocessor; 2]) {
        let may_fail_on_warnings =
            self.sides.iter().zip(preprocessors).any(|(side, preprocessor)| {
                side.is_on("-Werror") || !preprocessor.others.is_empty() || order::has_barrier(side)
            });
        let [left, mut right] = self.sides.map(order::histories);
        for (name, ours) in left {
            let theirs = right.remove(&name).unwrap_or_default();
            let matters = may_fail_on_warnings
                || ours.iter().chain(&theirs).any(|step| order::may_be_malformed(step));
            if matters && preprocessors[0].macros.get(&name) == preprocessors[1].macros.get(&name) {
                self.note_sides(Subject::Redefinitions(name), [ours, theirs]);
            }
        }
    }
}

fn set_value(side: &Call<'_>, row: Row) -> Vec<BString> {
    let is_off_synonym = side.parsed.table.option(row).is_synonym() && !side.parsed.is_on(row);
    let value = side.parsed.value(row).filter(|_| side.parsed.state.is_set(row) && !is_off_synonym);
    value.into_iter().map(described).collect()
}

/// The items of an option that no other tool gets.
fn occurrences(side: &Call<'_>, row: Row) -> Vec<BString> {
    items::occurrences(&side.parsed, row)
        .map(|value| described(value.unwrap_or(Value::Bool(true))))
        .collect()
}

fn described(value: Value<'_>) -> BString {
    match value {
        Value::Bool(_) => value.describe()[..].into(),
        _ => value.into_bytes()[..].into(),
    }
}

fn definition(side: &Preprocessor, name: &str) -> Vec<BString> {
    let describe = |definition: &Option<super::Macro>| match definition {
        Some(definition) => {
            [name.as_bytes(), &definition.parameters, b"=", &definition.body].concat().into()
        }
        None => format!("-U{name}").into(),
    };
    side.macros.get(name).map(describe).into_iter().collect()
}
