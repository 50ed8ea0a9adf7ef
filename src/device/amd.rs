//! Parses the names of AMD GPUs, such as `gfx90a:xnack-` or `Fiji`, and decides whether code for
//! one keeps single-precision denormals or flushes them to zero.

use std::fmt;
use std::str::FromStr;

use crate::Options;
use crate::engine::escape::Quoted;
use crate::engine::suggest;

/// The processors that LLVM 15 to 23 know, without `gfx`.
const PROCESSORS: &str = "600 601 602 700 701 702 703 704 705 801 802 803 805 810 \
    900 902 904 906 908 909 90a 90c 940 941 942 950 9-generic 9-4-generic \
    1010 1011 1012 1013 1030 1031 1032 1033 1034 1035 1036 10-1-generic 10-3-generic \
    1100 1101 1102 1103 1150 1151 1152 1153 1154 1170 1171 1172 11-generic 11-7-generic \
    1200 1201 1250 1251 12-generic 12-5-generic 1310 13-generic";

/// Each processor's chip names, which older runtimes report in place of `gfxNNN`. Clang knows only
/// some of them.
const CHIPS: &[(&str, &[&str])] = &[
    ("600", &["tahiti"]),
    ("601", &["pitcairn", "verde", "capeverde"]),
    ("602", &["oland", "hainan"]),
    ("700", &["kaveri", "spectre", "spooky"]),
    ("701", &["hawaii"]),
    ("703", &["kabini", "kalindi", "mullins"]),
    ("704", &["bonaire"]),
    ("801", &["carrizo"]),
    ("802", &["iceland", "tonga"]),
    ("803", &["fiji", "baffin", "ellesmere", "polaris10", "polaris11"]),
    ("805", &["tongapro"]),
    ("810", &["stoney"]),
];

/// An AMD GPU. `FromStr` takes `gfx90a:xnack-` or a chip's name; `Display` gives clang's spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AmdTarget {
    processor: String,
    features: Vec<String>,
}

/// The setting of `AMD_GPU_FORCE_SINGLE_FP_DENORM`. `FromStr` takes the variable's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
pub enum ForceDenormals {
    /// The device reports support for denormals from gfx9 on.
    #[default]
    #[strum(serialize = "-1", serialize = "")]
    Default,
    /// The device never reports that support.
    #[strum(serialize = "0")]
    Off,
    /// The device always reports that support.
    #[strum(serialize = "1")]
    On,
}

impl AmdTarget {
    /// The processor alone, such as `gfx803`.
    pub fn cpu(&self) -> String {
        format!("gfx{}", self.processor)
    }

    /// The 8 of `gfx803`, or the 10 of `gfx1030`.
    pub(crate) fn generation(&self) -> u32 {
        let (id, generic) = (&self.processor, self.processor.split_once('-'));
        generic.map_or(&id[..id.len() - 2], |(number, _)| number).parse().unwrap_or_default()
    }

    pub(crate) fn isa_version(&self) -> &str {
        &self.processor
    }

    /// Whether single-precision denormals are kept: the family can keep them, the device reports
    /// them, and `-cl-denorms-are-zero` is absent.
    pub fn keeps_denormals(&self, options: &Options<'_>, force: ForceDenormals) -> bool {
        let reported = match force {
            ForceDenormals::Default => self.generation() >= 9,
            forced => forced == ForceDenormals::On,
        };
        self.generation() >= 8 && reported && !options.denorms_are_zero()
    }

    /// The `-mattr` feature that chose the denormal mode in the LLVM of 2016. Current LLVM ignores
    /// it.
    pub fn mattr(keeps_denormals: bool) -> &'static str {
        if keeps_denormals { "+fp32-denormals" } else { "-fp32-denormals" }
    }

    /// `-mcpu` and `-mattr` as AMD's compiler of 2016 took them, with `CI` for gfx7 and `VI` for
    /// gfx8.
    pub fn legacy_args(&self, keeps_denormals: bool) -> [String; 2] {
        let family = match self.generation() {
            7 => "CI".into(),
            8 => "VI".into(),
            _ => self.cpu(),
        };
        [format!("-mcpu={family}"), format!("-mattr={}", Self::mattr(keeps_denormals))]
    }
}

impl fmt::Display for AmdTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cpu())?;
        self.features.iter().try_for_each(|feature| write!(f, ":{feature}"))
    }
}

impl FromStr for AmdTarget {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Self, UnknownTarget> {
        Self::read(text, is_listed)
    }
}

impl AmdTarget {
    /// The GPU that a device's name stands for, if it is an AMD GPU's.
    ///
    /// A device that exists may be newer than this library, so any name of the form `gfx1234` will
    /// do, and clang decides whether it can compile for it.
    pub(crate) fn of_device(name: &str) -> Result<Option<Self>, UnknownTarget> {
        match Self::read(name, is_well_formed) {
            Err(_) if !name.starts_with("gfx") => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn read(text: &str, is_processor: fn(&str) -> bool) -> Result<Self, UnknownTarget> {
        let lower = text.trim().to_ascii_lowercase();
        let mut parts = lower.split(':');
        let name = parts.next().unwrap_or_default();
        let by_number = name.strip_prefix("gfx").filter(|id| is_processor(id));
        let by_chip = CHIPS.iter().find(|(_, chips)| chips.contains(&name)).map(|(id, _)| *id);
        let processor = by_number.or(by_chip).ok_or_else(|| UnknownTarget::processor(name))?;
        let mut features = Vec::<String>::new();
        for feature in parts {
            let is_new = |name: &&str| !features.iter().any(|earlier| earlier.starts_with(name));
            if !feature
                .strip_suffix(['+', '-'])
                .filter(is_new)
                .is_some_and(|name| has_feature(processor, name))
            {
                let expected =
                    "a feature is xnack or sramecc, once, with + or -, where the GPU has it";
                return Err(UnknownTarget(format!(
                    "gfx{processor} cannot take {}; {expected}",
                    Quoted(feature)
                )));
            }
            features.push(feature.into());
        }
        Ok(Self { processor: processor.into(), features })
    }
}

fn is_listed(processor: &str) -> bool {
    PROCESSORS.split(' ').any(|known| known == processor)
}

/// A generation and two hexadecimal digits, as in `90a`, or a family, as in `11-7-generic`.
fn is_well_formed(processor: &str) -> bool {
    let is_number = |text: &str| !text.starts_with('+') && text.parse::<u8>().is_ok();
    match processor.strip_suffix("-generic") {
        Some(family) => family.split('-').all(is_number),
        None => {
            processor.bytes().all(|byte| byte.is_ascii_hexdigit())
                && is_number(&processor[..processor.len().saturating_sub(2)])
        }
    }
}

fn has_feature(processor: &str, feature: &str) -> bool {
    let starts: &[&str] = match feature {
        "xnack" => &["801", "810", "9", "101", "10-1", "125", "12-5"],
        "sramecc" => &["906", "908", "90a", "94", "95", "9-4", "125", "12-5"],
        _ => return false,
    };
    !is_listed(processor) || starts.iter().any(|start| processor.starts_with(start))
}

/// Text that names no [`AmdTarget`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(String);

impl UnknownTarget {
    fn processor(name: &str) -> Self {
        let chips = CHIPS.iter().flat_map(|(_, chips)| chips.iter().copied());
        let help = suggest::nearest(name, chips).map(suggest::did_you_mean);
        let help = help.unwrap_or("give a name such as gfx803, gfx90a:xnack- or Fiji".into());
        Self(format!("{} is not a known AMD GPU; {help}", Quoted(name)))
    }
}

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownTarget {}
