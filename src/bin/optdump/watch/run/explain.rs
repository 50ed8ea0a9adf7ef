//! Tells the user about a call that failed, crashed, was misread or was repaired.

use std::fmt::Display;
use std::process::ExitStatus;

use bstr::ByteSlice;
use clopts::engine::Escaped;
use clopts::portability::Verdict;

use super::call::{Call, SUCCESS, describe_code};
use super::diagnosis::Diagnosis;
use super::policy::Policy;
use super::program;
use super::seen::Seen;
use clopts::report::terminal::{self, BOLD};

/// The most lines of a build log that are shown.
const LOG_LINES: usize = 100;

/// The most bytes of a string, or of a line of a log, that are shown.
const LINE_BYTES: usize = 2000;

/// Why a call has no result.
pub enum Ending {
    /// The program itself ended during the call.
    Program(ExitStatus),
    /// A child of the program is still building.
    Outlived,
}

#[derive(Default)]
pub struct Explainer {
    said: Seen,
}

impl Explainer {
    /// Lists the changes of a repair, apart from those that an earlier call had too.
    pub fn repair(&mut self, call: &Call) {
        let Some(repair) = &call.repair else { return };
        let changes = repair.changes.iter().map(ToString::to_string);
        let news: Vec<_> = changes.filter(|change| self.said.is_new(change)).collect();
        if news.is_empty() {
            return;
        }
        let mut block = Block::new(match call.runtime() {
            Some(runtime) => format!("repaired the options of {} for {runtime}", call.function()),
            None => format!("{} failed; trying the safest spelling", call.function()),
        });
        block.list("changed", news);
        block.field("sent", shown(call.sent()));
        block.list("note", &repair.notes);
        block.report();
    }

    /// Explains a call that has ended badly, unless the same has been explained before.
    pub fn outcome(&mut self, call: &Call, policy: &Policy, ending: Option<Ending>) {
        // A repaired string was checked against this runtime when it was translated.
        let verdict = call.runtime().map(|runtime| match call.repair {
            Some(_) => Verdict::Accepted,
            None => policy.translator(call.stage).verdict(call.sent(), runtime),
        });
        let function = call.function();
        let heading = match (call.result, ending) {
            (Some(SUCCESS), _) if !matches!(verdict, Some(Verdict::Misread(_))) => return,
            (Some(SUCCESS), _) => format!("{function} succeeded, but the options were misread"),
            (Some(code), _) => format!("{function} failed with {}", describe_code(code)),
            (None, Some(Ending::Program(status))) => {
                format!("the program {} during {function}", program::describe(status))
            }
            (None, Some(Ending::Outlived)) => {
                let text = format!("process {} outlives the program, in {function}", call.process);
                return Block::new(text).report();
            }
            (None, None) => {
                format!("process {} crashed or was ended during {function}", call.process)
            }
        };
        let names: Vec<_> = call.devices.iter().map(|device| &device.info.name).collect();
        if !self.said.is_new((&heading, &names, &call.sent, &call.logs)) {
            return;
        }
        let mut block = Block::new(heading);
        block.list(
            "device",
            call.devices.iter().map(|device| {
                let [name, platform, driver] =
                    [&device.info.name, &device.info.platform, &device.info.driver].map(Escaped);
                format!("{name} ({platform} {driver})")
            }),
        );
        block.field("options", call.sent.as_deref().map_or("(NULL)".into(), shown));
        let diagnosis = Diagnosis::of(call, verdict, policy);
        block.list("at fault", diagnosis.culprit);
        block.list("misread", diagnosis.misreadings);
        block.lines.extend(diagnosis.carets.map(|carets| format!("\n{carets:#}\n")));
        block.list("fix", diagnosis.fix);
        block.logs(call);
        block.report();
    }
}

/// A user's string on one line, with control characters escaped, and cut short if it is long.
pub fn shown(text: &[u8]) -> String {
    match text.split_at_checked(LINE_BYTES) {
        _ if text.is_empty() => "(empty)".into(),
        Some((start, rest)) if !rest.is_empty() => {
            format!("{}... ({} more bytes)", Escaped(start), rest.len())
        }
        _ => Escaped(text).to_string(),
    }
}

/// A report. It is printed in one piece, so that the program's own output does not cut into it.
pub struct Block {
    lines: Vec<String>,
}

impl Block {
    pub fn new(heading: impl Display) -> Self {
        Self { lines: vec![format!("{BOLD}optdump: {heading}{BOLD:#}")] }
    }

    pub fn field(&mut self, label: &str, text: impl Display) {
        self.lines.push(format!("  {BOLD}{label:<9}{BOLD:#} {text}"));
    }

    /// A label, and then one line for each item; nothing if there is none.
    pub fn list(&mut self, label: &str, items: impl IntoIterator<Item: Display>) {
        let mut labels = [label].into_iter();
        items.into_iter().for_each(|item| self.field(labels.next().unwrap_or_default(), item));
    }

    fn logs(&mut self, call: &Call) {
        let mut logs: Vec<_> =
            call.logs.iter().filter(|log| !log.text.trim_ascii().is_empty()).collect();
        logs.dedup_by_key(|log| &log.text);
        for log in &logs {
            let device = call.devices.get(log.device as usize).filter(|_| logs.len() > 1);
            let title = device.map(|device| format!("of {}:", Escaped(&device.info.name)));
            let mut lines = log.text.lines().filter(|line| !line.trim_ascii().is_empty());
            let first: Vec<_> = (lines.by_ref().take(LOG_LINES))
                .map(|line| shown(&line.trim_ascii_end().replace("\t", " ")))
                .collect();
            let more = Some(lines.count()).filter(|&count| count > 0);
            let more = more.map(|count| format!("... ({count} more lines)"));
            self.list("build log", title.into_iter().chain(first).chain(more));
        }
    }

    pub fn report(&self) {
        terminal::report(&self.lines.join("\n"));
    }
}
