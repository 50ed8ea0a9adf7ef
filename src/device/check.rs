//! Checks options against a device's OpenCL version, languages and extensions.

use super::Device;
use crate::engine::occurrence;
use crate::engine::{Code, Severity, Value};
use crate::engine::{Problem, Problems};
use crate::{ClStd, Error, OptionId, Options, Version};

impl Device {
    /// Refuses the options that the device is not required to support: a language that it lacks,
    /// and options that need a later OpenCL version or an extension that it lacks.
    pub fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        self.check_for(options, true)
    }

    /// As [`check`](Self::check), for compiling ahead of time. `-cl-std` then needs no extension,
    /// since the device never sees the source.
    pub(crate) fn check_offline(&self, options: &Options<'_>) -> Result<(), Error> {
        self.check_for(options, false)
    }

    fn check_for(&self, options: &Options<'_>, reads_source: bool) -> Result<(), Error> {
        let parsed = options.parsed();
        let mut errors = Problems::default();
        errors.extend(options.given().filter_map(|option| {
            let message = self
                .missing_extension(options, option)
                .filter(|_| reads_source || option != OptionId::ClStd)
                .or_else(|| self.too_new(options, option))?;
            Some(Problem::new(Code::Unsupported, occurrence::span(parsed, option.row()), message))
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
        if option != OptionId::ClStd {
            // An option that cannot change a kernel's results does no harm on an older device.
            let info = option.info();
            let since = info.since.filter(|_| info.droppable.is_none()).and_then(Version::parse)?;
            return (version < since)
                .then(|| format!("`{option}` needs OpenCL {since}, but the device has {version}"));
        }
        if language.version() > version {
            let needed = language.version();
            return Some(format!("{language} needs OpenCL {needed}, but the device has {version}"));
        }
        (!self.takes(language)).then(|| {
            let listed: Vec<_> = self.languages.iter().map(Version::to_string).collect();
            format!("the device lacks {language}: it lists OpenCL C {}", listed.join(", "))
        })
    }

    /// Whether the device has this language. An OpenCL 3.0 device need not have OpenCL C 2.0, so
    /// the device's list of languages is checked too, if it is known.
    pub fn takes(&self, language: ClStd) -> bool {
        // Every device has the versions below its highest 1.x, and C++ is not in the list.
        let is_optional = matches!(language, ClStd::Cl20 | ClStd::Cl30 | ClStd::Cl31);
        let is_unlisted =
            !self.languages.is_empty() && !self.languages.contains(&language.version());
        language.version() <= self.version && !(is_optional && is_unlisted)
    }

    /// The language without `-cl-std`: the highest OpenCL C 1.x that the device has.
    pub(crate) fn default_language(&self) -> ClStd {
        let fits = |language: &ClStd| self.takes(*language);
        [ClStd::Cl12, ClStd::Cl11].into_iter().find(fits).unwrap_or(ClStd::Cl10)
    }
}
