//! Finds the tokens that set an option, whether by its name or through an alias.

use super::parsed::Parsed;
use crate::engine::lex::input::Span;
use crate::engine::lex::tokens::Token;
use crate::engine::table::row::Action;
use crate::engine::table::{Row, Table};

/// The rows that an occurrence of `row` writes to, with the action if it does so as an alias.
pub(crate) fn targets(
    table: &Table,
    row: Option<Row>,
    has_text: bool,
) -> impl Iterator<Item = (Row, Option<Action>)> + use<> {
    let effects = row.map(|row| table.option(row).expansion(has_text)).into_iter().flatten();
    let expansion = effects.map(|effect| (effect.target, Some(effect.action)));
    row.map(|row| (row, None)).into_iter().chain(expansion)
}

/// Whether a token writes to `row`.
pub(crate) fn sets(table: &Table, token: &Token<'_>, row: Row) -> bool {
    targets(table, token.row(), token.value.is_some()).any(|(target, _)| target == row)
}

/// The row that holds the value of `row`, which is another only for a synonym.
pub(super) fn holder(table: &Table, row: Row) -> Row {
    let info = table.option(row);
    if info.is_synonym() { info.effects[0].target } else { row }
}

/// The name under which an option was last given, which may be an alias, and where that was.
pub(crate) fn last_written(parsed: &Parsed<'_>, row: Row) -> (String, Span) {
    let (table, holder) = (parsed.table, holder(parsed.table, row));
    let last = parsed.tokens().filter(|token| sets(table, token, holder)).last();
    let named = |token: Token<'_>| {
        Some((token.written_name(table.option(token.row()?), &parsed.input), token.span))
    };
    last.and_then(named).unwrap_or_else(|| (table.option(row).name.into(), Span::default()))
}

/// Where an option was last given.
pub(crate) fn span(parsed: &Parsed<'_>, row: Row) -> Span {
    last_written(parsed, row).1
}
