//! The JSON forms of the library's types.

use serde_json::{Value as Json, json};

use crate::engine::{AsBytes, Diagnostics};
use crate::{Difference, Error, Subject, Value};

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
