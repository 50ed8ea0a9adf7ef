//! Where each value came from.

use super::parsed::Parsed;
use super::state::Set;
use super::{occurrence, relations};
use crate::engine::lex::input::Span;
use crate::engine::table::Row;
use crate::engine::table::row::{Attributes, OptionInfo};
use crate::engine::table::value::Value;

/// Why an option has its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin<Id> {
    /// Nothing set it.
    Default,
    /// It was written here last, itself or through an alias.
    Given(Span),
    /// This other option set it.
    Implied(Id),
}

impl<Id> Origin<Id> {
    #[doc(hidden)]
    pub fn map<To>(self, convert: impl FnOnce(Id) -> To) -> Origin<To> {
        match self {
            Self::Default => Origin::Default,
            Self::Given(span) => Origin::Given(span),
            Self::Implied(id) => Origin::Implied(convert(id)),
        }
    }
}

/// A stored option with its final value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting<'a> {
    /// The option.
    pub option: &'static OptionInfo,
    /// Its value, unless it has neither that nor a default.
    pub value: Option<Value<'a>>,
    /// Why it has that value.
    pub origin: Origin<&'static OptionInfo>,
    /// The alias through which it was last given.
    pub alias: Option<&'static OptionInfo>,
}

/// Why an option has its value. Finding a span takes one pass over the input.
pub fn origin(parsed: &Parsed<'_>, row: Row) -> Origin<Row> {
    origin_with(parsed, row, || occurrence::span(parsed, row))
}

fn origin_with(parsed: &Parsed<'_>, row: Row, span: impl FnOnce() -> Span) -> Origin<Row> {
    if parsed.is_given(row) && !parsed.is_overruled(row) {
        return Origin::Given(span());
    }
    implier(parsed, row).map_or(Origin::Default, Origin::Implied)
}

pub(super) fn implier(parsed: &Parsed<'_>, row: Row) -> Option<Row> {
    let is_implied =
        parsed.state.is(Set::Implied, row) || !parsed.table.option(row).has(Attributes::STORED);
    is_implied.then(|| relations::implications(parsed, row).last())?.map(|(cause, _)| cause)
}

/// Every stored option that exists, in table order.
pub fn settings<'a>(parsed: &'a Parsed<'a>) -> impl Iterator<Item = Setting<'a>> {
    let stored = |&row: &Row| parsed.table.option(row).has(Attributes::STORED) && parsed.has(row);
    describe(parsed, parsed.table.rows().filter(stored))
}

/// The settings of these rows, in one pass over the input.
pub(crate) fn describe<'a>(
    parsed: &'a Parsed<'a>,
    rows: impl Iterator<Item = Row>,
) -> impl Iterator<Item = Setting<'a>> {
    let table = parsed.table;
    // For each row that was given, the span and the row of the last token that set it.
    let mut last = std::collections::BTreeMap::new();
    for token in parsed
        .state
        .seen
        .contains(Attributes::STORED)
        .then(|| parsed.tokens())
        .into_iter()
        .flatten()
    {
        let targets = occurrence::targets(table, token.row(), token.value.is_some());
        for (row, _) in targets.filter(|&(row, _)| table.option(row).has(Attributes::STORED)) {
            last.insert(row, (token.span, token.row()));
        }
    }
    rows.map(move |row| {
        let written = last.get(&occurrence::holder(table, row)).filter(|_| parsed.is_given(row));
        let (span, through) = written.copied().unwrap_or_default();
        let info = |row| table.option(row);
        let origin = origin_with(parsed, row, || span).map(info);
        let alias = through.filter(|&through| through != row).map(info);
        Setting { option: info(row), value: parsed.value(row), origin, alias }
    })
}
