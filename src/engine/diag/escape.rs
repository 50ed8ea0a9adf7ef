//! Makes users' text safe to show.

use std::borrow::Cow;
use std::fmt::{self, Write};

use bstr::{BStr, BString};

/// Text that is held as a string or as bytes.
pub trait AsBytes {
    /// Its bytes.
    fn text_bytes(&self) -> &[u8];
}

macro_rules! as_bytes {
    ($($text:ty),*) => {$(
        impl AsBytes for $text {
            fn text_bytes(&self) -> &[u8] {
                self[..].as_ref()
            }
        }
    )*};
}
as_bytes!(str, String, Cow<'_, str>, [u8], Vec<u8>, Cow<'_, [u8]>, BStr, BString);

impl<T: AsBytes + ?Sized> AsBytes for &T {
    fn text_bytes(&self) -> &[u8] {
        T::text_bytes(self)
    }
}

/// Displays text with its control and invisible characters escaped, so that it cannot drive a
/// terminal or hide a mistake. A byte that is not UTF-8 is shown as `\xe9`.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<T>(pub T);

impl<T: AsBytes> fmt::Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        escape(self.0.text_bytes(), f)
    }
}

fn escape(text: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    // With no early exit, the compiler tests many bytes at a time.
    let is_printable = text.iter().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if let (true, Ok(text)) = (is_printable, str::from_utf8(text)) {
        return f.write_str(text);
    }
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() || is_invisible(character) {
                write!(f, "{}", character.escape_default())?;
            } else {
                f.write_char(character)?;
            }
        }
        write!(f, "{}", chunk.invalid().escape_ascii())?;
    }
    Ok(())
}

/// Blanks outside ASCII, zero-width characters and the controls of text direction.
pub(crate) fn is_invisible(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Displays text in a message: escaped, in backquotes, and cut short if it is long.
pub(crate) struct Quoted<T>(pub T);

impl<T: AsBytes> fmt::Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.text_bytes();
        let shown = first_bytes(text, 80);
        write!(f, "`{}{}`", Escaped(shown), if shown.len() < text.len() { "..." } else { "" })
    }
}

/// Whether cutting `text` at `at` leaves every UTF-8 character whole.
fn is_boundary(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(|byte| !(0x80..0xC0).contains(byte))
}

/// The longest start of `text` that fits in `limit` bytes and cuts no character.
pub(crate) fn first_bytes(text: &[u8], limit: usize) -> &[u8] {
    let end = limit.min(text.len());
    &text[..(0..=end).rev().take(4).find(|&at| is_boundary(text, at)).unwrap_or(end)]
}

/// The longest end of `text` that fits in `limit` bytes and cuts no character.
pub(crate) fn last_bytes(text: &[u8], limit: usize) -> &[u8] {
    let Some(start) = text.len().checked_sub(limit) else { return text };
    &text[(start..=text.len()).take(4).find(|&at| is_boundary(text, at)).unwrap_or(start)..]
}
