//! Results as programs print them: as JSON for other programs, and as text for people.

pub mod accepted;
pub mod json;
pub mod output;
pub mod terminal;
pub mod view;
