//! Walks a result as a list of options with values: settings in table order, then accumulated
//! items in the order written.

use std::borrow::Cow;
use std::slice;

use super::lookup::Spelling;
use super::marks::Mark;
use super::parsed::Parsed;
use super::reader::{Place, Reader, TokenKind};
use super::row_set::{Row, RowSet, Rows};
use super::table::{Action, Attributes, BucketInfo, Kind, OptionInfo, Syntax};
use super::value::Value;

/// An option and the value to write it with.
#[derive(Clone, Debug)]
pub(crate) struct Entry<'a> {
    pub info: &'static OptionInfo,
    pub value: Option<Value<'a>>,
}

/// Who is to read a list of entries.
#[derive(Clone, Copy)]
pub(crate) enum Recipient {
    /// A tool that options are forwarded to. It is told the implied ones too.
    OtherTool,
    /// A parser of this table that takes the `legal` rows.
    Parser { legal: RowSet },
}

impl Recipient {
    #[inline(always)]
    pub(crate) fn of(bucket: &BucketInfo, legal: RowSet) -> Self {
        if bucket.forwarded { Self::OtherTool } else { Self::Parser { legal } }
    }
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
    list: Option<List<'a>>,
}

impl Parsed<'_> {
    /// The final values of `settings`, then each occurrence of `items`.
    #[inline(always)]
    pub(crate) fn entries(&self, settings: RowSet, items: RowSet) -> Entries<'_> {
        let (items, marks) = (items & self.state.given, &self.state.marks);
        let (first_piece, marks, unmarked) = if items.is_empty() {
            Default::default()
        } else {
            (self.input.piece(0).unwrap_or_default(), marks.as_slice().iter(), marks.unmarked)
        };
        let settings = settings.iter();
        Entries {
            parsed: self,
            settings,
            items,
            first_piece,
            marks,
            unmarked,
            reader: None,
            list: None,
        }
    }

    /// What `recipient` must be told of the options among `rows`.
    #[inline(always)]
    pub(crate) fn entries_for(&self, rows: RowSet, recipient: Recipient) -> Entries<'_> {
        let (index, set) = (&self.table.index, rows & (self.state.given | self.state.implied));
        let (settings, items) = match recipient {
            // Most buckets are empty.
            _ if set.is_empty() => Default::default(),
            Recipient::OtherTool => (set - index.accumulating, set & index.accumulating),
            Recipient::Parser { legal } => {
                (self.writable(set, legal), set & (index.accumulating - index.stored))
            }
        };
        self.entries(settings, items)
    }

    /// The values of an option that accumulates.
    pub fn items(&self, row: u8) -> impl Iterator<Item = Value<'_>> {
        let items = RowSet::from_iter([row]) & self.table.index.accumulating;
        self.entries(RowSet::EMPTY, items).filter_map(|entry| entry.value)
    }

    /// What to write so that a reader who knows only the `legal` rows gets the given ones among
    /// `rows`. An alias stays only if its expansion cannot be written for that reader.
    #[inline(always)]
    pub(crate) fn writable(&self, rows: RowSet, legal: RowSet) -> RowSet {
        let given = rows & self.state.given;
        let mut settings = given & self.table.index.stored;
        for alias in (given & self.table.index.aliases).iter() {
            let effects = self.table.option(alias).effects.iter();
            let targets = effects.map(|effect| effect.target).filter(|&row| self.is_given(row));
            if targets.clone().any(|row| !legal.contains(row) || self.lacks_spelling(row)) {
                // Not `insert`, whose indexed store makes every bucket slower.
                settings = (settings - targets.collect()) | RowSet::from_iter([alias]);
            }
        }
        settings
    }

    #[inline]
    fn lacks_spelling(&self, row: Row) -> bool {
        let info = self.table.option(row);
        matches!(info.kind, Kind::Flag) && info.negated.is_none() && !self.is_on(row)
    }

    /// Whether two results hold the same options and values in the same order.
    pub(crate) fn has_tokens_of(&self, other: &Parsed<'_>) -> bool {
        self.tokens().reads_like(other.tokens())
    }

    #[inline(always)]
    fn setting(&self, row: Row) -> Entry<'_> {
        let info = self.table.option(row);
        let source = if info.has(Attributes::ALIAS) {
            let passed = info.effects.iter().find(|effect| effect.action == Action::Pass);
            passed.map(|effect| effect.target).filter(|&target| self.is_given(target))
        } else {
            Some(row)
        };
        Entry { info, value: source.and_then(|row| self.value(row)) }
    }
}

impl<'a> Entries<'a> {
    /// The next wanted item that has no mark: its row and its text.
    #[inline(never)]
    fn next_unmarked(&mut self, place: Place) -> Option<(Row, Option<Cow<'a, str>>)> {
        let tokens = self.reader.get_or_insert_with(|| self.parsed.tokens_from(place));
        loop {
            if let (TokenKind::Option(Spelling { row, .. }), text) = tokens.next_content()?
                && self.items.contains(row)
            {
                return Some((row, text.map(|text| text.decode())));
            }
        }
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry<'a>> {
        let parsed = self.parsed;
        if let Some(row) = self.settings.next() {
            return Some(parsed.setting(row));
        }
        let table = parsed.table;
        loop {
            if let Some(list) = &mut self.list {
                match list.next(table.syntax) {
                    None => self.list = None,
                    entry => return entry,
                }
            }
            let (row, text) = match self.marks.next() {
                Some(mark) if !self.items.contains(mark.row) => continue,
                Some(mark) => (mark.row, Some(mark.text(self.first_piece, parsed).decode())),
                None => self.next_unmarked(self.unmarked?)?,
            };
            let info = table.option(row);
            let value = match text {
                Some(text) if info.has(Attributes::COMMAS) => {
                    self.list = Some(List { info, text, start: 0 });
                    continue;
                }
                Some(text) => Some(Value::of_text(info, table.syntax, text)),
                None => info.bare.map(|bare| Value::of_literal(&info.kind, bare)),
            };
            return Some(Entry { info, value });
        }
    }
}

/// A comma-separated value that is being handed out.
#[derive(Clone)]
struct List<'a> {
    info: &'static OptionInfo,
    text: Cow<'a, str>,
    /// Where its next item starts.
    start: usize,
}

impl<'a> List<'a> {
    fn next(&mut self, syntax: Syntax) -> Option<Entry<'a>> {
        loop {
            let rest = self.text.get(self.start..)?;
            let length = memchr::memchr(b',', rest.as_bytes()).unwrap_or(rest.len());
            let range = self.start..self.start + length;
            self.start = range.end + 1;
            let item = match &self.text {
                Cow::Borrowed(text) => Cow::Borrowed(&text[range]),
                Cow::Owned(text) => Cow::Owned(text[range].to_owned()),
            };
            if syntax.keeps_item(&item) {
                let value = Some(Value::of_text(self.info, syntax, item));
                return Some(Entry { info: self.info, value });
            }
        }
    }
}
