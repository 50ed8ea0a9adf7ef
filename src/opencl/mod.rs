//! The OpenCL table, and the rules that belong to OpenCL and not to the engine.

mod builder;
mod canonical;
mod diff;
mod dump;
mod environment;
mod error;
mod link;
mod options;
mod parser;
pub(crate) mod preprocessor;
pub(crate) mod stage;
mod version;
mod warnings;

pub use canonical::CacheKey;
pub use diff::{Compare, Difference, Subject};
pub use dump::DumpContext;
pub use error::Error;
pub use link::{Conflict, Linked, Module};
pub use options::Options;
pub use parser::{Parser, parse};
pub use preprocessor::{Macro, Preprocessor};
pub use stage::Stage;
pub use version::Version;

include!(concat!(env!("OUT_DIR"), "/options.def.rs"));

impl OptionId {
    pub(crate) const fn row(self) -> u8 {
        self as u8
    }

    pub(crate) fn of_row(row: u8) -> Self {
        Self::at(row)
    }
}
