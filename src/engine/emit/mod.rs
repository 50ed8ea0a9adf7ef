//! From a result to text.
//!
//! `entries` decides which options a reader must be told, and in which order. `buckets` spells them
//! as arguments, and `canonical` as one string with quotes. The `builder` collects entries that a
//! program sets, and `help` lists a table's options.

pub(crate) mod buckets;
pub(crate) mod builder;
pub(crate) mod canonical;
pub(crate) mod entries;
pub(crate) mod help;
