//! The device file that the conformance suite writes.

use std::collections::BTreeSet;

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while1};
use nom::character::complete::{char, space0};
use nom::combinator::{eof, rest, verify};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Offset, Parser};

use crate::Version;
use crate::engine::escape::Quoted;
use crate::engine::input::{Input, MAX_INPUT_BYTES, Span};
use crate::engine::problem::{Problem, Problems};
use crate::engine::{Code, Diagnostics, Severity};

/// What a device reports about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// `CL_DEVICE_NAME`; empty if the file has none.
    pub name: String,
    /// The OpenCL version in `CL_DEVICE_VERSION`.
    pub version: Version,
    /// `CL_DEVICE_ADDRESS_BITS`: 32 or 64.
    pub address_bits: u32,
    /// `CL_DEVICE_IMAGE_SUPPORT`. Older suites leave the key out, and then it counts as set.
    pub image_support: bool,
    /// `CL_DEVICE_EXTENSIONS`.
    pub extensions: BTreeSet<String>,
    /// The highest version of SPIR-V in `CL_DEVICE_IL_VERSION`.
    pub spirv_version: Option<Version>,
    /// `CL_DEVICE_OPENCL_C_FEATURES`, which the suite does not write but a user may add.
    pub features: BTreeSet<String>,
}

const NAME: &str = "CL_DEVICE_NAME";
const VERSION: &str = "CL_DEVICE_VERSION";
const ADDRESS_BITS: &str = "CL_DEVICE_ADDRESS_BITS";
const IMAGE_SUPPORT: &str = "CL_DEVICE_IMAGE_SUPPORT";
const EXTENSIONS: &str = "CL_DEVICE_EXTENSIONS";
const IL_VERSION: &str = "CL_DEVICE_IL_VERSION";
const FEATURES: &str = "CL_DEVICE_OPENCL_C_FEATURES";

const KEYS: [&str; 7] =
    [NAME, VERSION, ADDRESS_BITS, IMAGE_SUPPORT, EXTENSIONS, IL_VERSION, FEATURES];

impl Device {
    /// Reads `KEY=VALUE` lines, with optional quotes and `#` comments. Unknown keys are skipped.
    pub fn parse(text: &str) -> Result<Self, Diagnostics> {
        if text.len() > MAX_INPUT_BYTES {
            return Err(Diagnostics::too_long());
        }
        let mut file = File {
            text,
            values: [None; KEYS.len()],
            damaged: Default::default(),
            errors: Problems::default(),
        };
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim_ascii) {
            if !(line.is_empty() || line.starts_with('#') || file.errors.is_full()) {
                file.add(line);
            }
        }
        let valid = file.device().filter(|_| file.errors.is_empty());
        valid.ok_or_else(|| file.errors.report(Severity::Error, &Input::text(text)))
    }

    /// Whether it lists this extension.
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }
}

struct File<'a> {
    text: &'a str,
    values: [Option<&'a str>; KEYS.len()],
    /// The keys whose line was wrong, so that they are not reported as missing too.
    damaged: [bool; KEYS.len()],
    errors: Problems,
}

impl<'a> File<'a> {
    /// Reports `culprit`, which is a slice of the file.
    fn error(&mut self, culprit: &str, code: Code, message: impl FnOnce() -> String) {
        let start = self.text.offset(culprit);
        self.errors.extend(std::iter::once_with(|| {
            let line = 1 + self.text[..start].matches('\n').count();
            let span = Span { layer: 0, start, end: start + culprit.len() };
            Problem::new(code, span, format!("line {line}: {}", message()))
        }));
    }

    fn add(&mut self, line: &'a str) {
        let expected = || "expected KEY=VALUE, with any quotes round the whole value".into();
        let Ok((rest, key)) = key(line) else {
            return self.error(line, Code::InvalidValue, expected);
        };
        let Some(index) = KEYS.iter().position(|known| known.eq_ignore_ascii_case(key)) else {
            return;
        };
        let Ok((_, value)) = value(rest) else {
            self.damaged[index] = true;
            return self.error(line, Code::InvalidValue, expected);
        };
        if self.values[index].replace(value).is_some_and(|earlier| earlier != value) {
            self.error(line, Code::Conflict, || format!("{key} was given another value before"));
        }
    }

    fn value(&self, key: &str) -> Option<&'a str> {
        self.values[index_of(key)]
    }

    fn required(&mut self, key: &str) -> Option<&'a str> {
        if self.value(key).is_none() && !self.damaged[index_of(key)] {
            let message = format!("the device file has no {key}");
            self.errors.push(Problem::new(Code::MissingValue, Span::default(), message));
        }
        self.value(key)
    }

    fn convert<T>(
        &mut self,
        text: &'a str,
        expected: &str,
        read: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let value = read(text);
        if value.is_none() {
            self.error(text, Code::InvalidValue, || format!("{} is not {expected}", Quoted(text)));
        }
        value
    }

    fn list<T: Ord>(
        &mut self,
        text: Option<&'a str>,
        expected: &str,
        read: fn(&str) -> Option<T>,
    ) -> BTreeSet<T> {
        let words = text.unwrap_or_default().split_ascii_whitespace();
        words.filter_map(|word| self.convert(word, expected, read)).collect()
    }

    fn device(&mut self) -> Option<Device> {
        let [version, bits, extensions] =
            [VERSION, ADDRESS_BITS, EXTENSIONS].map(|key| self.required(key));
        let version = version
            .and_then(|text| self.convert(text, "a version such as `OpenCL 3.0`", opencl_version));
        let bits = bits.and_then(|text| self.convert(text, "32 or 64", address_bits));
        let images =
            self.value(IMAGE_SUPPORT).and_then(|text| self.convert(text, "0 or 1", boolean));
        let extensions = self.list(extensions, "the name of an extension", identifier);
        let features = self.list(self.value(FEATURES), "the name of a feature", identifier);
        let versions =
            self.list(self.value(IL_VERSION), "an IL version such as `SPIR-V_1.2`", il_version);
        Some(Device {
            name: self.value(NAME).unwrap_or_default().into(),
            version: version?,
            address_bits: bits?,
            image_support: images.unwrap_or(true),
            extensions,
            spirv_version: versions.into_iter().flatten().max(),
            features,
        })
    }
}

fn index_of(key: &str) -> usize {
    KEYS.iter().position(|known| *known == key).expect("one of the constants above")
}

fn key(line: &str) -> IResult<&str, &str, ()> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    terminated(name, (space0, char('='), space0)).parse(line)
}

fn value(text: &str) -> IResult<&str, &str, ()> {
    let quoted = |quote| delimited(char(quote), take_till(move |c| c == quote), char(quote));
    let bare = verify(take_till(|c| c == '#'), |text: &str| {
        !text.starts_with('\'') && !text.contains('"')
    });
    let value = alt((quoted('"'), quoted('\''), bare)).map(str::trim_ascii);
    let comment = (space0, alt((eof, verify(rest, |text: &str| text.starts_with('#')))));
    terminated(value, comment).parse(text)
}

fn opencl_version(text: &str) -> Option<Version> {
    let number = text.strip_prefix("OpenCL")?.split_ascii_whitespace().next()?;
    Version::parse(number).filter(|version| version.major > 0 && version.minor < 10)
}

fn address_bits(text: &str) -> Option<u32> {
    text.parse().ok().filter(|bits| matches!(bits, 32 | 64))
}

fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().trim_start_matches("cl_") {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

/// A name becomes a macro and an item of a comma-separated list, so it must be plain.
fn identifier(word: &str) -> Option<String> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_plain && !word.starts_with(|c: char| c.is_ascii_digit())).then(|| word.into())
}

/// The version, if the intermediate language is SPIR-V.
fn il_version(word: &str) -> Option<Option<Version>> {
    let (language, number) = word.rsplit_once('_')?;
    let version = Version::parse(number)?;
    Some((language == "SPIR-V").then_some(version))
}
