//! `optdump check`: what each runtime does with a string.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::AnsiColor;
use anyhow::Result;
use clopts::engine::{Diagnostics, Escaped};
use clopts::portability::{self, Report, Runtime, Verdict};
use clopts::{ClStd, OptionId, Parser, Stage};
use serde_json::{Value as Json, json};

use crate::args::one_of;
use crate::common::terminal::{self, BOLD, RED};
use crate::output::Output;
use crate::view::difference as describe;
use crate::{input, json, lines};

/// The most differences that one runtime's row lists.
const SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub struct Check {
    /// The string, as the application passes it
    #[arg(value_name = "STRING", required_unless_present_any = ["file", "lines"], conflicts_with_all = ["file", "lines"])]
    pub string: Option<OsString>,
    /// Read one string from a file, or from standard input for -
    #[arg(long, value_name = "PATH", conflicts_with = "lines")]
    pub file: Option<PathBuf>,
    /// Check each line of a file, or of standard input for -
    #[arg(long, value_name = "PATH")]
    pub lines: Option<PathBuf>,
    /// The OpenCL call that gets the string
    #[arg(long, default_value_t, value_parser = one_of(Stage::ALL))]
    pub stage: Stage,
    /// The runtimes to check; khronos:VERSION picks a version of the specification
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_values_t = Runtime::ALL)]
    pub runtime: Vec<Runtime>,
    /// Print JSON; with --lines, one object for each line
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Check, out: &mut Output) -> Result<bool> {
    let Some(path) = &args.lines else {
        let words = input::read(args.string.as_slice(), args.file.as_deref())?;
        let findings = Findings::new(args, input::borrow(&words).map(|words| words[0]));
        if args.json { out.json(&findings.to_json()) } else { findings.show(out) }?;
        if args.file.is_some() && words.is_ok_and(|words| words[0].contains(&b'\n')) {
            terminal::report("note: --file reads one string; for one on each line, use --lines");
        }
        return Ok(findings.report.is_portable());
    };
    let (mut total, mut portable) = (0_u64, 0_u64);
    lines::for_each(path, |number, line| {
        let findings = Findings::new(args, line);
        total += 1;
        portable += u64::from(findings.report.is_portable());
        if args.json {
            let mut report = findings.to_json();
            report["line"] = number.into();
            out.json(&report)?;
        } else if !findings.report.is_portable() {
            let heading = out.paint(BOLD, format_args!("line {number}"));
            writeln!(out, "{heading}")?;
            findings.show(out)?;
            writeln!(out)?;
        }
        Ok(())
    })?;
    if !args.json {
        writeln!(out, "{portable} of {total} strings are portable")?;
    }
    Ok(portable == total)
}

struct Findings {
    report: Report,
    /// A rewrite for the real runtimes, where only the specification rules one out.
    practical_rewrite: Option<bstr::BString>,
    note: Option<String>,
}

impl Findings {
    fn new(args: &Check, text: Result<&[u8], Diagnostics>) -> Self {
        let text = match text {
            Ok(text) => text,
            Err(errors) => return Self::unreadable(args, &errors),
        };
        let report = portability::check_bytes(text, args.stage, &args.runtime);
        let real: Vec<_> =
            args.runtime.iter().copied().filter(|r| Runtime::MEASURED.contains(r)).collect();
        let is_stuck =
            matches!(report.rewrite, Some(Err(_))) && (1..args.runtime.len()).contains(&real.len());
        let practical =
            is_stuck.then(|| portability::check_bytes(text, args.stage, &real).rewrite?.ok());
        Self { report, practical_rewrite: practical.flatten(), note: language_note(args, text) }
    }

    fn unreadable(args: &Check, errors: &Diagnostics) -> Self {
        let refusal =
            |runtime| Parser::new().stage(args.stage).runtime(runtime).refuse(errors.clone());
        let verdicts =
            args.runtime.iter().map(|&runtime| (runtime, Verdict::Refused(refusal(runtime))));
        let report = Report {
            verdicts: verdicts.collect(),
            meaning_from: None,
            rewrite: Some(Err(errors[0].to_string())),
        };
        Self { report, practical_rewrite: None, note: None }
    }

    fn to_json(&self) -> Json {
        let row = |(runtime, verdict): &(Runtime, Verdict)| {
            let row = match verdict {
                Verdict::Accepted => json!({"verdict": "accepted"}),
                Verdict::Misread(found) => {
                    let differences = json::differences(found, ["meant", "read"]);
                    json!({"verdict": "misread", "differences": differences})
                }
                Verdict::Refused(error) => json!({
                    "verdict": "refused",
                    "cl_error": error.cl_error(),
                    "diagnostics": json::diagnostics(error.diagnostics()),
                }),
            };
            (runtime.to_string(), row)
        };
        let rewrite = self.report.rewrite.as_ref().map(Result::as_ref);
        json!({
            "ok": self.report.is_portable(),
            "runtimes": self.report.verdicts.iter().map(row).collect::<Json>(),
            "meaning_from": self.report.meaning_from.map(|runtime| runtime.to_string()),
            "rewrite": rewrite.and_then(Result::ok).map(json::text),
            "no_rewrite": rewrite.and_then(Result::err),
            "rewrite_without_khronos": self.practical_rewrite.as_ref().map(json::text),
            "note": self.note,
        })
    }

    fn show(&self, out: &mut Output) -> io::Result<()> {
        for (runtime, verdict) in &self.report.verdicts {
            let (word, style, mut details): (_, _, Vec<_>) = match verdict {
                Verdict::Accepted => ("accepted", AnsiColor::Green.on_default(), vec![]),
                Verdict::Misread(found) => {
                    let more =
                        (found.len() > SHOWN).then(|| format!("and {} more", found.len() - SHOWN));
                    let listed =
                        found.iter().take(SHOWN).map(|difference| describe(difference, "becomes"));
                    ("misread", AnsiColor::Yellow.on_default().bold(), listed.chain(more).collect())
                }
                Verdict::Refused(error) => (
                    "refused",
                    RED,
                    vec![format!("{}: {}", error.cl_error(), error.diagnostics()[0])],
                ),
            };
            details.iter_mut().for_each(|detail| detail.insert_str(0, "  "));
            let first = out.paint(style, word) + details.first().map_or("", String::as_str);
            let rest = details.iter().skip(1).map(|detail| format!("{:7}{detail}", ""));
            out.list(&runtime.to_string(), [first].into_iter().chain(rest))?;
        }
        match &self.report.rewrite {
            Some(Ok(text)) => out.field("rewrite", Escaped(text))?,
            Some(Err(reason)) => out.field("no rewrite", reason)?,
            None => {}
        }
        let practical = self.practical_rewrite.as_deref();
        out.list(
            "in practice",
            practical.map(|text| format!("{}  (all but khronos)", Escaped(text))),
        )?;
        let meaning = self
            .report
            .meaning_from
            .map(|runtime| format!("{runtime}'s reading is taken as what was meant"));
        out.list("note", meaning.iter().chain(&self.note))
    }
}

/// The default language is no property of the string, so it earns a note and not a verdict.
fn language_note(args: &Check, text: &[u8]) -> Option<String> {
    if args.stage == Stage::Link || Parser::new().parse_bytes(text).ok()?.is_given(OptionId::ClStd)
    {
        return None;
    }
    let group = |&language: &ClStd| {
        let runtimes = args.runtime.iter().filter(|runtime| runtime.default_language() == language);
        let names: Vec<_> = runtimes.map(Runtime::to_string).collect();
        (!names.is_empty()).then(|| format!("{language} on {}", names.join(", ")))
    };
    let groups: Vec<_> = ClStd::ALL.iter().filter_map(group).collect();
    (groups.len() > 1).then(|| format!("without -cl-std the language is {}", groups.join("; ")))
}
