//! Where each value came from.

use super::input::Span;
use super::parsed::Parsed;
use super::reader::Token;
use super::row_set::Row;
use super::table::{Action, Attributes, OptionInfo};
use super::value::Value;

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

impl Parsed<'_> {
    /// The rows that a token writes to, with the action if it does so as an alias.
    pub(crate) fn targets(&self, token: &Token<'_>) -> impl Iterator<Item = (Row, Option<Action>)> {
        let row = token.row().filter(|&row| !self.dialect.foreign.contains(row));
        let alias =
            row.map(|row| self.table.option(row)).filter(|info| info.has(Attributes::ALIAS));
        let has_value = token.value.is_some() || alias.is_some_and(|alias| alias.bare.is_some());
        let effects = alias.into_iter().flat_map(|alias| alias.effects);
        let expansion = effects
            .filter(move |effect| effect.action != Action::Pass || has_value)
            .map(|effect| (effect.target, Some(effect.action)));
        row.map(|row| (row, None)).into_iter().chain(expansion)
    }

    /// The last occurrence of a row that was given.
    pub(crate) fn span(&self, row: Row) -> Span {
        let writes = |token: &Token<'_>| self.targets(token).any(|(target, _)| target == row);
        self.tokens().filter(writes).last().map(|token| token.span).unwrap_or_default()
    }

    /// Why an option has its value. Finding a span takes one pass over the input.
    pub fn origin(&self, row: u8) -> Origin<u8> {
        self.origin_with(row, || self.span(row))
    }

    fn origin_with(&self, row: Row, span: impl FnOnce() -> Span) -> Origin<Row> {
        if self.is_given(row) && !self.state.overruled.contains(row) {
            return Origin::Given(span());
        }
        self.implier(row).map_or(Origin::Default, Origin::Implied)
    }

    pub(crate) fn implier(&self, row: Row) -> Option<Row> {
        self.implications(row).last().map(|(cause, _)| cause)
    }

    /// Every stored option, in table order.
    pub fn settings(&self) -> impl Iterator<Item = Setting<'_>> {
        let mut last = vec![(Span::default(), None); self.table.options.len()];
        for token in self.tokens() {
            for (row, action) in self.targets(&token) {
                last[usize::from(row)] = (token.span, action.and(token.row()));
            }
        }
        self.table.index.stored.iter().map(move |row| {
            let ((span, alias), info) = (last[usize::from(row)], |row| self.table.option(row));
            let origin = self.origin_with(row, || span).map(info);
            Setting { option: info(row), value: self.value(row), origin, alias: alias.map(info) }
        })
    }
}
