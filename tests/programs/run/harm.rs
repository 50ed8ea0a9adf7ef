//! Watching changes nothing that the program can see.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Stdio;

use serde_json::json;

use super::{BUILDER, Bench, OTHER_LAYER, STORES_N, assert_says};
use crate::{COMPILER, OPTDUMP, Run};

/// Checks that the builder prints the same with and without optdump, and returns the watched run.
#[track_caller]
fn unchanged(bench: &Bench, steps: &[&str]) -> Run {
    let (alone, watched) = (Run::of(bench.command(&BUILDER).args(steps)), bench.watch(&[], steps));
    assert_eq!(watched.stdout, alone.succeeds().stdout);
    watched
}

#[test]
#[ignore = "needs PoCL"]
fn options_results_and_callbacks_are_the_programs_own() {
    let bench = Bench::new();
    let calls = ["build", "-DN=3  -w ", "options", "run", "build", "-O2", "compile", "-DN=4"];
    let calls = [&calls[..], &["link", "NULL", "run", "compile", "-DN=4", "link", "-bad"]].concat();
    let steps = [&["source", STORES_N], &calls[..], &["callback"], &calls].concat();
    unchanged(&bench, &steps);
    assert_eq!(bench.recorded("result"), json!([0, -43, 0, 0, 0, -67].repeat(2)));
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn null_stays_null_and_a_wrong_device_gets_its_error() {
    let steps = ["build", "NULL", "options", "stray-device", "build", ""];
    let run = unchanged(&Bench::mock(), &steps);
    assert_eq!(run.stdout, "build 0\noptions (null)\nbuild -33\n");
    assert_says(&run.stderr, &["CL_INVALID_DEVICE", "the call's other arguments"]);
}

#[test]
#[ignore = "needs PoCL"]
fn bytes_that_are_not_utf8_pass_through_and_can_be_repaired() {
    let bench = Bench::new();
    let folder = bench.path("").join(OsStr::from_bytes(b"Jos\xe9"));
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("n.h"), "#define N 8\n").unwrap();
    let source = format!("#include <n.h>\n{STORES_N}");
    for (flag, options) in [("--append=", &b"-I Jos\xe9"[..]), ("--repair", b"-O2 -I Jos\xe9")] {
        let mut command = bench.optdump(&[flag, "--record", "calls.jsonl"]);
        command.args([&BUILDER, "source", &source, "build"]).arg(OsStr::from_bytes(options));
        let run = Run::of(command.arg("run")).succeeds();
        assert_eq!(run.stdout, "build 0\nvalue 8\n");
        assert_says(&run.stderr, &[r"-I Jos\xe9"]);
        assert_eq!(bench.recorded("sent"), json!([{"bytes": "2d49204a6f73e9"}]));
    }
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn every_call_of_many_threads_is_seen() {
    for first in ["distinct", "callback"] {
        let bench = Bench::mock().with("MOCK_DELAY_US", "0");
        let run = bench.watch(&[], &[first, "threads", "8", "repeat", "100", "build", "-w"]);
        assert_eq!(run.stdout.matches("build 0\n").count(), 800);
        assert_eq!(bench.recorded("result"), json!(vec![0; 800]));
    }
}

#[test]
#[ignore = "needs PoCL"]
fn a_build_for_several_devices_is_one_call() {
    let bench = Bench::new().with("POCL_DEVICES", "cpu cpu-minimal");
    let run = unchanged(&bench, &["build", "-w", "run", "build", "-O2"]);
    assert_eq!(run.stderr.matches("(Portable Computing Language").count(), 2);
    assert_eq!(bench.recorded("other_devices")[0].as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "needs PoCL, clang and llvm-spirv"]
fn programs_from_binaries_and_il_are_watched_but_not_dumped() {
    let bench = Bench::new();
    bench.folder.write("k.cl", STORES_N);
    bench.folder.write("device.txt", Run::of(bench.command(OPTDUMP).args(["devices", "0"])).stdout);
    let compile =
        ["--source=k.cl", "--output=k.spv", "--cl-device-info=device.txt", "--mode=spir-v"];
    bench.folder.run(COMPILER, &[&compile[..], &["--", "-DN=9"]].concat()).succeeds();
    let steps = ["build", "", "binary", "build", "-w", "run", "il", "k.spv", "build", "-w", "run"];
    assert!(unchanged(&bench, &steps).stdout.ends_with("value 1\nbuild 0\nvalue 9\n"));
    let report = bench.watch(&["--dump", "cache"], &steps).stderr;
    assert_says(&report, &["3 calls", "1 kernel to cache", "not 2 builds of a binary or IL"]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn the_users_layer_still_works_and_children_are_still_watched() {
    let bench = Bench::mock().with("OPENCL_LAYERS", &OTHER_LAYER);
    let run = unchanged(&bench, &["build", "-DA", "shell", &format!("'{}' build -DB", *BUILDER)]);
    assert_eq!(run.stdout, "other layer: -DA\nbuild 0\nother layer: -DB\nbuild 0\n");
    assert_eq!(bench.recorded("options"), json!(["-DA", "-DB"]));
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn one_optdump_runs_inside_another() {
    let bench = Bench::mock();
    let mut command = bench.optdump(&["--record", "calls.jsonl"]);
    command.args([OPTDUMP, "run", "--append=-w", "--", &BUILDER, "build", "-g"]);
    assert_eq!(Run::of(&mut command).succeeds().stderr.matches("optdump: 1 call;").count(), 2);
    assert_eq!(bench.recorded("options"), json!(["-g -w"]));
}

/// Starts the builder, kills optdump after the first line of output, and returns the rest.
fn after_optdump_dies(bench: &Bench, steps: &[&str], is_ready: impl Fn() -> bool) -> Vec<String> {
    let mut command = bench.optdump(&["--dump", "cache"]);
    command.arg(&*BUILDER).args(steps).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut optdump = command.spawn().unwrap();
    let mut input = optdump.stdin.take().unwrap();
    let mut lines = BufReader::new(optdump.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.next().unwrap();
    while !is_ready() {
        std::thread::yield_now();
    }
    optdump.kill().unwrap();
    optdump.wait().unwrap();
    input.write_all(b"\n").unwrap();
    lines.collect()
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn the_program_survives_the_death_of_optdump_between_calls_and_during_one() {
    let bench = Bench::mock().with("MOCK_DELAY_US", "500000");
    let between = ["build", "-w", "shell", "read x", "build", "-g", "options"];
    assert_eq!(after_optdump_dies(&bench, &between, || true), ["build 0", "options -g"]);
    let bench = Bench::mock().with("MOCK_DELAY_US", "500000");
    let during = ["shell", "echo", "callback", "build", "-w", "shell", "read x"];
    let has_begun = || bench.path("cache/device.txt").exists();
    assert_eq!(after_optdump_dies(&bench, &during, has_begun), ["callback succeeded", "build 0"]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn a_child_that_outlives_optdump_goes_on_building() {
    // One child has loaded the layer by then, and the other finds it gone.
    let wait = r#"while [ -e "$OPENCL_LAYERS" ]; do sleep 0.01; done"#;
    let script = r#""$0" build -DA shell "touch loaded; $1" build -DB shell "'$0' build -DC" &
        until [ -e loaded ]; do sleep 0.01; done"#;
    let bench = Bench::mock();
    let run = Run::of(bench.optdump(&[]).args(["sh", "-c", script, &BUILDER, wait])).succeeds();
    assert_eq!(run.stdout, "build 0\n".repeat(3));
    assert_says(&run.stderr, &["1 call;"]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn memory_and_open_files_do_not_grow_with_repeated_builds() {
    // The shell's parent is the builder, whose parent is optdump.
    let measure = "for p in $PPID $(cut -d' ' -f4 /proc/$PPID/stat); do \
        grep RssAnon /proc/$p/status; echo files $(ls /proc/$p/fd | wc -l); done";
    let round = ["repeat", "1500", "build", "-w", "build", "-cl-nv-verbose", "shell", measure];
    let bench = Bench::mock().with("MOCK_DELAY_US", "0");
    let output = bench.watch(&[], &[&["callback"][..], &round, &round].concat()).stdout;
    let figures = output.lines().filter(|line| line.starts_with(['R', 'f']));
    let figures: Vec<u32> =
        figures.map(|line| line.split_whitespace().nth(1).unwrap().parse().unwrap()).collect();
    let (before, after) = figures.split_at(4);
    for ((before, after), slack) in before.iter().zip(after).zip([300, 1, 300, 2]) {
        assert!(*after <= before + slack, "{figures:?}");
    }
}
