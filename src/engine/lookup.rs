//! Finds the option that a word names.

use super::row_set::{Row, RowSet};
use super::scan;
use super::table::{Attributes, Kind, Syntax, Table};

/// What the generator works out ahead, so that a parse need not visit every row.
///
/// Names are keyed without their first dash, or without either in LLVM's syntax.
#[derive(Debug)]
pub struct Index {
    /// Every name.
    pub spellings: phf::Map<&'static [u8], Spelling>,
    /// The names that take a joined value: by first byte, and then the longest first.
    pub joined: &'static [Joined],
    /// For each first byte, where its names start in `joined`; past the end if it has none.
    pub initials: [u16; 256],
    /// The row that takes words with no dash.
    pub positional: Option<u8>,
    /// The row that asks for help.
    pub help: Option<u8>,
    /// The rows that imply something, each before the rows that it implies.
    pub implying: &'static [u8],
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

/// A name that a value may follow directly.
#[derive(Debug)]
pub struct Joined {
    /// The name, as a key.
    pub key: &'static [u8],
    /// The option.
    pub row: u8,
    /// Whether a longer name starts with this one, so that exact names must be tried first.
    pub shadowed: bool,
}

/// What the start of a word turned out to be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Found {
    Name {
        spelling: Spelling,
        /// The bytes that come before the value, with the equals sign if there is one.
        length: usize,
        equals: bool,
    },
    /// A word with a dash that names nothing.
    Unknown,
    /// A word with no dash.
    Operand,
}

impl Found {
    pub(crate) fn row(self) -> Option<Row> {
        match self {
            Self::Name { spelling, .. } => Some(spelling.row),
            Self::Unknown | Self::Operand => None,
        }
    }
}

impl Table {
    /// An exact name wins; then the longest name that takes a joined value.
    #[inline(always)]
    pub(crate) fn find(&self, word: &[u8]) -> Found {
        let key = match (word, self.syntax) {
            ([b'-'], Syntax::Llvm) => return Found::Operand,
            ([b'-', b'-', key @ ..], Syntax::Llvm) | ([b'-', key @ ..], _) => key,
            _ => return Found::Operand,
        };
        let dashes = word.len() - key.len();
        let joined = self.longest_joined(key);
        if joined.is_none_or(|joined| joined.shadowed)
            && let Some(found) = self.exact(key, dashes, joined.is_some())
        {
            return found;
        }
        joined.map_or(Found::Unknown, |joined| Found::Name {
            spelling: Spelling { row: joined.row, negated: false },
            length: dashes + joined.key.len(),
            equals: false,
        })
    }

    #[inline(always)]
    fn longest_joined(&self, key: &[u8]) -> Option<&Joined> {
        let initial = *key.first()?;
        let first = usize::from(self.index.initials[usize::from(initial)]);
        let candidates = self.index.joined.get(first..)?.iter();
        // Most joined names are one letter, which `initials` has matched already.
        candidates
            .take_while(|joined| joined.key[0] == initial)
            .find(|joined| joined.key.len() == 1 || key.starts_with(joined.key))
    }

    #[inline]
    fn exact(&self, key: &[u8], dashes: usize, could_be_joined: bool) -> Option<Found> {
        let (name, rest) = key.split_at(scan::find_equals(key));
        let spelling = *self.index.spellings.get(name)?;
        let equals = !rest.is_empty();
        if equals && could_be_joined {
            // `-Xy=word` belongs to `-X`, but `-Xy=1` is an attempt to give the flag a value.
            let info = self.option(spelling.row);
            let misused_flag =
                matches!(info.kind, Kind::Flag) && rest.get(1).is_none_or(u8::is_ascii_digit);
            if !info.has(Attributes::EQUALS) && !misused_flag {
                return None;
            }
        }
        let length = dashes + name.len() + usize::from(equals);
        Some(Found::Name { spelling, length, equals })
    }
}
