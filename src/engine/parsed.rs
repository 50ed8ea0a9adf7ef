//! The result of a parse, and its values.

use std::borrow::Cow;

use super::grammar;
use super::help::Help;
use super::input::Input;
use super::marks::Marks;
use super::quoting::Quoting;
use super::reader::{Place, Reader};
use super::row_set::{Row, RowSet};
use super::table::{Action, Kind, Literal, Table, Visibility};
use super::value::Value;

/// What to do with an option that the parser does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// Refuse the string.
    #[default]
    Refuse,
    /// Skip it, with any words after it that have no dash, and warn.
    Warn,
    /// Keep it, with any words after it that have no dash, for the caller to read.
    HandBack,
}

/// The choices that a caller makes about how a table is read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub quoting: &'static Quoting,
    pub internal: bool,
    pub unknown: Unknown,
    /// Rows to treat as unknown.
    pub foreign: RowSet,
}

impl Dialect {
    pub(crate) const DEFAULT: Self = Self {
        quoting: &Quoting::DEFAULT,
        internal: false,
        unknown: Unknown::Refuse,
        foreign: RowSet::EMPTY,
    };
}

/// The final values.
///
/// A boolean is a bit. Any other stored option has a slot, which holds its number or else the
/// [`Place`] of its text. Spans, and list items beyond the first few, are read again from the input
/// when asked for. That keeps a result small, and free of allocation for input of any length.
#[derive(Clone, Debug)]
pub(crate) struct State<Slots: ?Sized = [i64]> {
    pub given: RowSet,
    pub implied: RowSet,
    /// Rows that were given, but whose value an implication changed.
    pub overruled: RowSet,
    pub on: RowSet,
    pub marks: Marks,
    pub slots: Slots,
}

impl State {
    #[inline]
    pub(crate) fn is_set(&self, row: Row) -> bool {
        self.given.contains(row) || self.implied.contains(row)
    }

    #[inline]
    pub(crate) fn number(&self, table: &Table, row: Row) -> Option<i64> {
        let info = table.option(row);
        match info.default {
            _ if info.kind.is_boolean() => Some(self.on.contains(row).into()),
            _ if self.is_set(row) => self.slots.get(usize::from(info.slot)).copied(),
            Some(Literal::Number(number)) => Some(number),
            Some(Literal::Text(_)) | None => None,
        }
    }

    /// Whether an option is in force, for the rules that relate options. A boolean that is off by
    /// default and was turned off again is not.
    pub(crate) fn is_active(&self, table: &Table, row: Row) -> bool {
        let idle = table.option(row).kind.is_boolean()
            && !(self.on | table.index.on_by_default).contains(row);
        self.is_set(row) && !idle
    }
}

/// An accepted input and its values. Generated code wraps it in typed getters.
///
/// A reference to one with an array of slots coerces to a reference to one with a slice, which
/// is what the methods take, so that the engine is compiled once for all tables.
#[derive(Clone)]
pub struct Parsed<'a, Slots: ?Sized = [i64]> {
    pub(crate) table: &'static Table,
    pub(crate) input: Input<'a>,
    pub(crate) dialect: Dialect,
    pub(crate) state: State<Slots>,
}

impl<'a, const SLOTS: usize> Parsed<'a, [i64; SLOTS]> {
    /// The defaults, before [`Parsed::read`].
    #[inline(always)]
    pub(crate) fn unread(table: &'static Table, input: Input<'a>, dialect: Dialect) -> Self {
        let state = State {
            given: RowSet::EMPTY,
            implied: RowSet::EMPTY,
            overruled: RowSet::EMPTY,
            on: table.index.on_by_default,
            marks: Marks::default(),
            slots: [0; SLOTS],
        };
        Self { table, input, dialect, state }
    }

    /// Takes a copy of the input.
    pub fn into_owned(self) -> Parsed<'static, [i64; SLOTS]> {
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
        Reader::resume(self.table, self.dialect.quoting, &self.input, place)
    }

    /// Whether the option was written, itself or through an alias.
    #[inline]
    pub fn is_given(&self, row: u8) -> bool {
        self.state.given.contains(row)
    }

    /// The rows that were written.
    #[inline]
    pub fn given(&self) -> impl Iterator<Item = u8> + use<> {
        self.state.given.iter()
    }

    /// The value of a boolean.
    #[inline]
    pub fn is_on(&self, row: u8) -> bool {
        self.state.on.contains(row)
    }

    /// The value of an integer or mask, or the position of a choice.
    #[inline]
    pub fn number(&self, row: u8) -> Option<i64> {
        self.state.number(self.table, row)
    }

    /// The value of a text option.
    pub fn text(&self, row: u8) -> Option<Cow<'_, str>> {
        self.value(row).map(Value::into_text)
    }

    /// The value of a triple.
    pub fn triple(&self, row: u8) -> Option<[u32; 3]> {
        match self.value(row)? {
            Value::Triple(sizes) => Some(sizes),
            _ => None,
        }
    }

    /// The final value of a stored option.
    #[inline(always)]
    pub fn value(&self, row: u8) -> Option<Value<'_>> {
        let info = self.table.option(row);
        let literal = match info.kind {
            _ if !self.table.index.stored.contains(row) => return None,
            Kind::Flag | Kind::Bool | Kind::Int { .. } | Kind::Mask(_) | Kind::Choice(_) => {
                Literal::Number(self.number(row)?)
            }
            _ if self.is_given(row) => return self.reread(row),
            _ => info.default?,
        };
        Some(Value::of_literal(&info.kind, literal))
    }

    fn reread(&self, row: Row) -> Option<Value<'_>> {
        let info = self.table.option(row);
        let token = self.tokens_from(Place(self.state.slots[usize::from(info.slot)])).next()?;
        Some(match token.value {
            Some(text) => Value::of_text(info, self.table.syntax, text.decode()),
            None => Value::of_literal(&info.kind, self.table.option(token.row()?).bare?),
        })
    }

    /// The positions of the toggles that end up on.
    pub fn toggles(&self, row: u8) -> impl Iterator<Item = usize> + use<> {
        let (names, on_with) = match self.table.option(row).kind {
            Kind::Toggles { names, on_with } => (names, on_with),
            _ => (&[][..], &[][..]),
        };
        let all_or_none = |on| if on { RowSet::ALL } else { RowSet::EMPTY };
        let mut on = all_or_none(on_with.iter().any(|&row| self.state.is_active(self.table, row)));
        for item in self.items(row) {
            match grammar::toggle(names, &item.into_text()) {
                Ok((state, Some(position))) => on.set(position, state),
                Ok((state, None)) => on = all_or_none(state),
                Err(_) => {}
            }
        }
        for (_, effect) in self.implications(row) {
            if let Action::Enable(position) = effect.action {
                on.insert(position);
            }
        }
        on.iter().map(usize::from).take_while(|&position| position < names.len())
    }

    /// The help that the input asks for.
    pub fn help(&self) -> Option<Help> {
        let tiers = [Visibility::Public, Visibility::Support, Visibility::Internal];
        Some(self.table.help(tiers[self.number(self.table.index.help?)? as usize]))
    }
}
