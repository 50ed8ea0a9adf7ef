//! A refusal, with the code that OpenCL gives it.

use std::fmt;

use crate::engine::Diagnostics;

/// Why options were refused.
///
/// `Display` gives the text for a build log; the alternate form `{:#}` adds colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub(crate) diagnostics: Diagnostics,
    pub(crate) cl_error: i32,
}

impl Error {
    /// Every error that was found; there is at least one.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// What the OpenCL call returns, such as -43 for `CL_INVALID_BUILD_OPTIONS`.
    pub fn cl_error(&self) -> i32 {
        self.cl_error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.fmt(f)
    }
}

impl std::error::Error for Error {}
