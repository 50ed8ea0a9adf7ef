//! Collects errors or warnings while they are being found.

use super::drawing::Excerpt;
use super::report::{Code, Diagnostic, Diagnostics, MAX_REPORTED, Severity};
use crate::engine::lex::input::{Input, MAX_INPUT_BYTES, Span};

/// A diagnostic that has yet to be given its excerpt. Boxed, to keep `Result`s small.
#[derive(Debug)]
pub(crate) struct Problem(Box<Facts>);

#[derive(Debug)]
struct Facts {
    code: Code,
    span: Span,
    message: String,
    help: Option<String>,
}

impl Problem {
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Facts { code, span, message: message.into(), help: None }))
    }

    pub(crate) fn too_long() -> Self {
        let span = Span { layer: 0, start: MAX_INPUT_BYTES, end: MAX_INPUT_BYTES + 1 };
        let message =
            format!("the input is longer than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
        Self::new(Code::TooLong, span, message)
    }

    pub(crate) fn code(&self) -> Code {
        self.0.code
    }

    /// Puts what follows from the problem before its message, and gives it the code of that.
    pub(crate) fn within(mut self, code: Code, consequence: &str) -> Self {
        (self.0.code, self.0.message) = (code, format!("{consequence}: {}", self.0.message));
        self
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub(crate) fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help;
        self
    }

    /// Reports it as the one error.
    pub(crate) fn report(self, input: &Input<'_>) -> Diagnostics {
        Problems { list: vec![self], ..Problems::default() }.report(Severity::Error, input)
    }
}

impl Diagnostics {
    /// One error about a whole piece of text.
    pub(crate) fn about(text: &[u8], code: Code, message: String) -> Self {
        let span = Span { layer: 0, start: 0, end: text.len() };
        Problem::new(code, span, message).report(&Input::bytes(text))
    }

    /// The error for input over [`MAX_INPUT_BYTES`], for a caller that stops reading there.
    pub fn too_long() -> Self {
        Problem::too_long().report(&Input::text(""))
    }
}

/// Collects problems up to the cap, and one more to tell that there were more.
#[derive(Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
    /// One bit for each [`Code`] that the caller does not want, and that so takes no room.
    muted: u64,
}

impl Problems {
    pub(crate) fn muting(muted: u64) -> Self {
        Self { list: Vec::new(), muted }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.list.len() > MAX_REPORTED
    }

    pub(crate) fn wants(&self, code: Code) -> bool {
        self.muted >> code as u32 & 1 == 0
    }

    pub(crate) fn push(&mut self, problem: Problem) {
        if !self.is_full() && self.wants(problem.code()) {
            self.list.push(problem);
        }
    }

    /// Stops drawing on `problems` at the cap, so that a lazy search ends early.
    #[inline]
    pub(crate) fn extend(&mut self, problems: impl IntoIterator<Item = Problem>) {
        let mut problems = problems.into_iter();
        while let Some(problem) = (!self.is_full()).then(|| problems.next()).flatten() {
            self.push(problem);
        }
    }

    pub(crate) fn report(self, severity: Severity, input: &Input<'_>) -> Diagnostics {
        let (truncated, mut list) = (self.is_full(), Vec::<Diagnostic>::new());
        for problem in self.list {
            let Facts { code, span, message, help } = *problem.0;
            let excerpt = (code != Code::TooLong && span.start < span.end)
                .then(|| Excerpt::new(&input.layer_text(span.layer), span.range()));
            let layer = input.layer_name(span.layer).map(Into::into);
            let at = list.partition_point(|earlier| earlier.span <= span);
            list.insert(at, Diagnostic { severity, code, span, layer, message, help, excerpt });
        }
        list.truncate(MAX_REPORTED);
        Diagnostics { list, truncated }
    }
}
