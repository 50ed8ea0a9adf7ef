//! Writes a profile as RON, laid out and wrapped so that people can read and diff it.

use std::fmt::{Debug, Write};

use crate::engine::Quoting;
use crate::opencl::runtime::profile::{Condition, Names, Profile, Rule, Score, Text};

const WIDTH: usize = 100;

pub(super) fn profile(profile: &Profile) -> String {
    let mut out = String::from(
        "// Written by `optdump learn`. docs/profiles.md describes the format.\nProfile(\n",
    );
    let mut field = |name: &str, value: String| {
        let _ = writeln!(out, "    {name}: {value},");
    };
    field("format", profile.format.to_string());
    field("name", string(&profile.name));
    field("version", string(&profile.version));
    field("covers", format!("({}, {})", string(&profile.covers.0), string(&profile.covers.1)));
    field("platform", string(&profile.platform));
    profile.device.iter().for_each(|kind| field("device", format!("{kind:?}")));
    field("evidence", string(&profile.evidence));
    if let Some(Score { strings, agreed, false_accepts, seed }) = profile.score {
        field(
            "score",
            format!(
                "(strings: {strings}, agreed: {agreed}, false_accepts: {false_accepts}, seed: {seed})"
            ),
        );
    }
    field("unexplained", lines(profile.unexplained.iter().map(string)));
    field("default_language", string(&profile.default_language));
    field("refusal_codes", format!("{:?}", profile.refusal_codes));
    profile.first_check.iter().for_each(|rules| field("first_check", quoting(rules)));
    field("quoting", quoting(&profile.quoting));
    profile
        .joins_macro_lines
        .iter()
        .for_each(|joins| field("joins_macro_lines", joins.to_string()));
    field("rules", lines(profile.rules.iter().map(rule)));
    if !profile.warnings.is_empty() {
        field("warnings", format!("\"\n{}\"", wrapped(profile.warnings.split(' '), 8)));
    }
    field("names", lines(profile.names.iter().map(names)));
    out + ")\n"
}

fn string(text: &Text) -> String {
    // Quoted here, because the `ron` crate would put a backslash before each single quote.
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

fn lines(items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("\n        {item},")).collect();
    if items.is_empty() { "[]".into() } else { format!("[{items}\n    ]") }
}

fn wrapped(items: impl Iterator<Item: AsRef<str>>, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.as_ref().len() + 4 < WIDTH) {
            Some(line) => line.extend([" ", item.as_ref()]),
            None => lines.push(" ".repeat(indent) + item.as_ref()),
        }
    }
    lines.join("\n")
}

fn variants(items: &[impl Debug]) -> String {
    format!("{items:?}")
}

fn quoting(rules: &Quoting) -> String {
    let fields = format!("{rules:?}").replace("Quoting { ", "").replace(" }", "");
    format!("(\n{}\n    )", wrapped(fields.split(", ").map(|field| format!("{field},")), 8))
}

fn rule(rule: &Rule) -> String {
    let when = match &rule.when {
        None => String::new(),
        Some(Condition::After(pattern)) => format!(" when: After({}),", string(pattern)),
        Some(Condition::Before(pattern)) => format!(" when: Before({}),", string(pattern)),
        Some(Condition::With(pattern)) => format!(" when: With({}),", string(pattern)),
        Some(Condition::Language(name)) => format!(" when: Language({}),", string(name)),
        Some(Condition::Unchecked) => " when: Unchecked,".into(),
    };
    let list = |name: &str, items: Vec<String>| {
        let body = wrapped(items.iter().map(|item| format!("{item},")), 12);
        (!items.is_empty()).then(|| format!("{name}: [\n{body}\n        ]"))
    };
    let lists = [
        list("options", rule.options.iter().map(string).collect()),
        list("inside_values", rule.inside_values.iter().map(string).collect()),
        list("faults", rule.faults.iter().map(|fault| format!("{fault:?}")).collect()),
    ];
    let lists: Vec<_> = lists.into_iter().flatten().collect();
    format!("(at: {},{when} outcome: {:?}, {})", variants(&rule.at), rule.outcome, lists.join(", "))
}

fn names(names: &Names) -> String {
    let languages: Vec<_> = names.languages.iter().map(string).collect();
    let languages =
        (!languages.is_empty()).then(|| format!(" languages: [{}],", languages.join(", ")));
    let list = wrapped(names.list.split(' '), 12);
    format!("(are: {},{} list: \"\n{list}\")", variants(&names.are), languages.unwrap_or_default())
}
