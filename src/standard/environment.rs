//! The environment variables that add options.

use std::env;

use super::{Error, Stage};
use crate::engine::Layer;

impl Layer {
    /// The layers that the environment adds, for `Parser::parse_layers`.
    ///
    /// These are `AMD_OCL_BUILD_OPTIONS` and then `AMD_OCL_BUILD_OPTIONS_APPEND`, or at link
    /// `AMD_OCL_LINK_OPTIONS` and then `AMD_OCL_LINK_OPTIONS_APPEND`. Nothing else reads them.
    ///
    /// # Errors
    ///
    /// None today: a variable may hold any bytes.
    pub fn from_environment(stage: Stage) -> Result<Vec<Self>, Error> {
        let names = match stage {
            Stage::Build | Stage::Compile => {
                ["AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"]
            }
            Stage::Link => ["AMD_OCL_LINK_OPTIONS", "AMD_OCL_LINK_OPTIONS_APPEND"],
        };
        let layer = |name: &str| {
            let text = env::var_os(name)?.into_encoded_bytes();
            (!text.trim_ascii().is_empty()).then(|| Self { name: name.into(), text: text.into() })
        };
        Ok(names.into_iter().filter_map(layer).collect())
    }
}
