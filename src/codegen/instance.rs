//! Makes a table while the program runs, for the C interface, which has no build script.

use super::compose::Recipe;
use super::error::TableError;
use super::layout::{self, Layout};
use super::load::{Located, MAX_FLAGS, Source};
use super::model;
use super::row::{Checked, Constant};
use super::schema::{self, Type};
use crate::engine::table::names::{Name, Names, sample};
use crate::engine::table::row::{
    Choice, Detail, Droppable, Forward, Kind, Literal, OptionInfo, Visibility,
};
use crate::engine::table::{BucketInfo, Index, Selection, Syntax, Table};

/// Owns the parts of a table for as long as that is in use.
pub(crate) trait Store {
    fn list<T: Send + Sync + 'static>(&self, items: impl IntoIterator<Item = T>) -> &'static [T];
    fn text(&self, text: &str) -> &'static str;
}

/// The table that the generator would emit for an OpenCL recipe and these files.
pub(crate) fn instantiate(
    recipe: &Recipe,
    files: &[Source],
    store: &impl Store,
) -> Result<Table, TableError> {
    let mut loaded = recipe.compose(files)?;
    // From C, naming a bucket is enough to declare it.
    for Located { at, item } in &loaded.entries {
        if let Some(name) = item
            .row
            .to
            .clone()
            .filter(|to| loaded.buckets.iter().all(|known| known.item.name != *to))
        {
            let item =
                schema::Bucket { name, holds: schema::Holds::Forwarded, help: String::new() };
            loaded.buckets.push(Located { at: at.clone(), item });
        }
    }
    if let Some(surplus) = loaded.buckets.get(MAX_FLAGS) {
        return Err(surplus.at.error(format!("a table holds at most {MAX_FLAGS} buckets")));
    }
    let table = &model::Table::new(loaded)?;
    let Layout { details, cells, buckets, everything, names } = Layout::new(table);
    let selection = |layout::Selection { settings, items, buckets, forwarded, groups }| Selection {
        settings: store.list(settings),
        items: store.list(items),
        buckets,
        forwarded,
        groups,
    };
    let bucket = |(bucket, rows): (&schema::Bucket, _)| BucketInfo {
        name: store.text(&bucket.name),
        help: store.text(&bucket.help),
        selection: selection(rows),
    };
    let name = |(key, spelling): (String, _)| Name {
        key: store.text(&key),
        sample: sample(key.as_bytes()),
        spelling,
    };
    Ok(Table {
        title: store.text(&table.title),
        syntax: Syntax::OpenCl,
        options: store.list(
            table.rows.iter().zip(details).map(|(row, detail)| option(table, row, detail, store)),
        ),
        buckets: store.list(table.buckets.iter().zip(buckets).map(bucket)),
        index: Index {
            names: Names {
                all: store.list(names.all.into_iter().map(name)),
                slots: store.list(names.slots),
                joined: store.list(names.joined),
                letters: names.letters,
            },
            positional: table.positional(),
            help: table.help(),
            implying: store.list(table.implication_order.iter().map(|&row| row as _)),
            everything: selection(everything),
            cells,
        },
    })
}

fn option(
    table: &model::Table,
    checked: &Checked,
    detail: Detail,
    store: &impl Store,
) -> OptionInfo {
    let Checked { row, relations, .. } = checked;
    let text = |text: &Option<String>| text.as_deref().map(|text| store.text(text));
    let rows = |rows: &Vec<_>| store.list(rows.clone());
    let literal = |constant: &Constant| match constant {
        Constant::Number(number) => Literal::Number(*number),
        Constant::Text(text) => Literal::Text(store.text(text)),
    };
    OptionInfo {
        name: store.text(&row.name),
        long: text(&row.long),
        also: store.list(row.also.iter().map(|name| store.text(name))),
        negated: text(&checked.negated()),
        placeholder: store.text(checked.placeholder()),
        help: store.text(&row.help),
        section: store.text(&checked.section),
        owner: text(&checked.owner),
        extension: text(&row.extension),
        since: text(&row.since),
        droppable: row.droppable.map(|reason| {
            [Droppable::Tuning, Droppable::Dump, Droppable::Warning, Droppable::Promise]
                [reason as usize]
        }),
        deprecated: text(&row.deprecated),
        kind: kind(table, checked, store),
        attributes: checked.attributes(),
        visibility: [Visibility::Public, Visibility::Support, Visibility::Internal]
            [row.visibility.unwrap_or_default() as usize],
        default: checked.default.as_ref().map(literal),
        bare: checked.bare.as_ref().map(literal),
        effects: store.list(relations.effects.clone()),
        requires: rows(&relations.requires),
        conflicts: rows(&relations.conflicts),
        ignored_with: rows(&relations.ignored_with),
        ignored_without: rows(&relations.ignored_without),
        forward: text(&row.to).map(|bucket| Forward {
            bucket,
            prefix: text(&row.prefix),
            except: store.list(row.except.iter().map(|word| store.text(word))),
            position: table.bucket_position(bucket),
        }),
        detail: Detail {
            aliases: rows(&relations.aliases),
            overridden_by: rows(&relations.overridden_by),
            ..detail
        },
    }
}

fn kind(table: &model::Table, checked: &Checked, store: &impl Store) -> Kind {
    let names = store.list(checked.row.kind.choices().iter().map(|choice| Choice {
        name: store.text(&choice.name),
        help: store.text(&choice.help),
        internal: choice.internal,
        forward_as: store.text(choice.forward_as.as_ref().unwrap_or(&choice.name)),
        extension: choice.extension.as_deref().map(|name| store.text(name)),
        groups: table.group_bits(&choice.groups),
    }));
    match checked.row.kind {
        Type::Flag => Kind::Flag,
        Type::Bool => Kind::Bool,
        Type::Int { min, max } => Kind::Int { min, max },
        Type::Mask(_) => Kind::Mask(names),
        Type::Choice(_) => Kind::Choice(names),
        Type::Triple => Kind::Triple,
        Type::Text => Kind::Text,
        Type::Path => Kind::Path,
        Type::Macro => Kind::Macro,
        Type::Name => Kind::Name,
        Type::Toggles { .. } => {
            Kind::Toggles { names, on_with: store.list(checked.relations.on_with.clone()) }
        }
        Type::Uint | Type::Help => unreachable!("checking a row expands these"),
    }
}
