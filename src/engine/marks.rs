//! Remembers where the first accumulated items lie, so that walking them need not read the input
//! a second time. The rest are read again, which keeps a result's size fixed.

use std::ops::Range;

use super::reader::Place;
use super::row_set::Row;

/// Enough for nearly all strings that applications pass.
const CAPACITY: usize = 32;

/// An item whose value is one plain stretch of the input's first piece.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    start: u32,
    length: u16,
    pub row: Row,
}

impl Mark {
    #[inline(always)]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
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
    pub(crate) fn push(
        &mut self,
        row: Row,
        range: Option<Range<usize>>,
        place: impl FnOnce() -> Place,
    ) {
        if self.unmarked.is_some() {
            return;
        }
        let mark = range.and_then(|range| {
            Some(Mark { start: range.start as u32, length: range.len().try_into().ok()?, row })
        });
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
