//! `optdump translate`, and the library's `Translator` behind it.

use clopts::portability::{Runtime, Translator, Verdict};
use clopts::{Parser, Stage};
use serde_json::json;

use crate::{Folder, OPTDUMP, optdump, root};

/// The translation, or the reason for none. `flags` are separated by spaces.
fn translate(flags: &str, text: &str) -> Result<String, String> {
    let args: Vec<_> = ["translate"].into_iter().chain(flags.split(' ')).chain([text]).collect();
    let run = optdump(&args);
    match run.status {
        0 => Ok(run.stdout.strip_suffix('\n').unwrap().into()),
        _ => Err(Some(run.fails(1, "no translation"))
            .filter(|r| r.stdout.is_empty())
            .unwrap()
            .stderr),
    }
}

#[track_caller]
fn assert_translations(cases: &[(&str, &str, &str)]) {
    for &(flags, text, expected) in cases {
        assert_eq!(translate(flags, text).as_deref(), Ok(expected), "{flags} {text}");
    }
}

#[test]
fn a_string_that_works_is_left_exactly_as_it_is() {
    let text = r#" -DX="a b"  -cl-nv-verbose "#;
    assert_translations(&[("--to nvidia", text, text), ("--to amd", "", "")]);
}

#[test]
fn quotes_escapes_and_separators_are_respelled() {
    assert_translations(&[
        ("--to amd", r#"-DA=1 -DT="unsigned int""#, r#"-DA=1 -D "T=unsigned int""#),
        ("--to pocl", r"-I my\ dir", r#"-I "my dir""#),
        ("--to nvidia", "-DX=1\n\t-DY=2", "-DX=1 -DY=2"),
        ("--to nvidia", "-DC='a'", r#"-D "C='a'""#),
        ("--to nvidia", r#"-DS=\"text\""#, r#"-D 'S="text"'"#),
        ("--to nvidia", r#"-DS=\"it's\""#, r#"-D "S="'"'"it's"'"'"""#),
        ("--to intel-cpu", r#"-I "C:\my dir\" -DX=1"#, r#"-I "C:\my dir" -DX=1"#),
        ("--to intel-cpu --from amd", r#"-DS="text""#, r#"-D S=\"text\""#),
        ("--to pocl --from nvidia", "-DX='a b' -DC='7'", r#"-D "X=a b" -D C=7"#),
        ("--to pocl", r#"-DX="a b"#, r#"-D "X=a b""#),
        ("--to amd --from intel-cpu", "-Wf,-DX=1", ""),
    ]);
}

#[test]
fn a_value_that_fell_apart_gets_its_quotes() {
    assert_translations(&[
        ("--to pocl", "-I /My Apps/kernels -O2 -DN=1", r#"-I "/My Apps/kernels" -DN=1"#),
        ("--to intel-cpu", r"-I C:\foo bar\ -DN=1", r#"-I "C:\foo bar" -DN=1"#),
        ("--to amd", "-D T=unsigned int -w", r#"-D "T=unsigned int" -w"#),
    ]);
}

#[test]
fn a_vendors_spelling_becomes_the_standards() {
    assert_translations(&[
        ("--to pocl", "-O0 -DX", "-cl-opt-disable -DX"),
        ("--to pocl", "-cl-std=cl1.2", "-cl-std=CL1.2"),
        (
            "--to nvidia",
            "-Wf,-DX=1,-Wno-unused,-Iinc,-cl-mad-enable",
            "-D X=1 -I inc -cl-mad-enable",
        ),
    ]);
}

#[test]
fn only_what_cannot_change_results_is_left_out() {
    assert_translations(&[
        ("--to pocl", "-O3 -cl-nv-verbose -DX -save-temps -Wall -fno-bin-llvmir", "-DX"),
        ("--to pocl", "-O0 -O2", ""),
        ("--to pocl --from amd", "-O9 -w", "-w"),
        ("--to nvidia", "-cl-uniform-work-group-size -cl-mad-enable", "-cl-mad-enable"),
        ("--to amd", "-cl-uniform-work-group-size -w", "-w"),
        (
            "--to amd",
            "-cl-uniform-work-group-size -cl-std=CL2.0 -Wall",
            "-cl-uniform-work-group-size -cl-std=CL2.0",
        ),
        ("--to pocl --stage link", "-cl-fast-relaxed-math", ""),
        (
            "--to amd --stage link",
            "-D X -I inc -cl-std=CL1.2 -cl-finite-math-only",
            "-cl-finite-math-only",
        ),
        ("--to pocl", "-cl-std=CL1.2 -cl-std=CL3.0", "-cl-std=CL3.0"),
        ("--to pocl --from nvidia", "-Werror -DB=1 -DB=2", "-Werror -DB=2"),
    ]);
}

#[test]
fn a_librarys_options_are_put_in_the_order_that_the_runtime_needs() {
    let text = "-enable-link-options -create-library";
    assert_translations(&[(
        "--to pocl --stage link",
        text,
        "-create-library -enable-link-options",
    )]);
}

#[test]
fn anything_else_has_no_translation_and_a_reason() {
    for (flags, text, reason) in [
        ("--to pocl", "-DX=1 -U Y", "no spelling of `-U Y` works"),
        ("--to pocl", "-cl-std=CL2.0", "`-cl-std=CL2.0`"),
        ("--to nvidia", "-x clc++", "`-x clc++`"),
        ("--to nvidia", "-Wf,-ffast-math", "`-Wf,-ffast-math`"),
        ("--to nvidia", "-wgs=64", "could change results"),
        ("--to amd", "-cl-arm-svm", "could change results"),
        ("--to amd", r#"-D "S=\"a b\"""#, "no spelling"),
        ("--to amd", "-cl-mad-enabel", "did you mean `-cl-mad-enable`"),
        ("--to amd --from pocl", "-O2", "wrong on pocl too"),
        ("--to pocl", r#"-DS="x" -Oz"#, "read the string in different ways"),
    ] {
        let message = translate(flags, text).unwrap_err();
        assert!(message.contains(reason), "{text}: {message}");
    }
}

#[test]
fn changes_and_notes_are_listed_for_people_and_as_json() {
    let args = ["translate", "--from=amd", "--to=pocl", "-O0 -save-temps"];
    let changes = [
        "`-O0` becomes `-cl-opt-disable`",
        "`-save-temps` is left out: it only keeps files or information for tools",
    ];
    let note = "without -cl-std the language is CL1.2 on amd, but CL3.0 on pocl";
    assert_eq!(
        optdump(&args).succeeds().stderr,
        format!("changed: {}\nchanged: {}\nnote: {note}\n", changes[0], changes[1])
    );
    assert_eq!(
        optdump(&[&args[..], &["--json"]].concat()).succeeds().json(),
        json!({"ok": true, "translation": "-cl-opt-disable", "left_out": ["-save-temps"],
            "changes": changes, "notes": [note]})
    );
    let none = optdump(&["translate", "--json", "--to=pocl", "-U X"]);
    assert_eq!((none.status, &none.json()["ok"]), (1, &json!(false)));
}

#[test]
fn a_file_is_read_as_people_save_it_and_its_bytes_pass_through() {
    let folder = Folder::with(&[]);
    folder.write("options", b"\xef\xbb\xbf-O2 -I Jos\xe9\r\n");
    let args = ["translate", "--to=pocl", "--file=options"];
    assert_eq!(folder.command(OPTDUMP).args(args).output().unwrap().stdout, b"-I Jos\xe9\n");
}

/// Checks that a translation is accepted, keeps the macros and directories, and lists a change
/// exactly when one was needed. Returns how many runtimes needed one.
fn check_translations(text: &str, stage: Stage, from: Option<Runtime>) -> usize {
    let (parser, translator) = (Parser::new().stage(stage), Translator::new().stage(stage));
    let translator = from.map_or(translator, |from| translator.written_for(from));
    let meant = from.map_or(parser, |from| parser.runtime(from)).parse(text);
    // These glue the next definition to a macro that ends in a backslash, which nobody means.
    if matches!(from, Some(Runtime::Amd | Runtime::Nvidia)) && text.contains('\\') {
        return 0;
    }
    let check = |&runtime: &Runtime| {
        let translation = translator.translate(text, runtime).ok()?;
        let read = parser.runtime(runtime).parse_bytes(&translation.text).unwrap();
        if let (Ok(meant), Stage::Build) = (&meant, stage) {
            let [meant, read] = [meant.preprocessor(), read.preprocessor()];
            assert_eq!(meant.macros, read.macros, "{text:?} from {from:?} to {runtime}");
            assert_eq!(meant.directories.is_empty(), read.directories.is_empty(), "{text:?}");
        }
        let is_accepted = translator.verdict(text, runtime) == Verdict::Accepted;
        assert_eq!(translation.changes.is_empty(), is_accepted, "{text:?} to {runtime}");
        (!is_accepted).then_some(())
    };
    Runtime::MEASURED.iter().filter_map(check).count()
}

#[test]
fn recorded_strings_keep_their_meaning() {
    let mut changed = 0;
    for name in ["edge", "table"] {
        let cases = std::fs::read_to_string(root().join(format!("tests/data/cases/{name}.jsonl")));
        for line in cases.unwrap().lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let stage = case["stage"].as_str().unwrap_or("build").parse().unwrap();
            changed += check_translations(case["options"].as_str().unwrap_or(""), stage, None);
        }
    }
    assert!(changed > 1000, "{changed}");
}

#[test]
fn tangled_strings_keep_their_meaning() {
    const PIECES: &[&str] = &[
        " -DA=", " -D B=", " -DA", " -I", " -I ", " -Wf,", "-DC=", " -U A", " -O2", " -Werror",
        " ", "\t", "\n", "\"", "\"", "'", "\\", ",", "x", "y", "1", "C:", "é",
    ];
    let (mut random, mut changed) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let rest = (0..random.usize(1..8)).map(|_| PIECES[random.usize(..PIECES.len())]);
        let text = [PIECES[0]].into_iter().chain(rest).collect::<String>();
        let from = Runtime::MEASURED.get(random.usize(..2 * Runtime::MEASURED.len())).copied();
        changed += check_translations(&text, Stage::Build, from);
    }
    assert!(changed > 300, "{changed}");
}
