//! Starts the watched program and waits for it. To the program and to whoever started optdump, it
//! should look as if the program had been run directly.
//!
//! The program shares our process group and standard streams. A signal that is sent to optdump
//! alone is passed on, and if a signal ends the program, optdump ends by the same one.

use std::env;
use std::ffi::{CString, OsStr, OsString};
use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{ExitCode, ExitStatus};
use std::sync::Arc;

use nix::libc::{SI_KERNEL, SIGCHLD};
use nix::spawn::{PosixSpawnAttr, PosixSpawnFileActions, PosixSpawnFlags, posix_spawnp};
use nix::sys::signal::Signal::{self, *};
use nix::sys::signal::{SigSet, SigmaskHow, kill};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use nix::unistd::Pid;
use rustix::process::{DumpableBehavior, WaitOptions};
use rustix::stdio;
use signal_hook::low_level;

/// The signals that are forwarded to the program. Those of job control are left out, because they
/// stop and continue the whole process group anyway.
const PASSED_ON: [Signal; 10] =
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGABRT, SIGPWR];

pub struct Program {
    id: Pid,
    signals: SignalFd,
    witness: Option<Witness>,
}

impl Program {
    /// Starts the program with the layer after any that the user has set. Call it before starting
    /// a thread, so that every thread inherits the blocked signals.
    pub fn start(command: &[OsString], layer: &Path) -> io::Result<Self> {
        // Our parent may have left SIGCHLD ignored, and the kernel would then discard the program's
        // exit status. Installing a handler undoes that.
        signal_hook::flag::register(SIGCHLD, Arc::default())?;
        let awaited: SigSet = PASSED_ON.into_iter().chain([Signal::SIGCHLD]).collect();
        let inherited = awaited.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
        let signals = SignalFd::with_flags(&awaited, SfdFlags::SFD_CLOEXEC)?;
        let witness = Witness::start().ok();

        const LAYERS: &str = "OPENCL_LAYERS";
        let others = env::var_os(LAYERS).filter(|layers| !layers.is_empty());
        let layers: Vec<_> = others.into_iter().chain([layer.into()]).collect();
        let environment: Vec<_> = (env::vars_os().filter(|(name, _)| name != LAYERS))
            .chain([(LAYERS.into(), layers.join(OsStr::new(":")))])
            .map(|(name, value)| [name, value].join(OsStr::new("=")))
            .collect();
        // Rust's start-up code ignores SIGPIPE, which the program must not inherit.
        let start = Start { blocked: inherited, reset: SIGPIPE.into() };
        let id = start.spawn(command, &environment, &PosixSpawnFileActions::init()?)?;
        // Drop our copies of standard input and output, so that the other end of a pipe notices
        // when the program closes its own.
        if let Ok(null) = File::options().read(true).write(true).open("/dev/null") {
            let _ = stdio::dup2_stdin(&null).and(stdio::dup2_stdout(&null));
        }
        Ok(Self { id, signals, witness })
    }

    pub fn id(&self) -> u32 {
        self.id.as_raw().unsigned_abs()
    }

    /// Passes signals on until the program has ended.
    pub fn wait(mut self) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = wait(self.id, WaitOptions::NOHANG)? {
                return Ok(status);
            }
            let Some(info) = self.signals.read_signal()? else { continue };
            let signal = Signal::try_from(info.ssi_signo.cast_signed())?;
            if signal != Signal::SIGCHLD && !self.went_to_group(signal, info.ssi_code == SI_KERNEL)
            {
                // It fails only for a program that has changed its user.
                let _ = kill(self.id, signal);
            }
        }
    }

    /// Whether the signal was sent to the whole process group, so that the program has it already.
    fn went_to_group(&mut self, signal: Signal, is_from_terminal: bool) -> bool {
        match self.witness.take_if(|_| Witness::can_tell(signal)) {
            None => is_from_terminal,
            Some(witness) => {
                self.witness = Witness::start().ok();
                witness.died_of(signal)
            }
        }
    }
}

/// An idle `cat` in our process group. A signal does not say whether it was sent to optdump alone
/// or to the whole group, but only one that was sent to the group kills this process too.
struct Witness {
    id: Pid,
    input: Option<PipeWriter>,
}

impl Witness {
    fn start() -> io::Result<Self> {
        let ((output, input), mut files) = (io::pipe()?, PosixSpawnFileActions::init()?);
        (0..=2).try_for_each(|stream| files.add_dup2(output.as_raw_fd(), stream))?;
        let blocked = PASSED_ON.into_iter().filter(|&signal| !Self::can_tell(signal)).collect();
        let start = Start { blocked, reset: PASSED_ON.into_iter().collect() };
        Ok(Self { id: start.spawn(&["cat".into()], &[], &files)?, input: Some(input) })
    }

    /// Whether the witness can detect this signal. SIGWINCH would not kill it, and SIGQUIT and
    /// SIGABRT would leave a core file.
    fn can_tell(signal: Signal) -> bool {
        !matches!(signal, SIGWINCH | SIGQUIT | SIGABRT)
    }

    fn died_of(mut self, signal: Signal) -> bool {
        self.dismiss().is_some_and(|status| status.signal() == Some(signal as i32))
    }

    fn dismiss(&mut self) -> Option<ExitStatus> {
        drop(self.input.take()?);
        wait(self.id, WaitOptions::UNTRACED).ok()?
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.dismiss();
    }
}

/// The signal mask and actions that a new process starts with. The standard library's `Command`
/// cannot set them.
struct Start {
    blocked: SigSet,
    /// These get their default action even if we ignore them.
    reset: SigSet,
}

impl Start {
    fn spawn(
        &self,
        command: &[OsString],
        environment: &[OsString],
        files: &PosixSpawnFileActions,
    ) -> io::Result<Pid> {
        let mut attributes = PosixSpawnAttr::init()?;
        attributes.set_sigmask(&self.blocked)?;
        attributes.set_sigdefault(&self.reset)?;
        attributes.set_flags(
            PosixSpawnFlags::POSIX_SPAWN_SETSIGMASK | PosixSpawnFlags::POSIX_SPAWN_SETSIGDEF,
        )?;
        let strings = |list: &[OsString]| -> Result<Vec<_>, _> {
            list.iter().map(|item| CString::new(item.as_bytes())).collect()
        };
        let (command, environment) = (strings(command)?, strings(environment)?);
        Ok(posix_spawnp(&command[0], files, &attributes, &command, &environment)?)
    }
}

/// Waits with rustix, because nix cannot express death by a real-time signal.
fn wait(id: Pid, options: WaitOptions) -> io::Result<Option<ExitStatus>> {
    let ended = rustix::process::waitpid(rustix::process::Pid::from_raw(id.as_raw()), options)?;
    Ok(ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw())))
}

/// How a program ended, as in "the program was killed by SIGSEGV".
pub fn describe(status: ExitStatus) -> String {
    match status.signal().map(|number| (number, low_level::signal_name(number))) {
        Some((_, Some(name))) => format!("was killed by {name}"),
        Some((number, None)) => format!("was killed by signal {number}"),
        None => format!("exited with status {}", status.code().unwrap_or_default()),
    }
}

/// Returns the program's exit code or, if a signal killed it, kills optdump with the same signal.
pub fn end_like(status: ExitStatus) -> ExitCode {
    let Some(signal) = status.signal() else {
        return ExitCode::from(status.code().unwrap_or_default() as u8);
    };
    // A core file of ours could replace the program's.
    let _ = rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable);
    let _ = low_level::emulate_default_handler(signal);
    // `emulate_default_handler` does not know the rarer signals, so those are raised directly.
    let _ = Signal::try_from(signal).and_then(|signal| SigSet::from(signal).thread_unblock());
    let _ = low_level::raise(signal);
    ExitCode::from(128 + signal as u8)
}
