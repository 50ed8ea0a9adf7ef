//! A Bloom filter of names. Nearly every macro has a name that no runtime cares about, and this
//! says so without a search.

use crate::engine::table::names::sample;

/// The size of a filter, at which 1,500 names give one false hit in a thousand.
pub(crate) const WORDS: usize = 512;

/// The bits that stand for a name.
#[derive(Clone, Copy)]
pub(crate) struct Bits([usize; 4]);

impl Bits {
    #[inline]
    pub(crate) fn of(name: &[u8]) -> Self {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(ODD);
        let hash = sample(name).into_iter().fold(name.len() as u64, mix);
        let hash = (hash ^ hash >> 32).wrapping_mul(ODD);
        Self([49, 34, 19, 4].map(|shift| (hash >> shift) as usize % (WORDS * 64)))
    }

    /// `false` means that the name was never added. An empty filter has no names.
    #[inline]
    pub(crate) fn are_in(self, filter: &[u64]) -> bool {
        let value = |bit: usize| filter.get(bit / 64).map_or(0, |word| word >> (bit % 64));
        // An early exit would be a branch that cannot be predicted.
        self.0.iter().fold(1, |all, &bit| all & value(bit)) == 1
    }

    pub(crate) fn add_to(self, filter: &mut [u64; WORDS]) {
        self.0.iter().for_each(|bit| filter[bit / 64] |= 1 << (bit % 64));
    }
}
