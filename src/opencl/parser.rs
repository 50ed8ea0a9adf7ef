//! The entry points.

use super::stage::BUILD_FAILURES;
use super::{Error, Options, Owners, Stage, TABLE};
use crate::engine::input::{Input, Layer};
use crate::engine::parsed::{Dialect, Parsed, Unknown};
use crate::engine::quoting::Quoting;
use crate::engine::{Code, Diagnostics, Severity};
use crate::portability::Runtime;

/// Reads the options of `clBuildProgram` as their author meant them.
///
/// Use a [`Parser`] for another stage, or to read as one particular runtime does.
pub fn parse(text: &str) -> Result<Options<'_>, Error> {
    // Not through `Parser::parse`, so that the default settings fold away.
    Parser::new().read(Input::text(text))
}

/// How to read options.
///
/// ```
/// use clopts::{Parser, Stage};
///
/// let linker = Parser::new().stage(Stage::Link);
/// assert!(linker.parse("-create-library").unwrap().create_library());
/// assert_eq!(linker.parse("-D N=4").unwrap_err().cl_error(), -67);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Parser {
    pub(crate) stage: Stage,
    pub(crate) internal: bool,
    pub(crate) unknown: Unknown,
    pub(crate) owners: Owners,
    pub(crate) runtime: Option<Runtime>,
}

impl Default for Parser {
    fn default() -> Self {
        Self::new()
    }
}

impl Parser {
    /// For the build stage, with every vendor's options but no internal or unknown ones.
    #[inline]
    pub const fn new() -> Self {
        Self {
            stage: Stage::Build,
            internal: false,
            unknown: Unknown::Refuse,
            owners: Owners::all(),
            runtime: None,
        }
    }

    /// Reads the options of this call.
    pub const fn stage(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    /// Accepts internal options and values too.
    pub const fn internal(self, internal: bool) -> Self {
        Self { internal, ..self }
    }

    /// Accepts the standard's options and those of these vendors. The rest count as unknown.
    pub const fn owners(self, owners: Owners) -> Self {
        Self { owners, ..self }
    }

    /// Says what happens to an unknown option.
    pub const fn unknown(self, unknown: Unknown) -> Self {
        Self { unknown, ..self }
    }

    /// Splits, accepts and refuses as this runtime does, and returns its error codes.
    pub const fn runtime(self, runtime: Runtime) -> Self {
        Self { runtime: Some(runtime), ..self }
    }

    /// Reads a string.
    pub fn parse(self, text: &str) -> Result<Options<'_>, Error> {
        self.read(Input::text(text))
    }

    /// Reads a string and then each layer, so that later ones win. A quote or a missing value
    /// does not reach into the next layer. See [`Layer::from_environment`].
    pub fn parse_layers<'a>(
        self,
        text: &'a str,
        layers: &'a [Layer],
    ) -> Result<Options<'a>, Error> {
        self.read(Input::text(text).with_layers(layers))
    }

    /// Reads words that are already split. Quotes and backslashes in them are text.
    pub fn parse_words<'a>(self, words: &'a [&'a str]) -> Result<Options<'a>, Error> {
        self.read(Input::words(words))
    }

    /// Reads words that are already split, and then each layer.
    pub fn parse_words_and_layers<'a>(
        self,
        words: &'a [&'a str],
        layers: &'a [Layer],
    ) -> Result<Options<'a>, Error> {
        self.read(Input::words(words).with_layers(layers))
    }

    #[inline(always)]
    pub(crate) fn read(self, input: Input<'_>) -> Result<Options<'_>, Error> {
        let dialect = Dialect {
            quoting: self.runtime.map_or(&Quoting::DEFAULT, Runtime::quoting),
            internal: self.internal,
            unknown: self.unknown,
            foreign: self.owners.complement().rows(),
        };
        let mut options = Options { parsed: Parsed::unread(&TABLE, input, dialect), parser: self };
        let errors = match self.runtime {
            None => self.stage.read(&mut options.parsed),
            Some(runtime) => runtime.read(self.stage, &mut options.parsed),
        };
        if errors.is_empty() {
            return Ok(options);
        }
        Err(self.refuse(errors.report(Severity::Error, &options.parsed.input)))
    }

    /// The refusal for errors that were found before parsing, such as text that is not UTF-8.
    pub fn refuse(self, diagnostics: Diagnostics) -> Error {
        let only_compiler_fails = diagnostics.iter().all(|error| error.code == Code::BuildFails);
        let cl_error = match self.runtime {
            None => self.stage.cl_error(),
            Some(_) if only_compiler_fails => BUILD_FAILURES[self.stage as usize],
            Some(runtime) => runtime.cl_error(self.stage),
        };
        Error { diagnostics, cl_error }
    }
}
