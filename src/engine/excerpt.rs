//! The few words of input that a diagnostic shows.

use std::fmt::Write;
use std::ops::Range;

use super::escape::{Escaped, first_bytes, last_bytes};

/// The bytes shown on each side of a culprit, and at each end of a long one.
const CONTEXT: usize = 36;

/// A copy of bounded size, so that a diagnostic outlives its input and a report stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub culprit: Range<usize>,
    pub line: usize,
}

impl Excerpt {
    pub(crate) fn new(source: &str, range: Range<usize>) -> Self {
        let (before, culprit, after) =
            (&source[..range.start], &source[range.clone()], &source[range.end..]);
        let line = 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count();
        let mut text = String::new();

        let left = last_bytes(before, CONTEXT);
        match left.rsplit_once('\n') {
            Some((_, left)) => show(&mut text, "", left, ""),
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
        match right.split_once('\n') {
            Some((right, _)) => show(&mut text, "", right.trim_end_matches('\r'), ""),
            None => show(&mut text, "", right, dots(right, after)),
        }
        Self { text, culprit: start..end, line }
    }
}

fn dots(part: &str, whole: &str) -> &'static str {
    if part.len() < whole.len() { "..." } else { "" }
}

fn show(out: &mut String, before: &str, text: &str, after: &str) {
    // Writing to a `String` cannot fail.
    let _ = write!(out, "{before}{}{after}", Escaped(text));
}
