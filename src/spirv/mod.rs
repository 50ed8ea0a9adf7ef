//! The options of `llvm-spirv`, read by the same engine from a second table.
//!
//! ```
//! use clopts::spirv::{self, Extension, Mode};
//!
//! let options = spirv::parse_words(&["k.bc", "--spirv-ext=+SPV_KHR_linkonce_odr"]).unwrap();
//! assert_eq!(options.mode(), Mode::ToSpirv);
//! assert_eq!(options.output_name().as_deref(), Some("k.spv"));
//! assert!(options.extension().eq([Extension::SpvKhrLinkonceOdr]));
//! ```

mod mode;
mod rules;
mod spec_const;

pub use mode::Mode;
pub use spec_const::{ModuleConstant, SpecConstant, SpecValue};

use crate::engine::input::Input;
use crate::engine::parsed::{Dialect, Parsed};
use crate::engine::private::RowSet;
use crate::engine::{Diagnostics, Severity};

include!(concat!(env!("OUT_DIR"), "/llvm-spirv.rs"));

/// An accepted command line, without the program's name. It borrows its input.
#[derive(Clone)]
pub struct Options<'a> {
    parsed: Parsed<'a, [i64; SLOTS]>,
    /// The switches that were given as false, and that the translator turns on all the same.
    forced_on: Vec<OptionId>,
}

/// Reads a command line that is one string, with its quotes.
pub fn parse(text: &str) -> Result<Options<'_>, Diagnostics> {
    read(Input::text(text))
}

/// Reads a command line that is already split.
pub fn parse_words<'a>(words: &'a [&'a str]) -> Result<Options<'a>, Diagnostics> {
    read(Input::words(words))
}

fn read(input: Input<'_>) -> Result<Options<'_>, Diagnostics> {
    let parsed = Parsed::unread(&TABLE, input, Dialect::DEFAULT);
    let mut options = Options { parsed, forced_on: Vec::new() };
    let mut errors = Parsed::read(&mut options.parsed, RowSet::EMPTY, &mut |_, _, _| None);
    options.check_spec_const_syntax(&mut errors);
    options.apply_rules(&mut errors);
    if errors.is_empty() {
        Ok(options)
    } else {
        Err(errors.report(Severity::Error, &options.parsed.input))
    }
}

impl Options<'_> {
    /// What is accepted but may not do what its author wants.
    pub fn warnings(&self) -> Diagnostics {
        let mut warnings = self.parsed().find_warnings();
        self.add_rule_warnings(&mut warnings);
        warnings.report(Severity::Warning, &self.parsed.input)
    }

    /// The shortest argument list that gives the translator the same settings.
    pub fn to_args(&self) -> Vec<String> {
        self.parsed().to_args()
    }

    /// A result that holds its own copy of the input.
    pub fn into_owned(self) -> Options<'static> {
        Options { parsed: self.parsed.into_owned(), forced_on: self.forced_on }
    }
}

impl Builder {
    /// Checks the options and writes them as an argument list for the translator.
    pub fn to_args(&self) -> Result<Vec<String>, Diagnostics> {
        self.draft.read(|words| Ok(parse_words(words)?.to_args()))?
    }
}

impl Extension {
    /// Whether every patch release of the translator for this LLVM release knows the extension.
    /// An unknown name is fatal there. Later patch releases know more.
    pub fn is_known_to(self, llvm: u32) -> bool {
        let releases = match llvm {
            ..=15 => Group::LLVM15,
            16..=18 => Group::LLVM15 | Group::LLVM19,
            19 => Group::LLVM19,
            20.. => Group::LLVM19 | Group::LATEST,
        };
        let listed = OptionId::Extension.info().kind.choices()[self as usize].groups;
        Group::from_bits_retain(listed).contains(releases)
    }
}
