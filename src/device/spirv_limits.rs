//! Derives the version and extensions of SPIR-V that a device accepts from what it reports, so that
//! llvm-spirv (the *translator*) can be held to them.

use std::collections::BTreeSet;

use super::Device;
use crate::Version;
use crate::spirv::Extension::{self, *};

/// What a translator may put into a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpirvLimits {
    /// The highest version of SPIR-V.
    pub max_version: Version,
    /// The extensions of SPIR-V.
    pub extensions: AllowedExtensions,
}

/// The SPIR-V extensions that a translator may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AllowedExtensions {
    /// Every extension that the translator knows.
    Any,
    /// These and no others.
    Only(BTreeSet<Extension>),
}

/// A device that has all the OpenCL extensions on the left accepts the SPIR-V extension on the
/// right. From Khronos's OpenCL SPIR-V environment specification and the extensions' own texts.
const BY_EXTENSION: &[(&[&str], Extension)] = &[
    (&["cl_khr_spirv_no_integer_wrap_decoration"], SpvKhrNoIntegerWrapDecoration),
    (&["cl_khr_spirv_linkonce_odr"], SpvKhrLinkonceOdr),
    (&["cl_khr_extended_bit_ops"], SpvKhrBitInstructions),
    (&["cl_khr_integer_dot_product"], SpvKhrIntegerDotProduct),
    (&["cl_khr_expect_assume"], SpvKhrExpectAssume),
    (&["cl_khr_subgroup_rotate"], SpvKhrSubgroupRotate),
    (&["cl_khr_work_group_uniform_arithmetic"], SpvKhrUniformGroupInstructions),
    (&["cl_khr_kernel_clock"], SpvKhrShaderClock),
    (&["cl_ext_float_atomics"], SpvExtShaderAtomicFloatAdd),
    (&["cl_ext_float_atomics"], SpvExtShaderAtomicFloatMinMax),
    (&["cl_ext_float_atomics", "cl_khr_fp16"], SpvExtShaderAtomicFloat16Add),
    (&["cl_intel_spirv_subgroups"], SpvIntelSubgroups),
    (&["cl_intel_spirv_media_block_io"], SpvIntelMediaBlockIo),
    (&["cl_intel_spirv_device_side_avc_motion_estimation"], SpvIntelDeviceSideAvcMotionEstimation),
    (&["cl_intel_bfloat16_conversions"], SpvIntelBfloat16Conversion),
    (&["cl_intel_split_work_group_barrier"], SpvIntelSplitBarrier),
    (&["cl_intel_subgroup_2d_block_io"], SpvIntel2dBlockIo),
    (&["cl_intel_subgroup_buffer_prefetch"], SpvIntelSubgroupBufferPrefetch),
    (&["cl_intel_subgroup_matrix_multiply_accumulate"], SpvIntelSubgroupMatrixMultiplyAccumulate),
    (
        &["cl_intel_subgroup_matrix_multiply_accumulate_tf32"],
        SpvIntelSubgroupMatrixMultiplyAccumulate,
    ),
    (&["cl_intel_subgroup_matrix_multiply_accumulate_tf32"], SpvIntelTensorFloat32Conversion),
];

const CORE_IN_OPENCL_3_1: [Extension; 3] =
    [SpvKhrBitInstructions, SpvKhrIntegerDotProduct, SpvKhrSubgroupRotate];

impl Device {
    /// The SPIR-V that the device takes, or `None` if it lists no version of SPIR-V.
    pub fn spirv_limits(&self) -> Option<SpirvLimits> {
        let listed =
            BY_EXTENSION.iter().filter(|(needed, _)| needed.iter().all(|name| self.has(name)));
        let core = CORE_IN_OPENCL_3_1.into_iter().filter(|_| self.version >= Version::new(3, 1));
        let extensions = listed.map(|&(_, extension)| extension).chain(core).collect();
        Some(SpirvLimits {
            max_version: self.spirv_version?,
            extensions: AllowedExtensions::Only(extensions),
        })
    }
}
