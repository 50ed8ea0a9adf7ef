//! The result of a parse.

use std::borrow::Cow;

use super::raw::Raw;
use super::state::{Set, State};
use crate::engine::lex::dialect::Dialect;
use crate::engine::lex::input::Input;
use crate::engine::lex::tokens::{Place, Reader, Token, TokenKind};
use crate::engine::table::row::{Attributes, Kind};
use crate::engine::table::value::Value;
use crate::engine::table::{Row, Table};

/// An accepted input and its values. Generated code wraps it in typed getters.
///
/// A reference to one with an array of cells coerces to a reference to one with a slice, which
/// is what the engine takes, so that it is compiled once for all tables.
#[derive(Clone)]
pub struct Parsed<'a, Cells: ?Sized = [u64]> {
    pub(crate) table: &'static Table,
    pub(crate) input: Input<'a>,
    pub(crate) dialect: Dialect,
    pub(crate) state: State<Cells>,
}

impl<'a, const CELLS: usize> Parsed<'a, [u64; CELLS]> {
    /// The defaults, before the input is read.
    #[inline(always)]
    pub(crate) fn unread(table: &'static Table, input: Input<'a>, dialect: Dialect) -> Self {
        Self { table, input, dialect, state: State::DEFAULTS }
    }

    /// Takes a copy of the input.
    pub fn into_owned(self) -> Parsed<'static, [u64; CELLS]> {
        let Self { table, input, dialect, state } = self;
        Parsed { table, input: input.into_owned(), dialect, state }
    }
}

impl Parsed<'_> {
    #[inline]
    pub(crate) fn tokens(&self) -> Reader<'_> {
        self.tokens_from(Place::default())
    }

    #[inline]
    pub(crate) fn tokens_from(&self, place: Place) -> Reader<'_> {
        Reader::resume(self.table, &self.dialect, &self.input, place)
    }

    /// Whether the row exists for the parser that read this.
    #[inline]
    pub(crate) fn has(&self, row: Row) -> bool {
        self.dialect.has(self.table, row)
    }

    /// Whether the option was written, itself or through an alias.
    #[inline]
    pub fn is_given(&self, row: Row) -> bool {
        self.state.is(Set::Given, row)
    }

    /// Whether the option was given, but an implication changed its value.
    pub(crate) fn is_overruled(&self, row: Row) -> bool {
        self.state.is(Set::Overruled, row)
    }

    /// The rows that were written.
    #[inline]
    pub fn given(&self) -> impl Iterator<Item = Row> {
        self.state.rows(self.table, Set::Given).filter(|&row| self.has(row))
    }

    /// The rows that were given or implied, some of them twice.
    pub(crate) fn set_rows(&self) -> impl Iterator<Item = Row> {
        self.state.rows(self.table, Set::Given).chain(self.state.rows(self.table, Set::Implied))
    }

    /// Whether a row exists and has one final value. Of two names for one value, only the option
    /// that holds it counts.
    pub(crate) fn is_distinct_setting(&self, row: Row) -> bool {
        let info = self.table.option(row);
        let is_repeat = info.is_synonym() && self.has(info.effects[0].target);
        info.has(Attributes::STORED) && self.has(row) && !is_repeat
    }

    /// Turns a boolean on, whatever was written.
    #[cfg(feature = "spirv")]
    pub(crate) fn force_on(&mut self, row: Row) {
        self.state.put(Set::Flipped, row, !self.table.option(row).has(Attributes::ON_BY_DEFAULT));
    }

    /// The value of a boolean.
    #[inline]
    pub fn is_on(&self, row: Row) -> bool {
        self.state.is_on(self.table, row)
    }

    /// The value of an integer or mask, or the position of a choice.
    #[inline]
    pub fn number(&self, row: Row) -> Option<i64> {
        self.state.number(self.table, row)
    }

    /// The value of a text option.
    pub fn text(&self, row: Row) -> Option<Cow<'_, str>> {
        self.value(row).map(Value::into_text)
    }

    /// The value of a triple.
    pub fn triple(&self, row: Row) -> Option<[u32; 3]> {
        match self.raw(row)? {
            Raw::Triple(sizes) => Some(sizes),
            _ => None,
        }
    }

    /// The final value of a stored option.
    #[inline]
    pub fn value(&self, row: Row) -> Option<Value<'_>> {
        Some(self.raw(row)?.into_value(self.table.option(row)))
    }

    #[inline(always)]
    pub(crate) fn raw(&self, row: Row) -> Option<Raw<'_>> {
        let info = self.table.option(row);
        match info.kind {
            _ if !info.has(Attributes::STORED) => None,
            Kind::Flag | Kind::Bool | Kind::Int { .. } | Kind::Mask(_) | Kind::Choice(_) => {
                self.number(row).map(Raw::Number)
            }
            _ if self.is_given(row) => self.reread(row),
            _ => info.default.map(Raw::from),
        }
    }

    #[inline(never)]
    fn reread(&self, row: Row) -> Option<Raw<'_>> {
        self.written(&self.tokens_from(self.state.place(self.table.option(row))).next()?)
    }

    /// The value that one occurrence gives its option.
    pub(crate) fn written<'t>(&self, token: &Token<'t>) -> Option<Raw<'t>> {
        let TokenKind::Option(spelling) = token.kind else { return None };
        match self.table.option(spelling.row) {
            info if matches!(info.kind, Kind::Flag) => {
                Some(Raw::Number((!spelling.negated).into()))
            }
            info => Raw::of(info, self.table.syntax, token.value),
        }
    }

    /// The same as a [`Value`].
    pub(crate) fn written_value<'t>(&self, token: &Token<'t>) -> Option<Value<'t>> {
        Some(self.written(token)?.into_value(self.table.option(token.row()?)))
    }
}
