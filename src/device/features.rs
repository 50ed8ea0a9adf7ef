//! Works out which optional features of OpenCL C 3.0 a device has. A device file need not list
//! them, so some are derived from its other keys, and the rest stay *open*: neither known nor ruled
//! out.

use std::collections::BTreeSet;

use super::Device;
use crate::Version;

const IMAGES: &str = "__opencl_c_images";
const FP64: &str = "__opencl_c_fp64";
const WRITES_3D: &str = "__opencl_c_3d_image_writes";
const SUB_GROUPS: &str = "__opencl_c_subgroups";
const GENERIC: &str = "__opencl_c_generic_address_space";
const GLOBALS: &str = "__opencl_c_program_scope_global_variables";

/// Pairs of a feature and one that it builds on. Clang refuses the first without the second.
const PREREQUISITES: &[(&str, &str)] = &[
    ("__opencl_c_read_write_images", IMAGES),
    ("__opencl_c_pipes", GENERIC),
    ("__opencl_c_device_enqueue", GENERIC),
    ("__opencl_c_device_enqueue", GLOBALS),
];

/// The features that can stay open when a device file has no list of features. Each comes before
/// those that it builds on.
const OPTIONAL: [&str; 11] = [
    "__opencl_c_device_enqueue",
    "__opencl_c_pipes",
    GENERIC,
    GLOBALS,
    "__opencl_c_read_write_images",
    SUB_GROUPS,
    "__opencl_c_work_group_collective_functions",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_order_acq_rel",
];

impl Device {
    /// The OpenCL C 3.0 features: those listed, and those that follow from the device's extensions
    /// and other properties. Where the two disagree, the extensions and image support win.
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
        if self.sub_groups == Some(true)
            || self.version >= Version::new(3, 1)
            || self.extensions.iter().any(|name| name.starts_with("cl_khr_subgroup"))
        {
            features.insert(SUB_GROUPS);
        }
        for (feature, needed) in PREREQUISITES {
            if !features.contains(needed) {
                features.remove(feature);
            }
        }
        features
    }

    /// The optional features that the device file neither grants nor rules out, each before those
    /// that it builds on. There are none if the file has a list of features, even an empty one.
    pub fn open_features(&self) -> Vec<&'static str> {
        if self.lists_features {
            return Vec::new();
        }
        let (granted, at_most) = (self.opencl_c_features(), self.assuming(&OPTIONAL));
        let possible = at_most.opencl_c_features();
        let is_open = |feature: &&str| {
            let is_denied = *feature == SUB_GROUPS && self.sub_groups == Some(false);
            possible.contains(feature) && !granted.contains(feature) && !is_denied
        };
        OPTIONAL.into_iter().filter(is_open).collect()
    }

    /// The device with these features too, and with the ones that they build on.
    pub fn assuming(&self, features: &[&str]) -> Self {
        let needed = PREREQUISITES.iter().filter(|(feature, _)| features.contains(feature));
        let added = features.iter().chain(needed.map(|(_, needed)| needed));
        let mut device = self.clone();
        device.features.extend(added.map(|&feature| feature.into()));
        device
    }
}
