//! Finds out a tool's LLVM release, and which SPIR-V extensions llvm-spirv knows.
//!
//! Starting a tool takes about as long as a small compile. So the release is read from the tool's
//! path where possible, and answers that need a run are cached on disk.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::SystemTime;
use std::{env, fs};

use clopts::spirv::Extension;

use crate::children::Child;

/// The tool's LLVM release: from its name, from the path that it links to, or else from
/// `--version`.
pub fn release(tool: &Path) -> Option<u32> {
    in_name(tool).or_else(|| {
        let real = tool.canonicalize().ok()?;
        let mut folders =
            real.ancestors().filter(|folder| folder.file_name().is_some_and(is_llvm_folder));
        in_name(&real)
            .or_else(|| in_name(folders.next()?))
            .or_else(|| remembered(tool, "version", || release_in(&version_text(tool)?)))
    })
}

/// Debian keeps each release in a folder such as `llvm-15`.
fn is_llvm_folder(name: &std::ffi::OsStr) -> bool {
    name.to_str()
        .and_then(|name| name.strip_prefix("llvm-"))
        .is_some_and(|rest| rest.parse::<u32>().is_ok())
}

fn in_name(path: &Path) -> Option<u32> {
    path.file_name()?.to_str()?.trim_end_matches(".exe").rsplit_once('-')?.1.parse().ok()
}

/// The 19 of `clang version 19.1.7` or `LLD 19.1.7`.
fn release_in(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("version ").or(text.split_once("LLD "))?;
    rest.split('.').next()?.parse().ok()
}

pub fn version_text(tool: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&ask(tool, "--version")?.stdout).into_owned())
}

/// Whether this llvm-spirv knows an extension. `--version` does not tell: it prints only LLVM's
/// version, and llvm-spirv's own patch releases add extensions.
pub fn knows(translator: &Path, extension: Extension) -> bool {
    let name = extension.name();
    let answer = || {
        // llvm-spirv refuses an unknown extension, by name, before it notices the empty input.
        let output = ask(translator, &format!("--spirv-ext=+{name}"))?;
        let is_refused = String::from_utf8_lossy(&output.stderr).contains(name);
        output.status.code().map(|_| u32::from(!is_refused))
    };
    remembered(translator, name, answer) == Some(1)
}

fn ask(tool: &Path, arg: &str) -> Option<Output> {
    Child::spawn(Command::new(tool).arg(arg), Stdio::null()).ok()?.output().ok()
}

/// A file's canonical path, size and time of modification, which together show when it changes.
pub fn stamp(path: &Path) -> Option<(PathBuf, u64, Option<SystemTime>)> {
    let metadata = fs::metadata(path).ok()?;
    Some((path.canonicalize().ok()?, metadata.len(), metadata.modified().ok()))
}

/// The result of `ask`, which is kept in the user's cache folder until the tool changes.
fn remembered(tool: &Path, question: &str, ask: impl Fn() -> Option<u32>) -> Option<u32> {
    let Some(note) = note_path(tool, question) else { return ask() };
    fs::read_to_string(&note).ok().and_then(|text| text.parse().ok()).or_else(|| {
        let answer = ask()?;
        // If the answer cannot be saved, the next run merely asks again.
        let _ = fs::create_dir_all(note.parent()?);
        let _ = crate::output::write(&note, answer.to_string().as_bytes());
        Some(answer)
    })
}

/// The file that caches an answer. Its name changes when the tool does. `None` for a wrapper, which
/// stays the same when the tool behind it is replaced.
fn note_path(tool: &Path, question: &str) -> Option<PathBuf> {
    let stamp = stamp(tool).filter(|(real, ..)| !is_wrapper(real))?;
    let mut hasher = DefaultHasher::new();
    (tool, stamp).hash(&mut hasher);
    let cache = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(cache.join(format!("clopts/llvm-{question}-{:016x}", hasher.finish())))
}

/// Whether this is not the tool itself, but a script or a program such as ccache.
fn is_wrapper(real: &Path) -> bool {
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let mut start = [0; 2];
    !["clang", "llvm-spirv", "lld", "ld.lld"].iter().any(|tool| name.starts_with(tool))
        || name.ends_with(".bat")
        || name.ends_with(".cmd")
        || File::open(real).and_then(|mut file| file.read_exact(&mut start)).is_err()
        || start == *b"#!"
}
