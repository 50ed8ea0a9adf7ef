//! Names the intermediate files that a build keeps.

use std::path::{self, PathBuf};

use sha2::{Digest, Sha256};

use super::{CacheKey, DumpFlags, Options};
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

impl Options<'_> {
    /// Whether an intermediate file is to be kept.
    pub fn dumps(&self, artefact: DumpFlags) -> bool {
        self.dump_flags().intersects(artefact)
    }

    /// The path `PREFIX_BUILD_DEVICE` followed by `suffix`, such as `.cl` or `_linked.bc`.
    ///
    /// A colon or slash in the device's name becomes `_`. A file name over 255 bytes loses its
    /// middle to a hash of the whole, so that different names stay different.
    ///
    /// ```
    /// let options = clopts::parse("-save-temps=out/%pid%").unwrap();
    /// let context = clopts::DumpContext { process: 71, build: 2, device: "gfx90a:xnack-" };
    /// assert!(options.dumps(clopts::DumpFlags::SOURCE));
    /// assert_eq!(options.dump_path(context, ".cl").to_str(), Some("out/71_2_gfx90a_xnack-.cl"));
    /// ```
    pub fn dump_path(&self, context: DumpContext<'_>, suffix: &str) -> PathBuf {
        let prefix = self.dump_prefix().replace("%pid%", &context.process.to_string());
        let (folder, stem) =
            prefix.split_at(prefix.rfind(path::is_separator).map_or(0, |at| at + 1));
        let device = context.device.replace([':', '/', '\\'], "_");
        let name = format!("{stem}_{}_{device}{suffix}", context.build);
        format!("{folder}{}", shorten(name)).into()
    }
}

fn shorten(name: String) -> String {
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let extension = name.rfind('.').map(|at| &name[at..]).filter(|extension| extension.len() <= 16);
    let hash = CacheKey(Sha256::digest(&name).into()).to_string();
    let end = format!("~{}{}", &hash[..HASH_DIGITS], extension.unwrap_or_default());
    format!("{}{end}", first_bytes(&name, MAX_NAME_BYTES - end.len()))
}
