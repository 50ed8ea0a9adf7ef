//! From tokens to a result.
//!
//! One `pass` hands each token to the `state`, which checks its value and stores it. After the last
//! token the `relations` between options apply. The outcome is `parsed`.
//!
//! A result holds positions and not text, so it has a fixed size and needs no allocation. What it
//! does not hold is read from the input again on request: a text value, the `origin` of a setting,
//! the `warnings`, and the `items` past the first few.

pub(crate) mod items;
mod marks;
pub(crate) mod occurrence;
pub(crate) mod origin;
pub(crate) mod parsed;
pub(crate) mod pass;
pub(crate) mod raw;
pub(crate) mod relations;
pub(crate) mod state;
pub(crate) mod warnings;
