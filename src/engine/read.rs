//! The parse itself: one pass that checks each token and stores its value.

use super::diagnostic::{Diagnostics, Problem, Problems, Severity};
use super::grammar::{self, ValueFault};
use super::input::{Input, MAX_INPUT_BYTES};
use super::lookup::Spelling;
use super::messages;
use super::parsed::{Dialect, Parsed, State, Unknown};
use super::reader::{Place, Reader, Token, TokenKind};
use super::row_set::{Row, RowSet};
use super::table::{Action, Attributes, Kind, Literal, OptionInfo, Syntax, Table};
use super::text::Text;

/// A caller's own rules, asked about each occurrence of the rows that it watches.
pub(crate) type Vet<'v> = &'v mut dyn FnMut(Row, &Token<'_>, &Input<'_>) -> Option<Problem>;

impl<'a, const SLOTS: usize> Parsed<'a, [i64; SLOTS]> {
    /// Reads a string.
    pub fn from_text(
        table: &'static Table,
        text: &'a str,
        internal: bool,
    ) -> Result<Self, Diagnostics> {
        Self::from_input(table, Input::text(text), internal)
    }

    /// Reads words that are already split.
    pub fn from_words(
        table: &'static Table,
        words: &'a [&'a str],
        internal: bool,
    ) -> Result<Self, Diagnostics> {
        Self::from_input(table, Input::words(words), internal)
    }

    fn from_input(
        table: &'static Table,
        input: Input<'a>,
        internal: bool,
    ) -> Result<Self, Diagnostics> {
        let mut parsed = Self::unread(table, input, Dialect { internal, ..Dialect::DEFAULT });
        let errors = Parsed::read(&mut parsed, RowSet::EMPTY, &mut |_, _, _| None);
        if errors.is_empty() {
            Ok(parsed)
        } else {
            Err(errors.report(Severity::Error, &parsed.input))
        }
    }
}

impl Parsed<'_> {
    /// Fills in the values and returns the errors.
    pub(crate) fn read(&mut self, watched: RowSet, vet: Vet<'_>) -> Problems {
        let (table, dialect, state) = (self.table, &self.dialect, &mut self.state);
        let mut errors = Problems::default();
        if self.input.len() > MAX_INPUT_BYTES {
            errors.push(messages::too_long());
            return errors;
        }
        let hidden = if dialect.internal { RowSet::EMPTY } else { table.index.internal };
        let doubtful = watched | hidden | dialect.foreign;
        let context =
            Context { table, dialect, first_piece: self.input.piece(0).unwrap_or_default() };
        let mut judge = Judge { context, input: &self.input, vet, skipping: None };

        let mut reader = Reader::new(table, dialect.quoting, &self.input);
        while let Some((kind, value)) = reader.next_content() {
            let verdict = match kind {
                TokenKind::Option(spelling) if !doubtful.contains(spelling.row) => {
                    state.apply(context, spelling, value, &reader)
                }
                _ => judge.decide(state, reader.token((kind, value)), &reader),
            };
            if let Err(problem) = verdict {
                errors.push(problem);
                if errors.is_full() {
                    return errors;
                }
            }
        }
        self.apply_implications();
        self.check_constraints(&mut errors);
        errors
    }
}

#[derive(Clone, Copy)]
struct Context<'c> {
    table: &'static Table,
    dialect: &'c Dialect,
    first_piece: &'c str,
}

/// Decides on the tokens that are not plainly acceptable.
struct Judge<'j> {
    context: Context<'j>,
    input: &'j Input<'j>,
    vet: Vet<'j>,
    /// The last word of an unknown option that is being let through.
    skipping: Option<Token<'j>>,
}

impl<'j> Judge<'j> {
    #[inline(never)]
    fn decide(
        &mut self,
        state: &mut State,
        token: Token<'j>,
        reader: &Reader<'_>,
    ) -> Result<(), Problem> {
        let (Context { table, dialect, .. }, input) = (self.context, self.input);
        let foreign = token.row().is_some_and(|row| dialect.foreign.contains(row));
        let unknown = foreign || token.kind == TokenKind::Unknown;
        let continues = token.kind == TokenKind::Stray
            && self.skipping.is_some_and(|last| input.are_neighbours(last.span, token.span));
        if dialect.unknown != Unknown::Refuse && (unknown || continues) {
            self.skipping = Some(token);
            return Ok(());
        }
        let TokenKind::Option(spelling) = token.kind else {
            return Err(messages::malformed(table, dialect, input, &token));
        };
        let info = table.option(spelling.row);
        if foreign {
            return Err(messages::foreign(info, token.span));
        }
        if !dialect.internal && table.index.internal.contains(spelling.row) {
            return Err(messages::internal(info.name, token.span));
        }
        match (self.vet)(spelling.row, &token, input) {
            Some(problem) => Err(problem),
            None => state.apply(self.context, spelling, token.value, reader),
        }
    }
}

impl State {
    #[inline(always)]
    fn apply(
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
            self.marks
                .push(row, value.and_then(|text| text.range_in(first_piece)), || reader.place());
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
