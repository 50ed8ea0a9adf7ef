//! What was stored or written with release 0.1.0 keeps working.

use clopts::{Bucket, Builder, Layer, Owners, Parser, Stage, Unknown};
use serde_json::Value as Json;
use test_tables::released;

use crate::bucket;

fn stored() -> impl Iterator<Item = Json> {
    include_str!("../data/released/canonical.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
}

fn forwarded(case: &Json, bucket: &str) -> Vec<String> {
    serde_json::from_value(case["buckets"][bucket].clone()).unwrap_or_default()
}

#[test]
fn canonical_strings_give_the_same_arguments_and_no_old_key_comes_back() {
    let old_keys: Vec<_> = stored().map(|case| case["key"].clone()).collect();
    for case in stored() {
        let parser = Parser::new().stage(case["stage"].as_str().unwrap().parse().unwrap());
        let options = parser.parse(case["canonical"].as_str().unwrap()).unwrap();
        for each in [Bucket::Frontend, Bucket::Backend, Bucket::Finalizer, Bucket::Vendor] {
            assert_eq!(bucket(&options, each), forwarded(&case, each.name()), "{case}");
        }
        assert!(!old_keys.contains(&options.key().unwrap().to_string().into()));
    }
}

#[test]
fn a_copy_of_its_table_reads_as_it_did() {
    for case in stored() {
        let options = released::parse(case["canonical"].as_str().unwrap()).unwrap();
        let frontend: Vec<_> =
            options.bucket(released::Bucket::Frontend).map(String::from).collect();
        assert_eq!(frontend, forwarded(&case, "frontend"), "{case}");
    }
}

/// The programs of its manual, word for word.
#[test]
fn the_examples_of_its_manual_run() -> Result<(), clopts::Error> {
    let parser =
        Parser::new().stage(Stage::Compile).owners(Owners::NVIDIA).unknown(Unknown::HandBack);
    let layers = Layer::from_environment(Stage::Compile)?;
    let options = parser.parse_layers("-D N=4 -cl-nv-verbose -my-option 7", &layers)?;
    assert!(options.bucket(Bucket::Vendor).map(String::from).eq(["-cl-nv-verbose"]));
    assert!(options.unknown().eq(["-my-option", "7"]));
    let _to_keep: clopts::Options<'static> = options.into_owned();

    let text = Builder::new().mad_enable().define_as("T", "unsigned int").build(Stage::Build)?;
    assert_eq!(text, r#"-cl-mad-enable -D "T=unsigned int""#);
    Ok(())
}
