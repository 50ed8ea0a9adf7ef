//! Finds the kernels in a cache folder. Each is a `NAME.cl`, with an optional `NAME.options` and
//! its output beside it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clopts::Options;
use clopts::toolchain::Module;
use walkdir::WalkDir;

use crate::build_options;
use crate::common::files::{self, shown};
use crate::common::terminal;

pub struct Kernel {
    pub source: PathBuf,
    pub output: PathBuf,
}

/// The kind of file that is already at a kernel's output path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occupant {
    /// No file, or an empty one.
    Nothing,
    /// SPIR-V, bitcode or a code object.
    Module,
    /// An executable file that is not a module.
    Program,
    /// Anything else, which may be a binary from a vendor's own compiler.
    Other,
}

pub fn find(folder: &Path, suffix: &str) -> Result<Vec<Kernel>> {
    ensure!(folder.is_dir(), "{} is not a folder", shown(folder));
    let is_source = |path: &Path| path.extension().is_some_and(|extension| extension == "cl");
    let holds_headers = |path: &Path| {
        path.extension().is_some_and(|end| end == "headers") && path.with_extension("cl").exists()
    };
    // Links may lead to one folder twice, or back to one above.
    let mut seen = HashSet::new();
    let mut is_searched =
        |path: &Path| !holds_headers(path) && seen.insert(path.canonicalize().ok());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut kernels = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_type().is_dir() || is_searched(entry.path()))
    {
        let source = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                // A dangling link in place of a source or its options is reported later, as a
                // failure of that kernel.
                Some(link) if is_source(link) || link.with_extension("cl").exists() => link.into(),
                Some(link) => {
                    terminal::report(&format!("warning: the link {} leads nowhere", shown(link)));
                    continue;
                }
                None => {
                    return Err(error).with_context(|| format!("cannot list {}", shown(folder)));
                }
            },
        };
        if is_source(&source) {
            // The suite's names hold dots, so the suffix is added and not set as an extension.
            let mut output = source.with_extension("").into_os_string();
            output.push(suffix);
            kernels.push(Kernel { source, output: output.into() });
        }
    }
    ensure!(!kernels.is_empty(), "{} holds no .cl file", shown(folder));
    Ok(kernels)
}

impl Kernel {
    pub fn options_file(&self) -> PathBuf {
        self.source.with_extension("options")
    }

    pub fn options(&self) -> Result<Options<'static>> {
        let path = self.options_file();
        // A link that leads nowhere must fail to be read, and not count as no options.
        let text = if path.symlink_metadata().is_ok() { files::read(&path)?? } else { Vec::new() };
        build_options::from_string(&text)
    }

    pub fn occupant(&self) -> Result<Occupant> {
        let is_input = self.output.extension().is_some_and(|end| end == "cl" || end == "options");
        ensure!(!is_input, "its output {} would have the name of an input", shown(&self.output));
        let metadata = match fs::metadata(&self.output) {
            Ok(metadata) if !metadata.is_file() => {
                bail!("{} is in the way of its output", shown(&self.output))
            }
            Ok(metadata) if metadata.len() > 0 => metadata,
            _ => return Ok(Occupant::Nothing),
        };
        let mut start = Vec::new();
        let read = File::open(&self.output).and_then(|file| file.take(64).read_to_end(&mut start));
        read.with_context(|| format!("cannot read {}", shown(&self.output)))?;
        Ok(if Module::is_one(&start) {
            Occupant::Module
        } else if is_executable(&metadata) {
            Occupant::Program
        } else {
            Occupant::Other
        })
    }
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

/// On Windows an executable's name has a suffix, so it cannot clash with a kernel's binary.
#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
