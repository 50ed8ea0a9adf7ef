//! One spelling for a meaning, and its hash.

use std::fmt;

use sha2::{Digest, Sha256};

use super::Call;
use crate::engine::canonical::{self, Inexpressible};
use crate::engine::{Code, Diagnostics, Entry};

/// Starts the hashed text. Change it whenever a canonical string would come to mean something
/// else, as it would if a default changed.
const KEY_FORMAT: &str = "clopts-key-2";

/// Identifies a stage and the meaning of its options. `Display` gives 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CacheKey(pub [u8; 32]);

impl fmt::Display for CacheKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = [0; 64];
        for (pair, byte) in digits.chunks_mut(2).zip(self.0) {
            pair.copy_from_slice(
                &[byte >> 4, byte & 15].map(|n| b"0123456789abcdef"[usize::from(n)]),
            );
        }
        f.write_str(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

impl CacheKey {
    /// The key of a canonical form that the caller has already.
    pub(crate) fn new(call: &Call<'_>, canonical: &[u8]) -> Self {
        let mut hash = Sha256::new();
        for line in [KEY_FORMAT, call.stage.name(), call.language()] {
            hash.update(line);
            hash.update("\n");
        }
        Self(hash.chain_update(canonical).finalize().into())
    }
}

/// Writes entries as one string.
pub(super) fn join<'a>(
    entries: impl IntoIterator<Item = Entry<'a>>,
    capacity: usize,
) -> Result<Vec<u8>, Diagnostics> {
    let mut text = Vec::with_capacity(capacity);
    match entries.into_iter().try_for_each(|entry| canonical::push_entry(&mut text, entry)) {
        Ok(()) => Ok(text),
        Err(Inexpressible(argument)) => {
            let message = "no option string can express this mix of quotes".into();
            Err(Diagnostics::about(&argument, Code::InvalidValue, message))
        }
    }
}

impl Call<'_> {
    /// The canonical form.
    pub fn canonical(&self) -> Result<Vec<u8>, Diagnostics> {
        join(canonical::essential(&self.parsed), self.parsed.input.len() + 32)
    }

    /// The canonical form, if it is UTF-8.
    pub fn canonical_text(&self) -> Result<String, Diagnostics> {
        String::from_utf8(self.canonical()?).map_err(|error| {
            let message = "a value is not UTF-8, so the canonical form must be asked for as bytes";
            Diagnostics::about(error.as_bytes(), Code::InvalidValue, message.into())
        })
    }

    /// The cache key.
    pub fn key(&self) -> Result<CacheKey, Diagnostics> {
        Ok(CacheKey::new(self, &self.canonical()?))
    }
}
