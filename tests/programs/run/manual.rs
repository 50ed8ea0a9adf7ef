//! The commands in the manual do what it shows.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, iter};

use super::{BUILDER, Bench, STORES_N};
use crate::{OPTDUMP, Run, blocks};

/// Runs a script in a folder with the manual's `./app`, and returns all that it printed.
fn run(options: &str, script: &str) -> Run {
    let programs = Path::new(OPTDUMP).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths(iter::once(programs).chain(env::split_paths(&path))).unwrap();
    let bench = Bench::new().with("PATH", path.to_str().unwrap());
    let app = format!("#!/bin/sh\nexec '{}' source '{STORES_N}' build '{options}'\n", *BUILDER);
    bench.folder.write("app", app);
    fs::set_permissions(bench.path("app"), Permissions::from_mode(0o755)).unwrap();
    // The builder's own output is not part of the manual.
    let script = script.replace("./app", "./app >/dev/null");
    Run::of(bench.command("sh").args(["-ec", &format!("exec 2>&1\n{script}")]))
}

#[test]
#[ignore = "needs PoCL"]
fn the_transcripts_are_current() {
    let without_device = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.starts_with("  device ")).map(Into::into).collect()
    };
    let transcripts = blocks("docs/run.md", "console");
    assert_eq!(transcripts.len(), 3);
    for transcript in transcripts {
        let (command, shown) = transcript.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let printed = run("-D N=4 -cl-nv-verbose", command).succeeds().stdout;
        assert_eq!(without_device(&printed), without_device(shown));
    }
}

#[test]
#[ignore = "needs PoCL, clang and llvm-spirv"]
fn the_recipes_work() {
    let [check, dump] = &blocks("docs/run.md", "sh")[..] else { panic!("a recipe is untested") };
    assert!(run("-D N=4", check).succeeds().stdout.contains("1 of 1 strings are portable"));
    assert_eq!(run("-D N=4 -cl-nv-verbose", check).status, 1);
    assert!(run("-D N=4", dump).succeeds().stdout.contains("1 compiled"));
}
