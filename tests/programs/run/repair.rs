//! `--repair`, `--written-for` and `--append`.

use serde_json::json;

use super::{Bench, STORES_N, assert_says};

#[test]
#[ignore = "needs PoCL"]
fn a_refused_string_is_translated_and_each_change_is_reported_once() {
    let (bench, first, second) =
        (Bench::new(), r"-O0 -cl-nv-verbose -DN=4\ +\ 3", "-cl-nv-verbose -DN=2");
    let steps = ["source", STORES_N, "build", first, "run", "build", second, "run"];
    let run = bench.watch(&["--repair"], &steps);
    assert_eq!(run.stdout, "build 0\nvalue 7\nbuild 0\nvalue 2\n");
    assert_eq!(bench.recorded("options"), json!([first, second]));
    assert_eq!(bench.recorded("sent"), json!([r#"-cl-opt-disable -D "N=4 + 3""#, "-DN=2"]));
    assert_says(&run.stderr, &["`-O0` becomes `-cl-opt-disable`", "2 calls, 2 repaired"]);
    assert_eq!(run.stderr.matches("`-cl-nv-verbose` is left out").count(), 1);
}

#[test]
#[ignore = "needs PoCL"]
fn a_compile_and_a_link_are_repaired() {
    let steps =
        ["source", STORES_N, "compile", "-O2 -DN=5", "link", "-cl-fast-relaxed-math", "run"];
    assert_eq!(Bench::new().watch(&["--repair"], &steps).stdout, "compile 0\nlink 0\nvalue 5\n");
}

#[test]
#[ignore = "needs PoCL"]
fn an_accepted_string_changes_only_for_the_runtime_that_it_was_written_for() {
    // NVIDIA removes these quotes, and to the others they make a character.
    let steps = ["source", STORES_N, "build", "-DN='7'", "run"];
    let bench = Bench::new();
    assert_eq!(bench.watch(&["--repair"], &steps).stdout, "build 0\nvalue 55\n");
    assert_eq!(bench.watch(&["--written-for", "nvidia"], &steps).stdout, "build 0\nvalue 55\n");
    let repaired = bench.watch(&["--repair", "--written-for", "nvidia"], &steps);
    assert_eq!(repaired.stdout, "build 0\nvalue 7\n");
}

#[test]
#[ignore = "needs PoCL"]
fn a_string_without_a_translation_is_sent_as_it_is() {
    let bench = Bench::new();
    let run = bench.watch(&["--repair"], &["build", "-O2 -U N"]);
    assert_eq!((&*run.stdout, bench.recorded("sent")), ("build -43\n", json!(["-O2 -U N"])));
    assert_says(&run.stderr, &["no spelling of `-U N` works"]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn without_a_profile_the_programs_string_is_tried_before_the_safest() {
    let (bench, accepted) = (Bench::mock(), "-DN=1 -O2");
    let refused = r#"-I "."  -cl-nv-verbose -cl-arm-svm -its-own"#;
    let run = bench.watch(&["--repair"], &["build", accepted, "build", refused]);
    assert_eq!(run.stdout, "build 0\nbuild 0\n");
    assert_eq!(bench.recorded("sent"), json!([accepted, "-I . -cl-arm-svm -its-own"]));
    assert_says(&run.stderr, &["trying the safest spelling", "`-I \".\"` becomes `-I .`"]);
    let advice = bench.watch(&[], &["build", refused]).stderr;
    assert_says(&advice, &["at fault  the options\n", "try: -I . -cl-arm-svm", "with --repair"]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn two_tries_make_one_callback() {
    let steps =
        ["callback", "build", "-DN=1", "build", "-I '.'", "source", "ERROR", "build", "-DN=1"];
    assert_eq!(
        Bench::mock().watch(&["--repair"], &steps).stdout,
        "callback succeeded\nbuild 0\ncallback succeeded\nbuild 0\ncallback failed\nbuild 0\n"
    );
}

#[test]
#[ignore = "needs PoCL"]
fn appended_options_reach_builds_and_compiles_but_not_links() {
    let bench = Bench::new();
    let steps =
        ["source", STORES_N, "build", "NULL", "run", "compile", "-g", "link", "NULL", "run"];
    let run = bench.watch(&["--append", "-D N=6", "--append=-w"], &steps);
    assert_eq!(run.stdout, "build 0\nvalue 6\ncompile 0\nlink 0\nvalue 6\n");
    assert_eq!(bench.recorded("options"), json!([null, "-g", null]));
    assert_eq!(bench.recorded("sent"), json!(["-D N=6 -w", "-g -D N=6 -w", null]));
}
