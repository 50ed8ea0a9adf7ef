//! The changes that a translation makes.

use std::fmt;

use crate::engine::{Droppable, Quoted};

/// One change to a string. `Display` gives it as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// An option is spelled in another way.
    Respelled {
        /// The option in the original.
        written: Vec<u8>,
        /// The option in the translation.
        replacement: Vec<u8>,
    },
    /// An option is left out.
    LeftOut {
        /// The option in the original.
        written: Vec<u8>,
        /// Why that cannot change a kernel's results.
        reason: Omission,
    },
    /// A path or a macro that was split at its spaces got the quotes that it lacked.
    Rejoined,
    /// Tabs, line breaks, runs of spaces or empty words between options became single spaces.
    Separators,
    /// The options that make a library were moved to the front.
    Order,
}

/// Why an option may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// The table says that it is of this harmless kind.
    Droppable(Droppable),
    /// The string means the same without it, usually because a later option replaces it.
    NoEffect,
    /// It says how to read source, but was given to a link.
    AlreadyCompiled,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Respelled { written, replacement } => {
                write!(f, "{} becomes {}", Quoted(written), Quoted(replacement))
            }
            Self::LeftOut { written, reason } => {
                write!(f, "{} is left out: {reason}", Quoted(written))
            }
            Self::Rejoined => f.write_str("a value that was split at its spaces is put in quotes"),
            Self::Separators => f.write_str("single spaces separate the options"),
            Self::Order => f.write_str("the options that make a library come first"),
        }
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Droppable(kind) => kind.reason(),
            Self::NoEffect => "it has no effect in this string",
            Self::AlreadyCompiled => "at link, the source has been compiled already",
        })
    }
}
