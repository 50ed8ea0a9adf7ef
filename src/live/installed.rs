//! Puts questions to the installed devices, through worker processes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;

use super::worker::Worker;
use super::{Answer, Compiler, DeviceInfo, Error, Question};

/// A runtime's cache would answer without a build log, and would fill up with our probes.
const NO_CACHES: &[(&str, &str)] = &[
    ("AMD_COMGR_CACHE", "0"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
    ("POCL_KERNEL_CACHE", "0"),
];

/// How to start a worker.
#[derive(Clone, Debug)]
pub struct Launcher {
    /// A program that, with these arguments and this variable set, runs [`serve`](super::serve).
    pub program: PathBuf,
    pub args: &'static [&'static str],
    pub mark: &'static str,
    /// How long one call may take before it counts as a hang.
    pub time_limit: Duration,
}

impl Launcher {
    /// The installed devices; there is at least one.
    pub fn devices(&self) -> Result<Vec<DeviceInfo>, Error> {
        let devices = self.start(tempfile::tempdir()?.path())?.list()?;
        if devices.is_empty() { Err(Error::NoDevice) } else { Ok(devices) }
    }

    /// Prepares to question the device at this position in [`devices`](Self::devices).
    pub fn open(&self, number: usize, info: DeviceInfo) -> Result<Installed, Error> {
        let folder = tempfile::tempdir()?;
        Ok(Installed { launcher: self.clone(), number, info, idle: Mutex::default(), folder })
    }

    /// Options such as `-save-temps` write files, so a worker runs in a scratch folder.
    fn start(&self, folder: &Path) -> Result<Worker, Error> {
        let mut command = Command::new(&self.program);
        command
            .args(self.args)
            .env(self.mark, "1")
            .current_dir(folder)
            .envs(NO_CACHES.iter().copied());
        command.env("POCL_CACHE_DIR", folder.join("cache"));
        // The user meant a relative path from the folder that they are in.
        let vendors =
            std::env::var_os("OCL_ICD_VENDORS").and_then(|p| std::fs::canonicalize(p).ok());
        command.envs(vendors.map(|path| ("OCL_ICD_VENDORS", path)));
        Worker::start(command, self.time_limit)
    }
}

/// One installed device. Each thread that asks at the same time gets a worker of its own.
pub struct Installed {
    launcher: Launcher,
    number: usize,
    info: DeviceInfo,
    idle: Mutex<Vec<Worker>>,
    folder: TempDir,
}

impl Installed {
    fn ask_through(&self, mut worker: Worker, question: &Question) -> Result<Answer, Error> {
        let answer = worker.ask(question)?;
        // LLVM's own options are global, so they would outlast the build that set them.
        let is_spoilt = memchr::memmem::find(&question.options, b"-mllvm").is_some();
        if matches!(answer, Answer::Returned { .. }) && !is_spoilt {
            self.idle.lock().expect("no panic holds it").push(worker);
        }
        Ok(answer)
    }
}

impl Compiler for Installed {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn ask(&self, question: &Question) -> Result<Answer, Error> {
        let used = self.idle.lock().expect("no panic holds it").pop();
        if let Some(worker) = used {
            // An earlier build may have done the damage, so only a new worker's crash counts.
            let answer = self.ask_through(worker, question)?;
            if answer != Answer::Crashed {
                return Ok(answer);
            }
        }
        let mut worker = self.launcher.start(self.folder())?;
        worker.open(self.number)?;
        self.ask_through(worker, question)
    }
}
