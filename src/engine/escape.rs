//! Makes users' text safe to show.

use std::fmt::{self, Write};

/// Displays text with its control and invisible characters escaped, so that it cannot drive a
/// terminal or hide a mistake.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for character in self.0.chars() {
            if character.is_control() || is_invisible(character) {
                write!(f, "{}", character.escape_default())?;
            } else {
                f.write_char(character)?;
            }
        }
        Ok(())
    }
}

/// Blanks outside ASCII, zero-width characters and the controls of text direction.
pub(crate) fn is_invisible(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Displays text in a message: escaped, in backquotes, and cut short if it is long.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = first_bytes(self.0, 80);
        write!(f, "`{}{}`", Escaped(shown), if shown.len() < self.0.len() { "..." } else { "" })
    }
}

/// The longest start of `text` that fits in `limit` bytes.
pub(crate) fn first_bytes(text: &str, limit: usize) -> &str {
    (0..=limit.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The longest end of `text` that fits in `limit` bytes.
pub(crate) fn last_bytes(text: &str, limit: usize) -> &str {
    (text.len().saturating_sub(limit)..text.len()).find_map(|at| text.get(at..)).unwrap_or_default()
}
