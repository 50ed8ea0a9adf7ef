//! Assembles the command lines that compile one source file: clang's, and then llvm-spirv's for
//! SPIR-V or lld's for an AMD code object.

use std::ffi::OsString;
use std::path::Path;

use super::{Product, Toolchain, arguments, capabilities};
use crate::device::Device;
use crate::engine::Code;
use crate::engine::Problem;
use crate::engine::escape::Quoted;
use crate::engine::{Escaped, Span, occurrence};
use crate::{Bucket, ClStd, Error, InputLanguage, OptionId, Options, Owners};

/// The first release of clang that takes `-cl-std=CL3.1`.
const CLANG_WITH_3_1: u32 = 23;

/// The first release of llvm-spirv whose debug information is valid.
const TRANSLATOR_WITH_DEBUG_INFO: u32 = 23;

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

/// Departures from the usual commands of a [`Job`], for retrying a kernel that failed to compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// Compiles as this language, whatever the options and the device say.
    pub language: Option<ClStd>,
    /// Drops the keyword `inline`, so that a function that is `extern inline` gets a body too.
    pub ignore_inline: bool,
    /// Reads clang's header `opencl-c.h`. That is slow, but some vendors' functions are declared
    /// nowhere else.
    pub full_header: bool,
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

impl Job<'_> {
    /// Checks the options against the device, and gives the commands that compile the source.
    pub fn commands(&self, toolchain: &Toolchain) -> Result<Commands, Error> {
        self.variant_commands(toolchain, Variant::default())
    }

    /// As [`commands`](Self::commands), with the changes that `variant` asks for.
    pub fn variant_commands(
        &self,
        toolchain: &Toolchain,
        variant: Variant,
    ) -> Result<Commands, Error> {
        self.check()?;
        let mut notes = Vec::new();
        let language = variant.language.unwrap_or(self.language());
        if self.options.input_language() == Some(InputLanguage::Cpp)
            && self.options.cl_std() != language
        {
            notes.push("clang lacks AMD's dialect `-x clc++`; compiling as -cl-std=CLC++".into());
        }
        // The user's arguments come last, so that one that lacks its value cannot take one of ours.
        let mut clang: Vec<OsString> = ["-c", "-x", "cl"].map(Into::into).into();
        clang.extend(arguments::source(self.source));
        clang.extend(["-o", "-"].map(Into::into));
        clang.extend(self.target_args(toolchain));
        clang.extend(language_args(language, toolchain, variant).into_iter().map(Into::into));
        let capabilities = self.device.map(|device| capabilities::args(device, language));
        clang.extend(capabilities.into_iter().flatten().map(Into::into));
        clang.extend(self.option_args(toolchain, &mut notes));

        let translator = match self.product {
            Product::Spirv(limits) => Some(toolchain.translator_args(limits)),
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
            let span = occurrence::span(parsed, OptionId::InputLanguage.row());
            return Err(options
                .parser
                .refuse(Problem::new(Code::Unsupported, span, message).report(&parsed.input)));
        }
        self.device.map_or(Ok(()), |device| device.check_offline(options))
    }

    /// The language that the source is compiled as.
    pub fn language(&self) -> ClStd {
        let language = self.options.language();
        if self.options.input_language() == Some(InputLanguage::Cpp) && !is_cpp(language) {
            return ClStd::Cpp;
        }
        // An explicit `-cl-std` has been checked against the device. Without one, a device too old
        // for the default language gets its own newest.
        let lacks_default =
            |device: &&Device| !self.options.is_given(OptionId::ClStd) && !device.takes(language);
        self.device.filter(lacks_default).map_or(language, Device::default_language)
    }

    /// Whether that language is C++ for OpenCL.
    pub fn is_cpp(&self) -> bool {
        is_cpp(self.language())
    }

    fn target_args(&self, toolchain: &Toolchain) -> Vec<OsString> {
        if let Product::CodeObject(target, force) = self.product {
            return target.clang_args(self.options, *force, toolchain);
        }
        let is_narrow = self.device.is_some_and(|device| device.address_bits == 32);
        let target = if is_narrow { "--target=spir" } else { "--target=spir64" };
        // LLVM's passes are off: the runtime optimises anyway, and they may write code that it or
        // the translator cannot read. The -O level still matters, as -O0 forbids the runtime to
        // optimise.
        [target, "-emit-llvm", "-Xclang", "-disable-llvm-passes"].map(Into::into).into()
    }

    fn option_args(&self, toolchain: &Toolchain, notes: &mut Vec<String>) -> Vec<OsString> {
        let bucket =
            |bucket| self.options.bucket(bucket).map(|arg| arguments::forwarded(&Vec::from(arg)));
        let is_code_object = matches!(self.product, Product::CodeObject(..));
        // Drop the user's `-cl-std`: `language_args` has passed one, perhaps a different one.
        let settled = format!("{}={}", OptionId::ClStd, self.options.cl_std());
        let mut given: Vec<_> = bucket(Bucket::Frontend).filter(|arg| *arg != *settled).collect();
        if let Some(reason) = self.bar_to_debug_info(toolchain)
            && arguments::remove_debug_flags(&mut given)
        {
            notes.push(format!("leaving debug information out: {reason}"));
        }
        let mut args = Vec::new();
        let is_level =
            |arg: &OsString| arg.as_encoded_bytes().starts_with(b"-O") || arg == "-cl-opt-disable";
        if !given.iter().any(is_level) {
            args.push(if is_code_object { "-O3" } else { "-O2" }.into());
        }
        if self.options.denorms_are_zero() && !is_code_object {
            // `-cl-denorms-are-zero` only permits flushing. For SPIR, clang warns that it is
            // unused, which -Werror would make fatal.
            args.push("-Wno-unused-command-line-argument".into());
        }
        args.extend(bucket(Bucket::Backend).flat_map(|arg| ["-mllvm".into(), arg]));
        args.extend(given);
        let unused = self.unused_options();
        if !unused.is_empty() {
            notes.push(format!("no tool here takes {}", Quoted(&unused.join(" "))));
        }
        args
    }

    /// Why the product cannot hold debug information, if it cannot.
    fn bar_to_debug_info(&self, toolchain: &Toolchain) -> Option<String> {
        const EXTENSION: &str = "cl_khr_spirv_extended_debug_info";
        if !matches!(self.product, Product::Spirv(_)) {
            None
        } else if toolchain.translator < TRANSLATOR_WITH_DEBUG_INFO {
            Some(format!(
                "llvm-spirv before release {TRANSLATOR_WITH_DEBUG_INFO} makes an invalid module of it"
            ))
        } else {
            self.device
                .filter(|device| !device.has(EXTENSION))
                .map(|_| format!("the device lacks {EXTENSION}"))
        }
    }

    /// The vendors' options that have no effect on the commands.
    fn unused_options(&self) -> Vec<String> {
        let parsed = self.options.parsed();
        let is_unused = |option: OptionId| {
            let is_forwarded =
                [Bucket::Frontend, Bucket::Backend].iter().any(|to| to.info().holds(option.row()));
            let is_read = option == OptionId::CodeObjectVersion
                && matches!(self.product, Product::CodeObject(..));
            Owners::all().holds(option) && !is_forwarded && !is_read
        };
        let unused = parsed
            .tokens()
            .filter(|token| token.row().map(OptionId::of_row).is_some_and(is_unused));
        let text = parsed.input.layer_text(0);
        let written = |span: Span| {
            Escaped(&parsed.input.unsplit(span.layer).unwrap_or(&text)[span.range()]).to_string()
        };
        unused.map(|token| written(token.span)).collect()
    }
}

fn is_cpp(language: ClStd) -> bool {
    matches!(language, ClStd::Cpp | ClStd::Cpp10 | ClStd::Cpp2021)
}

fn language_args(language: ClStd, toolchain: &Toolchain, variant: Variant) -> Vec<String> {
    // An older clang compiles OpenCL C 3.1 as 3.0. The difference is that some extensions became
    // core, and `capabilities::args` turns those on.
    let is_emulated = language == ClStd::Cl31 && toolchain.clang < CLANG_WITH_3_1;
    let mut args = vec![format!("-cl-std={}", if is_emulated { ClStd::Cl30 } else { language })];
    let mut add = |wanted: bool, words: &[&str]| {
        args.extend(words.iter().filter(|_| wanted).map(|&word| word.into()));
    };
    add(is_emulated, &["-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310"]);
    // Under C99's rules, a plain `inline` function gets no definition of its own, so a call that is
    // not inlined would be left undefined.
    add(!is_cpp(language), &["-fgnu89-inline"]);
    add(
        variant.ignore_inline,
        &["-Dinline=", "-D__inline=", "-D__inline__=", "-Wno-ignored-attributes"],
    );
    add(variant.full_header, &["-cl-no-stdinc", "-Xclang", "-finclude-default-header"]);
    args
}
