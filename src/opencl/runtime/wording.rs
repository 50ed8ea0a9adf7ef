//! The wording of a runtime's errors.

use super::known::row_of;
use super::pattern::Words;
use super::profile::{Call, Condition, Fault, Outcome, Rule};
use super::rules::Rules;
use super::{BUILD_FAILURES, Runtime};
use crate::engine::diag::messages;
use crate::engine::{Code, Dialect, Problem, Quoted, Quoting, Row, Span, Token, TokenKind};
use crate::{Stage, TABLE};

/// The most values that a hint lists.
const LISTED_VALUES: usize = 12;

impl Fault {
    /// What is wrong with a definition that has this fault.
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::NameRunsIntoValue => "its name runs into its value, with no `=` after it",
            Self::LineBreakInDefinition => "it holds a line break",
            Self::BrokenLiteral => "a quote in it starts no valid literal",
            Self::UnicodeSpace => "it holds a space that is not ASCII",
            Self::UnicodeName => "its name is not ASCII",
            Self::VariadicMacro => "it is variadic, which OpenCL C allows from 3.0",
            _ => "it is not valid C",
        }
    }
}

pub(super) struct Wording<'a> {
    pub runtime: Runtime,
    pub rules: &'a Rules<'a>,
    pub dialect: &'a Dialect,
}

impl Wording<'_> {
    /// "RUNTIME refuses WHAT", or whatever else it does. `code` is for an outright refusal.
    fn problem(&self, outcome: Outcome, code: Code, span: Span, what: &str) -> Problem {
        let runtime = self.runtime;
        let (code, message) = match outcome {
            Outcome::Crashes => (Code::Crashes, format!("{runtime} crashes on {what}")),
            Outcome::Fails => (Code::BuildFails, format!("{runtime} fails on {what}")),
            Outcome::Warns => {
                (Code::BuildFails, format!("with -Werror, {runtime} fails on {what}"))
            }
            Outcome::Refused | Outcome::Accepted => (code, format!("{runtime} refuses {what}")),
        };
        Problem::new(code, span, message)
    }

    /// Where a runtime has one code for everything, a fault that only a compiler can find is still
    /// the compiler's.
    fn in_compiler(&self, outcome: Outcome) -> Outcome {
        let stage = self.rules.stage;
        let has_one_code = self.runtime.cl_error(stage) == BUILD_FAILURES[stage as usize];
        if outcome == Outcome::Refused && has_one_code { Outcome::Fails } else { outcome }
    }

    /// For a token that the table itself finds wrong.
    pub(super) fn malformed(&self, token: &Token<'_>, outcome: Outcome) -> Problem {
        // A backslash that swallows the next option must not end up inside the hint's quotes.
        let text = self.rules.input.layer_text(token.span.layer);
        let swallows = token.kind == TokenKind::Stray
            && memchr::memmem::find(&text[token.span.range()], b"\\ -").is_some()
            && memchr::memchr2(b'"', b'\'', &text).is_none();
        let quoting = if swallows { Quoting::DEFAULT } else { self.dialect.quoting };
        let dialect = Dialect { quoting, ..*self.dialect };
        let problem = messages::malformed(&TABLE, &dialect, self.rules.input, token);
        match outcome {
            Outcome::Crashes => problem.within(Code::Crashes, &format!("{} crashes", self.runtime)),
            Outcome::Fails | Outcome::Warns => {
                problem.within(Code::BuildFails, &format!("{} fails", self.runtime))
            }
            Outcome::Refused | Outcome::Accepted => problem,
        }
    }

    pub(super) fn fault(&self, fault: Fault, outcome: Outcome, span: Span) -> Problem {
        let text = self.rules.input.layer_text(span.layer);
        let written = Quoted(&text[span.range()]);
        let (what, help) = match fault {
            Fault::RunOfSpaces => ("two spaces between options".into(), "use one"),
            Fault::JoinedDefinition | Fault::JoinedDirectory => {
                (written.to_string(), "put a space before the value")
            }
            Fault::OneLetterWord => (
                format!("the word of one letter in {written}"),
                "if it is a value, join it to its option, as in `-DX`",
            ),
            Fault::QuotedDefinition => (
                "quotes in a macro".into(),
                "the specification allows quotes only round the directory of -I",
            ),
            Fault::UnknownWarning => (
                format!("{written}, a warning that it is not known to have"),
                "remove it, or add -Wno-unknown-warning-option",
            ),
            _ => ("a quote that is never closed".into(), "remove it"),
        };
        self.problem(outcome, Code::InvalidValue, span, &what).help(help)
    }

    pub(super) fn definition(
        &self,
        text: &[u8],
        cause: &str,
        outcome: Outcome,
        span: Span,
    ) -> Problem {
        let what = format!("the macro {}: {cause}", Quoted(text));
        self.problem(self.in_compiler(outcome), Code::InvalidValue, span, &what)
    }

    pub(super) fn redefinition(
        &self,
        text: &[u8],
        earlier: &[u8],
        outcome: Outcome,
        span: Span,
    ) -> Problem {
        self.definition(text, &format!("it replaces {}", Quoted(earlier)), outcome, span)
    }

    pub(super) fn hidden_option(&self, option: &str, outcome: Outcome, span: Span) -> Problem {
        let what = format!("{}, which it finds even inside a value", Quoted(option));
        self.problem(self.in_compiler(outcome), Code::InvalidValue, span, &what)
    }

    /// For a standard option that a version of the specification lacks.
    pub(super) fn too_new(&self, token: &Token<'_>, reason: String) -> Problem {
        let text = self.rules.input.layer_text(token.span.layer);
        let what = Quoted(&text[token.span.range()]).to_string();
        let code = if token.value.is_some() { Code::InvalidValue } else { Code::UnknownOption };
        self.problem(Outcome::Refused, code, token.span, &what).help(reason)
    }

    /// For a word that a rule, or the lack of one, turns down.
    pub(super) fn option(
        &self,
        token: &Token<'_>,
        words: Words<'_>,
        outcome: Outcome,
        when: Option<&Condition>,
    ) -> Problem {
        let whole = [Some(words.first), words.second].into_iter().flatten().collect::<Vec<_>>();
        let written = Quoted(&whole.join(&b' ')).to_string();
        let say = |code, what: String| self.problem(outcome, code, token.span, &what);
        if let Some(when) = when {
            let code = if *when == Condition::Unchecked { Code::StrayWord } else { Code::Conflict };
            return say(code, format!("{written} {}", describe(when)));
        }
        let fits = |rule: &&Rule| rule.options.iter().any(|pattern| words.fit(pattern).is_some());
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            self.accepting().filter(fits).partition(|rule| self.applies(rule));
        let needed = here.iter().filter_map(|rule| rule.when.as_ref());
        let needed: Vec<_> = needed
            .filter(|when| !matches!(when, Condition::Unchecked | Condition::Before(_)))
            .map(describe)
            .collect();
        if outcome == Outcome::Warns {
            return say(Code::BuildFails, written);
        } else if !needed.is_empty() {
            let help = format!("it takes it only {}", needed.join(", or "));
            return say(Code::Conflict, written).help(help);
        }
        let Some(row) = TABLE.find(words.first).row() else {
            return self.malformed(token, outcome);
        };
        let is_listed = |rule: &&Rule| rule.options.iter().any(|text| row_of(text) == Some(row));
        if let Some(rule) = elsewhere.into_iter().find(is_listed).filter(|_| !self.has_values(row))
        {
            let call = match rule.at[0] {
                Call::Build if rule.at.len() == 1 => "clBuildProgram",
                Call::Build | Call::Compile => "clCompileProgram",
                Call::Link => "clLinkProgram",
            };
            let what = format!("{written} at {}", self.rules.stage);
            return say(Code::WrongStage, what).help(format!("give it to {call}"));
        }
        match token.kind {
            TokenKind::Option(_) if token.value.is_some() => {
                say(Code::InvalidValue, written).maybe_help(self.values(row))
            }
            TokenKind::Option(_) => say(Code::UnknownOption, written),
            TokenKind::Unknown => self.foreign(row, words.first, outcome, token.span),
            _ => self.malformed(token, outcome),
        }
    }

    /// For an option of the table that the runtime takes in no form.
    fn foreign(&self, row: Row, word: &[u8], outcome: Outcome, span: Span) -> Problem {
        let info = TABLE.option(row);
        let help = match (info.owner, info.extension) {
            (Some(owner), _) => Some(format!("it is an option of {owner}")),
            (None, Some(extension)) => Some(format!("it needs {extension}")),
            (None, None) => {
                (info.name != "-h").then(|| "it is standard, but this runtime lacks it".into())
            }
        };
        let problem = if outcome == Outcome::Refused {
            let message = format!("{} does not know {}", self.runtime, Quoted(word));
            Problem::new(Code::UnknownOption, span, message)
        } else {
            self.problem(outcome, Code::UnknownOption, span, &Quoted(word).to_string())
        };
        problem.maybe_help(help)
    }

    fn accepting(&self) -> impl Iterator<Item = &'static Rule> + use<> {
        self.rules.profile.rules.iter().filter(|rule| rule.outcome <= Outcome::Warns)
    }

    fn applies(&self, rule: &Rule) -> bool {
        rule.at.contains(&self.rules.stage.into())
    }

    /// The patterns under which this call takes a row.
    fn patterns(&self, row: Row) -> impl Iterator<Item = &'static str> {
        let rules = self.accepting().filter(|rule| self.applies(rule) && rule.when.is_none());
        let patterns = rules.flat_map(|rule| rule.options.iter().map(|text| &**text));
        patterns.filter(move |pattern| row_of(pattern) == Some(row))
    }

    fn has_values(&self, row: Row) -> bool {
        self.patterns(row).next().is_some()
    }

    fn values(&self, row: Row) -> Option<String> {
        let info = TABLE.option(row);
        if self.patterns(row).any(|pattern| pattern.ends_with('?')) {
            return Some(format!("it takes {}", info.describe_values(false)));
        }
        let values = self.patterns(row).filter_map(|pattern| pattern.strip_prefix(info.name));
        let values = values.map(|value| value.trim_start_matches([' ', '=']));
        let values: Vec<_> = values.filter(|value| !value.is_empty()).take(LISTED_VALUES).collect();
        let none_here =
            (self.rules.stage == Stage::Link).then(|| "give it to clCompileProgram".into());
        if values.is_empty() { none_here } else { Some(format!("it takes {}", values.join(", "))) }
    }
}

fn describe(condition: &Condition) -> String {
    match condition {
        Condition::After(pattern) => format!("after `{}`", pattern.trim_end_matches(['*', '='])),
        Condition::Before(pattern) => format!("before `{}`", pattern.trim_end_matches(['*', '='])),
        Condition::With(pattern) => format!("with `{}`", pattern.trim_end_matches(['*', '='])),
        Condition::Language(language) => format!("when the language is {}", &**language),
        Condition::Unchecked => "after a tab, a line break or a quote that hides it".into(),
    }
}
