//! Generic devices such as `opencl-3.0` and `gfx90a`, for compiling without a device file.

use super::{AmdTarget, Device, file};
use crate::Version;

/// The extensions that every device has had since OpenCL 1.1.
const ALWAYS: [&str; 5] = [
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

/// The extensions that OpenCL 2.0 requires of a device with images.
const IN_2_0: [&str; 3] =
    ["cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"];

const IN_AMD_GPUS: [&str; 4] =
    ["cl_khr_fp16", "cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"];

impl Device {
    /// A device with only what its version requires, for the name `opencl-1.2`, `opencl-2.0` or
    /// `opencl-3.0`. It has 64 address bits and images, and takes SPIR-V 1.0 and SPIR.
    ///
    /// The name of an AMD GPU, such as `gfx90a`, gives an OpenCL 2.0 device for code objects.
    pub fn generic(name: &str) -> Option<Self> {
        let is_gpu = matches!(AmdTarget::of_device(name), Ok(Some(_)));
        let (version, more): (_, &[&[&str]]) = match name {
            "opencl-1.2" => (Version::new(1, 2), &[&["cl_khr_spir"]]),
            "opencl-2.0" => (Version::new(2, 0), &[&["cl_khr_spir"], &IN_2_0]),
            "opencl-3.0" => (Version::new(3, 0), &[&["cl_khr_spir"]]),
            _ if is_gpu => (Version::new(2, 0), &[&IN_2_0, &IN_AMD_GPUS]),
            _ => return None,
        };
        let languages = [Version::new(1, 0), Version::new(1, 1), Version::new(1, 2), version];
        Some(Self {
            name: name.into(),
            version,
            address_bits: 64,
            image_support: true,
            extensions: ALWAYS.into_iter().chain(more.concat()).map(String::from).collect(),
            spirv_version: (!is_gpu).then_some(Version::new(1, 0)),
            features: Default::default(),
            lists_features: true,
            languages: languages.into(),
            sub_groups: None,
        })
    }

    /// The device with one more extension, such as `cl_khr_fp64`, feature, such as
    /// `__opencl_c_pipes`, or version of SPIR-V, such as `SPIR-V_1.4`. `None` for any other name.
    pub fn with(mut self, name: &str) -> Option<Self> {
        if let Some(number) = name.strip_prefix("SPIR-V_") {
            self.spirv_version = self.spirv_version.max(Some(Version::parse(number)?));
            return Some(self);
        }
        let name = file::identifier(name)?;
        match name.as_str() {
            // These three features are derived from an extension or from image support, so set
            // that.
            "__opencl_c_fp64" => return self.with("cl_khr_fp64"),
            "__opencl_c_3d_image_writes" => return self.with("cl_khr_3d_image_writes"),
            "__opencl_c_images" => self.image_support = true,
            feature if feature.starts_with("__opencl_c_") => {
                return Some(self.assuming(&[feature]));
            }
            _ if name.starts_with("cl_") || name.starts_with("cles_") => {
                self.extensions.insert(name);
            }
            _ => return None,
        }
        Some(self)
    }
}
