//! Finds the option that a word names.

use super::row::{Attributes, Kind};
use super::{Row, Syntax, Table};

/// The look-up of names, which are keyed without their first dash, or without either in LLVM's
/// syntax.
#[derive(Debug)]
pub struct Names {
    /// Every name.
    pub all: &'static [Name],
    /// A hash table of positions in `all`, with linear probing. Its size is a power of two, and a
    /// free slot holds `u32::MAX`.
    pub slots: &'static [u32],
    /// The positions of the names that take a joined value, with the longest first.
    pub joined: &'static [u32],
    /// The names of one letter, by that letter. They fill most strings, and need no hashing.
    pub letters: [Letter; 128],
}

/// One name of an option.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    /// The name without its dash.
    pub key: &'static str,
    /// Four words of the key, for hashing and comparing it.
    pub sample: [u64; 4],
    /// What it stands for.
    pub spelling: Spelling,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// The option.
    pub row: Row,
    /// Whether this name turns it off.
    pub negated: bool,
}

/// What a dash and one letter say about a word.
#[derive(Clone, Copy, Debug)]
pub enum Letter {
    /// Nothing.
    None,
    /// They are this option if the word ends there.
    Alone(Row),
    /// They are this option, and the rest of the word is its value.
    Always(Row),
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
        let spelling = Spelling { row, negated: false };
        Self::Name { spelling, length: length as u8, equals: false }
    }

    /// The bytes of the word that come before its value.
    #[inline(always)]
    pub(crate) fn length(self) -> usize {
        match self {
            Self::Name { length, .. } => length.into(),
            Self::Unknown | Self::Operand => 0,
        }
    }

    #[inline(always)]
    pub(crate) fn row(self) -> Option<Row> {
        match self {
            Self::Name { spelling, .. } => Some(spelling.row),
            Self::Unknown | Self::Operand => None,
        }
    }
}

/// A key of up to this many bytes is wholly within its sample.
const SAMPLED_BYTES: usize = 32;

/// Four words of a key, which overlap if it is short. Hashing and comparing these takes no loop
/// and almost no branch, where the same work on bytes would take both.
#[inline(always)]
pub(crate) fn sample(key: &[u8]) -> [u64; 4] {
    if let Some(last) = key.len().checked_sub(8) {
        let word =
            |at: usize| key[at.min(last)..].first_chunk().map_or(0, |&b| u64::from_le_bytes(b));
        return [word(0), word(8), word(16), word(last)];
    }
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    let word = match (key.first_chunk(), key.last_chunk()) {
        (Some(first), Some(last)) => half(first) | half(last) << 32,
        _ => key.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    [word, 0, 0, 0]
}

/// The slots to try for a key, in order, in a hash table of `size` slots.
#[inline(always)]
pub(crate) fn probe([a, b, c, d]: [u64; 4], size: usize) -> impl Iterator<Item = usize> {
    let folded = a ^ b.rotate_left(13) ^ c.rotate_left(29) ^ d.rotate_left(43);
    let hash = (folded ^ folded >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
    (hash as usize..).map(move |slot| slot & (size - 1))
}

impl Table {
    /// An exact name wins; then the longest name that takes a joined value.
    #[inline(always)]
    pub(crate) fn find(&self, word: &[u8]) -> Found {
        self.find_letter(word).unwrap_or_else(|| self.find_among(word, |_| true))
    }

    /// A name of one letter, if the first two bytes of `text` settle that.
    #[inline(always)]
    pub(crate) fn find_letter(&self, text: &[u8]) -> Option<Found> {
        let &[b'-', letter, ref rest @ ..] = text else { return None };
        match *self.index.names.letters.get(usize::from(letter))? {
            Letter::Always(row) => Some(Found::prefix(row, 2)),
            Letter::Alone(row) if rest.is_empty() => Some(Found::prefix(row, 2)),
            Letter::Alone(_) | Letter::None => None,
        }
    }

    /// As [`find`](Self::find), in a table that has only the rows for which `exists` holds.
    #[inline(always)]
    pub(crate) fn find_among(&self, word: &[u8], exists: impl Fn(Row) -> bool) -> Found {
        let dashes = match (word, self.syntax) {
            ([b'-', b'-', ..], Syntax::Llvm) => 2,
            ([b'-', _, ..], _) => 1,
            ([b'-'], Syntax::OpenCl) => return Found::Unknown,
            _ => return Found::Operand,
        };
        // No name holds `=`, so a word that is a name needs no search for one.
        match self.exact(&word[dashes..]).filter(|spelling| exists(spelling.row)) {
            Some(spelling) => Found::Name { spelling, length: word.len() as u8, equals: false },
            None => self.find_before_value(word, dashes, exists),
        }
    }

    #[inline(always)]
    pub(crate) fn exact(&self, key: &[u8]) -> Option<Spelling> {
        let (names, sample) = (&self.index.names, sample(key));
        for slot in probe(sample, names.slots.len()) {
            let name = names.all.get(*names.slots.get(slot)? as usize)?;
            let differences = (0..4).fold(name.key.len() as u64 ^ key.len() as u64, |all, at| {
                all | (name.sample[at] ^ sample[at])
            });
            if differences == 0 && (key.len() <= SAMPLED_BYTES || name.key.as_bytes() == key) {
                return Some(name.spelling);
            }
        }
        None
    }

    #[inline(never)]
    fn find_before_value(&self, word: &[u8], dashes: usize, exists: impl Fn(Row) -> bool) -> Found {
        let (names, key) = (&self.index.names, &word[dashes..]);
        let named = memchr::memchr(b'=', key).and_then(|end| {
            let spelling = self.exact(&key[..end]).filter(|spelling| exists(spelling.row))?;
            Some(Found::Name { spelling, length: (dashes + end + 1) as u8, equals: true })
        });
        let joined = || {
            let mut candidates = names.joined.iter().map(|&at| &names.all[at as usize]);
            let starts =
                |name: &&Name| name.key.bytes().eq(key.iter().copied().take(name.key.len()));
            let name = candidates.find(|name| starts(name) && exists(name.spelling.row))?;
            Some(Found::prefix(name.spelling.row, dashes + name.key.len()))
        };
        named
            .filter(|&found| self.owns_value(found, word))
            .or_else(joined)
            .or(named)
            .unwrap_or(Found::Unknown)
    }

    /// Whether what follows the `=` in `word` was meant for the option that was found before it.
    /// `-Xy=word` may belong to some `-X`, but `-Xy=1` is an attempt to give the flag a value.
    pub(crate) fn owns_value(&self, found: Found, word: &[u8]) -> bool {
        found.row().map(|row| self.option(row)).is_some_and(|info| {
            info.has(Attributes::EQUALS)
                || matches!(info.kind, Kind::Flag)
                    && word.get(found.length()).is_none_or(u8::is_ascii_digit)
        })
    }
}
