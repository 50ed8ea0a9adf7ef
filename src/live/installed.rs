//! Builds on an installed device through a pool of worker processes. A worker is reused where that
//! is safe, because a runtime is slow to start.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;

use super::worker::Worker;
use super::{Answer, Compiler, DeviceInfo, Error, Question};
use crate::Stage;

/// The variables that turn the runtimes' kernel caches off. A cache would answer without a build
/// log, and would fill up with our probes.
const NO_CACHES: &[(&str, &str)] = &[
    ("AMD_COMGR_CACHE", "0"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("NEO_CACHE_PERSISTENT", "0"),
    ("POCL_KERNEL_CACHE", "0"),
];

/// How to start a worker.
#[derive(Clone, Debug)]
pub struct Launcher {
    /// A program that runs [`serve`](super::serve) when it is started with `args`, and with the
    /// environment variable that `mark` names set.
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
        // Mesa's cache is moved and not turned off: without it, rusticl takes a second to start.
        let cache = folder.join(".cache");
        command.env("POCL_CACHE_DIR", &cache).env("MESA_SHADER_CACHE_DIR", &cache);
        // The worker runs in another folder, so a relative path must be made absolute.
        let vendors =
            std::env::var_os("OCL_ICD_VENDORS").and_then(|p| std::fs::canonicalize(p).ok());
        command.envs(vendors.map(|path| ("OCL_ICD_VENDORS", path)));
        Worker::start(command, self.time_limit)
    }
}

/// The most workers that wait for a question. Each holds a context, which takes a GPU's memory.
const MOST_IDLE: usize = 8;

/// Whether a worker has been given `-w`, and whether `-Werror`. NVIDIA's compiler keeps both for
/// every later build in the process, so a worker is reused only for strings that agree in these.
type Habit = [bool; 2];

/// `None` if the string needs a worker to itself: it has `-mllvm`, or runtimes may disagree on
/// whether `-w` or `-Werror` is a word of its own.
fn habit(options: &[u8]) -> Option<Habit> {
    let has = |flag: &[u8]| {
        let is_word = options.split(|&byte| byte == b' ').any(|word| word == flag);
        let may_be_word =
            options.split(|byte| *byte <= b' ' || b"\"'".contains(byte)).any(|word| word == flag);
        (is_word == may_be_word).then_some(is_word)
    };
    // LLVM's own options are global too, and there are too many to keep track of.
    let habit = [has(b"-w")?, has(b"-Werror")?];
    memchr::memmem::find(options, b"-mllvm").is_none().then_some(habit)
}

/// One installed device. Each thread that asks at the same time gets a worker of its own.
pub struct Installed {
    launcher: Launcher,
    number: usize,
    info: DeviceInfo,
    idle: Mutex<Vec<(Habit, Worker)>>,
    folder: TempDir,
}

impl Installed {
    fn take_idle(&self, habit: Habit) -> Option<Worker> {
        let mut idle = self.idle.lock().expect("no panic holds it");
        let position = idle.iter().rposition(|(one, _)| *one == habit)?;
        Some(idle.remove(position).1)
    }

    fn ask_through(&self, mut worker: Worker, question: &Question) -> Result<Answer, Error> {
        let answer = worker.ask(question)?;
        if let (Answer::Returned { .. }, Some(habit)) = (&answer, habit(&question.options)) {
            let mut idle = self.idle.lock().expect("no panic holds it");
            if idle.len() == MOST_IDLE {
                idle.remove(0);
            }
            idle.push((habit, worker));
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
        // Mesa's cache mistakes some option strings for others, so each gets a unique source.
        let mut question = question.clone();
        if question.stage != Stage::Link {
            let mut hasher = DefaultHasher::new();
            question.hash(&mut hasher);
            question.source += &format!("// {:x}\n", hasher.finish());
        }
        let question = &question;
        if let Some(worker) = habit(&question.options).and_then(|habit| self.take_idle(habit)) {
            // A reused worker may crash or hang because of an earlier build, so only a new worker's
            // crash or hang counts.
            let answer = self.ask_through(worker, question)?;
            if matches!(answer, Answer::Returned { .. }) {
                return Ok(answer);
            }
        }
        let mut worker = self.launcher.start(self.folder())?;
        worker.open(self.number)?;
        self.ask_through(worker, question)
    }
}
