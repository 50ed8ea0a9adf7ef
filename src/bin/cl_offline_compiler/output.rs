//! Writes output files so that they appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::children::uninterrupted;
use crate::common::files::shown;

/// The most links that Linux follows.
const MAX_LINKS: usize = 40;

/// Refuses a source that is not a regular file. A retry could not read a pipe a second time.
pub fn check_source(source: &Path) -> Result<()> {
    let metadata =
        fs::metadata(source).with_context(|| format!("cannot read {}", shown(source)))?;
    ensure!(metadata.is_file(), "the source {} is not a regular file", shown(source));
    Ok(())
}

/// Refuses an output that would replace an input.
pub fn check_apart(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let is_input = inputs.iter().any(|input| is_same_file(input, output));
    ensure!(!is_input, "the output {} is an input", shown(output));
    Ok(())
}

pub fn replaces_a_file(output: &Path) -> bool {
    matches!(destination(output), Destination::File(file) if file.is_file())
}

/// Whether two paths name one file, which need not exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let in_real_folder = |path: &Path| {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    let real = |path: &Path| path.canonicalize().ok().or_else(|| in_real_folder(path));
    real(one).is_some_and(|one| Some(one) == real(other))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match destination(path) {
        Destination::Descriptor(1) => {
            io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
        }
        Destination::Descriptor(2) => io::stderr().write_all(bytes),
        Destination::File(file) if file.is_file() || !file.exists() => {
            uninterrupted(|| replace(&file, bytes))
        }
        // Renaming would replace a device such as /dev/null, and not write to it.
        _ => File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes)),
    };
    // The I/O error becomes text, because `common::finish` would take a broken pipe for success.
    written.map_err(|error| anyhow!("cannot write {}: {error}", shown(path)))
}

enum Destination {
    /// A descriptor that we inherited. Its file is not replaced, as it may hold earlier output.
    Descriptor(u32),
    File(PathBuf),
}

/// Follows symbolic links, but stops at a descriptor such as `/dev/stdout` or `/dev/fd/3`.
fn destination(path: &Path) -> Destination {
    if path == Path::new("-") {
        return Destination::Descriptor(1);
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = path.parent().unwrap_or(Path::new(""));
        let number = path.file_name().and_then(|name| name.to_str()?.parse().ok());
        let lists_descriptors = || {
            folder
                .canonicalize()
                .is_ok_and(|real| Path::new("/dev/fd").canonicalize().ok() == Some(real))
        };
        if let Some(number) = number.filter(|_| lists_descriptors()) {
            return Destination::Descriptor(number);
        }
        let Ok(target) = path.read_link() else { break };
        path = folder.join(target);
    }
    Destination::File(path)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // `File::create_new` gives the usual permissions; a temporary file would be private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(earlier) = fs::metadata(path) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root can set another owner, but any member of the file's group can set that.
            let _ = fchown(&file, Some(earlier.uid()), Some(earlier.gid()))
                .or_else(|_| fchown(&file, None, Some(earlier.gid())));
        }
        file.as_file().set_permissions(earlier.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
