//! An accepted string is parsed without allocating.

use std::hint::black_box;

use clopts::portability::Runtime;
use clopts::{Bucket, Layer, Parser, Stage, Unknown};

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn the_counter_counts() {
    assert!(allocations(|| drop(black_box(clopts::parse("-nonsense")))) > 0);
}

#[test]
fn no_accepted_case_allocates() {
    let files =
        [include_str!("../data/cases/table.jsonl"), include_str!("../data/cases/edge.jsonl")];
    let cases = files.iter().flat_map(|file| file.lines());
    for case in cases.map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        let (text, stage) = (case["options"].as_str().unwrap(), case["stage"].as_str().unwrap());
        let parser = Parser::new().stage(stage.parse().unwrap());
        if case["ok"] == true {
            assert_eq!(allocations(|| assert!(black_box(parser.parse(text)).is_ok())), 0, "{text}");
        }
    }
}

#[test]
fn no_other_way_of_parsing_allocates() {
    let long = r#"-DX=a"b c"d -srt="1"0 -"cl-std"=CL2.0 -Wf,a"b c",d "#.repeat(10_000);
    let name = format!(r#"-W{}"b"c -Wf,"a b"c,{}"#, "a".repeat(200), "d".repeat(200));
    let layers = [Layer { name: "site".into(), text: "-O1 -save-temps=k".into() }];
    let count = allocations(|| {
        let results = [
            clopts::parse(&long),
            clopts::parse(&name),
            Parser::new().parse_words(&["-I", "a b", "-wgs=8,8"]),
            Parser::new().parse_layers("-O2", &layers),
            Parser::new().stage(Stage::Link).parse("-create-library -enable-link-options"),
            Parser::new().unknown(Unknown::HandBack).parse("-mine 1"),
            Parser::new().runtime(Runtime::Nvidia).parse("-DX='a b' -cl-std=CL3.0"),
        ];
        assert!(black_box(results).iter().all(Result::is_ok));
    });
    assert_eq!(count, 0);
}

#[test]
fn walking_the_buckets_does_not_allocate() {
    let options =
        clopts::parse(r#"-cl-fast-relaxed-math -DX="a b" -Wb,"-x a",-y -scopt=2 -save-temps=k"#)
            .unwrap();
    let walk =
        || assert_eq!(Bucket::ALL.iter().flat_map(|&bucket| options.bucket(bucket)).count(), 16);
    assert_eq!(allocations(walk), 0);
}
