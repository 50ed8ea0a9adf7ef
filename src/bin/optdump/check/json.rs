//! The findings of `check`, for programs.

use clopts::live::Answer;
use clopts::portability::{Runtime, Verdict};
use serde_json::{Value as Json, json};

use super::findings::{Findings, Row};
use super::live;
use crate::json;
use crate::watch::translate;

pub fn report(findings: &Findings<'_>) -> Json {
    let report = &findings.report;
    let rewrite = report.rewrite.as_ref().map(Result::as_ref);
    let partial = report.partial_rewrite.as_ref().map(|(text, left_out)| {
        json!({"text": json::text(text), "except": left_out.iter().map(Runtime::to_string).collect::<Json>()})
    });
    let mut object = json!({
        "ok": findings.is_portable(),
        "stage": findings.stage.to_string(),
        "runtimes": findings.rows().map(|row| (row.runtime.to_string(), predicted(&row))).collect::<Json>(),
        "meaning_from": report.meaning_from.map(|runtime| runtime.to_string()),
        "rewrite": rewrite.and_then(Result::ok).map(json::text),
        "no_rewrite": rewrite.and_then(Result::err),
        "partial_rewrite": partial,
        "rewrite_without_khronos": findings.rewrite_without_khronos().map(json::text),
        "note": findings.language_note,
        "notes": findings.notes(),
    });
    if !findings.live.is_empty() {
        object["live"] = findings.live.iter().map(measured).collect();
    }
    object
}

fn predicted(row: &Row<'_>) -> Json {
    let mut object = match row.verdict {
        Verdict::Accepted => json!({"verdict": "accepted"}),
        Verdict::Misread(found) => {
            json!({"verdict": "misread", "differences": json::differences(found, ["meant", "read"])})
        }
        Verdict::Refused(error) => json!({
            "verdict": "refused",
            "crashes": row.verdict.crashes(),
            "cl_error": error.cl_error(),
            "diagnostics": json::diagnostics(error.diagnostics()),
        }),
    };
    object["version"] = row.runtime.version().into();
    object["advice"] = row.is_advice.into();
    if let Some(outcome) = row.translation {
        object["translation"] = translate::to_json(outcome);
    }
    object
}

fn measured(row: &live::Row<'_>) -> Json {
    let mut object = match &row.answer {
        Ok(Answer::Returned { code: 0, .. }) if row.mismatches.is_empty() => {
            json!({"verdict": "accepted"})
        }
        Ok(Answer::Returned { code: 0, .. }) => {
            json!({"verdict": "misread", "mismatches": row.mismatches.iter().map(ToString::to_string).collect::<Json>()})
        }
        Ok(Answer::Returned { code, log }) => {
            json!({"verdict": "refused", "crashes": false, "cl_error": code, "log": log})
        }
        Ok(end) => json!({"verdict": "refused", "crashes": true, "hangs": *end == Answer::Hung}),
        Err(error) => json!({"verdict": "unknown", "error": error.to_string()}),
    };
    let info = row.device.info();
    object["device"] = row.device.number.into();
    object["name"] = info.name.as_str().into();
    object["platform"] = info.platform.as_str().into();
    object["driver"] = info.driver.as_str().into();
    object["profile"] = row.device.profile.map(|runtime| runtime.to_string()).into();
    object["profile_wrong"] = row.wrong.as_ref().map(ToString::to_string).into();
    object
}
