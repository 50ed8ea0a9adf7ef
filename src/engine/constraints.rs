//! The rules between options, which apply after the last word.

use super::diagnostic::Code;
use super::parsed::{Parsed, State};
use super::problem::{Problem, Problems};
use super::row_set::Row;
use super::table::{Action, Effect, Table};

impl State {
    /// The option that makes `row` do nothing, and whether it does so by being on.
    pub(crate) fn ignored_by(&self, table: &Table, row: Row) -> Option<(Row, bool)> {
        let info = table.option(row);
        let with = info.ignored_with.iter().map(|&other| (other, true));
        let without = info.ignored_without.iter().map(|&other| (other, false));
        with.chain(without).find(|&(other, on)| self.is_active(table, other) == on)
    }

    fn fires(&self, table: &Table, row: Row, effect: &Effect) -> bool {
        self.is_set(row)
            && effect.when.is_none_or(|when| self.number(table, row) == Some(when))
            && effect.unless.is_none_or(|other| !self.is_active(table, other))
            && self.ignored_by(table, row).is_none()
    }
}

impl Parsed<'_> {
    #[inline]
    pub(crate) fn apply_implications(&mut self) {
        let (table, state) = (self.table, &mut self.state);
        if (state.given & table.index.implying_set).is_empty() {
            return;
        }
        for &row in table.index.implying {
            if !state.is_set(row) {
                continue;
            }
            for effect in table.option(row).effects {
                let Action::Set(number) = effect.action else { continue };
                if state.fires(table, row, effect) {
                    let target = effect.target;
                    if state.given.contains(target) && state.number(table, target) != Some(number) {
                        // A boolean that changes twice is back at the value that was given.
                        let is_restored = state.overruled.contains(target)
                            && table.option(target).kind.is_boolean();
                        state.overruled.set(target, !is_restored);
                    }
                    state.implied.insert(target);
                    state.store(table, &self.dialect, target, number);
                }
            }
        }
    }

    /// The implications that took effect on `target`, in order, each with the row that caused it.
    pub(crate) fn implications(&self, target: Row) -> impl Iterator<Item = (Row, &'static Effect)> {
        let effects = |&row: &Row| self.table.option(row).effects.iter().map(move |e| (row, e));
        let causes = self.table.index.implying.iter().filter(|&&row| self.state.is_set(row));
        causes.flat_map(effects).filter(move |&(row, effect)| {
            effect.target == target && self.state.fires(self.table, row, effect)
        })
    }

    #[inline]
    pub(crate) fn check_constraints(&self, errors: &mut Problems) {
        let rows = self.state.given & self.table.index.constrained;
        if !rows.is_empty() {
            errors.extend(rows.iter().filter_map(|row| self.broken_constraint(row)));
        }
    }

    fn broken_constraint(&self, row: Row) -> Option<Problem> {
        let is_active = |row: Row| self.state.is_active(self.table, row);
        let name = |row: Row| self.table.option(row).name;
        if !is_active(row) {
            return None;
        }
        let info = self.table.option(row);
        let (message, help) = match info.conflicts.iter().find(|&&other| is_active(other)) {
            Some(&other) => (
                format!("`{}` cannot be combined with `{}`", info.name, name(other)),
                "remove one of them".to_owned(),
            ),
            None => {
                let missing = info.requires.iter().filter(|&&other| !is_active(other));
                let list = missing.map(|&other| name(other)).collect::<Vec<_>>().join("` and `");
                if list.is_empty() {
                    return None;
                }
                (format!("`{}` needs `{list}`", info.name), format!("add `{list}`"))
            }
        };
        Some(Problem::new(Code::Conflict, self.span(row), message).help(help))
    }
}
