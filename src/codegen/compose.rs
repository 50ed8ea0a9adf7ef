//! Puts one table together from the standard's options, some of the vendors', and a user's files.

use super::error::{Location, TableError};
use super::load::{Entry, Loaded, Located, Source};
use super::schema::{Effect, Literal, Row, Type, Visibility};

const STANDARD: (&str, &str) = ("tables/standard.ron", include_str!("../../tables/standard.ron"));
const VENDORS: [(&str, &str); 2] = [
    ("options.def.ron", include_str!("../../options.def.ron")),
    ("tables/vendors.ron", include_str!("../../tables/vendors.ron")),
];

/// The heading under which help lists the options that were picked one by one.
const PICKED_SECTION: &str = "Further options";

/// Which of the shipped options a table has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    pub standard: bool,
    /// The owners whose options are all taken.
    pub vendors: Vec<String>,
    /// Single options of any vendor. They become the table's own.
    pub picked: Vec<String>,
    /// Shipped options that are left out.
    pub dropped: Vec<String>,
}

impl Recipe {
    /// Whether the table is an OpenCL one, which its first file can ask for too.
    pub(super) fn is_opencl(&self, files: &[Source]) -> Result<bool, TableError> {
        let has_vendors = !(self.vendors.is_empty() && self.picked.is_empty());
        Ok(self.standard
            || has_vendors
            || files.first().map_or(Ok(false), Source::extends_standard)?)
    }

    pub(super) fn compose(&self, files: &[Source]) -> Result<Loaded, TableError> {
        let mut table = Loaded::default();
        if self.is_opencl(files)? {
            table = self.shipped()?;
        }
        // The first of the user's files names the table.
        let shipped_title = table.title.take();
        files.iter().try_for_each(|file| table.add(file))?;
        table.title = table.title.or(shipped_title);
        drop_unowned_choices(&mut table.entries);
        complete_earlier_rows(&mut table.entries)?;
        Ok(table)
    }

    fn shipped(&self) -> Result<Loaded, TableError> {
        let mut table = Loaded::default();
        table.add(&Source::new(STANDARD.0, STANDARD.1))?;
        let standard_buckets = table.buckets.len();
        if !(self.vendors.is_empty() && self.picked.is_empty()) {
            VENDORS.iter().try_for_each(|(name, text)| table.add(&Source::new(name, text)))?;
        }
        self.check_names(&table.entries)?;

        // An alias is of no use without the options that it sets.
        let picked = table
            .entries
            .iter()
            .map(|entry| &entry.item.row)
            .filter(|row| self.picked.contains(&row.name));
        let needed: Vec<String> =
            picked.flat_map(|row| &row.alias).map(|effect| effect.target().into()).collect();
        let (mut kept, mut adopted) = (Vec::new(), Vec::new());
        for mut entry in std::mem::take(&mut table.entries) {
            let Entry { row, owner, section } = &mut entry.item;
            let is_picked = self.picked.contains(&row.name);
            if self.dropped.contains(&row.name) {
                continue;
            } else if owner.as_ref().is_none_or(|owner| self.vendors.contains(owner)) {
                kept.push(entry);
            } else if is_picked || needed.contains(&row.name) {
                (*owner, *section) = (None, PICKED_SECTION.into());
                row.visibility.take_if(|tier| is_picked && *tier == Visibility::Support);
                adopted.push(entry);
            }
        }
        table.entries = kept.into_iter().chain(adopted).collect();

        let vendor_buckets = table.buckets.split_off(standard_buckets);
        let is_used = |name: &String| {
            table.entries.iter().any(|entry| entry.item.row.to.as_ref() == Some(name))
        };
        table
            .buckets
            .extend(vendor_buckets.into_iter().filter(|bucket| is_used(&bucket.item.name)));
        forget_absent_rows(&mut table.entries);
        Ok(table)
    }

    fn check_names(&self, entries: &[Located<Entry>]) -> Result<(), TableError> {
        let mut owners: Vec<_> =
            entries.iter().filter_map(|entry| entry.item.owner.as_deref()).collect();
        owners.dedup();
        if let Some(name) = self.vendors.iter().find(|name| !owners.contains(&name.as_str())) {
            let message = format!("there is no vendor `{name}`; there are {}", owners.join(", "));
            return Err(Location::NOWHERE.error(message));
        }
        let is_absent = |name: &&String| entries.iter().all(|entry| entry.item.row.name != **name);
        match self.picked.iter().chain(&self.dropped).find(is_absent) {
            Some(name) => Err(Location::NOWHERE
                .error(format!("`{name}` is not the short name of a shipped option"))),
            None => Ok(()),
        }
    }
}

impl Effect {
    pub(super) fn target(&self) -> &str {
        match self {
            Self::On(name) | Self::Off(name) | Self::Pass(name) => name,
            Self::Set(name, _) | Self::Or(name, _) | Self::Enable(name, _) => name,
            Self::When(_, inner) | Self::Unless(_, inner) => inner.target(),
        }
    }
}

/// Removes what the shipped rows say about those that were left out.
fn forget_absent_rows(entries: &mut [Located<Entry>]) {
    let names: Vec<_> = entries.iter().map(|entry| entry.item.row.name.clone()).collect();
    let exists = |name: &str| names.iter().any(|known| known == name);
    for row in entries.iter_mut().map(|entry| &mut entry.item.row) {
        row.implies.retain(|effect| exists(effect.target()));
        row.implied_by.retain(|(cause, _)| exists(cause));
        row.overrides.retain(|name| exists(name) || !name.starts_with('-'));
        if let Type::Choice(choices) = &mut row.kind {
            choices.iter_mut().for_each(|choice| _ = choice.synonym.take_if(|name| !exists(name)));
        }
    }
}

/// A choice with an owner exists only in a table that has that owner's options.
fn drop_unowned_choices(entries: &mut [Located<Entry>]) {
    let mut owners: Vec<_> = entries.iter().map(|entry| entry.item.owner.clone()).collect();
    owners.dedup();
    for entry in entries {
        if let Type::Choice(choices) = &mut entry.item.row.kind {
            choices.retain(|choice| choice.owner.is_none() || owners.contains(&choice.owner));
        }
    }
}

/// Turns `implied_by` and `synonym` into effects of the rows that they name. Those fields exist so
/// that a file can relate its rows to another file's without editing that.
fn complete_earlier_rows(entries: &mut [Located<Entry>]) -> Result<(), TableError> {
    for index in 0..entries.len() {
        let (at, row) = (entries[index].at.clone(), &entries[index].item.row);
        let (name, causes) = (row.name.clone(), row.implied_by.clone());
        let synonyms = row
            .kind
            .choices()
            .iter()
            .filter_map(|choice| Some((choice.synonym.clone()?, choice.name.clone())));
        for (flag, choice) in synonyms.collect::<Vec<_>>() {
            let flag = row_named(entries, &flag).map_err(|problem| at.error(problem))?;
            if flag.kind != Type::Flag || !flag.alias.is_empty() || flag.default.is_some() {
                return Err(at.error(format!("the synonym `{}` must be a plain flag", flag.name)));
            }
            flag.alias.push(Effect::Set(name.clone(), Literal::Text(choice)));
            (flag.is_synonym, flag.to, flag.prefix) = (true, None, None);
        }
        for (cause, value) in causes {
            let cause = row_named(entries, &cause).map_err(|problem| at.error(problem))?;
            cause.implies.push(Effect::Set(name.clone(), value));
        }
    }
    Ok(())
}

fn row_named<'e>(entries: &'e mut [Located<Entry>], name: &str) -> Result<&'e mut Row, String> {
    let mut rows = entries.iter_mut().map(|entry| &mut entry.item.row);
    rows.find(|row| row.name == name).ok_or(format!("`{name}` is not the name of an option"))
}
