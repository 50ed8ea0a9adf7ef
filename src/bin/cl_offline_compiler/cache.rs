//! Compiles a conformance cache folder.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};
use clopts::Options;
use clopts::engine::Escaped;
use indicatif::{ProgressBar, ProgressStyle};
use walkdir::WalkDir;

use crate::args::{CacheMode, Cli};
use crate::common::files::{self, shown};
use crate::common::terminal::{self, BOLD};
use crate::compiler::Compiler;
use crate::output;
use crate::pipeline::Messages;

struct Kernel {
    source: PathBuf,
    output: PathBuf,
}

/// A kernel's source file, and why it has no output.
type Failure = (PathBuf, String);

pub fn run(cli: &Cli, compiler: &Compiler<'_>, folder: &Path) -> Result<ExitCode> {
    let mut kernels = find_kernels(folder, &compiler.output_suffix())?;
    let total = kernels.len();
    kernels.retain(|kernel| cli.cache_mode == CacheMode::Overwrite || !kernel.output.is_file());
    let present = total - kernels.len();
    let mut failures = if cli.cache_mode == CacheMode::ForceRead {
        kernels
            .iter()
            .map(|kernel| (kernel.source.clone(), format!("{} is missing", shown(&kernel.output))))
            .collect()
    } else {
        compile_all(cli, compiler, &kernels)?
    };
    failures.sort();
    let (failed, verb) = (failures.len(), if cli.dry_run { "to compile" } else { "compiled" });
    for (source, reason) in &failures {
        terminal::report(&format!("failed: {}: {reason}", shown(source)));
    }
    terminal::report(&format!(
        "{} {verb}, {present} already present, {failed} failed",
        kernels.len() - failed
    ));
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn find_kernels(folder: &Path, suffix: &str) -> Result<Vec<Kernel>> {
    ensure!(folder.is_dir(), "{} is not a folder", shown(folder));
    let mut kernels = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let source = entry.with_context(|| format!("cannot list {}", shown(folder)))?.into_path();
        if source.extension().is_some_and(|extension| extension == "cl") && !source.is_dir() {
            // The suite's names hold dots, so the suffix is added and not set as an extension.
            let mut output = source.with_extension("").into_os_string();
            output.push(suffix);
            kernels.push(Kernel { source, output: output.into() });
        }
    }
    ensure!(!kernels.is_empty(), "{} holds no .cl file", shown(folder));
    Ok(kernels)
}

fn compile_all(cli: &Cli, compiler: &Compiler<'_>, kernels: &[Kernel]) -> Result<Vec<Failure>> {
    if !kernels.is_empty() {
        // A missing tool is one error, not one for each kernel.
        compiler.tools()?;
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(kernels.len() as u64).with_style(style);
    let (next, failures) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        while let Some(kernel) = kernels.get(next.fetch_add(1, Ordering::Relaxed)) {
            let failure = kernel.process(compiler, cli.dry_run, &progress);
            failures.lock().expect("no worker panics").extend(failure);
            progress.inc(1);
        }
    };
    let jobs = cli.jobs.or(thread::available_parallelism().ok()).filter(|_| !cli.dry_run);
    thread::scope(|scope| {
        (0..jobs.map_or(1, NonZeroUsize::get).min(kernels.len()))
            .for_each(|_| drop(scope.spawn(work)));
    });
    progress.finish_and_clear();
    Ok(failures.into_inner()?)
}

impl Kernel {
    /// Compiles the kernel, and prints its messages together.
    fn process(
        &self,
        compiler: &Compiler<'_>,
        dry_run: bool,
        progress: &ProgressBar,
    ) -> Option<Failure> {
        let mut messages = Messages::Collected(Vec::new());
        let outcome = self.options(compiler).and_then(|options| {
            if !dry_run {
                return output::write(
                    &self.output,
                    &compiler.compile(&options, &self.source, &mut messages)?,
                );
            }
            let plan = compiler.plan(&options, &self.source, &self.output, &mut messages)?;
            // A reader that has gone is no failure of the kernel's.
            let _ = progress.suspend(|| writeln!(io::stdout(), "{plan}"));
            Ok(())
        });
        if let Err(error) = &outcome {
            messages.add(&terminal::describe(error));
        }
        let lines = messages.lines();
        if !lines.is_empty() {
            let text = format!("{BOLD}{}:{BOLD:#}\n{}\n", shown(&self.source), lines.join("\n"));
            progress.suspend(|| terminal::report(&text));
        }
        outcome.err().map(|error| (self.source.clone(), Escaped(&error.to_string()).to_string()))
    }

    fn options(&self, compiler: &Compiler<'_>) -> Result<Options<'static>> {
        let is_input = self.output.extension().is_some_and(|end| end == "cl" || end == "options");
        ensure!(!is_input, "its output {} would have the name of an input", shown(&self.output));
        let path = self.source.with_extension("options");
        let text = if path.exists() { files::read(&path)? } else { Ok(String::new()) };
        let refused = || format!("the options in {} are refused", shown(&path));
        let text = text.with_context(refused)?;
        let options = clopts::parse(&text).with_context(refused)?;
        compiler.check(&options).with_context(refused)?;
        Ok(options.into_owned())
    }
}
