//! The rules between options, which apply after the last word.

use super::parsed::Parsed;
use super::state::{Context, Set, State};
use super::{items, occurrence};
use crate::engine::diag::problem::{Problem, Problems};
use crate::engine::diag::report::Code;
use crate::engine::table::row::{Action, Effect, Kind};
use crate::engine::table::{Row, Table, grammar};

/// The option that makes `row` do nothing, and whether it does so by being on.
pub(super) fn ignored_by(state: &State, table: &Table, row: Row) -> Option<(Row, bool)> {
    let info = table.option(row);
    let with = info.ignored_with.iter().map(|&other| (other, true));
    let without = info.ignored_without.iter().map(|&other| (other, false));
    with.chain(without).find(|&(other, on)| state.is_active(table, other) == on)
}

/// Whether a row is given or implied, and is not ignored.
#[inline(always)]
fn is_cause(state: &State, table: &Table, row: Row) -> bool {
    state.is_set(row) && ignored_by(state, table, row).is_none()
}

/// Whether an implication of such a row takes effect.
#[inline(always)]
fn fires(state: &State, table: &Table, row: Row, effect: &Effect) -> bool {
    effect.when.is_none_or(|when| state.number(table, row) == Some(when))
        && effect.unless.is_none_or(|other| !state.is_active(table, other))
}

pub(super) fn apply_implications(Parsed { table, dialect, state, .. }: &mut Parsed<'_>) {
    let context = Context { table, internal: dialect.internal, first_piece: &[] };
    for &row in table.index.implying {
        if !is_cause(state, table, row) {
            continue;
        }
        for effect @ &Effect { target, action, .. } in table.option(row).effects {
            let Action::Set(number) = action else { continue };
            if !fires(state, table, row, effect) {
                continue;
            }
            let info = table.option(target);
            if state.is(Set::Given, target) && state.number(table, target) != Some(number) {
                // A boolean that changes twice is back at the value that was given.
                let is_restored = state.is(Set::Overruled, target) && info.kind.is_boolean();
                state.put(Set::Overruled, target, !is_restored);
            }
            // An implication acts wherever it is written, so its target has no place in the order.
            state.put(Set::Late, target, false);
            state.put(Set::Implied, target, true);
            state.filled |= info.detail.buckets;
            state.store(context, target, number);
        }
    }
}

/// The implications that took effect on `target`, in order, each with the row that caused it.
pub(super) fn implications(
    parsed: &Parsed<'_>,
    target: Row,
) -> impl Iterator<Item = (Row, &'static Effect)> {
    let Parsed { table, state, .. } = parsed;
    let effects = |&row: &Row| table.option(row).effects.iter().map(move |effect| (row, effect));
    let causes = table.index.implying.iter().filter(|&&row| is_cause(state, table, row));
    causes
        .flat_map(effects)
        .filter(move |&(row, effect)| effect.target == target && fires(state, table, row, effect))
}

/// The positions of the toggles that end up on.
pub fn toggles(parsed: &Parsed<'_>, row: Row) -> impl Iterator<Item = usize> + use<> {
    let (names, on_with) = match parsed.table.option(row).kind {
        Kind::Toggles { names, on_with } => (names, on_with),
        _ => (&[][..], &[][..]),
    };
    // The generator allows no more names than this.
    let mut on = [on_with.iter().any(|&row| parsed.state.is_active(parsed.table, row)); 256];
    for item in items::values(parsed, row) {
        match grammar::toggle(names, &item.into_bytes()) {
            Ok((state, Some(position))) => on[position] = state,
            Ok((state, None)) => on.fill(state),
            Err(_) => {}
        }
    }
    for (_, effect) in implications(parsed, row) {
        if let Action::Enable(position) = effect.action {
            on[usize::from(position)] = true;
        }
    }
    (0..names.len()).filter(move |&position| on[position])
}

pub(super) fn check_constraints(parsed: &Parsed<'_>, errors: &mut Problems) {
    errors.extend(parsed.given().filter_map(|row| broken_constraint(parsed, row)));
}

fn broken_constraint(parsed: &Parsed<'_>, row: Row) -> Option<Problem> {
    let is_active = |row: Row| parsed.state.is_active(parsed.table, row);
    let info = Some(parsed.table.option(row)).filter(|_| is_active(row))?;
    let written = |row: Row| occurrence::last_written(parsed, row).0;
    let (message, help) = match info.conflicts.iter().find(|&&other| is_active(other)) {
        Some(&other) => (
            format!("`{}` cannot be combined with `{}`", written(row), written(other)),
            "remove one of them".to_owned(),
        ),
        None => {
            let missing = info.requires.iter().filter(|&&other| !is_active(other));
            let names: Vec<_> = missing.map(|&other| parsed.table.option(other).name).collect();
            let list = (!names.is_empty()).then(|| names.join("` and `"))?;
            (format!("`{}` needs `{list}`", written(row)), format!("add `{list}`"))
        }
    };
    Some(Problem::new(Code::Conflict, occurrence::span(parsed, row), message).help(help))
}
