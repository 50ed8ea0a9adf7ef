//! From options and a device to the command lines of clang and llvm-spirv.
//!
//! Everything here is pure: it takes text and returns argument lists, and runs nothing.
//!
//! ```
//! use clopts::device::{Device, Job, Product, Toolchain};
//!
//! let device = Device::parse(
//!     "CL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_VERSION=\"OpenCL 3.0\"\n\
//!      CL_DEVICE_EXTENSIONS=cl_khr_spirv_linkonce_odr\nCL_DEVICE_IL_VERSION=SPIR-V_1.2",
//! )?;
//! let options = clopts::parse("-cl-std=CL3.0 -D N=4")?;
//! let product = Product::Spirv(device.spirv_limits().expect("it lists an IL version"));
//! let job = Job { options: &options, device: Some(&device), product: &product, source: "k.cl".as_ref() };
//! let commands = job.commands(&Toolchain::new(19))?;
//! assert!(commands.clang.contains(&"-DN=4".into()));
//! assert!(commands.translator.unwrap().contains(&"--spirv-max-version=1.2".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod amd;
mod amd_args;
mod capabilities;
mod check;
mod commands;
mod file;
mod spirv_limits;

pub use amd::{AmdTarget, ForceDenormals, UnknownTarget};
pub use commands::{Commands, Job, Product, Toolchain};
pub use file::Device;
pub use spirv_limits::{AllowedExtensions, SpirvLimits};
