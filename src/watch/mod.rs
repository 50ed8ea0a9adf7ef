//! The two formats of `optdump run`: its messages with the loader layer, and its records.

pub mod message;
pub mod record;
