//! Finds the option that a word names.

use std::ops::Range;

use super::fingerprint::fingerprint;
use super::row_set::{Row, RowSet};
use super::scan;
use super::table::{Attributes, Kind, Syntax, Table};

/// What the generator works out ahead, so that a parse need not visit every row.
///
/// Names are keyed without their first dash, or without either in LLVM's syntax.
#[derive(Debug)]
pub struct Index {
    /// Every name, by its fingerprint.
    pub spellings: phf::Map<u64, (&'static [u8], Spelling)>,
    /// The names that take a joined value, and their rows, with the longest first.
    pub joined: &'static [(&'static [u8], u8)],
    /// The names of one letter, which fill most strings and so are found without hashing. With
    /// each row comes whether every word that starts with the letter is that name and a value.
    pub letters: [Option<(u8, bool)>; 256],
    /// The row that takes words with no dash.
    pub positional: Option<u8>,
    /// The row that asks for help.
    pub help: Option<u8>,
    /// The rows that imply something, each before the rows that it implies.
    pub implying: &'static [u8],
    /// The same rows as a set.
    pub implying_set: RowSet,
    /// The rows with `requires` or `conflicts`.
    pub constrained: RowSet,
    /// The internal rows.
    pub internal: RowSet,
    /// The aliases.
    pub aliases: RowSet,
    /// The rows that have one final value.
    pub stored: RowSet,
    /// The rows that keep every occurrence.
    pub accumulating: RowSet,
    /// The booleans that start out on.
    pub on_by_default: RowSet,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// The option.
    pub row: u8,
    /// Whether this name turns it off.
    pub negated: bool,
}

/// What the start of a word turned out to be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Found {
    Name {
        spelling: Spelling,
        /// The bytes that come before the value, with the equals sign if there is one.
        length: u8,
        equals: bool,
    },
    /// A word with a dash that names nothing.
    Unknown,
    /// A word with no dash.
    Operand,
}

impl Found {
    #[inline(always)]
    fn prefix(row: Row, length: usize) -> Self {
        Self::Name {
            spelling: Spelling { row, negated: false },
            length: length as u8,
            equals: false,
        }
    }

    /// The bytes of the word that come before its value.
    #[inline(always)]
    pub(crate) fn length(self) -> usize {
        match self {
            Self::Name { length, .. } => length.into(),
            Self::Unknown | Self::Operand => 0,
        }
    }

    pub(crate) fn row(self) -> Option<Row> {
        match self {
            Self::Name { spelling, .. } => Some(spelling.row),
            Self::Unknown | Self::Operand => None,
        }
    }
}

impl Table {
    pub(crate) fn find(&self, word: &[u8]) -> Found {
        self.find_in(word, 0..word.len())
    }

    /// An exact name wins; then the longest name that takes a joined value.
    #[inline(always)]
    pub(crate) fn find_in(&self, bytes: &[u8], word: Range<usize>) -> Found {
        let written = &bytes[word.clone()];
        self.find_letter(written).unwrap_or_else(|| match written {
            [b'-', _, ..] => self.find_name(bytes, word),
            [b'-'] if self.syntax == Syntax::Gnu => Found::Unknown,
            _ => Found::Operand,
        })
    }

    /// A name of one letter, if the first two bytes of `text` settle that.
    #[inline(always)]
    pub(crate) fn find_letter(&self, text: &[u8]) -> Option<Found> {
        let &[b'-', letter, ref rest @ ..] = text else { return None };
        let (row, takes_all) = self.index.letters[usize::from(letter)]?;
        (takes_all || rest.is_empty()).then_some(Found::prefix(row, 2))
    }

    #[inline(always)]
    fn exact(&self, name: &[u8], dashes: usize, equals: bool) -> Option<Found> {
        let &(known, spelling) = self.index.spellings.get(&fingerprint(name))?;
        let length = (dashes + name.len() + usize::from(equals)) as u8;
        (known == name).then_some(Found::Name { spelling, length, equals })
    }

    #[inline(never)]
    fn find_name(&self, bytes: &[u8], word: Range<usize>) -> Found {
        let dashes =
            if self.syntax == Syntax::Llvm && bytes[word.start + 1] == b'-' { 2 } else { 1 };
        let key = &bytes[word.start + dashes..word.end];
        let joined = || {
            let (name, row) = self
                .index
                .joined
                .iter()
                .find(|(name, _)| name.iter().eq(key.iter().take(name.len())))?;
            Some(Found::prefix(*row, dashes + name.len()))
        };
        // Two calls, so that hashing a plain name need not wait for this search.
        let name_end = scan::find_equals(bytes, word.start + dashes..word.end);
        if name_end == word.end {
            return self.exact(key, dashes, false).or_else(joined).unwrap_or(Found::Unknown);
        }
        let (name, rest) = key.split_at(name_end - word.start - dashes);
        let named = self.exact(name, dashes, true);
        // `-Xy=word` belongs to `-X`, but `-Xy=1` is an attempt to give the flag a value.
        let wins = |found: &Found| {
            found.row().map(|row| self.option(row)).is_some_and(|info| {
                info.has(Attributes::EQUALS)
                    || matches!(info.kind, Kind::Flag) && rest.get(1).is_none_or(u8::is_ascii_digit)
            })
        };
        named.filter(wins).or_else(joined).or(named).unwrap_or(Found::Unknown)
    }
}
