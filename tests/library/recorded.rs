//! The cases of `tests/data/cases`.

use clopts::{Bucket, Error, OptionId, Options, Parser, Value};
use serde_json::{Value as Json, json};

use crate::bucket;
use crate::invariants::assert_round_trip;

fn cases(text: &str) -> impl Iterator<Item = Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn list(case: &Json, key: &str) -> Vec<String> {
    case.get(key).map(|list| serde_json::from_value(list.clone()).unwrap()).unwrap_or_default()
}

fn as_json(value: Option<Value<'_>>) -> Json {
    match value {
        None => Json::Null,
        Some(Value::Choice(name)) => json!(name),
        Some(Value::Text(text)) => json!(text),
        Some(Value::Triple(sizes)) => json!(sizes),
        Some(Value::Bool(on)) => json!(on),
        Some(Value::Int(number)) => json!(number),
        Some(other) => panic!("no case has {other:?}"),
    }
}

fn check_acceptance(case: &Json, options: &Options<'_>, defaults: &Json) {
    for (name, default) in defaults.as_object().unwrap() {
        let expected = case["values"].get(name).unwrap_or(default);
        assert_eq!(&as_json(options.value(name.parse().unwrap())), expected, "{name} in {case}");
    }
    let (frontend, ordered) = (bucket(options, Bucket::Frontend), list(case, "preprocessor"));
    let (items, settings): (Vec<_>, Vec<_>) =
        frontend.into_iter().partition(|arg| ordered.contains(arg));
    assert_eq!(items, ordered, "{case}");
    let needed = list(case, "frontend");
    let is_on = |arg: &str| {
        arg.parse().is_ok_and(|id: OptionId| options.value(id) == Some(Value::Bool(true)))
    };
    assert!(needed.iter().all(|arg| settings.contains(arg)), "{case}");
    assert!(settings.iter().all(|arg| needed.contains(arg) || is_on(arg)), "{case}");
    assert!(
        list(case, "link").iter().all(|arg| bucket(options, Bucket::Link).contains(arg)),
        "{case}"
    );
    assert_eq!(bucket(options, Bucket::Backend), list(case, "backend"), "{case}");
    let [ours, theirs] =
        [bucket(options, Bucket::Finalizer), list(case, "finalizer")].map(|mut args| {
            args.sort();
            args
        });
    assert_eq!(ours, theirs, "{case}");
}

fn check_refusal(case: &Json, text: &str, error: &Error) {
    let first = &error.diagnostics()[0];
    assert_eq!(error.cl_error(), if case["stage"] == "link" { -67 } else { -43 }, "{case}");
    assert_eq!(case["code"], first.code.to_string(), "{case}");
    let culprit = case["at"].as_str().unwrap();
    let start = text.rfind(culprit).unwrap();
    assert!(first.span.start < start + culprit.len() && start < first.span.end, "{case}");
    if let Some(hint) = case["help"].as_str() {
        assert!(first.help.as_ref().is_some_and(|help| help.contains(hint)), "{case}: {first}");
    }
    // The message must let its reader find the culprit: it quotes some of it, or speaks of a quote.
    let written = &text[first.span.range()];
    let is_quoted = |part: &str| !part.is_empty() && written.replace('"', "").contains(part);
    let names_culprit = first.message.split('`').skip(1).step_by(2).any(is_quoted);
    assert!(
        names_culprit || first.message.contains("quote") || !written.is_ascii(),
        "{case}: {first}"
    );
}

#[test]
fn option_strings_give_the_recorded_results() {
    let defaults: Json = serde_json::from_str(include_str!("../data/cases/defaults.json")).unwrap();
    let files =
        [include_str!("../data/cases/table.jsonl"), include_str!("../data/cases/edge.jsonl")];
    for case in files.into_iter().flat_map(cases) {
        let parser = Parser::new().stage(case["stage"].as_str().unwrap().parse().unwrap());
        let text = case["options"].as_str().unwrap();
        let result = parser.parse(text);
        assert_eq!(case["ok"], result.is_ok(), "{case}");
        match result {
            Ok(options) => {
                check_acceptance(&case, &options, &defaults);
                assert_round_trip(parser, &options);
            }
            Err(error) => check_refusal(&case, text, &error),
        }
    }
}

#[test]
fn translator_command_lines_give_the_recorded_verdicts() {
    for case in cases(include_str!("../data/cases/llvm-spirv.jsonl")) {
        let args = list(&case, "args");
        let words: Vec<_> = args.iter().map(String::as_str).collect();
        assert_eq!(case["ok"], clopts::spirv::parse_words(&words).is_ok(), "{case}");
    }
}
