//! The offline compiler of the OpenCL conformance suite, on clang and llvm-spirv.

mod args;
mod cache;
#[path = "../common/mod.rs"]
mod common;
mod compiler;
mod output;
mod pipeline;
mod tools;
mod version;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use args::Cli;
use clap::CommandFactory;
use clopts::{Error, Options};
use compiler::Compiler;
use pipeline::Messages;

fn main() -> ExitCode {
    let cli = common::parse_args(&std::env::args_os().collect::<Vec<_>>());
    common::finish(run(&cli), 1)
}

fn run(cli: &Cli) -> Result<ExitCode> {
    // Clap leaves these out only for --man.
    let (Some(device), Some(mode)) = (&cli.cl_device_info, cli.mode) else {
        common::man_page(Cli::command(), &mut io::stdout())?;
        return Ok(ExitCode::SUCCESS);
    };
    let compiler = Compiler::new(common::files::device(device)?, mode, &cli.tools)?;
    let (Some(source), Some(output)) = (&cli.source, &cli.output) else {
        return cache::run(
            cli,
            &compiler,
            cli.cache_dir.as_deref().context("--source is missing")?,
        );
    };
    let words: Vec<_> = cli.build_options.iter().map(String::as_str).collect();
    let options = parse(&words)?;
    compiler.check(&options)?;
    let messages = &mut Messages::Direct;
    if cli.dry_run {
        writeln!(io::stdout(), "{}", compiler.plan(&options, source, output, messages)?)?;
    } else {
        output::check(source, device, output)?;
        output::write(output, &compiler.compile(&options, source, messages)?)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The suite passes separate words, and Khronos's batch script passes one string.
fn parse<'a>(words: &'a [&'a str]) -> Result<Options<'a>, Error> {
    let parser = clopts::Parser::new();
    match words {
        [text] if is_one_option_with_spaces(text) => {
            parser.parse(text).or_else(|_| parser.parse_words(words))
        }
        [text] => parser.parse(text),
        _ => parser.parse_words(words),
    }
}

/// Whether `word` is what the suite's shell makes of `-I"my dir"` or `-DX="a b"`.
fn is_one_option_with_spaces(word: &str) -> bool {
    let value = word.strip_prefix("-D").or(word.strip_prefix("-I")).unwrap_or(" ");
    !value.starts_with(' ') && !value.contains(" -") && !value.contains(char::is_control)
}
