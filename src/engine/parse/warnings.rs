//! The warnings that follow from any table.

use super::parsed::Parsed;
use super::state::Set;
use super::{occurrence, origin, relations};
use crate::engine::diag::escape::{Quoted, is_invisible};
use crate::engine::diag::messages;
use crate::engine::diag::problem::{Problem, Problems};
use crate::engine::diag::report::{Code, Diagnostics, Severity};
use crate::engine::lex::dialect::Unknown;
use crate::engine::lex::input::Span;
use crate::engine::lex::tokens::Token;
use crate::engine::table::Row;
use crate::engine::table::row::{Action, Attributes, Kind, Literal};
use crate::engine::table::value::Value;

/// What may not do what the author wants, added to what the caller has found.
pub fn warnings(parsed: &Parsed<'_>, found: Problems) -> Diagnostics {
    find(parsed, found, &mut |_, _| {})
}

/// The same, with a caller's own warnings about each token.
pub(crate) fn find<'p>(
    parsed: &'p Parsed<'p>,
    mut found: Problems,
    more: &mut dyn FnMut(&Token<'p>, &mut Problems),
) -> Diagnostics {
    let mut earlier = Vec::new();
    let mut tokens = parsed.tokens();
    while let (Some(token), false) = (&tokens.next(), found.is_full()) {
        if parsed.state.seen.contains(Attributes::STORED) {
            find_overridden(parsed, token, &mut earlier, &mut found);
        }
        found.extend(warning_for(parsed, token));
        more(token, &mut found);
    }
    found.extend(parsed.state.rows(parsed.table, Set::Overruled).filter_map(|row| {
        let cause = origin::implier(parsed, row)?;
        let winner = occurrence::last_written(parsed, cause).0;
        let message = format!("this is overridden by `{winner}`, in either order");
        Some(Problem::new(Code::Overridden, occurrence::span(parsed, row), message))
    }));
    found.report(Severity::Warning, &parsed.input)
}

/// `earlier` holds the last span and value of each row so far.
fn find_overridden<'p>(
    parsed: &Parsed<'_>,
    token: &Token<'p>,
    earlier: &mut Vec<(Row, Span, Option<Value<'p>>)>,
    found: &mut Problems,
) {
    for (row, action) in occurrence::targets(parsed.table, token.row(), token.value.is_some()) {
        let info = parsed.table.option(row);
        if !info.has(Attributes::STORED) || info.has(Attributes::ACCUMULATES) {
            continue;
        }
        let value = match action {
            Some(Action::Set(n)) => Some(Value::of_literal(&info.kind, Literal::Number(n))),
            Some(Action::Or(_)) => None,
            _ => parsed.written_value(token),
        };
        let before = earlier.iter().position(|earlier| earlier.0 == row);
        if let Some((_, span, before)) = before.map(|at| earlier.swap_remove(at))
            && value.is_some()
            && value != before
            && found.wants(Code::Overridden)
        {
            let later = parsed.input.layer_text(token.span.layer);
            let later = Quoted(&later[token.span.range()]);
            let place = parsed.input.layer_name(token.span.layer).map(Quoted);
            let place = place.map(|name| format!(" in {name}")).unwrap_or_default();
            let message = format!("this is overridden by the later {later}{place}");
            found.push(Problem::new(Code::Overridden, span, message));
        }
        earlier.push((row, token.span, value));
    }
}

fn warning_for(parsed: &Parsed<'_>, token: &Token<'_>) -> Option<Problem> {
    let Parsed { table, dialect, input, state } = parsed;
    let Some(row) = token.row() else {
        return (dialect.unknown == Unknown::Warn)
            .then(|| messages::malformed(table, dialect, input, token));
    };
    let (info, span) = (table.option(row), token.span);
    let name = || token.written_name(info, input);
    if let Some((other, on)) = relations::ignored_by(state, table, row) {
        let (word, other) = (if on { "with" } else { "without" }, table.option(other).name);
        return Some(Problem::new(
            Code::Ignored,
            span,
            format!("`{}` is ignored {word} `{other}`", name()),
        ));
    }
    if let Some(reason) = info.deprecated {
        return Some(
            Problem::new(Code::Deprecated, span, format!("`{}` is deprecated", name()))
                .help(reason),
        );
    }
    let value = token.value?.decode();
    if matches!(info.kind, Kind::Path) && matches!(*value, [b'-', _, ..]) {
        let message = format!("`{}` takes {} as its path", name(), Quoted(&value));
        let help = "a path is probably missing here; if this is one, start it with `./`";
        return Some(Problem::new(Code::DashPath, span, message).help(help));
    }
    let is_pasted = |c: char| matches!(c, '“' | '”' | '„' | '‘') || is_invisible(c);
    let pasted =
        (!value.is_ascii()).then(|| str::from_utf8(&value).ok()?.matches(is_pasted).next())??;
    let message = format!("{} is kept as part of the value", Quoted(pasted));
    let help = "if it was pasted from formatted text, type a plain quote or space";
    Some(Problem::new(Code::PastedCharacter, span, message).help(help))
}
