//! The values of a result, and how one occurrence of an option changes them.

use super::marks::{Mark, Marks};
use super::raw;
use crate::engine::lex::text::Text;
use crate::engine::lex::tokens::Place;
use crate::engine::table::grammar::{self, ValueFault};
use crate::engine::table::names::Spelling;
use crate::engine::table::row::{Action, Attributes, Kind, Literal, OptionInfo};
use crate::engine::table::{Row, Table, bits};

/// The sets of rows that a result keeps.
#[derive(Clone, Copy)]
pub(crate) enum Set {
    /// Written, itself or through an alias.
    Given,
    Implied,
    /// Given, but then changed by an implication.
    Overruled,
    /// Booleans that are not at their default.
    Flipped,
    /// Settings that were written after something that could undo them.
    Late,
}

/// The final values.
///
/// The cells start with the [`Set`]s, 64 rows at a time. After those, each stored option that is no
/// boolean has one cell, for its number or else for the [`Place`] of its text. All zeros is the
/// state in which every option has its default.
#[derive(Clone, Debug)]
pub(crate) struct State<Cells: ?Sized = [u64]> {
    /// The attributes of the given rows together, which tell what work can be skipped.
    pub seen: Attributes,
    /// Whether an unknown option was handed back. It might undo any setting.
    pub has_unknown: bool,
    /// The buckets that may have something, as in `Detail::buckets`.
    pub filled: u64,
    pub(super) marks: Marks,
    cells: Cells,
}

/// What stays the same throughout a pass.
#[derive(Clone, Copy)]
pub(super) struct Context<'c> {
    pub table: &'static Table,
    pub internal: bool,
    pub first_piece: &'c [u8],
}

/// Why an occurrence was not stored.
pub(super) enum Fault<'a> {
    Repeated,
    Value(ValueFault, Text<'a>),
}

impl<const CELLS: usize> State<[u64; CELLS]> {
    /// A constant, so that making a result is one fill of its memory.
    pub(super) const DEFAULTS: Self = Self {
        seen: Attributes::empty(),
        has_unknown: false,
        filled: 0,
        marks: Marks::NONE,
        cells: [0; CELLS],
    };
}

impl State {
    /// The 64 rows of a set that start at `64 * index`.
    #[inline(always)]
    pub(crate) fn word(&self, set: Set, index: usize) -> u64 {
        self.cells[index * bits::SETS_IN_A_RESULT + set as usize]
    }

    #[inline(always)]
    pub(crate) fn is(&self, set: Set, row: Row) -> bool {
        let (index, bit) = bits::locate(row);
        self.word(set, index) & bit != 0
    }

    #[inline(always)]
    pub(super) fn put(&mut self, set: Set, row: Row, is_member: bool) {
        let (index, bit) = bits::locate(row);
        let word = &mut self.cells[index * bits::SETS_IN_A_RESULT + set as usize];
        *word = if is_member { *word | bit } else { *word & !bit };
    }

    /// The members of a set, in table order.
    pub(crate) fn rows<'s>(
        &'s self,
        table: &Table,
        set: Set,
    ) -> impl Iterator<Item = Row> + use<'s> {
        bits::rows((0..table.options.len().div_ceil(64)).map(move |index| self.word(set, index)))
    }

    #[inline]
    pub(crate) fn is_set(&self, row: Row) -> bool {
        let (index, bit) = bits::locate(row);
        (self.word(Set::Implied, index) | self.word(Set::Given, index)) & bit != 0
    }

    #[inline]
    pub(super) fn is_on(&self, table: &Table, row: Row) -> bool {
        self.is(Set::Flipped, row) != table.option(row).has(Attributes::ON_BY_DEFAULT)
    }

    #[inline(always)]
    pub(super) fn number(&self, table: &Table, row: Row) -> Option<i64> {
        let info = table.option(row);
        match info.default {
            _ if info.kind.is_boolean() => Some(self.is_on(table, row).into()),
            _ if self.is_set(row) => {
                self.cells.get(info.detail.cell as usize).map(|&cell| cell as i64)
            }
            Some(Literal::Number(number)) => Some(number),
            Some(Literal::Text(_)) | None => None,
        }
    }

    /// Where a text option that was given has its value.
    pub(super) fn place(&self, info: &OptionInfo) -> Place {
        Place(self.cells[info.detail.cell as usize])
    }

    /// Whether an option is in force, for the rules that relate options. A boolean that is off by
    /// default and was turned off again is not.
    pub(crate) fn is_active(&self, table: &Table, row: Row) -> bool {
        let info = table.option(row);
        let has_switch = info.kind.is_boolean() && info.has(Attributes::STORED);
        let is_idle =
            has_switch && !info.has(Attributes::ON_BY_DEFAULT) && !self.is(Set::Flipped, row);
        self.is_set(row) && !is_idle
    }

    /// Checks and stores the token at `place`. On a fault, nothing is changed.
    #[inline(never)]
    pub(super) fn apply<'t>(
        &mut self,
        context: Context<'_>,
        spelling: Spelling,
        value: Option<Text<'t>>,
        place: Place,
    ) -> Result<(), Fault<'t>> {
        let (row, info) = (spelling.row, context.table.option(spelling.row));
        if info.has(Attributes::ONCE) && self.is(Set::Given, row) {
            return Err(Fault::Repeated);
        }
        let number = match (value, &info.kind, &info.bare) {
            (Some(text), Kind::Macro, _) if grammar::starts_macro(text.start()) => None,
            (None, Kind::Flag, _) => Some((!spelling.negated).into()),
            (None, _, &Some(Literal::Number(number))) => Some(number),
            (None, ..) | (Some(_), Kind::Text | Kind::Path, _) => None,
            (Some(text), ..) => raw::check(info, context.table.syntax, context.internal, text)
                .map_err(|(fault, item)| Fault::Value(fault, item))?,
        };
        self.give(row, info);
        if info.has(Attributes::ACCUMULATES) {
            self.marks.push(Mark::new(row, value, context.first_piece), place);
        }
        if info.has(Attributes::ALIAS) {
            self.expand(context, info, value.is_some(), place);
        } else if info.has(Attributes::STORED) {
            self.note_order(row, info);
            self.store(context, row, number.unwrap_or(place.0 as i64));
        }
        Ok(())
    }

    /// Does what [`apply`](Self::apply) would do for a row that has [`Attributes::SIMPLE`], with a
    /// value that has been checked.
    #[inline(always)]
    pub(super) fn apply_simple(
        &mut self,
        Spelling { row, negated }: Spelling,
        info: &OptionInfo,
        value: Option<Text<'_>>,
        first_piece: &[u8],
        place: Place,
    ) {
        self.give(row, info);
        if let Some(text) = value {
            self.marks.push(Mark::within(row, text, first_piece), place);
        } else {
            self.note_order(row, info);
            self.switch(row, info, !negated);
        }
    }

    #[inline(always)]
    fn switch(&mut self, row: Row, info: &OptionInfo, is_on: bool) {
        self.put(Set::Flipped, row, is_on != info.has(Attributes::ON_BY_DEFAULT));
    }

    #[inline(always)]
    fn give(&mut self, row: Row, info: &OptionInfo) {
        self.put(Set::Given, row, true);
        self.seen |= info.attributes;
        self.filled |= info.detail.buckets;
    }

    #[inline(always)]
    fn note_order(&mut self, row: Row, info: &OptionInfo) {
        if self.seen.contains(Attributes::OVERRIDES) {
            let is_given = |&other: &Row| self.is(Set::Given, other);
            self.put(
                Set::Late,
                row,
                self.has_unknown || info.detail.overridden_by.iter().any(is_given),
            );
        }
    }

    #[inline(never)]
    fn expand(&mut self, context: Context<'_>, alias: &OptionInfo, has_text: bool, place: Place) {
        for effect in alias.expansion(has_text) {
            let (row, info) = (effect.target, context.table.option(effect.target));
            let number = match effect.action {
                Action::Set(number) => number,
                Action::Or(bits) => self.number(context.table, row).unwrap_or(0) | bits,
                Action::Pass => place.0 as i64,
                Action::Enable(_) => continue,
            };
            self.give(row, info);
            self.note_order(row, info);
            self.store(context, row, number);
        }
    }

    #[inline(always)]
    pub(super) fn store(&mut self, context: Context<'_>, row: Row, mut number: i64) {
        let info = context.table.option(row);
        if info.kind.is_boolean() {
            return self.switch(row, info, number != 0);
        }
        if matches!(info.kind, Kind::Mask(_)) && !context.internal {
            number &= i64::from(info.detail.public_bits);
        }
        self.cells[info.detail.cell as usize] = number as u64;
        for &other in info.detail.aliases {
            let alias = context.table.option(other);
            if alias.is_synonym() {
                let is_on = alias.effects[0].action == Action::Set(number);
                self.put(Set::Flipped, other, is_on);
                if is_on {
                    self.give(other, alias);
                }
            }
        }
    }
}
