//! `optdump learn`: measures a runtime and writes its profile.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clopts::engine::Escaped;
use clopts::live::learn::{self, Progress, Settings};
use clopts::live::{Compiler, Ocloc};
use clopts::portability::Runtime;
use indicatif::{ProgressBar, ProgressStyle};

use super::{devices, worker};
use crate::common::{files, terminal};
use crate::output::Output;

const USUAL_STRINGS: usize = 500;

/// Unless `--strings` is given, the profile's final test stops once the whole run has taken this
/// long, so that the command ends within five minutes.
const USUAL_TIME: Duration = Duration::from_secs(270);

#[derive(clap::Args)]
pub struct Learn {
    /// The device's number in `optdump devices`
    #[arg(value_name = "N", default_value_t = 0)]
    number: usize,
    /// Where to write the profile
    #[arg(long, value_name = "FILE.ron", required_unless_present = "test")]
    output: Option<PathBuf>,
    /// Learn nothing, and only test this profile on the device
    #[arg(long, value_name = "RUNTIME", conflicts_with_all = ["output", "name"])]
    test: Option<Runtime>,
    /// Measure Intel's GPU compiler through ocloc, for a device such as tgllp; it needs no GPU
    #[arg(long, value_name = "DEVICE", conflicts_with = "number")]
    ocloc: Option<String>,
    /// The profile's name [default: from the platform]
    #[arg(long, value_name = "NAME", value_parser = profile_name)]
    name: Option<String>,
    /// Test the profile on this many new strings [default: 500, or what fits into five minutes]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(..=100_000))]
    strings: Option<u32>,
    /// Choose those strings by this number, to repeat a test [default: a random one]
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
    /// Run this many builds at once [default: one for each core, up to 4]
    #[arg(long, value_name = "COUNT")]
    jobs: Option<NonZero<usize>>,
    /// Count a build as a hang when it takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = worker::TIME_LIMIT.as_secs(), value_parser = clap::value_parser!(u64).range(1..=3600))]
    hang_after: u64,
}

fn profile_name(text: &str) -> Result<String, &'static str> {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    let is_name = !text.is_empty() && text.bytes().all(is_allowed);
    is_name.then(|| text.into()).ok_or("a name has small letters, digits and dashes")
}

pub fn run(args: &Learn, out: &mut Output) -> Result<()> {
    args.output.as_deref().map_or(Ok(()), check_output)?;
    let compiler = open(args)?;
    let settings = Settings {
        name: args.name.clone(),
        strings: args.strings.map_or(USUAL_STRINGS, |count| count as usize),
        seed: args.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        jobs: args.jobs.map_or_else(worker::jobs, NonZero::get),
        time_limit: args.strings.is_none().then_some(USUAL_TIME),
    };
    let tested = match (args.test, &args.output) {
        (Some(runtime), _) => {
            with_bar(1, |report| learn::test(&*compiler, runtime, &settings, report))?
        }
        (None, path) => {
            let path = path.as_ref().context("--output is needed")?;
            let (text, tested) =
                with_bar(learn::STEPS, |report| learn::learn(&*compiler, &settings, report))?;
            std::fs::write(path, text).with_context(|| cannot_write(path))?;
            out.field("profile", files::shown(path))?;
            tested
        }
    };
    out.field("measured", Escaped(&compiler.describe()))?;
    let (agreed, strings, false_accepts) = (tested.agreed, tested.strings, tested.false_accepts);
    out.field(
        "score",
        format_args!("{agreed} of {strings} new strings predicted, with seed {}", settings.seed),
    )?;
    out.field("", format_args!("{false_accepts} called accepted that fail"))?;
    Ok(out.list("unexplained", &tested.unexplained)?)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", files::shown(path))
}

/// Checks the output's path first, so that a mistake does not waste minutes of measuring.
fn check_output(path: &Path) -> Result<()> {
    let is_ron = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ron"));
    ensure!(is_ron, "the name of the output must end in .ron, by which --runtime knows a file");
    ensure!(!path.is_dir(), "{}: it is a folder", cannot_write(path));
    let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder).map(drop).with_context(|| cannot_write(path))
}

/// Shows the progress of `work` as a bar, or where there is no terminal as a line for each step.
fn with_bar<T>(steps: usize, work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T) -> T {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {elapsed}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(500));
    let step = AtomicUsize::new(1);
    let result = work(&|progress| match progress {
        Progress::Step(title) => {
            let title = format!("[{}/{steps}] {title}", step.fetch_add(1, Ordering::Relaxed));
            if bar.is_hidden() {
                terminal::report(&title);
            }
            bar.set_prefix(format!("{title:25}"));
            bar.set_position(0);
            bar.set_length(0);
        }
        Progress::Planned(count) => bar.inc_length(count as u64),
        Progress::Done => bar.inc(1),
    });
    bar.finish_and_clear();
    result
}

fn open(args: &Learn) -> Result<Box<dyn Compiler>> {
    let time_limit = Duration::from_secs(args.hang_after);
    if let Some(device) = &args.ocloc {
        return Ok(Box::new(Ocloc::new(device, time_limit)?));
    }
    let launcher = worker::launcher(time_limit)?;
    let info = devices::pick(&launcher.devices()?, args.number)?.clone();
    Ok(Box::new(launcher.open(args.number, info)?))
}
