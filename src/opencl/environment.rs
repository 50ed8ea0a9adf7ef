//! The environment variables that add options.

use std::env;

use super::{Error, Parser, Stage};
use crate::engine::Diagnostics;
use crate::engine::input::Layer;

impl Layer {
    /// The layers that the environment adds, for [`Parser::parse_layers`].
    ///
    /// These are `AMD_OCL_BUILD_OPTIONS` and then `AMD_OCL_BUILD_OPTIONS_APPEND`, or at link
    /// `AMD_OCL_LINK_OPTIONS` and then `AMD_OCL_LINK_OPTIONS_APPEND`. Nothing else reads them.
    pub fn from_environment(stage: Stage) -> Result<Vec<Self>, Error> {
        let names = match stage {
            Stage::Build | Stage::Compile => {
                ["AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"]
            }
            Stage::Link => ["AMD_OCL_LINK_OPTIONS", "AMD_OCL_LINK_OPTIONS_APPEND"],
        };
        let mut layers = Vec::new();
        for name in names {
            let value = env::var_os(name).unwrap_or_default();
            let text = str::from_utf8(value.as_encoded_bytes()).map_err(|error| {
                Parser::new().stage(stage).refuse(Diagnostics::not_utf8(error, Some(name)))
            })?;
            if !text.trim_ascii().is_empty() {
                layers.push(Self { name: name.into(), text: text.into() });
            }
        }
        Ok(layers)
    }
}
