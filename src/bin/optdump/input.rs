//! Gets one set of options from the command line or a file.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clopts::engine::Diagnostics;

use crate::common::files;

/// One string, or several words that are already split; or why the bytes are no text.
pub fn read(words: &[OsString], file: Option<&Path>) -> Result<Result<Vec<String>, Diagnostics>> {
    if let Some(path) = file {
        return Ok(files::read(path)?.map(|text| vec![text]));
    }
    let as_text = |word: &OsString| str::from_utf8(word.as_encoded_bytes()).map(String::from);
    let words = words.iter().map(as_text).collect::<Result<_, _>>();
    Ok(words.map_err(|error| Diagnostics::not_utf8(error, None)))
}

pub fn borrow(words: &Result<Vec<String>, Diagnostics>) -> Result<Vec<&str>, Diagnostics> {
    words.as_ref().map(|words| words.iter().map(String::as_str).collect()).map_err(Clone::clone)
}
