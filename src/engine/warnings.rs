//! The warnings that follow from any table.

use super::diagnostic::{Code, Diagnostics, Severity};
use super::escape::{Quoted, is_invisible};
use super::input::Span;
use super::messages;
use super::parsed::{Parsed, Unknown};
use super::problem::{Problem, Problems};
use super::reader::{Token, TokenKind};
use super::table::{Action, Attributes, Kind, Literal};
use super::value::Value;

impl Parsed<'_> {
    /// What may not do what the author wants.
    pub fn warnings(&self) -> Diagnostics {
        self.find_warnings().report(Severity::Warning, &self.input)
    }

    pub(crate) fn find_warnings(&self) -> Problems {
        let mut warnings = Problems::default();
        let mut earlier = Vec::new();
        for token in self.tokens() {
            self.find_overridden(&token, &mut earlier, &mut warnings);
            warnings.extend(self.warning_for(&token));
            if warnings.is_full() {
                break;
            }
        }
        warnings.extend(self.state.overruled.iter().filter_map(|row| {
            let cause = self.implier(row)?;
            let info = self.table.option(cause);
            let winner = info.negated.filter(|_| !self.is_on(cause)).unwrap_or(info.name);
            let message = format!("this is overridden by `{winner}`, in either order");
            Some(Problem::new(Code::Overridden, self.span(row), message))
        }));
        warnings
    }

    /// `earlier` holds the last span and value of each row so far.
    fn find_overridden<'p>(
        &'p self,
        token: &Token<'p>,
        earlier: &mut Vec<(u8, Span, Option<Value<'p>>)>,
        warnings: &mut Problems,
    ) {
        for (row, action) in self.targets(token) {
            let info = self.table.option(row);
            if !info.has(Attributes::STORED) || info.has(Attributes::ACCUMULATES) {
                continue;
            }
            let value = match action {
                Some(Action::Set(n)) => Some(Value::of_literal(&info.kind, Literal::Number(n))),
                Some(Action::Or(_)) => None,
                _ => self.written_value(token),
            };
            let before = earlier.iter().position(|earlier| earlier.0 == row);
            if let Some((_, span, before)) = before.map(|at| earlier.swap_remove(at))
                && value.is_some()
                && value != before
            {
                let later = self.input.layer_text(token.span.layer);
                let later = Quoted(&later[token.span.range()]);
                let place = self.input.layer_name(token.span.layer).map(Quoted);
                let place = place.map(|name| format!(" in {name}")).unwrap_or_default();
                let message = format!("this is overridden by the later {later}{place}");
                warnings.push(Problem::new(Code::Overridden, span, message));
            }
            earlier.push((row, token.span, value));
        }
    }

    /// The value that one occurrence gives its option.
    pub(crate) fn written_value<'p>(&self, token: &Token<'p>) -> Option<Value<'p>> {
        let TokenKind::Option(spelling) = token.kind else { return None };
        let info = self.table.option(spelling.row);
        match (token.value, info.kind) {
            (Some(text), _) => Some(Value::of_text(info, self.table.syntax, text.decode())),
            (None, Kind::Flag) => Some(Value::Bool(!spelling.negated)),
            (None, _) => info.bare.map(|bare| Value::of_literal(&info.kind, bare)),
        }
    }

    fn warning_for(&self, token: &Token<'_>) -> Option<Problem> {
        let (span, warns) = (token.span, self.dialect.unknown == Unknown::Warn);
        let Some(row) = token.row() else {
            return warns
                .then(|| messages::malformed(self.table, &self.dialect, &self.input, token));
        };
        let info = self.table.option(row);
        let name = info.name;
        if self.dialect.foreign.contains(row) {
            return warns.then(|| messages::foreign(info, span));
        }
        if let Some((other, on)) = self.state.ignored_by(self.table, row) {
            let (word, other) =
                (if on { "with" } else { "without" }, self.table.option(other).name);
            let message = format!("`{name}` is ignored {word} `{other}`");
            return Some(Problem::new(Code::Ignored, span, message));
        }
        if let Some(reason) = info.deprecated {
            let message = format!("`{name}` is deprecated");
            return Some(Problem::new(Code::Deprecated, span, message).help(reason));
        }
        let value = token.value?.decode();
        if matches!(info.kind, Kind::Path) && value.starts_with('-') && value != "-" {
            let message = format!("`{name}` takes {} as its path", Quoted(&value));
            let help = "a path is probably missing here; if this is one, start it with `./`";
            return Some(Problem::new(Code::DashPath, span, message).help(help));
        }
        let is_pasted = |c: char| matches!(c, '“' | '”' | '„' | '‘') || is_invisible(c);
        let pasted = (!value.is_ascii()).then(|| value.matches(is_pasted).next())??;
        let message = format!("{} is kept as part of the value", Quoted(pasted));
        let help = "if it was pasted from formatted text, type a plain quote or space";
        Some(Problem::new(Code::PastedCharacter, span, message).help(help))
    }
}
