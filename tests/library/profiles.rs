//! Profiles as files: their format, their checks and their names.

use std::fs;

use clopts::live::DeviceInfo;
use clopts::portability::{Runtime, Verdict, check};
use clopts::{ClStd, Parser, Stage};

const ACME: &str = include_str!("../data/profile.ron");

fn acme() -> Runtime {
    Runtime::from_profile(ACME).unwrap()
}

#[test]
fn a_loaded_profile_is_applied() {
    let code = |text| Parser::new().runtime(acme()).parse(text).err().map(|e| e.cl_error());
    for text in ["-acme-turbo", "-acme-lanes 4 -g", "-srt=7", "-Werror -Wall", "-Wbogus", "-DA"] {
        assert_eq!(code(text), None, "{text}");
    }
    for text in ["-cl-mad-enable", "-acme-lanes", "-srt=x", "-g -cl-std=CL1.2", "-w  -g"] {
        assert_eq!(code(text), Some(-43), "{text}");
    }
    assert_eq!(code("-Werror -Wbogus"), Some(-11));
    assert_eq!(acme().default_language(), ClStd::Cl20);

    let verdict = |text| check(text, Stage::Build, &[acme()]).verdicts.remove(0).1;
    assert!(verdict("-acme-lanes 13").crashes() && verdict("-I my-acme").crashes());
    assert!(matches!(verdict("-DLANES=4"), Verdict::Misread(_)));
    assert_eq!(verdict("-DLANES=8"), Verdict::Accepted);
    assert!(matches!(verdict("-DA=1  -DB=2"), Verdict::Refused(_)));
}

#[test]
fn words_that_only_the_runtime_knows_are_in_the_key() {
    let key = |text| Parser::new().runtime(acme()).parse(text).unwrap().key();
    assert_ne!(key("-acme-lanes 4"), key("-acme-lanes 8"));
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let saved = format!("\u{feff}\r\n  {}  \r\n\r\n", ACME.replace('\n', " \r\n"));
    assert_eq!(Runtime::from_profile(&saved), Ok(acme()));
    assert_eq!(Runtime::from_profile(&saved.replace("\r\n", "\r")), Ok(acme()));
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (good, bad, line, message) in [
        ("format: 1", "format: 2, novelty: 1", 3, "this release reads format 1"),
        ("\"acme\"", "\"Acme\"", 4, "small letters"),
        ("(\"2\", \"3\")", "(\"3\", \"4\")", 6, "leaves out the profile's own version"),
        ("evidence:", "evidenc:", 9, "evidenc"),
        ("agreed: 9", "agreed: 11", 10, "more results than strings"),
        ("\"CL2.0\"", "\"CL2.7\"", 12, "not a language"),
        ("-43,", "43,", 13, "below zero"),
        ("blanks: Space", "blanks: Comma", 15, "Comma"),
        ("\"-W*\"", "\"-*W\"", 21, "only at the end"),
        ("\"-srt=?\"", "\"-acme=?\"", 21, "the table has no `-acme`"),
        ("\"-acme-lanes 13\"", "\"-acme-turbo\"", 23, "again for the same call"),
        ("LANES=8", "8LANES", 28, "not NAME or NAME=VALUE"),
    ] {
        let error = Runtime::from_profile(&ACME.replacen(good, bad, 1)).unwrap_err();
        assert!(error.to_string().contains(message), "{bad}: {error}");
        assert_eq!(error.line(), Some(line), "{bad}: {error}");
    }
    assert!(Runtime::from_profile(&" ".repeat(2 << 20)).unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn each_shipped_file_passes_the_checks_that_need_the_table() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tables/runtimes")).unwrap();
    let loaded = files.map(|entry| Runtime::from_profile_file(entry.unwrap().path()).unwrap());
    assert_eq!(loaded.count(), Runtime::ALL.len());
}

#[test]
fn a_name_may_have_a_version() {
    let parse = |name: &str| name.parse::<Runtime>();
    for &runtime in Runtime::ALL.iter().chain(&[acme()]) {
        assert_eq!(parse(&runtime.to_string()), Ok(runtime));
    }
    assert_eq!(parse("pocl:7"), Ok(Runtime::Pocl));
    assert_eq!(parse("pocl:3").unwrap().version(), "3.1");
    assert!(parse("pocl:1.8").unwrap_err().to_string().contains("optdump learn"));
    assert!(parse("nvida").unwrap_err().to_string().contains("did you mean `nvidia`"));
    assert!(parse("missing.ron").unwrap_err().to_string().contains("cannot use the profile"));
}

#[test]
fn a_device_gets_the_closest_profile() {
    for (platform, driver, is_gpu, expected) in [
        ("Portable Computing Language", "7.0-pre", false, Some("pocl")),
        ("Portable Computing Language", "3.1+debian", false, Some("pocl:3.1")),
        ("Portable Computing Language", "4.0", false, Some("pocl:3.1")),
        ("Portable Computing Language", "1.8", false, Some("pocl:3.1")),
        ("Intel(R) OpenCL", "2026.22.10", false, Some("intel-cpu")),
        ("Intel(R) OpenCL Graphics", "24.1", true, Some("intel-gpu")),
        ("rusticl", "25.0.7", true, Some("rusticl")),
        ("ARM Platform", "3.0", true, None),
    ] {
        let (platform, driver) = (platform.into(), driver.into());
        let info = DeviceInfo { platform, driver, is_gpu, ..DeviceInfo::default() };
        assert_eq!(info.runtime().map(|runtime| runtime.to_string()).as_deref(), expected);
    }
}
