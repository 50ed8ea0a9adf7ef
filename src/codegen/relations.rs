//! Resolves what rows say about each other.

use std::collections::HashMap;

use super::error::TableError;
use super::row::{Checked, Constant, constant};
use super::schema::{self, Literal, Type};
use crate::engine::table::Row;
use crate::engine::table::row::{Action, Effect};

/// A row's references, as positions.
#[derive(Default)]
pub(super) struct Relations {
    pub effects: Vec<Effect>,
    pub requires: Vec<Row>,
    pub conflicts: Vec<Row>,
    pub ignored_with: Vec<Row>,
    pub ignored_without: Vec<Row>,
    pub on_with: Vec<Row>,
    /// These two come from what other rows say.
    pub aliases: Vec<Row>,
    pub overridden_by: Vec<Row>,
}

/// Fills in the relations of every row.
pub(super) fn resolve(rows: &mut [Checked]) -> Result<(), TableError> {
    let positions: HashMap<_, _> = rows.iter().map(|row| row.row.name.clone()).zip(0..).collect();
    for index in 0..rows.len() {
        let resolver = Resolver { rows, positions: &positions, index };
        let resolved =
            references(&resolver).and_then(|relations| Ok((relations, resolver.overridden()?)));
        let (relations, overridden) = resolved.map_err(|problem| rows[index].at.error(problem))?;
        for effect in relations
            .effects
            .iter()
            .filter(|_| !rows[index].row.alias.is_empty())
            .collect::<Vec<_>>()
        {
            rows[usize::from(effect.target)].relations.aliases.push(index as Row);
        }
        overridden
            .iter()
            .for_each(|&row| rows[usize::from(row)].relations.overridden_by.push(index as Row));
        let Relations { aliases, overridden_by, .. } = std::mem::take(&mut rows[index].relations);
        rows[index].relations = Relations { aliases, overridden_by, ..relations };
    }
    Ok(())
}

fn references(resolver: &Resolver<'_>) -> Result<Relations, String> {
    let row = &resolver.rows[resolver.index].row;
    let list = |names: &[String]| {
        names.iter().map(|name| resolver.row(name)).collect::<Result<Vec<_>, _>>()
    };
    let effects = row.alias.iter().chain(&row.implies).map(|effect| resolver.complete(effect));
    Ok(Relations {
        effects: effects.collect::<Result<_, _>>()?,
        requires: list(&row.requires)?,
        conflicts: list(&row.conflicts)?,
        ignored_with: list(&row.ignored_with)?,
        ignored_without: list(&row.ignored_without)?,
        on_with: match &row.kind {
            Type::Toggles { on_with, .. } => list(on_with)?,
            _ => vec![],
        },
        ..Relations::default()
    })
}

struct Resolver<'a> {
    rows: &'a [Checked],
    positions: &'a HashMap<String, Row>,
    index: usize,
}

impl Resolver<'_> {
    fn row(&self, name: &str) -> Result<Row, String> {
        match self.positions.get(name).copied() {
            None => Err(format!("`{name}` is not the name of an option")),
            Some(index) if usize::from(index) == self.index => {
                Err("the option refers to itself".into())
            }
            Some(index) => Ok(index),
        }
    }

    /// The settings that the row's items can undo. A bucket's name stands for all that go there.
    fn overridden(&self) -> Result<Vec<Row>, String> {
        let mut found = Vec::new();
        for name in &self.rows[self.index].row.overrides {
            if !name.starts_with('-') {
                let is_there =
                    |&row: &Row| self.rows[usize::from(row)].row.to.as_ref() == Some(name);
                found.extend((0..self.rows.len() as Row).filter(is_there));
                continue;
            }
            let row = self.row(name)?;
            found.push(
                self.meaning_of_synonym(row).map_or(Ok(row), |effect| self.row(effect.target()))?,
            );
        }
        found.retain(|&row| !self.rows[usize::from(row)].accumulates());
        Ok(found)
    }

    fn meaning_of_synonym(&self, row: Row) -> Option<&schema::Effect> {
        let row = &self.rows[usize::from(row)].row;
        row.alias.first().filter(|_| row.is_synonym)
    }

    fn complete(&self, written: &schema::Effect) -> Result<Effect, String> {
        let (source, mut effect) = (&self.rows[self.index], self.effect(written)?);
        match (source.is_alias(), &effect.action) {
            (true, Action::Enable(_)) => Err("`Enable` belongs in `implies`".into()),
            (false, Action::Or(_) | Action::Pass) => {
                Err("`Or` and `Pass` belong in `alias`".into())
            }
            (false, _) if source.row.kind.is_boolean() && source.is_stored() => {
                effect.when.get_or_insert(1);
                Ok(effect)
            }
            _ => Ok(effect),
        }
    }

    fn effect(&self, written: &schema::Effect) -> Result<Effect, String> {
        use schema::Effect::{Enable, Off, On, Or, Pass, Set, Unless, When};
        let (name, literal) = match written {
            When(..) | Unless(..) if self.rows[self.index].is_alias() => {
                return Err("`When` and `Unless` belong in `implies`".into());
            }
            When(literal, inner) => {
                let when = Some(self.number(self.index, literal)?);
                return Ok(Effect { when, ..self.effect(inner)? });
            }
            Unless(other, inner) => {
                return Ok(Effect { unless: Some(self.row(other)?), ..self.effect(inner)? });
            }
            On(name) => (name, Some(Literal::Bool(true))),
            Off(name) => (name, Some(Literal::Bool(false))),
            Set(name, literal) => (name, Some(literal.clone())),
            Or(name, _) | Pass(name) | Enable(name, _) => (name, None),
        };
        let target = self.row(name)?;
        if let (On(_), Some(meaning)) = (written, self.meaning_of_synonym(target)) {
            return self.effect(meaning);
        }
        let (source, other) = (&self.rows[self.index], &self.rows[usize::from(target)]);
        let single = other.is_stored() && !other.is_alias() && !other.accumulates();
        let action = match (written, literal, &other.row.kind) {
            (_, Some(literal), _) if single => Action::Set(self.number(target.into(), &literal)?),
            (&Or(_, bits), _, Type::Mask(_)) => Action::Or(bits.into()),
            (Pass(_), _, kind) if single && *kind == source.row.kind && kind.is_text() => {
                Action::Pass
            }
            (Enable(_, toggle), _, Type::Toggles { names, .. }) => {
                let position = names.iter().position(|known| known.name == *toggle);
                Action::Enable(position.ok_or(format!("`{name}` has no toggle `{toggle}`"))? as u8)
            }
            _ => {
                return Err(format!(
                    "this effect does not suit the `type` or `repeat` of `{name}`"
                ));
            }
        };
        Ok(Effect { target, action, when: None, unless: None })
    }

    fn number(&self, index: usize, literal: &Literal) -> Result<i64, String> {
        let subject = &self.rows[index];
        match constant(&subject.row.kind, literal) {
            Ok(Constant::Number(number)) if subject.is_stored() => Ok(number),
            Ok(_) => Err(format!(
                "an effect cannot set or test text or a list, as `{}` is",
                subject.row.name
            )),
            Err(problem) => Err(format!("for `{}`, {problem}", subject.row.name)),
        }
    }
}

/// The rows that imply something, each before those that it implies and otherwise in table order.
pub(super) fn implication_order(rows: &[Checked]) -> Result<Vec<usize>, TableError> {
    let mut waiting: Vec<usize> =
        (0..rows.len()).filter(|&i| !rows[i].row.implies.is_empty()).collect();
    let mut order = Vec::new();
    let targets: Vec<std::collections::BTreeSet<usize>> = rows
        .iter()
        .map(|row| row.relations.effects.iter().map(|e| e.target.into()).collect())
        .collect();
    let cause =
        |waiting: &[usize], row| waiting.iter().copied().find(|&i| targets[i].contains(&row));
    while let Some(ready) = waiting.iter().position(|&row| cause(&waiting, row).is_none()) {
        order.push(waiting.remove(ready));
    }
    let Some(&stuck) = waiting.first() else { return Ok(order) };

    // Every row that is left has a cause that is left, so following causes must come round.
    let mut trail = vec![stuck];
    while let Some(next) = cause(&waiting, trail[trail.len() - 1]) {
        if let Some(start) = trail.iter().position(|&row| row == next) {
            trail.drain(..start);
            trail.push(next);
            break;
        }
        trail.push(next);
    }
    let names: Vec<_> = trail.iter().rev().map(|&row| rows[row].row.name.as_str()).collect();
    Err(rows[trail[0]]
        .at
        .error(format!("the implications form a cycle: {}", names.join(" implies "))))
}
