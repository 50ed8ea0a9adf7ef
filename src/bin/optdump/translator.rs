//! `--table llvm-spirv`: read the translator's options and show the result.

use std::io::{self, Write};

use anyhow::{Result, bail};
use clopts::engine::{Diagnostics, Escaped};
use clopts::report::accepted::Writer;
use clopts::spirv::{self, Extension, Options};
use serde_json::{Value as Json, json};

use crate::args::Dump;
use crate::common::terminal::{self, show_words};
use crate::output::Output;
use crate::{input, json, view};

pub fn run(args: &Dump, out: &mut Output) -> Result<bool> {
    let opencl_flags = [
        ("--stage", args.reading.stage != clopts::Stage::default()),
        ("--runtime", args.reading.runtime.is_some()),
        ("--env", args.env),
        ("--lines", args.source.lines.is_some()),
        ("--bucket", args.bucket.is_some()),
        ("--canonical", args.canonical),
        ("--key", args.key),
        ("--device-info", args.device_info.is_some()),
        ("--target", args.target.is_some()),
    ];
    if let Some((flag, _)) = opencl_flags.iter().find(|(_, given)| *given) {
        bail!("{flag} is for OpenCL options, not for --table llvm-spirv");
    }
    let words = input::read(&args.source.words, args.source.file.as_deref())?;
    let words = input::borrow(&words);
    let result = words.as_deref().map_err(Clone::clone).and_then(|words| match words {
        [text] => spirv::Parser::default().parse_bytes(text),
        words => spirv::Parser::default().parse_byte_words(words),
    });
    match &result {
        _ if args.json => report(&result, out)?,
        Ok(options) => show(options, out)?,
        Err(errors) => terminal::report(&format!("{errors:#}")),
    }
    Ok(result.is_ok())
}

fn report(result: &Result<Options<'_>, Diagnostics>, out: &mut Output) -> io::Result<()> {
    let options = match result {
        Ok(options) => options,
        Err(errors) => {
            return out.json(&json!({"ok": false, "diagnostics": json::diagnostics(errors)}));
        }
    };
    let constant = |constant: spirv::SpecConstant| {
        json!({
            "id": constant.id,
            "size": constant.value.size(),
            "bits": constant.value.bits(),
            "entry": constant.to_string(),
        })
    };
    let more = json!({
        "mode": options.mode().to_string(),
        "output": options.output_name(),
        "extensions": options.extension().map(Extension::name).collect::<Json>(),
        "spec_constants": options.spec_constants().into_iter().map(constant).collect::<Json>(),
        "args": options.to_args(),
    });
    out.write_all(Writer::default().translator(options, &more))
}

fn show(options: &Options<'_>, out: &mut Output) -> io::Result<()> {
    view::warn(&options.warnings());
    if let Some(help) = options.help() {
        return write!(out, "{help}");
    }
    view::show_settings(options.settings(), |_| None, out)?;
    out.field("mode", options.mode())?;
    out.list("output", options.output_name().as_deref().map(Escaped))?;
    let allowed: Vec<_> = options.extension().collect();
    let names = |on| {
        Extension::ALL
            .iter()
            .filter(|e| allowed.contains(e) == on)
            .map(|e| e.name())
            .collect::<Vec<_>>()
    };
    let extensions = match (names(true), names(false)) {
        (on, _) if on.is_empty() => "none".into(),
        (_, off) if off.is_empty() => "all".into(),
        (on, off) if off.len() < on.len() => format!("all but {}", off.join(", ")),
        (on, _) => on.join(", "),
    };
    out.field("extensions", extensions)?;
    out.list("constants", options.spec_constants())?;
    out.list("arguments", Some(show_words(options.to_args())).filter(|words| !words.is_empty()))
}
