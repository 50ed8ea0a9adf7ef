//! Remembers what was worked out for a skeleton, in bounded memory.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::Stage;

const MOST_ENTRIES: usize = 1024;

/// A longer text is unlikely to come again.
const LONGEST_TEXT: usize = 512;

#[derive(Default)]
pub(super) struct Memo<T>(Mutex<HashMap<(Stage, Vec<u8>), T>>);

impl<T: Clone> Memo<T> {
    pub(super) fn get(&self, text: &[u8], stage: Stage, work_out: impl FnOnce() -> T) -> T {
        if text.len() > LONGEST_TEXT {
            return work_out();
        }
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (stage, text.to_vec());
        if let Some(value) = known().get(&key) {
            return value.clone();
        }
        let (value, mut known) = (work_out(), known());
        if known.len() == MOST_ENTRIES {
            known.clear();
        }
        known.insert(key, value.clone());
        value
    }
}
