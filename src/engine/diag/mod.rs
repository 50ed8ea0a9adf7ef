//! Errors and warnings.
//!
//! Whoever finds something wrong makes a `problem`, which is cheap; `messages` and `suggest` word
//! those that any table can have. At the end the problems become a `report`, whose diagnostics own
//! a short excerpt of the input, and `drawing` puts carets under it.

mod drawing;
pub(crate) mod escape;
pub(crate) mod messages;
pub(crate) mod problem;
pub(crate) mod report;
pub(crate) mod suggest;
