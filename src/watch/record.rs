//! The file that `optdump run --record` writes and `optdump check --lines` reads: one JSON object
//! on each line, for each call.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::Stage;
use crate::report::json;

/// The version of the format that is written. A record without a version is read as version 1.
pub const FORMAT: u32 = 1;

/// One call of `clBuildProgram`, `clCompileProgram` or `clLinkProgram`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Which of the three it was.
    pub stage: Stage,
    /// The options as the program gave them, unless they were NULL.
    pub options: Option<Vec<u8>>,
    /// The options as the runtime got them.
    pub sent: Option<Vec<u8>>,
    /// The OpenCL code, unless the call never ended.
    pub result: Option<i32>,
    /// The name of the platform.
    pub platform: String,
    /// The name of each device.
    pub devices: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(default = "first_format")]
    format: u32,
    stage: String,
    // Named, so that a missing key is an error and not NULL.
    #[serde(deserialize_with = "Option::deserialize")]
    options: Option<Json>,
    sent: Option<Json>,
    result: Option<i32>,
    #[serde(default)]
    platform: String,
    #[serde(default)]
    device: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_devices: Vec<String>,
}

/// Read first, because a later format may give the other keys other types.
#[derive(Deserialize)]
struct Version {
    #[serde(default = "first_format")]
    format: u32,
}

fn first_format() -> u32 {
    1
}

/// The reverse of [`json::text`].
fn bytes_of(text: Json) -> Result<Vec<u8>, BadRecord> {
    let byte = |pair: &[u8]| {
        let digit = |at| char::from(*pair.get(at)?).to_digit(16);
        u8::try_from(digit(0)? * 16 + digit(1)?).ok()
    };
    let bytes = match text {
        Json::String(text) => Some(text.into_bytes()),
        other => {
            other["bytes"].as_str().and_then(|hex| hex.as_bytes().chunks(2).map(byte).collect())
        }
    };
    bytes.ok_or_else(|| {
        BadRecord(
            r#"expected a string, null, or {"bytes": ...} with two hexadecimal digits for each"#
                .into(),
        )
    })
}

impl Record {
    /// Whether a line is meant as a record. No option string starts with a brace.
    pub fn is_record(line: &[u8]) -> bool {
        line.trim_ascii_start().starts_with(b"{")
    }

    /// Reads one line. Keys that it does not know are skipped.
    pub fn parse(line: &[u8]) -> Result<Self, BadRecord> {
        let Version { format } = serde_json::from_slice(line)?;
        if format != FORMAT {
            return Err(BadRecord(format!(
                "it has format {format}, but this release reads format {FORMAT}"
            )));
        }
        let line: Line = serde_json::from_slice(line)?;
        let stage = line.stage.parse();
        let mut devices = line.other_devices;
        if !(line.device.is_empty() && devices.is_empty()) {
            devices.insert(0, line.device);
        }
        Ok(Self {
            stage: stage
                .map_err(|_| BadRecord("its stage is not build, compile or link".into()))?,
            options: line.options.map(bytes_of).transpose()?,
            sent: line.sent.map(bytes_of).transpose()?,
            result: line.result,
            platform: line.platform,
            devices,
        })
    }

    /// The record as a line, with its line break.
    pub fn into_line(self) -> Vec<u8> {
        let mut devices = self.devices.into_iter();
        let line = Line {
            format: FORMAT,
            stage: self.stage.to_string(),
            options: self.options.map(json::text),
            sent: self.sent.map(json::text),
            result: self.result,
            platform: self.platform,
            device: devices.next().unwrap_or_default(),
            other_devices: devices.collect(),
        };
        let mut json = serde_json::to_vec(&line).expect("a record has no key that is not a string");
        json.push(b'\n');
        json
    }
}

/// Why a line is no record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadRecord(String);

impl From<serde_json::Error> for BadRecord {
    fn from(error: serde_json::Error) -> Self {
        // The reader saw only this line, so its own line number would mislead.
        Self(error.to_string().replace(" at line 1 column ", " at column "))
    }
}

impl fmt::Display for BadRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the record cannot be read: {}", self.0)
    }
}

impl std::error::Error for BadRecord {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_record_reads_and_is_written_back_the_same() {
        let lines = include_str!("../../tests/data/run/record.jsonl").lines();
        let records: Vec<_> = lines.clone().map(|l| Record::parse(l.as_bytes()).unwrap()).collect();
        assert_eq!(records[0].options, None);
        assert_eq!(records[1].options.as_deref(), Some(&b"-I Jos\xe9"[..]));
        assert_eq!(records[1].devices, ["cpu", "cpu-minimal"]);
        assert_eq!((records[2].stage, records[2].result), (Stage::Link, None));
        for (record, line) in records.into_iter().zip(lines) {
            assert_eq!(record.into_line().trim_ascii_end(), line.as_bytes());
        }
    }

    #[test]
    fn only_the_stage_and_the_options_are_needed() {
        let record = Record::parse(br#" {"options": "-w", "stage": "link", "mine": 1} "#).unwrap();
        assert_eq!((record.stage, record.options), (Stage::Link, Some(b"-w".into())));
    }

    #[test]
    fn a_bad_record_names_its_fault() {
        for (line, fault) in [
            (r#"{"format":2,"stage":7}"#, "it has format 2"),
            (r#"{"stage":"build"}"#, "missing field `options`"),
            (r#"{"stage":"run","options":""}"#, "its stage is not"),
            (r#"{"stage":"build","options":3}"#, "expected a string"),
            (r#"{"stage":"build","options":{"bytes":"2d4"}}"#, "two hexadecimal digits"),
            (r#"{"stage":"build","opti"#, "at column 22"),
        ] {
            let message = Record::parse(line.as_bytes()).unwrap_err().to_string();
            assert!(message.contains(fault), "{message}");
        }
    }
}
