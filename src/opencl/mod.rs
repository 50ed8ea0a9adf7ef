//! The table of the standard's and every vendor's options, and how each runtime reads it.

mod reading;
pub(crate) mod runtime;
mod warnings;

use crate::standard::{Stage, Version};
use runtime::Runtime;

include!(concat!(env!("OUT_DIR"), "/options.def.rs"));

/// The runtime that a parser reads as, if not as the string's author meant it.
type Reading = Option<Runtime>;

impl Parser {
    /// Splits, accepts and refuses as this runtime does, and returns its error codes.
    pub const fn runtime(self, runtime: Runtime) -> Self {
        Self { reading: Some(runtime), ..self }
    }
}

impl Options<'_> {
    /// What the two authors wanted differently, which is less than [`diff`](Self::diff) finds.
    pub(crate) fn differences_in_intent(&self, other: &Options<'_>) -> Vec<Difference> {
        self.call().differences_in_intent(other.call(), OptionId::ALL, Bucket::ALL)
    }
}

impl Stage {
    /// Whether the option is legal at this stage.
    pub fn takes(self, option: OptionId) -> bool {
        self.allows(option.info())
    }
}

impl ClStd {
    /// The version of OpenCL C that this language is, or that C++ for OpenCL builds on.
    pub fn version(self) -> Version {
        match self {
            Self::Cl10 => Version::new(1, 0),
            Self::Cl11 => Version::new(1, 1),
            Self::Cl12 => Version::new(1, 2),
            Self::Cl20 | Self::Cpp | Self::Cpp10 => Version::new(2, 0),
            Self::Cl30 | Self::Cpp2021 => Version::new(3, 0),
            Self::Cl31 => Version::new(3, 1),
        }
    }
}
