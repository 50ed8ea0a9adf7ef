//! The errors or warnings of one run, as a caller gets them.

use std::fmt;
use std::ops::Deref;

use super::drawing::{Drawing, Excerpt};
use super::escape::Quoted;
use crate::engine::lex::input::Span;

/// The most errors, or warnings, that one run reports.
pub(super) const MAX_REPORTED: usize = 20;

crate::named_enum! {
    /// Whether a diagnostic refuses the input.
    pub enum Severity {
        /// The input is refused.
        Error = "error",
        /// The input is accepted, but may not do what its author wants.
        Warning = "warning",
    }
}

crate::named_enum! {
    /// The kind of a diagnostic. Its `Display` form, such as `unknown-option`, is stable.
    #[non_exhaustive]
    pub enum Code {
        /// A word starts with a dash but names no accepted option.
        UnknownOption = "unknown-option",
        /// A word is neither an option nor a value.
        StrayWord = "stray-word",
        /// An option lacks its value.
        MissingValue = "missing-value",
        /// A flag was given a value.
        UnexpectedValue = "unexpected-value",
        /// A value is not of the option's type.
        InvalidValue = "invalid-value",
        /// A number is too small or too large.
        OutOfRange = "out-of-range",
        /// A quote is not closed.
        UnclosedQuote = "unclosed-quote",
        /// An option belongs to another stage.
        WrongStage = "wrong-stage",
        /// An option or value is internal.
        InternalOption = "internal-option",
        /// Options exclude or need each other.
        Conflict = "conflict",
        /// The input is over the limit.
        TooLong = "too-long",
        /// The device lacks what an option needs.
        Unsupported = "unsupported",
        /// The chosen runtime takes an option, but its compiler then fails on it.
        BuildFails = "build-fails",
        /// A later option replaces this one's value.
        Overridden = "overridden",
        /// An option does nothing here.
        Ignored = "ignored",
        /// An option should no longer be used.
        Deprecated = "deprecated",
        /// A macro is defined again with another value.
        MacroRedefined = "macro-redefined",
        /// A number in a macro has a comma for its decimal point.
        DecimalComma = "decimal-comma",
        /// A value ends in what looks like the next option.
        MissingSpace = "missing-space",
        /// A path starts with a dash, so it is probably the next option.
        DashPath = "dash-path",
        /// A value holds a typographic quote or an invisible character.
        PastedCharacter = "pasted-character",
        /// Runtimes read this spelling in different ways.
        NotPortable = "not-portable",
        /// Only one vendor's runtime takes this option.
        VendorOption = "vendor-option",
        /// The chosen runtime crashes or hangs on it.
        Crashes = "crashes",
        /// A definition is not valid C, or its name runs into its value.
        MalformedMacro = "malformed-macro",
        /// A macro has a name that the language or a runtime defines or uses.
        ReservedName = "reserved-name",
        /// The name of a warning is unknown, which is fatal when warnings are errors.
        UnknownWarning = "unknown-warning",
    }
}

/// One error or warning. `Display` gives its message and its fix in one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it refuses the input.
    pub severity: Severity,
    /// Its kind.
    pub code: Code,
    /// The culprit.
    pub span: Span,
    /// The name of the layer that holds the culprit, unless that is the main input.
    pub layer: Option<String>,
    /// The cause, in one line with control characters escaped.
    pub message: String,
    /// The fix, where there is one.
    pub help: Option<String>,
    pub(super) excerpt: Option<Excerpt>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl Diagnostic {
    fn render(&self, coloured: bool) -> String {
        let drawing = Drawing {
            is_error: self.severity == Severity::Error,
            code: self.code.name(),
            message: &self.message,
            excerpt: self.excerpt.as_ref(),
            note: self.layer.as_deref().map(|name| format!("this is in {}", Quoted(name))),
            help: self.help.as_deref(),
        };
        drawing.render(coloured)
    }
}

/// The errors, or the warnings, of one run, in the order of the input.
///
/// `Display` draws each with carets under the culprit; the alternate form `{:#}` adds colour.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics {
    pub(super) list: Vec<Diagnostic>,
    pub(super) truncated: bool,
}

impl Diagnostics {
    /// Whether there were more than are listed.
    pub fn is_truncated(&self) -> bool {
        self.truncated
    }

    /// Points each at another text, in which its culprit lies at `locate(span)`.
    pub(crate) fn relocate(&mut self, text: &[u8], locate: impl Fn(Span) -> Span) {
        for Diagnostic { span, excerpt, .. } in &mut self.list {
            *span = locate(*span);
            excerpt.iter_mut().for_each(|excerpt| *excerpt = Excerpt::new(text, span.range()));
        }
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let drawn: Vec<_> =
            self.iter().map(|diagnostic| diagnostic.render(f.alternate())).collect();
        f.write_str(&drawn.join("\n\n"))?;
        if self.truncated {
            write!(f, "\n\nnote: only the first {MAX_REPORTED} are shown")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}
