//! Reads a device file, which describes a device that need not be installed. It holds `KEY=VALUE`
//! lines, as the OpenCL conformance suite writes them, or the output of clinfo.

use std::collections::BTreeSet;

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while1};
use nom::character::complete::{char, space0};
use nom::combinator::{eof, rest, verify};
use nom::sequence::{delimited, terminated};
use nom::{IResult, Offset, Parser};

use super::{Device, clinfo};
use crate::Version;
use crate::engine::escape::Quoted;
use crate::engine::{Code, Diagnostics, Severity};
use crate::engine::{Input, MAX_INPUT_BYTES, Span};
use crate::engine::{Problem, Problems};

const NAME: &str = "CL_DEVICE_NAME";
const VERSION: &str = "CL_DEVICE_VERSION";
const ADDRESS_BITS: &str = "CL_DEVICE_ADDRESS_BITS";
const IMAGE_SUPPORT: &str = "CL_DEVICE_IMAGE_SUPPORT";
const EXTENSIONS: &str = "CL_DEVICE_EXTENSIONS";
const IL_VERSION: &str = "CL_DEVICE_IL_VERSION";
const FEATURES: &str = "CL_DEVICE_OPENCL_C_FEATURES";
const LANGUAGES: &str = "CL_DEVICE_OPENCL_C_ALL_VERSIONS";
const SUB_GROUPS: &str = "CL_DEVICE_MAX_NUM_SUB_GROUPS";

const KEYS: [&str; 9] = [
    NAME,
    VERSION,
    ADDRESS_BITS,
    IMAGE_SUPPORT,
    EXTENSIONS,
    IL_VERSION,
    FEATURES,
    LANGUAGES,
    SUB_GROUPS,
];

impl Device {
    /// Reads `KEY=VALUE` lines, with optional quotes and `#` comments, or what `clinfo --raw` or
    /// `clinfo --json` prints for one device. Unknown keys are skipped.
    pub fn parse(text: &str) -> Result<Self, Diagnostics> {
        if text.len() > MAX_INPUT_BYTES {
            return Err(Diagnostics::too_long());
        }
        let content = text.trim_start_matches('\u{feff}').trim_ascii();
        if content.starts_with('{') {
            let devices = clinfo::json_devices(content)
                .map_err(|error| refusal(format!("this is not clinfo's JSON: {error}")))?;
            return only_device(None, &devices);
        }
        if let Some(devices) = clinfo::raw_devices(content) {
            return only_device(Some(text), &devices);
        }
        if content.starts_with("Number of platforms") {
            return Err(refusal("this is clinfo's output for people; run `clinfo --raw`".into()));
        }
        let mut file = File { text: Some(text), ..File::default() };
        for line in content.split(['\n', '\r']).map(str::trim_ascii) {
            if !(line.is_empty() || line.starts_with('#') || file.errors.is_full()) {
                file.add(line);
            }
        }
        file.finish()
    }
}

/// The one device that clinfo lists. Several are accepted if their properties are the same.
fn only_device<'a>(
    text: Option<&'a str>,
    listed: &'a [Vec<clinfo::Property<impl AsRef<str>>>],
) -> Result<Device, Diagnostics> {
    let mut devices = listed.iter().map(|properties| {
        let value = |wanted| properties.iter().find(|(key, _)| key.as_ref() == wanted);
        let values = KEYS.map(|key| Some(value(key)?.1.as_ref()));
        File { text, values, ..File::default() }.finish()
    });
    let first =
        devices.next().ok_or_else(|| refusal("clinfo's output lists no device".into()))??;
    match devices.find(|device| device.as_ref() != Ok(&first)).transpose()? {
        None => Ok(first),
        Some(other) => Err(refusal(format!(
            "clinfo's output lists different devices, such as {} and {}; \
             choose one with `clinfo --raw -d PLATFORM:DEVICE`, by the numbers of `clinfo -l`",
            Quoted(&first.name),
            Quoted(&other.name),
        ))),
    }
}

fn refusal(message: String) -> Diagnostics {
    Problem::new(Code::InvalidValue, Span::default(), message).report(&Input::text(""))
}

#[derive(Default)]
struct File<'a> {
    /// The text that the values are slices of. `None` for JSON, whose errors have no position.
    text: Option<&'a str>,
    values: [Option<&'a str>; KEYS.len()],
    /// The keys whose line was wrong, so that they are not reported as missing too.
    damaged: [bool; KEYS.len()],
    errors: Problems,
}

impl<'a> File<'a> {
    /// Reports `culprit`, which is a slice of the file.
    fn error(&mut self, culprit: &str, code: Code, message: impl FnOnce() -> String) {
        self.errors.extend(std::iter::once_with(|| {
            let Some(text) = self.text else {
                return Problem::new(code, Span::default(), message());
            };
            let start = text.offset(culprit);
            let line = 1 + text[..start].matches('\n').count();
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

    fn finish(mut self) -> Result<Device, Diagnostics> {
        let valid = self.device().filter(|_| self.errors.is_empty());
        let input = Input::text(self.text.unwrap_or_default());
        valid.ok_or_else(|| self.errors.report(Severity::Error, &input))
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
        let features = self.list(self.value(FEATURES), "the name of a feature", feature);
        let languages = self.value(LANGUAGES).filter(|text| !text.is_empty());
        let languages = languages.and_then(|text| {
            self.convert(text, "a list of versions such as `1.2 3.0`", languages_in)
        });
        let sub_groups = self.value(SUB_GROUPS).filter(|text| !text.is_empty());
        let sub_groups = sub_groups
            .and_then(|text| self.convert(text, "a number", |text| text.parse::<u32>().ok()));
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
            lists_features: self.value(FEATURES).is_some(),
            languages: languages.unwrap_or_default(),
            sub_groups: sub_groups.map(|most| most > 0),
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

/// The word, if it is a C identifier. The name of an extension or feature must be one, because it
/// becomes a macro and an item of clang's comma-separated `-cl-ext` list.
pub(super) fn identifier(word: &str) -> Option<String> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_plain && word.starts_with(|c: char| !c.is_ascii_digit())).then(|| word.into())
}

/// The version, if the intermediate language is SPIR-V.
fn il_version(word: &str) -> Option<Option<Version>> {
    let (language, number) = word.rsplit_once('_')?;
    let version = Version::parse(number)?;
    Some((language == "SPIR-V").then_some(version))
}

/// A feature's name, without the version that clinfo puts after it.
fn feature(word: &str) -> Option<String> {
    identifier(word.split_once(":0x").map_or(word, |(name, _)| name))
}

/// The versions in a list such as `1.2 3.0`, `CL1.2 CL3.0` or clinfo's `OpenCL C:0x402000`.
fn languages_in(text: &str) -> Option<BTreeSet<Version>> {
    let version = |word: &str| match word.split_once("0x") {
        // OpenCL packs a version into 10, 10 and 12 bits.
        Some((_, digits)) => {
            let packed = u32::from_str_radix(digits, 16).ok()?;
            Some(Version::new(
                (packed >> 22).try_into().ok()?,
                (packed >> 12 & 0x3FF).try_into().ok()?,
            ))
        }
        None => {
            let mut numbers = word.trim_start_matches(|c: char| !c.is_ascii_digit()).split('.');
            Some(Version::new(numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
        }
    };
    Some(text.split([' ', '\t', ',']).filter_map(version).collect())
        .filter(|all: &BTreeSet<_>| !all.is_empty())
}
