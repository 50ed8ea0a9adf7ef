//! Collects the calls to a generated builder.

use super::diagnostic::{Code, Diagnostics};
use super::entries::Entry;
use super::escape::Quoted;
use super::table::{Attributes, OptionInfo};
use super::value::Value;
use super::write;

/// Options in the order set, not checked yet.
#[derive(Clone, Debug, Default)]
pub struct Draft(Vec<Entry<'static>>);

impl Draft {
    /// Adds an occurrence.
    pub fn push(&mut self, info: &'static OptionInfo, value: Option<Value<'static>>) {
        self.0.push(Entry { info, value });
    }

    /// Hands the words to a parser.
    pub fn read<T>(&self, parse: impl FnOnce(&[&str]) -> T) -> Result<T, Diagnostics> {
        for Entry { info, value } in &self.0 {
            if let Some(Value::Text(item)) = value
                && info.has(Attributes::COMMAS)
                && item.contains(',')
            {
                let message = format!("`{}` would split {} at the comma", info.name, Quoted(item));
                return Err(Diagnostics::about(item, Code::InvalidValue, message));
            }
        }
        let words = write::words(self.0.iter().cloned());
        Ok(parse(&words.iter().map(String::as_str).collect::<Vec<_>>()))
    }
}
