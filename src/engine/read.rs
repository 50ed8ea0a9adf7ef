//! The parse itself: one pass that decides on each token.

use super::diagnostic::{Diagnostics, Severity};
use super::input::{Input, MAX_INPUT_BYTES};
use super::messages;
use super::parsed::{Dialect, Parsed, State, Unknown};
use super::problem::{Problem, Problems};
use super::reader::{Reader, Token, TokenKind};
use super::row_set::{Row, RowSet};
use super::store::Context;
use super::table::Table;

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
