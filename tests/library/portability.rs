//! The runtime profiles. Each expectation for a real runtime was measured.

use clopts::engine::Code;
use clopts::portability::{Runtime, Verdict, check};
use clopts::{Bucket, Parser, Stage};

use crate::bucket;

/// One letter for each of amd, nvidia, pocl and intel-cpu: accepted, misread or refused.
fn verdicts(stage: Stage, text: &str) -> String {
    let letter = |(_, verdict): &(Runtime, Verdict)| match verdict {
        Verdict::Accepted => 'a',
        Verdict::Misread(_) => 'm',
        Verdict::Refused(_) => 'r',
    };
    check(text, stage, &Runtime::MEASURED).verdicts.iter().map(letter).collect()
}

fn rewrite(text: &str, runtimes: &[Runtime]) -> Result<String, String> {
    check(text, Stage::Build, runtimes).rewrite.unwrap().map(|text| text.to_string())
}

#[test]
fn splitting_and_quoting() {
    for (text, expected) in [
        (r#"-D "A=p q" -I "p q" -DB=1"#, "aaaa"),
        (r#"-DA="p q""#, "raaa"),
        (r#"-DA="p""#, "maaa"),
        (r#""-DA=p q""#, "rara"),
        (r#"-I "p"q"#, "raaa"),
        ("-DA=1\t-DB=2", "mmaa"),
        ("-DA=1\n-DB=2", "mmam"),
        ("-DA=1\t-D B=2", "rrra"),
        ("-DA\n-DB", "rrar"),
        ("-g\t-DA", "rrra"),
        (r"-I p\ q", "rrra"),
        (r"-I D:\p\ -DA", "aaam"),
        (r"-DA=p\ -DB", "amam"),
        ("-DA='p'", "amaa"),
        ("-I d'arc", "araa"),
        (r#"-I "p q"#, "rrra"),
    ] {
        assert_eq!(verdicts(Stage::Build, text), expected, "{text:?}");
    }
}

#[test]
fn options_and_values() {
    for (text, expected) in [
        ("-O1", "arrr"),
        ("-cl-strict-aliasing", "aaar"),
        ("-cl-uniform-work-group-size", "rraa"),
        ("-cl-uniform-work-group-size -cl-std=CL3.0", "araa"),
        ("-cl-std=cl1.2", "aarr"),
        ("-cl-std=CL2.0", "aara"),
        ("-cl-std=CL3.0 -cl-std=CL1.2", "aara"),
        ("-cl-nv-verbose -UA", "rarr"),
        ("-Wextra -profiling", "rrra"),
        ("-coverage", "rrrr"),
    ] {
        assert_eq!(verdicts(Stage::Build, text), expected, "{text:?}");
    }
    for (text, expected) in [
        ("-cl-finite-math-only", "aara"),
        ("-cl-no-signed-zeros", "aarr"),
        ("-enable-link-options -create-library", "aara"),
        ("-create-library -enable-link-options -cl-finite-math-only", "raaa"),
        ("-DA", "raar"),
    ] {
        assert_eq!(verdicts(Stage::Link, text), expected, "{text:?}");
    }
}

#[test]
fn each_runtime_returns_its_own_code() {
    let codes = |text| {
        Runtime::ALL
            .map(|runtime| Parser::new().runtime(runtime).parse(text).unwrap_err().cl_error())
    };
    assert_eq!(codes("-nonsense"), [-66, -11, -43, -43, -43]);
    assert_eq!(codes("-D1A"), [-11, -11, -11, -11, -43]);
}

#[test]
fn werror_makes_a_redefinition_fatal() {
    let error = Parser::new().runtime(Runtime::Pocl).parse("-Werror -DA=1 -DA=2").unwrap_err();
    assert_eq!((error.diagnostics()[0].code, error.cl_error()), (Code::BuildFails, -11));
    assert_eq!(verdicts(Stage::Build, "-Werror -DA=1 -DA=2"), "rarr");
    assert_eq!(verdicts(Stage::Build, "-w -Werror -DA=1 -DA=2"), "aaaa");
    assert_eq!(verdicts(Stage::Build, "-Werror -DA=1\n"), "rrar");
}

#[test]
fn the_specification_depends_on_its_version() {
    let takes = |text| {
        ["khronos:1.0", "khronos:1.2", "khronos:2.1", "khronos"]
            .map(|name| Parser::new().runtime(name.parse().unwrap()).parse(text).is_ok())
    };
    assert_eq!(takes("-cl-strict-aliasing"), [true, false, false, false]);
    assert_eq!(takes("-cl-kernel-arg-info"), [false, true, true, true]);
    assert_eq!(takes("-g -cl-no-subgroup-ifp"), [false, false, true, true]);
    assert_eq!(takes("-cl-std=CL3.0"), [false, false, false, true]);
    assert_eq!(takes(r#"-I "a b""#), [true; 4]);
    assert_eq!(takes(r#"-D "A=a b""#), [false; 4]);
    assert!("khronos:9.9".parse::<Runtime>().is_err());
}

#[test]
fn a_rewrite_keeps_the_meaning() {
    for (text, expected) in [
        ("-DA=\"p q\"\n-O0", r#"-cl-opt-disable -D "A=p q""#),
        ("-DC='c' -Wf,-DB", r#"-D "C='c'" -DB"#),
        (r"-I D:\p\ -I \\host\share", r"-I D:\p -I //host/share"),
        ("-DA=1 -DB -DA=2 -Werror", "-Werror -D B -D A=2"),
        ("-DA='p q'", r#"-D "A=p q""#),
    ] {
        assert_eq!(rewrite(text, &Runtime::MEASURED).unwrap(), expected);
    }
    assert_eq!(rewrite(r#"-DS=\"t\""#, &[Runtime::Nvidia]).unwrap(), r#"-D 'S="t"'"#);
}

#[test]
fn without_a_rewrite_there_is_a_reason() {
    for (text, reason) in [
        (r#"-DS=\"t\""#, "no spelling of"),
        ("-O2", "nvidia does not know `-O`"),
        ("-nonsense", "unknown option"),
    ] {
        assert!(rewrite(text, &Runtime::MEASURED).unwrap_err().contains(reason), "{text}");
    }
}

#[test]
fn other_vendors_options_keep_their_order() {
    let options = clopts::parse("-qcom-accelerate-16-bit -igc_opts 'A=1, B=2' -cl-nv-maxrregcount=0x20 -s k.cl -fno-kernel-unroller").unwrap();
    let expected = [
        "-qcom-accelerate-16-bit",
        "-igc_opts",
        "A=1, B=2",
        "-cl-nv-maxrregcount=32",
        "-s",
        "k.cl",
        "-fno-kernel-unroller",
    ];
    assert_eq!(bucket(&options, Bucket::Vendor), expected);
}
