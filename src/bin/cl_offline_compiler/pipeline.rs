//! Runs clang, and the tool that reads from it, with no shell.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context, Result, bail, ensure};
use clopts::engine::Escaped;

use crate::common::files::shown;
use crate::common::terminal::{self, show_words};

/// Where the tools' messages go.
pub enum Messages {
    /// Straight to standard error.
    Direct,
    /// Into text, so that kernels that are compiled at once do not mix theirs.
    Collected(Vec<String>),
}

impl Messages {
    pub fn add(&mut self, text: &str) {
        match self {
            Self::Direct => terminal::report(text),
            Self::Collected(lines) => lines.push(text.into()),
        }
    }

    /// What was collected.
    pub fn lines(&self) -> &[String] {
        match self {
            Self::Direct => &[],
            Self::Collected(lines) => lines,
        }
    }

    fn add_output(&mut self, bytes: &[u8]) {
        for line in String::from_utf8_lossy(bytes).lines() {
            self.add(&Escaped(&line.replace('\t', "    ")).to_string());
        }
    }
}

pub struct Step {
    pub program: PathBuf,
    pub args: Vec<OsString>,
}

impl Step {
    fn spawn(&self, stdin: Stdio, stderr: Stdio) -> Result<Child> {
        let mut command = Command::new(&self.program);
        let child =
            command.args(&self.args).stdin(stdin).stdout(Stdio::piped()).stderr(stderr).spawn();
        child.with_context(|| format!("cannot run {}", shown(&self.program)))
    }

    fn require_success(&self, status: ExitStatus) -> Result<()> {
        if !status.success() {
            bail!("{} failed ({status})", shown(&self.program));
        }
        Ok(())
    }
}

pub struct Pipeline {
    pub clang: Step,
    pub filter: Option<Step>,
}

impl Pipeline {
    /// The same work as a line for a shell.
    pub fn show(&self, output: &Path) -> String {
        let step = |step: &Step| {
            let words =
                [step.program.as_os_str()].into_iter().chain(step.args.iter().map(|arg| &**arg));
            show_words(words.map(|word| word.to_string_lossy()))
        };
        let steps: Vec<_> = [&self.clang].into_iter().chain(&self.filter).map(step).collect();
        format!("{} > {}", steps.join(" | "), show_words([output.to_string_lossy()]))
    }

    /// Returns the product. It stays in memory, so that an interrupted run leaves no file.
    pub fn run(&self, messages: &mut Messages) -> Result<Vec<u8>> {
        // A file never fills up as a pipe would while we wait for the other tool.
        let log =
            matches!(messages, Messages::Collected(_)).then(tempfile::tempfile).transpose()?;
        let stderr = log
            .as_ref()
            .map(|log| log.try_clone())
            .transpose()?
            .map_or(Stdio::inherit(), Stdio::from);
        let mut clang = self.clang.spawn(Stdio::inherit(), stderr)?;
        let filter = self.filter.as_ref().map(|step| {
            let input = clang.stdout.take().context("clang has no output")?;
            anyhow::Ok((step, step.spawn(input.into(), Stdio::piped())?.wait_with_output()?))
        });
        let compiled = clang.wait_with_output()?;
        if let Some(mut log) = log {
            let mut bytes = Vec::new();
            log.rewind().and_then(|()| log.read_to_end(&mut bytes))?;
            messages.add_output(&bytes);
        }
        let product = match filter.transpose()? {
            // After an error in the source, the filter can only complain of its empty input. Clang
            // ends in some other way if the filter went first.
            Some((step, filtered)) if compiled.status.code() != Some(1) => {
                messages.add_output(&filtered.stderr);
                step.require_success(filtered.status)?;
                filtered.stdout
            }
            _ => compiled.stdout,
        };
        self.clang.require_success(compiled.status)?;
        ensure!(!product.is_empty(), "the tools wrote nothing");
        Ok(product)
    }
}
