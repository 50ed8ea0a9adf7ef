//! Works out the numbers with which the engine reads a table: attributes, sets of rows, the cells
//! of a result, and the look-up of names.

use std::cmp::Reverse;

use super::model::Table;
use super::names;
use super::row::{Checked, Constant};
use super::schema::{Bucket, Form, Holds, Repeat, Separator, Type, Visibility};
use crate::engine::table::names::{Letter, Spelling, probe, sample};
use crate::engine::table::row::{Attributes, Detail};
use crate::engine::table::{Row, bits};

pub(super) struct Layout {
    /// For each row. The lists in these are left empty; the row's relations have them.
    pub details: Vec<Detail>,
    pub cells: usize,
    pub buckets: Vec<Selection>,
    pub everything: Selection,
    pub names: Names,
}

/// The engine's `Selection`, with lists of its own.
pub(super) struct Selection {
    pub settings: Vec<u64>,
    pub items: Vec<u64>,
    pub buckets: u64,
    pub forwarded: bool,
    pub groups: u32,
}

/// The engine's `Names`, with lists of its own.
pub(super) struct Names {
    pub all: Vec<(String, Spelling)>,
    pub slots: Vec<u32>,
    pub joined: Vec<u32>,
    pub letters: [Letter; 128],
}

impl Layout {
    pub(super) fn new(table: &Table) -> Self {
        let buckets: Vec<_> =
            table.buckets.iter().zip(0..).map(|(bucket, bit)| select(table, bucket, bit)).collect();
        let mut cells = table.rows.len().div_ceil(64) * bits::SETS_IN_A_RESULT;
        let detail = |(checked, row): (&Checked, Row)| {
            let has_cell = checked.is_stored() && !checked.row.kind.is_boolean();
            let holders = |set: fn(&Selection) -> &[u64]| {
                flags(buckets.iter().map(|b| bits::contains(set(b), row)))
            };
            cells += usize::from(has_cell);
            Detail {
                cell: if has_cell { cells as u32 - 1 } else { u32::MAX },
                groups: table.group_bits(&checked.row.groups),
                owner: flags(
                    table.owners.iter().map(|owner| checked.owner.as_ref() == Some(owner)),
                ),
                buckets: u64::from(holders(|b| &b.settings))
                    | u64::from(holders(|b| &b.items)) << 32,
                public_bits: match &checked.row.kind {
                    Type::Mask(bits) => flags(bits.iter().map(|bit| !bit.internal)),
                    _ => 0,
                },
                aliases: &[],
                overridden_by: &[],
            }
        };
        let details = table.rows.iter().zip(0..).map(detail).collect();
        let everything = Selection {
            settings: set(table, |row| !row.accumulates()),
            items: set(table, Checked::accumulates),
            buckets: u64::MAX,
            forwarded: false,
            groups: 0,
        };
        Self { details, cells, buckets, everything, names: Names::new(table) }
    }
}

fn flags(members: impl DoubleEndedIterator<Item = bool>) -> u32 {
    members.rfold(0, |bits, is_member| bits << 1 | u32::from(is_member))
}

/// The rows that pass `test`, with no empty words at the end for the engine to visit.
fn set(table: &Table, test: impl Fn(&Checked) -> bool) -> Vec<u64> {
    let mut set = vec![0; table.rows.iter().rposition(&test).map_or(0, |last| last / 64 + 1)];
    table
        .rows
        .iter()
        .zip(0..)
        .filter(|(row, _)| test(row))
        .for_each(|(_, row)| bits::insert(&mut set, row));
    set
}

fn select(table: &Table, Bucket { name, holds, .. }: &Bucket, bit: u32) -> Selection {
    let forwarded = *holds == Holds::Forwarded;
    let is_member = |checked: &Checked| match holds {
        Holds::Forwarded => checked.row.to.as_ref() == Some(name),
        Holds::Settings => checked.is_stored() || checked.is_alias(),
        Holds::Group(group) => checked.row.groups.contains(group),
    };
    // An option that keeps both each value and the last is items only for another tool.
    let is_item = |checked: &Checked| checked.accumulates() && (forwarded || !checked.is_stored());
    Selection {
        settings: set(table, |row| is_member(row) && !is_item(row)),
        items: set(table, |row| is_member(row) && is_item(row)),
        buckets: (1 | 1 << 32) << bit,
        forwarded,
        groups: match holds {
            Holds::Group(group) => table.group_bits(std::slice::from_ref(group)),
            _ => 0,
        },
    }
}

impl Table {
    pub(super) fn group_bits(&self, names: &[String]) -> u32 {
        flags(self.groups.iter().map(|group| names.contains(&group.name)))
    }

    pub(super) fn bucket_position(&self, name: &str) -> u8 {
        self.buckets.iter().position(|bucket| bucket.name == name).unwrap_or_default() as u8
    }

    pub(super) fn positional(&self) -> Option<Row> {
        self.rows.iter().position(|row| row.row.form == Form::Positional).map(|row| row as Row)
    }

    pub(super) fn help(&self) -> Option<Row> {
        self.rows.iter().position(|row| row.is_help).map(|row| row as Row)
    }
}

impl Names {
    fn new(table: &Table) -> Self {
        let mut all = Vec::new();
        for (checked, row) in table.rows.iter().zip(0..) {
            let name = |(name, negated): (String, _)| {
                (names::key(&name, table.syntax).to_owned(), Spelling { row, negated })
            };
            all.extend(checked.spellings().map(name));
        }
        // A table that is mostly empty settles nearly every look-up at its first slot.
        let mut slots = vec![u32::MAX; (all.len() * 4).next_power_of_two()];
        for ((key, _), position) in all.iter().zip(0..) {
            let free =
                probe(sample(key.as_bytes()), slots.len()).find(|&slot| slots[slot] == u32::MAX);
            slots[free.unwrap_or_default()] = position;
        }
        let option = |spelling: &Spelling| &table.rows[usize::from(spelling.row)];
        let joins = |(key, spelling): &(String, Spelling)| {
            let checked = option(spelling);
            // Unless the row asks for it, only a name of one letter runs into its value.
            checked.separators.contains(&Separator::Joined)
                && (checked.row.separator.is_some() || key.len() == 1)
        };
        let mut joined: Vec<u32> =
            (0..).zip(&all).filter(|(_, name)| joins(name)).map(|(at, _)| at).collect();
        joined.sort_by_key(|&at| Reverse(all[at as usize].0.len()));

        let mut letters = [Letter::None; 128];
        for name @ (key, spelling) in
            all.iter().filter(|(key, spelling)| key.len() == 1 && !spelling.negated)
        {
            let is_alone = all.iter().all(|(other, _)| other == key || !other.starts_with(key));
            // A name that also takes `=` must be matched exactly first, or the sign joins the value.
            let takes_rest = is_alone
                && joins(name)
                && !option(spelling).separators.contains(&Separator::Equals);
            letters[usize::from(key.as_bytes()[0])] =
                if takes_rest { Letter::Always(spelling.row) } else { Letter::Alone(spelling.row) };
        }
        Self { all, slots, joined, letters }
    }
}

impl Checked {
    pub(super) fn attributes(&self) -> Attributes {
        let row = &self.row;
        let all = [
            (Attributes::EQUALS, self.separators.contains(&Separator::Equals)),
            (Attributes::SPACE, self.separators.contains(&Separator::Space)),
            (Attributes::JOINED, self.separators.contains(&Separator::Joined)),
            (Attributes::OPTIONAL, self.is_optional()),
            (Attributes::POSITIONAL, row.form == Form::Positional),
            (Attributes::STORED, self.is_stored()),
            (Attributes::ACCUMULATES, self.accumulates()),
            (Attributes::COMMAS, row.repeat == Repeat::EachItem),
            (Attributes::ONCE, row.repeat == Repeat::Once),
            (Attributes::IGNORE_CASE, row.ignore_case),
            (Attributes::ALIAS, self.is_alias()),
            (
                Attributes::ON_BY_DEFAULT,
                row.kind.is_boolean() && self.default == Some(Constant::Number(1)),
            ),
            (Attributes::IMPLIES, !row.implies.is_empty()),
            (Attributes::CONSTRAINED, !(row.requires.is_empty() && row.conflicts.is_empty())),
            (Attributes::OVERRIDES, !row.overrides.is_empty()),
            (Attributes::INTERNAL, row.visibility == Some(Visibility::Internal)),
            (Attributes::ALIASED, !self.relations.aliases.is_empty()),
        ];
        let mut held: Attributes = all
            .into_iter()
            .filter(|(_, is_held)| *is_held)
            .map(|(attribute, _)| attribute)
            .collect();
        let shape =
            held - Attributes::ON_BY_DEFAULT - Attributes::IMPLIES - Attributes::CONSTRAINED;
        let is_simple = match row.kind {
            Type::Flag => shape == Attributes::STORED,
            Type::Text | Type::Path | Type::Macro => {
                shape == Attributes::ACCUMULATES | Attributes::JOINED | Attributes::SPACE
            }
            _ => false,
        };
        held.set(Attributes::SIMPLE, is_simple && row.prefix.is_none() && row.except.is_empty());
        held
    }

    pub(super) fn placeholder(&self) -> &str {
        self.row.placeholder.as_deref().unwrap_or(match self.row.kind {
            Type::Flag => "",
            Type::Bool => "0|1",
            Type::Int { .. } => "N",
            Type::Mask(_) => "BITS",
            Type::Triple => "X[,Y[,Z]]",
            Type::Path => "PATH",
            Type::Macro => "NAME[=VALUE]",
            Type::Name => "NAME",
            Type::Toggles { .. } => "+NAME,-NAME",
            Type::Choice(_) | Type::Text | Type::Uint | Type::Help => "VALUE",
        })
    }
}
