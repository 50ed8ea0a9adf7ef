//! Warns of spellings that runtimes read in different ways.

use super::Runtime;
use super::judge::is_plain;
use crate::TABLE;
use crate::engine::quoting::is_blank;
use crate::engine::{Code, Dialect, Input, Problem, Reader, Span, Token};

pub(crate) struct SpellingCheck<'a> {
    input: &'a Input<'a>,
    previous: Span,
    /// One warning about separators is enough for a string written on many lines.
    warned_of_separator: bool,
}

impl<'a> SpellingCheck<'a> {
    /// `None` if every runtime splits the input alike.
    pub(crate) fn new(input: &'a Input<'a>) -> Option<Self> {
        let check = Self { input, previous: Span::default(), warned_of_separator: false };
        (!is_plain(input)).then_some(check)
    }

    /// Checks the next token of the default reading, and the blanks before it.
    pub(crate) fn check(&mut self, token: &Token<'_>) -> Option<Problem> {
        let (span, text) = (token.span, self.input.unsplit(token.span.layer)?);
        let gap_start = if self.previous.layer == span.layer { self.previous.end } else { 0 };
        self.previous = span;
        self.odd_separator(text, gap_start, span).or_else(|| misread(&text[span.range()], span))
    }

    fn odd_separator(&mut self, text: &[u8], gap_start: usize, next: Span) -> Option<Problem> {
        let start =
            gap_start + text[gap_start..next.start].iter().position(|&byte| byte != b' ')?;
        if std::mem::replace(&mut self.warned_of_separator, true) {
            return None;
        }
        let message = "most runtimes do not take a tab or line break as a separator";
        let span = Span { start, end: start + 1, ..next };
        Some(Problem::new(Code::NotPortable, span, message).help("separate options with spaces"))
    }
}

fn misread(written: &[u8], span: Span) -> Option<Problem> {
    if !written.iter().any(|&b| matches!(b, b'"' | b'\'' | b'\\') || is_blank(b) && b != b' ') {
        return None;
    }
    // The second option shows up a spelling that swallows its neighbour.
    let input = Input::bytes([written, b" -w"].concat());
    let dialect = |quoting| Dialect { quoting, ..Dialect::DEFAULT };
    let meant = || Reader::new(&TABLE, &Dialect::DEFAULT, &input);
    let differs = |runtime: &&Runtime| {
        let profile = runtime.profile();
        // A first check looks only at which options there are, and leaves their values alone.
        let fails_first = profile.first_check.map(dialect).is_some_and(|first| {
            let kind = |token: Token<'_>| token.kind;
            Reader::new(&TABLE, &first, &input).map(kind).ne(meant().map(kind))
        });
        fails_first || !Reader::new(&TABLE, &dialect(profile.quoting), &input).reads_like(meant())
    };
    let names: Vec<_> = Runtime::CURRENT.iter().filter(differs).map(Runtime::to_string).collect();
    (!names.is_empty()).then(|| {
        let message =
            format!("this spelling is refused or read differently by {}", names.join(", "));
        Problem::new(Code::NotPortable, span, message)
            .help("`optdump check` shows how, and offers another")
    })
}
