//! Shortens a string to the part that runtimes can disagree about.
//!
//! The *skeleton* of `-DA=1 -DB=2 -O2 -DC=3` is `-D clopts_run_0 -O2 -D clopts_run_1`: one stand-in
//! takes the place of each run of ordinary definitions. Runtimes judge the two alike. The skeleton
//! is quicker to judge, and the strings of one application have few skeletons between them.

use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;

use super::{Report, Verdict};
use crate::engine::{Dialect, Input, MAX_INPUT_BYTES, Reader, Span};
use crate::opencl::runtime::judge::{is_plain, may_repeat_a_name};
use crate::opencl::runtime::ordinary::Sieve;
use crate::standard::preprocessor::split_name;
use crate::{OptionId, TABLE};

const STAND_IN: &str = "clopts_run_";

pub(super) struct Skeleton<'a> {
    pub text: Vec<u8>,
    original: &'a [u8],
    runs: Vec<Run>,
}

/// Ordinary definitions with single spaces between them.
struct Run {
    definitions: Range<usize>,
    stand_in: Range<usize>,
}

impl<'a> Skeleton<'a> {
    /// `None` if a definition could affect how a runtime judges the rest, or be affected by it.
    pub(super) fn of(original: &'a [u8], sieve: &Sieve) -> Option<Self> {
        let input = Input::bytes(original);
        // Near the limit on input, a rewrite could fit for the skeleton and not for the original.
        if original.len() > MAX_INPUT_BYTES / 2 || !is_plain(&input) {
            return None;
        }
        let mut skeleton = Self { text: Vec::with_capacity(64), original, runs: Vec::new() };
        let (mut copied, mut names_matter) = (0, false);
        let tokens = Reader::new(&TABLE, &Dialect::DEFAULT, &input);
        for token in tokens.clone() {
            let (option, range) = (OptionId::of_row(token.row()?), token.span.range());
            let value = token.value.map(|value| value.decode()).unwrap_or_default();
            let has_one_space = range.len() - value.len() <= "-D ".len();
            match option {
                OptionId::Define if has_one_space && sieve.is_ordinary(&value) => {
                    skeleton.stand_in_for(range.clone(), copied);
                    copied = range.end;
                    continue;
                }
                // This trigraph makes a definition swallow the next one.
                OptionId::Define if value.ends_with(b"??/") => return None,
                OptionId::Undefine | OptionId::FrontendArg => return None,
                OptionId::Define | OptionId::Warning | OptionId::WarningsAsErrors => {
                    names_matter = true;
                }
                _ => {}
            }
            // To a runtime that lacks the option, a separate value with a dash is another option.
            if original[range].contains_str(" -") || value.contains_str(STAND_IN) {
                return None;
            }
        }
        skeleton.text.extend_from_slice(&original[copied..]);
        (!names_matter || !may_repeat_a_name(tokens)).then_some(skeleton)
    }

    /// Takes a definition out. What lies between `copied` and it stays.
    fn stand_in_for(&mut self, definition: Range<usize>, copied: usize) {
        if let Some(run) = self.runs.last_mut().filter(|_| copied + 1 == definition.start) {
            run.definitions.end = definition.end;
            return;
        }
        self.text.extend_from_slice(&self.original[copied..definition.start]);
        let start = self.text.len();
        for part in ["-D ", STAND_IN, itoa::Buffer::new().format(self.runs.len())] {
            self.text.extend_from_slice(part.as_bytes());
        }
        self.runs.push(Run { definitions: definition, stand_in: start..self.text.len() });
    }

    /// Turns the report on the skeleton into that on the original. There is none if a value had
    /// fallen apart at its spaces, since the definitions may be pieces of it.
    pub(super) fn restore(&self, mut report: Report) -> Option<Report> {
        if report.rejoined.is_some() {
            return None;
        }
        for (_, verdict) in report.verdicts.iter_mut().chain(&mut report.advice) {
            if let Verdict::Refused(error) = verdict {
                error.diagnostics.relocate(self.original, |span| Span {
                    start: self.position(span.start),
                    end: self.position(span.end),
                    ..span
                });
            }
        }
        for translation in report.translations.iter_mut().filter_map(|(_, it)| it.as_mut().ok()) {
            let as_written = |run: &Run| &self.original[run.definitions.clone()];
            translation.text = self.fill(&translation.text, self.runs.iter().map(as_written))?;
        }
        let partial = report.partial_rewrite.iter_mut().map(|(text, _)| text);
        for rewrite in report.rewrite.iter_mut().flatten().chain(partial) {
            *rewrite = self.fill(rewrite, self.rewritten_runs())?.into();
        }
        Some(report)
    }

    /// Where a position of the skeleton lies in the original.
    fn position(&self, at: usize) -> usize {
        let before = self.runs.partition_point(|run| run.stand_in.end <= at);
        self.runs[..before].last().map_or(at, |run| run.definitions.end + at - run.stand_in.end)
    }

    /// Replaces each stand-in of `text` with the next filling.
    fn fill(
        &self,
        mut text: &[u8],
        fillings: impl IntoIterator<Item: AsRef<[u8]>>,
    ) -> Option<Vec<u8>> {
        let mut filled = Vec::with_capacity(self.original.len());
        for (run, filling) in self.runs.iter().zip(fillings) {
            let (before, after) = text.split_once_str(&self.text[run.stand_in.clone()])?;
            filled.extend_from_slice(before);
            filled.extend_from_slice(filling.as_ref());
            text = if filling.as_ref().is_empty() { after.trim_ascii_start() } else { after };
        }
        filled.extend_from_slice(text);
        Some(filled)
    }

    /// Each run as a rewrite has it: with a space after `-D`, and only a macro's last definition.
    fn rewritten_runs(&self) -> Vec<Vec<u8>> {
        let values = |run: &Run| {
            let words = self.original[run.definitions.clone()].split(|&byte| byte == b' ');
            words.map(|word| word.strip_prefix(b"-D").unwrap_or(word)).filter(|it| !it.is_empty())
        };
        let last: HashMap<_, _> =
            self.runs.iter().flat_map(values).map(|value| (split_name(value).0, value)).collect();
        let rewritten = |run| {
            let counting = values(run).filter(|&it| std::ptr::eq(last[split_name(it).0], it));
            bstr::join(" ", counting.flat_map(|value| [b"-D", value]))
        };
        self.runs.iter().map(rewritten).collect()
    }
}
