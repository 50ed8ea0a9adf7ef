//! `--record`: writes one line of JSON for each call, in the order in which the calls started.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clopts::watch::record::Record;

use super::call::Call;
use crate::common::files::shown;

/// The most finished calls that are held back for an earlier one that is still running. Beyond that
/// they are written out of order, so that a build that never ends cannot make memory grow.
const MOST_WAITING: usize = 1024;

pub struct Recorder {
    path: PathBuf,
    /// Unbuffered, so that the file is whole however optdump ends.
    file: File,
    /// The lines of finished calls, by the calls' numbers.
    waiting: BTreeMap<u64, Vec<u8>>,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), file, waiting: BTreeMap::new() })
    }

    /// Adds a finished call, and writes all that started before the oldest one still in progress.
    pub fn add(&mut self, number: u64, call: &Call, oldest_open: Option<u64>) -> Result<()> {
        let infos = || call.devices.iter().map(|device| &device.info);
        let record = Record {
            stage: call.stage,
            options: call.options.clone(),
            sent: call.sent.clone(),
            result: call.result,
            platform: infos().next().map(|info| info.platform.clone()).unwrap_or_default(),
            devices: infos().map(|info| info.name.clone()).collect(),
        };
        self.waiting.insert(number, record.into_line());
        let mut must_write = self.waiting.len() > MOST_WAITING;
        while let Some(first) = self.waiting.first_entry()
            && (must_write || oldest_open.is_none_or(|open| *first.key() < open))
        {
            self.file.write_all(&first.remove()).with_context(|| cannot_write(&self.path))?;
            must_write = false;
        }
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the record {}", shown(path))
}
