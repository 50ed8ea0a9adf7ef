//! cl_offline_compiler with mock tools, whose product is clang's argument list.

use std::fs;
use std::os::unix::fs::symlink;

use crate::{COMPILER, DEVICE, Folder, Run, root};

/// A folder whose `bin` holds mocks of these names.
fn with_tools(names: &[&str]) -> Folder {
    let folder = Folder::with(&[("device.txt", DEVICE), ("k.cl", "fine\n"), ("bin/other", "")]);
    for name in names {
        let mock = root().join("tests/data/mock").join(if name.contains("clang") {
            "clang"
        } else {
            "llvm-spirv"
        });
        symlink(mock, folder.0.path().join("bin").join(name)).unwrap();
    }
    folder
}

fn ready() -> Folder {
    with_tools(&["clang-15", "llvm-spirv-15"])
}

fn run(folder: &Folder, args: &[&str]) -> Run {
    let mut command = folder.command(COMPILER);
    command.env("PATH", folder.0.path().join("bin")).arg("--cl-device-info=device.txt");
    Run::of(command.args((!args.contains(&"--mode=binary")).then_some("--mode=spir-v")).args(args))
}

fn compile(folder: &Folder, args: &[&str]) -> Run {
    run(folder, &[&["--source=k.cl", "--output=k.spv"], args].concat())
}

fn has_arg(folder: &Folder, file: &str, arg: &str) -> bool {
    String::from_utf8(folder.read(file).unwrap()).unwrap().lines().any(|line| line == arg)
}

#[test]
fn options_come_as_words_or_as_one_string() {
    let folder = ready();
    for options in [&["-I", "a b", "-DX=$(id);"][..], &["-I \"a b\" -DX=$(id);"], &["-Ia b"]] {
        compile(&folder, &[&["--"], options].concat()).succeeds();
        assert!(has_arg(&folder, "k.spv", "-Ia b"));
        assert_eq!(has_arg(&folder, "k.spv", "-DX=$(id);"), options != ["-Ia b"]);
    }
    for options in [&[][..], &["--"], &["--", ""]] {
        assert_eq!(compile(&folder, options).succeeds().stderr, "");
    }
    for options in ["-DA stray -w", "-I my stray", "-DA\tstray", "-w stray"] {
        compile(&folder, &["--", options]).fails(1, "`stray`");
    }
}

#[test]
fn a_failure_leaves_the_earlier_output_and_nothing_else() {
    let folder = ready();
    folder.write("k.spv", "earlier");
    let files = || fs::read_dir(&folder.0).unwrap().count();
    let before = files();
    compile(&folder, &["--", "-DCRASH"]).fails(1, "the translator crashed");
    folder.write("k.cl", "FAIL\n");
    compile(&folder, &[]).fails(1, "k.cl:1:1: error: told to fail");
    assert_eq!((folder.read("k.spv").unwrap(), files()), (b"earlier".into(), before));
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = ready();
    run(&folder, &["--source=k.cl", "--output=./k.cl"]).fails(1, "is an input");
    run(&folder, &["--source=k.cl", "--output=device.txt"]).fails(1, "is an input");
    run(&folder, &["--source=/dev/null", "--output=k.spv"]).fails(1, "not a regular file");
    folder.write("device.txt", DEVICE.replace("cl_vendor_own", "cl_khr_spir"));
    folder.write("k.cl.cl", "fine");
    run(&folder, &["--cache-dir=.", "--cache-mode=overwrite", "--mode=binary"])
        .fails(1, "1 failed");
    assert_eq!(folder.read("k.cl").unwrap(), b"fine\n");
}

#[test]
fn what_is_left_out_is_named() {
    let folder = ready();
    let notes = compile(&folder, &["--clang=", "--", "-g -m32 -O2 -Wf,-I,-gdir -save-temps"])
        .succeeds()
        .stderr;
    assert!(
        notes.contains("debug information") && notes.contains("takes `-m32 -dump-flags=6271`"),
        "{notes}"
    );
    assert!(has_arg(&folder, "k.spv", "-gdir") && !has_arg(&folder, "k.spv", "-g"));
}

#[test]
fn a_dry_run_only_prints() {
    let folder = ready();
    let plan = compile(&folder, &["--dry-run", "--", "-I", "a b"]).succeeds().stdout;
    assert!(plan.contains(" '-Ia b' k.cl -o - | ") && plan.ends_with("> k.spv\n"), "{plan}");
    assert_eq!(folder.read("k.spv"), None);
}

#[test]
fn mistakes_are_named_even_without_tools() {
    let folder = with_tools(&[]);
    compile(&folder, &["--", "-cl-mad-enabel"]).fails(1, "did you mean");
    compile(&folder, &["--", "-cl-std=CL3.1"]).fails(1, "the device has 3.0");
    compile(&folder, &["--mode=binary"]).fails(1, "lacks cl_khr_spir");
    folder.write("device.txt", DEVICE.replace("=64", "=sixty"));
    compile(&folder, &[]).fails(1, "line 2: `sixty` is not 32 or 64");
}

#[test]
fn a_missing_or_mismatched_tool_says_what_to_install() {
    compile(&with_tools(&[]), &[]).fails(1, "apt install clang-15");
    compile(&with_tools(&["clang-15"]), &[]).fails(1, "apt install llvm-spirv-15");
    compile(&with_tools(&["clang-19", "llvm-spirv-15"]), &[])
        .fails(1, "install llvm-spirv-19 or clang-15");
    compile(&ready(), &["--clang=absent"]).fails(1, "cannot find the program absent");
}

#[test]
fn a_matching_pair_is_preferred() {
    let folder = with_tools(&["clang-20", "clang-15", "llvm-spirv-19", "llvm-spirv-15"]);
    let plan = compile(&folder, &["--dry-run"]).succeeds().stdout;
    assert!(plan.contains("/clang-15 ") && plan.contains("/llvm-spirv-15 "), "{plan}");
}

#[test]
fn a_tool_with_no_version_in_its_name_is_asked_once() {
    let folder = with_tools(&["clang", "llvm-spirv-17"]);
    compile(&folder, &[]).succeeds();
    compile(&folder, &[]).succeeds();
    assert_eq!(folder.read("asked").unwrap(), b"asked\n");
}

#[test]
fn a_cache_folder_in_each_mode() {
    let folder = ready();
    let files = [
        ("a.1f.cl", "fine"),
        ("a.1f.options", "\u{feff}-DA\r\n"),
        ("bad.cl", "FAIL"),
        ("c.cl", "fine"),
        ("old.cl", "fine"),
        ("old.spv64", "old"),
        ("typo.cl", "fine"),
        ("typo.options", "-O9"),
    ];
    files.iter().for_each(|(name, text)| folder.write(&format!("cache/{name}"), text));
    let cache = |mode: &str| run(&folder, &["--cache-dir=cache", "--cache-mode", mode]);

    cache("force-read").fails(1, "0 compiled, 1 already present, 4 failed");
    let first = cache("compile-if-absent").fails(1, "2 compiled, 1 already present, 2 failed");
    assert!(
        first.stderr.contains("told to fail") && first.stderr.contains("failed: cache/typo.cl")
    );
    assert!(
        has_arg(&folder, "cache/a.1f.spv64", "-DA") && !has_arg(&folder, "cache/c.spv64", "-DA")
    );
    assert!(has_arg(&folder, "cache/old.spv64", "old"));

    folder.write("cache/bad.cl", "mended");
    folder.write("cache/typo.options", "");
    cache("overwrite").succeeds();
    assert!(has_arg(&folder, "cache/old.spv64", "cache/old.cl"));
    cache("force-read").succeeds();
}

#[test]
fn a_cached_binary_has_no_suffix() {
    let folder = ready();
    folder
        .write("device.txt", DEVICE.replace("cl_vendor_own", "cl_khr_spir").replace("=64", "=32"));
    run(&folder, &["--cache-dir=.", "--mode=binary"]).succeeds();
    run(&folder, &["--cache-dir=."]).succeeds();
    assert!(has_arg(&folder, "k", "--target=spir") && has_arg(&folder, "k.spv32", "--target=spir"));
}
