//! Predicts what each OpenCL runtime does with a string.
//!
//! ```
//! use clopts::Stage;
//! use clopts::portability::{Runtime, Verdict, check};
//!
//! let report = check(r#"-DTYPE="unsigned int""#, Stage::Build, &[Runtime::Amd, Runtime::Pocl]);
//! assert!(matches!(report.verdicts[0], (Runtime::Amd, Verdict::Refused(_))));
//! assert!(matches!(report.verdicts[1], (Runtime::Pocl, Verdict::Accepted)));
//! assert_eq!(report.rewrite, Some(Ok(r#"-D "TYPE=unsigned int""#.into())));
//! ```
//!
//! To read a string as one runtime does, use [`Parser::runtime`](crate::Parser::runtime).

mod check;
mod memo;
mod rejoin;
mod reported;
mod rewrite;
mod skeleton;
mod translate;
mod verdict;

#[cfg(feature = "profiles")]
pub use crate::opencl::runtime::ProfileError;
pub use crate::opencl::runtime::{ProfileId, Runtime, Support, UnknownRuntime};
pub use check::{Checker, Report, check, check_bytes};
pub use translate::{Change, NoTranslation, Omission, Translation, Translator};
pub use verdict::Verdict;
