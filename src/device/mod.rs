//! What a device can do: its version, extensions and features, the SPIR-V that it takes, and the
//! options that it refuses.
//!
//! A [`Device`] comes from a device file, from the output of `clinfo`, or from a generic name.
//!
//! ```
//! use clopts::device::Device;
//!
//! let device = Device::parse(
//!     "CL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_VERSION=\"OpenCL 1.2\"\nCL_DEVICE_EXTENSIONS=cl_khr_fp64",
//! )?;
//! assert!(device.has("cl_khr_fp64"));
//! assert!(device.check(&clopts::parse("-cl-std=CL2.0")?).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod amd;
mod check;
mod clinfo;
mod features;
mod file;
mod generic;
mod spirv_limits;

use std::collections::BTreeSet;

pub use amd::{AmdTarget, ForceDenormals, UnknownTarget};
pub use spirv_limits::{AllowedExtensions, SpirvLimits};

use crate::Version;
#[doc(no_inline)]
pub use crate::toolchain::{Commands, Job, Product, Toolchain};

/// What a device reports about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// `CL_DEVICE_NAME`; empty if the file has none.
    pub name: String,
    /// The OpenCL version in `CL_DEVICE_VERSION`.
    pub version: Version,
    /// `CL_DEVICE_ADDRESS_BITS`: 32 or 64.
    pub address_bits: u32,
    /// `CL_DEVICE_IMAGE_SUPPORT`; `true` if the file lacks the key, as those from older conformance
    /// suites do.
    pub image_support: bool,
    /// `CL_DEVICE_EXTENSIONS`.
    pub extensions: BTreeSet<String>,
    /// The highest version of SPIR-V in `CL_DEVICE_IL_VERSION`.
    pub spirv_version: Option<Version>,
    /// `CL_DEVICE_OPENCL_C_FEATURES`.
    pub features: BTreeSet<String>,
    /// Whether the file has `CL_DEVICE_OPENCL_C_FEATURES`. If not, the device may have more
    /// features than are known.
    pub lists_features: bool,
    /// The versions in `CL_DEVICE_OPENCL_C_ALL_VERSIONS`; empty if the file does not say.
    pub languages: BTreeSet<Version>,
    /// Whether `CL_DEVICE_MAX_NUM_SUB_GROUPS` is above 0, or `None` if the file does not say.
    pub sub_groups: Option<bool>,
}

impl Device {
    /// Whether it lists this extension.
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }
}
