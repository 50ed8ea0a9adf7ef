//! All that `check` finds out about one string.

use anyhow::Result;
use bstr::BString;
use clopts::engine::Diagnostics;
use clopts::portability::{Checker, NoTranslation, Report, Runtime, Translation, Verdict};
use clopts::{ClStd, OptionId, Parser, Stage};

use super::live;

/// Who is asked about each string.
pub struct Panel<'a> {
    pub checker: Checker<'a>,
    /// The runtimes that decide whether it is portable.
    required: &'a [Runtime],
    devices: Vec<live::Device>,
    language_note: Option<String>,
}

impl<'a> Panel<'a> {
    pub fn new(checker: Checker<'a>, required: &'a [Runtime], devices: Vec<live::Device>) -> Self {
        Self { checker, required, devices, language_note: language_note(required) }
    }
}

pub struct Findings<'a> {
    pub report: Report,
    pub stage: Stage,
    pub live: Vec<live::Row<'a>>,
    pub language_note: Option<&'a str>,
}

/// One runtime's line of the report.
pub struct Row<'a> {
    pub runtime: Runtime,
    pub verdict: &'a Verdict,
    pub is_advice: bool,
    /// For a runtime that does not read the string as it was meant.
    pub translation: Option<&'a Result<Translation, NoTranslation>>,
}

impl<'a> Findings<'a> {
    pub fn new(
        panel: &'a Panel<'_>,
        text: Result<&'a [u8], Diagnostics>,
        stage: Stage,
    ) -> Result<Self> {
        let text = match text {
            Ok(text) => text,
            Err(errors) => {
                let refusal = |&runtime| {
                    (
                        runtime,
                        Verdict::Refused(
                            Parser::new().stage(stage).runtime(runtime).refuse(errors.clone()),
                        ),
                    )
                };
                let mut report = Report::default();
                report.verdicts = panel.required.iter().map(refusal).collect();
                report.rewrite = Some(Err(errors[0].to_string()));
                return Ok(Self { report, stage, live: Vec::new(), language_note: None });
            }
        };
        let report = panel.checker.check(text, stage);
        let live = panel
            .devices
            .iter()
            .map(|device| device.ask(text, stage, report.meaning_from))
            .collect();
        let lacks_language = stage != Stage::Link
            && Parser::new().parse_bytes(text).is_ok_and(|read| !read.is_given(OptionId::ClStd));
        let language_note = panel.language_note.as_deref().filter(|_| lacks_language);
        Ok(Self { report, stage, live, language_note })
    }

    pub fn is_portable(&self) -> bool {
        self.report.is_portable() && self.live.iter().all(live::Row::is_as_meant)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let lists = [(&self.report.verdicts, false), (&self.report.advice, true)];
        lists.into_iter().flat_map(move |(verdicts, is_advice)| {
            verdicts.iter().map(move |&(runtime, ref verdict)| {
                let mut translations = self.report.translations.iter();
                let translation = translations.find(|(to, _)| *to == runtime).map(|(_, it)| it);
                Row { runtime, verdict, is_advice, translation }
            })
        })
    }

    /// The rewrite for the real runtimes, where only the specification rules one out.
    pub fn rewrite_without_khronos(&self) -> Option<&BString> {
        let (text, left_out) = self.report.partial_rewrite.as_ref()?;
        left_out.iter().all(|runtime| matches!(runtime, Runtime::Khronos(_))).then_some(text)
    }

    /// Every note but the one on the language.
    pub fn notes(&self) -> Vec<String> {
        let meaning = self
            .report
            .meaning_from
            .map(|runtime| format!("{runtime}'s reading is taken as what was meant"));
        meaning.into_iter().chain(self.report.notes.iter().cloned()).collect()
    }
}

/// The default language is no property of the string, so it earns a note and not a verdict.
fn language_note(runtimes: &[Runtime]) -> Option<String> {
    let defaults: Vec<_> =
        runtimes.iter().map(|runtime| (runtime.default_language(), runtime)).collect();
    let group = |language: &ClStd| {
        let those = defaults.iter().filter(|(default, _)| default == language);
        let names: Vec<_> = those.map(|(_, runtime)| runtime.to_string()).collect();
        (!names.is_empty()).then(|| format!("{language} on {}", names.join(", ")))
    };
    let groups: Vec<_> = ClStd::ALL.iter().filter_map(group).collect();
    (groups.len() > 1).then(|| format!("without -cl-std the language is {}", groups.join("; ")))
}
