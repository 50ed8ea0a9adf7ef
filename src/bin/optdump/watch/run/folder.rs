//! The private folder that holds the layer and its socket while a program runs.
//!
//! A child of the program can outlive optdump with the layer's path still in its environment. In a
//! shared place such as `/tmp`, another user could then recreate the folder and have that child
//! load their code. So the folder goes only where nobody else can create anything.

use std::fs::{self, Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::{env, io};

use anyhow::{Result, bail, ensure};
use clopts::watch::message::SOCKET;
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::geteuid;
use tempfile::TempDir;

const LAYER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer.so"));
const LAYER_NAME: &str = "layer.so";

/// The variables that name a place for the folder, the best first.
const PLACES: [&str; 4] = ["XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "HOME", "TMPDIR"];

/// Removed when it is dropped.
pub struct Folder(TempDir);

impl Folder {
    pub fn create() -> Result<(Self, UnixListener)> {
        ensure!(!LAYER.is_empty(), "`optdump run` is missing from statically linked musl builds");
        let mut reasons = Vec::new();
        for name in PLACES {
            let Some(place) = env::var_os(name).filter(|place| !place.is_empty()) else { continue };
            match Self::create_in(Path::new(&place)) {
                Ok(created) => return Ok(created),
                Err(reason) => reasons.push(format!(" ({name}: {reason})")),
            }
        }
        bail!(
            "there is no private place for the loader layer{}; set TMPDIR to a folder that only \
             you can write, such as one from `mktemp -d`",
            reasons.concat()
        )
    }

    fn create_in(place: &Path) -> Result<(Self, UnixListener)> {
        let place = place.canonicalize()?;
        ensure!(is_private(&place)?, "another user can write there");
        ensure!(!place.to_string_lossy().contains(':'), "OPENCL_LAYERS cannot hold a colon");
        let mount = statvfs(&place)?.f_flag;
        ensure!(!mount.contains(StatVfsMountFlags::NOEXEC), "it is mounted noexec");
        let mut builder = tempfile::Builder::new();
        builder.prefix(".optdump-").permissions(Permissions::from_mode(0o700));
        let folder = Self(builder.tempdir_in(place)?);
        let listener = UnixListener::bind(folder.0.path().join(SOCKET))?;
        fs::write(folder.layer(), LAYER)?;
        Ok((folder, listener))
    }

    pub fn layer(&self) -> PathBuf {
        self.0.path().join(LAYER_NAME)
    }
}

/// Whether only we and root can add to `place`, or move it or a folder above it.
fn is_private(place: &Path) -> io::Result<bool> {
    const STICKY: u32 = 0o1000;
    let is_shared = |folder: &Metadata| folder.mode() & 0o022 != 0;
    let is_safe_above = |folder: &Metadata| {
        [0, geteuid().as_raw()].contains(&folder.uid())
            && (!is_shared(folder) || folder.mode() & STICKY != 0)
    };
    let folders: Vec<_> = place.ancestors().map(fs::metadata).collect::<Result<_, _>>()?;
    Ok(!is_shared(&folders[0]) && folders.iter().all(is_safe_above))
}
