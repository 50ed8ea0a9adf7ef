//! Text for people: colour on a terminal, and no control characters from users.

use std::borrow::Cow;
use std::io::Write;

use crate::engine::{AsBytes, Diagnostics, Escaped};
use anstyle::{AnsiColor, Style};

pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const BOLD: Style = Style::new().bold();

/// Writes to standard error, with its colours only on a terminal. If that fails, there is nobody
/// left to tell.
pub fn report(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// An error with its causes. Diagnostics among them are drawn in full.
pub fn describe(error: &anyhow::Error) -> String {
    let (mut causes, mut blocks) = (Vec::new(), Vec::new());
    for cause in error.chain() {
        let refusal = cause.downcast_ref().map(crate::Error::diagnostics);
        match refusal.or(cause.downcast_ref::<Diagnostics>()) {
            Some(diagnostics) => blocks.push(format!("{diagnostics:#}")),
            None => causes.push(Escaped(&cause.to_string()).to_string()),
        }
    }
    if !causes.is_empty() {
        blocks.push(format!("{RED}error{RED:#}: {}", causes.join(": ")));
    }
    blocks.join("\n\n")
}

/// One word for a POSIX shell.
pub fn shell_word(word: &str) -> String {
    String::from_utf8_lossy(&shell_bytes(word.as_bytes())).into()
}

/// The same for text in any encoding.
pub fn shell_bytes(word: &[u8]) -> Cow<'_, [u8]> {
    // shlex would also quote `=` and `,`, which nearly every option has and no argument minds.
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_=+,./:@".contains(&byte);
    if !word.is_empty() && word.iter().copied().all(is_plain) {
        return word.into();
    }
    shlex::bytes::Quoter::new().allow_nul(true).quote(word).unwrap_or_default()
}

/// Words as a shell would need them, but with control characters escaped.
pub fn show_words<W: AsBytes>(words: impl IntoIterator<Item = W>) -> String {
    let shown = words.into_iter().map(|word| Escaped(&shell_bytes(word.text_bytes())).to_string());
    shown.collect::<Vec<_>>().join(" ")
}
