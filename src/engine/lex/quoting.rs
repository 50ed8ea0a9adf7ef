//! The rules for blanks, quotes and backslashes. A runtime's profile states them by these names.

#![allow(dead_code, reason = "only profiles choose some rules, and the build script uses few")]

use crate::engine::table::row::Kind;

/// How a string is split into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    any(feature = "profiles", not(library)),
    derive(serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Quoting {
    pub blanks: Blanks,
    pub double: DoubleQuotes,
    pub single: SingleQuotes,
    pub backslash: Backslash,
    pub empty_words: EmptyWords,
    /// A quote left open is closed by the end of the string.
    pub end_closes_quote: bool,
    /// Blanks before a macro's name are skipped, as a preprocessor would.
    pub trims_macros: bool,
}

/// What separates words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(feature = "profiles", not(library)), derive(serde::Deserialize))]
pub(crate) enum Blanks {
    Any,
    Nothing,
    Space,
    SpaceAndTab,
    /// Any blank. Quotes protect only spaces, so another blank inside them cuts the word short.
    AnyEvenInQuotes,
}

/// Where double quotes group; elsewhere they are text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(feature = "profiles", not(library)), derive(serde::Deserialize))]
pub(crate) enum DoubleQuotes {
    Anywhere,
    /// Anywhere in a text, path or macro, but not in an option's name or a keyword.
    InValues,
    /// What is between them is a word of its own.
    Separate,
    /// They group anywhere, and each leaves a space behind.
    BecomeSpaces,
    RoundWholeText,
    RoundWholePath,
    Nowhere,
}

/// Where single quotes group; elsewhere they are text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(feature = "profiles", not(library)), derive(serde::Deserialize))]
pub(crate) enum SingleQuotes {
    Anywhere,
    AtStartOfValue,
    Nowhere,
}

/// What a backslash does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(feature = "profiles", not(library)), derive(serde::Deserialize))]
pub(crate) enum Backslash {
    Text,
    /// Text, so that Windows paths survive, except where only an escape makes sense: before a
    /// quote in a macro, and before a space that would leave a stray word.
    TextUnlessNeeded,
    /// Escapes a double quote, a backslash or a separator.
    Escapes,
    /// Escapes only a double quote, and a single one where those group.
    EscapesQuotes,
    /// Escapes only a space, of which the runtime adds one at the end of the string.
    EscapesSpaces,
}

/// What `""` on its own is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(any(feature = "profiles", not(library)), derive(serde::Deserialize))]
pub(crate) enum EmptyWords {
    Kept,
    Dropped,
    /// The rest of the string is not read.
    EndString,
}

impl Quoting {
    /// The reading that gives what the author of a string meant.
    pub(crate) const DEFAULT: Self = Self {
        blanks: Blanks::Any,
        double: DoubleQuotes::Anywhere,
        single: SingleQuotes::AtStartOfValue,
        backslash: Backslash::TextUnlessNeeded,
        end_closes_quote: false,
        empty_words: EmptyWords::Kept,
        trims_macros: false,
    };

    /// For a word that is already split.
    pub(crate) const NONE: Self = Self {
        blanks: Blanks::Nothing,
        double: DoubleQuotes::Nowhere,
        single: SingleQuotes::Nowhere,
        backslash: Backslash::Text,
        ..Self::DEFAULT
    };

    /// Inlined, the comparison would be made ahead of each loop that may need it.
    #[inline(never)]
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::DEFAULT
    }

    #[inline(always)]
    pub(crate) fn separates(&self, byte: u8) -> bool {
        is_blank(byte)
            && match self.blanks {
                Blanks::Any | Blanks::AnyEvenInQuotes => true,
                Blanks::Nothing => false,
                Blanks::SpaceAndTab => matches!(byte, b' ' | b'\t'),
                Blanks::Space => byte == b' ',
            }
    }
}

/// White space as C's `isspace` has it, which unlike Rust's includes the vertical tab.
#[inline(always)]
pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

/// What a stretch of a word is, as far as quoting cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Name,
    Keyword,
    Text,
    Path,
    Macro,
}

impl Role {
    #[inline]
    pub(crate) fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Name => Self::Name,
            Kind::Text => Self::Text,
            Kind::Path => Self::Path,
            Kind::Macro => Self::Macro,
            _ => Self::Keyword,
        }
    }
}
