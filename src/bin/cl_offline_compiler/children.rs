//! Keeps track of child processes and temporary files, so that a signal that ends this program also
//! kills the children and removes the files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use tempfile::TempPath;

/// The processes to kill and the files to remove when a signal arrives.
struct Outstanding {
    processes: Vec<u32>,
    files: Vec<PathBuf>,
}

static OUTSTANDING: Mutex<Outstanding> =
    Mutex::new(Outstanding { processes: Vec::new(), files: Vec::new() });

fn outstanding() -> MutexGuard<'static, Outstanding> {
    OUTSTANDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs work that must not be left half done. The handling of a signal waits until it is over.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = outstanding();
    work()
}

/// A running tool, with both of its outputs piped.
pub struct Child(process::Child);

impl Child {
    pub fn spawn(command: &mut Command, stdin: Stdio) -> io::Result<Self> {
        // In a process group of its own, the tool can be killed together with its children.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut outstanding = outstanding();
        let child = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        outstanding.processes.push(child.id());
        Ok(Self(child))
    }

    /// Writes `input` to the tool while it reads the tool's output, so that neither pipe fills up.
    pub fn feed(mut self, input: &[u8]) -> io::Result<Output> {
        let pipe = self.0.stdin.take();
        thread::scope(|scope| {
            // A tool that stops reading has failed, which its status tells.
            scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
            self.output()
        })
    }

    pub fn output(self) -> io::Result<Output> {
        let id = self.0.id();
        let output = self.0.wait_with_output();
        outstanding().processes.retain(|&other| other != id);
        output
    }
}

/// A temporary file for a tool to write.
pub struct Scratch(TempPath);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut outstanding = outstanding();
        let path = tempfile::NamedTempFile::new()?.into_temp_path();
        outstanding.files.push(path.to_path_buf());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        outstanding().files.retain(|other| other != self.path());
    }
}

/// From now on, a signal ends the tools and then this program.
#[cfg(unix)]
pub fn end_with_signals() -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let ignored = ignored_signals().unwrap_or_default();
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM]
        .into_iter()
        .filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let mut signals = signal_hook::iterator::Signals::new(fatal)?;
    thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        // The lock is held until the process dies, so that nothing more is started or written.
        let outstanding = outstanding();
        for group in outstanding.processes.iter().filter_map(|&id| Pid::from_raw(id as i32)) {
            let _ = kill_process_group(group, Signal::KILL);
        }
        outstanding.files.iter().for_each(|file| drop(std::fs::remove_file(file)));
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    })?;
    Ok(())
}

/// Nothing to do: Windows sends Ctrl-C to every program of a console.
#[cfg(not(unix))]
pub fn end_with_signals() -> io::Result<()> {
    Ok(())
}

/// The mask of the signals that our parent, such as `nohup`, set to be ignored. `None` outside
/// Linux.
#[cfg(unix)]
fn ignored_signals() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    u64::from_str_radix(status.split_once("SigIgn:")?.1.split_whitespace().next()?, 16).ok()
}
