//! The machinery that reads any table. It knows no particular option: the generator turns a table
//! into a static [`Table`], and everything here interprets that data.
//!
//! Data flows one way, and each folder imports only from those above it. Take the string
//! `-v -I "my dir" -j=0x4`:
//!
//! | Folder | Job | In the example |
//! |---|---|---|
//! | `table` | Describes the options, finds one by name, and checks a value | `-j` is an integer from 1 to 64 |
//! | `lex` | Splits text into *words*, and pairs each name with its value to make a *token* | `-v`; `-I` with `my dir`; `-j` with `0x4` |
//! | `diag` | Words, collects and draws errors and warnings | `-j=0` would be out of range |
//! | `parse` | Stores the tokens, and applies the rules between options | `-v` is on, `-j` is 4, `-I` has one item |
//! | `emit` | Writes a result out as buckets, canonical text or help | `-v -j=4 -I "my dir"` |
//!
//! A few more words recur:
//!
//! - A *row* is one option's entry in its table, or the position of that entry.
//! - A *setting* is an option with one final value, such as `-j`. An *item* is one occurrence of an
//!   option that accumulates, such as `-I`.
//! - A *piece* is one stretch of input that is read on its own: the main string, one word of an
//!   `argv`, or a layer. A *place* is a position in a piece.
//! - A *dialect* holds a caller's choices: the rules for quotes, and which rows exist.

// The hooks for stages, runtimes and layers have their only callers in the OpenCL modules.
#![cfg_attr(not(feature = "opencl"), allow(dead_code, unused_imports))]

pub(crate) mod diag;
mod emit;
pub(crate) mod lex;
pub(crate) mod parse;
pub(crate) mod table;

pub use diag::escape::{AsBytes, Escaped};
pub use diag::report::{Code, Diagnostic, Diagnostics, Severity};
pub use emit::buckets::{Arg, Args};
pub use emit::help::Help;
pub use lex::input::{MAX_INPUT_BYTES, Span};
pub use parse::origin::{Origin, Setting};
pub use table::row::{
    Action, Attributes, Choice, Droppable, Effect, Forward, Kind, Literal, OptionInfo, Visibility,
};
pub use table::value::Value;
pub use table::{BucketInfo, Row, Syntax, Table, UnknownName};

pub(crate) use diag::escape::{self, Quoted};
pub(crate) use diag::problem::{Problem, Problems};
pub(crate) use diag::suggest;
pub(crate) use emit::canonical;
pub(crate) use emit::entries::{Entries, Entry, Reach};
pub(crate) use lex::dialect::Dialect;
pub(crate) use lex::input::Input;
pub(crate) use lex::quoting::{self, Quoting};
pub(crate) use lex::text::Text;
pub(crate) use lex::tokens::{Reader, Token, TokenKind};
pub(crate) use parse::parsed::Parsed;
pub(crate) use parse::raw::Raw;
pub(crate) use parse::{items, occurrence, pass, warnings};
pub(crate) use table::bits;
pub use {lex::dialect::Unknown, lex::input::Layer};

/// What generated code needs. It changes together with the generator.
#[doc(hidden)]
pub mod private {
    pub use bitflags;

    pub use super::diag::problem::Problems;
    pub use super::emit::buckets::bucket;
    pub use super::emit::builder::Draft;
    pub use super::emit::canonical::to_args;
    pub use super::emit::help::help;
    pub use super::lex::input::Input;
    pub use super::parse::items::values;
    pub use super::parse::origin::{origin, settings};
    pub use super::parse::parsed::Parsed;
    pub use super::parse::pass::{conclude, read_alone, unread};
    pub use super::parse::relations::toggles;
    pub use super::parse::warnings::warnings;
    pub use super::table::names::{Letter, Name, Names, Spelling};
    pub use super::table::row::Detail;
    pub use super::table::{Index, Selection, position_of};
}
