//! optdump's own flags. All have two dashes, so that one dash always starts a build option.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};
use clopts::device::AmdTarget;
use clopts::engine::{Table, UnknownName};
use clopts::portability::Runtime;
use clopts::{Bucket, Stage};

use crate::check::Check;
use crate::explain::Explain;
use crate::{live, watch};

/// Show what an OpenCL option string does, and where it will fail
#[derive(Parser)]
#[command(name = "optdump", version, max_term_width = 100, arg_required_else_help = true)]
#[command(disable_help_flag = true, disable_version_flag = true, disable_help_subcommand = true)]
#[command(override_usage = "optdump [FLAGS] [--] OPTIONS...\n       optdump COMMAND ...")]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "`optdump -h` lists the build options.\n\n\
    Exit status: 0 accepted, 1 refused, 2 wrong usage or an I/O error.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub dump: Dump,
    /// Print this help
    #[arg(long, global = true, action = ArgAction::Help, display_order = 100)]
    help: Option<bool>,
    /// Print the version
    #[arg(long, action = ArgAction::Version)]
    version: Option<bool>,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Text(TextCommand),
    #[command(flatten)]
    Live(live::Command),
    #[command(flatten)]
    Watch(watch::Command),
}

/// The commands that only read text.
#[derive(Subcommand)]
pub enum TextCommand {
    /// Describe an option: its meaning, values, default, stages and effects
    Explain(Explain),
    /// Predict what each runtime does with a string, and offer a portable rewrite
    #[command(after_help = "Exit status: 0 if every chosen runtime reads it as meant, 1 if not.")]
    Check(Check),
    /// List what two strings differ in
    #[command(after_help = "Exit status: 0 the same, 1 different, 2 a string is refused.")]
    Diff(Diff),
    /// Apply link options over the compile options of modules
    #[command(
        after_help = "Exit status: 0 the modules agree, 1 they conflict, 2 a string is refused."
    )]
    Link(Link),
    /// Print a completion script that knows the build options too
    Completions {
        /// The shell that will load it
        shell: Shell,
    },
    /// Print a generated page of the manual
    Manual {
        /// The page
        page: Page,
    },
}

/// Where the options come from.
#[derive(Args)]
pub struct Source {
    /// One argument is a whole string; several are words already split
    #[arg(value_name = "STRING", conflicts_with_all = ["file", "lines"])]
    pub words: Vec<OsString>,
    /// Read one string from a file, or from standard input for -
    #[arg(long, value_name = "PATH", conflicts_with = "lines")]
    pub file: Option<PathBuf>,
    /// Read one string from each line of a file, or of standard input for -
    #[arg(long, value_name = "PATH")]
    pub lines: Option<PathBuf>,
}

/// How the options are read.
#[derive(Args)]
pub struct Reading {
    /// The OpenCL call that gets the options
    #[arg(long, default_value_t, value_parser = one_of(Stage::ALL))]
    pub stage: Stage,
    /// Accept internal options
    #[arg(long)]
    pub internal: bool,
    /// Read as this runtime does: NAME, NAME:VERSION or FILE.ron; `optdump check` shows the names
    #[arg(long, value_name = "NAME")]
    pub runtime: Option<Runtime>,
}

impl Reading {
    pub fn parser(&self) -> clopts::Parser {
        let parser = clopts::Parser::new().stage(self.stage).internal(self.internal);
        self.runtime.map_or(parser, |runtime| parser.runtime(runtime))
    }
}

#[derive(Args)]
pub struct Dump {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub reading: Reading,
    /// Add AMD_OCL_BUILD_OPTIONS and AMD_OCL_BUILD_OPTIONS_APPEND, or at link their LINK forms
    #[arg(long)]
    pub env: bool,
    /// Whose options these are
    #[arg(long, value_enum, default_value_t)]
    pub table: TableName,
    /// Print JSON; with --lines, one object for each line in place of a summary
    #[arg(long, group = "format")]
    pub json: bool,
    /// Print one bucket, quoted for a shell
    #[arg(long, group = "format", value_name = "NAME", conflicts_with = "lines", value_parser = one_of(Bucket::ALL))]
    pub bucket: Option<Bucket>,
    /// With --bucket, end each argument with a NUL and quote nothing
    #[arg(long, requires = "bucket")]
    pub null: bool,
    /// Print the canonical form
    #[arg(long, group = "format", conflicts_with = "lines")]
    pub canonical: bool,
    /// Print the cache key
    #[arg(long, group = "format", conflicts_with = "lines")]
    pub key: bool,
    /// Check against this device file, and show the compiler's commands
    #[arg(long, value_name = "FILE")]
    pub device_info: Option<PathBuf>,
    /// Show the denormal mode and the commands for this AMD GPU, such as gfx90a:xnack- or Fiji
    #[arg(long, value_name = "GPU")]
    pub target: Option<AmdTarget>,
    /// The LLVM release that the commands are written for
    #[arg(long, value_name = "N", default_value_t = 19)]
    pub llvm: u32,
}

#[derive(Args)]
pub struct Diff {
    /// The first string
    pub a: OsString,
    /// The second string
    pub b: OsString,
    #[command(flatten)]
    pub reading: Reading,
    /// Leave macros and include directories out
    #[arg(long)]
    pub ignore_preprocessor: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Link {
    /// The string for clLinkProgram
    pub link_options: OsString,
    /// The compile options of each object
    #[arg(value_name = "OBJECT")]
    pub objects: Vec<OsString>,
    /// The compile options of a library that was created with -enable-link-options
    #[arg(long, value_name = "STRING")]
    pub open_library: Vec<OsString>,
    /// The compile options of a library that was created without it
    #[arg(long, value_name = "STRING")]
    pub library: Vec<OsString>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum TableName {
    #[default]
    Opencl,
    LlvmSpirv,
}

impl TableName {
    pub fn table(self) -> &'static Table {
        match self {
            Self::Opencl => &clopts::TABLE,
            Self::LlvmSpirv => &clopts::spirv::TABLE,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Fish,
    Zsh,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Page {
    /// This program's man page, in roff
    Man,
    /// The OpenCL options, in Markdown
    Options,
    /// The options of llvm-spirv, in Markdown
    LlvmSpirvOptions,
    /// What each runtime takes, in Markdown
    Matrix,
}

/// Lets clap list and complete the values of one of the library's enums.
pub fn one_of<T>(all: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Into<&'static str> + std::str::FromStr<Err = UnknownName> + Send + Sync,
{
    PossibleValuesParser::new(all.iter().map(|&value| value.into()))
        .try_map(|name| name.parse::<T>())
}
