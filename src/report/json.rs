//! The JSON forms of the library's types.

use crate::engine::{AsBytes, Diagnostics, Escaped, Origin, Setting, Span};
use crate::{Bucket, Difference, Error, Macro, Options, Preprocessor, Subject, Value};
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

/// A string, or for text that is not UTF-8, an object with its bytes in hexadecimal.
pub fn text(text: impl AsBytes) -> Json {
    let bytes = text.text_bytes();
    let hex =
        |_| json!({"bytes": bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()});
    str::from_utf8(bytes).map_or_else(hex, Json::from)
}

pub fn value(value: Option<Value<'_>>) -> Json {
    match value {
        None => Json::Null,
        Some(Value::Bool(on)) => on.into(),
        Some(Value::Int(number)) => number.into(),
        Some(Value::Triple(sizes)) => json!(sizes),
        Some(other) => text(other.into_bytes()),
    }
}

pub fn diagnostics(diagnostics: &Diagnostics) -> Json {
    let list = diagnostics.iter().map(|diagnostic| {
        json!({
            "severity": <&str>::from(diagnostic.severity),
            "code": <&str>::from(diagnostic.code),
            "start": diagnostic.span.start,
            "end": diagnostic.span.end,
            "layer": diagnostic.layer,
            "message": diagnostic.message,
            "help": diagnostic.help,
        })
    });
    list.collect()
}

pub fn refusal(error: &Error) -> Json {
    let list = diagnostics(error.diagnostics());
    json!({"ok": false, "cl_error": error.cl_error(), "diagnostics": list})
}

/// An object that is written from a list, which saves copying and hashing its keys.
struct Object<K, V>(Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Object<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A report, and then the keys of another.
#[derive(Serialize)]
pub struct Joined<A, B> {
    #[serde(flatten)]
    pub first: A,
    #[serde(flatten)]
    pub second: B,
}

/// The start of every accepted report: each value, and the origins of those that were set.
#[derive(Serialize)]
pub struct Settings {
    ok: bool,
    values: Object<&'static str, Json>,
    origins: Object<&'static str, Json>,
}

impl Settings {
    pub fn new<'a>(
        settings: impl Iterator<Item = Setting<'a>>,
        layer_name: impl Fn(Span) -> Option<&'a str>,
    ) -> Self {
        let (mut values, mut origins) = (Vec::with_capacity(160), Vec::new());
        for Setting { option, value: final_value, origin, .. } in settings {
            values.push((option.name, value(final_value)));
            let origin = match origin {
                Origin::Default => continue,
                Origin::Given(span) => {
                    json!({"start": span.start, "end": span.end, "layer": layer_name(span)})
                }
                Origin::Implied(cause) => json!({"implied_by": cause.name}),
            };
            origins.push((option.name, origin));
        }
        Self { ok: true, values: Object(values), origins: Object(origins) }
    }
}

#[derive(Serialize)]
pub struct Acceptance {
    #[serde(flatten)]
    settings: Settings,
    buckets: Object<&'static str, Vec<Json>>,
    language: &'static str,
    preprocessor: MacrosAndDirectories,
    canonical: Option<Json>,
    key: Option<String>,
    help: Option<String>,
    diagnostics: Json,
}

impl Acceptance {
    pub fn new(options: &Options<'_>) -> Self {
        let bucket = |&bucket: &Bucket| {
            (bucket.name(), options.bucket(bucket).map(Vec::from).map(text).collect())
        };
        Self {
            settings: Settings::new(options.settings(), |span| options.layer_name(span)),
            buckets: Object(Bucket::ALL.iter().map(bucket).collect()),
            language: options.language().name(),
            preprocessor: MacrosAndDirectories::new(options.preprocessor()),
            canonical: options.canonical_bytes().ok().map(text),
            key: options.key().ok().map(|key| key.to_string()),
            help: options.help().map(|help| help.to_string()),
            diagnostics: diagnostics(&options.warnings()),
        }
    }
}

#[derive(Serialize)]
struct MacrosAndDirectories {
    macros: Object<String, Option<Json>>,
    directories: Vec<Json>,
}

impl MacrosAndDirectories {
    /// A function-like macro is listed with its parameters, and an undefined one as null.
    fn new(Preprocessor { macros, directories, .. }: Preprocessor) -> Self {
        let entry = |(name, definition): (String, Option<Macro>)| match definition {
            Some(Macro { parameters, body }) => {
                (format!("{name}{}", Escaped(parameters)), Some(text(body)))
            }
            None => (name, None),
        };
        Self {
            macros: Object(macros.into_iter().map(entry).collect()),
            directories: directories.iter().map(text).collect(),
        }
    }
}

pub fn differences(differences: &[Difference], [left, right]: [&str; 2]) -> Json {
    let list = differences.iter().map(|difference| {
        let (kind, name) = match &difference.subject {
            Subject::Setting(option) => ("setting", Some(option.name())),
            Subject::Macro(name) => ("macro", Some(name.as_str())),
            Subject::Directories => ("directories", None),
            Subject::Arguments(bucket) => ("arguments", Some(bucket.name())),
            Subject::Unknown => ("unknown", None),
            Subject::Language => ("language", None),
            Subject::Redefinitions(name) => ("redefinitions", Some(name.as_str())),
            Subject::Order => ("order", None),
        };
        let [ours, theirs] = [&difference.left, &difference.right]
            .map(|side| side.iter().map(text).collect::<Json>());
        json!({"kind": kind, "name": name, left: ours, right: theirs})
    });
    list.collect()
}
