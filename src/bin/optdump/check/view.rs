//! The findings of `check`, for people.

use std::io;

use anstyle::{AnsiColor, Style};
use clopts::engine::Escaped;
use clopts::live::Answer;
use clopts::portability::{Runtime, Verdict};

use super::findings::{Findings, Row};
use super::live;
use crate::common::terminal::RED;
use crate::output::Output;
use crate::view;
use crate::watch::translate;

/// The most faults or differences that one row lists.
const SHOWN: usize = 10;

const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// A row before it is laid out.
struct Line {
    heading: String,
    version: String,
    verdict: (&'static str, Style),
    details: Vec<String>,
}

pub fn show(findings: &Findings<'_>, out: &mut Output) -> io::Result<()> {
    let report = &findings.report;
    let rows = findings.rows().map(|row| predicted(&row));
    let lines: Vec<_> = rows.chain(findings.live.iter().map(measured)).collect();
    let widest = |length: fn(&Line) -> usize| lines.iter().map(length).max().unwrap_or(0);
    let (names, versions) =
        (widest(|line| line.heading.chars().count()), widest(|line| line.version.len()));
    for Line { heading, version, verdict: (word, style), details } in lines {
        let mut details = details.iter().map(|detail| format!("  {detail}"));
        let first = format!(
            "{version:versions$}  {}{}",
            out.paint(style, word),
            details.next().unwrap_or_default()
        );
        out.field(&format!("{heading:names$}"), first)?;
        details.try_for_each(|detail| {
            out.field(&format!("{:names$}", ""), format_args!("{:versions$}{:9}{detail}", "", ""))
        })?;
    }

    match &report.rewrite {
        Some(Ok(text)) => out.field("rewrite", Escaped(text))?,
        Some(Err(reason)) => out.field("no rewrite", reason)?,
        None => {}
    }
    if let Some((text, left_out)) = &report.partial_rewrite {
        out.field(
            "in practice",
            format_args!("{}  (all but {})", Escaped(text), listed(left_out.iter())),
        )?;
    }
    let advisers = report.advice.iter().filter(|(_, verdict)| *verdict != Verdict::Accepted);
    let advisers = listed(advisers.map(|(runtime, _)| runtime));
    let advice = (!advisers.is_empty() && report.is_portable())
        .then(|| format!("only advice, unless named with --runtime: {advisers}"));
    let notes = findings.notes();
    out.list("note", notes.iter().chain(&advice).map(String::as_str).chain(findings.language_note))
}

fn listed<'a>(runtimes: impl Iterator<Item = &'a Runtime>) -> String {
    runtimes.map(Runtime::to_string).collect::<Vec<_>>().join(", ")
}

fn capped(details: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = (details.len() > SHOWN).then(|| format!("and {} more", details.len() - SHOWN));
    details.take(SHOWN).chain(more).collect()
}

fn predicted(row: &Row<'_>) -> Line {
    let (verdict, mut details) = match row.verdict {
        Verdict::Accepted => (("accepted", GREEN), Vec::new()),
        Verdict::Misread(found) => {
            (("misread", YELLOW), capped(found.iter().map(|one| view::difference(one, "becomes"))))
        }
        Verdict::Refused(error) => {
            let mut faults = capped(error.diagnostics().iter().map(ToString::to_string));
            if row.verdict.crashes() {
                (("crashes", RED), faults)
            } else {
                faults[0] = format!("{}: {}", error.cl_error(), faults[0]);
                (("refused", RED), faults)
            }
        }
    };
    details.extend(row.translation.into_iter().flat_map(translate::summary));
    Line { heading: row.runtime.to_string(), version: row.runtime.version(), verdict, details }
}

fn measured(row: &live::Row<'_>) -> Line {
    let (verdict, mut details) = match &row.answer {
        Ok(Answer::Returned { code: 0, .. }) if row.mismatches.is_empty() => {
            (("accepted", GREEN), Vec::new())
        }
        Ok(Answer::Returned { code: 0, .. }) => {
            (("misread", YELLOW), capped(row.mismatches.iter().map(ToString::to_string)))
        }
        Ok(answer @ Answer::Returned { code, .. }) => {
            let mut lines =
                capped(answer.complaints().iter().map(|line| Escaped(line).to_string()));
            match lines.first_mut() {
                Some(first) => *first = format!("{code}: {first}"),
                None => lines.push(code.to_string()),
            }
            (("refused", RED), lines)
        }
        Ok(Answer::Crashed) => (("crashes", RED), Vec::new()),
        Ok(Answer::Hung) => (("hangs  ", RED), Vec::new()),
        Err(error) => (("unknown", RED), vec![error.to_string()]),
    };
    let info = row.device.info();
    details.insert(0, format!("({}: {})", Escaped(&info.platform), Escaped(&info.name)));
    if let Some((wrong, profile)) = row.wrong.as_ref().zip(row.device.profile) {
        details.push(format!("the profile `{profile}` is wrong here: {wrong}"));
        details.push(format!("`optdump learn {}` measures this device afresh", row.device.number));
    }
    Line {
        heading: format!("device {}", row.device.number),
        version: info.release(),
        verdict,
        details,
    }
}
