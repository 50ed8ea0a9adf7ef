//! Remembers what has been said, so that it is said once.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

/// An auto-tuner never repeats a string, so the set has a limit, which it reaches at about 1 MB.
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
