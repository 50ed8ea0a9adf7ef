//! Remembers what each output of a cache folder was made from, so that it is compiled again only
//! when something has changed.
//!
//! The file `.clopts-cache` starts with a line that names its format. Each further line has these
//! fields, separated by tabs: an output's path, the hash of its content, its *origin* (one hash of
//! the tools, device, arguments and input files), and the paths of those input files. Lines are
//! appended as kernels finish, so an interrupted run keeps its work. The last line for an output
//! counts.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use bstr::{ByteSlice, ByteVec};
use sha2::{Digest, Sha256};

use crate::common::files::shown;
use crate::output;

const FORMAT: &str = "clopts cache record 1\n";

#[derive(Clone)]
pub struct Entry {
    pub content: String,
    pub origin: String,
    pub inputs: Vec<PathBuf>,
}

pub struct Record {
    folder: PathBuf,
    /// What earlier runs wrote, by the output's path within the folder.
    earlier: BTreeMap<PathBuf, Entry>,
    /// Opened on the first write, so that a folder with nothing to compile may be read-only.
    log: Mutex<Option<File>>,
}

impl Record {
    /// A record that is absent, damaged or of another format only means that more is compiled.
    pub fn read(folder: &Path) -> Self {
        let mut record =
            Self { folder: folder.into(), earlier: BTreeMap::new(), log: Mutex::new(None) };
        let text = fs::read_to_string(record.path()).unwrap_or_default();
        let lines = text.strip_prefix(FORMAT).unwrap_or_default().split_inclusive('\n');
        record.earlier = lines.filter_map(|line| entry(line.strip_suffix('\n')?)).collect();
        record
    }

    pub fn get(&self, output: &Path) -> Option<&Entry> {
        self.earlier.get(output.strip_prefix(&self.folder).ok()?)
    }

    pub fn add(&self, output: &Path, entry: &Entry) -> Result<()> {
        let mut log = self.log.lock().expect("no worker panics");
        let failure = || format!("cannot write {}", shown(&self.path()));
        let file = match &mut *log {
            Some(file) => file,
            None => {
                // Rewrite the file without stale lines, so that it does not grow from run to run.
                let kept =
                    self.earlier.iter().filter(|(output, _)| self.folder.join(output).exists());
                let text = kept
                    .fold(FORMAT.to_owned(), |text, (output, entry)| text + &line(output, entry));
                output::write(&self.path(), text.as_bytes())?;
                log.insert(File::options().append(true).open(self.path()).with_context(failure)?)
            }
        };
        file.write_all(line(output.strip_prefix(&self.folder)?, entry).as_bytes())
            .with_context(failure)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(".clopts-cache")
    }
}

fn line(output: &Path, entry: &Entry) -> String {
    let field = |path: &Path| Vec::from_path_lossy(path).escape_bytes().to_string();
    let mut fields = vec![field(output), entry.content.clone(), entry.origin.clone()];
    fields.extend(entry.inputs.iter().map(|input| field(input)));
    fields.join("\t") + "\n"
}

fn entry(line: &str) -> Option<(PathBuf, Entry)> {
    let path = |field| Vec::unescape_bytes(field).into_path_buf_lossy();
    let mut fields = line.split('\t');
    let (output, content, origin) =
        (path(fields.next()?), fields.next()?.into(), fields.next()?.into());
    Some((output, Entry { content, origin, inputs: fields.map(path).collect() }))
}

pub fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn hash_file(path: &Path) -> io::Result<String> {
    // Reading a pipe or a device might never end.
    if path.is_file() { Ok(hash(&fs::read(path)?)) } else { Err(io::ErrorKind::NotFound.into()) }
}

/// The hashes of files, each read once however many kernels include it.
#[derive(Default)]
pub struct Hashes(Mutex<HashMap<PathBuf, String>>);

impl Hashes {
    /// Hashes `recipe` together with the present content of the inputs. A missing input is no
    /// error, and the hash changes when it appears.
    pub fn origin(&self, recipe: &str, inputs: &[PathBuf]) -> String {
        let known = || self.0.lock().expect("no worker panics");
        let mut text = recipe.to_owned();
        for input in inputs {
            let earlier = known().get(input).cloned();
            let content = earlier.unwrap_or_else(|| hash_file(input).unwrap_or_default());
            text = text + "\n" + &content;
            known().insert(input.clone(), content);
        }
        hash(text.as_bytes())
    }
}
