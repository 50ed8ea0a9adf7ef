//! The docs show what the programs print today.

use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::{COMPILER, Folder, OPTDUMP, Run, blocks, optdump, root};

fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap().replace("\r\n", "\n")
}

#[test]
fn generated_pages_are_current() {
    for (path, program, args) in [
        ("docs/options.md", OPTDUMP, &["manual", "options"][..]),
        ("docs/llvm-spirv-options.md", OPTDUMP, &["manual", "llvm-spirv-options"]),
        ("docs/matrix.md", OPTDUMP, &["manual", "matrix"]),
        ("man/optdump.1", OPTDUMP, &["manual", "man"]),
        ("man/cl_offline_compiler.1", COMPILER, &["--man"]),
    ] {
        let generated = Folder::with(&[]).run(program, args).succeeds().stdout;
        assert!(read(path) == generated, "{path} is out of date; run `make docs`");
    }
}

#[test]
fn console_examples_are_current() {
    let mut checked = 0;
    for path in ["README.md", "docs/optdump.md", "docs/portability.md", "docs/llvm-spirv.md"] {
        for example in read(path).split("```console\n$ optdump ").skip(1) {
            // That needs a runtime, so it is compared with the page that is run against one.
            if example.starts_with("run ") {
                let tested = read("docs/run.md");
                let shown = format!("$ optdump {}", example.split_once("```").unwrap().0);
                assert!(shown.split("...\n").all(|part| tested.contains(part)), "in {path}");
                continue;
            }
            let (command, shown) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
            let args = shlex::split(command).unwrap();
            let run = optdump(&args.iter().map(String::as_str).collect::<Vec<_>>());
            assert_eq!(run.stderr + &run.stdout, shown, "in {path}");
            checked += 1;
        }
    }
    assert!(checked >= 5);
}

#[test]
#[ignore = "needs bash"]
fn the_recipe_for_scripts_stops_at_a_refusal_and_evaluates_nothing() {
    let [recipe] = &blocks("docs/optdump.md", "bash")[..] else { panic!("a recipe is untested") };
    let script = format!(
        "optdump() {{ \"$OPTDUMP\" \"$@\"; }}; clang() {{ printf '[%s]' \"$@\"; }}; {recipe}"
    );
    let folder = Folder::with(&[]);
    let run = |options| {
        Run::of(
            folder
                .command("bash")
                .args(["-c", &script])
                .env("OPTDUMP", OPTDUMP)
                .env("options", options),
        )
    };
    assert_eq!(run("-I \"a $(b)\" -DX=`c`;d").succeeds().stdout, "[-c][-Ia $(b)][-DX=`c`;d][k.cl]");
    assert_eq!(run("--help").succeeds().stdout, "[-c][k.cl]");
    assert_eq!(run("-nonsense").fails(1, "unknown option").stdout, "");
}

#[test]
#[ignore = "needs bash, make and a C compiler"]
fn the_path_for_runtime_authors_works() {
    for transcript in blocks("docs/runtime.md", "console") {
        let (commands, shown): (Vec<_>, Vec<_>) =
            transcript.lines().partition(|line| line.starts_with("$ "));
        let script: String = commands.iter().map(|line| format!("{}\n", &line[2..])).collect();
        let mut bash = std::process::Command::new("bash");
        bash.current_dir(root()).env("CARGO_TARGET_DIR", "target").args(["-ec", &script]);
        assert_eq!(Run::of(&mut bash).succeeds().stdout.lines().collect::<Vec<_>>(), shown);
    }
}

#[test]
fn the_engine_and_the_generator_name_no_opencl_option() {
    let sources = ["src/engine", "src/codegen"]
        .into_iter()
        .flat_map(|folder| WalkDir::new(root().join(folder)));
    // The generator's documentation and its OpenCL templates may speak of the standard.
    let is_general = |path: &PathBuf| {
        path.extension() == Some("rs".as_ref()) && !path.ends_with("codegen/mod.rs")
    };
    for path in sources.map(|entry| entry.unwrap().into_path()).filter(is_general) {
        let text = fs::read_to_string(&path).unwrap();
        let mut names =
            clopts::OptionId::ALL.iter().map(|option| option.name()).filter(|name| name.len() > 3);
        assert_eq!(names.find(|name| text.contains(name)), None, "in {}", path.display());
    }
}
