//! Chooses what to compile a kernel to for a device: SPIR-V, SPIR bitcode or an AMDGPU code object.

use std::fmt;

use crate::device::{AmdTarget, Device, ForceDenormals, SpirvLimits};
use crate::engine::escape::Quoted;

/// What a [`Job`](super::Job) makes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Product {
    /// A SPIR-V module.
    Spirv(SpirvLimits),
    /// SPIR bitcode, for a device with `cl_khr_spir`.
    Spir,
    /// An AMDGPU code object.
    CodeObject(AmdTarget, ForceDenormals),
}

/// How a program is handed to the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As SPIR-V, through `clCreateProgramWithIL`.
    Spirv,
    /// As a binary, through `clCreateProgramWithBinary`.
    Binary,
}

impl Product {
    /// What a device takes in this form. Without a form it is SPIR-V, if the device takes that.
    ///
    /// A binary is a code object if the device's name is an AMD GPU's, or else SPIR bitcode if the
    /// device has `cl_khr_spir`.
    pub fn choose(
        device: &Device,
        form: Option<Form>,
        force: ForceDenormals,
    ) -> Result<Self, NoProduct> {
        let refuse = |reason: &str| Err(NoProduct(reason.into()));
        match (form, device.spirv_limits()) {
            (None | Some(Form::Spirv), Some(limits)) => return Ok(Self::Spirv(limits)),
            (Some(Form::Spirv), None) => {
                return refuse(
                    "the device takes no SPIR-V: it lists no version in CL_DEVICE_IL_VERSION",
                );
            }
            _ => {}
        }
        match AmdTarget::of_device(&device.name) {
            Err(error) => refuse(&format!("cannot use CL_DEVICE_NAME: {error}")),
            Ok(Some(_)) if device.address_bits != 64 => {
                refuse("a code object needs CL_DEVICE_ADDRESS_BITS=64")
            }
            Ok(Some(target)) => Ok(Self::CodeObject(target, force)),
            Ok(None) if device.has("cl_khr_spir") => Ok(Self::Spir),
            Ok(None) => refuse(&format!(
                "no binary can be made for {}: its name is no AMD GPU's, and it lacks cl_khr_spir",
                Quoted(&device.name)
            )),
        }
    }
}

impl Device {
    /// The binary that can be made for the device, if any. See [`Product::choose`].
    pub fn binary_product(&self, force: ForceDenormals) -> Option<Product> {
        Product::choose(self, Some(Form::Binary), force).ok()
    }
}

/// Why nothing can be made for a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoProduct(String);

impl fmt::Display for NoProduct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NoProduct {}
