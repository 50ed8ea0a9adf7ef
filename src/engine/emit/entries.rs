//! Walks a result as a list of options with values.
//!
//! Settings come first, in table order, so that equal meanings give equal lists. Items follow in
//! the order written. The exception is a *late* setting, which was written after an item that can
//! undo it: it keeps its place among the items, so that it still wins.

use crate::engine::parse::items::{Occurrence, Occurrences};
use crate::engine::parse::occurrence;
use crate::engine::parse::parsed::Parsed;
use crate::engine::parse::raw::Raw;
use crate::engine::parse::state::Set;
use crate::engine::table::row::{Action, Attributes, Kind, OptionInfo};
use crate::engine::table::{Row, Selection, bits};

/// An option and the value to write it with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    /// `None` for a word that was handed back, which is then the value.
    pub row: Option<Row>,
    pub info: &'static OptionInfo,
    pub raw: Option<Raw<'a>>,
}

/// How much of a selection is listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// What the bucket's reader must be told. Another tool is told the implied settings too.
    Bucket,
    /// Everything that was given, with the unknown words.
    #[cfg(feature = "capi")]
    Given,
    /// The same without the settings that are implied anyway.
    Essential,
}

#[derive(Clone)]
pub(crate) struct Entries<'a> {
    parsed: &'a Parsed<'a>,
    selection: &'a Selection,
    reach: Reach,
    /// Whether there may be late settings, or unknown words, to put among the items.
    follows_input: bool,
    /// The settings that are left in the current word of their set, and how many words were loaded.
    word: u64,
    words_loaded: usize,
    /// While the input is followed, the token that the settings are being searched for.
    current: Option<(Row, bool)>,
    occurrences: Occurrences<'a>,
}

impl<'a> Entries<'a> {
    #[inline(always)]
    pub(crate) fn new(parsed: &'a Parsed<'a>, selection: &'a Selection, reach: Reach) -> Self {
        let filled = if selection.buckets == u64::MAX {
            u64::MAX
        } else {
            parsed.state.filled & selection.buckets
        };
        let (has_settings, has_items) = (filled as u32 != 0, filled >> 32 != 0);
        let follows_input =
            has_settings && has_items && parsed.state.seen.contains(Attributes::OVERRIDES);
        let occurrences = match (follows_input, has_items) {
            (true, _) => Occurrences::of_all(parsed),
            (false, true) => Occurrences::of_items(parsed),
            (false, false) => Occurrences::none(parsed),
        };
        let words_loaded = if has_settings { 0 } else { usize::MAX };
        Self {
            parsed,
            selection,
            reach,
            follows_input,
            word: 0,
            words_loaded,
            current: None,
            occurrences,
        }
    }

    #[inline(always)]
    fn next_setting(&mut self) -> Option<Entry<'a>> {
        let Parsed { table, state, .. } = self.parsed;
        loop {
            while let Some(row) =
                bits::take_lowest(self.words_loaded.wrapping_sub(1), &mut self.word)
            {
                let info = table.option(row);
                let is_plain = !self.follows_input
                    && (self.selection.forwarded
                        || !info.has(Attributes::ALIAS | Attributes::ALIASED));
                if is_plain {
                    return Some(Entry { row: Some(row), info, raw: self.parsed.raw(row) });
                }
                if self.is_written(row) && self.is_due(row) {
                    return Some(Entry { row: Some(row), info, raw: self.value_with_aliases(row) });
                }
            }
            let selected = self.selection.settings.get(self.words_loaded)?;
            let [given, implied] =
                [Set::Given, Set::Implied].map(|set| state.word(set, self.words_loaded));
            self.word = selected
                & match self.reach {
                    Reach::Bucket if self.selection.forwarded => given | implied,
                    Reach::Essential => given & !implied,
                    _ => given,
                };
            self.words_loaded += 1;
        }
    }

    /// Whether a row is written itself. An alias mostly gives way to the options that it sets.
    #[inline(never)]
    fn is_written(&self, row: Row) -> bool {
        let info = self.parsed.table.option(row);
        if info.has(Attributes::ALIAS) {
            return self.stands_in(row);
        }
        self.selection.forwarded || !info.detail.aliases.iter().any(|&alias| self.stands_in(alias))
    }

    /// Whether an alias is written in place of its targets: because it is the preferred name for
    /// their value, or because the reader could not be told them.
    fn stands_in(&self, alias: Row) -> bool {
        let (parsed, info) = (self.parsed, self.parsed.table.option(alias));
        if !parsed.is_given(alias) || !bits::contains(self.selection.settings, alias) {
            return false;
        }
        if info.is_synonym() {
            return parsed.is_on(alias);
        }
        let groups =
            if self.selection.groups == 0 { parsed.dialect.groups } else { self.selection.groups };
        let targets = info.effects.iter().map(|effect| effect.target);
        targets.filter(|&row| parsed.is_given(row)).any(|row| {
            let target = parsed.table.option(row);
            let lacks_spelling =
                matches!(target.kind, Kind::Flag) && target.negated.is_none() && !parsed.is_on(row);
            lacks_spelling || !parsed.has(row) || groups != 0 && target.detail.groups & groups == 0
        })
    }

    /// Whether the walk has reached the place of a setting: the start, or if it is late, the last
    /// token that sets it.
    #[inline(never)]
    fn is_due(&self, row: Row) -> bool {
        let (table, info) = (self.parsed.table, self.parsed.table.option(row));
        let subject = if info.has(Attributes::ALIAS) { info.effects[0].target } else { row };
        let is_late = self.follows_input && self.parsed.state.is(Set::Late, subject);
        let Some((current, has_text)) = self.current else { return !is_late };
        is_late
            && occurrence::targets(table, Some(current), has_text)
                .any(|(target, _)| target == subject)
            && !self.occurrences.remaining().any(|token| occurrence::sets(table, &token, subject))
    }

    /// The value of a setting, or the text that an alias passed on.
    fn value_with_aliases(&self, row: Row) -> Option<Raw<'a>> {
        let info = self.parsed.table.option(row);
        let passed = info.effects.iter().find(|effect| effect.action == Action::Pass);
        match passed {
            Some(effect) => {
                self.parsed.is_given(effect.target).then(|| self.parsed.raw(effect.target))?
            }
            None => self.parsed.raw(row),
        }
    }

    #[inline(always)]
    fn next_occurrence(&mut self) -> Option<Occurrence<'a>> {
        let (items, follows_input) = (self.selection.items, self.follows_input);
        self.occurrences
            .next(|row| follows_input || row.is_some_and(|row| bits::contains(items, row)))
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry<'a>> {
        let Parsed { table, state, .. } = self.parsed;
        loop {
            if let Some(setting) = self.next_setting() {
                return Some(setting);
            }
            match self.next_occurrence()? {
                (Some(row), text)
                    if !self.follows_input || bits::contains(self.selection.items, row) =>
                {
                    let info = table.option(row);
                    return Some(Entry {
                        row: Some(row),
                        info,
                        raw: Raw::of(info, table.syntax, text),
                    });
                }
                (Some(row), _) if table.option(row).has(Attributes::ACCUMULATES) => {}
                (Some(row), text) => {
                    (self.current, self.words_loaded) = (Some((row, text.is_some())), 0)
                }
                (None, word) if self.reach != Reach::Bucket && state.has_unknown => {
                    return Some(Entry {
                        row: None,
                        info: &OptionInfo::BLANK,
                        raw: word.map(Raw::Text),
                    });
                }
                (None, _) => {}
            }
        }
    }
}
