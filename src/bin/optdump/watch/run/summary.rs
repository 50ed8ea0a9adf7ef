//! The summary at the end of `optdump run`: how many calls failed or were repaired, and which of
//! the program's option strings some runtime would refuse or misread.

use clopts::Stage;
use clopts::engine::MAX_INPUT_BYTES;
use clopts::portability::{Runtime, Verdict};

use super::call::{Call, SUCCESS};
use super::dump::Dump;
use super::explain::{Block, shown};
use super::policy::Policy;
use super::seen::Seen;

/// The most strings that are listed of each kind, portable and not.
const MOST_LISTED: usize = 10;

/// How much of a string is shown. The record has it whole.
const MOST_BYTES: usize = 200;

#[derive(Default)]
pub struct Summary {
    /// Whether any OpenCL loader has loaded the layer.
    pub was_loaded: bool,
    calls: usize,
    failed: usize,
    repaired: usize,
    strings: Seen,
    portable: Listing,
    troubled: Listing,
}

#[derive(Default)]
struct Listing {
    count: usize,
    /// For each string that is listed, its stage and the lines to print.
    first: Vec<(Stage, Vec<String>)>,
}

impl Summary {
    pub fn add(&mut self, call: &Call, policy: &Policy) {
        self.calls += 1;
        self.failed += usize::from(call.result.is_some_and(|code| code != SUCCESS));
        self.repaired += usize::from(call.repair.is_some() && call.result == Some(SUCCESS));
        let text = call.options.as_deref().unwrap_or_default();
        if self.strings.is_full() || !self.strings.is_new((call.stage, text)) {
            return;
        }
        let trouble = trouble(call, text, policy);
        let listing = if trouble.is_some() { &mut self.troubled } else { &mut self.portable };
        listing.count += 1;
        if listing.count <= MOST_LISTED {
            let start = match text.split_at_checked(MOST_BYTES) {
                Some((start, [_, ..])) => shown(start) + "...",
                _ => shown(text),
            };
            listing.first.push((call.stage, [start].into_iter().chain(trouble).collect()));
        }
    }

    pub fn report(&self, dump: Option<&Dump>) {
        if self.calls == 0 {
            return self.report_silence();
        }
        let notable = [(self.failed, "failed"), (self.repaired, "repaired")];
        let notable = notable.iter().filter(|(count, _)| *count > 0);
        let notable: String = notable.map(|(count, what)| format!(", {count} {what}")).collect();
        let mut block = Block::new(format_args!(
            "{}{notable}; {}{}, {} not portable",
            counted(self.calls, "call"),
            if self.strings.is_full() { "at least " } else { "" },
            counted(self.strings.len(), "distinct string"),
            self.troubled.count,
        ));
        for (stage, lines) in self.troubled.first.iter().chain(&self.portable.first) {
            block.list(&stage.to_string(), lines);
        }
        let unlisted = self.strings.len() - self.troubled.first.len() - self.portable.first.len();
        if unlisted > 0 {
            block.field("", format_args!("and {unlisted} more; --record keeps every call"));
        }
        block.list("dumped", dump.map(Dump::describe).unwrap_or_default());
        block.report();
    }

    fn report_silence(&self) {
        let mut block =
            Block::new("saw no call of clBuildProgram, clCompileProgram or clLinkProgram");
        let cache = "the program took its kernels from its own cache, which you can clear or \
            turn off";
        if self.was_loaded {
            block.field("layer", "an OpenCL loader took it, so calls would have been seen");
            block.list("perhaps", [cache, "the program builds no kernel in this run"]);
        } else {
            block.field("layer", "no OpenCL loader took it");
            let reasons = [
                "the program does not use OpenCL, or found no platform (see `optdump devices`)",
                "its loader has no layers: that needs ocl-icd 2.3 or Khronos's loader from 2021, \
                 and not the one that comes with CUDA",
                "it links a runtime directly, clears its environment or changes its user",
                cache,
            ];
            block.list("perhaps", reasons);
        }
        block.report();
    }
}

/// Which runtimes would refuse or misread a string.
fn trouble(call: &Call, text: &[u8], policy: &Policy) -> Option<String> {
    if text.len() > MAX_INPUT_BYTES {
        return Some("  too long for optdump to judge".into());
    }
    let translator = policy.translator(call.stage);
    let (mut refusing, mut misreading) = (Vec::new(), Vec::new());
    for &runtime in Runtime::CURRENT {
        match translator.verdict(text, runtime) {
            Verdict::Accepted => {}
            Verdict::Misread(_) => misreading.push(runtime.to_string()),
            _ => refusing.push(runtime.to_string()),
        }
    }
    let parts = [("refused", refusing), ("misread", misreading)];
    let parts = parts.iter().filter(|(_, names)| !names.is_empty());
    let parts: Vec<_> =
        parts.map(|(verb, names)| format!("{verb} by {}", names.join(", "))).collect();
    (!parts.is_empty()).then(|| format!("  {}", parts.join("; ")))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
