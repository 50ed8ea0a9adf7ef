//! What a runtime does when a macro takes a name that it has a use for.

use std::sync::LazyLock;

use super::definition::Definition;
use super::profile::filter::{self, Bits};
use super::profile::{Profile, Usage};
use super::{Runtime, decoded};
use crate::standard::preprocessor::identifier_length;
use crate::{Macro, OptionId, Options, Stage};

/// The ways in which one definition collides with the runtime's own use of its name.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Collision {
    /// The compiler warns that a macro is defined again.
    pub redefines: bool,
    /// The kernel sees the runtime's value.
    pub is_overridden: bool,
    /// The runtime's header no longer compiles.
    pub breaks_header: bool,
}

impl Runtime {
    /// Whether some measured runtime may have a use for a name. It errs towards `true`.
    #[inline(always)]
    pub(crate) fn any_uses(name: impl AsRef<[u8]>) -> bool {
        static ALL: LazyLock<[u64; filter::WORDS]> =
            LazyLock::new(|| Profile::joint_filter(Runtime::ALL.iter().map(|one| one.profile())));
        Bits::of(name.as_ref()).are_in(&*ALL)
    }

    /// The macros of its own reading that the kernel does not get to see.
    pub(crate) fn overridden(self, read: &Options<'_>) -> Vec<(String, Macro)> {
        let (profile, language) = (self.profile(), read.language().name());
        let is_overridden =
            |text: &[u8]| profile.collision(&Definition::read(text), language).is_overridden;
        let definitions =
            read.parsed().tokens().filter(|token| token.row() == Some(OptionId::Define.row()));
        let mut values = definitions.filter_map(|token| token.value);
        if read.stage() == Stage::Link || !values.any(|value| decoded(value, is_overridden)) {
            return Vec::new();
        }
        let macros = read.preprocessor().macros.into_iter();
        let macros = macros.filter_map(|(name, definition)| Some((name, definition?)));
        macros
            .filter(|(name, definition)| is_overridden(format!("{name}{definition}").as_bytes()))
            .collect()
    }
}

impl Profile {
    /// A filter of the names of all these profiles.
    fn joint_filter<'a>(profiles: impl Iterator<Item = &'a Self>) -> [u64; filter::WORDS] {
        let mut all = [0; _];
        for profile in profiles {
            all.iter_mut().zip(&*profile.filter).for_each(|(word, more)| *word |= more);
        }
        all
    }

    pub(crate) fn collision(&self, definition: &Definition<'_>, language: &str) -> Collision {
        let value = definition.parameters.is_none().then_some(definition.value);
        let usages = self.usages(definition.name, value, language);
        if usages == 0 {
            return Collision::default();
        }
        let is = |usage: Usage| usages >> usage as u8 & 1 == 1;
        let breaks_header = match value {
            Some(value) if value == definition.name => false,
            Some(value) => {
                is(Usage::Needed) || is(Usage::Declared) && !self.is_free(value, language)
            }
            None => is(Usage::Called),
        };
        let (redefines, is_overridden) = (is(Usage::Predefined), is(Usage::Overridden));
        Collision { redefines, is_overridden, breaks_header }
    }

    /// Whether its compiler warns when a built-in macro is changed. One stands for them all.
    pub(super) fn guards_built_ins(&self, language: &str) -> bool {
        self.usages(b"__LINE__", None, language) >> Usage::Predefined as u8 & 1 == 1
    }

    /// Whether `text` is an identifier that means nothing to the runtime.
    fn is_free(&self, text: &[u8], language: &str) -> bool {
        text.first().is_some_and(|first| !first.is_ascii_digit())
            && identifier_length(text) == text.len()
            && self.usages(text, None, language) == 0
    }

    /// One bit for each [`Usage`] of the name, less those for which `value` is listed as harmless.
    fn usages(&self, name: &[u8], value: Option<&[u8]>, language: &str) -> u8 {
        if !Bits::of(name).are_in(&self.filter) {
            return 0;
        }
        let (mut used, mut harmless) = (0, 0);
        for names in self.names.iter() {
            if !names.languages.is_empty() && names.languages.iter().all(|one| &**one != language) {
                continue;
            }
            let bits = names.are.iter().fold(0, |bits, &usage| bits | 1 << usage as u8);
            for rest in entries(&names.list, name) {
                used |= bits;
                harmless |=
                    if value.is_some() && rest.strip_prefix(b"=") == value { bits } else { 0 };
            }
        }
        used & !harmless
    }

    /// Whether its compiler has a warning of this name.
    pub(super) fn has_warning(&self, name: &[u8]) -> bool {
        entries(&self.warnings, name).any(<[u8]>::is_empty)
    }
}

/// For each entry of a list that is `name` or `name=VALUE`, what follows the name.
fn entries<'a>(list: &'a str, name: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let list = list.as_bytes();
    let starts = memchr::memmem::find_iter(list, name);
    let starts = starts.filter(|&at| at == 0 || list[at - 1].is_ascii_whitespace());
    let rests =
        starts.filter_map(|at| list[at + name.len()..].split(u8::is_ascii_whitespace).next());
    rests.filter(|rest| matches!(rest, [] | [b'=', ..]))
}
