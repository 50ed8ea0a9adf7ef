//! Walks the occurrences of options in the order written.

use std::{iter, slice};

use super::marks::Mark;
use super::parsed::Parsed;
use super::raw::{self, Raw};
use crate::engine::lex::scan::Specials;
use crate::engine::lex::shortcut::{Shortcut, Simple};
use crate::engine::lex::text::Text;
use crate::engine::lex::tokens::Place;
use crate::engine::table::row::{Attributes, OptionInfo};
use crate::engine::table::value::Value;
use crate::engine::table::{Row, bits};

/// An option and its text, or with no row, a word that names no option.
pub(crate) type Occurrence<'a> = (Option<Row>, Option<Text<'a>>);

/// A cursor that takes the marks for as long as they last, and then reads the input again. It hands
/// out a comma-separated list item by item.
#[derive(Clone)]
pub(crate) struct Occurrences<'a> {
    parsed: &'a Parsed<'a>,
    first_piece: &'a [u8],
    marks: slice::Iter<'a, Mark>,
    /// Where to read from when the marks have run out.
    unmarked: Option<Place>,
    specials: Specials,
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
            specials: Specials::default(),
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
        Self { marks: [].iter(), unmarked: Some(Place::default()), ..Self::of_items(parsed) }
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
                None => match self.read_next()? {
                    (row, _) if !wanted(row) => continue,
                    occurrence => occurrence,
                },
            };
            match occurrence {
                (Some(row), Some(text)) if table.option(row).has(Attributes::COMMAS) => {
                    self.list = Some((row, text))
                }
                _ => return Some(occurrence),
            }
        }
    }

    /// The next wanted occurrence, if it and those before it are simple. This is all that a long
    /// run of macros needs.
    #[inline(always)]
    pub(crate) fn next_simple(
        &mut self,
        wanted: &[u64],
    ) -> Option<(Row, &'static OptionInfo, Text<'a>)> {
        let Parsed { table, dialect, .. } = self.parsed;
        while let [mark, rest @ ..] = self.marks.as_slice() {
            if !bits::contains(wanted, mark.row) {
                self.marks = rest.iter();
                continue;
            }
            let info = Some(table.option(mark.row)).filter(|info| info.has(Attributes::SIMPLE))?;
            let text = mark.simple_text(self.first_piece)?;
            self.marks = rest.iter();
            return Some((mark.row, info, text));
        }
        let ((0, at, false), false) = (self.unmarked?.parts(), self.parsed.input.is_word(0)) else {
            return None;
        };
        let mut shortcut = Shortcut { at, specials: self.specials };
        loop {
            let Simple { spelling, info, value, .. } =
                shortcut.next(table, dialect, self.first_piece)?;
            let is_wanted = bits::contains(wanted, spelling.row);
            if is_wanted && !info.has(Attributes::SIMPLE) {
                return None;
            }
            self.unmarked = Some(Place::new(0, shortcut.at, false));
            self.specials = shortcut.specials;
            if is_wanted {
                return Some((spelling.row, info, value?));
            }
        }
    }

    /// Whether it is certain that no occurrence is left.
    #[inline(always)]
    pub(crate) fn is_spent(&self) -> bool {
        self.marks.len() == 0 && self.unmarked.is_none() && self.list.is_none()
    }

    /// Whether a list is being handed out.
    #[inline(always)]
    pub(crate) fn is_in_list(&self) -> bool {
        self.list.is_some()
    }

    #[inline(always)]
    fn read_next(&mut self) -> Option<Occurrence<'a>> {
        let place = self.unmarked?;
        let (occurrence, next) = read_at(self.parsed, place).unzip();
        self.unmarked = next;
        occurrence
    }

    /// Where the tokens after the latest start, for a cursor that visits them all.
    #[inline(always)]
    pub(crate) fn remainder(&self) -> Option<Place> {
        self.unmarked
    }
}

/// The token at a place, and the place after it.
#[inline(never)]
fn read_at<'a>(parsed: &'a Parsed<'a>, place: Place) -> Option<(Occurrence<'a>, Place)> {
    let mut reader = parsed.tokens_from(place);
    // A lenient reading may have passed over a malformed value, which is then no part of the result.
    let was_passed_over = |&(row, text): &Occurrence<'_>| {
        let check =
            |(row, text)| raw::check(parsed.table.option(row), parsed.table.syntax, true, text);
        parsed.dialect.is_lenient && row.zip(text).is_some_and(|option| check(option).is_err())
    };
    let mut occurrences =
        iter::from_fn(|| reader.next_content().map(|(kind, text)| (kind.row(), text)));
    let occurrence = occurrences.find(|occurrence| !was_passed_over(occurrence))?;
    Some((occurrence, reader.next_place()))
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
    iter::from_fn(move || cursor.next(|found| found == Some(row)))
        .map(move |(_, text)| Some(Raw::of(info, parsed.table.syntax, text)?.into_value(info)))
}

/// The words that were handed back.
pub(crate) fn unknown_words<'a>(parsed: &'a Parsed<'a>) -> impl Iterator<Item = Text<'a>> {
    let has_any = parsed.state.has_unknown;
    let tokens = has_any.then(|| parsed.tokens()).into_iter().flatten();
    tokens.filter(|token| token.row().is_none()).filter_map(|token| token.value)
}
