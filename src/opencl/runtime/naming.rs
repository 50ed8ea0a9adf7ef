//! The names of runtimes: `NAME`, `NAME:VERSION` and `FILE.ron`.

use std::fmt;
use std::str::FromStr;

use super::Runtime;
use super::profile::release;
use crate::Version;
use crate::engine::{Quoted, suggest};

const OPENCL_VERSIONS: [(u8, u8); 8] =
    [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1)];

impl Runtime {
    /// The shipped profile of this name.
    pub(super) fn shipped(text: &str) -> Option<Self> {
        let (name, version) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        match (name, version) {
            ("khronos", Some(version)) => Version::parse(version)
                .filter(|version| OPENCL_VERSIONS.contains(&(version.major, version.minor)))
                .map(Self::Khronos),
            (_, Some(version)) if release::within(version) != version => None,
            _ => Self::releases_of(name).find(|one| version.is_none_or(|text| one.covers(text))),
        }
    }

    /// The shipped profiles of one runtime, from the newest.
    fn releases_of(name: &str) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |runtime| &*runtime.profile().name == name)
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Khronos(version) if !Self::ALL.contains(self) => {
                f.pad(&format!("khronos:{version}"))
            }
            _ => f.pad(&self.known().label),
        }
    }
}

impl FromStr for Runtime {
    type Err = UnknownRuntime;

    fn from_str(name: &str) -> Result<Self, UnknownRuntime> {
        if let Some(runtime) = Self::shipped(name) {
            return Ok(runtime);
        }
        #[cfg(feature = "profiles")]
        if let Some(runtime) = super::loaded::named(name) {
            return Ok(runtime);
        }
        if !name.to_ascii_lowercase().ends_with(".ron") {
            return Err(UnknownRuntime(why_unknown(name)));
        }
        #[cfg(feature = "profiles")]
        let loaded = Self::from_profile_file(name);
        #[cfg(not(feature = "profiles"))]
        let loaded = Err("clopts was built without its `profiles` feature");
        loaded.map_err(|why| {
            UnknownRuntime(format!("cannot use the profile {}: {why}", Quoted(name)))
        })
    }
}

fn why_unknown(text: &str) -> String {
    let name = text.split(':').next().unwrap_or(text);
    let versions: Vec<_> = Runtime::releases_of(name).map(Runtime::version).collect();
    if name == "khronos" {
        return format!("{} is not khronos:VERSION, from 1.0 to 3.1", Quoted(text));
    } else if !versions.is_empty() {
        return format!(
            "no profile covers {}; {name} was measured at {}, and `optdump learn` measures others",
            Quoted(text),
            versions.join(" and "),
        );
    }
    let names = Runtime::ALL.iter().map(|runtime| &*runtime.known().label);
    let list = names.clone().collect::<Vec<_>>().join(", ");
    let nearest =
        suggest::nearest(text, names).map(|near| format!("; {}", suggest::did_you_mean(near)));
    let text = Quoted(text);
    format!(
        "{text} is not one of {list}, khronos:VERSION or FILE.ron{}",
        nearest.unwrap_or_default()
    )
}

/// Why a name gives no [`Runtime`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRuntime(String);

impl fmt::Display for UnknownRuntime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UnknownRuntime {}
