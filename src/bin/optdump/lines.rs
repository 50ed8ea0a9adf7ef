//! Reads a file with one string on each line, in constant memory.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use clopts::engine::Diagnostics;

use crate::common::files;

/// Calls `visit` with the number and text of each line that is not blank.
pub fn for_each(
    path: &Path,
    mut visit: impl FnMut(u64, Result<&[u8], Diagnostics>) -> Result<()>,
) -> Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, files::open(path)?);
    let (mut line, mut number, mut previous_end) = (Vec::new(), 0, None);
    loop {
        let end = read_line(&mut reader, &mut line)
            .with_context(|| format!("cannot read {}", files::shown(path)))?;
        let is_rest_of_crlf = line.is_empty() && (previous_end, end) == (Some(b'\r'), Some(b'\n'));
        number += u64::from(!is_rest_of_crlf);
        if line.len() == files::READ_LIMIT || !line.trim_ascii().is_empty() {
            visit(number, files::text(&line))?;
        }
        if end.is_none() {
            return Ok(());
        }
        previous_end = end;
    }
}

/// Reads to the next CR or LF and returns it. What is past the limit is skipped.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Option<u8>> {
    line.clear();
    loop {
        let buffer = reader.fill_buf()?;
        let length = memchr::memchr2(b'\r', b'\n', buffer).unwrap_or(buffer.len());
        line.extend_from_slice(&buffer[..length.min(files::READ_LIMIT - line.len())]);
        let (end, is_last) = (buffer.get(length).copied(), buffer.is_empty());
        reader.consume(length + usize::from(end.is_some()));
        if end.is_some() || is_last {
            return Ok(end);
        }
    }
}
