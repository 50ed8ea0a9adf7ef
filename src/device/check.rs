//! Checks options against what a device has.

use super::Device;
use crate::engine::problem::{Problem, Problems};
use crate::engine::{Code, Severity, Value};
use crate::{ClStd, Error, OptionId, Options};

impl Device {
    /// Refuses a language above the device's version, and options whose extension it lacks.
    pub fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        let parsed = options.parsed();
        let mut errors = Problems::default();
        errors.extend(options.given().filter_map(|option| {
            let message = self
                .missing_extension(options, option)
                .or_else(|| self.too_new(options, option))?;
            Some(Problem::new(Code::Unsupported, parsed.span(option.row()), message))
        }));
        if errors.is_empty() {
            return Ok(());
        }
        Err(options.parser.refuse(errors.report(Severity::Error, &parsed.input)))
    }

    fn missing_extension(&self, options: &Options<'_>, option: OptionId) -> Option<String> {
        let info = option.info();
        let chosen = |name| options.value(option) == Some(Value::Choice(name));
        let choice = info.kind.choices().iter().find(|choice| chosen(choice.name));
        let extension = info.extension.or(choice.and_then(|choice| choice.extension))?;
        let value =
            choice.map(|choice| format!("{}{}", info.separator(), choice.name)).unwrap_or_default();
        (!self.has(extension))
            .then(|| format!("`{option}{value}` needs {extension}, which the device lacks"))
    }

    fn too_new(&self, options: &Options<'_>, option: OptionId) -> Option<String> {
        let (language, version) = (options.cl_std(), self.version);
        (option == OptionId::ClStd && language.version() > version).then(|| {
            format!("{language} needs OpenCL {}, but the device has {version}", language.version())
        })
    }

    /// The language without `-cl-std`: the highest OpenCL C 1.x that the device has.
    pub(super) fn default_language(&self) -> ClStd {
        let fits = |language: &ClStd| language.version() <= self.version;
        [ClStd::Cl12, ClStd::Cl11].into_iter().find(fits).unwrap_or(ClStd::Cl10)
    }
}
