//! Probes the installed OpenCL runtimes, by building small programs with them.
//!
//! A runtime may crash or hang on an option string, so it is never loaded into the calling process.
//! A [`Launcher`] starts worker processes, which load it and make one call, a [`Question`], at a
//! time. On top of that, `observe` and `compare` find out which macros and include directories a
//! compiler really got, and [`learn`] writes a *profile*: a description of how the runtime reads
//! options.

mod compare;
mod info;
mod installed;
pub mod learn;
#[expect(unsafe_code, reason = "OpenCL is a C interface")]
mod loader;
mod observe;
mod ocloc;
mod worker;

use std::path::Path;
use std::{fmt, io};

pub use compare::{Disagreement, Mismatch, disagreement, mismatches};
pub use info::DeviceInfo;
pub use installed::{Installed, Launcher};
pub use observe::build;
pub use ocloc::Ocloc;
use serde::{Deserialize, Serialize};
pub use worker::serve;

use crate::Stage;
use crate::engine::Escaped;

/// Something that builds OpenCL programs.
pub trait Compiler: Sync {
    /// What it reports about itself.
    fn info(&self) -> &DeviceInfo;

    /// The scratch folder that it builds in, from which relative paths start.
    fn folder(&self) -> &Path;

    /// The device and its driver, in words.
    fn describe(&self) -> String {
        format!("{}, driver {}", self.info().name, self.info().driver)
    }

    /// Makes one call. An error means that the call could not be made at all.
    fn ask(&self, question: &Question) -> Result<Answer, Error>;
}

/// One call to make.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    #[serde(with = "stage_by_name")]
    pub stage: Stage,
    pub options: Vec<u8>,
    pub source: String,
}

/// How a call ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    /// It returned this OpenCL code, which is 0 for success.
    Returned { code: i32, log: String },
    /// It ended the process.
    Crashed,
    /// It did not return within the time limit.
    Hung,
}

impl Answer {
    /// Whether the call succeeded.
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Returned { code: 0, .. })
    }

    /// The lines of the log that name an error, or else its first line.
    pub fn complaints(&self) -> Vec<&str> {
        let Self::Returned { log, .. } = self else { return Vec::new() };
        let lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut errors: Vec<_> = lines.clone().filter(|line| line.contains("error")).collect();
        errors.dedup();
        if errors.is_empty() { lines.take(1).collect() } else { errors }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Returned { code, .. } => write!(f, "the call returns {code}"),
            Self::Crashed => f.write_str("the runtime crashes"),
            Self::Hung => f.write_str("the runtime hangs"),
        }
    }
}

/// Why a runtime cannot be asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Error {
    /// The system's OpenCL library cannot be opened, for this reason.
    NoLoader(String),
    /// The loader lists no device.
    NoDevice,
    /// Anything else, in words.
    Failed(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RUNTIME: &str = "install your GPU's OpenCL driver, or PoCL to run on the CPU \
            (pocl-opencl-icd on Debian and Ubuntu, pocl on Fedora, pocl-cpu on conda-forge)";
        match self {
            Self::NoLoader(cause) => write!(
                f,
                "there is no OpenCL loader ({}); install one (ocl-icd-libopencl1 on Debian and \
                 Ubuntu, ocl-icd on Fedora and conda-forge), and {RUNTIME}",
                Escaped(cause)
            ),
            Self::NoDevice => write!(f, "the OpenCL loader finds no device; {RUNTIME}"),
            Self::Failed(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("cannot run a probe: {error}"))
    }
}

mod stage_by_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::Stage;

    pub fn serialize<S: Serializer>(stage: &Stage, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(stage)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stage, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
