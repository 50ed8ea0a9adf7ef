//! The clang arguments that make a kernel see exactly its device's version, extensions and
//! features. By default, clang enables every extension that it knows for a SPIR target.

use std::collections::BTreeSet;

use crate::device::Device;
use crate::{ClStd, Version};

/// The extensions whose functions are part of OpenCL C 3.1. Clang declares them by these names.
const CORE_IN_3_1: [&str; 6] = [
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
];

/// Feature macros under which clang declares the parts of an extension.
struct Family {
    /// The extensions that must all be there.
    needs: &'static [&'static str],
    /// What the macros' names start with, after `__opencl_c_`.
    stem: &'static str,
    ends: &'static [&'static str],
}

const ATOMICS: &[&str] =
    &["global_atomic_add", "local_atomic_add", "global_atomic_min_max", "local_atomic_min_max"];

#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    Family { needs: &["cl_khr_integer_dot_product"], stem: "integer_dot_product_input_", ends: &["4x8bit", "4x8bit_packed"] },
    Family { needs: &["cl_khr_kernel_clock"], stem: "kernel_clock_scope_", ends: &["device", "work_group", "sub_group"] },
    Family { needs: &["cl_ext_float_atomics"], stem: "ext_fp32_", ends: ATOMICS },
    Family { needs: &["cl_ext_float_atomics", "cl_khr_fp64"], stem: "ext_fp64_", ends: ATOMICS },
    Family { needs: &["cl_ext_float_atomics", "cl_khr_fp16"], stem: "ext_fp16_", ends: ATOMICS },
    Family { needs: &["cl_ext_float_atomics", "cl_khr_fp16"], stem: "ext_fp16_", ends: &["global_atomic_load_store", "local_atomic_load_store"] },
    Family { needs: &["cl_ext_image_raw10_raw12"], stem: "ext_image_raw10", ends: &["_raw12"] },
    Family { needs: &["cl_ext_image_unorm_int_2_101010"], stem: "ext_image_unorm_int_2", ends: &["_101010"] },
    Family { needs: &["cl_ext_image_unsigned_10x6_12x4_14x2"], stem: "ext_image_unsigned_10x6", ends: &["_12x4_14x2"] },
];

/// Clang's arguments for the macros and built-in functions of a device.
pub(super) fn args(device: &Device, language: ClStd) -> Vec<String> {
    let mut names: BTreeSet<_> = device.extensions.iter().map(String::as_str).collect();
    if language == ClStd::Cl31 {
        names.extend(CORE_IN_3_1);
    }
    let parts = extension_parts(device, &names, language);
    names.extend(parts.iter().map(String::as_str));
    if language.version() >= Version::new(3, 0) {
        names.extend(device.opencl_c_features());
        if !device.image_support {
            // Clang refuses the extension without its feature.
            names.remove("cl_khr_3d_image_writes");
        }
    }
    let switches = names.iter().fold("-cl-ext=-all".to_owned(), |list, name| list + ",+" + name);
    let Version { major, minor } = device.version;
    let mut args = vec![
        "-Xclang".into(),
        switches,
        // Under these two macros, clang's header turns on extensions that -cl-ext cannot reach.
        "-U__SPIR__".into(),
        "-U__SPIRV__".into(),
        format!("-D__OPENCL_VERSION__={major}{minor}0"),
        if device.image_support { "-D__IMAGE_SUPPORT__" } else { "-U__IMAGE_SUPPORT__" }.into(),
    ];
    if device.version >= Version::new(3, 1) {
        args.push("-DCL_VERSION_3_1=310".into());
    }
    // -cl-ext defines only the names that clang knows.
    args.extend(names.iter().map(|name| format!("-D{name}")));
    args
}

/// The feature macros for the optional parts of the device's extensions. If the device lists any of
/// an extension's macros, it gets only those. Otherwise its parts are unknown, so it gets all.
fn extension_parts(device: &Device, extensions: &BTreeSet<&str>, language: ClStd) -> Vec<String> {
    let is_present = |family: &&Family| {
        // Atomic floats are built on the atomic types of OpenCL C 2.0.
        let has_types =
            family.needs[0] != "cl_ext_float_atomics" || language.version() >= Version::new(2, 0);
        has_types && family.needs.iter().all(|name| extensions.contains(name))
    };
    let macros = |family: &'static Family| {
        family.ends.iter().map(move |end| format!("__opencl_c_{}{end}", family.stem))
    };
    let is_listed = |name: &String| device.features.contains(name);
    let mut parts = Vec::new();
    for family in FAMILIES.iter().filter(is_present) {
        let relatives = FAMILIES.iter().filter(|other| other.needs[0] == family.needs[0]);
        let is_settled = relatives.flat_map(macros).any(|name| is_listed(&name));
        parts.extend(macros(family).filter(|name| !is_settled || is_listed(name)));
    }
    parts
}
