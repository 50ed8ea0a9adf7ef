//! Shows what an OpenCL option string does, and where it will fail.

mod args;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod completions;
mod dump;
mod explain;
mod input;
mod lines;
mod live;
mod manual;
mod split_args;
mod summary;
mod toolchain;
mod translator;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use args::{Cli, Command, TableName, TextCommand};
use clopts::report::{json, output, view};
use output::Output;

/// The exit status for wrong usage and for I/O errors.
const TROUBLE: u8 = 2;

fn main() -> ExitCode {
    let cli = common::parse_args(&split_args::separate(std::env::args_os()));
    common::finish(run(cli), TROUBLE)
}

fn run(cli: Cli) -> Result<ExitCode> {
    // These run other programs and threads, so they must not hold the lock on standard output.
    let command = match cli.command {
        Some(Command::Live(command)) => return live::run(command),
        Some(Command::Watch(command)) => return watch::run(command),
        Some(Command::Text(command)) => Some(command),
        None => None,
    };
    let mut out = Output::new();
    let is_good = match command {
        None if cli.dump.table == TableName::LlvmSpirv => translator::run(&cli.dump, &mut out),
        None => dump::run(&cli.dump, &mut out),
        Some(TextCommand::Explain(args)) => explain::run(&args, &mut out),
        Some(TextCommand::Check(args)) => check::run(&args, &mut out),
        Some(TextCommand::Diff(args)) => compare::diff(&args, &mut out),
        Some(TextCommand::Link(args)) => compare::link(&args, &mut out),
        Some(TextCommand::Completions { shell }) => completions::run(shell, &mut out),
        Some(TextCommand::Manual { page }) => manual::run(page, &mut out),
    }?;
    out.finish()?;
    Ok(if is_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
