//! Turns a device's limits on SPIR-V into arguments for llvm-spirv.

use super::Toolchain;
use crate::Version;
use crate::device::{AllowedExtensions, SpirvLimits};
use crate::spirv::{Builder, Extension, MaxVersion};

impl SpirvLimits {
    /// The arguments for the translator of an LLVM release, as a filter from bitcode to SPIR-V.
    /// A version or an extension that it does not know would be fatal, so those are left out.
    pub fn translator_args(&self, llvm: u32) -> Vec<String> {
        Toolchain::new(llvm).translator_args(self)
    }
}

impl Toolchain {
    pub(super) fn translator_args(&self, limits: &SpirvLimits) -> Vec<String> {
        let known = if self.translator >= 19 { MaxVersion::V16 } else { MaxVersion::V14 };
        let fits = |version: &&MaxVersion| {
            **version <= known && Version::parse(version.name()) <= Some(limits.max_version)
        };
        let is_known = |extension: &&Extension| {
            extension.is_known_to(self.translator) || self.later_extensions.contains(extension)
        };
        let mut builder = Builder::new();
        builder.max_version(*MaxVersion::ALL.iter().rfind(fits).unwrap_or(&MaxVersion::V10));
        builder.extension(None, limits.extensions == AllowedExtensions::Any);
        if let AllowedExtensions::Only(extensions) = &limits.extensions {
            for &extension in extensions.iter().filter(is_known) {
                builder.extension(Some(extension), true);
            }
        }
        builder.output("-").input("-").to_args().expect("these options cannot conflict")
    }
}
