//! A mistake in a table.

use std::fmt;

/// A mistake in a table, with its file and line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableError {
    location: Location,
    message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Location {
    pub file: String,
    pub line: usize,
    /// The name of the row, if the place is in one.
    pub option: Option<String>,
}

impl Location {
    pub(super) fn error(&self, message: impl Into<String>) -> TableError {
        TableError { location: self.clone(), message: message.into() }
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { file, line, option } = &self.location;
        let option = option.as_ref().map(|name| format!("option `{name}`: ")).unwrap_or_default();
        let text = format!("{file}:{line}: {option}{}", self.message);
        text.chars().try_for_each(|character| match character.is_control() {
            true => write!(f, "{}", character.escape_default()),
            false => write!(f, "{character}"),
        })
    }
}

impl std::error::Error for TableError {}
