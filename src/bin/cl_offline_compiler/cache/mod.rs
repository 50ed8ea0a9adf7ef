//! `--cache-dir`: brings the outputs of all kernels in a folder up to date, in parallel.
//!
//! Such a *cache folder* is laid out as the conformance suite's compilation cache is: each
//! `NAME.cl` has its options and its compiled output beside it.

mod kernels;
mod record;
mod update;

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use clopts::engine::Escaped;
use indicatif::{ProgressBar, ProgressStyle};
use update::{Outcome, Updater};

use crate::args::{CacheMode, Cli};
use crate::common::files::shown;
use crate::common::terminal::{self, BOLD};
use crate::compiler::Compiler;

pub fn run(cli: &Cli, compiler: &Compiler<'_>, folder: &Path) -> Result<ExitCode> {
    let kernels = kernels::find(folder, &compiler.output_suffix())?;
    let needs_tools = match cli.cache_mode {
        CacheMode::Changed | CacheMode::Overwrite => true,
        CacheMode::CompileIfAbsent => kernels.iter().any(|kernel| !kernel.output.is_file()),
        CacheMode::ForceRead => false,
    };
    if needs_tools {
        // A missing tool is one error, not one for each kernel.
        compiler.tools()?;
    }
    let updater = Updater::new(cli, compiler, folder);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(kernels.len() as u64).with_style(style);
    let update = |kernel: &kernels::Kernel| {
        let mut messages = Vec::new();
        let outcome = updater.update(kernel, &mut messages);
        let mut text = crate::highlighted(&messages);
        if let (Err(error), false) = (&outcome, cli.cache_mode == CacheMode::ForceRead) {
            text = format!("{text}\n{}", terminal::describe(error)).trim_start().into();
        }
        if !text.is_empty() {
            // One write for each kernel, so that parallel compiles do not mix their messages.
            let text = format!("{BOLD}{}:{BOLD:#}\n{text}\n", shown(&kernel.source));
            progress.suspend(|| terminal::report(&text));
        }
        if let Ok(Outcome::Planned(plan)) = &outcome {
            // A closed standard output must not count as a failure of this kernel.
            let _ = progress.suspend(|| {
                std::io::Write::write_all(&mut std::io::stdout(), format!("{plan}\n").as_bytes())
            });
        }
        progress.inc(1);
        outcome
    };
    let jobs = cli.jobs.or(thread::available_parallelism().ok()).filter(|_| !cli.dry_run);
    let outcomes = in_parallel(&kernels, jobs.map_or(1, NonZeroUsize::get), update);
    progress.finish_and_clear();

    let (mut compiled, mut present, mut failed) = (0, 0, 0);
    for (kernel, outcome) in kernels.iter().zip(outcomes) {
        match outcome {
            Ok(Outcome::Kept) => present += 1,
            Ok(Outcome::Compiled | Outcome::Planned(_)) => compiled += 1,
            Err(error) => {
                failed += 1;
                let reason = error.to_string();
                terminal::report(&format!(
                    "failed: {}: {}",
                    shown(&kernel.source),
                    Escaped(&reason)
                ));
            }
        }
    }
    let verb = if cli.dry_run { "to compile" } else { "compiled" };
    terminal::report(&format!("{compiled} {verb}, {present} already present, {failed} failed"));
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The results of `work` on each item, in the items' order.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.min(items.len())).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no worker panics")).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
