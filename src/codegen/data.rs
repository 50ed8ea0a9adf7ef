//! Emits the static `Table` that the engine interprets.

use std::cmp::Reverse;

use super::model::Table;
use super::names;
use super::relations::{Action, Effect};
use super::row::{Checked, Constant};
use super::schema::{Bucket, Choice, Form, Holds, Repeat, Separator, Type, Visibility};
use crate::engine::fingerprint::fingerprint;

pub(super) fn emit(table: &Table) -> String {
    let Table { title, syntax, .. } = table;
    let options = join((0..table.rows.len()).map(|index| option(table, index)));
    let buckets = join(table.buckets.iter().map(|declared| bucket(table, declared)));
    let index = index(table);
    format!(
        "
/// Every option, open to inspection.
pub static TABLE: ::clopts::engine::Table = {{
    use ::clopts::engine::{{private::*, *}};
    Table {{
        title: {title:?},
        syntax: Syntax::{syntax:?},
        options: &[\n{options}],
        buckets: &[\n{buckets}],
        index: {index},
    }}
}};

const SLOTS: usize = {slots};
",
        slots = table.slots_before(table.rows.len()),
    )
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.map(|item| item + ",\n").collect()
}

fn option(table: &Table, index: usize) -> String {
    let checked = &table.rows[index];
    let Checked { row, relations, .. } = checked;
    let literal = |constant: &Option<Constant>| match constant {
        Some(constant) => format!("Some(Literal::{constant:?})"),
        None => "None".into(),
    };
    let forward = row.to.as_ref().map_or("None".into(), |bucket| {
        let (prefix, except) = (&row.prefix, &row.except);
        format!("Some(Forward {{ bucket: {bucket:?}, prefix: {prefix:?}, except: &{except:?} }})")
    });
    let fields = [
        format!("name: {:?}, long: {:?}, negated: {:?}", row.name, row.long, checked.negated()),
        format!("placeholder: {:?}, help: {:?}", placeholder(checked), row.help),
        format!("section: {:?}, owner: {:?}", checked.section, checked.owner),
        format!("extension: {:?}, deprecated: {:?}", row.extension, row.deprecated),
        format!("kind: Kind::{}, attributes: {}", kind(table, checked), attributes(checked)),
        format!("visibility: Visibility::{:?}", row.visibility.unwrap_or_default()),
        format!("default: {}, bare: {}", literal(&checked.default), literal(&checked.bare)),
        format!("effects: &[{}]", join(relations.effects.iter().map(effect))),
        format!("requires: &{:?}, conflicts: &{:?}", relations.requires, relations.conflicts),
        format!("ignored_with: &{:?}", relations.ignored_with),
        format!("ignored_without: &{:?}", relations.ignored_without),
        format!("forward: {forward}, slot: {}", table.slots_before(index)),
    ];
    format!("OptionInfo {{\n{}}}", join(fields.into_iter()))
}

fn placeholder(checked: &Checked) -> &str {
    checked.row.placeholder.as_deref().unwrap_or(match checked.row.kind {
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

fn kind(table: &Table, checked: &Checked) -> String {
    let choices = join(checked.row.kind.choices().iter().map(|listed| choice(table, listed)));
    match &checked.row.kind {
        Type::Mask(_) => format!("Mask(&[{choices}])"),
        Type::Choice(_) => format!("Choice(&[{choices}])"),
        Type::Toggles { .. } => {
            format!("Toggles {{ names: &[{choices}], on_with: &{:?} }}", checked.relations.on_with)
        }
        plain => format!("{plain:?}"),
    }
}

fn choice(table: &Table, choice: &Choice) -> String {
    let Choice { name, help, internal, extension, .. } = choice;
    let forward_as = choice.forward_as.as_ref().unwrap_or(name);
    let is_member = table.groups.iter().rev().map(|group| choice.groups.contains(&group.name));
    let groups = is_member.fold(0_u32, |bits, member| bits << 1 | u32::from(member));
    format!(
        "Choice {{ name: {name:?}, help: {help:?}, internal: {internal}, \
         forward_as: {forward_as:?}, extension: {extension:?}, groups: {groups} }}"
    )
}

fn attributes(checked: &Checked) -> String {
    let row = &checked.row;
    let all = [
        ("EQUALS", checked.separators.contains(&Separator::Equals)),
        ("SPACE", checked.separators.contains(&Separator::Space)),
        ("JOINED", checked.separators.contains(&Separator::Joined)),
        ("OPTIONAL", checked.is_optional()),
        ("POSITIONAL", row.form == Form::Positional),
        ("STORED", checked.is_stored()),
        ("ACCUMULATES", checked.accumulates()),
        ("COMMAS", row.repeat == Repeat::EachItem),
        ("ONCE", row.repeat == Repeat::Once),
        ("IGNORE_CASE", row.ignore_case),
        ("ALIAS", checked.is_alias()),
    ];
    let held = all.iter().filter(|(_, held)| *held);
    held.fold("Attributes::empty()".into(), |set, (name, _)| {
        format!("{set}.union(Attributes::{name})")
    })
}

fn effect(effect: &Effect) -> String {
    let Effect { target, when, unless, .. } = effect;
    let action = match effect.action {
        Action::Set(number) => format!("Set({number})"),
        Action::Or(bits) => format!("Or({bits})"),
        Action::Pass => "Pass".into(),
        Action::Enable(position) => format!("Enable({position})"),
    };
    format!(
        "Effect {{ target: {target}, action: Action::{action}, when: {when:?}, unless: {unless:?} }}"
    )
}

fn bucket(table: &Table, Bucket { name, holds, help }: &Bucket) -> String {
    let rows = table.row_set(|checked| match holds {
        Holds::Forwarded => checked.row.to.as_ref() == Some(name),
        Holds::Settings => checked.is_stored() || checked.is_alias(),
        Holds::Group(group) => checked.row.groups.contains(group),
    });
    let forwarded = *holds == Holds::Forwarded;
    format!("BucketInfo {{ name: {name:?}, help: {help:?}, forwarded: {forwarded}, rows: {rows} }}")
}

/// A name as the engine looks it up, its row, and whether it turns the option off.
type Key = (String, usize, bool);

fn index(table: &Table) -> String {
    let keys_of = |(index, row): (usize, &Checked)| {
        row.spellings().map(move |(name, off)| (names::key(&name, table.syntax).into(), index, off))
    };
    let keys: Vec<Key> = table.rows.iter().enumerate().flat_map(keys_of).collect();
    let position = |test: fn(&Checked) -> bool| table.rows.iter().position(test);
    let set = |test: fn(&Checked) -> bool| table.row_set(test);
    let fields = [
        format!("spellings: {}", spellings(&keys)),
        joined(table, &keys),
        format!("positional: {:?}", position(|row| row.row.form == Form::Positional)),
        format!("help: {:?}", position(|row| row.is_help)),
        format!("implying: &{:?}", table.implication_order),
        format!(
            "constrained: {}",
            set(|r| !(r.row.requires.is_empty() && r.row.conflicts.is_empty()))
        ),
        format!("internal: {}", set(|row| row.row.visibility == Some(Visibility::Internal))),
        format!("implying_set: {}", set(|row| !row.row.implies.is_empty())),
        format!("aliases: {}", set(Checked::is_alias)),
        format!("stored: {}", set(Checked::is_stored)),
        format!("accumulating: {}", set(Checked::accumulates)),
        format!(
            "on_by_default: {}",
            set(|row| row.row.kind.is_boolean() && row.default == Some(Constant::Number(1)))
        ),
    ];
    format!("Index {{\n{}}}", join(fields.into_iter()))
}

fn spellings(keys: &[Key]) -> String {
    let mut map = phf_codegen::Map::new();
    for (key, row, negated) in keys {
        map.entry(
            fingerprint(key.as_bytes()),
            format!("(b{key:?}, Spelling {{ row: {row}, negated: {negated} }})"),
        );
    }
    map.phf_path("::clopts::engine::private::phf").build().to_string()
}

/// The fields `joined` and `letters`.
fn joined(table: &Table, keys: &[Key]) -> String {
    let separators = |row: usize| &table.rows[row].separators;
    let mut joined: Vec<_> =
        keys.iter().filter(|(_, row, _)| separators(*row).contains(&Separator::Joined)).collect();
    joined.sort_by_key(|(key, ..)| Reverse(key.len()));
    let mut letters = [None; 256];
    for (key, row, _) in keys.iter().filter(|(key, _, negated)| key.len() == 1 && !negated) {
        let is_alone = keys.iter().all(|(other, ..)| other == key || !other.starts_with(key));
        // A name that also takes `=` must be matched exactly first, or the sign joins the value.
        let only_joins = separators(*row).contains(&Separator::Joined)
            && !separators(*row).contains(&Separator::Equals);
        letters[usize::from(key.as_bytes()[0])] = Some((row, is_alone && only_joins));
    }
    let entries = join(joined.iter().map(|(key, row, _)| format!("(b{key:?}, {row})")));
    format!("joined: &[{entries}],\nletters: {letters:?}")
}
