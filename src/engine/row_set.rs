//! A set of table rows that never allocates.

use std::num::NonZero;
use std::ops::{BitAnd, BitOr, Sub};

/// The position of an option in its table. The generator refuses a table with more rows.
pub(crate) type Row = u8;

/// One bit for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RowSet(pub [u64; 4]);

impl RowSet {
    pub(crate) const EMPTY: Self = Self([0; 4]);
    pub(crate) const ALL: Self = Self([u64::MAX; 4]);

    /// The union of the `sets` that the bits of `chosen` pick.
    #[inline]
    pub fn union_of(sets: &[Self], chosen: u32) -> Self {
        let picked = sets.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
        picked.fold(Self::EMPTY, |union, (_, set)| union | *set)
    }

    /// Whether `row` is a member.
    #[inline]
    pub fn contains(&self, row: Row) -> bool {
        self.0[usize::from(row / 64)] >> (row % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, row: Row) {
        self.0[usize::from(row / 64)] |= 1 << (row % 64);
    }

    #[inline]
    pub(crate) fn set(&mut self, row: Row, member: bool) {
        let word = &mut self.0[usize::from(row / 64)];
        *word = *word & !(1 << (row % 64)) | u64::from(member) << (row % 64);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The rows in table order.
    #[inline]
    pub(crate) fn iter(self) -> Rows {
        let [a, b, c, d] = self.0.map(u128::from);
        Rows { low: a | b << 64, high: c | d << 64 }
    }

    #[inline]
    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|i| operation(self.0[i], other.0[i])))
    }
}

/// The rows of a set, from the lowest.
#[derive(Clone)]
pub(crate) struct Rows {
    low: u128,
    high: u128,
}

impl Iterator for Rows {
    type Item = Row;

    #[inline(always)]
    fn next(&mut self) -> Option<Row> {
        let take = |bits: &mut u128| {
            let lowest = NonZero::new(*bits)?.trailing_zeros() as Row;
            *bits &= *bits - 1;
            Some(lowest)
        };
        take(&mut self.low).or_else(|| Some(128 + take(&mut self.high)?))
    }
}

impl BitAnd for RowSet {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for RowSet {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl Sub for RowSet {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<Row> for RowSet {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut set = Self::EMPTY;
        rows.into_iter().for_each(|row| set.insert(row));
        set
    }
}
