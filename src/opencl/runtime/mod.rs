//! Reads a string as one particular runtime does.
//!
//! All that is known of a runtime is data, in its `profile`; `known` holds the shipped profiles and
//! `loaded` adds others. To read a string, the engine splits it by the profile's rules of quoting,
//! and `judge` puts each word to the profile's `rules`. What a compiler makes of a macro is worked
//! out by `definition` for its form and by `names` for its name.

pub(super) mod advice;
pub(crate) mod definition;
pub(crate) mod judge;
pub(crate) mod known;
#[cfg(feature = "profiles")]
mod loaded;
mod names;
mod naming;
pub(crate) mod ordinary;
pub(crate) mod pattern;
pub(crate) mod profile;
mod rules;
mod specification;
pub(super) mod spelling;
pub(crate) mod werror;
mod wording;

pub use known::ProfileId;
use known::shipped;
pub use naming::UnknownRuntime;
#[cfg(feature = "profiles")]
pub use profile::load::ProfileError;
use profile::{Outcome, Profile};

use crate::engine::lex::text::Encoding;
use crate::engine::{Code, Dialect, Kind, MAX_INPUT_BYTES, Problems, Quoting, Text, Unknown, pass};
use crate::standard::Call;
use crate::{ClStd, OptionId, Parser, Stage, Version};

/// An OpenCL implementation, as a profile describes it.
///
/// `Display` and `FromStr` use names such as `intel-cpu`, `pocl:3.1` and `khronos:1.2`. With the
/// `profiles` feature, `FromStr` also takes the path of a profile, which ends in `.ron`, and reads
/// that file the first time.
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
    /// Intel's runtime for GPUs.
    IntelGpu,
    /// Mesa's rusticl.
    Rusticl,
    /// The Oclgrind simulator.
    Oclgrind,
    /// An older release of one of these, or a profile that was loaded.
    Other(ProfileId),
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

impl Runtime {
    /// Every shipped profile: [`MEASURED`](Self::MEASURED), and then the specification of OpenCL 3.0.
    pub const ALL: &'static [Self] = shipped::RUNTIMES;

    /// The real runtimes: [`CURRENT`](Self::CURRENT), and then their older releases.
    pub const MEASURED: &'static [Self] = Self::ALL.split_at(Self::ALL.len() - 1).0;

    /// The newest release of each real runtime.
    pub const CURRENT: &'static [Self] = Self::ALL.split_at(shipped::CURRENT).0;

    pub(crate) fn profile(self) -> &'static Profile {
        &self.known().profile
    }

    /// The release that was measured, such as `7.1`, or the version of the specification.
    pub fn version(self) -> String {
        match self {
            Self::Khronos(version) => version.to_string(),
            _ => self.profile().version.to_string(),
        }
    }

    /// Whether the profile stands for a release, such as a device's `CL_DRIVER_VERSION`.
    pub fn covers(self, release: &str) -> bool {
        self.profile().covers(release)
    }

    /// What the profile rests on: the device that was measured, or the document.
    pub fn evidence(self) -> &'static str {
        &self.profile().evidence
    }

    /// How many strings the profile predicted rightly, and of how many, when it was tested on
    /// strings that it was not learned from.
    pub fn score(self) -> Option<(u32, u32)> {
        self.profile().score.map(|score| (score.agreed, score.strings))
    }

    /// The language that it compiles when `-cl-std` is not given.
    pub fn default_language(self) -> ClStd {
        match self {
            Self::Khronos(Version { major: 1, minor: 0 }) => ClStd::Cl10,
            Self::Khronos(Version { major: 1, minor: 1 }) => ClStd::Cl11,
            _ => self.profile().default_language.parse().unwrap_or(ClStd::Cl12),
        }
    }

    /// What it returns when it refuses the options of a stage.
    pub fn cl_error(self, stage: Stage) -> i32 {
        <[i32; 3]>::from(self.profile().refusal_codes)[stage as usize]
    }

    /// Whether it takes the option at a stage, with some value.
    pub fn support(self, option: OptionId, stage: Stage) -> Support {
        let info = option.info();
        let value = match info.kind {
            Kind::Int { max, .. } => max.to_string(),
            Kind::Macro | Kind::Path => "name".into(),
            _ => "1".into(),
        };
        let rules = self.profile().rules.iter().filter(|rule| rule.outcome == Outcome::Accepted);
        let listed = rules.flat_map(|rule| &*rule.options);
        let listed = listed.filter(|pattern| known::row_of(pattern) == Some(option.row()));
        let usual = match info.kind {
            Kind::Flag => info.name.into(),
            _ => format!("{option}{}{value}", info.separator()),
        };
        let try_text = |text: String| match Parser::new().stage(stage).runtime(self).parse(&text) {
            Ok(_) => Support::Always,
            Err(error) if error.diagnostics()[0].code == Code::Conflict => Support::WithOthers,
            Err(_) => Support::Never,
        };
        let texts = listed.map(|pattern| pattern.replace('*', "name").replace('?', &value));
        texts.chain([usual]).map(try_text).max().unwrap_or(Support::Never)
    }

    /// Fills in the values that the runtime would end up with, and returns its errors.
    pub(crate) fn read(self, call: &mut Call<'_>) -> Problems {
        let known = self.known();
        let dialect = Dialect {
            quoting: known.profile.quoting,
            absent_rows: known.absent_rows(),
            ..call.parsed.dialect
        };
        // A runtime may take words and values that the table lacks. They are kept, so that the
        // canonical form and the key have them.
        let keeps =
            if dialect.unknown == Unknown::Refuse { Unknown::HandBack } else { dialect.unknown };
        call.parsed.dialect = Dialect { unknown: keeps, is_lenient: true, ..dialect };
        call.compiler.language = Some(self.default_language().name());
        call.compiler.joins_macro_lines = known.profile.joins_macro_lines == Some(true);
        // Only the profile says what is wrong, since a runtime may take what the table would not.
        let errors = pass::read_alone(&mut call.parsed);
        if call.parsed.input.len() > MAX_INPUT_BYTES {
            return errors;
        }
        let language = call.language();
        call.compiler.reads_trigraphs = !language.starts_with("CLC++");
        judge::judge(self, call.stage, language, &call.parsed.input, &dialect)
    }
}

/// Lends a value to `read` without its quotes and escapes.
pub(crate) fn decoded<T>(text: Text<'_>, read: impl FnOnce(&[u8]) -> T) -> T {
    match text.into_parts() {
        (plain, Encoding::Plain) => read(plain),
        (written, _) => in_buffer(written.len(), text.bytes(), read),
    }
}

/// Lends at most `length` bytes to `read` as a slice, which is on the stack unless it is huge.
fn in_buffer<T>(
    length: usize,
    bytes: impl Iterator<Item = u8>,
    read: impl FnOnce(&[u8]) -> T,
) -> T {
    let mut buffer = [0; 4096];
    if length > buffer.len() {
        return read(&bytes.collect::<Vec<_>>());
    }
    let length = buffer.iter_mut().zip(bytes).map(|(slot, byte)| *slot = byte).count();
    read(&buffer[..length])
}
