//! Sets of rows, held as one bit for each row in a slice of words.

use std::iter;

use super::Row;

/// A result has this many sets, and the rest of its cells hold values.
pub(crate) const SETS_IN_A_RESULT: usize = 5;

/// The index of the word that holds `row`, and its bit there.
#[inline(always)]
pub(crate) fn locate(row: Row) -> (usize, u64) {
    (usize::from(row / 64), 1 << (row % 64))
}

/// Whether `row` is in the set. A slice that is too short lacks the later rows.
#[inline(always)]
pub(crate) fn contains(set: &[u64], row: Row) -> bool {
    let (index, bit) = locate(row);
    set.get(index).is_some_and(|word| word & bit != 0)
}

pub(crate) fn insert(set: &mut [u64], row: Row) {
    let (index, bit) = locate(row);
    set[index] |= bit;
}

/// Removes the lowest row from the word at `index` of a set, and returns it.
#[inline(always)]
pub(crate) fn take_lowest(index: usize, word: &mut u64) -> Option<Row> {
    let lowest = std::num::NonZero::new(*word)?.trailing_zeros();
    *word &= *word - 1;
    Some((index * 64) as Row + lowest as Row)
}

/// The rows of a set, from the lowest.
pub(crate) fn rows(set: impl Iterator<Item = u64>) -> impl Iterator<Item = Row> {
    set.enumerate()
        .flat_map(|(index, mut word)| iter::from_fn(move || take_lowest(index, &mut word)))
}
