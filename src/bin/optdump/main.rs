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
mod json;
mod lines;
mod manual;
mod output;
mod split_args;
mod summary;
mod toolchain;
mod translator;
mod view;

use std::process::ExitCode;

use anyhow::Result;
use args::{Cli, Command, TableName};
use output::Output;

/// The exit status for wrong usage and for I/O errors.
const TROUBLE: u8 = 2;

fn main() -> ExitCode {
    let cli = common::parse_args(&split_args::separate(std::env::args_os()));
    common::finish(run(cli), TROUBLE)
}

fn run(cli: Cli) -> Result<ExitCode> {
    let mut out = Output::new();
    let is_good = match cli.command {
        None if cli.dump.table == TableName::LlvmSpirv => translator::run(&cli.dump, &mut out),
        None => dump::run(&cli.dump, &mut out),
        Some(Command::Explain(args)) => explain::run(&args, &mut out),
        Some(Command::Check(args)) => check::run(&args, &mut out),
        Some(Command::Diff(args)) => compare::diff(&args, &mut out),
        Some(Command::Link(args)) => compare::link(&args, &mut out),
        Some(Command::Completions { shell }) => completions::run(shell, &mut out),
        Some(Command::Manual { page }) => manual::run(page, &mut out),
    }?;
    out.finish()?;
    Ok(if is_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
