//! Decodes what an installed device reports about itself, and derives its device file and the
//! runtime profile that fits it best.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::opencl::runtime::profile::{DeviceKind, release};
use crate::portability::Runtime;
use crate::{ClStd, Version};

const PLATFORM_NAME: u32 = 0x0902;
const TYPE: u32 = 0x1000;
const ADDRESS_BITS: u32 = 0x100D;
const IMAGE_SUPPORT: u32 = 0x1016;
const NAME: u32 = 0x102B;
const DRIVER_VERSION: u32 = 0x102D;
const VERSION: u32 = 0x102F;
const EXTENSIONS: u32 = 0x1030;
const C_VERSION: u32 = 0x103D;
const IL_VERSION: u32 = 0x105B;
const C_VERSIONS: u32 = 0x1066;
const C_FEATURES: u32 = 0x106F;

const TYPE_GPU: u64 = 1 << 2;

/// The size of a `cl_name_version`: a packed version, and a name of 64 bytes.
const NAME_VERSION_BYTES: usize = 68;

/// The answers of `clGetPlatformInfo` and `clGetDeviceInfo` that bear on building programs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeviceInfo {
    /// `CL_PLATFORM_NAME`.
    pub platform: String,
    /// `CL_DEVICE_NAME`.
    pub name: String,
    /// `CL_DRIVER_VERSION`.
    pub driver: String,
    /// `CL_DEVICE_VERSION`.
    pub version: String,
    /// Whether `CL_DEVICE_TYPE` includes GPU.
    pub is_gpu: bool,
    /// The versions of OpenCL C that it lists, from the oldest, as `-cl-std` spells them.
    pub languages: Vec<String>,
    /// `CL_DEVICE_ADDRESS_BITS`.
    pub address_bits: u32,
    /// `CL_DEVICE_IMAGE_SUPPORT`.
    pub image_support: bool,
    /// `CL_DEVICE_EXTENSIONS`.
    pub extensions: Vec<String>,
    /// `CL_DEVICE_IL_VERSION`.
    pub il_version: String,
    /// The names in `CL_DEVICE_OPENCL_C_FEATURES`.
    pub features: Vec<String>,
}

impl DeviceInfo {
    /// The keys that [`query`](Self::query) asks of the platform.
    pub const PLATFORM_KEYS: &[u32] = &[PLATFORM_NAME];

    /// The keys that [`query`](Self::query) asks of the device.
    pub const DEVICE_KEYS: &[u32] = &[
        TYPE,
        ADDRESS_BITS,
        IMAGE_SUPPORT,
        NAME,
        DRIVER_VERSION,
        VERSION,
        EXTENSIONS,
        C_VERSION,
        IL_VERSION,
        C_VERSIONS,
        C_FEATURES,
    ];

    /// Decodes the raw answers. Each function gives the bytes for a key, or `None` if that failed.
    pub fn query(
        platform: impl Fn(u32) -> Option<Vec<u8>>,
        device: impl Fn(u32) -> Option<Vec<u8>>,
    ) -> Self {
        let bytes = |key| device(key).unwrap_or_default();
        let number = |key| bytes(key).try_into().map_or(0, u32::from_ne_bytes);
        let mut features: Vec<_> = named_versions(&bytes(C_FEATURES)).map(|(_, n)| n).collect();
        features.sort();
        Self {
            platform: text(&platform(PLATFORM_NAME).unwrap_or_default()),
            name: text(&bytes(NAME)),
            driver: text(&bytes(DRIVER_VERSION)),
            version: text(&bytes(VERSION)),
            is_gpu: bytes(TYPE).try_into().map_or(0, u64::from_ne_bytes) & TYPE_GPU != 0,
            languages: languages(&bytes(C_VERSIONS), &text(&bytes(C_VERSION))),
            address_bits: number(ADDRESS_BITS),
            image_support: number(IMAGE_SUPPORT) != 0,
            extensions: text(&bytes(EXTENSIONS)).split_whitespace().map(Into::into).collect(),
            il_version: text(&bytes(IL_VERSION)),
            features,
        }
    }

    /// The text of its device file, for `--device-info` and `cl_offline_compiler`.
    pub fn device_file(&self) -> String {
        let mut file = String::from("# The device's answers that affect offline compilation.\n");
        let mut line = |key: &str, value: &str| {
            // The format has no escapes.
            let value = value.replace('"', "'").replace(char::is_control, " ");
            if !value.is_empty() || key == "CL_DEVICE_EXTENSIONS" {
                let _ = writeln!(file, "{key}=\"{value}\"");
            }
        };
        line("CL_DEVICE_NAME", &self.name);
        line("CL_DEVICE_VERSION", &self.version);
        line("CL_DEVICE_ADDRESS_BITS", &self.address_bits.to_string());
        line("CL_DEVICE_IMAGE_SUPPORT", if self.image_support { "1" } else { "0" });
        line("CL_DEVICE_EXTENSIONS", &self.extensions.join(" "));
        line("CL_DEVICE_IL_VERSION", &self.il_version);
        line("CL_DEVICE_OPENCL_C_FEATURES", &self.features.join(" "));
        line("CL_DEVICE_OPENCL_C_ALL_VERSIONS", &self.languages.join(" "));
        file
    }

    /// The shipped profile for this device's runtime. If none [covers](Runtime::covers) the
    /// driver's version, it is the newest profile that is older than the driver, or else the
    /// oldest.
    pub fn runtime(&self) -> Option<Runtime> {
        self.closest_of(Runtime::MEASURED)
    }

    /// As [`runtime`](Self::runtime), but chooses among the given profiles.
    pub fn closest_of(&self, runtimes: &[Runtime]) -> Option<Runtime> {
        let is_of_platform = |runtime: &Runtime| {
            let platform = &*runtime.profile().platform;
            !platform.is_empty() && self.platform.starts_with(platform)
        };
        let fit = |runtime: &Runtime| {
            let profile = runtime.profile();
            let is_earlier = release::numbers(&profile.version).le(release::numbers(&self.driver));
            let is_same_kind = profile.device.is_none_or(|kind| kind == self.kind());
            (is_same_kind, profile.covers(&self.driver), is_earlier)
        };
        // The list starts with the newest release, and `max_by_key` takes the last of equals. So
        // reversing it prefers the newest profile, and leaving it prefers the oldest.
        let mut runtimes: Vec<_> = runtimes.iter().copied().filter(is_of_platform).collect();
        if runtimes.iter().any(|runtime| fit(runtime).2) {
            runtimes.reverse();
        }
        runtimes.into_iter().max_by_key(fit)
    }

    /// The first two numbers of the driver's version, such as `7.1`.
    pub fn release(&self) -> String {
        let parts: Vec<_> = release::within(&self.driver).split('.').take(2).collect();
        parts.join(".").trim_end_matches('.').into()
    }

    pub(super) fn kind(&self) -> DeviceKind {
        if self.is_gpu { DeviceKind::Gpu } else { DeviceKind::Cpu }
    }
}

/// A C string without its NUL and the blanks round it.
fn text(bytes: &[u8]) -> String {
    let end = memchr::memchr(0, bytes).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).trim().into()
}

fn named_versions(bytes: &[u8]) -> impl Iterator<Item = (Version, String)> {
    bytes.as_chunks::<NAME_VERSION_BYTES>().0.iter().map(|[a, b, c, d, name @ ..]| {
        let packed = u32::from_ne_bytes([*a, *b, *c, *d]);
        (Version::new((packed >> 22) as u8, (packed >> 12) as u8), text(name))
    })
}

/// A device before OpenCL 3.0 states only its newest language, and takes the older ones too.
fn languages(all_versions: &[u8], newest: &str) -> Vec<String> {
    let mut versions: Vec<_> = named_versions(all_versions).map(|(version, _)| version).collect();
    if versions.is_empty() {
        let newest = newest.split_whitespace().find_map(Version::parse);
        versions.extend(ClStd::ALL.iter().map(|std| std.version()).filter(|&v| Some(v) <= newest));
    }
    versions.sort();
    versions.dedup();
    versions.iter().map(|version| format!("CL{version}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Device;

    fn name_version(major: u32, minor: u32, name: &str) -> Vec<u8> {
        let mut bytes = [&(major << 22 | minor << 12).to_ne_bytes(), name.as_bytes()].concat();
        bytes.resize(NAME_VERSION_BYTES, 0);
        bytes
    }

    #[test]
    fn the_device_file_reads_back() {
        let answer = |key| match key {
            NAME => Some(b" A \"quoted\"\nname\0".to_vec()),
            VERSION => Some(b"OpenCL 3.0 test\0".to_vec()),
            ADDRESS_BITS => Some(64_u32.to_ne_bytes().to_vec()),
            EXTENSIONS => Some(b"cl_khr_fp64   cl_khr_spir \0".to_vec()),
            C_VERSIONS => Some([name_version(3, 0, "C"), name_version(1, 2, "C")].concat()),
            C_FEATURES => Some(name_version(3, 0, "__opencl_c_pipes")),
            _ => None,
        };
        let info = DeviceInfo::query(|_| None, answer);
        assert_eq!(info.languages, ["CL1.2", "CL3.0"]);
        let device = Device::parse(&info.device_file()).unwrap();
        assert_eq!((&*device.name, device.image_support), ("A 'quoted' name", false));
        assert!(device.has("cl_khr_spir") && device.features.contains("__opencl_c_pipes"));
    }

    #[test]
    fn an_old_device_takes_every_language_up_to_its_own() {
        assert_eq!(languages(&[], "OpenCL C 1.2 (build 7)"), ["CL1.0", "CL1.1", "CL1.2"]);
    }
}
