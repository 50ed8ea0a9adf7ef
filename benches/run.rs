//! What `optdump run` costs a program, and how fast strings are translated.
//!
//! The runtime is the tests' mock, which builds in no time, so that only our own cost is left. It
//! poses as PoCL, so that each string is judged by a profile. Needs cc and the OpenCL loader.

mod support;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use clopts::portability::{Runtime, Translator};
use support::{inputs, medians};

const BUILDS: u32 = 500;

const OPTIONS: &str =
    "-D WIDTH=640 -D HEIGHT=480 -D T=float4 -I /opt/app/kernels -cl-mad-enable -cl-std=CL1.2";

fn compile(folder: &Path, name: &str, flags: &[&str]) -> String {
    let (source, output) = (format!("tests/data/run/{name}.c"), folder.join(name));
    let mut cc = Command::new("cc");
    cc.args(["-std=gnu2x", "-O2", "-pthread", &source, "-o"]).arg(&output).args(flags);
    assert!(cc.status().unwrap().success());
    output.to_str().unwrap().into()
}

fn overhead() {
    let folder = tempfile::tempdir().unwrap();
    let builder = compile(folder.path(), "builder", &["-lOpenCL"]);
    let runtime = compile(folder.path(), "mock_runtime", &["-shared", "-fPIC"]);
    let run = |command: &[&str]| {
        let mut process = Command::new(command[0]);
        process.args(&command[1..]).current_dir(&folder).env("OCL_ICD_VENDORS", &runtime);
        process.env("MOCK_PLATFORM", "Portable Computing Language").env("MOCK_DRIVER", "7.1");
        assert!(process.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success());
    };
    let cost = |rounds, flags: &[&str], steps: &[&str]| -> Duration {
        let alone = [&[&*builder], steps].concat();
        let watched = [&[env!("CARGO_BIN_EXE_optdump"), "run"], flags, &["--"], &alone].concat();
        let [alone, watched] = medians(rounds, [&mut || run(&alone), &mut || run(&watched)]);
        watched.saturating_sub(alone)
    };
    println!("| What | Costs |\n|---|---|");
    println!("| Starting and ending | {:.2?} |", cost(200, &[], &[]));
    let repeats = BUILDS.to_string();
    for (name, flags, first) in [
        ("A repeated build", &[][..], &[][..]),
        ("A build with a new string", &[], &["distinct"]),
        ("The same with --record", &["--record", "calls.jsonl"], &["distinct"]),
        ("The same when it is repaired", &["--repair", "--append=-O2"], &["distinct"]),
        ("The same with --dump", &["--dump", "cache"], &["distinct"]),
    ] {
        let steps = [first, &["repeat", &repeats, "build", OPTIONS]].concat();
        println!("| {name} | {:.0?} |", cost(5, flags, &steps) / BUILDS);
    }
}

fn translation() {
    println!("\n| Translating for PoCL | Each | Against a tenth of the size |\n|---|---|---|");
    let mut strings: Vec<_> = inputs::macros(1).into_iter().map(|text| text + " -O2").collect();
    strings.retain(|text| Translator::new().translate(text, Runtime::Pocl).is_ok());
    let joined = |count| -> Vec<_> { strings.chunks(count).map(|some| some.join(" ")).collect() };
    let translate = |strings: &[String]| {
        for text in strings {
            let _ = std::hint::black_box(Translator::new().translate(text, Runtime::Pocl));
        }
    };
    for count in [10, 1000] {
        let (small, large) = (joined(count / 10), joined(count));
        let times = medians(5, [&mut || translate(&small), &mut || translate(&large)]);
        let [each_small, each_large] =
            [times[0] / small.len() as u32, times[1] / large.len() as u32];
        println!("| {} bytes | {each_small:.0?} | |", small[0].len());
        let ratio = each_large.div_duration_f64(each_small);
        println!("| {} bytes | {each_large:.0?} | {ratio:.1}x |", large[0].len());
    }
}

fn main() {
    overhead();
    translation();
}
