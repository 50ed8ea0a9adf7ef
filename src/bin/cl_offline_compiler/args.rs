//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};

/// Compile OpenCL C for one device, as the conformance suite's offline compiler
#[derive(Parser)]
#[command(
    name = "cl_offline_compiler",
    version,
    max_term_width = 100,
    arg_required_else_help = true
)]
#[command(override_usage = "\
    cl_offline_compiler --source FILE --output FILE --cl-device-info FILE --mode MODE [-- BUILD_OPTIONS...]\n       \
    cl_offline_compiler --cache-dir DIR [--cache-mode MODE] --cl-device-info FILE --mode MODE")]
#[command(after_help = "Exit status: 0 success, 1 a failure, 2 wrong usage.")]
pub struct Cli {
    /// The OpenCL C file to compile
    #[arg(long, value_name = "FILE", requires = "output", required_unless_present_any = ["cache_dir", "man"])]
    pub source: Option<PathBuf>,
    /// The file to write; an earlier one is replaced only on success
    #[arg(long, value_name = "FILE", requires = "source")]
    pub output: Option<PathBuf>,
    /// The device, as KEY=VALUE lines
    #[arg(long, value_name = "FILE", required_unless_present = "man")]
    pub cl_device_info: Option<PathBuf>,
    /// What to make
    #[arg(long, required_unless_present = "man")]
    pub mode: Option<Mode>,
    /// Print the commands, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the man page, in roff
    #[arg(long, exclusive = true)]
    pub man: bool,
    /// One argument is a whole string; several are words already split
    #[arg(last = true)]
    pub build_options: Vec<String>,

    /// Compile each NAME.cl in and below this folder, with the options in NAME.options
    #[arg(long, value_name = "DIR", conflicts_with_all = ["source", "output", "build_options"], help_heading = "A cache folder")]
    pub cache_dir: Option<PathBuf>,
    /// Which kernels to compile
    #[arg(
        long,
        value_name = "MODE",
        value_enum,
        default_value_t,
        conflicts_with = "source",
        help_heading = "A cache folder"
    )]
    pub cache_mode: CacheMode,
    /// How many to compile at once [default: the number of cores]
    #[arg(long, value_name = "N", conflicts_with = "source", help_heading = "A cache folder")]
    pub jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    pub tools: ToolSettings,
}

#[derive(Args)]
#[command(next_help_heading = "Tools (found on PATH unless named)")]
pub struct ToolSettings {
    /// The compiler
    #[arg(long, env = "CLOPTS_CLANG", value_name = "PROGRAM")]
    pub clang: Option<OsString>,
    /// The translator, for SPIR-V
    #[arg(long, env = "CLOPTS_LLVM_SPIRV", value_name = "PROGRAM")]
    pub llvm_spirv: Option<OsString>,
    /// ld.lld, for a code object
    #[arg(long, env = "CLOPTS_LLD", value_name = "PROGRAM")]
    pub lld: Option<OsString>,
    /// The folder of ROCm's device libraries, for a code object
    #[arg(long, env = "CLOPTS_DEVICE_LIBS", value_name = "DIR")]
    pub device_libs: Option<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// A SPIR-V module
    SpirV,
    /// A code object for an AMD GPU, or SPIR bitcode for a device with cl_khr_spir
    Binary,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum CacheMode {
    /// Those that have no output yet
    #[default]
    CompileIfAbsent,
    /// None; a missing output is a failure
    ForceRead,
    /// All
    Overwrite,
}
