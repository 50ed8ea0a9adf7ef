//! Draws a diagnostic, with carets under a few words of the input.
//!
//! An excerpt is one short line with one culprit, which a general renderer would draw no better, at
//! the price of a third of what a runtime grows by when it embeds this crate.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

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

/// The terminal's codes for the styles, which are all bold.
const RED: &str = "\x1b[1;91m";
const YELLOW: &str = "\x1b[1;33m";
const BLUE: &str = "\x1b[1;94m";
const PLAIN: &str = "\x1b[1m";

impl Drawing<'_> {
    pub(super) fn render(self, coloured: bool) -> String {
        let paint = |style, text: &str| {
            if coloured { format!("{style}{text}\x1b[0m") } else { text.into() }
        };
        let (level, style) = if self.is_error { ("error", RED) } else { ("warning", YELLOW) };
        let mut drawn = paint(style, &format!("{level}[{}]", self.code))
            + &paint(PLAIN, &format!(": {}", self.message));
        let number = self.excerpt.map(|excerpt| excerpt.line.to_string()).unwrap_or_default();
        let mut add_line = |label: &str, sign: char, text: &str| {
            let margin = paint(BLUE, &format!("{label:>0$} {sign}", number.len().max(1)));
            drawn.extend(["\n", &margin, if text.is_empty() { "" } else { " " }, text]);
        };
        if let Some(Excerpt { text, culprit, .. }) = self.excerpt {
            let carets = paint(style, &"^".repeat(text[culprit.clone()].width().max(1)));
            add_line("", '|', "");
            add_line(&number, '|', text);
            add_line("", '|', &(" ".repeat(text[..culprit.start].width()) + &carets));
        }
        let remarks = [("note", self.note.as_deref()), ("help", self.help)];
        for (index, (label, text)) in
            remarks.iter().filter_map(|&(label, text)| Some((label, text?))).enumerate()
        {
            if index == 0 {
                add_line("", '|', "");
            }
            add_line("", '=', &format!("{}: {text}", paint(PLAIN, label)));
        }
        drawn
    }
}
