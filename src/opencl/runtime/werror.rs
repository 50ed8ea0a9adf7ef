//! Works out, as clang does, which warnings a string turns into errors.

use super::decoded;
use super::profile::Fault;
use crate::OptionId;
use crate::engine::Token;

/// The warnings that a string's own faults earn, under clang's names for them.
const GROUPS: [(Fault, &str); 5] = [
    (Fault::Redefinition, "macro-redefined"),
    (Fault::UnknownWarning, "unknown-warning-option"),
    (Fault::NameRunsIntoValue, "c99-extensions"),
    (Fault::BrokenLiteral, "invalid-pp-token"),
    (Fault::UnicodeSpace, "unicode-whitespace"),
];

#[derive(Clone, Copy, Default)]
struct Group {
    is_off: bool,
    /// What `-Werror=NAME` or `-Wno-error=NAME` said last, which beats a plain `-Werror`.
    is_error: Option<bool>,
}

#[derive(Default)]
pub(crate) struct Werror {
    is_silenced: bool,
    is_on: bool,
    groups: [Group; GROUPS.len()],
}

impl Werror {
    pub(crate) fn of<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Self {
        let mut state = Self::default();
        for token in tokens {
            match (token.row().map(OptionId::of_row), token.value) {
                (Some(OptionId::NoWarnings), _) => state.is_silenced = true,
                (Some(OptionId::WarningsAsErrors), _) => state.is_on = true,
                (Some(OptionId::Warning), Some(name)) => decoded(name, |name| state.take(name)),
                (Some(OptionId::FrontendArg), Some(list)) => decoded(list, |list| {
                    for argument in list.split(|&byte| byte == b',') {
                        state.is_silenced |= argument == b"-w";
                        argument.strip_prefix(b"-W").into_iter().for_each(|name| state.take(name));
                    }
                }),
                _ => {}
            }
        }
        state
    }

    /// Takes what follows `-W`.
    fn take(&mut self, text: &[u8]) {
        let Switch { is_positive, sets_error, name } = Switch::of(text);
        if name.is_empty() {
            self.is_on = is_positive;
        }
        for (group, (_, known)) in self.groups.iter_mut().zip(GROUPS) {
            if name == known.as_bytes() && sets_error {
                group.is_error = Some(is_positive);
                group.is_off &= !is_positive;
            } else if name == known.as_bytes() || name == b"everything" && !sets_error {
                group.is_off = !is_positive;
            }
        }
    }

    /// Whether the warning for a fault, or with `None` any other warning, fails the call.
    pub(crate) fn is_fatal(&self, fault: Option<Fault>) -> bool {
        let position = GROUPS.iter().position(|&(one, _)| Some(one) == fault);
        let group = position.map_or(Group::default(), |at| self.groups[at]);
        !self.is_silenced && !group.is_off && group.is_error.unwrap_or(self.is_on)
    }
}

/// What follows `-W`, taken apart: `[no-][error=]NAME`, or `[no-]error` with no name.
pub(crate) struct Switch<'a> {
    is_positive: bool,
    sets_error: bool,
    pub name: &'a [u8],
}

impl<'a> Switch<'a> {
    pub(crate) fn of(text: &'a [u8]) -> Self {
        let rest = text.strip_prefix(b"no-").unwrap_or(text);
        let name =
            if rest == b"error" { b"" } else { rest.strip_prefix(b"error=").unwrap_or(rest) };
        Self { is_positive: rest.len() == text.len(), sets_error: name.len() < rest.len(), name }
    }
}
