//! A whole table, checked.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::error::{Location, TableError};
use super::load::{Loaded, Located, MAX_FLAGS};
use super::names::{self, Namespace};
use super::relations;
use super::row::Checked;
use super::schema::{Bucket, Form, Group, Holds, Syntax};

pub(super) struct Table {
    pub title: String,
    pub syntax: Syntax,
    pub groups: Vec<Group>,
    pub buckets: Vec<Bucket>,
    pub owners: Vec<String>,
    pub rows: Vec<Checked>,
    pub implication_order: Vec<usize>,
}

impl Table {
    pub(super) fn new(loaded: Loaded) -> Result<Self, TableError> {
        let Loaded { title, syntax, id_prefixes, groups, buckets, entries } = loaded;
        let mut rows = Vec::new();
        for entry in entries {
            let at = entry.at.clone();
            rows.push(Checked::new(entry, syntax, &id_prefixes).map_err(|e| at.error(e))?);
        }
        check_unique(&rows, syntax)?;
        relations::resolve(&mut rows)?;
        check_declarations(&groups, &buckets, &rows)?;
        Ok(Self {
            title: title.unwrap_or_default(),
            syntax,
            groups: groups.into_iter().map(|group| group.item).collect(),
            buckets: buckets.into_iter().map(|bucket| bucket.item).collect(),
            owners: owners(&rows)?,
            implication_order: relations::implication_order(&rows)?,
            rows,
        })
    }
}

fn check_unique(rows: &[Checked], syntax: Syntax) -> Result<(), TableError> {
    let (mut spellings, mut ids, mut roles) = <(Namespace, Namespace, Namespace)>::default();
    for checked in rows {
        let Checked { at, row, id, .. } = checked;
        let user = || format!("`{}` at {}:{}", row.name, at.file, at.line);
        for (name, _) in checked.spellings() {
            let claim = spellings.claim(names::key(&name, syntax), user());
            claim
                .map_err(|first| at.error(format!("the spelling `{name}` is taken by {first}")))?;
        }
        ids.claim(&id.to_upper_camel_case(), user()).map_err(|first| {
            at.error(format!("the getter `{id}` is taken by {first}; give the row an `id`"))
        })?;
        let held = [("positional", row.form == Form::Positional), ("`Help`", checked.is_help)];
        for (role, _) in held.into_iter().filter(|(_, held)| *held) {
            let claim = roles.claim(role, user());
            claim.map_err(|first| at.error(format!("the table's one {role} option is {first}")))?;
        }
    }
    Ok(())
}

/// Checks that groups and buckets have usable names, and that whatever is named is declared.
fn check_declarations(
    groups: &[Located<Group>],
    buckets: &[Located<Bucket>],
    rows: &[Checked],
) -> Result<(), TableError> {
    check_names("group", groups.iter().map(|group| (&group.at, &group.item.name)))?;
    check_names("bucket", buckets.iter().map(|bucket| (&bucket.at, &bucket.item.name)))?;
    let check_group =
        |at: &Location, name: &String| match groups.iter().any(|g| g.item.name == *name) {
            true => Ok(()),
            false => Err(at.error(format!("the group `{name}` is not declared"))),
        };
    for bucket in buckets {
        if let Holds::Group(name) = &bucket.item.holds {
            check_group(&bucket.at, name)?;
        }
    }
    for Checked { at, row, .. } in rows {
        let of_choices = row.kind.choices().iter().flat_map(|choice| &choice.groups);
        row.groups.iter().chain(of_choices).try_for_each(|name| check_group(at, name))?;
        let takes = |b: &Bucket, name: &String| b.name == *name && b.holds == Holds::Forwarded;
        let mut named =
            row.to.iter().chain(row.overrides.iter().filter(|name| !name.starts_with('-')));
        if let Some(name) = named.find(|to| !buckets.iter().any(|b| takes(&b.item, to))) {
            return Err(
                at.error(format!("`{name}` is not a bucket that holds `Forwarded` options"))
            );
        }
    }
    Ok(())
}

fn check_names<'a>(
    what: &str,
    list: impl Iterator<Item = (&'a Location, &'a String)>,
) -> Result<(), TableError> {
    let mut taken = Namespace::default();
    for (at, name) in list {
        let constant = name.to_shouty_snake_case();
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_ ".contains(c));
        if !is_plain || !names::is_identifier(&constant) {
            return Err(at.error(format!("the {what} `{name}` needs a name of ASCII words")));
        }
        let claim = taken.claim(&constant.replace('_', ""), String::new());
        claim.map_err(|_| at.error(format!("the {what} `{name}` is declared twice")))?;
    }
    Ok(())
}

fn owners(rows: &[Checked]) -> Result<Vec<String>, TableError> {
    let mut owners = Vec::new();
    for (at, owner) in rows.iter().filter_map(|row| Some((&row.at, row.owner.as_ref()?))) {
        if owners.iter().all(|&(_, known)| known != owner) {
            owners.push((at, owner));
        }
        if owners.len() > MAX_FLAGS {
            return Err(at.error(format!("a table has at most {MAX_FLAGS} owners")));
        }
    }
    check_names("owner", owners.iter().copied())?;
    Ok(owners.into_iter().map(|(_, owner)| owner.clone()).collect())
}
