//! Profiles that are read at run time.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Runtime;
use super::known::Known;
use super::profile::load::{self, ProfileError};
use crate::engine::Escaped;
use crate::{OptionId, TABLE};

fn loaded() -> MutexGuard<'static, Vec<Runtime>> {
    static LOADED: Mutex<Vec<Runtime>> = Mutex::new(Vec::new());
    LOADED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The runtime that was last loaded under this name.
pub(super) fn named(label: &str) -> Option<Runtime> {
    loaded().iter().rev().copied().find(|runtime| runtime.known().label == label)
}

impl Runtime {
    /// Reads the text of a profile, such as `optdump learn` writes.
    ///
    /// The runtime is called `NAME:VERSION`, with a number added if that is taken, and `FromStr`
    /// knows that name from then on. Each distinct profile stays in memory until the process ends.
    pub fn from_profile(text: &str) -> Result<Self, ProfileError> {
        register(text, None)
    }

    /// The same for a file, whose path becomes the runtime's name.
    pub fn from_profile_file(path: impl AsRef<Path>) -> Result<Self, ProfileError> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(load::MAX_BYTES as u64 + 4).read_to_end(&mut bytes))
            .map_err(|error| ProfileError::new(error.to_string()))?;
        if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            return Err(ProfileError::new("the file is in UTF-16; save it as UTF-8"));
        }
        let label = Escaped(&*path.to_string_lossy()).to_string();
        register(&String::from_utf8_lossy(&bytes), Some(label))
    }
}

fn register(text: &str, path: Option<String>) -> Result<Runtime, ProfileError> {
    let profile = load::load(text, is_option)?;
    let mut loaded = loaded();
    let is_same = |known: &Known| {
        known.profile == profile && path.as_ref().is_none_or(|path| known.label == **path)
    };
    if let Some(&earlier) = loaded.iter().find(|runtime| is_same(runtime.known())) {
        return Ok(earlier);
    }
    let label = path.unwrap_or_else(|| {
        let plain = format!("{}:{}", &*profile.name, &*profile.version);
        let is_taken = Runtime::shipped(&plain).is_some()
            || loaded.iter().any(|runtime| runtime.known().label == plain);
        if is_taken { format!("{plain}#{}", loaded.len() + 1) } else { plain }
    });
    let runtime = Known::new(label.into(), profile).leak();
    loaded.push(runtime);
    Ok(runtime)
}

fn is_option(word: &str) -> bool {
    match word.strip_prefix(OptionId::ClStd.name()).and_then(|rest| rest.strip_prefix('=')) {
        Some(language) => crate::ClStd::ALL.iter().any(|known| known.to_string() == language),
        None => TABLE.position(word).is_some(),
    }
}
