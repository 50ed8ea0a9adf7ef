//! Compares the runtimes' readings of one string.

use bstr::BString;

use super::memo::Memo;
use super::rewrite::Rewriter;
use super::skeleton::Skeleton;
use super::verdict::{verdict, whole_reading};
use super::{NoTranslation, Runtime, Translation, Translator, Verdict, rejoin, reported};
use crate::opencl::runtime::ordinary::Sieve;
use crate::{Error, Options, Parser, Stage};

/// The outcome of [`check`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// A verdict for each runtime, in the order asked.
    pub verdicts: Vec<(Runtime, Verdict)>,
    /// The same for the runtimes that are [only advice](Checker::advised_by).
    pub advice: Vec<(Runtime, Verdict)>,
    /// The runtime whose reading counts as what was meant, because the default reading refuses
    /// the string.
    pub meaning_from: Option<Runtime>,
    /// The string with quotes round a value that it had split at its spaces. Where there is one,
    /// this counts as what was meant.
    pub rejoined: Option<BString>,
    /// `None` if there is nothing to improve. Otherwise a string that means the same on all the
    /// runtimes, or the reason why there is none.
    pub rewrite: Option<Result<BString, String>>,
    /// Where there is no rewrite for all, one that mends the string for some, and the runtimes
    /// that it does not work on.
    pub partial_rewrite: Option<(BString, Vec<Runtime>)>,
    /// [If asked for](Checker::with_translations), the string for each runtime that does not read
    /// this one as it was meant.
    pub translations: Vec<(Runtime, Result<Translation, NoTranslation>)>,
    /// What else the author should know, in sentences.
    pub notes: Vec<String>,
}

impl Report {
    /// Whether every runtime reads the string as it was meant.
    pub fn is_portable(&self) -> bool {
        all_accept(&self.verdicts)
    }
}

fn all_accept(verdicts: &[(Runtime, Verdict)]) -> bool {
    verdicts.iter().all(|(_, verdict)| *verdict == Verdict::Accepted)
}

/// Predicts what each of `runtimes` does with `text`.
pub fn check(text: &str, stage: Stage, runtimes: &[Runtime]) -> Report {
    check_bytes(text.as_bytes(), stage, runtimes)
}

/// As [`check`], for a string in any encoding.
pub fn check_bytes(text: &[u8], stage: Stage, runtimes: &[Runtime]) -> Report {
    Checker::new(runtimes).check(text, stage)
}

/// Checks many strings against the same runtimes. It remembers its work, so it is fastest on
/// strings that differ only in their macros.
pub struct Checker<'a> {
    required: &'a [Runtime],
    advisory: &'a [Runtime],
    translates: bool,
    sieve: Option<Sieve>,
    portable: Memo<Option<bool>>,
    reports: Memo<Report>,
}

impl<'a> Checker<'a> {
    /// A string is portable if each of these reads it as it was meant.
    pub fn new(runtimes: &'a [Runtime]) -> Self {
        Self::with(runtimes, &[], false)
    }

    /// Adds runtimes that get a verdict, and that a rewrite suits where it can, but that do not
    /// decide whether a string is portable.
    #[must_use]
    pub fn advised_by(self, runtimes: &'a [Runtime]) -> Self {
        Self::with(self.required, runtimes, self.translates)
    }

    /// Makes each report hold [translations](Report::translations).
    #[must_use]
    pub fn with_translations(self) -> Self {
        Self::with(self.required, self.advisory, true)
    }

    fn with(required: &'a [Runtime], advisory: &'a [Runtime], translates: bool) -> Self {
        let sieve = Sieve::new(&[required, advisory].concat());
        let (portable, reports) = Default::default();
        Self { required, advisory, translates, sieve, portable, reports }
    }

    /// The same as [`Report::is_portable`], but faster to find out.
    pub fn is_portable(&self, text: &[u8], stage: Stage) -> bool {
        let judge = |text: &[u8]| self.judge(text, stage, |_, _| {});
        let by_skeleton = self.skeleton(text, stage).and_then(|Skeleton { text, .. }| {
            self.portable.get(&text, stage, || {
                let report = judge(&text);
                report.rejoined.is_none().then(|| report.is_portable())
            })
        });
        by_skeleton.unwrap_or_else(|| judge(text).is_portable())
    }

    /// Predicts what each runtime does with a string, and looks for a better spelling.
    pub fn check(&self, text: &[u8], stage: Stage) -> Report {
        let by_skeleton = self.skeleton(text, stage).and_then(|skeleton| {
            let check = || self.check_whole(&skeleton.text, stage);
            skeleton.restore(self.reports.get(&skeleton.text, stage, check))
        });
        by_skeleton.unwrap_or_else(|| self.check_whole(text, stage))
    }

    /// At link, no definition is ordinary.
    fn skeleton<'t>(&self, text: &'t [u8], stage: Stage) -> Option<Skeleton<'t>> {
        Skeleton::of(text, self.sieve.as_ref().filter(|_| stage != Stage::Link)?)
    }

    fn check_whole(&self, text: &[u8], stage: Stage) -> Report {
        let mut report = self.judge(text, stage, |report, meant| {
            let parser = Parser::new().stage(stage);
            let judge = |&runtime| (runtime, verdict(parser.runtime(runtime), text, meant.ok()));
            report.advice = self.advisory.iter().map(judge).collect();
            match meant {
                Ok(meant) => self.improve(report, text, meant),
                Err(error) => {
                    let faults: Vec<_> =
                        error.diagnostics().iter().map(ToString::to_string).collect();
                    report.rewrite = Some(Err(format!(
                        "the string is wrong in itself: {}",
                        faults.join("; and ")
                    )));
                }
            }
        });
        let all = report.verdicts.iter().chain(&report.advice);
        let failing = all.filter(|(_, verdict)| self.translates && *verdict != Verdict::Accepted);
        let failing: Vec<_> = failing.map(|&(runtime, _)| runtime).collect();
        if !failing.is_empty() {
            let translations = Translator::new().stage(stage).translate_each(text, &failing);
            report.translations = failing.into_iter().zip(translations).collect();
        }
        report
    }

    /// Works out what was meant and the verdicts, and lets `finish` add the rest.
    fn judge(
        &self,
        text: &[u8],
        stage: Stage,
        finish: impl FnOnce(&mut Report, Result<&Options<'_>, &Error>),
    ) -> Report {
        let (parser, mut report) = (Parser::new().stage(stage), Report::default());
        let rejoined = rejoin::rejoin(text, stage);
        if let Some(text) = &rejoined {
            report.rejoined = Some(text[..].into());
            report.notes.push("a value was split at its spaces, and is taken to be one".into());
        }
        let meant = parser.parse_bytes(rejoined.as_deref().unwrap_or(text)).or_else(|error| {
            let accepting =
                |&runtime| Some((runtime, whole_reading(parser.runtime(runtime), text)?));
            let (runtime, options) = self.required.iter().find_map(accepting).ok_or(error)?;
            report.meaning_from = Some(runtime);
            Ok::<_, Error>(options)
        });
        let judge =
            |&runtime| (runtime, verdict(parser.runtime(runtime), text, meant.as_ref().ok()));
        report.verdicts = self.required.iter().map(judge).collect();
        finish(&mut report, meant.as_ref());
        report
    }

    fn improve(&self, report: &mut Report, text: &[u8], meant: &Options<'_>) {
        let risks = reported::notes(text, meant.stage());
        let (is_portable, has_risks) = (report.is_portable(), !risks.is_empty());
        report.notes.extend(risks);
        if is_portable && !has_risks && all_accept(&report.advice) {
            return;
        }
        let mut rewriter = Rewriter::new(meant);
        let for_all = rewriter.rewrite(&[self.required, self.advisory].concat());
        if is_portable && !has_risks {
            report.rewrite = for_all.ok().map(Ok);
            return;
        }
        let rewrite = match for_all {
            Err(_) if !self.advisory.is_empty() => rewriter.rewrite(self.required),
            settled => settled,
        };
        if rewrite.is_err() {
            report.partial_rewrite = partial_rewrite(&mut rewriter, &report.verdicts);
        }
        report.rewrite = Some(rewrite).filter(|rewrite| !is_portable || rewrite.is_ok());
    }
}

/// A rewrite for the runtimes that accept the string and as many others as can join them.
fn partial_rewrite(
    rewriter: &mut Rewriter<'_>,
    verdicts: &[(Runtime, Verdict)],
) -> Option<(BString, Vec<Runtime>)> {
    let those = |accepted| {
        verdicts
            .iter()
            .filter(move |(_, one)| (*one == Verdict::Accepted) == accepted)
            .map(|&(runtime, _)| runtime)
    };
    let (mut served, mut left_out, mut best) = (those(true).collect::<Vec<_>>(), Vec::new(), None);
    for runtime in those(false) {
        served.push(runtime);
        match rewriter.rewrite(&served) {
            Ok(text) => best = Some(text),
            Err(_) => left_out.extend(served.pop()),
        }
    }
    best.map(|text| (text, left_out))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skeleton_gives_the_report_of_the_whole_string() {
        let words = "-DA=1,-D BB,-DC=x-1,-D  DD=2,-DE,-DM_PI=3,-DF(x)=#y,-DT=??/,-Dp/q,-UA, ,-O2,\
            -Werror,-Wall,-w,-I inc,-I -w,-cl-std=CL2.0,-cl-std=CL9,-x clc++,-create-library";
        let words: Vec<_> = words.split(',').collect();
        let (required, advisory) = Runtime::ALL.split_at(Runtime::CURRENT.len());
        let checker = Checker::new(required).advised_by(advisory).with_translations();
        let (mut rng, mut shortened) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..2000 {
            let chosen = (0..rng.usize(1..7)).map(|_| {
                let among = if rng.bool() { 3 } else { words.len() };
                words[rng.usize(..among)]
            });
            let text = chosen.collect::<Vec<_>>().join(" ");
            let (bytes, stage) = (text.as_bytes(), Stage::Build);
            let whole = checker.check_whole(bytes, stage);
            assert_eq!(checker.is_portable(bytes, stage), whole.is_portable(), "{text}");
            assert_eq!(checker.check(bytes, stage), whole, "{text}");
            shortened += usize::from(checker.skeleton(bytes, stage).is_some());
        }
        assert!(shortened > 1000);
    }
}
