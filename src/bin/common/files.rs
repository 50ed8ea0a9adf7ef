//! Reads text files as people save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use clopts::device::Device;
use clopts::engine::{Diagnostics, Escaped, MAX_INPUT_BYTES};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A path for a message.
pub fn shown(path: &Path) -> String {
    Escaped(&path.to_string_lossy()).to_string()
}

/// Opens a file, or standard input for `-`. A byte-order mark is dropped, and UTF-16 with one
/// becomes UTF-8.
pub fn open(path: &Path) -> Result<impl Read + use<>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot read {}", shown(path)))?)
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source))
}

/// Checks that bytes are within the limit, and drops the line break at their end.
pub fn text(bytes: &[u8]) -> Result<&[u8], Diagnostics> {
    let bytes =
        bytes.strip_suffix(b"\n").map_or(bytes, |line| line.strip_suffix(b"\r").unwrap_or(line));
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(Diagnostics::too_long());
    }
    Ok(bytes)
}

/// Enough to hold input at the limit with its line break, and to tell that there is more.
pub const READ_LIMIT: usize = MAX_INPUT_BYTES + 3;

/// A whole file, with plain line breaks and no blanks at its end. The outer error is a failure to
/// read; the inner one is content that is refused.
pub fn read(path: &Path) -> Result<Result<Vec<u8>, Diagnostics>> {
    let mut bytes = Vec::new();
    let read = open(path)?.take(READ_LIMIT as u64).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {}", shown(path)))?;
    Ok(text(&bytes).map(|text| text.trim_ascii_end().replace("\r\n", "\n").replace("\r", "\n")))
}

/// Reads a device file.
pub fn device(path: &Path) -> Result<Device> {
    let device = read(path)?.and_then(|text| Device::parse(&text.to_str_lossy()));
    device.with_context(|| format!("cannot use the device file {}", shown(path)))
}
