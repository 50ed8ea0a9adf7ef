//! Builds the command lines of clang, llvm-spirv (the *translator*) and lld that compile a kernel
//! for a device, and mends and checks the module that they write.
//!
//! Everything here is pure: it takes text and returns argument lists, and runs nothing.
//!
//! ```
//! use clopts::device::Device;
//! use clopts::toolchain::{Job, Product, Toolchain};
//!
//! let device = Device::generic("opencl-3.0").expect("it is one of the generic names");
//! let options = clopts::parse("-cl-std=CL3.0 -D N=4")?;
//! let product = Product::choose(&device, None, Default::default())?;
//! let job = Job { options: &options, device: Some(&device), product: &product, source: "k.cl".as_ref() };
//! let commands = job.commands(&Toolchain::new(19))?;
//! assert!(commands.clang.contains(&"-DN=4".into()));
//! assert!(commands.translator.unwrap().contains(&"--spirv-max-version=1.0".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Give what the commands write to [`Module::finish`], because the translator has faults that make
//! a module wrong or invalid. For the same reason, put clang's output through
//! [`prepare_for_translator`] before the translator reads it.

mod amd;
mod arguments;
mod capabilities;
mod job;
mod module;
mod product;
mod translator;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use job::{Commands, Job, Variant};
pub use module::{DamagedModule, Module, prepare_for_translator};
pub use product::{Form, NoProduct, Product};

use crate::spirv::Extension;

/// What the commands need to know of the installed tools.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toolchain {
    /// The LLVM release of clang.
    pub clang: u32,
    /// The LLVM release of llvm-spirv.
    pub translator: u32,
    /// The extensions that this llvm-spirv knows beyond those of [`Extension::is_known_to`].
    pub later_extensions: BTreeSet<Extension>,
    /// The folder of ROCm's device libraries, such as `ocml.bc`.
    pub device_libraries: PathBuf,
}

impl Toolchain {
    /// Both tools from one LLVM release, and the device libraries where ROCm installs them.
    pub fn new(llvm: u32) -> Self {
        Self {
            clang: llvm,
            translator: llvm,
            later_extensions: BTreeSet::new(),
            device_libraries: "/opt/rocm/amdgcn/bitcode".into(),
        }
    }
}
