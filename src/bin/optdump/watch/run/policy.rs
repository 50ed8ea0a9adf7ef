//! Decides which options the runtime gets, according to `--append`, `--repair` and `--written-for`.

use std::os::unix::ffi::OsStrExt;

use clopts::Stage;
use clopts::portability::{Runtime, Translator, Verdict};

use super::Run;
use super::call::Call;

pub struct Policy {
    appended: Vec<u8>,
    pub repairs: bool,
    pub written_for: Option<Runtime>,
}

impl Policy {
    pub fn new(args: &Run) -> Self {
        let appended: Vec<_> = args.append.iter().map(|options| options.as_bytes()).collect();
        Self { appended: appended.join(&b' '), repairs: args.repair, written_for: args.written_for }
    }

    /// A translator that reads strings as the `--written-for` runtime does, or else in the default
    /// way.
    pub fn translator(&self, stage: Stage) -> Translator {
        let translator = Translator::new().stage(stage);
        self.written_for.map_or(translator, |runtime| translator.written_for(runtime))
    }

    pub fn choose_options(&self, call: &mut Call) {
        if call.stage != Stage::Link && !self.appended.is_empty() {
            let sent = call.sent.get_or_insert_default();
            sent.extend((!sent.is_empty()).then_some(b' ').iter().chain(&self.appended));
        }
        if self.repairs {
            self.repair(call);
        }
    }

    fn repair(&self, call: &mut Call) {
        let (translator, text) = (self.translator(call.stage), call.sent());
        let Some(runtime) = call.runtime() else {
            call.fallback = translator.safest_spelling(text).filter(|safest| safest.text != text);
            return;
        };
        let needs_repair = match translator.verdict(text, runtime) {
            Verdict::Accepted => false,
            // Without --written-for, this runtime's reading may be the one that was meant.
            Verdict::Misread(_) => self.written_for.is_some(),
            _ => true,
        };
        if needs_repair && let Ok(repair) = translator.translate(text, runtime) {
            call.send_repair(repair);
        }
    }
}
