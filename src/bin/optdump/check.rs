//! `optdump check`: what each runtime does with a string.

mod findings;
mod json;
mod live;
mod view;

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use clopts::Stage;
use clopts::engine::Escaped;
use clopts::portability::{Checker, Runtime};
use clopts::watch::record::Record;
use findings::{Findings, Panel};

use crate::args::one_of;
use crate::common::files;
use crate::common::terminal::{self, BOLD};
use crate::output::Output;
use crate::{input, lines};

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub struct Check {
    /// One argument is the string as the application passes it; several are words already split
    #[arg(value_name = "STRING", required_unless_present_any = ["file", "lines"], conflicts_with_all = ["file", "lines"])]
    words: Vec<OsString>,
    /// Read one string from a file, or from standard input for -
    #[arg(long, value_name = "PATH", conflicts_with = "lines")]
    file: Option<PathBuf>,
    /// Check each line of a file, or each call that `optdump run --record` wrote; - is standard input
    #[arg(long, value_name = "PATH")]
    lines: Option<PathBuf>,
    /// The OpenCL call that gets the string
    #[arg(long, default_value_t, value_parser = one_of(Stage::ALL))]
    stage: Stage,
    /// The runtimes that must take it, each as NAME, NAME:VERSION or FILE.ron [default: the newest
    /// release of each, with older ones and khronos as advice]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    runtime: Vec<Runtime>,
    /// Also build with the string on each installed device, and say where its profile is wrong
    #[arg(long)]
    live: bool,
    /// Print JSON; with --lines, one object for each line
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Check, out: &mut Output) -> Result<bool> {
    let mut named = Vec::new();
    for runtime in &args.runtime {
        named.extend((!named.contains(runtime)).then_some(*runtime));
    }
    let (required, advisory) = match &named[..] {
        [] => Runtime::ALL.split_at(Runtime::CURRENT.len()),
        named => (named, &[][..]),
    };
    let devices = if args.live { live::open_all(&named)? } else { Vec::new() };
    let checker = Checker::new(required).advised_by(advisory).with_translations();
    let panel = Panel::new(checker, required, devices);
    match &args.lines {
        Some(path) => each_line(args, &panel, path, out),
        None => one_string(args, &panel, out),
    }
}

fn one_string(args: &Check, panel: &Panel<'_>, out: &mut Output) -> Result<bool> {
    let words = input::read(&args.words, args.file.as_deref())?;
    let text = words.map(|words| if words.len() == 1 { words.concat() } else { join(&words) });
    let mut findings = Findings::new(panel, text.as_deref().map_err(Clone::clone), args.stage)?;
    if let Some(text) = text.as_ref().ok().filter(|_| args.words.len() > 1) {
        findings
            .report
            .notes
            .insert(0, format!("the words are checked as the string `{}`", Escaped(text)));
    }
    if args.json { out.json(&json::report(&findings)) } else { view::show(&findings, out) }?;
    if args.file.is_some() && text.as_ref().is_ok_and(|text| text.contains(&b'\n')) {
        terminal::report("note: --file reads one string; for one on each line, use --lines");
    }
    Ok(findings.is_portable())
}

/// A runtime takes only a string, so this is the one that the default reading splits into `words`.
fn join(words: &[Vec<u8>]) -> Vec<u8> {
    let quoted = |word: &Vec<u8>| {
        let is_joined = word.len() > 2 && (word.starts_with(b"-D") || word.starts_with(b"-I"));
        let (name, value) = word.split_at(if is_joined { 2 } else { 0 });
        let is_special = |byte: &u8| *byte <= b' ' || *byte == b'"';
        if !value.is_empty() && !value.iter().any(is_special) && !value.starts_with(b"'") {
            return word.clone();
        }
        let gap = if is_joined { " " } else { "" };
        [name, gap.as_bytes(), b"\"", &value.replace("\"", "\\\""), b"\""].concat()
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(&b' ')
}

fn each_line(args: &Check, panel: &Panel<'_>, path: &Path, out: &mut Output) -> Result<bool> {
    let (mut total, mut portable, mut first) = (0_u64, 0_u64, None);
    lines::for_each(path, |number, line| {
        // A comment or a fence that was pasted into a record must not be judged as options.
        let is_record = line.as_ref().is_ok_and(|line| Record::is_record(line));
        let (first_number, first_is_record) = *first.get_or_insert((number, is_record));
        if is_record != first_is_record {
            let [record, other] =
                if is_record { [number, first_number] } else { [first_number, number] };
            bail!(
                "line {other} of {} is not a record of a call, but line {record} is",
                files::shown(path)
            );
        }
        let (stage, text) = match line {
            Ok(line) if is_record => {
                let record = Record::parse(line)
                    .with_context(|| format!("line {number} of {}", files::shown(path)))?;
                (record.stage, Ok(Cow::Owned(record.options.unwrap_or_default())))
            }
            line => (args.stage, line.map(Cow::Borrowed)),
        };
        total += 1;
        let prints_only_faults = !args.json && !args.live;
        if prints_only_faults
            && text.as_ref().is_ok_and(|text| panel.checker.is_portable(text, stage))
        {
            portable += 1;
            return Ok(());
        }
        let findings = Findings::new(panel, text.as_deref().map_err(Clone::clone), stage)?;
        portable += u64::from(findings.is_portable());
        if args.json {
            let mut report = json::report(&findings);
            report["line"] = number.into();
            out.json(&report)?;
        } else if !findings.is_portable() || findings.live.iter().any(|row| row.wrong.is_some()) {
            let call = if stage == Stage::Build { String::new() } else { format!(" ({stage})") };
            let heading = out.paint(BOLD, format_args!("line {number}{call}"));
            writeln!(out, "{heading}")?;
            view::show(&findings, out)?;
            writeln!(out)?;
        }
        Ok(())
    })?;
    // A record of a program that built nothing must not pass for a portable program.
    ensure!(total > 0, "{} holds no strings to check", files::shown(path));
    if !args.json {
        writeln!(out, "{portable} of {total} strings are portable")?;
    }
    Ok(portable == total)
}
