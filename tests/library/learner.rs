//! The learner, on a runtime that is made up here; and the workers, on ones that misbehave.

use std::path::Path;

use clopts::live::learn::{Settings, learn};
use clopts::live::{Answer, Compiler, DeviceInfo, Error, Question};
use clopts::portability::{Runtime, Verdict, check};
use clopts::{Parser, Stage};
use tempfile::TempDir;

/// It splits at each space and knows no quotes, keeps no log, and cannot compile or link.
struct Plain(DeviceInfo, TempDir);

impl Compiler for Plain {
    fn info(&self) -> &DeviceInfo {
        &self.0
    }

    fn folder(&self) -> &Path {
        self.1.path()
    }

    fn ask(&self, question: &Question) -> Result<Answer, Error> {
        let returned = |code| Ok(Answer::Returned { code, log: String::new() });
        let text = String::from_utf8_lossy(&question.options);
        let mut words = text.split(' ').filter(|_| !text.is_empty());
        while let Some(word) = words.next() {
            match word {
                "-D" | "-I" if words.next().is_some() => {}
                "-w" | "-cl-mad-enable" | "-cl-std=CL1.2" | "-ffast-math" => {}
                "-g" => return Ok(Answer::Crashed),
                "-O2" => return Ok(Answer::Hung),
                _ => return returned(-43),
            }
        }
        returned(if question.stage == Stage::Build { 0 } else { -59 })
    }
}

#[test]
fn a_runtime_that_was_never_seen_is_learned() {
    let (platform, driver) = ("Plain (R) CL".into(), "v4.2-beta".into());
    let info = DeviceInfo { platform, driver, ..DeviceInfo::default() };
    let settings = Settings { name: None, strings: 100, seed: 1, jobs: 2, time_limit: None };
    let (text, learned) = learn(&Plain(info, TempDir::new().unwrap()), &settings, &|_| {}).unwrap();
    assert!(learned.strings == 100 && learned.agreed >= 95, "{text}");
    assert!(learned.unexplained[0].contains("does not show macros"));

    let runtime = Runtime::from_profile(&text).unwrap();
    assert_eq!(runtime.to_string(), "plain-r-cl:4.2");
    assert_eq!(runtime.score(), Some((learned.agreed, 100)));
    let takes = |text| Parser::new().runtime(runtime).parse(text).is_ok();
    assert!(takes("-ffast-math -D N=1 -I inc"));
    for text in ["-DN=1", "-w  -w", r#"-I "a b""#, "-cl-std=CL2.0", "-Werror"] {
        assert!(!takes(text), "{text}");
    }
    let verdict = |text| check(text, Stage::Build, &[runtime]).verdicts.remove(0).1;
    assert!(verdict("-g").crashes() && verdict("-O2").crashes());
    assert_eq!(verdict("-w"), Verdict::Accepted);
}

#[cfg(unix)]
#[test]
fn a_worker_that_hangs_or_dies_gives_an_answer() {
    use clopts::live::{Launcher, build};

    const HANGS: &str = r#"read a; echo 'clopts-reply {"Ok":null}'; exec sleep 60"#;
    const DIES: &str = r#"read a; echo noise; echo 'clopts-reply {"Ok":null}'; read a"#;
    for (args, seconds, expected) in
        [(&["-c", HANGS], 2, Answer::Hung), (&["-c", DIES], 60, Answer::Crashed)]
    {
        let time_limit = std::time::Duration::from_secs(seconds);
        let launcher = Launcher { program: "sh".into(), args, mark: "UNUSED", time_limit };
        let device = launcher.open(0, DeviceInfo::default()).unwrap();
        assert_eq!(build(&device, Stage::Build, b"-w"), Ok(expected));
    }
}
