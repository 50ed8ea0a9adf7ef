//! cl_offline_compiler with mock tools, whose product is clang's argument list.

mod cache;

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::{COMPILER, DEVICE, Folder, OPTDUMP, Run, root};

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

fn path(folder: &Folder, name: &str) -> PathBuf {
    folder.0.path().join(name)
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name).unwrap()).unwrap()
}

/// The compiler, for `device.txt` and SPIR-V unless the arguments say otherwise.
fn command(folder: &Folder, args: &[&str]) -> Command {
    let mut command = folder.command(COMPILER);
    let unless = |start, arg| (!args.iter().any(|given| given.starts_with(start))).then_some(arg);
    command.env("PATH", path(folder, "bin")).env_remove("ROCM_PATH");
    command.args(unless("--device=", "--cl-device-info=device.txt"));
    command.args(unless("--mode=", "--mode=spir-v")).args(args);
    command
}

fn run(folder: &Folder, args: &[&str]) -> Run {
    Run::of(&mut command(folder, args))
}

const ONE: [&str; 2] = ["--source=k.cl", "--output=k.spv"];

fn compile(folder: &Folder, args: &[&str]) -> Run {
    run(folder, &[&ONE, args].concat())
}

fn has_arg(folder: &Folder, file: &str, arg: &str) -> bool {
    text(folder, file).lines().any(|line| line == arg)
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
    compile(&folder, &["--", "-DN=4 \u{2013}DFAST"]).fails(1, "did you mean `-DFAST`?");
}

#[test]
fn a_macro_means_the_same_alone_and_among_other_words() {
    let folder = ready();
    for word in [r#"-DS="hi""#, r#"-DS="a -b""#, "-DS='c'", "-DT=unsigned int", "-DS=it's"] {
        for args in [&["--", word][..], &["--", word, "-w"], &["--option", word]] {
            compile(&folder, args).succeeds();
            assert!(has_arg(&folder, "k.spv", word), "{args:?}");
        }
    }
    for string in [r#"-DS="hi""#, r#"-DS="hi" -w"#] {
        compile(&folder, &["--options", string]).succeeds();
        assert!(has_arg(&folder, "k.spv", "-DS=hi"), "{string}");
    }
    compile(&folder, &["--option", "-DA=1 -DB"]).succeeds();
    assert!(has_arg(&folder, "k.spv", "-DA=1 -DB"));
}

#[test]
fn options_that_are_not_utf8_reach_clang_unchanged() {
    let folder = ready();
    let forms: [&[&[u8]]; 4] = [
        &[b"--", b"-I", b"Jos\xe9"],
        &[b"--", b"-I Jos\xe9"],
        &[b"--options=-I Jos\xe9"],
        &[b"--option=-IJos\xe9"],
    ];
    for form in forms {
        let args = form.iter().map(|word| OsStr::from_bytes(word));
        Run::of(command(&folder, &ONE).args(args)).succeeds();
        assert!(folder.read("k.spv").unwrap().ends_with(b"\n-IJos\xe9\nfine\n"));
    }
    let mut optdump = folder.command(OPTDUMP);
    optdump.args(["--json", "--device-info=opencl-1.2"]).arg(OsStr::from_bytes(b"-I Jos\xe9"));
    let report = Run::of(&mut optdump).succeeds().json();
    assert_eq!(
        report["commands"]["clang"].as_array().unwrap().last().unwrap()["bytes"],
        "2d494a6f73e9"
    );
}

#[test]
fn a_flag_for_the_target_is_answered_with_where_it_comes_from() {
    let folder = ready();
    for flags in [&["-target", "spir64"][..], &["-mcpu=gfx900"], &["--target=spir"]] {
        compile(&folder, flags).fails(2, "the target comes from the device");
        compile(&folder, &[&["--"], flags].concat()).fails(1, "the target comes from the device");
    }
}

#[test]
fn a_generic_device_needs_no_file() {
    let folder = ready();
    compile(&folder, &["--device=opencl-1.2"]).succeeds();
    assert!(
        has_arg(&folder, "k.spv", "-D__OPENCL_VERSION__=120")
            && !has_arg(&folder, "k.spv", "-Dcl_khr_fp64")
    );
    let plan =
        compile(&folder, &["--device=opencl-3.0", "--with=cl_khr_fp64,SPIR-V_1.3", "--dry-run"])
            .succeeds()
            .stdout;
    assert!(plan.contains("-Dcl_khr_fp64") && plan.contains("max-version=1.3"), "{plan}");
    compile(&folder, &["--device=opencl-9"]).fails(2, "give opencl-1.2");
    compile(&folder, &["--with=fp64"]).fails(1, "`fp64` is not the name of an extension");
}

#[test]
fn a_depfile_names_every_input() {
    let folder = ready();
    folder.write("k.cl", r"INCLUDE my\ $$dir/a\#:.h");
    compile(&folder, &["--depfile=k.d"]).succeeds();
    let header = r"my\ $$dir/a\#\:.h";
    assert_eq!(
        text(&folder, "k.d"),
        format!("k.spv: k.cl \\\n  {header} \\\n  device.txt\n{header}:\ndevice.txt:\n")
    );
    compile(&folder, &["--depfile=k.cl"]).fails(1, "is an input");
}

#[test]
fn standard_output_is_added_to_and_not_replaced() {
    let folder = ready();
    for name in ["/dev/stdout", "/dev/fd/1", "-"] {
        folder.write("log", "earlier\n");
        let log = File::options().append(true).open(path(&folder, "log")).unwrap();
        Run::of(command(&folder, &["--source=k.cl", "--output", name]).stdout(log)).succeeds();
        assert!(text(&folder, "log").starts_with("earlier\n-c\n"), "{name}");
    }
}

#[test]
fn a_replaced_output_keeps_its_permissions_and_its_link() {
    let folder = ready();
    folder.write("real.spv", "earlier");
    fs::set_permissions(path(&folder, "real.spv"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.spv", path(&folder, "k.spv")).unwrap();
    compile(&folder, &[]).succeeds();
    assert!(has_arg(&folder, "real.spv", "fine"));
    assert_eq!(path(&folder, "real.spv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_file_name_cannot_drive_the_terminal() {
    let folder = ready();
    folder.write("\x1b]0;x\x07.cl", "FAIL\n");
    let mut command = command(&folder, &["--source=\x1b]0;x\x07.cl", "--output=k.spv"]);
    let run = Run::of(command.env("CLICOLOR_FORCE", "1")).fails(1, r"\u{1b}]0;x\u{7}.cl:1:1:");
    assert!(!run.stderr.contains("\x1b]"));
}

#[test]
fn a_killed_compiler_is_not_tried_again() {
    let folder = ready();
    folder.write("k.cl", "DIE\n");
    compile(&folder, &["--", "-cl-std=CL3.0"]).fails(1, "clang-15 failed (signal: 9");
    assert_eq!(text(&folder, "runs"), "run\n");
}

#[test]
fn a_signal_ends_the_tools_and_what_they_started() {
    let eventually = |condition: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            condition()
        })
    };
    let folder = ready();
    folder.write("k.cl", "HANG\n");
    fs::create_dir(path(&folder, "tmp")).unwrap();
    let mut command = command(&folder, &[ONE[0], ONE[1], "--depfile=k.d"]);
    let mut compiler = command.env("TMPDIR", path(&folder, "tmp")).spawn().unwrap();
    assert!(eventually(&|| folder.read("sleeper").is_some_and(|id| id.ends_with(b"\n"))));
    kill_process(Pid::from_child(&compiler), Signal::TERM).unwrap();
    assert_eq!(compiler.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    // An orphan stays as a zombie until something reaps it.
    let id = text(&folder, "sleeper");
    let sleeper = Pid::from_raw(id.trim().parse().unwrap()).unwrap();
    let is_zombie = || {
        fs::read_to_string(format!("/proc/{}/stat", id.trim()))
            .is_ok_and(|stat| stat.contains(") Z"))
    };
    assert!(eventually(&|| is_zombie() || rustix::process::test_kill_process(sleeper).is_err()));
    assert_eq!(fs::read_dir(path(&folder, "tmp")).unwrap().count(), 0);
}

#[test]
fn a_failure_leaves_the_earlier_output_and_nothing_else() {
    let folder = ready();
    folder.write("k.spv", "earlier");
    folder.write("runs", "");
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
    folder.write("i.cl", "INCLUDE h.h\n");
    folder.write("h.h", "a header");
    run(&folder, &["--source=i.cl", "--output=h.h"]).fails(1, "is an input");
    run(&folder, &["--source=k.cl", "--output=./new", "--depfile=new"]).fails(1, "the same file");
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
        notes.contains("debug information") && notes.contains("takes `-m32 -save-temps`"),
        "{notes}"
    );
    assert!(has_arg(&folder, "k.spv", "-gdir") && !has_arg(&folder, "k.spv", "-g"));
    compile(&folder, &["--", "-Wf,-Xclang,-gline-tables-only"]).succeeds();
    assert!(text(&folder, "k.spv").ends_with("-O2\nfine\n"));
}

#[test]
fn a_dry_run_only_prints() {
    let folder = ready();
    let plan = compile(&folder, &["--dry-run", "--", "-I", "a b"]).succeeds().stdout;
    assert!(plan.contains(" '-Ia b' | ") && plan.ends_with("> k.spv\n"), "{plan}");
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
fn a_tool_behind_a_script_is_asked_every_time() {
    let folder = with_tools(&["clang", "llvm-spirv-17"]);
    compile(&folder, &[]).succeeds();
    Run::of(command(&folder, &ONE).env("MOCK_RELEASE", "19")).fails(1, "install llvm-spirv-19");
}

#[test]
fn a_translator_is_given_only_the_extensions_that_it_knows() {
    let folder = with_tools(&["clang-19", "llvm-spirv-19"]);
    let args = [ONE[0], ONE[1], "--dry-run", "--with=cl_intel_subgroup_2d_block_io"];
    let plan =
        |unknown| Run::of(command(&folder, &args).env("MOCK_UNKNOWN", unknown)).succeeds().stdout;
    assert!(plan("").contains("+SPV_INTEL_2d_block_io"));
    assert!(!plan("SPV_INTEL_2d_block_io").contains("+SPV_INTEL_2d_block_io"));
}

#[test]
fn lld_and_the_device_libraries_are_those_of_clang() {
    let folder = with_tools(&["ld.lld-20", "ld.lld-19", "ld.lld-15"]);
    // A copy, so that it really lies in an installation as conda lays it out.
    fs::copy(root().join("tests/data/mock/clang"), path(&folder, "bin/clang-19")).unwrap();
    folder.write("lib/amdgcn/bitcode/ocml.bc", "");
    let plan =
        compile(&folder, &["--device=gfx1399", "--mode=binary", "--dry-run"]).succeeds().stdout;
    let libraries = path(&folder, "lib/amdgcn/bitcode").canonicalize().unwrap();
    for part in
        ["/ld.lld-19 ", "-mcpu=gfx1399 ", "-mcode-object-version=5 ", libraries.to_str().unwrap()]
    {
        assert!(plan.contains(part), "{part} in {plan}");
    }
}
