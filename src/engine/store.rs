//! Checks one option's value, and stores it.

use super::grammar::{self, ValueFault};
use super::lookup::Spelling;
use super::marks::Mark;
use super::messages;
use super::parsed::{Dialect, State};
use super::problem::Problem;
use super::reader::{Place, Reader};
use super::row_set::Row;
use super::table::{Action, Attributes, Kind, Literal, OptionInfo, Syntax, Table};
use super::text::Text;

#[derive(Clone, Copy)]
pub(super) struct Context<'c> {
    pub table: &'static Table,
    pub dialect: &'c Dialect,
    pub first_piece: &'c str,
}

impl State {
    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        Context { table, dialect, first_piece }: Context<'_>,
        spelling: Spelling,
        value: Option<Text<'_>>,
        reader: &Reader<'_>,
    ) -> Result<(), Problem> {
        let (row, info) = (spelling.row, table.option(spelling.row));
        if info.has(Attributes::ONCE) && self.given.contains(row) {
            return Err(messages::repeated(info, reader.span()));
        }
        let number = match (value, &info.kind, &info.bare) {
            (Some(text), Kind::Macro, _)
                if text.first_written().is_some_and(|b| b.is_ascii_alphabetic()) =>
            {
                None
            }
            (None, Kind::Flag, _) => Some((!spelling.negated).into()),
            (None, _, &Some(Literal::Number(number))) => Some(number),
            (None, ..) | (Some(_), Kind::Text | Kind::Path, _) => None,
            (Some(text), ..) => check(info, table.syntax, dialect.internal, text)
                .map_err(|refusal| messages::bad_value(info, dialect, refusal, reader.span()))?,
        };
        self.given.insert(row);
        if info.has(Attributes::ACCUMULATES) {
            let mark = value.and_then(|text| Mark::new(row, text, first_piece));
            self.marks.push(mark, || reader.place());
        }
        if info.has(Attributes::STORED) {
            self.store(table, dialect, row, number.unwrap_or_else(|| reader.place().0));
        } else if info.has(Attributes::ALIAS) {
            let has_value = value.is_some() || info.bare.is_some();
            self.expand(table, dialect, info, has_value.then(|| reader.place()));
        }
        Ok(())
    }

    /// `value` is where the alias's own value is read from, if it has one.
    fn expand(
        &mut self,
        table: &Table,
        dialect: &Dialect,
        alias: &OptionInfo,
        value: Option<Place>,
    ) {
        for effect in alias.effects {
            let number = match (effect.action, value) {
                (Action::Set(number), _) => number,
                (Action::Or(bits), _) => self.number(table, effect.target).unwrap_or(0) | bits,
                (Action::Pass, Some(place)) => place.0,
                (Action::Pass | Action::Enable(_), _) => continue,
            };
            self.given.insert(effect.target);
            self.store(table, dialect, effect.target, number);
        }
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, table: &Table, dialect: &Dialect, row: Row, mut number: i64) {
        let info = table.option(row);
        if info.kind.is_boolean() {
            return self.on.set(row, number != 0);
        }
        if let (Kind::Mask(bits), false) = (info.kind, dialect.internal) {
            let public =
                bits.iter().rev().fold(0, |mask, bit| mask << 1 | i64::from(!bit.internal));
            number &= public;
        }
        self.slots[usize::from(info.slot)] = number;
    }
}

/// A value or list item that was refused.
pub(crate) struct BadValue {
    pub text: String,
    /// `None` for a choice that is internal.
    pub fault: Option<ValueFault>,
}

/// Checks a value, or each of its items. Returns its number, if it is to be stored as one.
#[inline(never)]
fn check(
    info: &OptionInfo,
    syntax: Syntax,
    internal: bool,
    value: Text<'_>,
) -> Result<Option<i64>, BadValue> {
    // A macro may be too long for the stack, and only its start matters.
    if matches!(info.kind, Kind::Macro) && grammar::starts_macro(value.first()) {
        return Ok(None);
    }
    let check_item = |item: &str| {
        let refuse = |fault| BadValue { text: item.into(), fault };
        match (grammar::evaluate(info, syntax, item), info.kind) {
            (Ok(Some(at)), Kind::Choice(choices)) if choices[at as usize].internal && !internal => {
                Err(refuse(None))
            }
            (verdict, _) => verdict.map_err(|fault| refuse(Some(fault))),
        }
    };
    value.inspect(|text| {
        if !info.has(Attributes::COMMAS) {
            return check_item(text);
        }
        let mut items = text.split(',').filter(|item| syntax.keeps_item(item));
        items.try_fold(None, |_, item| check_item(item))
    })
}

impl Syntax {
    /// Whether an item of a comma-separated list counts.
    #[inline]
    pub(crate) fn keeps_item(self, item: &str) -> bool {
        !item.is_empty() || self == Self::Llvm
    }
}
