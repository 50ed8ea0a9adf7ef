//! cl_offline_compiler against the bare tools. Needs clang and llvm-spirv on PATH.

mod support;

use std::fs;
use std::process::{Command, Stdio};

use support::medians;

const KERNELS: usize = 200;
const UNCHANGED_KERNELS: usize = 2000;
const DEVICE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/device.txt");

fn compiler(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cl_offline_compiler"));
    command.args(["--mode=spir-v", "--cl-device-info", DEVICE]).args(args).stderr(Stdio::null());
    command
}

fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// A command from a dry run, with another input and output.
fn tool(words: &[String], replace: impl Fn(&str) -> Option<String>) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(words[1..].iter().map(|word| replace(word).unwrap_or(word.clone())));
    command
}

/// Kernels of 20 kB, which is more than real ones have on average, with a header and options each.
fn write_kernels(count: usize) {
    fs::write("common.h", "#define WAVE sin\n").unwrap();
    let comment = "// The rest of the application's source.\n".repeat(500);
    for index in 0..count {
        let kernel =
            format!("kernel void k(global float *p) {{ p[get_global_id(0)] = WAVE(p[{index}]); }}");
        fs::write(format!("k{index}.cl"), format!("#include \"common.h\"\n{comment}{kernel}"))
            .unwrap();
        fs::write(format!("k{index}.options"), format!("-cl-mad-enable -D N={index}")).unwrap();
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    write_kernels(KERNELS);
    let one = ["--source=k0.cl", "--output=k0.spv"];
    let plan = String::from_utf8(compiler(&one).arg("--dry-run").output().unwrap().stdout).unwrap();
    let words = shlex::split(&plan).unwrap();
    let [clang, translator, _] =
        words.split(|word| word == "|" || word == ">").collect::<Vec<_>>()[..]
    else {
        panic!("unexpected dry run: {plan}");
    };

    let mut pipe = || {
        let mut first = tool(clang, |_| None).stdout(Stdio::piped()).spawn().unwrap();
        run(tool(translator, |_| None)
            .stdin(first.stdout.take().unwrap())
            .stdout(fs::File::create("bare.spv").unwrap()));
        assert!(first.wait().unwrap().success());
    };
    let [bare, ours] = medians(200, [&mut pipe, &mut || run(&mut compiler(&one))]);
    println!("one kernel: the bare pipe {bare:.2?}, cl_offline_compiler {ours:.2?}");

    let mut serial = || {
        for index in 0..KERNELS {
            let source = |word: &str| (word == "k0.cl").then(|| format!("k{index}.cl"));
            run(tool(clang, source).stdout(fs::File::create("k.bc").unwrap()));
            let output = fs::File::create(format!("k{index}.spv")).unwrap();
            run(tool(translator, |_| None).stdin(fs::File::open("k.bc").unwrap()).stdout(output));
        }
    };
    let mut folder_at_once = || run(&mut compiler(&["--cache-dir=.", "--cache-mode=overwrite"]));
    let [serial, ours] = medians(3, [&mut serial, &mut folder_at_once]);
    let ratio = serial.div_duration_f64(ours);
    println!("{KERNELS} kernels: a serial loop {serial:.2?}, --cache-dir {ours:.2?} ({ratio:.2}x)");

    write_kernels(UNCHANGED_KERNELS);
    let mut update = || run(&mut compiler(&["--cache-dir=."]));
    update();
    let [unchanged] = medians(9, [&mut update]);
    println!("{UNCHANGED_KERNELS} kernels, all unchanged: {unchanged:.2?}");
}
