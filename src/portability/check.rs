//! Compares the runtimes' readings of one string.

use bstr::BString;

use super::{Runtime, rewrite};
use crate::{Difference, Error, Options, Parser, Stage};

/// What one runtime does with a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It reads the string as it was meant.
    Accepted,
    /// It accepts the string, but reads something else. What was meant is on the left.
    Misread(Vec<Difference>),
    /// It refuses the string.
    Refused(Error),
}

/// The outcome of [`check`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// A verdict for each runtime, in the order asked.
    pub verdicts: Vec<(Runtime, Verdict)>,
    /// The runtime whose reading counts as what was meant, because the default reading refuses
    /// the string.
    pub meaning_from: Option<Runtime>,
    /// `None` if every runtime accepts the string as it is. Otherwise a string that means the same
    /// on all of them, or the reason why there is none.
    pub rewrite: Option<Result<BString, String>>,
}

impl Report {
    /// Whether every runtime reads the string as it was meant.
    pub fn is_portable(&self) -> bool {
        self.rewrite.is_none()
    }
}

/// Predicts what each of `runtimes` does with `text`.
pub fn check(text: &str, stage: Stage, runtimes: &[Runtime]) -> Report {
    check_bytes(text.as_bytes(), stage, runtimes)
}

/// As [`check`], for a string in any encoding.
pub fn check_bytes(text: &[u8], stage: Stage, runtimes: &[Runtime]) -> Report {
    let parser = Parser::new().stage(stage);
    let mut meaning_from = None;
    let meant = parser.parse_bytes(text).or_else(|error| {
        let accepting = |&runtime| Some((runtime, parser.runtime(runtime).parse_bytes(text).ok()?));
        let (runtime, options) = runtimes.iter().find_map(accepting).ok_or(error)?;
        meaning_from = Some(runtime);
        Ok::<_, Error>(options)
    });
    let judge = |&runtime| (runtime, verdict(parser.runtime(runtime), text, meant.as_ref().ok()));
    let verdicts: Vec<_> = runtimes.iter().map(judge).collect();
    let is_portable = verdicts.iter().all(|(_, verdict)| *verdict == Verdict::Accepted);
    let rewrite = (!is_portable).then(|| match &meant {
        Ok(meant) => rewrite::rewrite(meant, runtimes),
        Err(error) => Err(format!("the string is wrong in itself: {}", error.diagnostics()[0])),
    });
    Report { verdicts, meaning_from, rewrite }
}

pub(super) fn verdict(parser: Parser, text: &[u8], meant: Option<&Options<'_>>) -> Verdict {
    // Nearly always the words are the same, and comparing them is far cheaper than a diff. Only a
    // backslash can make the same words mean something else.
    let may_differ = |read: &Options<'_>, meant: &Options<'_>| {
        text.contains(&b'\\') || !read.parsed().tokens().reads_like(meant.parsed().tokens())
    };
    match (parser.parse_bytes(text), meant) {
        (Err(error), _) => Verdict::Refused(error),
        (Ok(read), Some(meant)) if may_differ(&read, meant) => {
            let differences = meant.differences_in_intent(&read);
            if differences.is_empty() { Verdict::Accepted } else { Verdict::Misread(differences) }
        }
        (Ok(_), _) => Verdict::Accepted,
    }
}
