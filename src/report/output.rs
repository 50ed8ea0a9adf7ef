//! Standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::ops::{Deref, DerefMut};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;

use super::terminal::BOLD;
use crate::engine::Escaped;

/// Buffered and exact: unlike a stream that strips colours, it never alters a user's bytes.
pub struct Output {
    writer: BufWriter<StdoutLock<'static>>,
    coloured: bool,
    pub is_terminal: bool,
}

impl Default for Output {
    fn default() -> Self {
        Self::new()
    }
}

impl Output {
    pub fn new() -> Self {
        let stdout = io::stdout();
        Self {
            coloured: AutoStream::choice(&stdout) != ColorChoice::Never,
            is_terminal: stdout.is_terminal(),
            writer: BufWriter::with_capacity(1 << 16, stdout.lock()),
        }
    }

    pub fn paint(&self, style: Style, text: impl Display) -> String {
        if self.coloured { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    /// A line with a heading in the margin.
    pub fn field(&mut self, heading: &str, text: impl Display) -> io::Result<()> {
        let heading = self.paint(BOLD, format_args!("{heading:<11}"));
        writeln!(self.writer, "{heading} {text}")
    }

    /// A heading, and then one line for each item; nothing if there is none.
    pub fn list(
        &mut self,
        heading: &str,
        items: impl IntoIterator<Item: Display>,
    ) -> io::Result<()> {
        let mut headings = [heading].into_iter();
        items.into_iter().try_for_each(|item| self.field(headings.next().unwrap_or_default(), item))
    }

    /// Text that another program needs exactly, and then `end`. A terminal gets it escaped, and
    /// on a line of its own.
    pub fn exact(&mut self, text: &[u8], end: u8) -> io::Result<()> {
        if self.is_terminal {
            return writeln!(self.writer, "{}", Escaped(text));
        }
        self.writer.write_all(text)?;
        self.writer.write_all(&[end])
    }

    pub fn json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.writer, value)?;
        writeln!(self.writer)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Deref for Output {
    type Target = BufWriter<StdoutLock<'static>>;

    fn deref(&self) -> &Self::Target {
        &self.writer
    }
}

impl DerefMut for Output {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.writer
    }
}

/// Aligns the cells of rows into columns. A very long cell does not widen its column.
pub fn columns<const N: usize>(rows: &[[String; N]]) -> Vec<String> {
    let lengths = |column: usize| rows.iter().map(move |row| row[column].chars().count());
    let widths: [usize; N] =
        std::array::from_fn(|at| lengths(at).filter(|&n| n <= 44).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
