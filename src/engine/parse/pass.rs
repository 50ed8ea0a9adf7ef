//! The parse itself: one pass that decides on each token.

use super::parsed::Parsed;
use super::relations;
use super::state::{Context, Fault, State};
use crate::engine::diag::messages;
use crate::engine::diag::problem::{Problem, Problems};
use crate::engine::diag::report::{Diagnostics, Severity};
use crate::engine::lex::dialect::{Dialect, Unknown};
use crate::engine::lex::input::{Input, MAX_INPUT_BYTES, Span};
use crate::engine::lex::shortcut::{Shortcut, Simple};
use crate::engine::lex::tokens::{Content, Place, Reader, Token, TokenKind};
use crate::engine::table::Table;
use crate::engine::table::row::Attributes;

/// A caller's own rules. They are asked about each option before it is stored, and about each word
/// that is going to be refused, for which they may have a better message.
pub(crate) type Vet<'v> = &'v mut dyn FnMut(&Token<'_>, &Input<'_>) -> Option<Problem>;

/// A result in which every option has its default, for a table that stands alone.
#[inline(always)]
pub fn unread<'a, const CELLS: usize>(
    table: &'static Table,
    input: Input<'a>,
    internal: bool,
) -> Parsed<'a, [u64; CELLS]> {
    Parsed::unread(table, input, Dialect { internal, ..Dialect::DEFAULT })
}

/// Reads the input of such a result, and returns the errors.
pub fn read_alone(parsed: &mut Parsed<'_>) -> Problems {
    let mut errors = Problems::default();
    read(parsed, None, &mut errors);
    errors
}

/// Reports the errors, if there are any.
pub fn conclude(errors: Problems, parsed: &Parsed<'_>) -> Result<(), Diagnostics> {
    if errors.is_empty() { Ok(()) } else { Err(errors.report(Severity::Error, &parsed.input)) }
}

/// Fills in the values, and adds to `errors`.
#[inline(always)]
pub(crate) fn read(parsed: &mut Parsed<'_>, vet: Option<Vet<'_>>, errors: &mut Problems) {
    let Parsed { table, input, dialect, state } = parsed;
    let mut shortcut = Shortcut::default();
    // Most strings are simple to their end, and so need no reader at all.
    let text = input.unsplit(0).filter(|text| vet.is_none() && text.len() <= MAX_INPUT_BYTES);
    let is_done = text.is_some_and(|text| {
        take_simple(state, table, dialect, text, &mut shortcut);
        shortcut.is_at_end(text) && !input.has_layers()
    });
    if !is_done {
        read_rest(parsed, vet, shortcut, errors);
    }
    if parsed.state.seen.contains(Attributes::IMPLIES) {
        relations::apply_implications(parsed);
    }
    if parsed.state.seen.contains(Attributes::CONSTRAINED) {
        relations::check_constraints(parsed, errors);
    }
}

/// Stores tokens of the first piece for as long as they are simple and without fault.
#[inline(never)]
fn take_simple(
    state: &mut State,
    table: &'static Table,
    dialect: &Dialect,
    text: &[u8],
    position: &mut Shortcut,
) {
    let mut shortcut = *position;
    while let Some(Simple { spelling, info, value, start }) = shortcut.next(table, dialect, text) {
        let place = Place::new(0, start, false);
        if info.has(Attributes::SIMPLE) {
            state.apply_simple(spelling, info, value, text, place);
            continue;
        }
        let context = Context { table, internal: dialect.internal, first_piece: text };
        if info.has(Attributes::INTERNAL) || state.apply(context, spelling, value, place).is_err() {
            shortcut.at = start;
            break;
        }
    }
    *position = shortcut;
}

/// Reads on from where the shortcut first stopped.
#[inline(never)]
fn read_rest(
    Parsed { table, input, dialect, state }: &mut Parsed<'_>,
    vet: Option<Vet<'_>>,
    start: Shortcut,
    errors: &mut Problems,
) {
    if input.len() > MAX_INPUT_BYTES {
        return errors.push(Problem::too_long());
    }
    let doubtful = match (&vet, dialect.internal) {
        (Some(_), _) => Attributes::all(),
        (None, false) => Attributes::INTERNAL,
        (None, true) => Attributes::empty(),
    };
    let first_piece = input.piece(0).unwrap_or_default();
    let context = Context { table, internal: dialect.internal, first_piece };
    let takes_shortcut = vet.is_none();
    let mut judge = Judge { context, dialect, input, vet, doubtful, skipping: None };

    let mut reader = Reader::new(table, dialect, input);
    reader.follow(start);
    while let Some(outcome) = judge.take_next(state, &mut reader) {
        outcome.unwrap_or_else(|problem| errors.push(problem));
        if errors.is_full() {
            return;
        }
        if let Some(mut shortcut) = reader.shortcut().filter(|_| takes_shortcut) {
            take_simple(state, table, dialect, first_piece, &mut shortcut);
            reader.follow(shortcut);
        }
    }
}

/// Decides on the tokens that the shortcut leaves.
struct Judge<'j, 'v> {
    context: Context<'j>,
    dialect: &'j Dialect,
    input: &'j Input<'j>,
    vet: Option<Vet<'v>>,
    /// Rows with any of these need more than a check of their value.
    doubtful: Attributes,
    /// The last word of an unknown option that is being let through.
    skipping: Option<Span>,
}

impl Judge<'_, '_> {
    /// Reads one token, and stores it or finds fault with it.
    #[inline(always)]
    fn take_next(
        &mut self,
        state: &mut State,
        reader: &mut Reader<'_>,
    ) -> Option<Result<(), Problem>> {
        let content @ (kind, value) = reader.next_content()?;
        Some(match kind {
            TokenKind::Option(spelling)
                if !self.context.table.option(spelling.row).has(self.doubtful) =>
            {
                state
                    .apply(self.context, spelling, value, reader.place())
                    .map_err(|fault| self.explain(fault, &reader.token(content)))
            }
            _ => self.decide(state, content, reader),
        })
    }

    #[inline(never)]
    fn decide<'t>(
        &mut self,
        state: &mut State,
        content: Content<'t>,
        reader: &Reader<'t>,
    ) -> Result<(), Problem> {
        let (table, dialect, input, token) =
            (self.context.table, self.dialect, self.input, reader.token(content));
        let continues = token.kind == TokenKind::Stray
            && self.skipping.is_some_and(|last| input.are_neighbours(last, token.span));
        if dialect.unknown != Unknown::Refuse && (token.kind == TokenKind::Unknown || continues) {
            self.skipping = Some(token.span);
            if dialect.unknown == Unknown::HandBack {
                state.has_unknown = true;
                state.seen |= Attributes::OVERRIDES;
            }
            return Ok(());
        }
        let hidden =
            token.row().map(|row| table.option(row)).filter(|info| info.has(Attributes::INTERNAL));
        if let Some(info) = hidden.filter(|_| !dialect.internal) {
            return Err(messages::internal(&token.written_name(info, input), token.span));
        }
        if let Some(problem) = self.vet.as_mut().and_then(|vet| vet(&token, input)) {
            return Err(problem);
        }
        let TokenKind::Option(spelling) = token.kind else {
            return Err(messages::malformed(table, dialect, input, &token));
        };
        state
            .apply(self.context, spelling, token.value, reader.place())
            .map_err(|fault| self.explain(fault, &token))
    }

    #[cold]
    fn explain(&self, fault: Fault<'_>, token: &Token<'_>) -> Problem {
        let info = self.context.table.option(token.row().unwrap_or_default());
        match fault {
            Fault::Repeated => messages::repeated(info, token.span),
            Fault::Value(fault, text) => {
                let name = Token { value: None, ..*token }.written_name(info, self.input);
                messages::bad_value(info, self.dialect, (fault, &text.decode()), &name, token.span)
            }
        }
    }
}
