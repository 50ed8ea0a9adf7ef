//! Compares the releases of a runtime.

use super::Profile;

/// The first dotted number in `text`: `Oclgrind 21.10-3` gives `21.10`.
pub(crate) fn within(text: &str) -> &str {
    let from_digit = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    let mut pieces = from_digit.split(|c: char| !c.is_ascii_digit() && c != '.');
    pieces.next().unwrap_or_default().trim_end_matches('.')
}

/// The parts of a release, which compare in the order of releases.
pub(crate) fn numbers(text: &str) -> impl Iterator<Item = u64> + Clone {
    within(text).split('.').map_while(|part| part.parse().ok())
}

impl Profile {
    /// Whether the profile stands for this release. Parts that either side leaves out do not count.
    pub(crate) fn covers(&self, release: &str) -> bool {
        let compare = |bound: &str| {
            let mut parts = numbers(release).zip(numbers(bound)).map(|(a, b)| a.cmp(&b));
            parts.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        };
        numbers(release).next().is_some()
            && compare(&self.covers.0).is_ge()
            && compare(&self.covers.1).is_le()
    }
}
