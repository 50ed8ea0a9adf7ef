//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use clopts::device::Device;

/// Compile OpenCL C ahead of time, as a build step or for the conformance suite
#[derive(Parser)]
#[command(
    name = "cl_offline_compiler",
    version,
    max_term_width = 100,
    arg_required_else_help = true
)]
#[command(override_usage = "\
    cl_offline_compiler --source FILE --output FILE DEVICE --mode MODE [--options STRING | -- BUILD_OPTIONS...]\n       \
    cl_offline_compiler --cache-dir DIR [--cache-mode MODE] DEVICE --mode MODE")]
#[command(after_help = "DEVICE is --cl-device-info FILE or --device NAME.\n\n\
    Exit status: 0 success, 1 a failure, 2 wrong usage.")]
pub struct Cli {
    /// The OpenCL C file to compile
    #[arg(long, value_name = "FILE", requires = "output", required_unless_present_any = ["cache_dir", "man"])]
    pub source: Option<PathBuf>,
    /// The file to write; an earlier one is replaced only on success. - is standard output
    #[arg(long, value_name = "FILE", requires = "source")]
    pub output: Option<PathBuf>,
    /// Also write a rule for make or ninja that lists the files that were read
    #[arg(long, value_name = "FILE", requires = "source")]
    pub depfile: Option<PathBuf>,
    /// What to make
    #[arg(long, required_unless_present = "man")]
    pub mode: Option<Mode>,
    /// Let the module use functions that it lacks, for a later clLinkProgram
    #[arg(long)]
    pub linkable: bool,
    /// Print the commands, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the man page, in roff
    #[arg(long, exclusive = true)]
    pub man: bool,

    /// A file of KEY=VALUE lines, or the output of clinfo --raw or --json
    #[arg(long, value_name = "FILE", required_unless_present_any = ["device", "man"], help_heading = "The device")]
    pub cl_device_info: Option<PathBuf>,
    /// A generic device: opencl-1.2, opencl-2.0, opencl-3.0, or an AMD GPU such as gfx90a
    #[arg(long, value_name = "NAME", value_parser = generic, conflicts_with = "cl_device_info", help_heading = "The device")]
    pub device: Option<Device>,
    /// Give the device more, such as cl_khr_fp64, __opencl_c_pipes or SPIR-V_1.4
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "The device")]
    pub with: Vec<String>,

    /// All options as one string, with quotes as for clBuildProgram
    #[arg(long, value_name = "STRING", allow_hyphen_values = true, conflicts_with_all = ["option", "build_options"], help_heading = "Build options")]
    pub options: Option<OsString>,
    /// One word, in which quotes and spaces are text; repeat it for more
    #[arg(
        long,
        value_name = "WORD",
        allow_hyphen_values = true,
        conflicts_with = "build_options",
        help_heading = "Build options"
    )]
    pub option: Vec<OsString>,
    /// Words, or one argument that holds them all, as the conformance suite and its script pass them
    #[arg(last = true, help_heading = "Build options")]
    pub build_options: Vec<OsString>,

    /// Compile each NAME.cl in and below this folder, with the options in NAME.options
    #[arg(long, value_name = "DIR", conflicts_with_all = ["source", "output", "depfile", "options", "option", "build_options"], help_heading = "A cache folder")]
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

fn generic(name: &str) -> Result<Device, &'static str> {
    Device::generic(name)
        .ok_or("give opencl-1.2, opencl-2.0, opencl-3.0, or an AMD GPU such as gfx90a")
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
    /// Those whose source, headers, options, device, tools or output have changed
    #[default]
    Changed,
    /// Those that have no output yet
    CompileIfAbsent,
    /// None; a missing output is a failure
    ForceRead,
    /// All
    Overwrite,
}
