//! Names the intermediate files that a build keeps.

use std::path::{self, PathBuf};

use bstr::{ByteSlice, ByteVec};
use sha2::{Digest, Sha256};

use super::{CacheKey, Call};
use crate::engine::Value;
use crate::engine::escape::first_bytes;

/// The longest file name on the common file systems.
const MAX_NAME_BYTES: usize = 255;

/// The hexadecimal digits that keep shortened names apart.
const HASH_DIGITS: usize = 32;

/// The build that a dump file belongs to.
#[derive(Clone, Copy, Debug)]
pub struct DumpContext<'a> {
    /// What `%pid%` stands for, usually [`std::process::id`].
    pub process: u32,
    /// The runtime's count of builds.
    pub build: u32,
    /// The name of the device.
    pub device: &'a str,
}

impl Call<'_> {
    /// The path of an intermediate file.
    pub fn dump_path(&self, context: DumpContext<'_>, suffix: &str) -> PathBuf {
        self.dump_name(context, suffix.as_bytes()).into_path_buf_lossy()
    }

    pub(crate) fn dump_name(&self, context: DumpContext<'_>, suffix: &[u8]) -> Vec<u8> {
        let prefix = self.parsed.table.named("-dump-prefix").and_then(|row| self.parsed.value(row));
        let prefix = prefix
            .map(Value::into_bytes)
            .unwrap_or_default()
            .replace("%pid%", context.process.to_string());
        let name_start =
            prefix.iter().rposition(|&byte| path::is_separator(byte.into())).map_or(0, |at| at + 1);
        let (folder, stem) = prefix.split_at(name_start);
        let middle =
            format!("_{}_{}", context.build, context.device.replace([':', '/', '\\'], "_"));
        [folder, &shorten([stem, middle.as_bytes(), suffix].concat())].concat()
    }
}

fn shorten(name: Vec<u8>) -> Vec<u8> {
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let extension =
        name.rfind_byte(b'.').map(|at| &name[at..]).filter(|extension| extension.len() <= 16);
    let hash = CacheKey(Sha256::digest(&name).into()).to_string();
    let end = [b"~", &hash.as_bytes()[..HASH_DIGITS], extension.unwrap_or_default()].concat();
    [first_bytes(&name, MAX_NAME_BYTES - end.len()), &end].concat()
}
