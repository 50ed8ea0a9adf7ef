//! `optdump run`, which watches and repairs the OpenCL builds of a program, and
//! `optdump translate`, which respells one option string for a runtime.

#[cfg(target_os = "linux")]
mod run;
pub mod translate;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clopts::portability::Runtime;

use crate::common;

/// The exit status of `run` when optdump itself fails. Like `env` and `timeout`, it uses one that
/// programs rarely do.
const OWN_FAILURE: u8 = 125;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the string that means the same on one runtime
    #[command(after_help = "The string goes to standard output, and each change to standard \
        error.\n\nExit status: 0 there is a translation, 1 there is none.")]
    Translate(translate::Translate),
    /// Run a program, and explain or repair its OpenCL builds
    #[command(override_usage = "optdump run [FLAGS] -- PROGRAM [ARGS]...")]
    #[command(after_help = "Reports go to standard error.\n\nExit status: the program's own; \
        125 if optdump failed, 126 if the program cannot be run, 127 if it was not found.")]
    Run(Run),
}

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only the help is used"))]
pub struct Run {
    /// The program and its arguments
    #[arg(required = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
    /// Translate each string that the runtime would refuse or crash on
    #[arg(long)]
    repair: bool,
    /// Take this runtime's reading as what was meant; with --repair, misread strings are translated too
    #[arg(long, value_name = "RUNTIME")]
    written_for: Option<Runtime>,
    /// Add these options to every build and compile
    #[arg(long, value_name = "OPTIONS")]
    append: Vec<OsString>,
    /// Write one line of JSON for each call, which `optdump check --lines` reads
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write sources, options and the device file as a cache folder for cl_offline_compiler
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Translate(args) => translate::run(&args),
        Command::Run(args) => Ok(common::finish(run::run(&args), OWN_FAILURE)),
    }
}

#[cfg(not(target_os = "linux"))]
mod run {
    pub fn run(_: &super::Run) -> anyhow::Result<std::process::ExitCode> {
        anyhow::bail!(
            "`optdump run` works only on Linux; here, give the program's string to \
             `optdump check --live` or `optdump translate`"
        )
    }
}
