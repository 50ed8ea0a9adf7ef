//! A table-driven parser for the option strings of `clBuildProgram`, `clCompileProgram` and
//! `clLinkProgram`.
//!
//! ```
//! # #[cfg(feature = "opencl")] {
//! use clopts::{Bucket, OptLevel, OptionId, Origin};
//!
//! let options = clopts::parse(r#"-cl-fast-relaxed-math -D N=4 -I "my dir" -O2"#).unwrap();
//! assert_eq!(options.opt_level(), OptLevel::O2);
//! assert!(options.mad_enable());
//! assert_eq!(options.origin(OptionId::MadEnable), Origin::Implied(OptionId::UnsafeMathOptimizations));
//!
//! let frontend: Vec<String> = options.bucket(Bucket::Frontend).map(String::from).collect();
//! assert!(frontend.ends_with(&["-O2".into(), "-DN=4".into(), "-Imy dir".into()]));
//!
//! let error = clopts::parse("-cl-mad-enabel").unwrap_err();
//! assert_eq!(error.cl_error(), -43);
//! assert!(error.to_string().contains("did you mean `-cl-mad-enable`?"));
//! # }
//! ```
//!
//! Parsing is pure, and in the default reading it allocates nothing for a string that it accepts.
//!
//! | Feature | Gives |
//! |---|---|
//! | `standard` | What a table of your own needs when it extends the standard's options |
//! | `opencl` | `parse`, `Parser`, `Options` and the `portability` module |
//! | `spirv` | The `spirv` module: the options of `llvm-spirv` |
//! | `device` | The `device` and `toolchain` modules: device files, AMD targets and compiler command lines |
//! | `profiles` | Runtime profiles that are read from files at run time |
//! | `codegen` | The `codegen` module, which makes a parser from your own table |
//! | `capi` | The C interface of `include/clopts.h` |
//! | `cli` (default) | The programs, with `opencl`, `spirv` and `device` |

/// Runs the examples of the manual as tests.
#[cfg(all(doctest, feature = "device"))]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/library.md"), include_str!("../docs/llvm-spirv.md"))]
struct Manual;

// Generated code names this crate in the same way here as in any other crate.
extern crate self as clopts;

#[cfg(feature = "capi")]
#[expect(unsafe_code, reason = "C hands over raw pointers")]
mod capi;
#[cfg(feature = "codegen")]
pub mod codegen;
#[cfg(feature = "device")]
pub mod device;
pub mod engine;
#[cfg(feature = "live")]
#[doc(hidden)]
pub mod live;
mod named_enum;
#[cfg(feature = "opencl")]
mod opencl;
#[cfg(feature = "opencl")]
pub mod portability;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod report;
#[cfg(feature = "spirv")]
pub mod spirv;
#[cfg(feature = "standard")]
pub mod standard;
#[cfg(feature = "device")]
pub mod toolchain;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod watch;

#[cfg(feature = "standard")]
pub use engine::{Layer, Origin, Unknown, Value};
#[cfg(feature = "opencl")]
pub use opencl::*;
#[cfg(feature = "standard")]
pub use standard::{CacheKey, Compare, DumpContext, Error, Macro, Preprocessor, Stage, Version};
