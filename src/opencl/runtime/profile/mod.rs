//! The profile of a runtime, as data. The build script mounts this folder too, so it uses nothing
//! from the crate but the rules of quoting.

pub(crate) mod filter;
#[cfg(any(feature = "profiles", not(library)))]
pub(crate) mod load;
pub(crate) mod release;
mod schema;

pub(crate) use schema::*;

use super::Quoting;
