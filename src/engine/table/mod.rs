//! A table as the generator leaves it: static data that anyone may inspect.
//!
//! The build script mounts this folder too, so it uses nothing else from the crate.

pub(crate) mod bits;
mod describe;
pub(crate) mod grammar;
pub(crate) mod names;
pub(crate) mod row;
pub(crate) mod value;

use std::fmt;

use names::Names;
use row::OptionInfo;

/// The position of an option in its table.
pub type Row = u16;

/// All the options of one tool.
#[derive(Debug)]
pub struct Table {
    /// The heading of the help text.
    pub title: &'static str,
    /// How names and values are spelled.
    pub syntax: Syntax,
    /// The rows, in the order of the table's files.
    pub options: &'static [OptionInfo],
    /// The argument lists that a result is split into.
    pub buckets: &'static [BucketInfo],
    #[doc(hidden)]
    pub index: Index,
}

impl Table {
    /// The option at a position, such as one that an effect refers to.
    #[inline]
    pub fn option(&self, row: Row) -> &'static OptionInfo {
        &self.options[usize::from(row)]
    }

    /// The position of the option that `word` starts with, in any of its spellings.
    pub fn position(&self, word: &str) -> Option<Row> {
        let positional = self.index.positional.filter(|&row| self.option(row).name == word);
        positional.or_else(|| self.find(word.as_bytes()).row())
    }

    /// The position of the option whose short or long name is exactly `name`.
    pub(crate) fn named(&self, name: &str) -> Option<Row> {
        let has_name = |info: &OptionInfo| info.name == name || info.long == Some(name);
        self.position(name).filter(|&row| has_name(self.option(row)))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> + Clone + use<> {
        (0..=Row::MAX).take(self.options.len())
    }
}

/// A family of command-line conventions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// Each name has its own number of dashes, booleans are 0 or 1, a value is never empty, and
    /// `--` ends the options.
    Gnu,
    /// As `llvm::cl`: one or two dashes, `true` and `false`, empty values, and `--` ends the options.
    Llvm,
    /// As `Gnu`, but a value follows `=` unless its row says otherwise, and `--` means nothing.
    OpenCl,
}

impl Syntax {
    /// Whether an empty value, or an empty item of a comma-separated list, counts.
    #[inline]
    pub(crate) fn allows_empty(self) -> bool {
        self == Self::Llvm
    }
}

/// One of the argument lists of a result.
#[derive(Debug)]
pub struct BucketInfo {
    /// Its name.
    pub name: &'static str,
    /// What it holds and who reads it.
    pub help: &'static str,
    #[doc(hidden)]
    pub selection: Selection,
}

impl BucketInfo {
    /// Whether the option at `row` can appear in it.
    pub fn holds(&self, row: Row) -> bool {
        bits::contains(self.selection.settings, row) || bits::contains(self.selection.items, row)
    }
}

/// The rows that make up one list of arguments.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// The rows that are written once, with their final value.
    pub settings: &'static [u64],
    /// The rows whose every occurrence is written.
    pub items: &'static [u64],
    /// The bits of [`Detail::buckets`](row::Detail::buckets) that those rows have between them,
    /// or all bits for a selection that is not a bucket.
    pub buckets: u64,
    /// Whether the list is for another tool. Otherwise this table reads it again.
    pub forwarded: bool,
    /// The groups whose rows that reader takes, or 0 if it takes every row.
    pub groups: u32,
}

/// What the generator works out ahead, so that a parse need not visit every row.
#[derive(Debug)]
pub struct Index {
    /// The look-up of names.
    pub names: Names,
    /// The row that takes words with no dash.
    pub positional: Option<Row>,
    /// The row that asks for help.
    pub help: Option<Row>,
    /// The rows that imply something, each before the rows that it implies.
    pub implying: &'static [Row],
    /// Every row, for writing a whole result.
    pub everything: Selection,
    /// How many 64-bit cells a result needs for its values.
    pub cells: usize,
}

/// A word that is not among the names of an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName(String);

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not a known name", self.0.escape_debug())
    }
}

impl std::error::Error for UnknownName {}

/// Where `wanted` stands among `names`, for an enum's `FromStr`.
pub fn position_of(names: &[&str], wanted: &str) -> Result<usize, UnknownName> {
    names.iter().position(|&name| name == wanted).ok_or_else(|| UnknownName(wanted.into()))
}
