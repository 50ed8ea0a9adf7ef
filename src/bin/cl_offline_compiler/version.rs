//! Tells which LLVM release a tool is from, if possible without starting it: that would take about
//! as long as a small compile.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// From the tool's name or where it really lies; otherwise from asking it once.
pub fn of(tool: &Path) -> Option<u32> {
    in_name(tool).or_else(|| {
        let real = tool.canonicalize().ok()?;
        let mut folders =
            real.ancestors().filter(|folder| folder.file_name().is_some_and(is_llvm_folder));
        in_name(&real).or_else(|| in_name(folders.next()?)).or_else(|| remembered(tool, &real))
    })
}

/// Debian keeps each release in a folder such as `llvm-15`.
fn is_llvm_folder(name: &std::ffi::OsStr) -> bool {
    name.to_str()
        .and_then(|name| name.strip_prefix("llvm-"))
        .is_some_and(|rest| rest.parse::<u32>().is_ok())
}

fn in_name(path: &Path) -> Option<u32> {
    path.file_stem()?.to_str()?.rsplit_once('-')?.1.parse().ok()
}

fn remembered(tool: &Path, real: &Path) -> Option<u32> {
    let note = note_path(tool, real);
    let known = note.as_ref().and_then(|note| fs::read_to_string(note).ok()?.parse().ok());
    known.or_else(|| {
        let version = ask(tool)?;
        if let Some(note) = note {
            // Without the note, the next run merely asks again.
            let _ = fs::create_dir_all(note.parent()?);
            let _ = crate::output::write(&note, version.to_string().as_bytes());
        }
        Some(version)
    })
}

/// A file in the user's cache, whose name changes when the tool does.
fn note_path(tool: &Path, real: &Path) -> Option<PathBuf> {
    let metadata = fs::metadata(real).ok()?;
    let mut hasher = DefaultHasher::new();
    (tool, real, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    let cache = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(cache.join(format!("clopts/llvm-version-{:016x}", hasher.finish())))
}

fn ask(tool: &Path) -> Option<u32> {
    let output = Command::new(tool).arg("--version").stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_once("version ")?.1.split('.').next()?.parse().ok()
}
