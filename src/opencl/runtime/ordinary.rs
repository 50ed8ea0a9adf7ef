//! The cheap path for ordinary strings.
//!
//! Most of a real string is definitions such as `-D WIDTH=64`, which every runtime takes alike. So
//! they are looked at once for all runtimes, and each profile judges only the words that are left.

use super::Runtime;
use super::definition::Definition;
use super::judge::{is_plain, may_repeat_a_name};
use super::profile::filter::Bits;
use super::profile::{Condition, Fault, Outcome, Profile, Rule};
use crate::engine::{Dialect, Input, MAX_INPUT_BYTES, Reader};
use crate::{OptionId, Stage, TABLE};

/// Whether a value has a dash before a letter, as an option inside it would.
pub(super) fn may_hide_option(value: &[u8]) -> bool {
    memchr::memchr_iter(b'-', value)
        .any(|at| value.get(at + 1).is_some_and(u8::is_ascii_alphabetic))
}

impl Profile {
    /// Whether a well-formed definition, or the spaces round it, can matter to the runtime.
    fn minds_any_definition(&self) -> bool {
        let is_minded = |rule: &Rule, fault: &Fault| match fault {
            Fault::JoinedDefinition | Fault::RunOfSpaces => true,
            Fault::Redefinition => rule.outcome > Outcome::Warns,
            _ => false,
        };
        self.rules.iter().any(|rule| match &rule.when {
            Some(Condition::After(word) | Condition::Before(word) | Condition::With(word))
                if word.starts_with("-D") || word.len() < 3 =>
            {
                true
            }
            _ => rule.faults.iter().any(|fault| is_minded(rule, fault)),
        })
    }
}

/// Takes the ordinary definitions out of strings.
pub(crate) struct Sieve<'a> {
    runtimes: &'a [Runtime],
    filters: Vec<&'static [u64]>,
    is_usable: bool,
}

impl<'a> Sieve<'a> {
    pub(crate) fn new(runtimes: &'a [Runtime]) -> Self {
        let filters = runtimes.iter().map(|runtime| &*runtime.profile().filter).collect();
        let is_usable = !runtimes.iter().any(|runtime| runtime.profile().minds_any_definition());
        Self { runtimes, filters, is_usable }
    }

    /// A shorter string that each of the runtimes reads as it was meant only if it so reads `text`.
    /// `None` if the string is not an ordinary one.
    pub(crate) fn residue(&self, text: &[u8], stage: Stage) -> Option<Vec<u8>> {
        let input = Input::bytes(text);
        if !self.is_usable
            || stage == Stage::Link
            || text.len() > MAX_INPUT_BYTES
            || !is_plain(&input)
        {
            return None;
        }
        let (mut residue, tokens) = (Vec::new(), Reader::new(&TABLE, &Dialect::DEFAULT, &input));
        for token in tokens.clone() {
            if token.row()? == OptionId::Define.row() {
                let value = token.value?.decode();
                let definition = Some(Definition::read(&value)).filter(Definition::is_ordinary)?;
                let bits = Bits::of(definition.name);
                let is_reserved = self.filters.iter().any(|filter| bits.are_in(filter));
                if value.len() > 1 && !is_reserved && !self.hides_option(&value) {
                    continue;
                }
            }
            residue.extend_from_slice(&text[token.span.range()]);
            residue.push(b' ');
        }
        // Two definitions of one name can matter once warnings are errors.
        let may_be_strict = memchr::memmem::find(&residue, b"-W").is_some();
        (!may_be_strict || !may_repeat_a_name(tokens)).then_some(residue)
    }

    fn hides_option(&self, value: &[u8]) -> bool {
        let rules = self.runtimes.iter().flat_map(|runtime| &*runtime.profile().rules);
        let mut sought = rules.flat_map(|rule| &*rule.inside_values);
        may_hide_option(value)
            && sought.any(|text| memchr::memmem::find(value, text.trim_end().as_bytes()).is_some())
    }
}
