//! One spelling for a meaning, and its hash.

use std::fmt;

use sha2::{Digest, Sha256};

use super::{Error, Options};
use crate::engine::write::{self, Inexpressible};
use crate::engine::{Code, Diagnostics};

/// Starts the hashed text. Change it whenever a canonical string would come to mean something
/// else, as it would if a default changed.
const KEY_FORMAT: &str = "clopts-key-1";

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

impl Options<'_> {
    /// The one spelling of what these options mean. The default reading gives them back from it.
    ///
    /// ```
    /// let options = clopts::parse("-DN=4  -O1 -cl-opt-disable -srt=0x10 -w").unwrap();
    /// assert_eq!(options.canonical().unwrap(), "-w -O0 -srt=16 -D N=4");
    /// ```
    ///
    /// # Errors
    ///
    /// No string can hold a `"` after a `'` in a value other than a macro. Such a value comes
    /// only from split words, or from reading as a runtime.
    pub fn canonical(&self) -> Result<String, Error> {
        let parsed = self.parsed();
        let mut text = String::with_capacity(parsed.input.len() + 32);
        parsed
            .for_each_essential(self.legal_rows(), |entry| write::push_entry(&mut text, entry))
            .and_then(|()| parsed.kept().try_for_each(|kept| write::push_kept(&mut text, kept)))
            .map_err(|argument| self.inexpressible(&argument))?;
        Ok(text)
    }

    pub(super) fn inexpressible(&self, Inexpressible(argument): &Inexpressible) -> Error {
        let message = "no option string can express this mix of quotes".into();
        self.parser.refuse(Diagnostics::about(argument, Code::InvalidValue, message))
    }

    /// A hash of the stage and the canonical form, the same on every platform and in every release.
    ///
    /// It covers the options alone. A cache must add the source, the headers that it includes,
    /// the device and the compiler's version.
    ///
    /// # Errors
    ///
    /// As for [`canonical`](Self::canonical).
    pub fn key(&self) -> Result<CacheKey, Error> {
        let mut hash = Sha256::new();
        for part in [KEY_FORMAT, "\n", self.stage().into(), "\n", &self.canonical()?] {
            hash.update(part);
        }
        Ok(CacheKey(hash.finalize().into()))
    }
}
