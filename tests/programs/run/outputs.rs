//! `--record` and `--dump`, and the programs that read them.

use std::fs;

use serde_json::json;

use super::{BUILDER, Bench, STORES_N, assert_says};
use crate::{COMPILER, OPTDUMP, Run};

#[test]
#[ignore = "needs PoCL"]
fn a_record_becomes_a_portability_check_with_each_lines_stage() {
    let bench = Bench::new();
    bench.watch(&[], &["build", "NULL", "compile", "-D N=4", "link", "-D N=4"]);
    assert_eq!(bench.recorded("stage"), json!(["build", "compile", "link"]));
    assert_eq!(bench.recorded("platform")[0], "Portable Computing Language");
    assert!(bench.recorded("device")[0].as_str().unwrap().starts_with("cpu"));
    let check = bench.folder.run(OPTDUMP, &["check", "--runtime=amd", "--lines", "calls.jsonl"]);
    assert_eq!(check.status, 1);
    assert_says(&check.stdout, &["line 3", "2 of 3 strings are portable"]);
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn calls_are_recorded_in_the_order_in_which_they_began() {
    let script = r#"MOCK_DELAY_US=500000 "$0" callback build -DSLOW &
        until [ -e cache/device.txt ]; do sleep 0.01; done; "$0" build -DQUICK; wait"#;
    let bench = Bench::mock();
    let mut command = bench.optdump(&["--record", "calls.jsonl", "--dump", "cache"]);
    Run::of(command.args(["sh", "-c", script, &BUILDER])).succeeds();
    assert_eq!(bench.recorded("options"), json!(["-DSLOW", "-DQUICK"]));
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn a_record_that_cannot_be_written_fails_optdump_but_not_the_program() {
    let bench = Bench::mock();
    let mut command = bench.optdump(&["--record", "/dev/full"]);
    let run = Run::of(command.args([&BUILDER, "repeat", "2", "build", "-w"]));
    assert_eq!(run.fails(125, "cannot write the record /dev/full").stdout, "build 0\n".repeat(2));
}

#[test]
#[ignore = "needs PoCL, clang and llvm-spirv"]
fn a_dump_is_compiled_from_any_directory_with_its_headers() {
    let bench = Bench::new();
    bench.folder.write("my headers/a.h", "#define A 10\n");
    let source = format!("#include <a.h>\n#include <sub/b.cl>\n#define N A + B + C\n{STORES_N}");
    let options = r#"-I "my headers" -D C=1"#;
    let steps = ["source", &source, "header", "sub/b.cl", "#define B 100\n", "repeat", "2"];
    let run = bench.watch(&["--dump", "cache"], &[&steps[..], &["compile", options]].concat());
    assert_says(&run.stderr, &["1 kernel to cache"]);

    bench.folder.write("cache/my headers/a.h", "#error not the header that the program saw\n");
    let mut compiler = bench.command(COMPILER);
    compiler.current_dir(bench.path("cache"));
    compiler.args(["--cache-dir=.", "--cl-device-info=device.txt", "--mode=spir-v"]);
    assert_says(&Run::of(&mut compiler).succeeds().stderr, &["1 compiled"]);
    let mut files = fs::read_dir(bench.path("cache")).unwrap().map(|file| file.unwrap().path());
    let module = files.find(|path| path.extension() == Some("spv64".as_ref())).unwrap();
    assert_eq!(fs::read_to_string(module.with_extension("cl")).unwrap(), source);
    let run = bench.watch(&[], &["il", module.to_str().unwrap(), "build", "", "run"]);
    assert_eq!(run.stdout, "build 0\nvalue 111\n");
}

#[test]
#[ignore = "needs PoCL"]
fn a_headers_name_does_not_lead_out_of_the_dump() {
    let bench = Bench::new();
    bench.watch(&["--dump", "cache"], &["header", "../../out.h", "//", "compile", "-bad"]);
    assert!(bench.path("cache/device.txt").exists() && !bench.path("out.h").exists());
}

#[test]
#[ignore = "needs the OpenCL loader"]
fn a_later_run_adds_to_a_dump_and_keeps_the_earlier_device() {
    let bench = Bench::new();
    bench.folder.write("cache/device.txt", "another device");
    let bench = bench.with("OCL_ICD_VENDORS", &super::MOCK_RUNTIME);
    for options in ["-DA", "-DA", "-DB"] {
        bench.watch(&["--dump", "cache"], &["build", options]);
    }
    assert_eq!(bench.folder.read("cache/device.txt").unwrap(), b"another device");
    assert!(bench.path("cache/device-2.txt").exists());
    assert_eq!(fs::read_dir(bench.path("cache")).unwrap().count(), 6);
}
