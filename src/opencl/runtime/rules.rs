//! Finds the rule of a profile that decides on a word or a fault in one particular string.

use std::cell::{Cell, OnceCell};

use super::pattern::{Fit, Head, Words};
use super::profile::{Call, Condition, Fault, MAX_RULES, Outcome, Profile, Rule};
use super::werror::Werror;
use crate::engine::{Dialect, Input, Reader, Token};
use crate::{Stage, TABLE};

impl From<Stage> for Call {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Build => Self::Build,
            Stage::Compile => Self::Compile,
            Stage::Link => Self::Link,
        }
    }
}

/// Where a word stands, as far as conditions care.
#[derive(Clone, Copy)]
pub(super) struct Position {
    place: u64,
    is_unchecked: bool,
}

impl Position {
    pub(super) const START: Self = Self { place: 0, is_unchecked: false };

    pub(super) fn of(token: &Token<'_>, is_unchecked: bool) -> Self {
        Self { place: token.place.0, is_unchecked }
    }
}

const NOT_SEARCHED: u64 = u64::MAX;
const NOT_FOUND: u64 = u64::MAX - 1;

pub(super) struct Rules<'a> {
    pub profile: &'static Profile,
    pub stage: Stage,
    pub language: &'static str,
    pub input: &'a Input<'a>,
    /// How the words that the runtime checks are split.
    dialect: &'a Dialect,
    /// For each rule, the place of the word that its condition looks for.
    found_at: OnceCell<[Cell<u64>; MAX_RULES]>,
    werror: OnceCell<Werror>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(
        profile: &'static Profile,
        stage: Stage,
        language: &'static str,
        input: &'a Input<'a>,
        dialect: &'a Dialect,
    ) -> Self {
        let (found_at, werror) = (OnceCell::new(), OnceCell::new());
        Self { profile, stage, language, input, dialect, found_at, werror }
    }

    /// Which warnings the string makes fatal.
    pub(super) fn werror(&self) -> &Werror {
        self.werror.get_or_init(|| Werror::of(Reader::new(&TABLE, self.dialect, self.input)))
    }

    pub(super) fn for_words(&self, words: Words<'_>, at: Position) -> Option<(&'static Rule, Fit)> {
        self.choose(at, |rule| rule.options.iter().filter_map(|pattern| words.fit(pattern)).max())
    }

    pub(super) fn for_fault(&self, fault: Fault, at: Position) -> Outcome {
        let rule = self.choose(at, |rule| rule.faults.contains(&fault).then_some(()));
        rule.map_or(Outcome::Accepted, |(rule, ())| rule.outcome)
    }

    /// The outcome for an option that the runtime finds inside a value, and that option.
    pub(super) fn for_value(
        &self,
        value: &[u8],
        token: &Token<'_>,
        at: Position,
    ) -> Option<(Outcome, &'static str)> {
        memchr::memchr(b'-', value)?;
        let written = self.input.unsplit(token.span.layer).map(|text| &text[token.span.range()]);
        let (rule, (_, text)) = self.choose(at, |rule| {
            let is_found = |text: &&str| match text.strip_suffix(' ') {
                Some(last) => written.unwrap_or(value).ends_with(last.as_bytes()),
                None => memchr::memmem::find(value, text.as_bytes()).is_some(),
            };
            let found = rule.inside_values.iter().map(|text| &**text).filter(is_found);
            found.map(|text| (Fit::exact(text.len()), text)).max()
        })?;
        Some((rule.outcome, text.trim_end()))
    }

    fn choose<F: Ord + Copy>(
        &self,
        at: Position,
        fit: impl Fn(&'static Rule) -> Option<F>,
    ) -> Option<(&'static Rule, F)> {
        let (call, mut best) = (self.stage.into(), None);
        let rules = self.profile.rules.iter().enumerate();
        for (index, rule) in rules.filter(|(_, rule)| rule.at.contains(&call)) {
            match (fit(rule), &rule.when) {
                (Some(fit), Some(when)) if self.holds(index, when, at) => return Some((rule, fit)),
                (Some(fit), None) if best.is_none_or(|(_, best)| fit > best) => {
                    best = Some((rule, fit));
                }
                _ => {}
            }
        }
        best
    }

    fn holds(&self, index: usize, condition: &Condition, at: Position) -> bool {
        let place = |pattern, is_last| self.place(index, pattern, is_last);
        match condition {
            Condition::After(pattern) => {
                place(pattern, false).is_some_and(|other| other < at.place)
            }
            Condition::Before(pattern) => {
                place(pattern, true).is_some_and(|other| other > at.place)
            }
            Condition::With(pattern) => place(pattern, false).is_some(),
            Condition::Language(language) => &**language == self.language,
            Condition::Unchecked => at.is_unchecked,
        }
    }

    /// The place of the first or the last word that fits the pattern of a rule's condition.
    fn place(&self, index: usize, pattern: &str, is_last: bool) -> Option<u64> {
        let note = &self.found_at.get_or_init(|| [const { Cell::new(NOT_SEARCHED) }; _])[index];
        if note.get() == NOT_SEARCHED {
            let mut fitting = Reader::new(&TABLE, self.dialect, self.input).filter(|token| {
                let first = Head::first(token, self.input, self.dialect.quoting);
                let value = first.separate_value(token);
                let (second, is_valid) = (value.as_deref(), super::pattern::is_valid(token));
                Words { first: &first, second, are_paired: second.is_some(), is_valid }
                    .fit(pattern)
                    .is_some()
            });
            let found = if is_last { fitting.last() } else { fitting.next() };
            note.set(found.map_or(NOT_FOUND, |token| token.place.0));
        }
        Some(note.get()).filter(|&place| place != NOT_FOUND)
    }
}
