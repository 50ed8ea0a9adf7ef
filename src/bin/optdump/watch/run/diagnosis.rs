//! Works out whether a failed call is the fault of the options or of the kernel, and suggests a
//! fix.
//!
//! The error code alone does not tell: NVIDIA returns the same one for a bad option as for a bad
//! kernel. So the prediction of the runtime's profile comes first, then the code, then the build
//! log.

use bstr::ByteSlice;
use clopts::engine::Diagnostics;
use clopts::portability::{Translation, Verdict};
use clopts::report::view;
use clopts::{Parser, Stage};

use super::call::{Call, SUCCESS, blames_options};
use super::explain::shown;
use super::policy::Policy;

/// The most misread values that are listed.
const MOST_LISTED: usize = 10;

/// What compilers write when an option or a `-D` is the cause.
const OPTION_ERRORS: [&str; 7] = [
    "<command line>",
    "error in processing command line",
    "invalid build option",
    "unknown argument",
    "unknown warning option",
    "unrecognized build option",
    "unrecognized option",
];

#[derive(Default)]
pub struct Diagnosis {
    pub culprit: Option<&'static str>,
    pub misreadings: Vec<String>,
    pub carets: Option<Diagnostics>,
    pub fix: Vec<String>,
}

impl Diagnosis {
    /// `verdict` is what the runtime's profile predicts for the options, or `None` with no profile.
    pub fn of(call: &Call, verdict: Option<Verdict>, policy: &Policy) -> Self {
        let is_wrong_call =
            |code| code != SUCCESS && code != call.failure_code() && !blames_options(code);
        if let Some(code) = call.result.filter(|&code| is_wrong_call(code)) {
            let culprit = match code {
                -42 => "the program's binary, which is not for this device",
                -3 | -5 | -6 | -16 => "the runtime, which lacks a tool or memory",
                _ => "the call's other arguments, not the options or the kernel",
            };
            return Self { culprit: Some(culprit), ..Self::default() };
        }
        let reading = Parser::new().stage(call.stage).parse_bytes(call.sent());
        let warnings =
            || reading.as_ref().ok().map(|read| read.warnings()).filter(|w| !w.is_empty());
        let (culprit, misreadings, carets) = match &verdict {
            Some(Verdict::Misread(found)) => {
                let listed =
                    found.iter().take(MOST_LISTED).map(|one| view::difference(one, "becomes"));
                let culprit = "probably the options, which this runtime misreads";
                (
                    Some(culprit).filter(|_| call.result != Some(SUCCESS)),
                    listed.collect(),
                    // The warnings are about the default reading, which may not be what was meant.
                    policy.written_for.is_none().then(warnings).flatten(),
                )
            }
            Some(Verdict::Refused(error)) => {
                (Some("the options"), vec![], Some(error.diagnostics().clone()))
            }
            _ if call.result.is_none() => return Self::default(),
            _ if call.result.is_some_and(blames_options) || log_blames_options(call) => {
                let errors = reading.as_ref().err().map(|error| error.diagnostics().clone());
                (Some("the options"), vec![], errors.or_else(warnings))
            }
            _ => {
                let errors = reading.err().filter(|_| verdict.is_none());
                let culprit = match (call.stage, &errors, verdict) {
                    (_, Some(_), _) => "the options or the kernel; no profile can tell",
                    (Stage::Link, ..) => "the kernels that are linked, not the options",
                    (.., Some(_)) => "the kernel, not the options",
                    (.., None) => "probably the kernel; the options are well formed",
                };
                let carets = errors.map(|error| error.diagnostics().clone());
                return Self { culprit: Some(culprit), carets, ..Self::default() };
            }
        };
        Self { culprit, misreadings, carets, fix: fix(call, verdict, policy) }
    }
}

fn log_blames_options(call: &Call) -> bool {
    let mut lines =
        call.logs.iter().flat_map(|log| log.text.lines()).map(<[u8]>::to_ascii_lowercase);
    // Warnings and notes mention the command line too, when the kernel's own error is the cause.
    lines.any(|line| {
        !line.contains_str("warning:")
            && !line.contains_str("note:")
            && OPTION_ERRORS.iter().any(|words| line.contains_str(words))
    })
}

fn fix(call: &Call, verdict: Option<Verdict>, policy: &Policy) -> Vec<String> {
    let (translator, text) = (policy.translator(call.stage), call.sent());
    let pass = |verb, to: &Translation| match &*to.text {
        [] => format!("{verb} no options"),
        text => format!("{verb}: {}", shown(text)),
    };
    let (Some(runtime), Some(verdict @ (Verdict::Misread(_) | Verdict::Refused(_)))) =
        (call.runtime(), verdict)
    else {
        let safest = translator.safest_spelling(text).filter(|safest| safest.text != text);
        let repair = "or run again with --repair".to_owned();
        let can_repair = safest.is_some() && call.runtime().is_none() && !policy.repairs;
        return safest
            .iter()
            .map(|to| pass("try", to))
            .chain(can_repair.then_some(repair))
            .collect();
    };
    match translator.translate(text, runtime) {
        Ok(translation) => {
            let flags = match verdict {
                Verdict::Misread(_) if policy.written_for.is_none() => {
                    "--repair --written-for RUNTIME, naming one on which the program works"
                }
                _ => "--repair",
            };
            vec![pass("pass", &translation), format!("or run again with {flags}")]
        }
        Err(reason) => {
            // The reason may end with the error that the report already shows, so that part is cut.
            let drawn = match &verdict {
                Verdict::Refused(error) => format!(": {}", error.diagnostics()[0]),
                _ => String::new(),
            };
            let reason = reason.to_string();
            vec![format!("change the program: {}", reason.strip_suffix(&drawn).unwrap_or(&reason))]
        }
    }
}
