//! Remembers where the first accumulated items lie, so that walking them need not read the input
//! a second time. The rest are read again, which keeps a result's size fixed.

use super::decoder::Rules;
use super::parsed::Parsed;
use super::quoting::Role;
use super::reader::Place;
use super::row_set::Row;
use super::text::Text;

/// Enough for nearly all strings that applications pass.
const CAPACITY: usize = 32;

/// An item whose value lies in the input's first piece.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    start: u32,
    length: u16,
    pub row: Row,
    is_encoded: bool,
}

impl Mark {
    #[inline(always)]
    pub(crate) fn new(row: Row, text: Text<'_>, first_piece: &str) -> Option<Self> {
        let (range, is_encoded) = text.position_in(first_piece)?;
        Some(Self {
            start: range.start as u32,
            length: range.len().try_into().ok()?,
            row,
            is_encoded,
        })
    }

    #[inline(always)]
    pub(crate) fn text<'a>(self, first_piece: &'a str, parsed: &Parsed<'_>) -> Text<'a> {
        let start = self.start as usize;
        let rules =
            || Rules::new(parsed.dialect.quoting, Role::of(&parsed.table.option(self.row).kind));
        Text::new(first_piece, start..start + usize::from(self.length), self.is_encoded.then(rules))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    list: [Mark; CAPACITY],
    count: usize,
    /// The first item that has no mark. No later one has.
    pub unmarked: Option<Place>,
}

impl Marks {
    #[inline(always)]
    pub(crate) fn push(&mut self, mark: Option<Mark>, place: impl FnOnce() -> Place) {
        if self.unmarked.is_some() {
            return;
        }
        match (self.list.get_mut(self.count), mark) {
            (Some(free), Some(mark)) => (*free, self.count) = (mark, self.count + 1),
            _ => self.unmarked = Some(place()),
        }
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[Mark] {
        &self.list[..self.count]
    }
}
