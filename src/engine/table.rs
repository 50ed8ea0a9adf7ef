//! A table as the generator leaves it: static data that anyone may inspect.

use super::lookup::Index;
use super::row_set::{Row, RowSet};

/// All the options of one tool.
#[derive(Debug)]
pub struct Table {
    /// The heading of the help text.
    pub title: &'static str,
    /// How names and values are spelled.
    pub syntax: Syntax,
    /// The rows, in the order of the table file.
    pub options: &'static [OptionInfo],
    /// The argument lists that a result is split into.
    pub buckets: &'static [BucketInfo],
    #[doc(hidden)]
    pub index: Index,
}

impl Table {
    /// The option at a position, such as one that an [`Effect`] refers to.
    #[inline]
    pub fn option(&self, row: u8) -> &'static OptionInfo {
        &self.options[usize::from(row)]
    }

    /// The position of the option that `word` starts with, in any of its spellings.
    pub fn position(&self, word: &str) -> Option<u8> {
        let positional = self.index.positional.filter(|&row| self.option(row).name == word);
        positional.or_else(|| self.find(word.as_bytes()).row())
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> + Clone + use<> {
        (0..=Row::MAX).take(self.options.len())
    }
}

/// A family of command-line conventions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Each name has its own number of dashes; booleans are 0 or 1; a value is never empty.
    Gnu,
    /// As `llvm::cl`: one or two dashes, `true` and `false`, empty values, and `--` ends the options.
    Llvm,
}

/// One row of a table.
#[derive(Debug)]
pub struct OptionInfo {
    /// The usual spelling, with its dashes.
    pub name: &'static str,
    /// A second spelling.
    pub long: Option<&'static str>,
    /// The spelling that turns a flag off.
    pub negated: Option<&'static str>,
    /// What stands for the value in help.
    pub placeholder: &'static str,
    /// What the option does.
    pub help: &'static str,
    /// The heading under which help lists the option.
    pub section: &'static str,
    /// Who defined the option, unless it is standard.
    pub owner: Option<&'static str>,
    /// The extension that the option needs.
    pub extension: Option<&'static str>,
    /// Why the option should no longer be used.
    pub deprecated: Option<&'static str>,
    /// The type of its value.
    pub kind: Kind,
    /// How it is spelled and what repeating it does.
    pub attributes: Attributes,
    /// Who it is meant for.
    pub visibility: Visibility,
    /// Its value when it is not given.
    pub default: Option<Literal>,
    /// Its value when it is given without one.
    pub bare: Option<Literal>,
    /// What it stands for, if it is an alias; otherwise what it implies.
    pub effects: &'static [Effect],
    /// Rows that must be on as well.
    pub requires: &'static [u8],
    /// Rows that must not be on as well.
    pub conflicts: &'static [u8],
    /// Rows that make this one do nothing.
    pub ignored_with: &'static [u8],
    /// Rows without which this one does nothing.
    pub ignored_without: &'static [u8],
    /// The tool that its text goes to.
    pub forward: Option<Forward>,
    #[doc(hidden)]
    pub slot: u8,
}

impl OptionInfo {
    /// Every name of the option.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let name = (!self.has(Attributes::POSITIONAL)).then_some(self.name);
        [name, self.negated, self.long].into_iter().flatten()
    }

    /// Whether it has any of `attributes`.
    #[inline]
    pub fn has(&self, attributes: Attributes) -> bool {
        self.attributes.intersects(attributes)
    }
}

bitflags::bitflags! {
    /// The yes-or-no properties of a row.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Attributes: u16 {
        /// The value may follow an equals sign.
        const EQUALS = 1;
        /// The value may be the next word.
        const SPACE = 1 << 1;
        /// The value may follow the name directly.
        const JOINED = 1 << 2;
        /// The value may be left out.
        const OPTIONAL = 1 << 3;
        /// The option is a word with no name.
        const POSITIONAL = 1 << 4;
        /// A result holds one final value for it.
        const STORED = 1 << 5;
        /// Every occurrence is kept, in order.
        const ACCUMULATES = 1 << 6;
        /// Commas split the value into items.
        const COMMAS = 1 << 7;
        /// A second occurrence is an error.
        const ONCE = 1 << 8;
        /// Choices match in either letter case.
        const IGNORE_CASE = 1 << 9;
        /// It only stands for other options.
        const ALIAS = 1 << 10;
    }
}

/// The type of an option's value.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// No value: the name turns it on.
    Flag,
    /// On or off, given as a value.
    Bool,
    /// An integer in a range.
    Int {
        /// The lowest value allowed.
        min: i64,
        /// The highest value allowed.
        max: i64,
    },
    /// A 32-bit number whose bits have names, listed from the lowest.
    Mask(&'static [Choice]),
    /// One word of a list.
    Choice(&'static [Choice]),
    /// One to three positive 32-bit numbers with commas between, padded with 1.
    Triple,
    /// Any text.
    Text,
    /// A file or directory.
    Path,
    /// A C macro definition.
    Macro,
    /// A word that starts with a letter and holds no comma, space or quote.
    Name,
    /// `+NAME`, `-NAME`, `+all` or `-all`, applied from left to right.
    Toggles {
        /// The names.
        names: &'static [Choice],
        /// Rows that make every name start out on.
        on_with: &'static [u8],
    },
}

impl Kind {
    /// The choices, bits or toggles that the type names.
    pub fn choices(&self) -> &'static [Choice] {
        match *self {
            Self::Mask(names) | Self::Choice(names) | Self::Toggles { names, .. } => names,
            _ => &[],
        }
    }

    #[inline]
    pub(crate) fn is_boolean(&self) -> bool {
        matches!(self, Self::Flag | Self::Bool)
    }
}

/// A named value, bit or toggle.
#[derive(Debug)]
pub struct Choice {
    /// Its spelling.
    pub name: &'static str,
    /// What it means; may be empty.
    pub help: &'static str,
    /// Whether only internal users may have it.
    pub internal: bool,
    /// Its spelling in the bucket that the option is forwarded to.
    pub forward_as: &'static str,
    /// The extension that it needs.
    pub extension: Option<&'static str>,
    /// The bits of the table's groups that it belongs to.
    pub groups: u32,
}

/// Who an option is for, and so which tier of help lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// For everyone.
    Public,
    /// Accepted from everyone, but listed only on request.
    Support,
    /// Refused unless the caller turns internal options on.
    Internal,
}

/// A value that a table states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    /// An integer, a boolean as 0 or 1, or the position of a choice.
    Number(i64),
    /// Text.
    Text(&'static str),
}

/// What one option does to another.
#[derive(Debug)]
pub struct Effect {
    /// The row that changes.
    pub target: u8,
    /// How it changes.
    pub action: Action,
    /// The value, as in [`Literal::Number`], that the acting option must have.
    pub when: Option<i64>,
    /// A row that prevents the effect when it is on.
    pub unless: Option<u8>,
}

/// The change that an [`Effect`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Gives the target a value, as in [`Literal::Number`].
    Set(i64),
    /// Turns these bits on in the target.
    Or(i64),
    /// Gives the target the alias's own value, if it has one.
    Pass,
    /// Turns on the toggle at this position.
    Enable(u8),
}

/// Where an option's text goes.
#[derive(Debug)]
pub struct Forward {
    /// The name of the bucket.
    pub bucket: &'static str,
    /// What precedes the value there, in place of the option's name.
    pub prefix: Option<&'static str>,
    /// Values that are accepted but not passed on.
    pub except: &'static [&'static str],
}

/// One of the argument lists of a result.
#[derive(Debug)]
pub struct BucketInfo {
    /// Its name.
    pub name: &'static str,
    /// What it holds and who reads it.
    pub help: &'static str,
    /// Whether it is for another tool; otherwise this table reads it again.
    pub forwarded: bool,
    #[doc(hidden)]
    pub rows: RowSet,
}

impl BucketInfo {
    /// Whether the option at `row` can appear in it.
    pub fn holds(&self, row: u8) -> bool {
        self.rows.contains(row)
    }
}
