//! Clang's arguments for an AMDGPU code object.

use std::ffi::OsString;

use super::Toolchain;
use super::arguments::literal_path;
use crate::device::{AmdTarget, ForceDenormals};
use crate::{OptionId, Options};

impl AmdTarget {
    pub(super) fn clang_args(
        &self,
        options: &Options<'_>,
        force: ForceDenormals,
        toolchain: &Toolchain,
    ) -> Vec<OsString> {
        let keeps = self.keeps_denormals(options, force);
        let mode = if keeps { "ieee" } else { "preserve-sign" };
        let mut args: Vec<OsString> = vec![
            "--target=amdgcn-amd-amdhsa".into(),
            format!("-mcpu={self}").into(),
            "-Xclang".into(),
            format!("-fdenormal-fp-math-f32={mode}").into(),
            format!("-mcode-object-version={}", self.code_object_version(options)).into(),
        ];
        // Clang's driver chooses between the flushing and the non-flushing device library by this
        // flag, or else by the processor. It ignores `-fdenormal-fp-math-f32`.
        if !keeps && !options.denorms_are_zero() {
            args.push("-cl-denorms-are-zero".into());
        }
        if keeps && self.generation() < 9 {
            args.push("-nogpulib".into());
            for name in self.libraries_that_keep_denormals(options) {
                let path = literal_path(&toolchain.device_libraries).join(name + ".bc").into();
                args.extend([
                    "-Xclang".into(),
                    "-mlink-builtin-bitcode".into(),
                    "-Xclang".into(),
                    path,
                ]);
            }
        } else {
            let mut path = OsString::from("--rocm-device-lib-path=");
            path.push(literal_path(&toolchain.device_libraries));
            args.push(path);
        }
        args
    }

    /// The code object version that the options give, or the default. For a generic target such as
    /// `gfx11-generic` the default is 6, the first version that supports one.
    fn code_object_version(&self, options: &Options<'_>) -> u32 {
        let is_family = self.isa_version().ends_with("-generic");
        if is_family && !options.is_given(OptionId::CodeObjectVersion) {
            return 6;
        }
        options.code_object_version()
    }

    /// The device libraries that clang's driver would link for gfx8, but with `daz_opt` (denormals
    /// are zero) off. The driver always turns that on below gfx9.
    fn libraries_that_keep_denormals(&self, options: &Options<'_>) -> Vec<String> {
        let switches = [
            ("daz_opt", false),
            ("unsafe_math", options.unsafe_math_optimizations()),
            ("finite_only", options.finite_math_only()),
            ("correctly_rounded_sqrt", options.fp32_correctly_rounded_divide_sqrt()),
            ("wavefrontsize64", true),
        ];
        let abi = self.code_object_version(options);
        let switch = |(name, on)| format!("oclc_{name}_{}", if on { "on" } else { "off" });
        let versions = [
            format!("oclc_isa_version_{}", self.isa_version()),
            format!("oclc_abi_version_{abi}00"),
        ];
        ["opencl", "ocml", "ockl"]
            .map(String::from)
            .into_iter()
            .chain(switches.map(switch))
            .chain(versions)
            .collect()
    }
}
