//! Walks a result as a list of options with values.
//!
//! Settings come first, in table order, so that equal meanings give equal lists. Items follow in
//! the order written. The exception is a *late* setting, which was written after an item that can
//! undo it: it keeps its place among the items, so that it still wins.

use crate::engine::lex::text::Text;
use crate::engine::lex::tokens::Place;
use crate::engine::parse::items::Occurrences;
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
    pub(super) list: List<'a>,
    /// The settings that are left in the current word of their set, and how many words were loaded.
    word: u64,
    words_loaded: usize,
    /// While the input is followed, the token that the settings are being searched for.
    current: Option<(Row, bool)>,
    occurrences: Occurrences<'a>,
}

/// What a walk is over.
#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    parsed: &'a Parsed<'a>,
    pub(super) selection: &'a Selection,
    reach: Reach,
    /// `false` only if there are none.
    pub(super) has_settings: bool,
    pub(super) has_items: bool,
    /// Whether there may be late settings, or unknown words, to put among the items.
    pub(super) follows_input: bool,
}

impl<'a> Entries<'a> {
    #[inline(always)]
    pub(crate) fn of(parsed: &'a Parsed<'a>, selection: &'a Selection, reach: Reach) -> Self {
        Self::new(List::new(parsed, selection, reach))
    }

    #[inline(always)]
    pub(super) fn new(list: List<'a>) -> Self {
        let occurrences = match (list.follows_input, list.has_items) {
            (true, _) => Occurrences::of_all(list.parsed),
            (false, true) => Occurrences::of_items(list.parsed),
            (false, false) => Occurrences::none(list.parsed),
        };
        let words_loaded = if list.has_settings { 0 } else { usize::MAX };
        Self { list, word: 0, words_loaded, current: None, occurrences }
    }

    /// Whether it is certain that nothing is left.
    #[inline(always)]
    pub(super) fn is_known_spent(&self) -> bool {
        self.has_no_settings_left() && self.occurrences.is_spent()
    }

    #[inline(always)]
    fn has_no_settings_left(&self) -> bool {
        self.word == 0 && self.words_loaded >= self.list.selection.settings.len()
    }

    #[inline(always)]
    fn next_setting(&mut self) -> Option<Entry<'a>> {
        let Self { list, current, .. } = *self;
        while !self.has_no_settings_left() {
            let Some(row) = bits::take_lowest(self.words_loaded.wrapping_sub(1), &mut self.word)
            else {
                self.word = list.settings(self.words_loaded);
                self.words_loaded += 1;
                continue;
            };
            if (!list.follows_input || list.is_due(row, current, self.occurrences.remainder()))
                && let Some(entry) = list.setting(row)
            {
                return Some(entry);
            }
        }
        None
    }

    /// The next entry, if it is a simple item.
    #[inline(always)]
    pub(super) fn next_simple_item(&mut self) -> Option<(Row, &'static OptionInfo, Text<'a>)> {
        let is_free = self.has_no_settings_left()
            && !self.list.follows_input
            && !self.occurrences.is_in_list();
        is_free.then(|| self.occurrences.next_simple(self.list.selection.items))?
    }

    /// The next item, or `Some(None)` for a token that late settings may be due at.
    #[inline(always)]
    fn next_item(&mut self) -> Option<Option<Entry<'a>>> {
        let List { parsed: Parsed { table, state, .. }, selection, reach, follows_input, .. } =
            self.list;
        let is_selected = |row| bits::contains(selection.items, row);
        match self.occurrences.next(|row| follows_input || row.is_some_and(is_selected))? {
            (Some(row), text) if !follows_input || is_selected(row) => {
                let info = table.option(row);
                return Some(Some(Entry {
                    row: Some(row),
                    info,
                    raw: Raw::of(info, table.syntax, text),
                }));
            }
            (Some(row), _) if table.option(row).has(Attributes::ACCUMULATES) => {}
            (Some(row), text) => {
                (self.current, self.words_loaded) = (Some((row, text.is_some())), 0)
            }
            (None, word) if reach != Reach::Bucket && state.has_unknown => {
                return Some(Some(Entry {
                    row: None,
                    info: &OptionInfo::BLANK,
                    raw: word.map(Raw::Text),
                }));
            }
            (None, _) => {}
        }
        Some(None)
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry<'a>> {
        loop {
            if let Some(entry) = self.next_setting() {
                return Some(entry);
            }
            if let Some((row, info, text)) = self.next_simple_item() {
                return Some(Entry { row: Some(row), info, raw: Some(Raw::Text(text)) });
            }
            if let Some(entry) = self.next_item()? {
                return Some(entry);
            }
        }
    }
}

impl<'a> List<'a> {
    #[inline(always)]
    pub(super) fn new(parsed: &'a Parsed<'a>, selection: &'a Selection, reach: Reach) -> Self {
        let is_bucket = selection.buckets != u64::MAX;
        let filled = if is_bucket { parsed.state.filled & selection.buckets } else { u64::MAX };
        let (has_settings, has_items) = (filled as u32 != 0, filled >> 32 != 0);
        let follows_input =
            has_settings && has_items && parsed.state.seen.contains(Attributes::OVERRIDES);
        Self { parsed, selection, reach, has_settings, has_items, follows_input }
    }

    /// The settings that may be written, among the 64 rows that start at `64 * index`.
    #[inline(always)]
    pub(super) fn settings(&self, index: usize) -> u64 {
        let [implied, given] =
            [Set::Implied, Set::Given].map(|set| self.parsed.state.word(set, index));
        self.selection.settings[index]
            & match self.reach {
                Reach::Bucket if self.selection.forwarded => given | implied,
                Reach::Essential => given & !implied,
                _ => given,
            }
    }

    /// The name to write such a setting with, if it is a simple flag.
    #[inline(always)]
    pub(super) fn simple_flag(&self, row: Row) -> Option<&'static str> {
        let info = Some(self.parsed.table.option(row)).filter(|it| it.has(Attributes::SIMPLE))?;
        if self.parsed.is_on(row) { Some(info.name) } else { info.negated }
    }

    /// The entry for such a setting, unless another option is written in its place.
    #[inline(always)]
    pub(super) fn setting(&self, row: Row) -> Option<Entry<'a>> {
        let info = self.parsed.table.option(row);
        // An alias mostly gives way to the options that it sets.
        let stands_in = |&alias: &Row| self.parsed.is_given(alias) && self.stands_in(alias);
        let is_written = if info.has(Attributes::ALIAS) {
            stands_in(&row)
        } else {
            self.selection.forwarded || !info.detail.aliases.iter().any(stands_in)
        };
        is_written.then(|| Entry { row: Some(row), info, raw: self.value_with_aliases(row) })
    }

    /// Whether an alias that was given is written in place of its targets: because it is the
    /// preferred name for their value, or because the reader could not be told them.
    fn stands_in(&self, alias: Row) -> bool {
        let (parsed, info) = (self.parsed, self.parsed.table.option(alias));
        if !bits::contains(self.selection.settings, alias) {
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
    fn is_due(&self, row: Row, current: Option<(Row, bool)>, remainder: Option<Place>) -> bool {
        let (table, info) = (self.parsed.table, self.parsed.table.option(row));
        let subject = if info.has(Attributes::ALIAS) { info.effects[0].target } else { row };
        let is_late = self.parsed.state.is(Set::Late, subject);
        let Some((current, has_text)) = current else { return !is_late };
        is_late
            && occurrence::targets(table, Some(current), has_text)
                .any(|(target, _)| target == subject)
            && !remainder
                .into_iter()
                .flat_map(|place| self.parsed.tokens_from(place))
                .any(|token| occurrence::sets(table, &token, subject))
    }

    /// The value of a setting, or the text that an alias passed on.
    #[inline(always)]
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
}
