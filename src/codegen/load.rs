//! Reads RON into the schema, and notes the line of every entry.

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::Deserialize;

use super::error::{Location, TableError};
use super::schema::{self, Bucket, Group, Row, Syntax};

const MAX_FILE_BYTES: usize = 1 << 20;

/// A row's position has 16 bits.
const MAX_ROWS: usize = u16::MAX as usize;

/// The most names that one option's choices or toggles may list.
pub(super) const MAX_CHOICES: usize = 256;

/// Groups, owners and the bits of a mask each become one `u32`.
pub(super) const MAX_FLAGS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Source {
    name: String,
    text: String,
    /// Where each line break is.
    breaks: Vec<usize>,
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
    pub title: Option<String>,
    pub syntax: Syntax,
    pub id_prefixes: Vec<String>,
    pub groups: Vec<Located<Group>>,
    pub buckets: Vec<Located<Bucket>>,
    pub entries: Vec<Located<Entry>>,
}

impl Loaded {
    /// Adds the contents of a file.
    pub(super) fn add(&mut self, source: &Source) -> Result<(), TableError> {
        let file = source.file()?;
        if self.entries.is_empty() {
            self.syntax = file.syntax.unwrap_or_default();
        } else if file.syntax.is_some_and(|syntax| syntax != self.syntax) {
            return Err(source.line(1).error("`syntax` differs from the first file's"));
        }
        self.title.get_or_insert(file.title);
        self.id_prefixes.extend(file.id_prefixes);
        for raw in file.groups {
            push(&mut self.groups, source.entry(raw)?, MAX_FLAGS, "groups")?;
        }
        for raw in file.buckets {
            push(&mut self.buckets, source.entry(raw)?, MAX_FLAGS, "buckets")?;
        }
        for section in &file.sections {
            for raw in &section.options {
                push(&mut self.entries, source.row(section, raw)?, MAX_ROWS, "options")?;
            }
        }
        if self.entries.is_empty() {
            return Err(source.line(1).error("the table has no options"));
        }
        Ok(())
    }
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
    pub(crate) fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let breaks = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { name: name.into(), text, breaks }
    }

    pub(super) fn extends_standard(&self) -> Result<bool, TableError> {
        Ok(self.file()?.extends == Some(schema::Base::Standard))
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
        (text, self.line(1 + self.breaks.partition_point(|&at| at < offset)))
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
        row.droppable = row.droppable.or(section.droppable);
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
