//! Errors and warnings, and how they are drawn.

use std::fmt;
use std::ops::Deref;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::escape::Quoted;
use super::excerpt::Excerpt;
use super::input::{Input, Span};
use super::problem::Problem;

/// The most errors, or warnings, that one run reports.
pub(super) const MAX_REPORTED: usize = 20;

/// Whether a diagnostic refuses the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is accepted, but may not do what its author wants.
    Warning,
}

/// The kind of a diagnostic. Its `Display` form, such as `unknown-option`, is stable.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// A word starts with a dash but names no accepted option.
    UnknownOption,
    /// A word is neither an option nor a value.
    StrayWord,
    /// An option lacks its value.
    MissingValue,
    /// A flag was given a value.
    UnexpectedValue,
    /// A value is not of the option's type.
    InvalidValue,
    /// A number is too small or too large.
    OutOfRange,
    /// A quote is not closed.
    UnclosedQuote,
    /// An option belongs to another stage.
    WrongStage,
    /// An option or value is internal.
    InternalOption,
    /// Options exclude or need each other.
    Conflict,
    /// The input is over the limit.
    TooLong,
    /// The device lacks what an option needs.
    Unsupported,
    /// The chosen runtime takes an option, but its compiler then fails on it.
    BuildFails,
    /// A later option replaces this one's value.
    Overridden,
    /// An option does nothing here.
    Ignored,
    /// An option should no longer be used.
    Deprecated,
    /// A macro is defined again with another value.
    MacroRedefined,
    /// A number in a macro has a comma for its decimal point.
    DecimalComma,
    /// A value ends in what looks like the next option.
    MissingSpace,
    /// A path starts with a dash, so it is probably the next option.
    DashPath,
    /// A value holds a typographic quote or an invisible character.
    PastedCharacter,
    /// Runtimes read this spelling in different ways.
    NotPortable,
    /// Only one vendor's runtime takes this option.
    VendorOption,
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
    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(&self.message).id(<&str>::from(self.code));
        let layer = self.layer.as_deref().map(|name| format!("this is in {}", Quoted(name)));
        let layer = layer.map(|note| Level::NOTE.message(note));
        let snippet = self.excerpt.as_ref().map(|excerpt| {
            let carets = AnnotationKind::Primary.span(excerpt.culprit.clone());
            Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(carets)
        });
        let help = self.help.as_deref().map(|help| Level::HELP.message(help));
        renderer
            .render(&[Group::with_title(title).elements(snippet).elements(layer).elements(help)])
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

    /// One error about a whole piece of text.
    pub(crate) fn about(text: &str, code: Code, message: String) -> Self {
        let span = Span { layer: 0, start: 0, end: text.len() };
        Problem::new(code, span, message).report(&Input::text(text))
    }

    /// The error for bytes that are not UTF-8, which gives the offset of the first bad one
    /// and the name of the layer, if it is not the main input.
    pub fn not_utf8(error: std::str::Utf8Error, layer: Option<&str>) -> Self {
        let start = error.valid_up_to();
        let span = Span { layer: 0, start, end: start + error.error_len().unwrap_or(1) };
        let message = format!("the text is not UTF-8 at byte offset {start}");
        let problem = Problem::new(Code::InvalidValue, span, message).help("convert it to UTF-8");
        Self::without_excerpt(problem, layer)
    }

    /// The error for input over [`MAX_INPUT_BYTES`](super::MAX_INPUT_BYTES), for a caller that
    /// stops reading there.
    pub fn too_long() -> Self {
        Self::without_excerpt(super::messages::too_long(), None)
    }

    fn without_excerpt(problem: Problem, layer: Option<&str>) -> Self {
        let diagnostic = problem.into_diagnostic(Severity::Error, layer.map(Into::into), None);
        Self { list: vec![diagnostic], truncated: false }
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
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        // Excerpts are short already, so the renderer must not cut them again.
        let renderer = renderer.term_width(1 << 12);
        let drawn: Vec<_> = self.iter().map(|diagnostic| diagnostic.render(&renderer)).collect();
        f.write_str(&drawn.join("\n\n"))?;
        if self.truncated {
            write!(f, "\n\nnote: only the first {MAX_REPORTED} are shown")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}
