//! Warns of spellings that runtimes read in different ways.

use super::Runtime;
use crate::TABLE;
use crate::engine::Code;
use crate::engine::input::{Input, Span};
use crate::engine::problem::Problem;
use crate::engine::quoting::{Quoting, is_blank};
use crate::engine::reader::{Reader, Token};

pub(crate) struct SpellingCheck<'a> {
    input: &'a Input<'a>,
    previous: Span,
    /// One warning about separators is enough for a string written on many lines.
    warned_of_separator: bool,
}

impl<'a> SpellingCheck<'a> {
    pub(crate) fn new(input: &'a Input<'a>) -> Self {
        Self { input, previous: Span::default(), warned_of_separator: false }
    }

    /// Checks the next token of the default reading, and the blanks before it.
    pub(crate) fn check(&mut self, token: &Token<'_>) -> Option<Problem> {
        let (span, text) = (token.span, self.input.unsplit(token.span.layer)?);
        let gap_start = if self.previous.layer == span.layer { self.previous.end } else { 0 };
        self.previous = span;
        self.odd_separator(text, gap_start, span).or_else(|| misread(&text[span.range()], span))
    }

    fn odd_separator(&mut self, text: &str, gap_start: usize, next: Span) -> Option<Problem> {
        let start =
            gap_start + text[gap_start..next.start].bytes().position(|byte| byte != b' ')?;
        if std::mem::replace(&mut self.warned_of_separator, true) {
            return None;
        }
        let message = "most runtimes do not take a tab or line break as a separator";
        let span = Span { start, end: start + 1, ..next };
        Some(Problem::new(Code::NotPortable, span, message).help("separate options with spaces"))
    }
}

fn misread(written: &str, span: Span) -> Option<Problem> {
    if !written.bytes().any(|b| matches!(b, b'"' | b'\'' | b'\\') || is_blank(b) && b != b' ') {
        return None;
    }
    // The second option shows up a spelling that swallows its neighbour.
    let trial = format!("{written} -w");
    let input = Input::text(&trial);
    let reading = |quoting| Reader::new(&TABLE, quoting, &input);
    let differs =
        |runtime: &Runtime| !reading(runtime.quoting()).reads_like(reading(&Quoting::DEFAULT));
    let names: Vec<_> =
        Runtime::MEASURED.into_iter().filter(differs).map(|r| r.to_string()).collect();
    (!names.is_empty()).then(|| {
        let message =
            format!("this spelling is refused or read differently by {}", names.join(", "));
        Problem::new(Code::NotPortable, span, message)
            .help("`optdump check` shows how, and offers another")
    })
}
