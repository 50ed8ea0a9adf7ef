//! Gets one set of options from the command line or a file.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clopts::engine::Diagnostics;

use crate::common::files;

/// One string, or several words that are already split; or that a file is too long.
pub fn read(words: &[OsString], file: Option<&Path>) -> Result<Result<Vec<Vec<u8>>, Diagnostics>> {
    if let Some(path) = file {
        return Ok(files::read(path)?.map(|text| vec![text]));
    }
    Ok(Ok(words.iter().map(|word| word.as_encoded_bytes().into()).collect()))
}

pub fn borrow(words: &Result<Vec<Vec<u8>>, Diagnostics>) -> Result<Vec<&[u8]>, Diagnostics> {
    words.as_ref().map(|words| words.iter().map(Vec::as_slice).collect()).map_err(Clone::clone)
}
