//! Walks the occurrences of options in the order written.

use std::slice;

use super::marks::Mark;
use super::parsed::Parsed;
use super::raw::Raw;
use crate::engine::lex::text::Text;
use crate::engine::lex::tokens::{Place, Reader, Token};
use crate::engine::table::Row;
use crate::engine::table::row::Attributes;
use crate::engine::table::value::Value;

/// An option and its text, or with no row, a word that names no option.
pub(crate) type Occurrence<'a> = (Option<Row>, Option<Text<'a>>);

/// A cursor that takes the marks for as long as they last, and then reads the input again. It hands
/// out a comma-separated list item by item.
#[derive(Clone)]
pub(crate) struct Occurrences<'a> {
    parsed: &'a Parsed<'a>,
    first_piece: &'a [u8],
    marks: slice::Iter<'a, Mark>,
    /// Where to read from when the marks have run out, and the reader once they have.
    unmarked: Option<Place>,
    reader: Option<Reader<'a>>,
    /// What is left of the current list.
    list: Option<(Row, Text<'a>)>,
}

impl<'a> Occurrences<'a> {
    #[inline(always)]
    pub(crate) fn none(parsed: &'a Parsed<'a>) -> Self {
        Self {
            parsed,
            first_piece: &[],
            marks: [].iter(),
            unmarked: None,
            reader: None,
            list: None,
        }
    }

    /// Visits at least every occurrence of the options that accumulate.
    #[inline(always)]
    pub(crate) fn of_items(parsed: &'a Parsed<'a>) -> Self {
        let (first_piece, marks) = (parsed.input.piece(0).unwrap_or_default(), &parsed.state.marks);
        Self {
            first_piece,
            marks: marks.as_slice().iter(),
            unmarked: marks.unmarked,
            ..Self::none(parsed)
        }
    }

    /// Visits every token.
    #[inline(always)]
    pub(crate) fn of_all(parsed: &'a Parsed<'a>) -> Self {
        Self { unmarked: Some(Place::default()), ..Self::none(parsed) }
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, wanted: impl Fn(Option<Row>) -> bool) -> Option<Occurrence<'a>> {
        let Parsed { table, dialect, .. } = self.parsed;
        loop {
            if let Some((row, list)) = self.list {
                let (item, rest) = list.split_at_comma();
                self.list = rest.map(|rest| (row, rest));
                if !item.is_empty() || table.syntax.allows_empty() {
                    return Some((Some(row), Some(item)));
                }
                continue;
            }
            let occurrence = match self.marks.next() {
                Some(mark) if !wanted(Some(mark.row)) => continue,
                Some(mark) => (Some(mark.row), mark.text(self.first_piece, table, dialect)),
                None => self.read_next(self.unmarked?, &wanted)?,
            };
            match occurrence {
                (Some(row), Some(text)) if table.option(row).has(Attributes::COMMAS) => {
                    self.list = Some((row, text))
                }
                _ => return Some(occurrence),
            }
        }
    }

    #[inline(never)]
    fn read_next(
        &mut self,
        start: Place,
        wanted: &dyn Fn(Option<Row>) -> bool,
    ) -> Option<Occurrence<'a>> {
        let reader = self.reader.get_or_insert_with(|| self.parsed.tokens_from(start));
        loop {
            let (kind, text) = reader.next_content()?;
            if wanted(kind.row()) {
                return Some((kind.row(), text));
            }
        }
    }

    /// The tokens after the latest, for a cursor that visits them all.
    pub(crate) fn remaining(&self) -> impl Iterator<Item = Token<'a>> {
        self.reader.clone().into_iter().flatten()
    }
}

/// The value of each occurrence of an option that accumulates.
pub fn values<'a>(parsed: &'a Parsed<'a>, row: Row) -> impl Iterator<Item = Value<'a>> {
    occurrences(parsed, row).flatten()
}

/// The same, with `None` for an occurrence that has no value.
pub(crate) fn occurrences<'a>(
    parsed: &'a Parsed<'a>,
    row: Row,
) -> impl Iterator<Item = Option<Value<'a>>> {
    let info = parsed.table.option(row);
    let has_any = info.has(Attributes::ACCUMULATES) && parsed.is_given(row);
    let mut cursor =
        if has_any { Occurrences::of_items(parsed) } else { Occurrences::none(parsed) };
    std::iter::from_fn(move || cursor.next(|found| found == Some(row)))
        .map(move |(_, text)| Some(Raw::of(info, parsed.table.syntax, text)?.into_value(info)))
}

/// The words that were handed back.
pub(crate) fn unknown_words<'a>(parsed: &'a Parsed<'a>) -> impl Iterator<Item = Text<'a>> {
    let has_any = parsed.state.has_unknown;
    let tokens = has_any.then(|| parsed.tokens()).into_iter().flatten();
    tokens.filter(|token| token.row().is_none()).filter_map(|token| token.value)
}
