//! A set of limited size, for reporting each message, string or kernel only once.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

/// The most items that are remembered, which take about 1 MB. Without a limit, an auto-tuner that
/// never repeats a string would make the set grow for ever.
const LIMIT: usize = 100_000;

/// A set that keeps only hashes.
#[derive(Default)]
pub struct Seen(HashSet<u64>);

impl Seen {
    /// Whether this is the first sight of `item`. Items after the limit are new every time.
    pub fn is_new(&mut self, item: impl Hash) -> bool {
        let hash = self.0.hasher().hash_one(item);
        if self.is_full() { !self.0.contains(&hash) } else { self.0.insert(hash) }
    }

    pub fn is_full(&self) -> bool {
        self.0.len() == LIMIT
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
