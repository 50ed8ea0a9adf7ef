//! What a profile says. These types are both the format of the file and the data in memory, so the
//! build script can turn a shipped file into a `static` by printing it with `Debug`.
//!
//! docs/profiles.md describes the format for its users.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use super::Quoting;

/// The version of the format that this release writes, and the newest that it reads.
#[cfg(any(feature = "profiles", not(library)))]
pub(crate) const FORMAT: u32 = 1;

/// The most rules in one profile. It lets a reading keep a note on each without allocating.
pub(crate) const MAX_RULES: usize = 128;

/// Gives each type the trait that reads it, where profiles are read at all.
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(
            any(feature = "profiles", not(library)),
            derive(serde::Deserialize),
            serde(deny_unknown_fields)
        )]
        $item
    )*};
}

stored! {
    /// How one runtime reads option strings.
    pub(crate) struct Profile {
        pub format: u32,
        /// What `--runtime` calls it.
        pub name: Text,
        /// The release that was measured.
        pub version: Text,
        /// The first and the last release that it stands for. `7` includes every `7.x`.
        pub covers: (Text, Text),
        /// `CL_PLATFORM_NAME` starts with this.
        pub platform: Text,
        /// The kind of device, where one platform name serves two runtimes.
        pub device: Option<DeviceKind>,
        /// What it rests on, in words.
        pub evidence: Text,
        pub score: Option<Score>,
        /// What was seen but cannot be expressed, in words.
        pub unexplained: List<Text>,
        pub default_language: Text,
        /// The codes for an unknown option at build, compile and link.
        pub refusal_codes: (i32, i32, i32),
        /// How the string is split for the compiler.
        pub quoting: Quoting,
        /// How it is split for a check of the options that comes first, if that differs.
        pub first_check: Option<Quoting>,
        /// Whether a backslash at the end of a macro joins the next definition to it.
        pub joins_macro_lines: Option<bool>,
        /// Rules with a condition are tried first, in order. Of the others, the closest fit decides.
        pub rules: List<Rule>,
        /// The names that may follow `-W`, with blanks between them.
        pub warnings: Text,
        pub names: List<Names>,
        /// A Bloom filter of everything in `names`, which loading works out.
        #[cfg_attr(any(feature = "profiles", not(library)), serde(skip))]
        pub filter: List<u64>,
    }

    #[derive(Copy)]
    pub(crate) enum DeviceKind {
        Cpu,
        Gpu,
    }

    /// How well it predicted strings that it was not learned from.
    #[derive(Copy, Default)]
    pub(crate) struct Score {
        pub strings: u32,
        pub agreed: u32,
        /// The strings that it accepts although the runtime does not.
        pub false_accepts: u32,
        pub seed: u64,
    }

    /// What happens to some words or faults, in some calls.
    pub(crate) struct Rule {
        pub at: List<Call>,
        pub when: Option<Condition>,
        pub outcome: Outcome,
        /// Patterns of options. A word that no rule fits is refused.
        pub options: List<Text>,
        /// Text that the runtime finds even inside a macro or a path. A space at its end stands for
        /// the end of the word.
        pub inside_values: List<Text>,
        /// A fault that no rule names does no harm.
        pub faults: List<Fault>,
    }

    /// The same three calls as `Stage`, which the build script does not have.
    #[derive(Copy, PartialOrd, Ord, Hash)]
    pub(crate) enum Call {
        Build,
        Compile,
        Link,
    }

    #[derive(PartialOrd, Ord, Hash)]
    pub(crate) enum Condition {
        /// An earlier word fits this pattern.
        After(Text),
        /// A later word fits this pattern.
        Before(Text),
        /// Any word fits this pattern.
        With(Text),
        /// This is the language, by `-cl-std` or by default.
        Language(Text),
        /// The first check took the word for a part of the one before it.
        Unchecked,
    }

    #[derive(Copy, PartialOrd, Ord, Hash)]
    pub(crate) enum Outcome {
        Accepted,
        /// The compiler warns, so the call fails under `-Werror`.
        Warns,
        /// The call returns its refusal code.
        Refused,
        /// The call returns the code for a program that does not compile.
        Fails,
        /// The process crashes or hangs.
        Crashes,
    }

    /// Something about a string, other than which options it has, that a runtime may object to.
    #[derive(Copy, PartialOrd, Ord, Hash)]
    pub(crate) enum Fault {
        UnclosedQuote,
        /// A last word that is only an opening quote, where the end of the string closes quotes.
        LoneQuote,
        /// `-I ""`.
        EmptyDirectory,
        /// Two spaces between words.
        RunOfSpaces,
        /// `-DNAME`, with no space.
        JoinedDefinition,
        /// `-Idir`, with no space.
        JoinedDirectory,
        /// A word of one byte, with no `-I` before it.
        OneLetterWord,
        /// A definition that starts with a quote or has an odd number of them.
        QuotedDefinition,
        /// A definition that is not valid C.
        MalformedDefinition,
        /// `-DX.Y=1`.
        NameRunsIntoValue,
        LineBreakInDefinition,
        /// A quote in a macro's value that starts no valid literal.
        BrokenLiteral,
        /// A space outside ASCII in a definition.
        UnicodeSpace,
        /// A macro's name with a letter outside ASCII.
        UnicodeName,
        VariadicMacro,
        /// A second definition with another value.
        Redefinition,
        /// `-W` with a name that is not among the profile's warnings.
        UnknownWarning,
    }

    /// Macro names that the runtime treats alike.
    pub(crate) struct Names {
        pub are: List<Usage>,
        /// The languages in which that holds; every language if empty.
        pub languages: List<Text>,
        /// `NAME` or `NAME=VALUE`, with blanks between them. Defining a name with the value that is
        /// listed for it does no harm.
        pub list: Text,
    }

    /// What a runtime does with a name, and so what `-D` does to it.
    #[derive(Copy, PartialOrd, Ord, Hash)]
    pub(crate) enum Usage {
        /// It is a macro already, so another definition earns a warning.
        Predefined,
        /// The runtime defines it afterwards, so the kernel does not see the given value.
        Overridden,
        /// The runtime's header declares it, so it can only be defined as an unused identifier.
        Declared,
        /// The header needs it as it is, so any definition without parameters fails.
        Needed,
        /// The header has it before a bracket or tests for it, so one with parameters fails.
        Called,
    }
}

/// A string that is static in a shipped profile, and owned in a loaded one. A file may leave it out
/// when it is empty.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    any(feature = "profiles", not(library)),
    derive(serde::Deserialize),
    serde(from = "Option<String>")
)]
pub(crate) struct Text(pub Cow<'static, str>);

/// The same for a list.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(
    any(feature = "profiles", not(library)),
    derive(serde::Deserialize),
    serde(from = "Option<Vec<T>>")
)]
pub(crate) struct List<T: Clone + 'static>(pub Cow<'static, [T]>);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<T: Clone> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.to_owned().into())
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<Option<String>> for Text {
    fn from(text: Option<String>) -> Self {
        text.unwrap_or_default().into()
    }
}

impl<T: Clone> From<Option<Vec<T>>> for List<T> {
    fn from(items: Option<Vec<T>>) -> Self {
        Self(items.unwrap_or_default().into())
    }
}

impl<T: Clone> Default for List<T> {
    fn default() -> Self {
        Self(Cow::Borrowed(&[]))
    }
}

impl<T: Clone> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Text(Borrowed({:?}))", self.0)
    }
}

impl<T: Clone + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "List(Borrowed(&{:?}))", self.0)
    }
}
