//! The profiles that this process knows: those that are shipped, and those that were loaded.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::Runtime;
use super::pattern::Words;
use super::profile::{Outcome, Profile};
use crate::engine::{Attributes, Kind, bits};
use crate::{OptionId, TABLE};

#[allow(unused_imports, reason = "which of these are used depends on the profiles")]
pub(super) mod shipped {
    use std::borrow::Cow::Borrowed;

    use super::super::profile::{Call::*, Condition::*, DeviceKind::*, Fault::*, Outcome::*};
    use super::super::profile::{List, Names, Profile, Rule, Score, Text, Usage::*};
    use super::{Known, ProfileId, Runtime, Source};
    use crate::Version;
    use crate::engine::quoting::*;

    include!(concat!(env!("OUT_DIR"), "/profiles.rs"));
}

/// A profile that lasts as long as the process.
pub(crate) struct Known {
    /// What messages call the runtime.
    pub label: Cow<'static, str>,
    pub profile: Profile,
    absent_rows: OnceLock<[u64; OptionId::ALL.len().div_ceil(64)]>,
}

impl Known {
    pub(crate) const fn new(label: Cow<'static, str>, profile: Profile) -> Self {
        Self { label, profile, absent_rows: OnceLock::new() }
    }

    /// Makes a runtime of it. The memory is never freed, so that a `Runtime` can be `Copy`.
    #[cfg(feature = "profiles")]
    pub(crate) fn leak(self) -> Runtime {
        Runtime::Other(ProfileId(Source::Loaded(Box::leak(Box::new(self)))))
    }

    /// The rows of the table that the runtime takes in no spelling.
    pub(super) fn absent_rows(&self) -> &[u64] {
        self.absent_rows.get_or_init(|| {
            let taken = self.profile.rules.iter().filter(|rule| rule.outcome <= Outcome::Warns);
            let patterns = taken.flat_map(|rule| &*rule.options);
            let mut present = [0; _];
            let named = patterns.clone().filter_map(|pattern| row_of(pattern));
            named.for_each(|row| bits::insert(&mut present, row));
            // A wider pattern can stand for a standard flag too, as `-W*` does for `-Werror`.
            let is_covered = |option: OptionId| {
                let first = option.name().as_bytes();
                let words = Words { first, second: None, are_paired: false, is_valid: true };
                option.info().owner.is_none()
                    && matches!(option.info().kind, Kind::Flag)
                    && !bits::contains(&present, option.row())
                    && patterns.clone().any(|pattern| words.fit(pattern).is_some())
            };
            let always = [OptionId::Define, OptionId::Include];
            let mut all = present;
            for &option in OptionId::ALL.iter().filter(|&&option| is_covered(option)).chain(&always)
            {
                bits::insert(&mut all, option.row());
            }
            all.map(|word| !word)
        })
    }
}

/// The row that a pattern spells. Clang's `-S` is not the table's `-S`, which takes a value.
pub(crate) fn row_of(pattern: &str) -> Option<crate::engine::Row> {
    let first = pattern.split(' ').next()?.trim_end_matches(['*', '?']);
    let row = TABLE.position(first)?;
    let info = TABLE.option(row);
    let needs_value = !matches!(info.kind, Kind::Flag) && !info.has(Attributes::OPTIONAL);
    (!needs_value || info.spellings().all(|name| name != pattern)).then_some(row)
}

/// Names a profile that has no variant of its own in [`Runtime`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProfileId(Source);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Source {
    Shipped(usize),
    #[cfg(feature = "profiles")]
    Loaded(&'static Known),
}

impl Runtime {
    pub(crate) fn known(self) -> &'static Known {
        let index = match self {
            Self::Other(ProfileId(Source::Shipped(index))) => index,
            #[cfg(feature = "profiles")]
            Self::Other(ProfileId(Source::Loaded(known))) => return known,
            Self::Khronos(_) => Self::MEASURED.len(),
            _ => Self::ALL.iter().position(|&one| one == self).expect("each variant has a profile"),
        };
        &shipped::PROFILES[index]
    }
}

impl PartialEq for Known {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Known {}

impl Hash for Known {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl std::fmt::Debug for Known {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.label.fmt(f)
    }
}
