//! `optdump devices` and `optdump learn`, the commands that probe the installed OpenCL runtimes.

mod devices;
mod learn;
pub mod worker;

use std::process::ExitCode;

use anyhow::Result;

use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the installed OpenCL devices and what they take, or print one device's file
    Devices(devices::Devices),
    /// Measure an installed runtime, and write a profile for --runtime
    Learn(learn::Learn),
}

pub fn run(command: Command) -> Result<ExitCode> {
    if worker::is_this_process() {
        worker::serve()?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut out = Output::new();
    match command {
        Command::Devices(args) => devices::run(&args, &mut out),
        Command::Learn(args) => learn::run(&args, &mut out),
    }?;
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}
