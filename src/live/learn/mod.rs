//! Measures how a runtime reads option strings, and writes that down as a profile (see
//! `docs/profiles.md`).
//!
//! Each step builds test strings to learn one aspect, such as quoting or warnings, and adds what it
//! finds to a `Draft` of the profile. The learner has no parser of its own: to choose between
//! possible rules, it parses strings with each, as `optdump check` would, and keeps those that
//! predict the runtime best. The last step tests the finished profile on strings that no step has
//! seen.

mod bench;
mod culprits;
mod draft;
mod faults;
mod names;
mod options;
mod quoting;
mod survey;
mod trials;
mod vocabulary;
mod warnings;
mod write;

use std::time::{Duration, Instant};

use bench::Bench;
use draft::Draft;
pub use survey::{Survey, survey};

use super::{Compiler, Disagreement, Error};
use crate::engine::Quoted;
use crate::opencl::runtime::profile::{Score, Text};
use crate::portability::Runtime;

/// The most wrong predictions that a profile lists.
const LISTED_MISSES: usize = 25;

/// The test tries at least this many strings, even after its time limit.
const FEWEST_STRINGS: usize = 100;

const TESTING: &str = "testing the profile";

/// How many times [`learn`] reports [`Progress::Step`].
pub const STEPS: usize = 8;

/// A caller's choices.
pub struct Settings {
    /// The profile's name, if not the one that follows from the platform.
    pub name: Option<String>,
    /// How many new strings the profile is tested on.
    pub strings: usize,
    /// The seed from which those strings are generated.
    pub seed: u64,
    /// How many builds run at once.
    pub jobs: usize,
    /// The test ends early when the whole run has taken this long.
    pub time_limit: Option<Duration>,
}

/// What the learner is doing.
pub enum Progress {
    /// A step of this name begins.
    Step(&'static str),
    /// The step has this many more parts.
    Planned(usize),
    /// One part is done.
    Done,
}

/// How a profile did on strings that it was not learned from.
pub struct Tested {
    pub strings: u32,
    pub agreed: u32,
    /// How many strings the profile accepts although the runtime does not.
    pub false_accepts: u32,
    /// The behaviour that the profile cannot express, and its wrong predictions, as sentences.
    pub unexplained: Vec<String>,
}

/// Measures a runtime. Returns the text of its profile, and the result of testing that profile.
pub fn learn(
    compiler: &dyn Compiler,
    settings: &Settings,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<(String, Tested), Error> {
    let started = Instant::now();
    report(Progress::Step("first builds"));
    let bench = Bench::new(compiler, settings.jobs, report)?;
    let mut draft = Draft::new(&bench, settings.name.as_deref())?;
    let steps: [(_, Step); STEPS - 2] = [
        ("options", options::alone),
        ("quotes and blanks", quoting::learn),
        ("options together", options::together),
        ("warnings", warnings::learn),
        ("faults in macros", faults::learn),
        ("names of macros", names::learn),
    ];
    for (title, step) in steps {
        report(Progress::Step(title));
        step(&bench, &mut draft)?;
    }
    report(Progress::Step(TESTING));
    let mut tested = test_on(&bench, draft.runtime(), settings, started)?;
    let Tested { strings, agreed, false_accepts, .. } = tested;
    draft.profile.score = Some(Score { strings, agreed, false_accepts, seed: settings.seed });
    draft.unexplained.extend(tested.unexplained.drain(..).map(Text::from));
    tested.unexplained = draft.unexplained.iter().map(|text| text.to_string()).collect();
    let text = write::profile(&draft.finish());
    Runtime::from_profile(&text)
        .map_err(|error| Error::Failed(format!("the learned profile is not valid: {error}")))?;
    Ok((text, tested))
}

type Step = fn(&Bench<'_>, &mut Draft) -> Result<(), Error>;

/// Tests a profile that exists already, in one step.
pub fn test(
    compiler: &dyn Compiler,
    runtime: Runtime,
    settings: &Settings,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Tested, Error> {
    let started = Instant::now();
    report(Progress::Step(TESTING));
    test_on(&Bench::new(compiler, settings.jobs, report)?, runtime, settings, started)
}

fn test_on(
    bench: &Bench<'_>,
    runtime: Runtime,
    settings: &Settings,
    started: Instant,
) -> Result<Tested, Error> {
    let strings = trials::strings(settings.seed, &bench.stages);
    let fresh = strings.filter(|(stage, text)| !bench.has_seen(*stage, text));
    let trials: Vec<_> = fresh.take(settings.strings).enumerate().collect();
    let results = bench.map(&trials, |(index, (stage, text))| {
        if *index >= FEWEST_STRINGS
            && settings.time_limit.is_some_and(|limit| started.elapsed() > limit)
        {
            return Ok(None);
        }
        let answer = bench.ask(*stage, text)?;
        super::disagreement(bench.compiler, runtime, *stage, text.as_bytes(), &answer).map(Some)
    })?;
    let mut tested = Tested { strings: 0, agreed: 0, false_accepts: 0, unexplained: Vec::new() };
    for ((_, (stage, text)), result) in trials.iter().zip(results) {
        let Some(result) = result else { continue };
        tested.strings += 1;
        tested.agreed += u32::from(result.is_none());
        tested.false_accepts += u32::from(matches!(result, Some(Disagreement::FalseAccept(_))));
        let miss = result.filter(|_| tested.unexplained.len() < LISTED_MISSES);
        tested.unexplained.extend(miss.map(|miss| format!("{} at {stage}: {miss}", Quoted(text))));
    }
    Ok(tested)
}
