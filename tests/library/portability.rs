//! The runtime profiles. Each expectation for a real runtime was measured.

use clopts::engine::Code;
use clopts::portability::{Checker, Runtime, Verdict, check};
use clopts::{Bucket, Parser, Stage};
use serde_json::Value as Json;

use crate::{bucket, codes};

const FIRST_FOUR: &[Runtime] = &[Runtime::Amd, Runtime::Nvidia, Runtime::Pocl, Runtime::IntelCpu];

/// One letter for each runtime: accepted, misread, refused or crashes.
fn letters(runtimes: &[Runtime], stage: Stage, text: &str) -> String {
    let letter = |(_, verdict): &(Runtime, Verdict)| match verdict {
        Verdict::Accepted => 'a',
        Verdict::Misread(_) => 'm',
        Verdict::Refused(_) if verdict.crashes() => 'c',
        Verdict::Refused(_) => 'r',
    };
    check(text, stage, runtimes).verdicts.iter().map(letter).collect()
}

fn verdicts(stage: Stage, text: &str) -> String {
    letters(FIRST_FOUR, stage, text)
}

fn named(names: &str) -> Vec<Runtime> {
    names.split(' ').map(|name| name.parse().unwrap()).collect()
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
        (r"-DA=p\ -DB", "mmam"),
        ("-DA='p'", "amaa"),
        ("-I d'arc", "araa"),
        (r#"-I "p q"#, "rrra"),
    ] {
        assert_eq!(verdicts(Stage::Build, text), expected, "{text:?}");
    }
}

#[test]
fn names_and_sequences_that_the_language_keeps() {
    for (text, expected) in [
        ("-DX=??=", "aa"),
        ("-DX=??= -Werror", "rr"),
        ("-DX=a??b -Werror", "aa"),
        ("-D__has_include=1 -Werror", "rr"),
        ("-D_Pragma=1 -Werror", "rr"),
        ("-Dand=1", "aa"),
    ] {
        assert_eq!(letters(&named("intel-cpu rusticl"), Stage::Build, text), expected, "{text:?}");
    }
    for text in ["-U__FILE__ -Werror", "-Dand=1 -cl-std=CLC++"] {
        assert_eq!(letters(&[Runtime::Rusticl], Stage::Build, text), "r", "{text:?}");
    }
}

#[test]
fn options_and_values() {
    for (text, expected) in [
        ("-O1", "arrr"),
        ("-cl-strict-aliasing", "aaar"),
        ("-cl-uniform-work-group-size", "rraa"),
        ("-cl-uniform-work-group-size -cl-std=CL2.0", "arra"),
        ("-cl-std=cl1.2", "aarr"),
        ("-cl-std=CL2.0", "aara"),
        ("-cl-std=CL3.0 -cl-std=CL1.2", "aara"),
        ("-cl-std=CL3.1", "rrra"),
        ("-cl-nv-verbose -UA", "rarr"),
        ("-Wextra -profiling", "rrra"),
        ("-coverage", "rrrc"),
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
        let code = |runtime| Parser::new().runtime(runtime).parse(text).unwrap_err().cl_error();
        named("amd nvidia pocl intel-cpu khronos").into_iter().map(code).collect::<Vec<_>>()
    };
    assert_eq!(codes("-nonsense"), [-66, -11, -43, -43, -43]);
    assert_eq!(codes("-D1A"), [-11, -11, -11, -11, -43]);
}

#[test]
fn werror_makes_a_redefinition_fatal() {
    let error = Parser::new().runtime(Runtime::Pocl).parse("-Werror -DA=1 -DA=2").unwrap_err();
    assert_eq!((error.diagnostics()[0].code, error.cl_error()), (Code::BuildFails, -11));
    assert_eq!(verdicts(Stage::Build, "-Werror -DA=1 -DA=2"), "aarr");
    assert_eq!(verdicts(Stage::Build, "-w -Werror -DA=1 -DA=2"), "aaaa");
    assert_eq!(verdicts(Stage::Build, "-Werror -DA=1\n"), "rrar");
}

#[test]
fn the_specification_depends_on_its_version() {
    let takes = |text| {
        ["khronos:1.0", "khronos:1.2", "khronos:2.1", "khronos"]
            .map(|name| Parser::new().runtime(name.parse().unwrap()).parse(text).is_ok())
    };
    assert_eq!(takes("-cl-strict-aliasing"), [true; 4]);
    assert_eq!(takes("-cl-std=CL2.0"), [false, false, true, false]);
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
        assert_eq!(rewrite(text, FIRST_FOUR).unwrap(), expected);
    }
    assert_eq!(rewrite(r#"-DS=\"t\""#, &[Runtime::Nvidia]).unwrap(), r#"-D 'S="t"'"#);
}

#[test]
fn without_a_rewrite_there_is_a_reason() {
    for (text, reason) in [
        (r#"-DS=\"t\""#, "no spelling of"),
        ("-O2", "nvidia does not know `-O2`"),
        ("-nonsense", "unknown option"),
    ] {
        assert!(rewrite(text, FIRST_FOUR).unwrap_err().contains(reason), "{text}");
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

#[test]
fn intels_options_have_five_prefixes() {
    for prefix in ["-cl-", "-cl-intel-", "-ze-", "-ze-intel-", "-ze-opt-"] {
        let text = format!("{prefix}256-GRF-per-thread {prefix}reqd-eu-thread-count=4");
        let expected = ["-cl-intel-256-GRF-per-thread", "-cl-intel-reqd-eu-thread-count=4"];
        assert_eq!(bucket(&clopts::parse(&text).unwrap(), Bucket::Vendor), expected);
    }
}

/// What the recorded verdict and macros are, where the profile says otherwise.
fn miss(text: &str, stage: Stage, runtime: Runtime, seen: &Json) -> Option<String> {
    let read = Parser::new().stage(stage).runtime(runtime).parse(text);
    assert!(read.is_err() || seen["ok"] == true, "{runtime} fails on {text:?}, but is accepted");
    let Ok(read) = read else { return (seen["ok"] == true).then(|| "accepted".into()) };
    let macros = read.preprocessor().macros;
    seen["macros"].as_object()?.iter().find_map(|(name, value)| {
        let body = macros.get(name).cloned().flatten().map(|found| found.body.to_string());
        let body = body.map(|body| body.split_whitespace().collect::<Vec<_>>().join(" "));
        (body.as_deref() != value.as_str()).then(|| format!("{name}={value}"))
    })
}

#[test]
fn the_profiles_agree_with_the_recorded_hard_strings() {
    let mut misses = Vec::new();
    for line in include_str!("../data/cases/runtimes.jsonl").lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let text = case["options"].as_str().unwrap();
        let stage = case["stage"].as_str().unwrap().parse().unwrap();
        for (name, seen) in case["runtimes"].as_object().unwrap() {
            let found = miss(text, stage, name.parse().unwrap(), seen);
            misses.extend(found.map(|seen| format!("{name}: {text}: {seen}")));
        }
    }
    // The recording is wrong here: Mesa's cache answered with the build of `-DX="" -DY=2`.
    assert_eq!(misses, [r#"rusticl: -DX=-DY=2: X="""#]);
}

#[test]
fn the_further_runtimes() {
    let runtimes = named("intel-gpu rusticl oclgrind pocl:3.1");
    for (text, expected) in [
        (r#"-I "inc""#, "aaam"),
        (r#"-DA="p q""#, "acaa"),
        ("-D A", "acaa"),
        ("-I inc -D A", "aaaa"),
        ("-DA word", "rccr"),
        ("-DA -D", "rrrc"),
        ("-g", "arra"),
        (r"-I p\ q", "rcar"),
        ("-ffast-math -isystem inc", "raar"),
        ("-x cl", "caar"),
        ("-Werror", "aaaa"),
        (r"-I D:\p\", "aama"),
    ] {
        assert_eq!(letters(&runtimes, Stage::Build, text), expected, "{text:?}");
    }
}

#[test]
fn a_macro_is_judged_by_its_form() {
    let takes = |text: &str| Parser::new().runtime(Runtime::Pocl).parse(text).is_ok();
    for valid in ["F()=1", "F(a,b)=a##b", "F(a...)=#a", "F(...)=#__VA_ARGS__", "A=#b", "A=/**/'/*'"]
    {
        assert!(takes(&format!("-Werror -D{valid}")), "{valid}");
    }
    for malformed in [
        "F(1)=1",
        "F(a,)=1",
        "F(a,a)=1",
        "F(...,a)=1",
        "F(a)=#b",
        "F(a)=a#",
        "A=##b",
        "A=b##",
        "A=/*",
        "defined",
        "=1",
        "2D",
    ] {
        assert!(!takes(&format!("-D{malformed}")), "{malformed}");
    }
    for doubtful in ["A.B=1", "A+=1", "A=it's", "A=''"] {
        assert!(takes(&format!("-D{doubtful}")) && !takes(&format!("-Werror -D{doubtful}")));
    }
}

#[test]
fn a_macro_is_judged_by_its_name() {
    for (text, expected) in [
        ("-DM_PI=3.14f", "aamm"),
        ("-DM_PI=3.14f -Werror", "rrrm"),
        ("-Dcl_khr_fp64 -Werror", "aaaa"),
        ("-Duint=int", "aarr"),
        ("-Dinline=", "aaaa"),
        ("-Dx=1", "aarr"),
        ("-Dx=my_own_name", "aaaa"),
        ("-DA=-cl-std=CL2.0", "aara"),
        ("-cl-std=CL1.2 -DA=-cl-std=CL2.0", "aaaa"),
    ] {
        assert_eq!(verdicts(Stage::Build, text), expected, "{text:?}");
    }
}

#[test]
fn warnings_are_fatal_as_clang_makes_them() {
    let takes = |text: &str| Parser::new().runtime(Runtime::IntelCpu).parse(text).is_ok();
    for text in
        ["-Wbogus", "-Werror -Wno-shadow", "-Werror -Wbogus -Wno-error", "-Werror -Wbogus -w"]
    {
        assert!(takes(text), "{text}");
    }
    assert!(takes("-Werror -DA=1 -DA=2 -Wno-macro-redefined"));
    for text in
        ["-Werror -Wbogus", "-Wno-error -Werror -Wno-bogus", "-Werror=macro-redefined -DA=1 -DA=2"]
    {
        assert!(!takes(text), "{text}");
    }
}

#[test]
fn the_default_reading_warns_of_what_compilers_mind() {
    for (text, expected) in [
        ("-DF(1)=1", Code::MalformedMacro),
        ("-DA.B=1", Code::MalformedMacro),
        ("-DM_PI=3.14f", Code::ReservedName),
        ("-Duint=int", Code::ReservedName),
        ("-Werror -Wbogus", Code::UnknownWarning),
        ("-I a-cl-std=CL9", Code::NotPortable),
    ] {
        assert!(codes(&clopts::parse(text).unwrap().warnings()).contains(&expected), "{text}");
    }
    assert!(clopts::parse("-DWIDTH=4 -D F(a)=a -Werror").unwrap().warnings().is_empty());
}

#[test]
fn a_value_that_was_split_at_its_spaces_is_rejoined() {
    for (text, expected) in [
        (r"-I C:\foo bar\ -DN=1", r#"-I "C:\foo bar" -D N=1"#),
        (r"-I C:\Program Files (x86)\k -w", r#"-w -I "C:\Program Files (x86)\k""#),
        ("-I /p/Px - Security/k -I inc", r#"-I "/p/Px - Security/k" -I inc"#),
        ("-I /p/my -g files/k", r#"-I "/p/my -g files/k""#),
        ("-I /p/my -old stuff", r#"-I "/p/my -old stuff""#),
        ("-I /p/my -Dev/k", r#"-I "/p/my -Dev/k""#),
        ("-I /p/it's mine", r#"-I "/p/it's mine""#),
        ("-DT=unsigned int", r#"-D "T=unsigned int""#),
    ] {
        assert_eq!(rewrite(text, Runtime::CURRENT).unwrap(), expected);
    }
    for text in ["-I inc -nonsense", "-I inc cl-mad-enable", "-I inc -isystem a/b"] {
        assert_eq!(check(text, Stage::Build, Runtime::CURRENT).rejoined, None, "{text}");
    }
}

#[test]
fn what_is_only_reported_earns_a_note_and_a_rewrite() {
    for (text, vendor, expected) in
        [(r#"-I ".""#, "Mali", "-I ."), ("-w  -DN=1", "Apple", "-w -D N=1")]
    {
        let report = check(text, Stage::Build, Runtime::CURRENT);
        assert!(report.is_portable() && report.notes[0].contains(vendor), "{text}");
        assert_eq!(report.rewrite, Some(Ok(expected.into())));
    }
    assert_eq!(check(r#"-I "a  b""#, Stage::Build, Runtime::CURRENT).rewrite, None);
}

#[test]
fn a_rewrite_has_no_quotes_that_it_does_not_need() {
    let runtimes = [Runtime::Amd, Runtime::Pocl];
    assert_eq!(rewrite("-I \"it's\"\n-DC='c'", &runtimes).unwrap(), "-I it's -D C='c'");
    assert_eq!(rewrite("-D X", Runtime::CURRENT).unwrap(), "-D X=1");
}

#[test]
fn a_rewrite_that_cannot_serve_all_serves_the_rest() {
    let report = check(r#"-g -DT="a b""#, Stage::Build, Runtime::CURRENT);
    assert!(matches!(report.rewrite, Some(Err(_))));
    assert_eq!(
        report.partial_rewrite,
        Some((r#"-g -D "T=a b""#.into(), named("rusticl oclgrind")))
    );
}

#[test]
fn advice_does_not_decide() {
    let (current, others) = Runtime::ALL.split_at(Runtime::CURRENT.len());
    let report = Checker::new(current).advised_by(others).check(br#"-D "T=a b""#, Stage::Build);
    assert!(report.is_portable() && report.rewrite.is_none());
    assert!(matches!(report.advice.last(), Some((Runtime::Khronos(_), Verdict::Refused(_)))));
}

#[test]
fn a_macro_that_an_option_defines_cannot_change_under_werror() {
    let is_taken = |text| check(text, Stage::Build, &[Runtime::Pocl]).is_portable();
    assert!(!is_taken("-D__FAST_RELAXED_MATH__=2 -cl-fast-relaxed-math -Werror"));
    assert!(is_taken("-D__FAST_RELAXED_MATH__=1 -cl-fast-relaxed-math -Werror"));
    assert!(is_taken("-D__FAST_RELAXED_MATH__=2 -Werror"));
}

#[test]
fn a_value_that_only_a_runtime_knows_is_not_lost() {
    for (runtime, text) in [
        (Runtime::Amd, "-O9"),
        (Runtime::Amd, "-frontend=gcc"),
        (Runtime::Rusticl, "-Ofast"),
        (Runtime::Rusticl, "-x cl"),
        (Runtime::Nvidia, "-cl-nv-maxrregcount=x"),
    ] {
        let read = Parser::new().runtime(runtime).parse(text).unwrap();
        assert_eq!(read.canonical().unwrap(), text);
        assert!(rewrite(text, Runtime::CURRENT).is_err(), "{text}");
    }
}

#[test]
fn the_reason_for_no_rewrite_names_the_alias_that_was_written() {
    let reason = rewrite("-save-temps", FIRST_FOUR).unwrap_err();
    assert!(reason.ends_with("`-save-temps` stands for it"), "{reason}");
}

#[test]
fn the_trigraph_for_a_backslash_swallows_the_next_definition() {
    let text = "-DMA=??/ -DMB=2";
    assert_eq!(letters(Runtime::CURRENT, Stage::Build, text), "m".repeat(Runtime::CURRENT.len()));
    assert_eq!(codes(&clopts::parse(text).unwrap().warnings()), [Code::MalformedMacro]);
    // C++17 has no trigraphs.
    assert_eq!(letters(&[Runtime::IntelCpu], Stage::Build, &format!("-cl-std=CLC++ {text}")), "a");
}

#[test]
fn on_intels_gpus_a_backslash_escapes_a_single_quote() {
    let is_taken = |text| Parser::new().runtime(Runtime::IntelGpu).parse(text).is_ok();
    // An open quote hides the unknown option from the check.
    assert!(is_taken("-I o'neil -zork") && is_taken(r"-DC='\\' -zork"));
    assert!(!is_taken(r"-I o\'neil -zork") && !is_taken(r"-I 'k\\' -I 'aa bb' -w"));
}

#[test]
fn a_malformed_value_that_a_runtime_ignores_is_no_part_of_the_result() {
    let parser = Parser::new().stage(Stage::Link).runtime(Runtime::Rusticl);
    assert_eq!(parser.parse("-g -D 1X -Wh,- -Wall").unwrap().canonical().unwrap(), "-g -Wall");
}
