//! Emits the static `Table` that the engine interprets.

use super::layout::{Layout, Names, Selection};
use super::model::Table;
use super::row::{Checked, Constant};
use super::schema::{Choice, Type};
use crate::engine::table::names::sample;
use crate::engine::table::row::{Detail, Effect};

pub(super) fn emit(table: &Table) -> String {
    let Table { title, syntax, implication_order, .. } = table;
    let Layout { details, cells, buckets, everything, names } = &Layout::new(table);
    let options =
        join(table.rows.iter().zip(details).map(|(row, detail)| option(table, row, detail)));
    let buckets = join(table.buckets.iter().zip(buckets).map(|(bucket, rows)| {
        format!(
            "BucketInfo {{ name: {:?}, help: {:?}, selection: {} }}",
            bucket.name,
            bucket.help,
            selection(rows)
        )
    }));
    let (names, everything) = (look_up(names), selection(everything));
    let (positional, help) = (table.positional(), table.help());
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
        index: Index {{
            names: {names},
            positional: {positional:?},
            help: {help:?},
            implying: &{implication_order:?},
            everything: {everything},
            cells: CELLS,
        }},
    }}
}};

const CELLS: usize = {cells};
"
    )
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.map(|item| item + ",\n").collect()
}

fn optional(prefix: &str, value: Option<impl std::fmt::Debug>) -> String {
    value.map_or("None".into(), |value| format!("Some({prefix}{value:?})"))
}

fn option(table: &Table, checked: &Checked, detail: &Detail) -> String {
    let Checked { row, relations, .. } = checked;
    let Detail { cell, groups, owner, buckets, public_bits, .. } = detail;
    let literal = |constant: &Option<Constant>| optional("Literal::", constant.as_ref());
    let forward = row.to.as_ref().map_or("None".into(), |bucket| {
        let (prefix, except, position) = (&row.prefix, &row.except, table.bucket_position(bucket));
        format!("Some(Forward {{ bucket: {bucket:?}, prefix: {prefix:?}, except: &{except:?}, position: {position} }})")
    });
    let fields = [
        format!("name: {:?}, long: {:?}, negated: {:?}", row.name, row.long, checked.negated()),
        format!("also: &{:?}", row.also),
        format!("placeholder: {:?}, help: {:?}", checked.placeholder(), row.help),
        format!("section: {:?}, owner: {:?}", checked.section, checked.owner),
        format!(
            "extension: {:?}, since: {:?}, deprecated: {:?}",
            row.extension, row.since, row.deprecated
        ),
        format!(
            "droppable: {}, kind: Kind::{}",
            optional("Droppable::", row.droppable),
            kind(table, checked)
        ),
        format!("attributes: Attributes::from_bits_retain({:#x})", checked.attributes().bits()),
        format!("visibility: Visibility::{:?}", row.visibility.unwrap_or_default()),
        format!("default: {}, bare: {}", literal(&checked.default), literal(&checked.bare)),
        format!("effects: &[{}]", join(relations.effects.iter().map(effect))),
        format!("requires: &{:?}, conflicts: &{:?}", relations.requires, relations.conflicts),
        format!("ignored_with: &{:?}", relations.ignored_with),
        format!("ignored_without: &{:?}, forward: {forward}", relations.ignored_without),
        format!(
            "detail: Detail {{ cell: {cell}, groups: {groups}, owner: {owner}, buckets: {buckets}, \
             public_bits: {public_bits}, aliases: &{:?}, overridden_by: &{:?} }}",
            relations.aliases, relations.overridden_by
        ),
    ];
    format!("OptionInfo {{\n{}}}", join(fields.into_iter()))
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
    let groups = table.group_bits(&choice.groups);
    format!(
        "Choice {{ name: {name:?}, help: {help:?}, internal: {internal}, \
         forward_as: {forward_as:?}, extension: {extension:?}, groups: {groups} }}"
    )
}

fn effect(Effect { target, action, when, unless }: &Effect) -> String {
    format!(
        "Effect {{ target: {target}, action: Action::{action:?}, when: {when:?}, unless: {unless:?} }}"
    )
}

fn selection(Selection { settings, items, buckets, forwarded, groups }: &Selection) -> String {
    format!(
        "Selection {{ settings: &{settings:?}, items: &{items:?}, buckets: {buckets}, \
         forwarded: {forwarded}, groups: {groups} }}"
    )
}

fn look_up(Names { all, slots, joined, letters }: &Names) -> String {
    let all = join(all.iter().map(|(key, spelling)| {
        format!(
            "Name {{ key: {key:?}, sample: {:?}, spelling: {spelling:?} }}",
            sample(key.as_bytes())
        )
    }));
    let letters: String = letters.iter().map(|letter| format!("Letter::{letter:?}, ")).collect();
    format!(
        "Names {{\nall: &[\n{all}],\nslots: &{slots:?},\njoined: &{joined:?},\nletters: [{letters}],\n}}"
    )
}
