//! Collects errors or warnings while they are being found.

use super::diagnostic::{Code, Diagnostic, Diagnostics, MAX_REPORTED, Severity};
use super::excerpt::Excerpt;
use super::input::{Input, Span};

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

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub(crate) fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help;
        self
    }

    /// Reports it as the one error.
    pub(crate) fn report(self, input: &Input<'_>) -> Diagnostics {
        Problems(vec![self]).report(Severity::Error, input)
    }

    pub(super) fn into_diagnostic(
        self,
        severity: Severity,
        layer: Option<String>,
        excerpt: Option<Excerpt>,
    ) -> Diagnostic {
        let Facts { code, span, message, help } = *self.0;
        Diagnostic { severity, code, span, layer, message, help, excerpt }
    }
}

/// Collects problems up to the cap, and one more to tell that there were more.
#[derive(Debug, Default)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() > MAX_REPORTED
    }

    pub(crate) fn push(&mut self, problem: Problem) {
        self.extend([problem]);
    }

    /// Stops drawing on `problems` at the cap, so that a lazy search ends early.
    pub(crate) fn extend(&mut self, problems: impl IntoIterator<Item = Problem>) {
        let room = (MAX_REPORTED + 1).saturating_sub(self.0.len());
        self.0.extend(problems.into_iter().take(room));
    }

    pub(crate) fn report(mut self, severity: Severity, input: &Input<'_>) -> Diagnostics {
        let truncated = self.is_full();
        self.0.sort_by_key(|problem| problem.0.span);
        let complete = |problem: Problem| {
            let Facts { code, span, .. } = *problem.0;
            let excerpt = (code != Code::TooLong && span.start < span.end)
                .then(|| Excerpt::new(&input.layer_text(span.layer), span.range()));
            problem.into_diagnostic(severity, input.layer_name(span.layer).map(Into::into), excerpt)
        };
        Diagnostics {
            list: self.0.into_iter().take(MAX_REPORTED).map(complete).collect(),
            truncated,
        }
    }
}
