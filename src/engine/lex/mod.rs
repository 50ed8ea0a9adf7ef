//! From bytes to tokens.
//!
//! `words` finds where each word of the `input` starts and ends. Most words are plain, and are used
//! where they lie. One with a quote or a backslash goes through the `decoder`, under a dialect's
//! `quoting`. Then `tokens` looks the word up in the table and pairs it with its value. The
//! `shortcut` does all that at once for the commonest tokens.

pub(crate) mod decoder;
pub(crate) mod dialect;
pub(crate) mod input;
pub(crate) mod quoting;
pub(crate) mod scan;
pub(crate) mod shortcut;
pub(crate) mod text;
pub(crate) mod tokens;
mod words;
