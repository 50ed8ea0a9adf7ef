//! Draws a diagnostic, with carets under a few words of the input.

use std::fmt::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bstr::ByteSlice;

use super::escape::{Escaped, first_bytes, last_bytes};

/// The bytes shown on each side of a culprit, and at each end of a long one.
const CONTEXT: usize = 36;

/// A copy of bounded size, so that a diagnostic outlives its input and a report stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    text: String,
    culprit: Range<usize>,
    line: usize,
}

impl Excerpt {
    pub(super) fn new(source: &[u8], range: Range<usize>) -> Self {
        let (before, culprit, after) =
            (&source[..range.start], &source[range.clone()], &source[range.end..]);
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        let mut text = String::new();

        let left = last_bytes(before, CONTEXT);
        match left.rfind_byte(b'\n') {
            Some(at) => show(&mut text, "", &left[at + 1..], ""),
            None => show(&mut text, dots(left, before), left, ""),
        }
        let start = text.len();
        if culprit.len() > 3 * CONTEXT {
            show(&mut text, "", first_bytes(culprit, CONTEXT), "...");
            show(&mut text, "", last_bytes(culprit, CONTEXT), "");
        } else {
            show(&mut text, "", culprit, "");
        }
        let end = text.len();
        let right = first_bytes(after, CONTEXT);
        match right.find_byte(b'\n') {
            Some(at) => show(&mut text, "", right[..at].trim_end_with(|c| c == '\r'), ""),
            None => show(&mut text, "", right, dots(right, after)),
        }
        Self { text, culprit: start..end, line }
    }
}

fn dots(part: &[u8], whole: &[u8]) -> &'static str {
    if part.len() < whole.len() { "..." } else { "" }
}

fn show(out: &mut String, before: &str, text: &[u8], after: &str) {
    // Writing to a `String` cannot fail.
    let _ = write!(out, "{before}{}{after}", Escaped(text));
}

/// The parts of one drawn diagnostic.
pub(super) struct Drawing<'a> {
    pub is_error: bool,
    pub code: &'a str,
    pub message: &'a str,
    pub excerpt: Option<&'a Excerpt>,
    pub note: Option<String>,
    pub help: Option<&'a str>,
}

impl Drawing<'_> {
    pub(super) fn render(self, coloured: bool) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(self.message).id(self.code);
        let snippet = self.excerpt.map(|excerpt| {
            let carets = AnnotationKind::Primary.span(excerpt.culprit.clone());
            Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(carets)
        });
        let note = self.note.map(|note| Level::NOTE.message(note));
        let help = self.help.map(|help| Level::HELP.message(help));
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() };
        // Excerpts are short already, so the renderer must not cut them again.
        let renderer = renderer.term_width(1 << 12);
        renderer.render(&[Group::with_title(title).elements(snippet).elements(note).elements(help)])
    }
}
