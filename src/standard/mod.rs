//! What every OpenCL table has in common: stages, layers, the canonical form and its key, diffs and
//! the link merge.
//!
//! The generator gives each table that extends the standard its own `Parser` and `Options`, which
//! use the types here. The crate's root has them for the table of all vendors.

mod call;
mod diff;
mod dump;
#[cfg(feature = "capi")]
mod edit;
mod environment;
mod error;
mod key;
mod link;
mod order;
pub(crate) mod preprocessor;
pub(crate) mod stage;
mod version;
pub(crate) mod warnings;

pub use diff::{Compare, Difference, Subject};
pub use dump::DumpContext;
pub use error::Error;
pub use key::CacheKey;
pub use link::{Conflict, Linked, Module};
pub use preprocessor::{Macro, Preprocessor};
pub use stage::Stage;
pub use version::Version;

#[cfg(feature = "opencl")]
pub(crate) use call::{AsMeant, Reading};
pub(crate) use call::{Call, Request};

/// A parser for the standard's options and nothing else, for a runtime that has none of its own.
///
/// ```
/// use clopts::standard::only::{Bucket, parse};
///
/// let options = parse("-cl-mad-enable -D N=4")?;
/// assert!(options.bucket(Bucket::Frontend).map(String::from).eq(["-cl-mad-enable", "-DN=4"]));
/// assert_eq!(parse("-O2").unwrap_err().cl_error(), -43);
/// # Ok::<(), clopts::Error>(())
/// ```
pub mod only {
    include!(concat!(env!("OUT_DIR"), "/standard.rs"));
}

/// What generated code needs. It changes together with the generator.
#[doc(hidden)]
pub mod private {
    pub use super::call::{AsMeant, Call, Reading, Request, Settings};
    pub use super::link::conflicts;
}

/// The groups and buckets of `tables/standard.ron`, which come first in every OpenCL table.
mod layout {
    pub(super) const LINK_EXECUTABLE: u32 = 1;
    pub(super) const LINK_LIBRARY: u32 = 1 << 1;
    pub(super) const PER_MODULE: u32 = 1 << 2;

    pub(super) const FRONTEND: usize = 1;
    pub(super) const LINK: usize = 2;
}
