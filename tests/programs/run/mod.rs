//! `optdump run`.
//!
//! `process` needs only a shell. The rest run `tests/data/run/builder.c` through the system's
//! loader, on PoCL or on a mock runtime.

#![cfg(target_os = "linux")]

mod harm;
mod manual;
mod outputs;
mod process;
mod repair;
mod reports;

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::{Folder, OPTDUMP, Run, root};

static BUILDER: LazyLock<String> = LazyLock::new(|| compile("builder", &["-lOpenCL"]));
static MOCK_RUNTIME: LazyLock<String> = LazyLock::new(|| compile("mock_runtime", LIBRARY));
static OTHER_LAYER: LazyLock<String> = LazyLock::new(|| compile("other_layer", LIBRARY));

const LIBRARY: &[&str] = &["-shared", "-fPIC"];

/// A kernel that stores the value of the macro `N`.
const STORES_N: &str = "kernel void k(global int *out) { *out = N; }";

fn compile(name: &str, flags: &[&str]) -> String {
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut cc = Command::new("cc");
    cc.args(["-std=gnu2x", "-Wall", "-Wextra", "-Werror", "-pthread", "-o"]).arg(&output);
    Run::of(cc.arg(root().join(format!("tests/data/run/{name}.c"))).args(flags)).succeeds();
    output.to_str().unwrap().into()
}

/// A folder to run in, and the runtime to run on.
struct Bench {
    folder: Folder,
    environment: Vec<(&'static str, String)>,
}

impl Bench {
    /// With the runtime that `OCL_ICD_VENDORS` names, which must be PoCL 7.
    fn new() -> Self {
        let bench = Self { folder: Folder::with(&[]), environment: Vec::new() };
        DirBuilder::new().mode(0o700).create(bench.path("private")).unwrap();
        let private = bench.path("private").to_str().unwrap().to_owned();
        bench.with("XDG_RUNTIME_DIR", &private)
    }

    fn mock() -> Self {
        Self::new().with("OCL_ICD_VENDORS", &MOCK_RUNTIME)
    }

    fn with(mut self, name: &'static str, value: &str) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.0.path().join(name)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.folder.command(program);
        command.envs(self.environment.clone());
        command
    }

    /// `optdump run FLAGS --`, for the caller to add a program to.
    fn optdump(&self, flags: &[&str]) -> Command {
        let mut command = self.command(OPTDUMP);
        command.arg("run").args(flags).arg("--");
        command
    }

    /// Runs the builder under optdump, and keeps a record.
    fn watch(&self, flags: &[&str], steps: &[&str]) -> Run {
        let flags = [&["--record", "calls.jsonl"], flags].concat();
        Run::of(self.optdump(&flags).arg(&*BUILDER).args(steps)).succeeds()
    }

    /// One key of each recorded call.
    fn recorded(&self, key: &str) -> Json {
        let record = String::from_utf8(self.folder.read("calls.jsonl").unwrap()).unwrap();
        record.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()[key].take()).collect()
    }
}

#[track_caller]
fn assert_says(report: &str, expected: &[&str]) {
    for words in expected {
        assert!(report.contains(words), "no `{words}` in:\n{report}");
    }
}
