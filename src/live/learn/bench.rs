//! The learner's test bench: builds a plain kernel with option strings, several at a time, and
//! remembers each outcome so that a repeated question needs no build.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Progress;
use crate::Stage;
use crate::engine::Escaped;
use crate::live::observe::{self, Subject};
use crate::live::{Answer, Compiler, Error};
use crate::opencl::runtime::profile::Outcome;

/// A word that no runtime knows, as an option or as a value.
pub(super) const NONSENSE: &str = "zork";

pub(super) struct Bench<'a> {
    pub compiler: &'a dyn Compiler,
    /// Those of build, compile and link that succeed with no options.
    pub stages: Vec<Stage>,
    /// For each stage, the code that the runtime returns for an unknown option.
    pub refusal_codes: [i32; 3],
    outcomes: Mutex<HashMap<(Stage, String), Outcome>>,
    jobs: usize,
    report: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Bench<'a> {
    pub(super) fn new(
        compiler: &'a dyn Compiler,
        jobs: usize,
        report: &'a (dyn Fn(Progress) + Sync),
    ) -> Result<Self, Error> {
        let (outcomes, refusal_codes) = (Mutex::default(), [0; 3]);
        let mut bench =
            Self { compiler, stages: Vec::new(), refusal_codes, outcomes, jobs, report };
        for text in ["", "-D MA=1 -I inc"] {
            let answer = bench.ask(Stage::Build, text)?;
            if !answer.is_success() {
                let log = answer.complaints().first().map(|line| format!(": {}", Escaped(line)));
                return Err(Error::Failed(format!(
                    "the device cannot build a plain kernel with the options `{text}`; {answer}{}",
                    log.unwrap_or_default()
                )));
            }
        }
        for &stage in Stage::ALL {
            bench.refusal_codes[stage as usize] = stage.cl_error();
            if bench.ask(stage, "").is_ok_and(|answer| answer.is_success()) {
                bench.stages.push(stage);
                if let Answer::Returned { code: code @ ..0, .. } =
                    bench.ask(stage, &format!("-{NONSENSE}"))?
                {
                    bench.refusal_codes[stage as usize] = code;
                }
            }
        }
        bench.outcomes = Mutex::default();
        Ok(bench)
    }

    /// Makes the call, even if it was made before.
    pub(super) fn ask(&self, stage: Stage, text: &str) -> Result<Answer, Error> {
        let answer = observe::build(self.compiler, stage, text.as_bytes())?;
        let outcome = match answer {
            Answer::Returned { code: 0, .. } => Outcome::Accepted,
            Answer::Returned { code, .. } if code == self.refusal_codes[stage as usize] => {
                Outcome::Refused
            }
            Answer::Returned { .. } => Outcome::Fails,
            Answer::Crashed | Answer::Hung => Outcome::Crashes,
        };
        self.outcomes.lock().expect("no panic holds it").insert((stage, text.into()), outcome);
        Ok(answer)
    }

    fn remembered(&self, stage: Stage, text: &str) -> Option<Outcome> {
        self.outcomes.lock().expect("no panic holds it").get(&(stage, text.into())).copied()
    }

    pub(super) fn has_seen(&self, stage: Stage, text: &str) -> bool {
        self.remembered(stage, text).is_some()
    }

    pub(super) fn outcome(&self, stage: Stage, text: &str) -> Result<Outcome, Error> {
        if !self.has_seen(stage, text) {
            self.ask(stage, text)?;
        }
        Ok(self.remembered(stage, text).expect("it has been asked"))
    }

    pub(super) fn accepts(&self, stage: Stage, text: &str) -> Result<bool, Error> {
        Ok(self.outcome(stage, text)? == Outcome::Accepted)
    }

    /// As [`outcome`](Self::outcome), but a string that `-Werror` makes fail gives `Warns`.
    pub(super) fn strict_outcome(&self, stage: Stage, text: &str) -> Result<Outcome, Error> {
        let outcome = self.outcome(stage, text)?;
        let may_warn = outcome == Outcome::Accepted && stage != Stage::Link;
        // Warnings come from the front end, which compile and build share, so build answers for
        // both.
        let warns = may_warn
            && self.accepts(Stage::Build, "-Werror")?
            && self.accepts(Stage::Build, text)?
            && !self.accepts(Stage::Build, &format!("-Werror {text}"))?;
        Ok(if warns { Outcome::Warns } else { outcome })
    }

    pub(super) fn look(
        &self,
        text: &str,
        subjects: &[Subject<'_>],
    ) -> Result<Option<Vec<Option<String>>>, Error> {
        observe::look(self.compiler, Stage::Build, text.as_bytes(), subjects)
    }

    /// The stages that work, without link.
    pub(super) fn compiling_stages(&self) -> impl Iterator<Item = Stage> {
        self.stages.iter().copied().filter(|&stage| stage != Stage::Link)
    }

    /// Works on the items in several threads, and returns the results in order.
    pub(super) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        (self.report)(Progress::Planned(items.len()));
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < items.len());
        let run = || {
            while let Some(index) = take() {
                let result = work(&items[index]);
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                results.lock().expect("no panic holds it").push((index, result));
                (self.report)(Progress::Done);
            }
        };
        thread::scope(|scope| (0..self.jobs.max(1)).for_each(|_| drop(scope.spawn(run))));
        let mut results = results.into_inner().expect("no panic holds it");
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
