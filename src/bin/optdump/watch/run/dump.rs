//! `--dump`: writes kernels as a cache folder for `cl_offline_compiler`.
//!
//! A kernel is named by a hash of everything that it is compiled from, so a repeated build, or a
//! later run into the same folder, adds no second copy.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use clopts::Parser;
use clopts::live::DeviceInfo;
use clopts::watch::message::{Bytes, Wire};
use sha2::{Digest, Sha256};

use super::call::Call;
use super::seen::Seen;
use super::summary::counted;
use crate::common::files::shown;

/// What a call compiles.
pub struct Kernel {
    /// Empty for a program that was made from a binary or from IL.
    pub source: Bytes,
    /// The name and source of each header that was given to `clCompileProgram`.
    pub headers: Vec<(Bytes, Bytes)>,
    /// The program's working directory.
    pub directory: Bytes,
}

pub struct Dump {
    /// As the user wrote it.
    name: String,
    folder: PathBuf,
    kernels: Seen,
    devices: Seen,
    without_source: usize,
}

impl Dump {
    pub fn create(path: &Path) -> Result<Self> {
        let name = shown(path);
        let folder = fs::create_dir_all(path).and_then(|()| path.canonicalize());
        let folder = folder.with_context(|| format!("cannot create the folder {name}"))?;
        let (kernels, devices) = Default::default();
        Ok(Self { name, folder, kernels, devices, without_source: 0 })
    }

    pub fn add(&mut self, call: &Call, kernel: &Kernel) -> Result<()> {
        if kernel.source.is_empty() {
            self.without_source += 1;
            return Ok(());
        }
        self.write(call, kernel)
            .with_context(|| format!("cannot write to the folder {}", self.name))
    }

    fn write(&mut self, call: &Call, kernel: &Kernel) -> io::Result<()> {
        for device in &call.devices {
            if self.devices.is_new(&device.info) {
                self.write_device(&device.info)?;
            }
        }
        let mut options = options(call, Path::new(OsStr::from_bytes(&kernel.directory)));
        let name = name(kernel, &options);
        if !self.kernels.is_new(&name) {
            return Ok(());
        }
        let path = |extension| self.folder.join(&name).with_extension(extension);
        if !kernel.headers.is_empty() {
            write_headers(&path("headers"), &kernel.headers)?;
            // A runtime searches the headers given to `clCompileProgram` before any `-I` directory.
            options = [include(&path("headers")), options].join(&b' ').trim_ascii_end().into();
        }
        options.push(b'\n');
        fs::write(path("options"), options)?;
        fs::write(path("cl"), &kernel.source)
    }

    /// Writes `device.txt`, or `device-2.txt` and so on if that is another device's.
    fn write_device(&self, device: &DeviceInfo) -> io::Result<()> {
        let text = device.device_file();
        for number in 1.. {
            let name =
                if number == 1 { "device.txt".into() } else { format!("device-{number}.txt") };
            match fs::read(self.folder.join(&name)) {
                Ok(earlier) if earlier == text.as_bytes() => break,
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    return fs::write(self.folder.join(name), text);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn describe(&self) -> Vec<String> {
        let written = format!("{} to {}", counted(self.kernels.len(), "kernel"), self.name);
        let skipped = (self.without_source > 0).then(|| {
            let builds = counted(self.without_source, "build");
            format!("but not {builds} of a binary or IL; the program may have a cache to clear")
        });
        [written].into_iter().chain(skipped).collect()
    }
}

fn name(kernel: &Kernel, options: &Bytes) -> String {
    let mut content = Vec::new();
    let headers = kernel.headers.iter().flat_map(|(name, source)| [name, source]);
    [&kernel.source, options].into_iter().chain(headers).for_each(|part| part.put(&mut content));
    Sha256::digest(content)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The options to store, spelled so that the offline compiler reads them as the runtime did,
/// whichever directory it runs in. That is nearly always the string that was sent.
fn options(call: &Call, directory: &Path) -> Bytes {
    let (parser, sent) = (Parser::new().stage(call.stage), call.sent());
    let by_default = parser.parse_bytes(sent).ok();
    let by_runtime =
        call.runtime().and_then(|runtime| parser.runtime(runtime).parse_bytes(sent).ok());
    let Some(read) = by_runtime.as_ref().or(by_default.as_ref()) else { return sent.into() };
    let canonical = read.canonical_bytes().ok();
    let is_read_alike =
        by_default.as_ref().is_some_and(|other| other.canonical_bytes().ok() == canonical);
    let start = canonical.filter(|_| !is_read_alike).unwrap_or_else(|| sent.into());
    let directories = read.preprocessor().directories;
    let paths: Vec<_> = directories.iter().map(|path| Path::new(OsStr::from_bytes(path))).collect();
    // Coming first, these win over a folder of the same name wherever the compiler is run.
    let has_relative = paths.iter().any(|path| path.is_relative());
    let absolute = paths.iter().filter(|_| has_relative).map(|path| include(&directory.join(path)));
    absolute.chain([start]).collect::<Vec<_>>().join(&b' ')
}

/// The option that adds this directory, with the quotes that it needs.
fn include(directory: &Path) -> Bytes {
    let words = [b"-I", directory.as_os_str().as_bytes()];
    let options = Parser::new().parse_byte_words(&words, &[]);
    options.ok().and_then(|options| options.canonical_bytes().ok()).unwrap_or_default()
}

fn write_headers(folder: &Path, headers: &[(Bytes, Bytes)]) -> io::Result<()> {
    // Of two headers with one name the first counts, so it is written last.
    for (name, source) in headers.iter().rev() {
        let name = Path::new(OsStr::from_bytes(name));
        let is_inside =
            name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if is_inside && name.file_name().is_some() {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, source)?;
        }
    }
    Ok(())
}
