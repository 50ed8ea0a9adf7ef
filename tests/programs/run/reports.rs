//! What optdump says about each call, and at the end.

use std::os::unix::process::ExitStatusExt;

use serde_json::json;

use super::{BUILDER, Bench, assert_says};
use crate::Run;

#[test]
#[ignore = "needs PoCL"]
fn refused_options_get_carets_a_fix_and_the_log_once() {
    let run = Bench::new().watch(&[], &["repeat", "3", "build", "-D N=4 -cl-nv-verbose"]);
    assert_eq!(run.stdout, "build -43\n".repeat(3));
    assert_says(
        &run.stderr,
        &[
            "clBuildProgram failed with -43 (CL_INVALID_BUILD_OPTIONS)",
            "(Portable Computing Language 7.",
            "at fault  the options\n",
            "1 | -D N=4 -cl-nv-verbose\n  |        ^^^^^^^^^^^^^^\n",
            "fix       pass: -D N=4\n",
            "build log Invalid build option: -cl-nv-verbose",
            "3 calls, 3 failed; 1 distinct string",
        ],
    );
    assert_eq!(run.stderr.matches("failed with").count(), 1);
}

#[test]
#[ignore = "needs PoCL"]
fn one_code_is_laid_on_the_kernel_or_on_the_options() {
    let bench = Bench::new();
    let kernel = bench.watch(&[], &["source", "kernel void k() { missing = 1; }", "build", "-w"]);
    assert_says(&kernel.stderr, &["with -11", "the kernel, not the options", "'missing'"]);
    let options = bench.watch(&[], &["build", "-cl-std=CL2.0"]);
    assert_says(&options.stderr, &["with -11", "at fault  the options\n", "change the program"]);
}

#[test]
#[ignore = "needs PoCL"]
fn a_failed_compile_and_a_failed_link_are_explained() {
    let steps = ["compile", "-O2", "compile", "", "link", "-cl-finite-math-only"];
    assert_says(
        &Bench::new().watch(&[], &steps).stderr,
        &["clCompileProgram failed with -66", "clLinkProgram failed with -67", "pass no options"],
    );
}

#[test]
#[ignore = "needs PoCL"]
fn a_misread_string_is_reported_although_it_builds() {
    let run = Bench::new().watch(&["--written-for", "amd"], &["build", r#"-DS="text""#]);
    assert_eq!(run.stdout, "build 0\n");
    assert_says(&run.stderr, &["succeeded, but the options were misread", "macro S: "]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn a_misread_string_is_judged_by_the_default_reading() {
    let bench = Bench::mock().with("MOCK_PLATFORM", "NVIDIA CUDA").with("MOCK_DRIVER", "580.1");
    let run = bench.watch(&["--repair"], &["build", "-DX=1\n-DY=2"]);
    assert_says(&run.stderr, &["misread   macro Y: ", "^", "pass: -DX=1 -DY=2", "--written-for"]);
    assert_eq!(bench.recorded("sent"), json!(["-DX=1\n-DY=2"]));
}

#[test]
#[ignore = "needs PoCL"]
fn a_crash_names_the_call_and_stays_a_crash() {
    let bench = Bench::new();
    let mut command = bench.optdump(&["--record", "calls.jsonl"]);
    let output = command.arg(&*BUILDER).args(["build", "-w -D"]).output().unwrap();
    assert_eq!(output.status.signal(), Some(11));
    let expected = ["killed by SIGSEGV during clBuildProgram", "options   -w -D", "needs a value"];
    assert_says(&String::from_utf8_lossy(&output.stderr), &expected);
    assert_eq!(bench.recorded("result"), json!([null]));
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn a_childs_crash_is_named_too() {
    let script = ["sh", "-c", "\"$0\" source CRASH build -DX=1; true", &BUILDER];
    let run = Run::of(Bench::mock().optdump(&[]).args(script)).succeeds();
    assert_says(&run.stderr, &["crashed or was ended during clBuildProgram", "options   -DX=1"]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn a_build_that_fails_in_the_background_is_explained_with_its_log_escaped() {
    let bench = Bench::mock();
    let run = bench.watch(&[], &["callback", "build", "-w", "source", "ERROR", "build", "-w"]);
    assert_eq!(run.stdout, "callback succeeded\nbuild 0\ncallback failed\nbuild 0\n");
    assert_says(&run.stderr, &["with -11", "probably the kernel", "has an \\u{1b}[31merror"]);
    assert_eq!(bench.recorded("result"), json!([0, -11]));
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn the_summary_lists_each_string_with_the_runtimes_that_object() {
    let steps = ["repeat", "2", "build", "-D N=4", "build", "-O2", "build", "-DX=1\t-DY=2"];
    let report = Bench::mock().watch(&[], &steps).stderr;
    assert_says(
        &report,
        &[
            "6 calls; 3 distinct strings, 2 not portable",
            "build     -O2\n              refused by nvidia, pocl",
            "build     -DX=1\\t-DY=2\n              ",
            "misread by amd, nvidia",
        ],
    );
    assert!(report.ends_with("build     -D N=4\n"), "{report}");
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn the_summary_stays_short() {
    let report = Bench::mock().watch(&[], &["distinct", "repeat", "500", "build", "-w"]).stderr;
    assert_says(&report, &["500 calls; 500 distinct strings", "and 490 more"]);
    assert_eq!(report.lines().count(), 12);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn a_program_that_loads_the_layer_and_builds_nothing_points_to_its_cache() {
    let report = Bench::mock().watch(&[], &[]).stderr;
    assert_says(&report, &["calls would have been seen", "own cache"]);
}
