//! Makes a kernel see exactly its device's version, extensions and features.

use std::collections::BTreeSet;

use super::Device;
use crate::{ClStd, Version};

const IMAGES: &str = "__opencl_c_images";
const FP64: &str = "__opencl_c_fp64";
const WRITES_3D: &str = "__opencl_c_3d_image_writes";
const GENERIC: &str = "__opencl_c_generic_address_space";
const GLOBALS: &str = "__opencl_c_program_scope_global_variables";

/// Clang refuses a feature without the ones that it builds on.
const PREREQUISITES: &[(&str, &str)] = &[
    ("__opencl_c_read_write_images", IMAGES),
    ("__opencl_c_pipes", GENERIC),
    ("__opencl_c_device_enqueue", GENERIC),
    ("__opencl_c_device_enqueue", GLOBALS),
];

/// The features that no other key decides. The first set only allows more code. The second brings
/// generic pointers, which change the code of any kernel.
const UNDECIDED: [&[&str]; 2] = [
    &[
        GLOBALS,
        "__opencl_c_read_write_images",
        "__opencl_c_work_group_collective_functions",
        "__opencl_c_atomic_order_acq_rel",
        "__opencl_c_atomic_order_seq_cst",
        "__opencl_c_atomic_scope_device",
        "__opencl_c_atomic_scope_all_devices",
    ],
    &[GENERIC, "__opencl_c_pipes", "__opencl_c_device_enqueue"],
];

/// The types that `cl_ext_float_atomics` can cover, and the extension that each needs besides.
const ATOMIC_TYPES: [(&str, &str); 3] =
    [("fp32", "cl_ext_float_atomics"), ("fp64", "cl_khr_fp64"), ("fp16", "cl_khr_fp16")];

impl Device {
    /// The OpenCL C 3.0 features: those listed, and those that follow from the other keys. Where
    /// the two disagree, the extensions and image support win.
    pub fn opencl_c_features(&self) -> BTreeSet<&str> {
        let mut features: BTreeSet<_> = self.features.iter().map(String::as_str).collect();
        let decided = [
            (IMAGES, self.image_support),
            (FP64, self.has("cl_khr_fp64")),
            (WRITES_3D, self.image_support && self.has("cl_khr_3d_image_writes")),
        ];
        for (feature, present) in decided {
            if present {
                features.insert(feature)
            } else {
                features.remove(feature)
            };
        }
        if self.extensions.iter().any(|name| name.starts_with("cl_khr_subgroup")) {
            features.insert("__opencl_c_subgroups");
        }
        for (feature, needed) in PREREQUISITES {
            if !features.contains(needed) {
                features.remove(feature);
            }
        }
        features
    }

    /// The device with ever more of the optional features that its file leaves open, to try for a
    /// kernel that does not compile without them. Empty if the file lists its features.
    pub fn with_more_features(&self) -> impl Iterator<Item = Self> {
        let is_open = self.features.is_empty() && self.version >= Version::new(3, 0);
        (1..=UNDECIDED.len()).filter(move |_| is_open).map(|sets| Self {
            features: UNDECIDED[..sets].concat().into_iter().map(String::from).collect(),
            ..self.clone()
        })
    }

    /// Clang's arguments for the macros and built-in functions of this device.
    pub(super) fn capability_args(&self, language: ClStd) -> Vec<String> {
        let mut names: BTreeSet<_> = self.extensions.iter().map(String::as_str).collect();
        if language.version() >= Version::new(3, 0) {
            names.extend(self.opencl_c_features());
            if !names.contains(WRITES_3D) {
                // Clang refuses the extension without its feature.
                names.remove("cl_khr_3d_image_writes");
            }
        }
        let switches =
            names.iter().fold("-cl-ext=-all".to_owned(), |list, name| list + ",+" + name);
        let Version { major, minor } = self.version;
        let mut args = vec![
            "-Xclang".into(),
            switches,
            // Under these two macros, clang's header turns on extensions that -cl-ext cannot reach.
            "-U__SPIR__".into(),
            "-U__SPIRV__".into(),
            format!("-D__OPENCL_VERSION__={major}{minor}0"),
            if self.image_support { "-D__IMAGE_SUPPORT__" } else { "-U__IMAGE_SUPPORT__" }.into(),
        ];
        // -cl-ext defines only the names that clang knows.
        let macros = names.into_iter().map(String::from).chain(self.companion_macros(language));
        args.extend(macros.collect::<BTreeSet<_>>().iter().map(|name| format!("-D{name}")));
        args
    }

    /// The macros under which clang declares the functions of two extensions. The file has no
    /// capability bits, so all that the SPIR-V extensions allow are declared.
    fn companion_macros(&self, language: ClStd) -> Vec<String> {
        let mut macros = Vec::new();
        if self.has("cl_khr_integer_dot_product") {
            let inputs = ["4x8bit", "4x8bit_packed"];
            macros.extend(
                inputs.map(|input| format!("__opencl_c_integer_dot_product_input_{input}")),
            );
        }
        let has_atomics =
            self.has("cl_ext_float_atomics") && language.version() >= Version::new(2, 0);
        let is_listed = self.features.iter().any(|name| name.starts_with("__opencl_c_ext_fp"));
        if has_atomics && !is_listed {
            for (float, _) in ATOMIC_TYPES.into_iter().filter(|(_, needed)| self.has(needed)) {
                let kinds = [
                    "global_atomic_add",
                    "local_atomic_add",
                    "global_atomic_min_max",
                    "local_atomic_min_max",
                ];
                macros.extend(kinds.map(|kind| format!("__opencl_c_ext_{float}_{kind}")));
            }
        }
        macros
    }
}
