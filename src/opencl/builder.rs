//! The ends of the generated builder.

use std::fmt::Display;

use super::{Builder, Error, Parser, Stage};

impl Builder {
    /// Defines the macro `name` as `value`.
    pub fn define_as(&mut self, name: &str, value: impl Display) -> &mut Self {
        self.define(&format!("{name}={value}"))
    }

    /// Checks the options for a stage and writes them in canonical form, quoted as needed.
    ///
    /// ```
    /// use clopts::{Builder, ClStd, Stage};
    ///
    /// let text = Builder::new().include("my dir").define_as("N", 4).cl_std(ClStd::Cl30).build(Stage::Build);
    /// assert_eq!(text.unwrap(), r#"-cl-std=CL3.0 -I "my dir" -D N=4"#);
    /// ```
    pub fn build(&self, stage: Stage) -> Result<String, Error> {
        let parser = Parser::new().stage(stage).internal(true);
        let written = self.draft.read(|words| parser.parse_words(words)?.canonical());
        written.map_err(|diagnostics| parser.refuse(diagnostics))?
    }
}
