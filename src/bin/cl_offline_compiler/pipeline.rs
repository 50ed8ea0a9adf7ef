//! Runs clang and pipes its output into the *filter*, if there is one: llvm-spirv for SPIR-V, or
//! lld for an AMD code object. No shell is involved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;
use clopts::engine::Escaped;
use clopts::toolchain::prepare_for_translator;

use crate::children::Child;
use crate::common::files::shown;
use crate::common::terminal::show_words;

pub struct Step {
    pub program: PathBuf,
    pub args: Vec<OsString>,
}

impl Step {
    fn spawn(&self, stdin: Stdio) -> Result<Child> {
        let child = Child::spawn(Command::new(&self.program).args(&self.args), stdin);
        child.with_context(|| format!("cannot run {}", shown(&self.program)))
    }

    fn failure(&self, status: ExitStatus, cause: Cause) -> Failure {
        Failure { cause, error: anyhow!("{} failed ({status})", shown(&self.program)) }
    }
}

pub struct Pipeline {
    pub clang: Step,
    pub filter: Option<Step>,
    /// Whether the filter is llvm-spirv.
    pub translates: bool,
    pub is_cpp: bool,
}

/// What came of running a [`Pipeline`].
pub struct Run {
    /// What the tools printed, with control characters escaped: a kernel's `#line` or `#include`
    /// can put any of them into a file name.
    pub messages: Vec<String>,
    /// The last tool's output. It stays in memory, so that an interrupted run leaves no file.
    pub product: Result<Vec<u8>, Failure>,
}

pub struct Failure {
    pub cause: Cause,
    pub error: anyhow::Error,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// Clang found errors in the source.
    Source,
    /// The linker found that a function is missing.
    Undefined,
    /// A tool crashed, was killed or failed for another reason, so a retry is pointless.
    Tool,
}

impl Run {
    pub fn failed_by(&self, cause: Cause) -> bool {
        self.product.as_ref().is_err_and(|failure| failure.cause == cause)
    }

    /// Clang's errors, each with its place.
    pub fn errors(&self) -> impl Iterator<Item = &String> {
        self.messages.iter().filter(|line| line.contains("error: "))
    }
}

impl Pipeline {
    /// The same work as a line for a shell.
    pub fn show(&self, output: &Path) -> String {
        let step = |step: &Step| {
            let words =
                [step.program.as_os_str()].into_iter().chain(step.args.iter().map(|arg| &**arg));
            show_words(words.map(|word| word.as_encoded_bytes()))
        };
        let steps: Vec<_> = [&self.clang].into_iter().chain(&self.filter).map(step).collect();
        match output.as_os_str().as_encoded_bytes() {
            b"-" => steps.join(" | "),
            file => format!("{} > {}", steps.join(" | "), show_words([file])),
        }
    }

    /// Runs the tools. `Err` means that one could not be run; a failed compile is in the `Run`.
    pub fn run(&self) -> Result<Run> {
        let clang = self.clang.spawn(Stdio::null())?;
        // The filter loads while clang works.
        let filter = self.filter.as_ref().map(|step| step.spawn(Stdio::piped()));
        let mut compiled = clang.output()?;
        if self.translates {
            prepare_for_translator(&mut compiled.stdout, self.is_cpp);
        }
        let filtered =
            filter.transpose()?.map(|filter| filter.feed(&compiled.stdout)).transpose()?;
        let filtered = self.filter.as_ref().zip(filtered);
        let mut messages = lines(&compiled.stderr);
        let mentions = |messages: &[String], text| messages.iter().any(|line| line.contains(text));
        let product = match filtered {
            Some((step, filtered)) if compiled.status.success() && !filtered.status.success() => {
                messages.extend(lines(&filtered.stderr));
                let is_undefined = mentions(&messages, "error: undefined ");
                Err(step.failure(
                    filtered.status,
                    if is_undefined { Cause::Undefined } else { Cause::Tool },
                ))
            }
            // If clang failed, the filter only complains of empty input, so its messages are
            // dropped.
            _ if !compiled.status.success() => {
                // Clang's driver may also exit with 1 when its compiler subprocess is killed.
                let is_source = compiled.status.code() == Some(1)
                    && !mentions(&messages, "frontend command failed");
                Err(self
                    .clang
                    .failure(compiled.status, if is_source { Cause::Source } else { Cause::Tool }))
            }
            Some((_, filtered)) => {
                messages.extend(lines(&filtered.stderr));
                Ok(filtered.stdout)
            }
            None => Ok(compiled.stdout),
        };
        Ok(Run { messages, product })
    }
}

fn lines(bytes: &[u8]) -> Vec<String> {
    bytes.lines().map(|line| Escaped(&line.replace("\t", "    ")).to_string()).collect()
}
