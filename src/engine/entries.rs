//! Walks a result as a list of options with values: settings in table order, then accumulated
//! items in the order written.

use std::borrow::Cow;
use std::slice;

use super::lookup::Spelling;
use super::marks::Mark;
use super::parsed::Parsed;
use super::reader::{Place, Reader, TokenKind};
use super::row_set::{Row, RowSet, Rows};
use super::table::{Action, Attributes, Kind, OptionInfo};
use super::value::Value;

/// An option and the value to write it with.
#[derive(Clone, Debug)]
pub(crate) struct Entry<'a> {
    pub info: &'static OptionInfo,
    pub value: Option<Value<'a>>,
}

#[derive(Clone)]
pub(crate) struct Entries<'a> {
    parsed: &'a Parsed<'a>,
    settings: Rows,
    items: RowSet,
    first_piece: &'a str,
    marks: slice::Iter<'a, Mark>,
    /// Where the items that have no mark start.
    unmarked: Option<Place>,
    /// Made only when the marks have run out.
    reader: Option<Reader<'a>>,
    /// A comma-separated list that is being handed out, and where its next item starts.
    list: Option<(&'static OptionInfo, Cow<'a, str>, usize)>,
}

impl Parsed<'_> {
    /// The final values of `settings`, then each occurrence of `items`.
    #[inline]
    pub(crate) fn entries(&self, settings: RowSet, items: RowSet) -> Entries<'_> {
        let items = items & self.state.given;
        let marks = &self.state.marks;
        let (marks, unmarked) =
            if items.is_empty() { (&[][..], None) } else { (marks.as_slice(), marks.unmarked) };
        let first_piece = self.input.piece(0).unwrap_or_default();
        Entries {
            parsed: self,
            settings: settings.iter(),
            items,
            first_piece,
            marks: marks.iter(),
            unmarked,
            reader: None,
            list: None,
        }
    }

    /// The values of an option that accumulates.
    pub fn items(&self, row: u8) -> impl Iterator<Item = Value<'_>> {
        let items = RowSet::from_iter([row]) & self.table.index.accumulating;
        self.entries(RowSet::EMPTY, items).filter_map(|entry| entry.value)
    }

    /// What to write so that a reader who knows only the `legal` rows gets the given ones among
    /// `rows`. An alias stays only if its expansion cannot be written for that reader.
    #[inline]
    pub(crate) fn writable(&self, rows: RowSet, legal: RowSet) -> RowSet {
        let given = rows & self.state.given;
        let mut settings = given & self.table.index.stored;
        for alias in (given & self.table.index.aliases).iter() {
            let effects = self.table.option(alias).effects.iter();
            let targets =
                effects.map(|effect| effect.target).collect::<RowSet>() & self.state.given;
            if targets.iter().any(|target| !legal.contains(target) || self.lacks_spelling(target)) {
                settings = settings - targets;
                settings.insert(alias);
            }
        }
        settings
    }

    fn lacks_spelling(&self, row: Row) -> bool {
        let info = self.table.option(row);
        matches!(info.kind, Kind::Flag) && info.negated.is_none() && !self.is_on(row)
    }

    /// The given options among `rows`, for a reader of this table who knows the `legal` rows.
    #[inline]
    pub(crate) fn readable_entries(&self, rows: RowSet, legal: RowSet) -> Entries<'_> {
        let index = &self.table.index;
        self.entries(self.writable(rows, legal), rows & (index.accumulating - index.stored))
    }

    /// Whether two results hold the same options and values in the same order.
    pub(crate) fn has_tokens_of(&self, other: &Parsed<'_>) -> bool {
        self.tokens().reads_like(other.tokens())
    }
}

impl<'a> Entries<'a> {
    #[inline]
    fn setting(&self, row: Row) -> Entry<'a> {
        let (parsed, info) = (self.parsed, self.parsed.table.option(row));
        let source = if info.has(Attributes::ALIAS) {
            let passed = info.effects.iter().find(|effect| effect.action == Action::Pass);
            passed.map(|effect| effect.target).filter(|&target| parsed.is_given(target))
        } else {
            Some(row)
        };
        Entry { info, value: source.and_then(|row| parsed.value(row)) }
    }

    /// The next wanted item that has no mark: its row and its text.
    #[inline(never)]
    fn next_unmarked(&mut self, place: Place) -> Option<(Row, Option<Cow<'a, str>>)> {
        let tokens = self.reader.get_or_insert_with(|| self.parsed.tokens_from(place));
        loop {
            let (kind, value) = tokens.next_content()?;
            if let TokenKind::Option(Spelling { row, .. }) = kind
                && self.items.contains(row)
            {
                return Some((row, value.map(|text| text.decode())));
            }
        }
    }

    fn next_in_list(&mut self) -> Option<Entry<'a>> {
        let syntax = self.parsed.table.syntax;
        while let Some((info, list, start)) = &mut self.list {
            let Some(rest) = list.get(*start..) else { break };
            let range = *start..*start + rest.find(',').unwrap_or(rest.len());
            *start = range.end + 1;
            let item = match list {
                Cow::Borrowed(list) => Cow::Borrowed(&list[range]),
                Cow::Owned(list) => Cow::Owned(list[range].to_owned()),
            };
            if syntax.keeps_item(&item) {
                return Some(Entry { info, value: Some(Value::of_text(info, syntax, item)) });
            }
        }
        self.list = None;
        None
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry<'a>> {
        if let Some(row) = self.settings.next() {
            return Some(self.setting(row));
        }
        let table = self.parsed.table;
        loop {
            if self.list.is_some()
                && let Some(entry) = self.next_in_list()
            {
                return Some(entry);
            }
            let (row, text) = match self.marks.next() {
                Some(mark) if !self.items.contains(mark.row) => continue,
                Some(mark) => (mark.row, Some(Cow::Borrowed(&self.first_piece[mark.range()]))),
                None => self.unmarked.and_then(|place| self.next_unmarked(place))?,
            };
            let info = table.option(row);
            let value = match text {
                Some(list) if info.has(Attributes::COMMAS) => {
                    self.list = Some((info, list, 0));
                    continue;
                }
                Some(text) => Some(Value::of_text(info, table.syntax, text)),
                None => info.bare.map(|bare| Value::of_literal(&info.kind, bare)),
            };
            return Some(Entry { info, value });
        }
    }
}
