//! Writes a product so that it appears whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::common::files::shown;

/// Refuses a source that cannot be read again, and an output that would replace an input.
pub fn check(source: &Path, device: &Path, output: &Path) -> Result<()> {
    let metadata =
        fs::metadata(source).with_context(|| format!("cannot read {}", shown(source)))?;
    ensure!(metadata.is_file(), "the source {} is not a regular file", shown(source));
    let is_output = |input: &Path| {
        input.canonicalize().is_ok_and(|input| output.canonicalize().ok() == Some(input))
    };
    ensure!(!is_output(source) && !is_output(device), "the output {} is an input", shown(output));
    Ok(())
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    // Renaming would replace a device such as /dev/null, or a link, and not write to it.
    let written = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => fs::write(path, bytes),
        Ok(_) => path.canonicalize().and_then(|path| replace(&path, bytes)),
        Err(_) => replace(path, bytes),
    };
    written.with_context(|| format!("cannot write {}", shown(path)))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // Made as any file is, so that it gets the usual permissions and not a temporary file's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
