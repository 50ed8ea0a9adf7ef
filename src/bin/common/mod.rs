//! What the two programs share.

pub mod files;

use std::ffi::OsString;
use std::process::ExitCode;
use std::{env, io};

use anyhow::{Result, anyhow};
use clap_mangen::Man;
use clopts::device::ForceDenormals;
use clopts::engine::Escaped;
pub use clopts::report::terminal;

/// Parses a command line, or exits. Clap repeats a wrong argument as it is, so its message is
/// taken from a second try with control characters escaped.
pub fn parse_args<T: clap::Parser>(args: &[OsString]) -> T {
    T::try_parse_from(args).unwrap_or_else(|error| {
        let escaped = args.iter().map(|arg| Escaped(&arg.to_string_lossy()).to_string());
        T::try_parse_from(escaped).err().unwrap_or(error).exit()
    })
}

/// Ends a program. An error is printed and gives `failure`; a closed pipe is no error.
pub fn finish(outcome: Result<ExitCode>, failure: u8) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        terminal::report(&terminal::describe(&error));
        failure.into()
    })
}

/// The setting of the variable with which ROCm overrides a device's report of denormals.
pub fn force_denormals() -> Result<ForceDenormals> {
    const NAME: &str = "AMD_GPU_FORCE_SINGLE_FP_DENORM";
    let value = env::var_os(NAME).unwrap_or_default();
    let value = value.to_string_lossy();
    value
        .trim()
        .parse()
        .map_err(|_| anyhow!("{NAME} must be 1, 0 or -1, not `{}`", Escaped(&value)))
}

/// A program's manual page, in roff, with a section for each of its commands.
pub fn man_page(mut program: clap::Command, out: &mut dyn io::Write) -> io::Result<()> {
    program.build();
    let page = Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    out.write_all(usage(&program)?.as_bytes())?;
    for command in program.get_subcommands() {
        let (name, about) =
            (command.get_name().to_uppercase(), command.get_about().unwrap_or_default());
        write!(
            out,
            ".SH \"THE {name} COMMAND\"\n{about}.\n{}",
            usage(command)?.replace(".SH ", ".SS ")
        )?;
    }
    page.render_version_section(out)
}

fn usage(command: &clap::Command) -> io::Result<String> {
    let (page, mut roff) = (Man::new(command.clone()), Vec::new());
    page.render_synopsis_section(&mut roff)?;
    page.render_options_section(&mut roff)?;
    if command.get_after_help().is_some() {
        page.render_extra_section(&mut roff)?;
    }
    Ok(String::from_utf8_lossy(&roff).replace(".SH EXTRA", ".SH NOTES"))
}
