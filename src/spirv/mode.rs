//! What the translator is asked to do, and where its output goes.

use super::Options;

/// The translator's job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    /// LLVM bitcode to SPIR-V.
    ToSpirv,
    /// SPIR-V to LLVM bitcode.
    ToLlvm,
    /// LLVM bitcode to bitcode that SPIR-V can express.
    Regularize,
    /// Binary SPIR-V to text.
    ToText,
    /// Text to binary SPIR-V.
    ToBinary,
    /// Print facts about a module, or the translator's version.
    Report,
}

impl Options<'_> {
    /// The job that the options choose.
    pub fn mode(&self) -> Mode {
        let modes = [
            (self.version(), Mode::Report),
            (self.to_text(), Mode::ToText),
            (self.to_binary(), Mode::ToBinary),
            (self.reverse(), Mode::ToLlvm),
            (self.regularize(), Mode::Regularize),
            (self.spec_const_info() || self.print_report(), Mode::Report),
        ];
        modes.into_iter().find(|(chosen, _)| *chosen).map_or(Mode::ToSpirv, |(_, mode)| mode)
    }

    /// The file that is written, with `-` for standard output; `None` for a report.
    ///
    /// Without `-o`, it is the input with another extension. As in the translator, the extension
    /// starts at the last dot of the whole path, so `./kernel` gives `.spv`.
    pub fn output_name(&self) -> Option<String> {
        let extension = match self.mode() {
            Mode::Report => return None,
            Mode::ToSpirv if self.text_format() => ".spt",
            Mode::ToText => ".spt",
            Mode::ToSpirv | Mode::ToBinary => ".spv",
            Mode::ToLlvm => ".bc",
            Mode::Regularize => ".regularized.bc",
        };
        let input = self.input();
        Some(match self.output().filter(|name| !name.is_empty()) {
            Some(name) => name.into_owned(),
            None if input == "-" => "-".into(),
            None => {
                format!("{}{extension}", input.rsplit_once('.').map_or(&*input, |(stem, _)| stem))
            }
        })
    }
}
