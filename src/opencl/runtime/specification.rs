//! What depends on the version of the specification. `khronos.ron` has the rest.

use crate::engine::Token;
use crate::{ClStd, OptionId, Stage, Version};

const LINKING: Version = Version::new(1, 2);

/// From this version, a device may lack OpenCL C 2.0.
const OPTIONAL_FEATURES: Version = Version::new(3, 0);

/// Why a conformant runtime of this version need not take a standard option.
pub(super) fn objection(version: Version, stage: Stage, token: &Token<'_>) -> Option<String> {
    let option = OptionId::of_row(token.row()?);
    let language = token.value.filter(|_| option == OptionId::ClStd).and_then(|value| {
        value.inspect(|name| str::from_utf8(name).ok()?.parse::<ClStd>().ok()).flatten()
    });
    let needed = [
        option.info().since.and_then(Version::parse),
        language.map(ClStd::version),
        (stage == Stage::Link).then_some(LINKING),
    ];
    match needed.into_iter().max().flatten() {
        Some(needed) if needed > version => Some(format!("it needs OpenCL {needed}")),
        _ => (language == Some(ClStd::Cl20) && version >= OPTIONAL_FEATURES)
            .then(|| format!("an OpenCL {version} device need not have OpenCL C 2.0")),
    }
}
