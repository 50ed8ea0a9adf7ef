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
    /// For a mistake that is in no file.
    pub(super) const NOWHERE: Self = Self { file: String::new(), line: 0, option: None };

    pub(super) fn error(&self, message: impl Into<String>) -> TableError {
        TableError { location: self.clone(), message: message.into() }
    }
}

impl TableError {
    /// The same mistake, for a table that no person wrote as a file.
    #[cfg(feature = "capi")]
    pub(crate) fn without_place_in(mut self, file: &str) -> Self {
        if self.location.file == file {
            self.location.file.clear();
        }
        self
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { file, line, option } = &self.location;
        let option = option.as_ref().map(|name| format!("option `{name}`: ")).unwrap_or_default();
        let place = if file.is_empty() { String::new() } else { format!("{file}:{line}: ") };
        let text = format!("{place}{option}{}", self.message);
        text.chars().try_for_each(|character| match character.is_control() {
            true => write!(f, "{}", character.escape_default()),
            false => write!(f, "{character}"),
        })
    }
}

impl std::error::Error for TableError {}
