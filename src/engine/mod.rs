//! The machinery that reads any table: words, look-up, values, buckets, help and diagnostics.
//!
//! The engine knows no particular option. The generator turns a table into a [`Table`] and typed
//! getters, and everything here interprets that data. Data flows one way: text, words, tokens,
//! values, and from those buckets, help or diagnostics.

// The hooks for stages, runtimes and layers have their only callers in the OpenCL module.
#![cfg_attr(not(feature = "opencl"), allow(dead_code))]

mod arg;
mod constraints;
mod decoder;
mod diagnostic;
mod draft;
pub(crate) mod entries;
pub(crate) mod escape;
mod excerpt;
pub(crate) mod fingerprint;
pub(crate) mod grammar;
mod help;
pub(crate) mod input;
mod lookup;
mod marks;
mod messages;
mod origin;
pub(crate) mod parsed;
pub(crate) mod problem;
pub(crate) mod quoting;
mod read;
pub(crate) mod reader;
pub(crate) mod row_set;
mod scan;
mod store;
pub(crate) mod suggest;
mod table;
mod text;
mod unknown;
mod value;
mod warnings;
mod words;
pub(crate) mod write;

pub use arg::{Arg, Args};
pub use diagnostic::{Code, Diagnostic, Diagnostics, Severity};
pub use escape::Escaped;
pub use help::Help;
pub use input::{MAX_INPUT_BYTES, Span};
pub use origin::{Origin, Setting};
pub use table::{
    Action, Attributes, BucketInfo, Choice, Effect, Forward, Kind, Literal, OptionInfo, Syntax,
    Table, Visibility,
};
pub use value::Value;

/// What generated code needs. It changes together with the generator.
#[doc(hidden)]
pub mod private {
    pub use bitflags;
    pub use phf;
    pub use strum;

    pub use super::draft::Draft;
    pub use super::lookup::{Index, Spelling};
    pub use super::parsed::Parsed;
    pub use super::row_set::RowSet;
}
