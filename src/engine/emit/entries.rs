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
    list: List<'a>,
    /// The settings that are left in the current word of their set, and how many words were loaded.
    word: u64,
    words_loaded: usize,
    /// While the input is followed, the token that the settings are being searched for.
    current: Option<(Row, bool)>,
    occurrences: Occurrences<'a>,
}

/// What a walk is over.
#[derive(Clone, Copy)]
struct List<'a> {
    parsed: &'a Parsed<'a>,
    selection: &'a Selection,
    reach: Reach,
    /// Whether there may be late settings, or unknown words, to put among the items.
    follows_input: bool,
    is_empty: bool,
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
        let list = List { parsed, selection, reach, follows_input, is_empty: filled == 0 };
        Self { list, word: 0, words_loaded, current: None, occurrences }
    }

    /// Whether the list is known to be empty, as most buckets are.
    #[inline(always)]
    pub(super) fn is_known_empty(&self) -> bool {
        self.list.is_empty
    }

    #[inline(always)]
    pub(super) fn next_setting(&mut self) -> Option<Entry<'a>> {
        let List { parsed, selection, reach, follows_input, .. } = self.list;
        loop {
            while let Some(row) =
                bits::take_lowest(self.words_loaded.wrapping_sub(1), &mut self.word)
            {
                let info = parsed.table.option(row);
                if info.has(Attributes::SIMPLE) && !follows_input {
                    return Some(Entry {
                        row: Some(row),
                        info,
                        raw: Some(Raw::Number(parsed.is_on(row).into())),
                    });
                }
                if let Some(raw) =
                    self.list.setting(row, self.current, self.occurrences.remainder())
                {
                    return Some(Entry { row: Some(row), info, raw });
                }
            }
            let selected = selection.settings.get(self.words_loaded)?;
            let [given, implied] =
                [Set::Given, Set::Implied].map(|set| parsed.state.word(set, self.words_loaded));
            self.word = selected
                & match reach {
                    Reach::Bucket if selection.forwarded => given | implied,
                    Reach::Essential => given & !implied,
                    _ => given,
                };
            self.words_loaded += 1;
        }
    }

    /// The next item if it is simple, once the settings have run out.
    #[inline(always)]
    pub(super) fn next_simple_item(&mut self) -> Option<(&'static OptionInfo, Text<'a>)> {
        let is_free = !self.list.follows_input && !self.occurrences.is_in_list();
        is_free.then(|| self.occurrences.next_simple(self.list.selection.items))?
    }

    /// The next item, or `Some(None)` for a token that late settings may be due at.
    #[inline(always)]
    pub(super) fn next_item(&mut self) -> Option<Option<Entry<'a>>> {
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
            if let Some(entry) = self.next_item()? {
                return Some(entry);
            }
        }
    }
}

impl<'a> List<'a> {
    /// The value to write a setting with, if it is to be written at this point of the walk.
    #[inline(never)]
    fn setting(
        self,
        row: Row,
        current: Option<(Row, bool)>,
        remainder: Option<Place>,
    ) -> Option<Option<Raw<'a>>> {
        let info = self.parsed.table.option(row);
        // An alias mostly gives way to the options that it sets.
        let is_written = if info.has(Attributes::ALIAS) {
            self.stands_in(row)
        } else {
            self.selection.forwarded
                || !info.detail.aliases.iter().any(|&alias| self.stands_in(alias))
        };
        (is_written && (!self.follows_input || self.is_due(row, current, remainder)))
            .then(|| self.value_with_aliases(row))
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
