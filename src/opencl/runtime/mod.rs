//! The runtimes that have a profile.

mod macros;
mod profiles;
mod rules;
pub(super) mod spelling;
mod vet;

use std::fmt;
use std::str::FromStr;

use profiles::Profile;

use crate::engine::{Code, Kind, Quoted, Quoting};
use crate::{ClStd, OptionId, Parser, Stage, Version};

/// An OpenCL implementation. `Display` and `FromStr` use names such as `intel-cpu` and
/// `khronos:1.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Runtime {
    /// AMD's ROCm.
    Amd,
    /// NVIDIA's driver.
    Nvidia,
    /// PoCL on a CPU.
    Pocl,
    /// Intel's runtime for CPUs.
    IntelCpu,
    /// Only what every conformant runtime of this OpenCL version must take.
    Khronos(Version),
}

/// How far a runtime takes an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// Not at all.
    Never,
    /// Only together with certain other options.
    WithOthers,
    /// Even on its own.
    Always,
}

/// `CL_BUILD_PROGRAM_FAILURE` and its kin, for each stage.
pub(crate) const BUILD_FAILURES: [i32; 3] = [-11, -15, -17];

const OPENCL_VERSIONS: [(u8, u8); 8] =
    [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)];

impl Runtime {
    /// The real runtimes.
    pub const MEASURED: [Self; 4] = [Self::Amd, Self::Nvidia, Self::Pocl, Self::IntelCpu];

    /// The real runtimes, and the specification of OpenCL 3.0.
    pub const ALL: [Self; 5] =
        [Self::Amd, Self::Nvidia, Self::Pocl, Self::IntelCpu, Self::Khronos(Version::new(3, 0))];

    fn profile(self) -> &'static Profile {
        match self {
            Self::Amd => &profiles::AMD,
            Self::Nvidia => &profiles::NVIDIA,
            Self::Pocl => &profiles::POCL,
            Self::IntelCpu => &profiles::INTEL_CPU,
            Self::Khronos(_) => &profiles::KHRONOS,
        }
    }

    /// What the profile rests on: the version that was measured, or the document.
    pub fn evidence(self) -> &'static str {
        self.profile().evidence
    }

    /// The language that it compiles when `-cl-std` is not given.
    pub fn default_language(self) -> ClStd {
        match self {
            Self::Khronos(Version { major: 1, minor: 0 }) => ClStd::Cl10,
            Self::Khronos(Version { major: 1, minor: 1 }) => ClStd::Cl11,
            _ => self.profile().default_language,
        }
    }

    /// What it returns when it refuses the options of a stage.
    pub fn cl_error(self, stage: Stage) -> i32 {
        self.profile().cl_errors[stage as usize]
    }

    /// Whether it takes the option at a stage, with some value.
    pub fn support(self, option: OptionId, stage: Stage) -> Support {
        let info = option.info();
        let values = match info.kind {
            Kind::Flag => vec![String::new()],
            Kind::Choice(choices) => choices.iter().map(|choice| choice.name.into()).collect(),
            Kind::Int { max, .. } => vec![max.to_string()],
            _ => ["x", "1"]
                .into_iter()
                .chain(self.listed_values(option, stage))
                .map(Into::into)
                .collect(),
        };
        let parser = Parser::new().stage(stage).runtime(self);
        let try_value =
            |value: &String| match parser.parse(&format!("{option}{}{value}", info.separator())) {
                Ok(_) => Support::Always,
                Err(error) if error.diagnostics()[0].code == Code::Conflict => Support::WithOthers,
                Err(_) => Support::Never,
            };
        values.iter().map(try_value).max().unwrap_or(Support::Never)
    }

    pub(crate) fn quoting(self) -> Quoting {
        self.profile().quoting
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Khronos(version) if !Self::ALL.contains(self) => {
                f.pad(&format!("khronos:{version}"))
            }
            _ => f.pad(self.profile().name),
        }
    }
}

impl FromStr for Runtime {
    type Err = UnknownRuntime;

    fn from_str(name: &str) -> Result<Self, UnknownRuntime> {
        let version = name.strip_prefix("khronos:").and_then(Version::parse);
        let version = version.filter(|v| OPENCL_VERSIONS.contains(&(v.major, v.minor)));
        let named = Self::ALL.into_iter().find(|runtime| runtime.profile().name == name);
        named.or(version.map(Self::Khronos)).ok_or_else(|| UnknownRuntime(name.into()))
    }
}

/// A name that is no [`Runtime`]'s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRuntime(String);

impl fmt::Display for UnknownRuntime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Runtime::ALL.map(|runtime| runtime.profile().name).join(", ");
        write!(f, "{} is not one of {names}, or khronos:VERSION from 1.0 to 3.1", Quoted(&self.0))
    }
}

impl std::error::Error for UnknownRuntime {}
