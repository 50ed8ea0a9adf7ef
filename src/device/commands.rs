//! Puts the command lines together.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{AmdTarget, Device, ForceDenormals, SpirvLimits};
use crate::engine::Code;
use crate::engine::entries::Recipient;
use crate::engine::escape::Quoted;
use crate::engine::problem::Problem;
use crate::{Bucket, ClStd, Error, InputLanguage, OptionId, Options, Owners};

/// One source file to compile.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The build options.
    pub options: &'a Options<'a>,
    /// The device that the kernel is to see. Without one, it sees clang's defaults, with 64 bits.
    pub device: Option<&'a Device>,
    /// What to make.
    pub product: &'a Product,
    /// The OpenCL C file.
    pub source: &'a Path,
}

/// What a [`Job`] makes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Product {
    /// A SPIR-V module.
    Spirv(SpirvLimits),
    /// SPIR bitcode, for a device with `cl_khr_spir`.
    Spir,
    /// An AMDGPU code object.
    CodeObject(AmdTarget, ForceDenormals),
}

/// What the commands need to know of the installed tools.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    /// The LLVM release of clang.
    pub clang: u32,
    /// The LLVM release of llvm-spirv.
    pub translator: u32,
    /// The folder of ROCm's device libraries, such as `ocml.bc`.
    pub device_libraries: PathBuf,
}

impl Toolchain {
    /// Both tools from one LLVM release, and the device libraries where ROCm installs them.
    pub fn new(llvm: u32) -> Self {
        Self { clang: llvm, translator: llvm, device_libraries: "/opt/rocm/amdgcn/bitcode".into() }
    }
}

/// Argument lists, without the programs' names. Clang writes to standard output; the translator or
/// the linker, if there is one, reads that and writes the product to its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commands {
    /// For clang.
    pub clang: Vec<OsString>,
    /// For llvm-spirv.
    pub translator: Option<Vec<String>>,
    /// For ld.lld.
    pub linker: Option<Vec<String>>,
    /// Where the commands depart from what the options ask, for the user to read.
    pub notes: Vec<String>,
}

impl Device {
    /// The binary that can be made for the device: a code object if its name is an AMD GPU's, or
    /// else SPIR bitcode if it has `cl_khr_spir`.
    pub fn binary_product(&self, force: ForceDenormals) -> Option<Product> {
        let code_object = self.name.parse().ok().map(|target| Product::CodeObject(target, force));
        code_object.or(self.has("cl_khr_spir").then_some(Product::Spir))
    }
}

impl Job<'_> {
    /// Checks the options against the device, and gives the commands that compile the source.
    pub fn commands(&self, toolchain: &Toolchain) -> Result<Commands, Error> {
        self.check()?;
        let mut notes = Vec::new();
        let language = self.language(&mut notes);
        let mut clang: Vec<OsString> = ["-c", "-x", "cl"].map(Into::into).into();
        clang.extend(self.target_args(toolchain));
        clang.push(format!("-cl-std={language}").into());
        let capabilities = self.device.map(|device| device.capability_args(language));
        clang.extend(
            capabilities.into_iter().flatten().chain(self.option_args(&mut notes)).map(Into::into),
        );
        // Clang would take `-name` for an option, and `@name` for a file of options.
        let is_ambiguous = matches!(self.source.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
        let source =
            if is_ambiguous { Path::new(".").join(self.source) } else { self.source.into() };
        clang.extend([source.into(), "-o".into(), "-".into()]);

        let translator = match self.product {
            Product::Spirv(limits) => Some(limits.translator_args(toolchain.translator)),
            _ => None,
        };
        let link = ["-shared", "--no-undefined", "/dev/stdin", "-o", "-"];
        let linker =
            matches!(self.product, Product::CodeObject(..)).then(|| link.map(Into::into).into());
        Ok(Commands { clang, translator, linker, notes })
    }

    /// Refuses options that the device lacks, and input that is not source.
    pub fn check(&self) -> Result<(), Error> {
        let (options, parsed) = (self.options, self.options.parsed());
        if let Some(language @ (InputLanguage::Spir | InputLanguage::Il | InputLanguage::Cgil)) =
            options.input_language()
        {
            let message =
                format!("`-x {language}` names a binary, and only source can be compiled");
            let span = parsed.span(OptionId::InputLanguage.row());
            return Err(options
                .parser
                .refuse(Problem::new(Code::Unsupported, span, message).report(&parsed.input)));
        }
        self.device.map_or(Ok(()), |device| device.check(options))
    }

    fn language(&self, notes: &mut Vec<String>) -> ClStd {
        let given = self.options.is_given(OptionId::ClStd).then(|| self.options.cl_std());
        match (given, self.options.input_language()) {
            (Some(language @ (ClStd::Cpp | ClStd::Cpp10 | ClStd::Cpp2021)), _) => language,
            (_, Some(InputLanguage::Cpp)) => {
                notes.push(
                    "clang lacks AMD's dialect `-x clc++`; compiling as -cl-std=CLC++".into(),
                );
                ClStd::Cpp
            }
            (Some(ClStd::Cl31), _) => {
                notes.push("clang lacks -cl-std=CL3.1; compiling as -cl-std=CL3.0".into());
                ClStd::Cl30
            }
            (Some(language), _) => language,
            (None, _) => self.device.map_or(self.options.cl_std(), Device::default_language),
        }
    }

    fn target_args(&self, toolchain: &Toolchain) -> Vec<OsString> {
        let (mut args, level) = match self.product {
            Product::CodeObject(target, force) => {
                (target.clang_args(self.options, *force, toolchain), "-O3")
            }
            // The runtime optimises later, and the translator fails on more optimised kernels.
            Product::Spirv(_) | Product::Spir => {
                let is_narrow = self.device.is_some_and(|device| device.address_bits == 32);
                let target = if is_narrow { "--target=spir" } else { "--target=spir64" };
                (vec![target.into(), "-emit-llvm".into()], "-O0")
            }
        };
        args.extend((!self.options.is_given(OptionId::OptLevel)).then(|| level.into()));
        args
    }

    fn option_args(&self, notes: &mut Vec<String>) -> Vec<String> {
        let bucket = |bucket| self.options.bucket(bucket).map(String::from);
        // The language was settled already, perhaps as another one.
        let settled = format!("{}={}", OptionId::ClStd, self.options.cl_std());
        let mut args: Vec<_> = bucket(Bucket::Frontend).filter(|arg| *arg != settled).collect();
        if matches!(self.product, Product::Spirv(_)) && args.iter().any(|arg| is_debug_flag(arg)) {
            args.retain(|arg| !is_debug_flag(arg));
            notes.push(
                "leaving debug information out: the translator makes an invalid module of it"
                    .into(),
            );
        }
        if self.options.denorms_are_zero() && !matches!(self.product, Product::CodeObject(..)) {
            // The flag only permits flushing. For SPIR clang calls it unused, which -Werror makes fatal.
            args.push("-Wno-unused-command-line-argument".into());
        }
        args.extend(bucket(Bucket::Backend).flat_map(|arg| ["-mllvm".into(), arg]));
        let unused = self.unused_options();
        if !unused.is_empty() {
            notes.push(format!("no tool here takes {}", Quoted(&unused.join(" "))));
        }
        args
    }

    /// The vendors' options that have no effect on the commands.
    fn unused_options(&self) -> Vec<String> {
        let parsed = self.options.parsed();
        let mut unused =
            Owners::all().rows() - Bucket::Frontend.info().rows - Bucket::Backend.info().rows;
        unused.set(OptionId::Help.row(), false);
        unused.set(
            OptionId::CodeObjectVersion.row(),
            !matches!(self.product, Product::CodeObject(..)),
        );
        parsed.args(unused, Recipient::Parser { legal: unused }).map(String::from).collect()
    }
}

fn is_debug_flag(arg: &str) -> bool {
    let is_kind =
        |kind: &str| ["gdb", "lldb", "line-", "dwarf"].iter().any(|start| kind.starts_with(start));
    arg.strip_prefix("-g")
        .is_some_and(|kind| matches!(kind, "" | "1" | "2" | "3" | "full") || is_kind(kind))
}
