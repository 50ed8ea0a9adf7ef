//! Compiles OpenCL C ahead of time with clang and llvm-spirv, as a build step or for Khronos's
//! OpenCL conformance suite ("the suite" in these comments).
//!
//! `compiler` compiles one kernel, by running a `pipeline` of the programs that `tools` finds.
//! `cache` does that for every kernel in a folder.

mod args;
mod build_options;
mod cache;
mod children;
#[path = "../common/mod.rs"]
mod common;
mod compiler;
mod depfile;
mod output;
mod pipeline;
mod probe;
mod tools;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use args::Cli;
use clap::CommandFactory;
use clopts::device::Device;
use clopts::engine::Escaped;
use common::terminal::{self, RED};
use compiler::Compiler;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    let own = args.iter().take_while(|arg| *arg != "--");
    // For clang's `-target` or `-mcpu`, clap would only say that `-t` or `-m` is unknown.
    if own.map(|arg| arg.as_encoded_bytes()).any(build_options::is_target_flag)
        && <Cli as clap::Parser>::try_parse_from(&args).is_err()
    {
        return common::finish(Err(anyhow!(build_options::TARGET_ADVICE)), 2);
    }
    common::finish(run(&common::parse_args(&args)), 1)
}

fn run(cli: &Cli) -> Result<ExitCode> {
    // Clap requires --mode unless --man is given.
    let Some(mode) = cli.mode else {
        common::man_page(Cli::command(), &mut io::stdout())?;
        return Ok(ExitCode::SUCCESS);
    };
    let compiler = Compiler::new(device(cli)?, mode, cli)?;
    children::end_with_signals().context("cannot watch for signals")?;
    let (Some(source), Some(output)) = (&cli.source, &cli.output) else {
        return cache::run(
            cli,
            &compiler,
            cli.cache_dir.as_deref().context("--source is missing")?,
        );
    };
    let mut messages = Vec::new();
    let outcome = compile_one(cli, &compiler, source, output, &mut messages);
    if !messages.is_empty() {
        terminal::report(&highlighted(&messages));
    }
    outcome.map(|()| ExitCode::SUCCESS)
}

fn device(cli: &Cli) -> Result<Device> {
    let device = match &cli.cl_device_info {
        Some(file) => common::files::device(file)?,
        None => cli.device.clone().context("--device is missing")?,
    };
    cli.with.iter().try_fold(device, |device, name| {
        device.with(name).with_context(|| {
            format!(
                "`{}` is not the name of an extension, a feature or a version of SPIR-V",
                Escaped(name)
            )
        })
    })
}

fn compile_one(
    cli: &Cli,
    compiler: &Compiler<'_>,
    source: &Path,
    output: &Path,
    messages: &mut Vec<String>,
) -> Result<()> {
    let options = build_options::from_command_line(cli)?;
    let attempt = compiler.attempt(&options, source)?;
    if cli.dry_run {
        return Ok(writeln!(io::stdout(), "{}", attempt.plan(output, messages)?)?);
    }
    output::check_source(source)?;
    let is_output = |depfile: &Path| output::is_same_file(depfile, output);
    ensure!(
        !cli.depfile.as_deref().is_some_and(is_output),
        "--depfile and --output name the same file"
    );
    // A file that is about to be replaced may be a header, which only clang can tell.
    let wants_inputs = cli.depfile.is_some() || output::replaces_a_file(output);
    let compiled = attempt.compile(wants_inputs, messages)?;
    let mut inputs = compiled.inputs;
    inputs.extend(cli.cl_device_info.clone().filter(|file| file.is_file()));
    output::check_apart(output, &inputs)?;
    // The depfile is written first, so that a new output never stands beside an old depfile.
    if let Some(depfile) = &cli.depfile {
        output::check_apart(depfile, &inputs)?;
        output::write(depfile, &depfile::rule(output, &inputs)?)?;
    }
    output::write(output, &compiled.bytes)
}

/// The tools write to a pipe and so use no colour. This makes their errors stand out again.
fn highlighted(messages: &[String]) -> String {
    messages.join("\n").replace(" error: ", &format!(" {RED}error{RED:#}: "))
}
