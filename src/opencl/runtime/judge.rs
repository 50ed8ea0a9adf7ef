//! Decides whether a runtime takes a string, by putting each word and value to its profile.

use super::definition::Definition;
use super::pattern::{self, Head, Words};
use super::profile::filter::{self, Bits};
use super::profile::{Fault, Outcome};
use super::rules::{Position, Rules};
use super::werror::Switch;
use super::wording::Wording;
use super::{Runtime, decoded};
use crate::engine::lex::decoder::QuoteFault;
use crate::engine::{
    Dialect, Input, Problem, Problems, Reader, Span, Text, Token, TokenKind, Unknown,
};
use crate::standard::preprocessor::Definitions;
use crate::{OptionId, Stage, TABLE};

/// The errors that `runtime` finds. `dialect` is its own, with the caller's choice for unknown
/// options, and `language` is what the string would be compiled as.
pub(super) fn judge(
    runtime: Runtime,
    stage: Stage,
    language: &'static str,
    input: &Input<'_>,
    dialect: &Dialect,
) -> Problems {
    let profile = runtime.profile();
    let checking = &Dialect { quoting: profile.first_check.unwrap_or(dialect.quoting), ..*dialect };
    let rules = &Rules::new(profile, stage, language, input, checking);
    let wording = Wording { runtime, rules, dialect: checking };
    let mut judge = Judge { rules, wording, errors: Problems::default(), past: Past::default() };

    let compiles = stage != Stage::Link;
    let splits_again = compiles && profile.first_check.is_some() && !is_plain(input);
    judge.check(checking, compiles && !splits_again);
    if splits_again {
        judge.compile_again(checking, dialect);
    }
    if compiles {
        judge.redefinitions(dialect);
    }
    judge.errors
}

/// Whether every runtime splits the input alike, because it has no quote, escape or odd blank.
pub(crate) fn is_plain(input: &Input<'_>) -> bool {
    let is_special = |byte: u8| byte < b' ' || matches!(byte, b'"' | b'\'' | b'\\');
    let mut pieces = (0..).map_while(|index| input.piece(index));
    // Without an early exit, the compiler tests many bytes at a time.
    pieces.all(|piece| !piece.iter().fold(false, |any, &byte| any | is_special(byte)))
}

/// What the words so far mean for the next.
#[derive(Default)]
struct Past {
    end: Span,
    has_include: bool,
    /// The latest option was refused, so a stray word may be its value and needs no error too.
    follows_refusal: bool,
    undefined: Option<[u64; filter::WORDS]>,
}

struct Judge<'a> {
    rules: &'a Rules<'a>,
    wording: Wording<'a>,
    errors: Problems,
    past: Past,
}

impl Judge<'_> {
    /// The runtime's check of the words, and with `compiles` its compiler's of their values.
    fn check(&mut self, dialect: &Dialect, compiles: bool) {
        let mut tokens = Reader::new(&TABLE, dialect, self.rules.input).peekable();
        let mut last = None;
        while let Some(token) = tokens.next().filter(|_| !self.errors.is_full()) {
            let at = Position::of(&token, false);
            self.spacing(&token, at);
            let next = tokens.peek().filter(|next| next.span.layer == token.span.layer);
            if self.word(&token, next, dialect, at) {
                tokens.next().inspect(|value| self.past.end = value.span);
            } else if compiles {
                self.value(&token, at);
            }
            last = Some(at);
        }
        self.lone_quote(last.unwrap_or(Position::START));
    }

    /// The compiler's view, for a runtime that splits the string a second time in another way.
    fn compile_again(&mut self, checking: &Dialect, dialect: &Dialect) {
        let checked = Reader::new(&TABLE, checking, self.rules.input);
        let mut checked = checked.map(|token| token.place.0).peekable();
        for token in Reader::new(&TABLE, dialect, self.rules.input) {
            while checked.next_if(|&place| place < token.place.0).is_some() {}
            let is_unchecked = checked.peek() != Some(&token.place.0);
            let at = Position::of(&token, is_unchecked);
            if is_unchecked || matches!(token.kind, TokenKind::BadQuoting(_)) {
                self.word(&token, None, dialect, at);
            }
            self.value(&token, at);
            if self.errors.is_full() {
                return;
            }
        }
    }

    fn spacing(&mut self, token: &Token<'_>, at: Position) {
        let (before, span) = (std::mem::replace(&mut self.past.end, token.span), token.span);
        if before.layer == span.layer && before.end > 0 && span.start > before.end + 1 {
            let gap = Span { start: before.end, end: span.start, ..span };
            let text = self.rules.input.unsplit(span.layer).map(|text| &text[gap.range()]);
            if text.is_some_and(|gap| gap.starts_with(b"  ")) {
                self.fault(Fault::RunOfSpaces, gap, at);
            }
        }
    }

    fn lone_quote(&mut self, at: Position) {
        let Span { layer, end, .. } = self.past.end;
        let rest = self.rules.input.unsplit(layer).map_or(&b""[..], |text| &text[end..]);
        if rest.trim_ascii() == b"\"" {
            self.fault(Fault::LoneQuote, Span { layer, start: end, end: end + rest.len() }, at);
        }
    }

    /// Judges a token as the runtime's parser does. Returns whether `next` is its value.
    fn word(
        &mut self,
        token: &Token<'_>,
        next: Option<&Token<'_>>,
        dialect: &Dialect,
        at: Position,
    ) -> bool {
        let follows_refusal = std::mem::take(&mut self.past.follows_refusal);
        let option = match token.kind {
            TokenKind::Option(spelling) => Some(OptionId::of_row(spelling.row)),
            TokenKind::MissingValue(row) => Some(OptionId::of_row(row)),
            TokenKind::BadQuoting(fault) => {
                self.bad_quoting(token, fault, at);
                return false;
            }
            _ => None,
        };
        self.past.has_include |= option == Some(OptionId::Include);
        let is_preprocessor = matches!(option, Some(OptionId::Define | OptionId::Include));
        if is_preprocessor && self.rules.stage != Stage::Link && token.span.range().len() > 2 {
            self.preprocessor_option(token, option == Some(OptionId::Define), at);
            return false;
        }

        let first = Head::first(token, self.rules.input, dialect.quoting);
        let own_value = first.separate_value(token);
        let has_own_value = own_value.is_some();
        let second =
            own_value.or_else(|| Some(Head::first(next?, self.rules.input, dialect.quoting)));
        let is_valid = pattern::is_valid(token);
        let words =
            Words { first: &first, second: second.as_deref(), are_paired: has_own_value, is_valid };
        let chosen = self.rules.for_words(words, at);
        let takes_second = has_own_value || chosen.is_some_and(|(_, fit)| fit.takes_second);
        let words = Words { second: words.second.filter(|_| takes_second), ..words };
        let is_short = first.len() == 1 || words.second.is_some_and(|value| value.len() == 1);
        if is_short && !self.past.has_include && self.fault(Fault::OneLetterWord, token.span, at) {
            return takes_second && !has_own_value;
        }

        let outcome = chosen.map_or(Outcome::Refused, |(rule, _)| rule.outcome);
        let is_stray = token.kind == TokenKind::Stray;
        if !self.bites(outcome, None) {
            self.specification(token);
        } else if is_stray && follows_refusal {
            self.past.follows_refusal = true;
        } else {
            let is_unknown = token.kind == TokenKind::Unknown;
            self.past.follows_refusal =
                is_unknown || matches!(token.kind, TokenKind::MissingValue(_));
            if !is_unknown || dialect.unknown == Unknown::Refuse {
                let when = chosen.and_then(|(rule, _)| rule.when.as_ref());
                self.errors.push(self.wording.option(token, words, outcome, when));
            }
        }
        takes_second && !has_own_value
    }

    fn bad_quoting(&mut self, token: &Token<'_>, fault: QuoteFault, at: Position) {
        let outcome = match fault {
            // The rest of the string becomes one word, which must at least start as an option.
            QuoteFault::Unclosed => match self.rules.for_fault(Fault::UnclosedQuote, at) {
                Outcome::Accepted if !token.place.text(self.rules.input).starts_with(b"-") => {
                    let stray =
                        Words { first: b"\"", second: None, are_paired: false, is_valid: false };
                    self.rules
                        .for_words(stray, at)
                        .map_or(Outcome::Refused, |(rule, _)| rule.outcome)
                }
                outcome => outcome,
            },
            QuoteFault::TextAfterQuote if self.rules.stage == Stage::Link => {
                self.rules.for_fault(Fault::UnclosedQuote, at)
            }
            QuoteFault::TextAfterQuote | QuoteFault::Nul => Outcome::Refused,
        };
        if self.bites(outcome, None) {
            self.errors.push(self.wording.malformed(token, outcome));
        }
    }

    /// Every runtime takes `-D` and `-I` when it compiles, so only their form is in question.
    fn preprocessor_option(&mut self, token: &Token<'_>, is_define: bool, at: Position) {
        let Some(value) = token.value else {
            let fault = if is_define { Fault::MalformedDefinition } else { Fault::EmptyDirectory };
            let outcome = self.rules.for_fault(fault, at);
            if self.bites(outcome, None) {
                self.errors.push(self.wording.malformed(token, outcome));
            }
            return;
        };
        let after_name = token.place.text(self.rules.input).get(2);
        if after_name.is_some_and(|byte| !byte.is_ascii_whitespace()) {
            let fault = if is_define { Fault::JoinedDefinition } else { Fault::JoinedDirectory };
            self.fault(fault, token.span, at);
        }
        let is_apart = matches!(after_name, None | Some(b' ' | b'"'));
        if is_apart && !self.past.has_include && value.bytes().nth(1).is_none() {
            self.fault(Fault::OneLetterWord, token.span, at);
        }
    }

    fn specification(&mut self, token: &Token<'_>) {
        if let Runtime::Khronos(version) = self.wording.runtime {
            let reason = super::specification::objection(version, self.rules.stage, token);
            self.errors.extend(reason.map(|reason| self.wording.too_new(token, reason)));
        }
    }

    /// Judges a token's value as the runtime's compiler does.
    fn value(&mut self, token: &Token<'_>, at: Position) {
        let (Some(row), Some(value)) = (token.row(), token.value) else { return };
        match OptionId::of_row(row) {
            OptionId::Define => decoded(value, |text| {
                self.definition(text, token.span, at);
                self.hidden_option(text, token, at);
            }),
            OptionId::Include => decoded(value, |text| self.hidden_option(text, token, at)),
            OptionId::Undefine => decoded(value, |text| self.undefinition(text, token.span, at)),
            OptionId::Warning => self.warning(value, token.span, at),
            _ => {}
        }
    }

    fn definition(&mut self, text: &[u8], span: Span, at: Position) {
        let definition = Definition::read(text);
        let quotes = memchr::memchr_iter(b'"', text).count();
        if (quotes % 2 == 1 || text.starts_with(b"\""))
            && self.fault(Fault::QuotedDefinition, span, at)
        {
            self.past.follows_refusal = true;
            return;
        }
        for fault in definition.faults() {
            let outcome = self.rules.for_fault(fault, at);
            if self.bites(outcome, Some(fault)) {
                let cause = definition.error.unwrap_or(fault.cause());
                return self.errors.push(self.wording.definition(text, cause, outcome, span));
            }
        }
        // A compiler that warns of one oddity among a value's tokens warns of this one too.
        let oddity = self.rules.for_fault(Fault::BrokenLiteral, at).min(Outcome::Warns);
        if definition.has_trigraph() && self.bites(oddity, None) {
            let cause = "it holds a trigraph, which C replaces with another character";
            return self.errors.push(self.wording.definition(text, cause, oddity, span));
        }
        if self.reserved_name(&definition, text, span) {
            return;
        }
        let collision = self.rules.profile.collision(&definition, self.rules.language);
        let (outcome, cause) = if collision.breaks_header {
            (Outcome::Fails, "the runtime's own header or any kernel uses that name")
        } else if collision.redefines
            && (collision.is_overridden || !self.is_undefined(&definition))
        {
            (Outcome::Warns, "the runtime defines that name too")
        } else if self.is_defined_by_an_option(&definition) && !self.is_undefined(&definition) {
            (Outcome::Warns, "`-cl-fast-relaxed-math` defines that name as 1")
        } else {
            return;
        };
        if self.bites(outcome, Some(Fault::Redefinition)) {
            let problem = self.wording.definition(text, cause, outcome, span);
            self.errors.push(problem.help("give the macro another name"));
        }
    }

    /// Reports a name that the language keeps from `-D` and `-U`, and returns whether it did.
    fn reserved_name(&mut self, definition: &Definition<'_>, text: &[u8], span: Span) -> bool {
        let Rules { profile, language, .. } = *self.rules;
        let (outcome, cause) = if language.starts_with("CLC++") && definition.names_an_operator() {
            (Outcome::Fails, "that name is an operator in C++")
        } else if definition.is_built_in() && profile.guards_built_ins(language) {
            (Outcome::Warns, "that name is built into the preprocessor")
        } else {
            return false;
        };
        let bites = self.bites(outcome, None);
        self.errors.extend(bites.then(|| self.wording.definition(text, cause, outcome, span)));
        bites
    }

    /// Whether the definition changes a macro that exists only because of another option. A profile
    /// lists just the names that a plain build has.
    fn is_defined_by_an_option(&self, definition: &Definition<'_>) -> bool {
        let is_fast = |token: Token<'_>| token.row() == Some(OptionId::FastRelaxedMath.row());
        definition.names_fast_math()
            && (definition.parameters.is_some() || definition.value != b"1")
            && self.rules.profile.guards_built_ins(self.rules.language)
            && Reader::new(&TABLE, self.wording.dialect, self.rules.input).any(is_fast)
    }

    fn is_undefined(&self, definition: &Definition<'_>) -> bool {
        self.past.undefined.as_ref().is_some_and(|names| Bits::of(definition.name).are_in(names))
    }

    fn undefinition(&mut self, text: &[u8], span: Span, at: Position) {
        let name = Definition::read(text);
        Bits::of(name.name).add_to(self.past.undefined.get_or_insert([0; _]));
        let outcome = self.rules.for_fault(Fault::MalformedDefinition, at);
        if let Some(cause) = name.error.filter(|_| self.bites(outcome, None)) {
            self.errors.push(self.wording.definition(text, cause, outcome, span));
        } else {
            self.reserved_name(&name, text, span);
        }
    }

    fn hidden_option(&mut self, value: &[u8], token: &Token<'_>, at: Position) {
        let found = self.rules.for_value(value, token, at);
        if let Some((outcome, option)) = found.filter(|&(outcome, _)| self.bites(outcome, None)) {
            self.errors.push(self.wording.hidden_option(option, outcome, token.span));
        }
    }

    fn warning(&mut self, text: Text<'_>, span: Span, at: Position) {
        let is_known = |text: &[u8]| match Switch::of(text).name {
            [] => true,
            name => self.rules.profile.has_warning(name),
        };
        if !text.inspect(is_known).unwrap_or(false) {
            self.fault(Fault::UnknownWarning, span, at);
        }
    }

    fn redefinitions(&mut self, dialect: &Dialect) {
        let outcome = self.rules.for_fault(Fault::Redefinition, Position::START);
        let tokens = || Reader::new(&TABLE, dialect, self.rules.input);
        if !self.bites(outcome, Some(Fault::Redefinition)) || !may_repeat_a_name(tokens()) {
            return;
        }
        let (mut definitions, wording) = (Definitions::default(), &self.wording);
        self.errors.extend(tokens().filter_map(|token| {
            let text = token.value?.decode();
            match OptionId::of_row(token.row()?) {
                OptionId::Define => {
                    let earlier = definitions.define(text.clone())?;
                    Some(wording.redefinition(&text, &earlier, outcome, token.span))
                }
                OptionId::Undefine => {
                    definitions.undefine(&text);
                    None::<Problem>
                }
                _ => None,
            }
        }));
    }

    /// Reports a fault if the runtime minds it, and returns whether it does.
    fn fault(&mut self, fault: Fault, span: Span, at: Position) -> bool {
        let outcome = self.rules.for_fault(fault, at);
        let bites = self.bites(outcome, Some(fault));
        self.errors.extend(bites.then(|| self.wording.fault(fault, outcome, span)));
        bites
    }

    /// Whether an outcome makes this call fail.
    fn bites(&self, outcome: Outcome, fault: Option<Fault>) -> bool {
        match outcome {
            Outcome::Accepted => false,
            Outcome::Warns => {
                self.rules.stage != Stage::Link && self.rules.werror().is_fatal(fault)
            }
            Outcome::Refused | Outcome::Fails | Outcome::Crashes => true,
        }
    }
}

/// `false` if no macro is defined twice. This spares most strings a map of their macros.
pub(crate) fn may_repeat_a_name<'a>(tokens: impl Iterator<Item = Token<'a>>) -> bool {
    let mut names = [0; filter::WORDS];
    let definitions = tokens.filter(|token| token.row() == Some(OptionId::Define.row()));
    definitions.filter_map(|token| token.value).any(|value| {
        let bits = decoded(value, |text| Bits::of(Definition::read(text).name));
        let is_repeated = bits.are_in(&names);
        bits.add_to(&mut names);
        is_repeated
    })
}
