//! Runs optdump as its own worker: a child process that loads the OpenCL runtimes, so that their
//! crashes and hangs cannot take the main process down.

use std::env;
use std::io::{self, BufReader};
use std::time::Duration;

use anyhow::Result;
use clopts::live::Launcher;

/// The environment variable that turns `optdump devices` into a worker. A flag would show up in
/// completions and the man page.
const MARK: &str = "CLOPTS_PROBE_WORKER";

/// How long one build may take before it counts as a hang.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);

/// How many workers to run at once. Each holds a context on the device, so there is a cap.
pub fn jobs() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(4))
}

pub fn launcher(time_limit: Duration) -> Result<Launcher> {
    Ok(Launcher { program: env::current_exe()?, args: &["devices"], mark: MARK, time_limit })
}

pub fn is_this_process() -> bool {
    env::var_os(MARK).is_some()
}

/// Answers the parent's requests. Some options make a compiler read standard input or close
/// standard output, so the pipes to the parent are first moved to other descriptors.
#[cfg(unix)]
pub fn serve() -> Result<()> {
    use std::fs::File;
    use std::os::fd::AsFd;

    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let null = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&null)?;
    rustix::stdio::dup2_stdout(&null)?;
    // The crashes that probes provoke must not leave core files or crash reports.
    let no_core = rustix::process::Rlimit { current: Some(0), maximum: Some(0) };
    rustix::process::setrlimit(rustix::process::Resource::Core, no_core)?;
    Ok(clopts::live::serve(BufReader::new(input), output)?)
}

#[cfg(not(unix))]
pub fn serve() -> Result<()> {
    Ok(clopts::live::serve(BufReader::new(io::stdin()), io::stdout())?)
}
