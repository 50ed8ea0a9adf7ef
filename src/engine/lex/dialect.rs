//! The choices that a caller makes about how a table is read.

use super::quoting::Quoting;
use crate::engine::table::names::Found;
use crate::engine::table::{Row, Table, bits};

/// What to do with an option that the parser does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// Refuse the string.
    #[default]
    Refuse,
    /// Skip it, with any words after it that have no dash, and warn.
    Warn,
    /// Keep it, with any words after it that have no dash, for the caller to read.
    HandBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub quoting: Quoting,
    pub internal: bool,
    pub unknown: Unknown,
    /// Whether an option with a missing or invalid value counts as unknown.
    pub is_lenient: bool,
    /// The owners whose rows do not exist.
    pub absent_owners: u32,
    /// Further rows that do not exist.
    pub absent_rows: &'static [u64],
    /// The groups whose rows are legal, or 0 if every row is. The caller refuses the others; the
    /// engine only avoids writing them.
    pub groups: u32,
}

impl Dialect {
    pub(crate) const DEFAULT: Self = Self {
        quoting: Quoting::DEFAULT,
        internal: false,
        unknown: Unknown::Refuse,
        is_lenient: false,
        absent_owners: 0,
        absent_rows: &[],
        groups: 0,
    };

    /// Whether the row exists. Matching, help, suggestions and the list of settings all ask this.
    #[inline]
    pub(crate) fn has(&self, table: &Table, row: Row) -> bool {
        table.option(row).detail.owner & self.absent_owners == 0
            && !bits::contains(self.absent_rows, row)
    }

    /// Whether [`find`](Self::find) can differ from the table's own look-up.
    #[inline]
    pub(super) fn alters_names(&self) -> bool {
        self.absent_owners != 0 || !self.absent_rows.is_empty() || self.unknown != Unknown::Refuse
    }

    /// Looks a word up among the rows that exist.
    #[inline(never)]
    pub(crate) fn find(&self, table: &Table, word: &[u8]) -> Found {
        match table.find_among(word, |row| self.has(table, row)) {
            // A caller with options of its own may well know `-flag=word`.
            found @ Found::Name { equals: true, .. }
                if self.unknown != Unknown::Refuse && !table.owns_value(found, word) =>
            {
                Found::Unknown
            }
            found => found,
        }
    }
}
