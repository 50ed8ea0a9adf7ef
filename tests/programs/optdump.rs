//! optdump's contract and its commands.

use std::io::{Read, Write};
use std::process::Stdio;

use serde_json::json;

use crate::{Folder, OPTDUMP, Run, optdump};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

#[test]
fn json_has_the_fixed_keys() {
    let report = optdump(&["--json", "-O1 -O2 -g -wgs=8,8"]).succeeds().json();
    let values = ["-O", "-g", "-srt", "-wgs", "-kernel"].map(|name| &report["values"][name]);
    assert_eq!(json!(values), json!(["2", true, 128, [8, 8, 1], null]));
    assert_eq!((&report["ok"], &report["canonical"]), (&json!(true), &json!("-g -O2 -wgs=8,8,1")));
    assert_eq!(report["buckets"]["frontend"], json!(["-g", "-O2"]));
    assert_eq!(report["origins"]["-fuse-jit"], json!({"implied_by": "-g"}));
    let warning = ["severity", "code", "start", "end"].map(|key| &report["diagnostics"][0][key]);
    assert_eq!(json!(warning), json!(["warning", "overridden", 0, 3]));

    assert_eq!(optdump(&["--json", "--runtime", "nvidia", ""]).json()["language"], "CL3.0");

    let refusal = optdump(&["--json", "--stage", "link", "-g"]).fails(1, "").json();
    assert_eq!((&refusal["ok"], &refusal["cl_error"]), (&json!(false), &json!(-67)));
}

#[test]
fn flags_may_stand_anywhere() {
    for args in [
        &["-I", "a b", "--sr-threshold=4", "--canonical"][..],
        &["--canonical", "--sr-threshold=4 -I 'a b'"],
    ] {
        assert_eq!(optdump(args).succeeds().stdout, "-srt=4 -I \"a b\"\n");
    }
    optdump(&["--", "--json"]).fails(1, "unknown option `--json`");
    optdump(&["--cl-mad-enable"]).fails(1, "did you mean `-cl-mad-enable`");
}

#[test]
fn wrong_usage_and_io_errors_give_2() {
    optdump(&["--jsno", "-g"]).fails(2, "--json");
    optdump(&["--stage", "run", "-g"]).fails(2, "build");
    optdump(&["--target", "Fijj"]).fails(2, "did you mean `fiji`");
    optdump(&["--file", "absent\u{1b}"]).fails(2, "cannot read absent\\u{1b}");
    optdump(&["--table", "llvm-spirv", "--key", "-r"]).fails(2, "--key");
    optdump(&[]).fails(2, "Usage");
}

#[test]
fn one_dash_gives_the_tables_help_and_two_the_tools() {
    assert!(optdump(&["-h"]).succeeds().stdout.contains("-cl-mad-enable"));
    assert!(optdump(&["--help=all"]).succeeds().stdout.contains("-finline"));
    assert!(optdump(&["--help"]).succeeds().stdout.contains("--device-info"));
    assert!(optdump(&["--table", "llvm-spirv", "-h"]).succeeds().stdout.contains("--spirv-ext"));
}

#[test]
fn a_bucket_is_exact_for_a_shell_or_for_xargs() {
    let words = ["-DA=it's $x", "-I", "\u{1b}[0m\n"];
    let printed =
        |flags: &[&str]| optdump(&[&["--bucket", "frontend"], flags, &words].concat()).stdout;
    assert_eq!(shlex::split(&printed(&[])).unwrap(), ["-DA=it's $x", "-I\u{1b}[0m\n"]);
    assert_eq!(printed(&["--null"]), "-DA=it's $x\0-I\u{1b}[0m\n\0");
}

#[test]
fn people_never_get_control_characters() {
    let text = "-DA=\u{1b}[31m -kernel=\u{9b}x -I \u{202e}a -DA=\u{7}";
    for args in [
        &[text][..],
        &["check", "-DA=\u{1b}\t-DB"],
        &["diff", text, ""],
        &["link", "", text, ""],
        &["explain", "-\u{1b}"],
        &["--\u{1b}[1m"],
        &["--stage", "\u{9b}"],
    ] {
        let run = optdump(args);
        let all = run.stdout + &run.stderr;
        assert!(
            all.contains("\\u{") && !all.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}']),
            "{all:?}"
        );
    }
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let (clean, folder) = ("-DA=é -w\n-I \"a b\"", Folder::with(&[]));
    let windows = format!("{}\r\n\r\n", clean.replace('\n', "\r\n"));
    let saved = [
        clean.into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{windows}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
    ];
    for flag in ["--file", "--lines"] {
        let results = saved.each_ref().map(|bytes: &Vec<u8>| {
            folder.write("options", bytes);
            folder.run(OPTDUMP, &["--json", flag, "options"]).succeeds().stdout
        });
        assert!(results.iter().all(|result| *result == results[0] && result.contains("-DA=é")));
    }
    folder.write("options", b"-DA=\xe9");
    let report = folder.run(OPTDUMP, &["--json", "--file", "options"]).succeeds().json();
    assert_eq!(report["buckets"]["frontend"][0]["bytes"], "2d44413de9");
}

#[test]
fn endless_input_is_refused() {
    let mut command = Folder::with(&[]).command(OPTDUMP);
    command
        .current_dir(".")
        .args(["--json", "--file", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut stdin, chunk) = (child.stdin.take().unwrap(), "-w ".repeat(1 << 16));
    while stdin.write_all(chunk.as_bytes()).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("too-long"));
}

#[test]
fn one_bad_line_does_not_stop_the_rest() {
    let folder = Folder::with(&[]);
    folder.write(
        "lines",
        [b"-w\n\n-O9\n\xff\n", "x".repeat(17 << 20).as_bytes(), b"\n-w -g"].concat(),
    );
    insta::assert_snapshot!(folder.run(OPTDUMP, &["--lines", "lines"]).fails(1, "").stdout);
    let json = folder.run(OPTDUMP, &["--json", "--lines", "lines"]).stdout;
    let numbers =
        json.lines().map(|line| line.parse::<serde_json::Value>().unwrap()["line"].clone());
    assert_eq!(numbers.collect::<Vec<_>>(), [1, 3, 4, 5, 6]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::with(&[("lines", &"-w\n".repeat(10_000))]);
    let mut command = folder.command(OPTDUMP);
    let mut child = command
        .args(["--json", "--lines", "lines"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn the_environment_is_read_only_on_request() {
    let folder = Folder::with(&[]);
    let variables = [
        ("AMD_OCL_BUILD_OPTIONS", "-O1 -w"),
        ("AMD_OCL_BUILD_OPTIONS_APPEND", "-O2"),
        ("AMD_OCL_LINK_OPTIONS", "-g"),
    ];
    let run = |args: &[&str]| Run::of(folder.command(OPTDUMP).envs(variables).args(args));
    assert_eq!(run(&["--canonical", "-O0"]).stdout, "-cl-opt-disable\n");
    assert_eq!(run(&["--canonical", "--env", "-O0"]).stdout, "-w -O2\n");
    assert_eq!(run(&["--canonical", "--env", "-I", "a b"]).stdout, "-w -O2 -I \"a b\"\n");
    assert!(run(&["--env", "-O0"]).stdout.contains("given in AMD_OCL_BUILD_OPTIONS_APPEND"));
    run(&["--env", "--stage", "link"]).fails(1, "AMD_OCL_LINK_OPTIONS");
}

#[test]
fn explain() {
    insta::assert_snapshot!(
        optdump(&["explain", "-O", "save-temps-all", "-fno-use-jit", "-cl-nv-verbose"])
            .succeeds()
            .stdout
    );
    assert!(
        optdump(&["explain", "--table", "llvm-spirv", "--fnvar-target"])
            .stdout
            .contains("-r, --fnvar-spec-enable")
    );
    optdump(&["explain", "-cl-mad"]).fails(1, "did you mean `-cl-mad-enable`");
}

#[test]
fn diff_has_the_statuses_of_diff() {
    assert_eq!(optdump(&["diff", "-O0 -DA", "-D A -cl-opt-disable"]).succeeds().stdout, "");
    assert_eq!(optdump(&["diff", "-DA", "-DA=2"]).fails(1, "").stdout, "macro A: `A=1` -> `A=2`\n");
    optdump(&["diff", "--ignore-preprocessor", "-DA", "-DA=2"]).succeeds();
    optdump(&["diff", "-DA", "-O9"]).fails(2, "the second string is refused");
}

#[test]
fn check_suits_a_ci_job() {
    optdump(&["check", "-DA=1 -w"]).succeeds();
    let report =
        optdump(&["check", "--json", "--runtime", "nvidia,pocl", "-DA=1\t-DB"]).fails(1, "").json();
    assert_eq!(report["runtimes"]["pocl"]["verdict"], "accepted");
    assert_eq!(
        report["runtimes"]["nvidia"]["differences"][1],
        json!({"kind": "macro", "name": "B", "meant": ["B=1"], "read": []})
    );
    assert_eq!(report["rewrite"], "-D A=1 -D B");
    let listed = Folder::with(&[("lines", "-w\r\n-O2\r\n")])
        .run(OPTDUMP, &["check", "--lines", "lines"])
        .fails(1, "")
        .stdout;
    assert!(listed.starts_with("line 2\n") && listed.ends_with("1 of 2 strings are portable\n"));
}

#[test]
fn check_refuses_a_record_that_is_empty_or_holds_other_lines() {
    let record = include_str!("../data/run/record.jsonl").lines().next().unwrap();
    for (content, cause) in [
        ("\n".into(), "holds no strings"),
        (format!("{record}\n# a remark\n"), "line 2 of calls is not a record"),
        (format!("```json\n{record}\n"), "line 1 of calls is not a record"),
    ] {
        let folder = Folder::with(&[("calls", &content)]);
        folder.run(OPTDUMP, &["check", "--lines", "calls"]).fails(2, cause);
    }
}

#[test]
fn devices_and_targets_add_to_the_report() {
    let report = optdump(&["--json", "--device-info", "device.txt", "-DA"]).succeeds().json();
    assert_eq!(report["spirv"]["max_version"], "1.4");
    assert_eq!(report["spirv"]["extensions"][2], "SPV_KHR_shader_clock");
    optdump(&["--device-info", "device.txt", "-cl-std=CL3.1"]).fails(1, "the device has 3.0");

    let folder = Folder::with(&[]);
    let forced = |value| {
        Run::of(
            folder
                .command(OPTDUMP)
                .env("AMD_GPU_FORCE_SINGLE_FP_DENORM", value)
                .args(["--json", "--target", "Fiji"]),
        )
    };
    let target = |value| {
        json!(
            ["cpu", "fp32_denormals", "mattr"]
                .map(|key| forced(value).json()["target"][key].clone())
        )
    };
    assert_eq!(target("-1"), json!(["gfx803", false, "-fp32-denormals"]));
    assert_eq!(target("1"), json!(["gfx803", true, "+fp32-denormals"]));
    forced("yes").fails(2, "must be 1, 0 or -1");
}

#[test]
fn completions_know_flags_and_build_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = optdump(&["completions", shell]).succeeds().stdout;
        assert!(
            ["device-info", "-cl-std=CL2.0", "-fno-bin-exe"]
                .iter()
                .all(|word| script.contains(word)),
            "{shell}"
        );
        assert!(!script.contains("-finline"));
    }
}

#[test]
#[ignore = "needs bash and fish"]
fn completions_work_in_a_shell() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "fish"] {
        folder.write(shell, optdump(&["completions", shell]).stdout);
    }
    let in_bash = r#"source ./bash; COMP_LINE=$1; COMP_POINT=${#1}; _optdump optdump "${1##*[ =]}"; echo "${COMPREPLY[@]}""#;
    for (line, expected) in [
        ("optdump -O2 -cl-fa", "-cl-fast-relaxed-math"),
        ("optdump -O2 --js", "--json"),
        ("optdump check -cl-std=CL2", "CL2.0"),
        ("optdump diff --ig", "--ignore-preprocessor"),
        ("optdump --stage l", "link"),
        ("optdump check --runtime n", "nvidia"),
        ("optdump completions z", "zsh"),
    ] {
        assert_eq!(folder.run("bash", &["-c", in_bash, "-", line]).stdout.trim_end(), expected);
        let offered =
            folder.run("fish", &["-c", &format!("source fish; complete -C '{line}'")]).stdout;
        assert!(
            offered.split(['\t', '\n']).next().unwrap().ends_with(expected),
            "{line}: {offered}"
        );
    }
}
