//! Finds the string that means the same on one runtime.
//!
//! Nothing here knows any runtime's rules. The string is cut into items, one for each option;
//! `search` tries spellings and omissions, and the runtime's profile judges each of them.

mod change;
mod item;
mod search;
mod spellings;

use std::cell::LazyCell;
use std::fmt;

pub use change::{Change, Omission};
use item::Item;
use search::Search;

use super::rejoin::rejoin;
use super::verdict::{verdict, whole_reading};
use super::{Runtime, Verdict};
use crate::{OptionId, Options, Parser, Stage, Unknown};

/// Translates option strings for a runtime.
///
/// A translation respells quotes and escapes, uses the standard's name for a vendor's, and leaves
/// out options that cannot change a kernel's results. It changes nothing else.
///
/// ```
/// use clopts::portability::{Runtime, Translator};
///
/// let text = r#"-DT="unsigned int" -O0 -save-temps"#;
/// let translation = Translator::new().translate(text, Runtime::Nvidia).unwrap();
/// assert_eq!(translation.text, br#"-DT="unsigned int" -cl-opt-disable"#);
/// assert_eq!(translation.changes.len(), 2);
///
/// // On AMD these quotes make a string literal, which NVIDIA spells in another way.
/// let from_amd = Translator::new().written_for(Runtime::Amd);
/// let translation = from_amd.translate(r#"-DS="text""#, Runtime::Nvidia).unwrap();
/// assert_eq!(translation.text, br#"-D 'S="text"'"#);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Translator {
    stage: Stage,
    written_for: Option<Runtime>,
}

/// A string for one runtime, and how it differs from the original.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    /// The string. It is the original if the runtime reads that as it was meant.
    pub text: Vec<u8>,
    /// What was changed, in the order of the original.
    pub changes: Vec<Change>,
    /// What the reader should know besides, in sentences.
    pub notes: Vec<String>,
}

impl Translation {
    fn after_rejoining(mut self) -> Self {
        self.changes.insert(0, Change::Rejoined);
        self
    }
}

/// Why no string means the same on the runtime. `Display` gives the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoTranslation(String);

impl fmt::Display for NoTranslation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NoTranslation {}

impl Translator {
    /// For the build stage, taking the default reading of a string as what was meant.
    pub const fn new() -> Self {
        Self { stage: Stage::Build, written_for: None }
    }

    /// Translates the options of this call.
    pub const fn stage(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    /// Takes this runtime's reading of a string as what was meant.
    pub const fn written_for(self, runtime: Runtime) -> Self {
        Self { written_for: Some(runtime), ..self }
    }

    /// What `runtime` does with the string as it is.
    pub fn verdict(self, text: impl AsRef<[u8]>, runtime: Runtime) -> Verdict {
        let text = text.as_ref();
        let meant = self.author().parse_bytes(text).ok();
        verdict(self.parser().runtime(runtime), text, meant.as_ref())
    }

    /// The string that means on `to` what `text` was meant to.
    pub fn translate(
        self,
        text: impl AsRef<[u8]>,
        to: Runtime,
    ) -> Result<Translation, NoTranslation> {
        self.translate_each(text.as_ref(), &[to]).remove(0)
    }

    /// The same for each of several runtimes, working out only once what was meant.
    pub(super) fn translate_each(
        self,
        text: &[u8],
        runtimes: &[Runtime],
    ) -> Vec<Result<Translation, NoTranslation>> {
        if let Some(mended) = self.rejoined(text) {
            let outcomes = self.translate_each(&mended, runtimes).into_iter();
            return outcomes.map(|outcome| outcome.map(Translation::after_rejoining)).collect();
        }
        let meaning = LazyCell::new(|| self.meaning(text));
        // Where the default reading refuses the string, a runtime that takes it is believed.
        let is_in_doubt = self.written_for.is_none() && self.author().parse_bytes(text).is_err();
        let translate = |&to: &Runtime| {
            if is_in_doubt && let Some(own) = whole_reading(self.parser().runtime(to), text) {
                return self.translate_as(text, &own, to);
            }
            let (meant, guess) = meaning.as_ref().map_err(Clone::clone)?;
            let mut translation = self.translate_as(text, meant, to)?;
            let note = |runtime| format!("{runtime}'s reading is taken as what was meant");
            translation.notes.extend(guess.map(note));
            Ok(translation)
        };
        runtimes.iter().map(translate).collect()
    }

    fn translate_as(
        self,
        text: &[u8],
        meant: &Options<'_>,
        to: Runtime,
    ) -> Result<Translation, NoTranslation> {
        let mut translation = match verdict(self.parser().runtime(to), text, Some(meant)) {
            Verdict::Accepted => Translation { text: text.into(), ..Translation::default() },
            _ => Search::new(self.stage, &[to]).translate(text, Item::all_of(text, meant))?,
        };
        translation.notes.extend(self.language_note(meant, to));
        Ok(translation)
    }

    /// The string in the spelling that the most runtimes take, for one that has no profile.
    ///
    /// Options that some known runtime refuses are left out where they cannot change results, and
    /// all others stay, unknown ones too. There is none for a string that cannot be read.
    pub fn safest_spelling(self, text: impl AsRef<[u8]>) -> Option<Translation> {
        let text = text.as_ref();
        if let Some(mended) = self.rejoined(text) {
            return self.safest_spelling(mended).map(Translation::after_rejoining);
        }
        let meant = self.author().unknown(Unknown::HandBack).parse_bytes(text).ok()?;
        Some(Search::new(self.stage, Runtime::CURRENT).safest(text, Item::all_of(text, &meant)))
    }

    fn parser(self) -> Parser {
        Parser::new().stage(self.stage)
    }

    /// The parser that reads a string as it was meant.
    fn author(self) -> Parser {
        self.written_for.map_or(self.parser(), |runtime| self.parser().runtime(runtime))
    }

    /// The string with quotes round a value that fell apart without them, if that is its only
    /// fault. No runtime takes such a string, so it has no other meaning.
    fn rejoined(self, text: &[u8]) -> Option<Vec<u8>> {
        let is_readable = |text: &[u8]| self.author().parse_bytes(text).is_ok();
        if is_readable(text) { None } else { rejoin(text, self.stage).filter(|it| is_readable(it)) }
    }

    /// What was meant. If the default reading refuses the string, that is what the runtimes that
    /// accept it agree on, and one of them is returned too.
    fn meaning(self, text: &[u8]) -> Result<(Options<'_>, Option<Runtime>), NoTranslation> {
        let cause = match self.author().parse_bytes(text) {
            Ok(meant) => return Ok((meant, None)),
            Err(error) => error.diagnostics()[0].to_string(),
        };
        if let Some(author) = self.written_for {
            return Err(NoTranslation(format!("the string is wrong on {author} too: {cause}")));
        }
        let read = |runtime| Some((whole_reading(self.parser().runtime(runtime), text)?, runtime));
        let mut readings = Runtime::MEASURED.iter().copied().filter_map(read);
        let Some((meant, first)) = readings.next() else {
            return Err(NoTranslation(format!("the string is wrong in itself: {cause}")));
        };
        match readings.find(|(other, _)| !meant.differences_in_intent(other).is_empty()) {
            Some((_, second)) => Err(NoTranslation(format!(
                "{first} and {second} read the string in different ways; say which it was \
                 written for"
            ))),
            None => Ok((meant, Some(first))),
        }
    }

    /// The default language is no part of the string, so it earns a note and no change.
    fn language_note(self, meant: &Options<'_>, to: Runtime) -> Option<String> {
        let from = self.written_for.filter(|_| self.stage != Stage::Link)?;
        let (before, after) = (from.default_language(), to.default_language());
        (before != after && !meant.is_given(OptionId::ClStd)).then(|| {
            format!("without -cl-std the language is {before} on {from}, but {after} on {to}")
        })
    }
}
