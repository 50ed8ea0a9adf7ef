//! What each runtime takes, as data. `tools/probe.py` compares it with the real ones.

use Rule::*;

use super::BUILD_FAILURES;
use crate::OptionId::{self, *};
use crate::engine::quoting::{Backslash, Blanks, DoubleQuotes, Quoting, SingleQuotes};
use crate::{Owners, Stage, Version};

/// A runtime takes the standard's options and its owner's, as far as its rules do not object.
pub(super) struct Profile {
    pub name: &'static str,
    pub evidence: &'static str,
    pub quoting: Quoting,
    /// For build, compile and link.
    pub cl_errors: [i32; 3],
    pub default_language: crate::ClStd,
    pub owners: Owners,
    /// Whether it takes compile options at link too.
    pub lenient_link: bool,
    pub rules: &'static [(&'static [Stage], Rule)],
}

#[derive(PartialEq)]
pub(super) enum Rule {
    /// It takes these other vendors' options too.
    Also(&'static [OptionId]),
    /// It refuses these, for this reason.
    Refuses(&'static [OptionId], &'static str),
    /// It takes these, but its compiler then fails.
    Fails(&'static [OptionId]),
    /// Its compiler fails if the option is given again with another value.
    OneValue(OptionId),
    /// After a blank that is no space, it hands a word to clang unread: so these fail there, and
    /// so does a value in the next word.
    UnreadAfterBlank(&'static [OptionId]),
    /// A backslash at the end of a macro joins the next definition to it.
    JoinsMacroLines,
    /// Defining a macro again earns no warning, and so does not fail under `-Werror`.
    RedefinesQuietly,
    /// Quotes cannot hold the spaces of a macro.
    NoQuotedMacros,
    /// It refuses the words that start like this.
    RefusesSpelling(&'static str),
    /// It takes just these values, spelled just so.
    Values(OptionId, &'static [&'static str]),
    /// It takes these only when the other has come before them.
    After(&'static [OptionId], OptionId),
    /// It takes the option only together with the other, in either order.
    With(OptionId, OptionId),
    /// It refuses the option when this is the language, by default or not.
    NotInLanguage(OptionId, crate::ClStd),
    /// It refuses a mix of the options for a library and for an executable.
    SeparateLinkGroups,
    /// The specification has these from this version.
    Since(&'static [OptionId], Version),
    /// The specification has each language from the version of the same number.
    LanguageUpToVersion,
    /// The specification dropped the option in this version.
    Until(OptionId, Version),
}

const ALWAYS: &[Stage] = Stage::ALL;
const COMPILING: &[Stage] = &[Stage::Build, Stage::Compile];
const LINKING: &[Stage] = &[Stage::Link];

const STANDARD_ERRORS: [i32; 3] =
    [Stage::Build.cl_error(), Stage::Compile.cl_error(), Stage::Link.cl_error()];

const LINK_MATH: &[OptionId] =
    &[DenormsAreZero, NoSignedZeros, UnsafeMathOptimizations, FiniteMathOnly, FastRelaxedMath];
const LIBRARY: &[OptionId] = &[CreateLibrary, EnableLinkOptions];

const STANDARD: &str = "it is standard, but this runtime lacks it";
const FOR_LINKING: &str = "give it to clLinkProgram";
const NO_SPIR: Rule = Refuses(&[InputLanguage, SpirStd], "it needs cl_khr_spir");

const PLAIN: Quoting = Quoting {
    blanks: Blanks::Space,
    double: DoubleQuotes::Anywhere,
    single: SingleQuotes::Nowhere,
    backslash: Backslash::Text,
    end_closes_quote: false,
    drops_empty_words: false,
    trims_macros: true,
};

pub(super) static AMD: Profile = Profile {
    name: "amd",
    evidence: "ROCm's parser (clr f9f995c), without its compiler; the error code is from its source",
    quoting: Quoting { double: DoubleQuotes::RoundWholeText, ..PLAIN },
    cl_errors: [-66, -66, -67],
    default_language: crate::ClStd::Cl12,
    owners: Owners::AMD,
    lenient_link: false,
    rules: &[
        (ALWAYS, Also(&[Help])),
        (ALWAYS, Refuses(&[NoSubgroupIfp], STANDARD)),
        (ALWAYS, NotInLanguage(UniformWorkGroupSize, crate::ClStd::Cl12)),
        (ALWAYS, Refuses(&[ShaderCompilerLibrary], "its table misspells the name")),
        (ALWAYS, RefusesSpelling("--load-")),
        (
            LINKING,
            Refuses(
                &[
                    CompilerLibrary,
                    FrontendLibrary,
                    OptimizerLibrary,
                    LinkerLibrary,
                    CodegenLibrary,
                    BackendLibrary,
                ],
                "give it to clCompileProgram",
            ),
        ),
        (LINKING, SeparateLinkGroups),
    ],
};

pub(super) static NVIDIA: Profile = Profile {
    name: "nvidia",
    evidence: "driver 580 on an H100 and an H200",
    quoting: Quoting { single: SingleQuotes::Anywhere, drops_empty_words: true, ..PLAIN },
    cl_errors: BUILD_FAILURES,
    default_language: crate::ClStd::Cl30,
    owners: Owners::NVIDIA,
    lenient_link: true,
    rules: &[
        (ALWAYS, Refuses(&[NoSubgroupIfp, UniformWorkGroupSize], STANDARD)),
        (ALWAYS, NO_SPIR),
        (
            ALWAYS,
            Values(
                ClStd,
                &["CL1.1", "CL1.2", "CL2.0", "CL3.0", "cl1.1", "cl1.2", "cl2.0", "cl3.0"],
            ),
        ),
        (ALWAYS, JoinsMacroLines),
        (ALWAYS, RedefinesQuietly),
        (COMPILING, Values(NvCstd, &["CL1.1", "CL1.2", "CL2.0", "CL3.0"])),
        (COMPILING, Refuses(LIBRARY, FOR_LINKING)),
        (LINKING, With(EnableLinkOptions, CreateLibrary)),
    ],
};

pub(super) static POCL: Profile = Profile {
    name: "pocl",
    evidence: "PoCL 7.1, CPU device",
    quoting: Quoting {
        blanks: Blanks::AnyAfterMacroOrPath,
        double: DoubleQuotes::InMacrosAndPaths,
        ..PLAIN
    },
    cl_errors: STANDARD_ERRORS,
    default_language: crate::ClStd::Cl30,
    owners: Owners::empty(),
    lenient_link: true,
    rules: &[
        (ALWAYS, Also(&[IntelNoPreraScheduling])),
        (ALWAYS, NO_SPIR),
        // Its parser knows CL2.0 too, but its CPU device does not have it.
        (ALWAYS, Values(ClStd, &["CL1.1", "CL1.2", "CL3.0"])),
        (COMPILING, OneValue(ClStd)),
        (
            ALWAYS,
            UnreadAfterBlank(&[
                DenormsAreZero,
                NoSubgroupIfp,
                IntelNoPreraScheduling,
                CreateLibrary,
                EnableLinkOptions,
            ]),
        ),
        (&[Stage::Compile], Refuses(LIBRARY, FOR_LINKING)),
        (ALWAYS, After(&[EnableLinkOptions], CreateLibrary)),
        (LINKING, After(LINK_MATH, EnableLinkOptions)),
    ],
};

pub(super) static INTEL_CPU: Profile = Profile {
    name: "intel-cpu",
    evidence: "Intel's CPU runtime 2026.2",
    quoting: Quoting {
        blanks: Blanks::SpaceAndTab,
        backslash: Backslash::Escapes,
        end_closes_quote: true,
        drops_empty_words: true,
        ..PLAIN
    },
    cl_errors: STANDARD_ERRORS,
    default_language: crate::ClStd::Cl12,
    owners: Owners::INTEL_CPU,
    lenient_link: false,
    rules: &[
        (ALWAYS, Refuses(&[StrictAliasing], "OpenCL 1.1 withdrew it")),
        (
            ALWAYS,
            Values(
                ClStd,
                &[
                    "CL1.0",
                    "CL1.1",
                    "CL1.2",
                    "CL2.0",
                    "CL3.0",
                    "CL3.1",
                    "CLC++",
                    "CLC++1.0",
                    "CLC++2021",
                ],
            ),
        ),
        (ALWAYS, Values(SpirStd, &["1.0", "1.2"])),
        (ALWAYS, Values(Triple, &["spir-unknown-unknown", "spir64-unknown-unknown"])),
        (ALWAYS, Fails(&[Coverage, ClangArg])),
        (COMPILING, Refuses(LIBRARY, FOR_LINKING)),
        (LINKING, Refuses(&[NoSubgroupIfp, UniformWorkGroupSize], "give it to clCompileProgram")),
        (
            LINKING,
            Refuses(&[NoSignedZeros], "it knows only the misspelt -cl-no-signed-zeroes there"),
        ),
    ],
};

pub(super) static KHRONOS: Profile = Profile {
    name: "khronos",
    evidence: "the OpenCL specification; nothing was measured",
    quoting: Quoting { double: DoubleQuotes::RoundWholePath, trims_macros: false, ..PLAIN },
    cl_errors: STANDARD_ERRORS,
    default_language: crate::ClStd::Cl12,
    owners: Owners::empty(),
    lenient_link: false,
    rules: &[
        (ALWAYS, NO_SPIR),
        (ALWAYS, NoQuotedMacros),
        (ALWAYS, Since(&[ClStd], Version::new(1, 1))),
        (ALWAYS, Values(ClStd, &["CL1.1", "CL1.2", "CL2.0", "CL3.0", "CL3.1"])),
        (ALWAYS, LanguageUpToVersion),
        (ALWAYS, Since(&[Fp32CorrectlyRoundedDivideSqrt, KernelArgInfo], Version::new(1, 2))),
        (ALWAYS, Since(&[DebugInfo, UniformWorkGroupSize], Version::new(2, 0))),
        (ALWAYS, Since(&[NoSubgroupIfp], Version::new(2, 1))),
        (ALWAYS, Until(StrictAliasing, Version::new(1, 1))),
        (COMPILING, Refuses(LIBRARY, FOR_LINKING)),
        (LINKING, Since(LIBRARY, Version::new(1, 2))),
        (LINKING, Since(LINK_MATH, Version::new(1, 2))),
        (LINKING, Refuses(&[UniformWorkGroupSize], "give it to clCompileProgram")),
        (LINKING, SeparateLinkGroups),
    ],
};
