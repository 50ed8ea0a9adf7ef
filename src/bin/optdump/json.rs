//! The JSON forms of the library's types.

use clopts::engine::{Diagnostics, Origin, Setting, Span};
use clopts::{Bucket, Difference, Error, Macro, Options, Preprocessor, Subject, Value};
use serde_json::{Map, Value as Json, json};

pub fn value(value: Option<Value<'_>>) -> Json {
    match value {
        None => Json::Null,
        Some(Value::Bool(on)) => on.into(),
        Some(Value::Int(number)) => number.into(),
        Some(Value::Triple(sizes)) => json!(sizes),
        Some(text) => text.into_text().into(),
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
    json!({"ok": false, "cl_error": error.cl_error(), "diagnostics": diagnostics(error.diagnostics())})
}

/// The start of every accepted report: each value, and the origins of those that were set.
pub fn settings<'a>(
    settings: impl Iterator<Item = Setting<'a>>,
    layer_name: impl Fn(Span) -> Option<&'a str>,
) -> Json {
    let (mut values, mut origins) = (Map::with_capacity(160), Map::new());
    for Setting { option, value: final_value, origin, .. } in settings {
        values.insert(option.name.into(), value(final_value));
        let origin = match origin {
            Origin::Default => continue,
            Origin::Given(span) => {
                json!({"start": span.start, "end": span.end, "layer": layer_name(span)})
            }
            Origin::Implied(cause) => json!({"implied_by": cause.name}),
        };
        origins.insert(option.name.into(), origin);
    }
    // `json!` would copy what it is given.
    Json::from_iter([
        ("ok", true.into()),
        ("values", Json::from(values)),
        ("origins", origins.into()),
    ])
}

pub fn acceptance(options: &Options<'_>) -> Json {
    let bucket = |&bucket: &Bucket| {
        (bucket.name(), options.bucket(bucket).map(String::from).collect::<Json>())
    };
    let mut report = settings(options.settings(), |span| options.layer_name(span));
    report["buckets"] = Bucket::ALL.iter().map(bucket).collect();
    report["language"] = options.language().name().into();
    report["preprocessor"] = preprocessor(options.preprocessor());
    report["canonical"] = options.canonical().ok().into();
    report["key"] = options.key().ok().map(|key| key.to_string()).into();
    report["help"] = options.help().map(|help| help.to_string()).into();
    report["diagnostics"] = diagnostics(&options.warnings());
    report
}

/// A function-like macro is listed with its parameters, and an undefined one as null.
fn preprocessor(Preprocessor { macros, directories, .. }: Preprocessor) -> Json {
    let entry = |(name, definition): (String, Option<Macro>)| match definition {
        Some(Macro { parameters, body }) => (name + &parameters, body.into()),
        None => (name, Json::Null),
    };
    Json::from_iter([
        ("macros", macros.into_iter().map(entry).collect::<Json>()),
        ("directories", directories.into()),
    ])
}

pub fn differences(differences: &[Difference], [left, right]: [&str; 2]) -> Json {
    let list = differences.iter().map(|difference| {
        let (kind, name) = match &difference.subject {
            Subject::Setting(option) => ("setting", Some(option.name())),
            Subject::Macro(name) => ("macro", Some(name.as_str())),
            Subject::Directories => ("directories", None),
            Subject::Arguments(bucket) => ("arguments", Some(bucket.name())),
            Subject::Unknown => ("unknown", None),
        };
        json!({"kind": kind, "name": name, left: difference.left, right: difference.right})
    });
    list.collect()
}
