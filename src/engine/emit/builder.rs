//! Collects the calls to a generated builder.

use super::canonical;
use super::entries::Entry;
use crate::engine::diag::escape::Quoted;
use crate::engine::diag::report::{Code, Diagnostics};
use crate::engine::lex::input::Input;
use crate::engine::parse::raw::Raw;
use crate::engine::table::row::Attributes;
use crate::engine::table::value::Value;
use crate::engine::table::{Row, Table};

/// Options in the order set, not checked yet.
#[derive(Clone, Debug, Default)]
pub struct Draft(Vec<(Row, Option<Value<'static>>)>);

impl Draft {
    /// Adds an occurrence.
    pub fn push(&mut self, row: Row, value: Option<Value<'static>>) {
        self.0.push((row, value));
    }

    /// The options as words for a parser.
    pub fn to_input(&self, table: &Table) -> Result<Input<'static>, Diagnostics> {
        let entries = self.0.iter().map(|(row, value)| entry(table, *row, value.as_ref()));
        Ok(Input::owned_words(canonical::words(entries.collect::<Result<Vec<_>, _>>()?)))
    }
}

/// The entry that gives an option a caller's value. Reading it back checks the value.
pub(crate) fn entry<'a>(
    table: &Table,
    row: Row,
    value: Option<&'a Value<'_>>,
) -> Result<Entry<'a>, Diagnostics> {
    let info = table.option(row);
    let Some(value) = value else { return Ok(Entry { row: Some(row), info, raw: None }) };
    let text = value.clone().into_bytes();
    let message = match Raw::of_value(info, value) {
        Some(Raw::Text(_)) if info.has(Attributes::COMMAS) && text.contains(&b',') => {
            format!("`{}` would split {} at the comma", info.name, Quoted(&text))
        }
        None => {
            format!("`{}` takes {}, not {}", info.name, info.describe_values(true), Quoted(&text))
        }
        raw => return Ok(Entry { row: Some(row), info, raw }),
    };
    Err(Diagnostics::about(&text, Code::InvalidValue, message))
}
