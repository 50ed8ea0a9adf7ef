//! Compares one runtime's reading of a string with what was meant.

use bstr::BString;

use crate::engine::{Code, TokenKind};
use crate::standard::Subject;
use crate::{Difference, Error, Options, Parser};

/// What one runtime does with a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It reads the string as it was meant.
    Accepted,
    /// It accepts the string, but reads something else. What was meant is on the left.
    Misread(Vec<Difference>),
    /// It refuses the string, fails to compile with it, or [crashes](Self::crashes) on it.
    Refused(Error),
}

impl Verdict {
    /// Whether the runtime crashes or hangs, where another would return an error.
    pub fn crashes(&self) -> bool {
        let is_crash =
            |error: &Error| error.diagnostics().iter().any(|one| one.code == Code::Crashes);
        matches!(self, Self::Refused(error) if is_crash(error))
    }
}

/// A runtime's reading, if that could be what was meant: it accepts the string, and throws no piece
/// of a word away.
pub(super) fn whole_reading(parser: Parser, text: &[u8]) -> Option<Options<'_>> {
    parser.parse_bytes(text).ok().filter(|read| dropped_piece(read).is_none())
}

/// A stray word that the runtime passes over, and that is not the value of an option of its own.
fn dropped_piece(read: &Options<'_>) -> Option<BString> {
    let mut previous = None;
    let piece = read.parsed().tokens().find(|token| {
        previous.replace(token.kind) != Some(TokenKind::Unknown) && token.kind == TokenKind::Stray
    });
    Some(piece?.value?.decode()[..].into())
}

/// What the runtime of `parser` does with `text`. Without `meant`, only what is thrown away or
/// overridden counts as misread.
pub(super) fn verdict(parser: Parser, text: &[u8], meant: Option<&Options<'_>>) -> Verdict {
    let read = match parser.parse_bytes(text) {
        Ok(read) => read,
        Err(error) => return Verdict::Refused(error),
    };
    // Nearly always the words are the same, and comparing them is far cheaper than a diff. Only a
    // backslash, or its trigraph, can make the same words mean something else.
    let may_differ = |meant: &&Options<'_>| {
        memchr::memchr2(b'\\', b'?', text).is_some()
            || !read.parsed().tokens().reads_like(meant.parsed().tokens())
    };
    let mut differences = meant
        .filter(may_differ)
        .map(|meant| meant.differences_in_intent(&read))
        .unwrap_or_default();
    let is_meant_whole = |_: &BString| meant.is_none_or(|meant| dropped_piece(meant).is_none());
    if let Some(piece) =
        dropped_piece(&read).filter(is_meant_whole).filter(|_| differences.is_empty())
    {
        differences.push(Difference {
            subject: Subject::Unknown,
            left: vec![piece],
            right: vec![],
        });
    }
    for (name, definition) in parser.reading.iter().flat_map(|runtime| runtime.overridden(&read)) {
        let left = vec![format!("{name}{definition}").into()];
        let right = vec![format!("the runtime's own {name}").into()];
        let subject = Subject::Macro(name);
        differences.retain(|earlier| earlier.subject != subject);
        differences.push(Difference { subject, left, right });
    }
    if differences.is_empty() { Verdict::Accepted } else { Verdict::Misread(differences) }
}
