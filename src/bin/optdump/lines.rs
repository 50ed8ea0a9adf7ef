//! Reads a file with one string on each line, in constant memory.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use clopts::engine::Diagnostics;

use crate::common::files;

/// Calls `visit` with the number and text of each line that is not blank.
pub fn for_each(
    path: &Path,
    mut visit: impl FnMut(u64, Result<&str, Diagnostics>) -> Result<()>,
) -> Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, files::open(path)?);
    let failed = || format!("cannot read {}", files::shown(path));
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        if (&mut reader)
            .take(files::READ_LIMIT)
            .read_until(b'\n', &mut line)
            .with_context(failed)?
            == 0
        {
            break;
        }
        let is_cut = line.len() as u64 == files::READ_LIMIT && !line.ends_with(b"\n");
        if is_cut || !line.trim_ascii().is_empty() {
            visit(number, files::text(&line))?;
        }
        if is_cut {
            reader.skip_until(b'\n').with_context(failed)?;
        }
    }
    Ok(())
}
