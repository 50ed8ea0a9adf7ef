//! Recognises an *ordinary* definition: one such as `-D WIDTH=64`, which every runtime takes alike.
//!
//! Most of a real string is made of these. Looking at each once, for all runtimes, spares their
//! profiles nearly all of their work.

use super::Runtime;
use super::definition::Definition;
use super::profile::filter::Bits;
use super::profile::{Condition, Fault, Outcome, Profile, Rule};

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

/// Tells the ordinary definitions from the others, for a list of runtimes.
pub(crate) struct Sieve {
    profiles: Vec<&'static Profile>,
    are_shipped: bool,
}

impl Sieve {
    /// `None` if one of the runtimes may object to any definition.
    pub(crate) fn new(runtimes: &[Runtime]) -> Option<Self> {
        let profiles: Vec<_> = runtimes.iter().map(|runtime| runtime.profile()).collect();
        let are_shipped = runtimes.iter().all(|runtime| Runtime::ALL.contains(runtime));
        let is_usable = !profiles.iter().any(|it| it.minds_any_definition());
        is_usable.then_some(Self { profiles, are_shipped })
    }

    /// Whether each of the runtimes takes this value of `-D` as it is, when it compiles. That assumes
    /// no quotes or escapes, and no other definition of the name.
    pub(crate) fn is_ordinary(&self, value: &[u8]) -> bool {
        let definition = Definition::read(value);
        value.len() > 1
            && definition.is_ordinary()
            && !self.may_use(definition.name)
            && !self.hides_option(value)
    }

    fn may_use(&self, name: &[u8]) -> bool {
        // One look at the names of all shipped runtimes saves a look at each.
        let has_name = |profile: &&Profile| Bits::of(name).are_in(&profile.filter);
        (!self.are_shipped || Runtime::any_uses(name)) && self.profiles.iter().any(has_name)
    }

    fn hides_option(&self, value: &[u8]) -> bool {
        let rules = self.profiles.iter().flat_map(|profile| &*profile.rules);
        let mut sought = rules.flat_map(|rule| &*rule.inside_values);
        may_hide_option(value)
            && sought.any(|text| memchr::memmem::find(value, text.trim_end().as_bytes()).is_some())
    }
}
