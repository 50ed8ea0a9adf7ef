//! `optdump diff` and `optdump link`: commands on several strings.

use std::io::Write;

use anyhow::{Context, Result};
use clopts::engine::Escaped;
use clopts::{Compare, Conflict, Module, Options, Parser, Stage};
use serde_json::{Value as Json, json};

use crate::args::{Diff, Link};
use crate::output::Output;
use crate::{json, view};

pub fn diff(args: &Diff, out: &mut Output) -> Result<bool> {
    let parser = args.reading.parser();
    let a = parser.parse_bytes(args.a.as_encoded_bytes()).context("the first string is refused")?;
    let b =
        parser.parse_bytes(args.b.as_encoded_bytes()).context("the second string is refused")?;
    let differences = a.diff(
        &b,
        if args.ignore_preprocessor { Compare::WithoutPreprocessor } else { Compare::All },
    );
    if args.json {
        let list = json::differences(&differences, ["a", "b"]);
        out.json(&json!({"same": differences.is_empty(), "differences": list}))?;
    } else {
        differences
            .iter()
            .try_for_each(|difference| writeln!(out, "{}", view::difference(difference, "->")))?;
    }
    Ok(differences.is_empty())
}

pub fn link(args: &Link, out: &mut Output) -> Result<bool> {
    let (linker, compiler) =
        (Parser::new().stage(Stage::Link), Parser::new().stage(Stage::Compile));
    let link = linker
        .parse_bytes(args.link_options.as_encoded_bytes())
        .context("the link options are refused")?;
    let open = linker.parse("-create-library -enable-link-options")?;
    let closed = linker.parse("-create-library")?;
    let kinds =
        [(&args.objects, None), (&args.open_library, Some(&open)), (&args.library, Some(&closed))];
    let mut inputs = Vec::new();
    for (text, created) in
        kinds.iter().flat_map(|(texts, created)| texts.iter().map(|text| (text, *created)))
    {
        let compiled = compiler.parse_bytes(text.as_encoded_bytes());
        inputs.push((
            compiled.with_context(|| format!("module {} is refused", inputs.len() + 1))?,
            created,
        ));
    }
    let modules: Vec<_> = (inputs.iter())
        .map(|(compiled, created)| {
            created
                .map_or(Module::Object(compiled), |created| Module::Library { compiled, created })
        })
        .collect();
    let linked = link.link(&modules)?;
    let merged =
        linked.modules.iter().map(Options::canonical_bytes).collect::<Result<Vec<_>, _>>()?;
    if args.json {
        let conflict = |Conflict { option, values }: &Conflict| {
            let values: Json = values.iter().cloned().map(json::value).collect();
            json!({"option": option.name(), "values": values})
        };
        let conflicts: Json = linked.conflicts.iter().map(conflict).collect();
        out.json(&json!({"modules": merged.iter().map(json::text).collect::<Json>(), "conflicts": conflicts}))?;
    } else {
        for (number, text) in (1..).zip(&merged) {
            out.field(&format!("module {number}"), Escaped(text))?;
        }
        out.list("conflict", &linked.conflicts)?;
    }
    Ok(linked.conflicts.is_empty())
}
