//! The canonical form, the key, the builder and diffs.

use clopts::{Builder, ClStd, Compare, OptLevel, Parser, Stage, Subject};

fn canonical(text: &str) -> String {
    clopts::parse(text).unwrap().canonical().unwrap()
}

fn subjects(a: &str, b: &str, compare: Compare) -> Vec<String> {
    let differences = clopts::parse(a).unwrap().diff(&clopts::parse(b).unwrap(), compare);
    differences.iter().map(|difference| difference.subject.to_string()).collect()
}

#[test]
fn spelling_is_normalised_away() {
    for (text, expected) in [
        ("  -O2\t-g ", "-g -O2"),
        ("-O2 -cl-opt-disable", "-cl-opt-disable"),
        ("-O0", "-cl-opt-disable"),
        ("-cl-opt-disable -O2", "-O2"),
        ("--sr-threshold=0x10 -cl-std=cl2.0 -wgs=8", "-cl-std=CL2.0 -wgs=8,1,1 -srt=16"),
        ("-cl-mad-enable -cl-fast-relaxed-math", "-cl-fast-relaxed-math"),
        ("-save-temps -fno-enable-dump", "-fno-enable-dump"),
        ("-Wb,a,b -DX -fuse-native", "-D X -Wb,a -Wb,b -fuse-native=all"),
        ("-cl-std=CL1.2 -DB -Ib -DA -Ia", "-cl-std=CL1.2 -D B -I b -D A -I a"),
    ] {
        assert_eq!(canonical(text), expected);
    }
}

#[test]
fn quoting_is_the_safest_that_keeps_the_value() {
    for (text, expected) in [
        (r#"-DX="a b" -I"inc""#, r#"-D "X=a b" -I inc"#),
        (r"-I a\ b", r#"-I "a b""#),
        (r#"-DS=\"t\" -DC='c'"#, r#"-D S=\"t\" -D "C='c'""#),
        (r#"-DX="a b"\"#, r#"-D "X=a b"\"#),
        (r#"-I 'a"b'"#, r#"-I 'a"b'"#),
    ] {
        assert_eq!(canonical(text), expected);
    }
}

#[test]
fn a_value_that_no_string_holds_is_an_error() {
    let options = Parser::new().parse_words(&["-I", "a'b\"c"]).unwrap();
    assert!(options.canonical().is_err() && options.key().is_err());
    assert!(Builder::new().frontend_arg("-DX={1,2}").build(Stage::Build).is_err());
}

/// Users store keys. `printf 'clopts-key-2\nbuild\nCL1.2\n-g -O2 -D N=4' | sha256sum` gives this one.
#[test]
fn the_key_never_changes() {
    assert_eq!(
        clopts::parse("-DN=4 -O2 -g").unwrap().key().unwrap().to_string(),
        "3c808ecdfcbbe13fae2644eedb5a8c5a5635f0383163acf0d87cc0caef43361e"
    );
}

#[test]
fn keys_differ_when_the_compiler_input_does() {
    let strings =
        ["", "-DX=1", "-DX=2", "-Ia -Ib", "-Ib -Ia", "-cl-std=CL1.2", "-I \"a -Ib\"", "-Wf,-x"];
    let mut keys: Vec<_> =
        strings.iter().map(|text| clopts::parse(text).unwrap().key().unwrap()).collect();
    keys.push(Parser::new().stage(Stage::Compile).parse("").unwrap().key().unwrap());
    assert_eq!(std::collections::BTreeSet::from_iter(&keys).len(), keys.len());
}

#[test]
fn the_builder_writes_checked_strings() {
    let mut builder = Builder::new();
    builder.opt_level(OptLevel::O1).opt_level(OptLevel::O2).bin_exe(false).cl_std(ClStd::Cl20);
    builder.define_as("T", "unsigned int").save_temps(None).mad_enable();
    let expected =
        r#"-cl-std=CL2.0 -cl-mad-enable -O2 -fno-bin-exe -dump-flags=6271 -D "T=unsigned int""#;
    assert_eq!(builder.build(Stage::Build).unwrap(), expected);
    assert_eq!(builder.build(Stage::Link).unwrap_err().cl_error(), -67);
    assert!(Builder::new().sc_opt_level(9).build(Stage::Build).is_err());
    assert!(Builder::new().include("").no_warnings().build(Stage::Build).is_err());
    assert!(Builder::new().include("").define("X").build(Stage::Build).is_err());
}

#[test]
fn a_diff_ignores_spelling() {
    assert!(
        subjects(
            "-DA -DB=2 -Ia/ -O0",
            "-D B=1 -DB=2 -Wf,-DA=1 -I a -Ia -cl-opt-disable",
            Compare::All
        )
        .is_empty()
    );
}

#[test]
fn a_diff_finds_meaning() {
    let (a, b) = ("-DA=1 -Ia -Ib -Wb,x", "-DA=2 -DB -Ib -Ia -cl-std=CL1.2");
    assert_eq!(
        subjects(a, b, Compare::All),
        ["-cl-std", "macro A", "macro B", "include directories", "backend arguments"]
    );
    assert_eq!(subjects(a, b, Compare::WithoutPreprocessor), ["-cl-std", "backend arguments"]);
    let found = clopts::parse(a).unwrap().diff(&clopts::parse(b).unwrap(), Compare::All).remove(1);
    assert_eq!(
        (found.subject, found.left, found.right),
        (Subject::Macro("A".into()), vec!["A=1".into()], vec!["A=2".into()])
    );
}
