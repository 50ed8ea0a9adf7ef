//! Tests of the two programs, run as a user runs them.

mod docs;
mod live;
#[cfg(unix)]
mod offline;
mod optdump;
mod order;
mod real_tools;
#[cfg(unix)]
mod run;
mod translate;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const OPTDUMP: &str = env!("CARGO_BIN_EXE_optdump");
const COMPILER: &str = env!("CARGO_BIN_EXE_cl_offline_compiler");
const DEVICE: &str = include_str!("../data/device.txt");

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        // Shown only if the test fails.
        println!("{command:?}");
        let Output { status, stdout, stderr } =
            command.output().unwrap_or_else(|e| panic!("{command:?}: {e}"));
        let [stdout, stderr] =
            [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn succeeds(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn fails(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == status && self.stderr.contains(message),
            "{}: {}",
            self.status,
            self.stderr
        );
        self
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A scratch folder that programs run in.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    /// A program that the caller's own settings cannot affect.
    fn command(&self, program: &str) -> Command {
        // Under an emulator, our own programs need it too.
        let runner = std::env::var("CLOPTS_TEST_RUNNER")
            .ok()
            .filter(|_| [OPTDUMP, COMPILER].contains(&program));
        let words: Vec<_> =
            runner.iter().flat_map(|runner| runner.split(' ')).chain([program]).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        for (name, _) in std::env::vars_os() {
            if ["CLOPTS_", "AMD_", "CLICOLOR"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.0).env("XDG_CACHE_HOME", self.0.path());
        command
    }

    fn run(&self, program: &str, args: &[&str]) -> Run {
        Run::of(self.command(program).args(args))
    }
}

fn optdump(args: &[&str]) -> Run {
    Folder::with(&[("device.txt", DEVICE)]).run(OPTDUMP, args)
}

/// The text of each fenced block of one language in a page of the manual.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(root().join(page)).unwrap();
    let fence = format!("```{language}\n");
    text.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}
