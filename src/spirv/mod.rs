//! Parses the command line of `llvm-spirv`, Khronos's *translator* between LLVM bitcode and SPIR-V.
//! It uses the same engine as the OpenCL options, with a table of its own.
//!
//! ```
//! use clopts::spirv::{self, Extension, Mode};
//!
//! let options = spirv::parse_words(&["k.bc", "--spirv-ext=+SPV_KHR_linkonce_odr"]).unwrap();
//! assert_eq!(options.mode(), Mode::ToSpirv);
//! assert_eq!(options.output_name().as_deref(), Some("k.spv"));
//! assert!(options.extension().eq([Extension::SpvKhrLinkonceOdr]));
//! ```

mod mode;
mod rules;
mod spec_const;

pub use mode::Mode;
pub use spec_const::{ModuleConstant, SpecConstant, SpecValue};

use rules::{add_warnings, apply_rules};

include!(concat!(env!("OUT_DIR"), "/llvm-spirv.rs"));

impl Extension {
    /// Whether every patch release of the translator for this LLVM release knows the extension.
    /// Later patch releases may know more. The translator stops at a name that it does not know.
    pub fn is_known_to(self, llvm: u32) -> bool {
        let releases = match llvm {
            ..=15 => Group::LLVM15,
            16..=18 => Group::LLVM15 | Group::LLVM19,
            19 => Group::LLVM19,
            20.. => Group::LLVM19 | Group::LATEST,
        };
        let listed = OptionId::Extension.info().kind.choices()[self as usize].groups;
        Group::from_bits_retain(listed).contains(releases)
    }
}
