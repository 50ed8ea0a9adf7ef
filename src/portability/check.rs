//! Compares the runtimes' readings of one string.

use bstr::BString;

use super::{Runtime, rejoin, reported, rewrite};
use crate::engine::{Code, TokenKind};
use crate::opencl::runtime::ordinary::Sieve;
use crate::standard::Subject;
use crate::{Difference, Error, Options, Parser, Stage};

/// What one runtime does with a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It reads the string as it was meant.
    Accepted,
    /// It accepts the string, but reads something else. What was meant is on the left.
    Misread(Vec<Difference>),
    /// It refuses the string, fails to compile with it, or [crashes](Self::crashes) on it.
    Refused(Error),
}

impl Verdict {
    /// Whether the runtime crashes or hangs, where another would return an error.
    pub fn crashes(&self) -> bool {
        let is_crash =
            |error: &Error| error.diagnostics().iter().any(|one| one.code == Code::Crashes);
        matches!(self, Self::Refused(error) if is_crash(error))
    }
}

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

/// Checks many strings against the same runtimes.
pub struct Checker<'a> {
    required: &'a [Runtime],
    advisory: &'a [Runtime],
    sieve: Sieve<'a>,
}

impl<'a> Checker<'a> {
    /// A string is portable if each of these reads it as it was meant.
    pub fn new(runtimes: &'a [Runtime]) -> Self {
        Self { required: runtimes, advisory: &[], sieve: Sieve::new(runtimes) }
    }

    /// Adds runtimes that get a verdict, and that a rewrite suits where it can, but that do not
    /// decide whether a string is portable.
    #[must_use]
    pub fn advised_by(self, runtimes: &'a [Runtime]) -> Self {
        Self { advisory: runtimes, ..self }
    }

    /// The same as [`Report::is_portable`], but much faster to find out for most strings.
    pub fn is_portable(&self, text: &[u8], stage: Stage) -> bool {
        let is_plain = self.is_plainly_portable(text, stage);
        is_plain || self.judge(text, stage, is_plain, |_, _| {}).is_portable()
    }

    fn is_plainly_portable(&self, text: &[u8], stage: Stage) -> bool {
        self.sieve.residue(text, stage).is_some_and(|residue| {
            let parser = Parser::new().stage(stage);
            let is_taken = |meant: Options<'_>| {
                let verdict = |&runtime| verdict(parser.runtime(runtime), &residue, Some(&meant));
                self.required.iter().map(verdict).all(|one| one == Verdict::Accepted)
            };
            residue.is_empty() || parser.parse_bytes(&residue).is_ok_and(is_taken)
        })
    }

    /// Predicts what each runtime does with a string, and looks for a better spelling.
    pub fn check(&self, text: &[u8], stage: Stage) -> Report {
        self.judge(text, stage, self.is_plainly_portable(text, stage), |report, meant| {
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
        })
    }

    /// Works out what was meant and the verdicts, and lets `finish` add the rest.
    fn judge(
        &self,
        text: &[u8],
        stage: Stage,
        is_plain: bool,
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
        let is_ordinary = rejoined.is_none() && is_plain;
        let judge = |&runtime| match is_ordinary {
            true => (runtime, Verdict::Accepted),
            false => (runtime, verdict(parser.runtime(runtime), text, meant.as_ref().ok())),
        };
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
        let for_all = rewrite::rewrite(meant, &[self.required, self.advisory].concat());
        if is_portable && !has_risks {
            report.rewrite = for_all.ok().map(Ok);
            return;
        }
        let rewrite = match for_all {
            Err(_) if !self.advisory.is_empty() => rewrite::rewrite(meant, self.required),
            settled => settled,
        };
        if rewrite.is_err() {
            report.partial_rewrite = partial_rewrite(meant, &report.verdicts);
        }
        report.rewrite = Some(rewrite).filter(|rewrite| !is_portable || rewrite.is_ok());
    }
}

/// A rewrite for the runtimes that accept the string and as many others as can join them.
fn partial_rewrite(
    meant: &Options<'_>,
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
        match rewrite::rewrite(meant, &served) {
            Ok(text) => best = Some(text),
            Err(_) => left_out.extend(served.pop()),
        }
    }
    best.map(|text| (text, left_out))
}

/// A runtime's reading, if that could be what was meant: it accepts the string, and throws no piece
/// of a word away.
pub(super) fn whole_reading(parser: Parser, text: &[u8]) -> Option<Options<'_>> {
    parser.parse_bytes(text).ok().filter(|read| dropped_piece(read).is_none())
}

/// A stray word that the runtime passes over, and that is not the value of an option of its own.
fn dropped_piece(read: &Options<'_>) -> Option<BString> {
    let mut previous = None;
    let piece = read.parsed().tokens().find(|token| {
        previous.replace(token.kind) != Some(TokenKind::Unknown) && token.kind == TokenKind::Stray
    });
    Some(piece?.value?.decode()[..].into())
}

/// What the runtime of `parser` does with `text`. Without `meant`, only what is thrown away or
/// overridden counts as misread.
pub(super) fn verdict(parser: Parser, text: &[u8], meant: Option<&Options<'_>>) -> Verdict {
    let read = match parser.parse_bytes(text) {
        Ok(read) => read,
        Err(error) => return Verdict::Refused(error),
    };
    // Nearly always the words are the same, and comparing them is far cheaper than a diff. Only a
    // backslash can make the same words mean something else.
    let may_differ = |meant: &&Options<'_>| {
        text.contains(&b'\\') || !read.parsed().tokens().reads_like(meant.parsed().tokens())
    };
    let mut differences = meant
        .filter(may_differ)
        .map(|meant| meant.differences_in_intent(&read))
        .unwrap_or_default();
    let is_meant_whole = |_: &BString| meant.is_none_or(|meant| dropped_piece(meant).is_none());
    if let Some(piece) =
        dropped_piece(&read).filter(is_meant_whole).filter(|_| differences.is_empty())
    {
        differences.push(Difference {
            subject: Subject::Unknown,
            left: vec![piece],
            right: vec![],
        });
    }
    for (name, definition) in parser.reading.iter().flat_map(|runtime| runtime.overridden(&read)) {
        let left = vec![format!("{name}{definition}").into()];
        let right = vec![format!("the runtime's own {name}").into()];
        let subject = Subject::Macro(name);
        differences.retain(|earlier| earlier.subject != subject);
        differences.push(Difference { subject, left, right });
    }
    if differences.is_empty() { Verdict::Accepted } else { Verdict::Misread(differences) }
}
