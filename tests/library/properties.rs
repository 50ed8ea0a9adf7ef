//! The invariants, on seeded random input and on every short sequence of awkward words.

use clopts::engine::{Kind, Table};
use clopts::{Bucket, Builder, Stage};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::bucket;
use crate::invariants::{
    check_device, check_runtimes, check_string, check_translator, check_words,
};

const AWKWARD_TEXT: &str = r#"[a1=,é \t\n"'\\-]{0,8}"#;

const AWKWARD_WORDS: &[&str] = &[
    "-",
    "--",
    "-D",
    "-I",
    "-o",
    "-x",
    "-O",
    "-W",
    "-Wf,",
    "-g",
    "-f",
    "-fno-",
    "-cl-std=",
    "=",
    "a",
    "X=1",
    "\"",
    "'",
    "\"\"",
    "\\",
    "\\\"",
    "a\\",
    "\"a b\"",
    "'a",
    "\t",
    "\0",
    "–g",
    "-m32",
    "-save-temps-all=",
    "-create-library",
];

/// Any option in any spelling, with a value that is usually of its type.
fn option(table: &'static Table) -> impl Strategy<Value = String> {
    select(table.options.iter().collect::<Vec<_>>()).prop_flat_map(|info| {
        let choices =
            || select(info.kind.choices().iter().map(|choice| choice.name).collect::<Vec<_>>());
        let value = match info.kind {
            Kind::Flag => Just(String::new()).boxed(),
            Kind::Bool => "[01]".boxed(),
            Kind::Int { min, max } => (min..=max).prop_map(|n| n.to_string()).boxed(),
            Kind::Mask(_) => "0x[0-9a-f]{1,4}".boxed(),
            Kind::Choice(_) => choices().prop_map(String::from).boxed(),
            Kind::Toggles { .. } => {
                ("[+-]", choices()).prop_map(|(sign, name)| sign + name).boxed()
            }
            Kind::Triple => "[1-9](,[1-9]){0,2}".boxed(),
            _ => prop_oneof!["[a-c]{1,3}", AWKWARD_TEXT.prop_map(|text| format!("\"a{text}\""))]
                .boxed(),
        };
        let names: Vec<_> = info.spellings().collect();
        let (name, separator) =
            if names.is_empty() { (vec![""], "") } else { (names, info.separator()) };
        (select(name), value).prop_map(move |(name, value)| format!("{name}{separator}{value}"))
    })
}

fn string(word: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop::collection::vec(word, 0..6).prop_map(|words| words.join(" "))
}

fn awkward_option() -> impl Strategy<Value = String> {
    let names = select(&["-DX", "-D X=", "-I", "-I ", "-Wf,", "-o ", "-kernel=", "-mine"][..]);
    (names, AWKWARD_TEXT).prop_map(|(name, value)| format!("{name}{value}"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_mix_of_options_survives_the_round_trip(text in string(option(&clopts::TABLE))) {
        check_string(&text);
    }

    #[test]
    fn any_quoting_survives_the_round_trip(text in string(awkward_option())) {
        check_string(&text);
        check_runtimes(&text);
    }

    #[test]
    fn any_split_value_survives_the_round_trip(a in AWKWARD_TEXT, b in AWKWARD_TEXT, c in AWKWARD_TEXT) {
        check_words(&["-I", &a, &format!("-DX{b}"), &format!("-Wb,{c}"), "-w"]);
    }

    #[test]
    fn the_builder_can_express_any_macro(value in AWKWARD_TEXT) {
        let text = Builder::new().define_as("X", &value).include("dir").build(Stage::Build).unwrap();
        let frontend = bucket(&clopts::parse(&text).unwrap(), Bucket::Frontend);
        prop_assert_eq!(frontend, [format!("-DX={value}"), "-Idir".into()]);
    }

    #[test]
    fn translator_arguments_read_back(text in string(option(&clopts::spirv::TABLE))) {
        check_translator(&text);
    }

    #[test]
    fn a_damaged_device_file_is_handled(at in 0..330_usize, damage in "[\"'=# \r\n_.é0-9]{0,3}") {
        let mut text = include_str!("../data/device.txt").to_owned();
        text.replace_range(at..at + 1, &damage);
        check_device(&text);
    }
}

#[test]
fn every_sequence_of_up_to_three_awkward_words() {
    let or_none = || AWKWARD_WORDS.iter().copied().map(Some).chain([None]);
    for first in AWKWARD_WORDS {
        for (second, third) in
            or_none().flat_map(|second| or_none().map(move |third| (second, third)))
        {
            let words: Vec<_> = [Some(*first), second, third].into_iter().flatten().collect();
            check_words(&words);
            for text in [words.join(" "), words.concat()] {
                check_string(&text);
                check_runtimes(&text);
                check_translator(&text);
            }
        }
    }
}
