//! Reads RON into the schema, and notes the line of every entry.

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::Deserialize;

use super::error::{Location, TableError};
use super::schema::{self, Bucket, Group, Row, Syntax};

const MAX_FILE_BYTES: usize = 1 << 20;

/// A result keeps sets of rows, and of toggles, in this many bits.
pub(super) const MAX_ROWS: usize = 256;

/// Groups, owners and the bits of a mask each become one `u32`.
pub(super) const MAX_FLAGS: usize = 32;

pub(super) struct Source {
    name: String,
    text: String,
}

pub(super) struct Located<T> {
    pub at: Location,
    pub item: T,
}

/// A row, with what its section says of it.
pub(super) struct Entry {
    pub row: Row,
    pub section: String,
    pub owner: Option<String>,
}

#[derive(Default)]
pub(super) struct Loaded {
    pub title: String,
    pub syntax: Syntax,
    pub id_prefixes: Vec<String>,
    pub groups: Vec<Located<Group>>,
    pub buckets: Vec<Located<Bucket>>,
    pub entries: Vec<Located<Entry>>,
}

pub(super) fn load(sources: &[Source]) -> Result<Loaded, TableError> {
    let mut loaded = Loaded::default();
    for (index, source) in sources.iter().enumerate() {
        let file = source.file()?;
        if index == 0 {
            (loaded.title, loaded.syntax) = (file.title, file.syntax.unwrap_or_default());
        } else if file.syntax.is_some_and(|syntax| syntax != loaded.syntax) {
            return Err(source.line(1).error("`syntax` differs from the first file's"));
        }
        loaded.id_prefixes.extend(file.id_prefixes);
        for raw in file.groups {
            push(&mut loaded.groups, source.entry(raw)?, MAX_FLAGS, "groups")?;
        }
        for raw in file.buckets {
            push(&mut loaded.buckets, source.entry(raw)?, MAX_FLAGS, "buckets")?;
        }
        for section in &file.sections {
            for raw in &section.options {
                push(&mut loaded.entries, source.row(section, raw)?, MAX_ROWS, "options")?;
            }
        }
        if loaded.entries.is_empty() {
            return Err(source.line(1).error("the table has no options"));
        }
    }
    Ok(loaded)
}

fn push<T>(
    list: &mut Vec<Located<T>>,
    entry: Located<T>,
    limit: usize,
    what: &str,
) -> Result<(), TableError> {
    if list.len() == limit {
        return Err(entry.at.error(format!("a table holds at most {limit} {what}")));
    }
    list.push(entry);
    Ok(())
}

impl Source {
    pub(super) fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.into(), text }
    }

    fn line(&self, line: usize) -> Location {
        Location { file: self.name.clone(), line, option: None }
    }

    fn file(&self) -> Result<schema::File<'_>, TableError> {
        let start = self.line(1);
        if self.text.len() > MAX_FILE_BYTES {
            return Err(start.error("the file is larger than the limit of 1 MiB"));
        }
        let schema::Version { format } = parse(&self.text, &start)?;
        if format != schema::FORMAT {
            let known = schema::FORMAT;
            return Err(
                start.error(format!("the table has format {format}; this clopts reads {known}"))
            );
        }
        parse(&self.text, &start)
    }

    /// The text of an entry, without the comments round it, and where that starts.
    fn locate<'a>(&self, raw: &'a RawValue) -> (&'a str, Location) {
        let text = raw.trim().get_ron();
        let offset = text.as_ptr().addr() - self.text.as_ptr().addr();
        (text, self.line(1 + self.text[..offset].matches('\n').count()))
    }

    fn entry<'a, T: Deserialize<'a>>(&self, raw: &'a RawValue) -> Result<Located<T>, TableError> {
        let (text, at) = self.locate(raw);
        Ok(Located { item: parse(text, &at)?, at })
    }

    fn row(
        &self,
        section: &schema::Section<'_>,
        raw: &RawValue,
    ) -> Result<Located<Entry>, TableError> {
        let (text, mut at) = self.locate(raw);
        at.option = Some(parse::<schema::RowName>(text, &at)?.name);
        let mut row: Row = parse(text, &at)?;
        row.visibility = row.visibility.or(section.visibility);
        row.groups.extend(section.groups.iter().cloned());
        let item = Entry { row, section: section.title.clone(), owner: section.owner.clone() };
        Ok(Located { at, item })
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str, start: &Location) -> Result<T, TableError> {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.from_str(text).map_err(|error| {
        let line = start.line + error.span.end.line.saturating_sub(1);
        Location { line, ..start.clone() }.error(error.code.to_string())
    })
}
