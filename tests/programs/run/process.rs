//! The program's streams, arguments, signals and exit status, and the folder of the layer.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use super::{Bench, assert_says};
use crate::{OPTDUMP, Run};

fn shell(bench: &Bench, script: &str) -> Command {
    let mut command = bench.optdump(&[]);
    command.args(["sh", "-c", script]).stderr(Stdio::piped());
    command
}

#[test]
fn the_streams_and_the_exit_status_are_the_programs() {
    let bench = Bench::new();
    let mut command = shell(&bench, "cat; echo complaint >&2; exit 7");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"\xff\0input").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(7), &b"\xff\0input"[..]));
    assert!(output.stderr.starts_with(b"complaint\noptdump: saw no call"));
}

#[test]
fn a_stream_that_the_program_closes_is_closed() {
    let bench = Bench::new();
    let mut command = shell(&bench, "echo last; exec >&-; read go");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(std::io::read_to_string(child.stdout.take().unwrap()).unwrap(), "last\n");
    child.stdin.take().unwrap().write_all(b"\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_arguments_are_the_programs_with_or_without_dashes() {
    let bench = Bench::new();
    let program = ["printf", "[%s]", "--repair", "--help", "--", "", "run", "--table=x"];
    for start in [&["run", "--append", "-w", "--"][..], &["run", "--append", "-w"]] {
        let run = Run::of(bench.command(OPTDUMP).args(start).args(program)).succeeds();
        assert_eq!(run.stdout, "[--repair][--help][--][][run][--table=x]");
    }
}

#[test]
fn a_signal_that_ends_the_program_ends_optdump() {
    for signal in [2, 9, 11, 13, 15, 35] {
        let output = shell(&Bench::new(), &format!("kill -{signal} $$")).output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
    }
}

#[test]
fn a_signal_arrives_once_whether_it_goes_to_optdump_or_to_its_group() {
    let bench = Bench::new();
    let script = "trap 'echo usr1' USR1; trap 'echo term; exit 3' TERM; echo ready; \
        exec 2>&-; while :; do sleep 0.01; done";
    let mut child = shell(&bench, script).process_group(0).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ready");
    let (alone, group) = (child.id().to_string(), format!("-{}", child.id()));
    let send = |signal, target: &str| {
        Run::of(Command::new("sh").args(["-c", &format!("kill -s {signal} -- {target}")]))
            .succeeds()
    };
    send("USR1", &alone);
    assert_eq!(lines.next().unwrap(), "usr1");
    // While optdump is stopped, the program deals with its own copy, so a second cannot merge.
    send("STOP", &alone);
    send("USR1", &group);
    assert_eq!(lines.next().unwrap(), "usr1");
    send("CONT", &alone);
    send("TERM", &alone);
    assert_eq!(lines.collect::<Vec<_>>(), ["term"]);
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn the_program_inherits_the_same_signal_settings_and_files() {
    let bench = Bench::new();
    let state = |prefix: &str| {
        let script = format!(
            "trap '' HUP; {prefix} grep -E 'Sig(Blk|Ign)' /proc/self/status; {prefix} ls /proc/self/fd"
        );
        Run::of(bench.command("sh").args(["-c", &script, OPTDUMP])).succeeds().stdout
    };
    assert_eq!(state("\"$0\" run --record calls.jsonl --"), state(""));
}

#[test]
fn optdumps_own_failures_have_statuses_of_their_own() {
    let bench = Bench::new();
    Run::of(bench.optdump(&[]).arg("./absent")).fails(127, "cannot run ./absent");
    Run::of(bench.optdump(&[]).arg("./private")).fails(126, "cannot run ./private");
    let mut unwritable = bench.optdump(&["--record", "absent/calls.jsonl"]);
    Run::of(unwritable.args(["touch", "ran"])).fails(125, "cannot write the record absent/calls");
    assert_eq!(bench.folder.read("ran"), None);
}

#[test]
fn the_layer_follows_the_users_own_in_a_private_folder_that_is_then_removed() {
    let bench = Bench::new().with("OPENCL_LAYERS", "/a.so:/b.so");
    let script = r#"echo "$OPENCL_LAYERS"; stat -c %a "$(dirname "${OPENCL_LAYERS##*:}")""#;
    let run = Run::of(&mut shell(&bench, script)).succeeds();
    let private = bench.path("private").canonicalize().unwrap();
    assert!(run.stdout.starts_with(&format!("/a.so:/b.so:{}/", private.display())));
    assert!(run.stdout.ends_with("/layer.so\n700\n"));
    assert_eq!(fs::read_dir(private).unwrap().count(), 0);
}

#[test]
fn the_layer_never_goes_where_another_user_can_write() {
    for (shared, mode) in [("private", 0o1777), ("private", 0o770), (".", 0o777)] {
        let mut bench = Bench::new();
        let place = bench.path("private").to_str().unwrap().to_owned();
        for name in ["XDG_CACHE_HOME", "HOME", "TMPDIR"] {
            bench = bench.with(name, &place);
        }
        fs::set_permissions(bench.path(shared), Permissions::from_mode(mode)).unwrap();
        Run::of(bench.optdump(&[]).arg("true")).fails(125, "another user can write there");
    }
}

#[test]
fn optdump_does_not_wait_for_a_child_that_outlives_the_program() {
    let bench = Bench::new();
    let mut command = shell(&bench, "exec 3<&0; cat <&3 &");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut echoed) = (child.stdin.take().unwrap(), String::new());
    assert!(child.wait().unwrap().success());
    input.write_all(b"still here").unwrap();
    drop(input);
    child.stdout.unwrap().read_to_string(&mut echoed).unwrap();
    assert_eq!(echoed, "still here");
}

#[test]
fn a_run_without_calls_gives_the_likely_reasons() {
    let run = Run::of(Bench::new().optdump(&[]).arg("true")).succeeds();
    assert_says(&run.stderr, &["no OpenCL loader took it", "loader has no layers", "own cache"]);
}
