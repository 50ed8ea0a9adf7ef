//! `optdump check`, and the commands that ask the installed runtimes.

use crate::{Folder, OPTDUMP, Run, blocks, optdump};

const ACME: &str = include_str!("../data/profile.ron");

#[test]
fn khronos_and_old_releases_are_advice_unless_named() {
    let report = optdump(&["check", "--json", r#"-D "T=unsigned int" -I "a b""#]).succeeds().json();
    let rows = &report["runtimes"];
    assert_eq!(
        (&rows["khronos"]["verdict"], &rows["khronos"]["advice"]),
        (&"refused".into(), &true.into())
    );
    assert_eq!(
        (&rows["pocl:3.1"]["verdict"], &rows["pocl"]["version"]),
        (&"misread".into(), &"7.1".into())
    );

    let named = optdump(&["check", "--json", "--runtime", "amd,khronos", r#"-DT="a b""#]);
    assert_eq!(
        (named.status, &named.json()["rewrite_without_khronos"]),
        (1, &r#"-D "T=a b""#.into())
    );
}

#[test]
fn check_takes_split_words() {
    let run = optdump(&["check", "-DT=unsigned int", "-I", "a b"]).succeeds();
    assert!(run.stdout.contains(r#"the string `-D "T=unsigned int" -I "a b"`"#), "{}", run.stdout);
}

#[test]
fn check_reports_every_fault_by_the_name_that_was_written() {
    let run = optdump(&["check", "--runtime", "pocl,rusticl", "-save-temps -O2 -D X"]);
    for part in ["does not know `-save-temps`", "does not know `-O2`", "crashes  rusticl"] {
        assert!(run.stdout.contains(part), "{part} in {}", run.stdout);
    }
}

#[test]
fn a_profiles_file_goes_wherever_a_runtime_is_named() {
    let folder =
        Folder::with(&[("acme.ron", ACME), ("bad.ron", &ACME.replace("Crashes", "Burns"))]);
    folder.run(OPTDUMP, &["--runtime", "acme.ron", "-acme-turbo"]).succeeds();
    let report =
        folder.run(OPTDUMP, &["check", "--json", "--runtime", "acme.ron", "-acme-lanes 13"]);
    assert_eq!(report.json()["runtimes"]["acme.ron"]["crashes"], true);
    let translation = folder.run(OPTDUMP, &["translate", "--to", "acme.ron", "-w  -save-temps"]);
    assert_eq!(translation.succeeds().stdout, "-w\n");
    folder.run(OPTDUMP, &["check", "--runtime", "bad.ron", "-w"]).fails(2, "line 23");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_runtime_the_message_says_what_to_install() {
    let folder = Folder::with(&[]);
    for args in [&["devices"][..], &["check", "--live", "-w"], &["learn", "--output", "a.ron"]] {
        let mut command = folder.command(OPTDUMP);
        command.env("OCL_ICD_VENDORS", ".").env_remove("OCL_ICD_FILENAMES");
        Run::of(command.args(args)).fails(2, "install");
    }
    assert_eq!(folder.read("a.ron"), None);
}

#[test]
fn learn_checks_its_output_before_it_measures() {
    optdump(&["learn", "--output", "profile.txt"]).fails(2, "must end in .ron");
    optdump(&["learn", "--output", "no/such/folder.ron"]).fails(2, "cannot write");
}

#[test]
#[ignore = "needs PoCL 7.1 as the only runtime"]
fn devices_says_what_pocl_takes_and_writes_its_file() {
    let device = &optdump(&["devices", "--json"]).succeeds().json()[0];
    assert_eq!(
        (&device["profile"], &device["profile_covers_driver"]),
        (&"pocl".into(), &true.into())
    );
    assert_eq!(device["languages"], serde_json::json!(["CL1.1", "CL1.2", "CL3.0"]));
    assert_eq!(device["other_options"], serde_json::json!(["-cl-intel-no-prera-scheduling"]));

    let file = optdump(&["devices", "0"]).succeeds().stdout;
    assert!(file.contains("__opencl_c_images"));
    let folder = Folder::with(&[("device.txt", &file)]);
    folder.run(OPTDUMP, &["--device-info", "device.txt", "-cl-std=CL3.0"]).succeeds();
    assert_eq!(folder.run(OPTDUMP, &["--device-info", "device.txt", "-cl-std=CL2.0"]).status, 1);
    optdump(&["devices", "9"]).fails(2, "there is no device 9");
}

#[test]
#[ignore = "needs PoCL 7.1 as the only runtime"]
fn check_live_shows_what_pocl_does_and_where_a_profile_is_wrong() {
    let wrong = ACME.replace("Acme OpenCL", "Portable Computing Language");
    let folder = Folder::with(&[("wrong.ron", &wrong)]);
    let row = |runtime, text| {
        let run = folder.run(OPTDUMP, &["check", "--live", "--json", "--runtime", runtime, text]);
        run.json()["live"][0].clone()
    };
    for (text, verdict) in [
        (r#"-D "T=a b" -I "a b""#, "accepted"),
        ("-DM_PI=3.14f", "misread"),
        ("-O2", "refused"),
        ("-DA -D", "refused"),
    ] {
        let row = row("pocl", text);
        assert_eq!(
            (&row["verdict"], row["profile_wrong"].as_str()),
            (&verdict.into(), None),
            "{text}"
        );
    }
    assert_eq!(row("pocl", "-DA -D")["crashes"], true);
    let reason = row("wrong.ron", "-acme-turbo")["profile_wrong"].clone();
    assert_eq!(reason, "the profile accepts it, but the call returns -43");
}

#[test]
#[ignore = "needs Debian's oclgrind"]
fn oclgrind_is_learned_from_scratch() {
    let folder = Folder::with(&[("icd/oclgrind.icd", "/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")]);
    folder.write("options.txt", "-DN=4\n");
    let [recipe] = &blocks("docs/profiles.md", "sh")[..] else { panic!("a recipe is untested") };
    let recipe = recipe.replace("learn ", "learn --seed 2027 --strings 500 ");
    let script = format!("optdump() {{ \"$OPTDUMP\" \"$@\"; }}; {recipe}");
    let mut shell = folder.command("sh");
    shell.env("OCL_ICD_VENDORS", "icd").env("OPTDUMP", OPTDUMP).args(["-ec", &script]);
    assert!(Run::of(&mut shell).succeeds().stdout.ends_with("1 of 1 strings are portable\n"));
    let learned = clopts::portability::Runtime::from_profile_file(folder.0.path().join("mali.ron"));
    let (agreed, strings) = learned.unwrap().score().unwrap();
    assert!(strings == 500 && agreed >= 495, "{agreed} of {strings}");
    let report =
        folder.run(OPTDUMP, &["check", "--json", "--runtime", "mali.ron", "-DA word"]).json();
    assert_eq!(report["runtimes"]["mali.ron"]["crashes"], true);
}
