//! Tables that extend the standard's, and parsers that leave options out.

use clopts::engine::Code;
use clopts::portability::Runtime;
use clopts::standard::only as standard;
use clopts::{Compare, DumpContext, Layer, Owners, Stage, Unknown};
use test_tables::{acme, large};

use crate::codes;

fn words(args: clopts::engine::Args<'_>) -> Vec<String> {
    args.map(String::from).collect()
}

#[test]
fn the_standard_stands_alone() {
    let options = standard::parse("-cl-opt-disable -g -cl-fast-relaxed-math -DX").unwrap();
    assert!(options.opt_disable() && options.mad_enable());
    assert_eq!(options.canonical().unwrap(), "-cl-fast-relaxed-math -g -cl-opt-disable -D X");
    assert!(
        words(options.bucket(standard::Bucket::Frontend)).ends_with(&["-O0".into(), "-DX".into()])
    );
    assert!(standard::TABLE.options.iter().all(|option| option.owner.is_none()));
    for text in ["-O2", "-UX", "-x clc++", "--"] {
        assert_eq!(standard::parse(text).unwrap_err().cl_error(), -43, "{text}");
    }
    let linker = standard::Parser::new().stage(Stage::Link);
    assert_eq!(linker.parse("-DX").unwrap_err().cl_error(), -67);
    assert_eq!(
        codes(linker.parse("-enable-link-options").unwrap_err().diagnostics()),
        [Code::Conflict]
    );
}

#[test]
fn help_mentions_only_what_exists() {
    let alone = standard::parse("-h").unwrap().help().unwrap().to_string();
    insta::assert_snapshot!(alone);
    let masked = clopts::Parser::new()
        .owners(Owners::empty())
        .parse("-h=all")
        .unwrap()
        .help()
        .unwrap()
        .to_string();
    assert!(
        !masked.contains("AMD") && !masked.contains("TIER") && masked.contains("-cl-mad-enable")
    );
    let own = acme::parse("-h").unwrap().help().unwrap().to_string();
    assert!(own.starts_with("Acme's") && own.contains("\n  -WNAME") && !own.contains("Intel"));
    assert!(own.contains("one of public, support.") && own.ends_with("use -h=support.\n"));
}

#[test]
fn the_standard_spelling_is_written_wherever_there_is_one() {
    let options = clopts::parse("-O0").unwrap();
    assert!(options.opt_disable() && !clopts::parse("-cl-opt-disable -O1").unwrap().opt_disable());
    assert_eq!(words(options.bucket(clopts::Bucket::Runtime)), ["-cl-opt-disable"]);
    let built = clopts::Builder::new().opt_level(clopts::OptLevel::O0).build(Stage::Build).unwrap();
    assert_eq!(built, "-cl-opt-disable");
    assert!(clopts::Parser::new().runtime(Runtime::Pocl).parse(&built).is_ok());
}

#[test]
fn a_runtime_has_getters_for_ours_and_its_own() {
    let options =
        acme::parse("-g -x cl -acme-lanes=0x10 -UX -Wall -cl-nv-verbose -save-temps=k").unwrap();
    assert_eq!(
        (options.lanes(), options.trace(), options.source_kind()),
        (16, true, Some(acme::SourceKind::Cl))
    );
    assert_eq!(words(options.bucket(acme::Bucket::Mapper)), ["-acme-lanes=16"]);
    assert_eq!(words(options.bucket(acme::Bucket::Frontend)), ["-g", "-UX", "-Wall"]);
    assert_eq!(words(options.bucket(acme::Bucket::Vendor)), ["-cl-nv-verbose"]);
    let context = DumpContext { process: 1, build: 2, device: "a" };
    assert_eq!(options.dump_path(context, ".s").to_str(), Some("k_2_a.s"));
    assert!(acme::parse("-x spir").is_err() && acme::parse("-profiling").is_err());
    assert!(acme::parse("-acme-lane=2").unwrap_err().to_string().contains("`-acme-lanes=2`"));
}

#[test]
fn a_runtime_has_everything_that_the_parser_has() {
    let layers = [Layer { name: "site".into(), text: "-acme-lanes=2".into() }];
    let parser = acme::Parser::new().unknown(Unknown::HandBack).owners(acme::Owners::empty());
    let options = parser.parse_layers("-acme-lanes=4 -cl-nv-verbose", &layers).unwrap();
    assert!(options.unknown().eq(["-cl-nv-verbose"]));
    assert_eq!(options.canonical().unwrap(), "-cl-nv-verbose -acme-lanes=2");
    assert_eq!(codes(&options.warnings()), [Code::Overridden]);

    let [a, b] = ["-acme-tag=a -acme-map=x", "-acme-tag=b -acme-map=y"]
        .map(|text| acme::parse(text).unwrap());
    assert_ne!(a.key(), b.key());
    let subjects: Vec<_> =
        a.diff(&b, Compare::All).into_iter().map(|found| found.subject).collect();
    assert_eq!(
        subjects,
        [
            acme::Subject::Setting(acme::OptionId::Tag),
            acme::Subject::Arguments(acme::Bucket::Mapper)
        ]
    );

    let link = acme::Parser::new().stage(Stage::Link).parse("-acme-lanes=32").unwrap();
    let fast = acme::parse("-cl-mad-enable -g").unwrap();
    let linked = link.link(&[acme::Module::Object(&a), acme::Module::Object(&fast)]).unwrap();
    assert!(linked.modules.iter().all(|module| module.lanes() == 32));
    assert!(
        linked.conflicts.iter().map(|conflict| conflict.option).eq([acme::OptionId::MadEnable])
    );
    assert_eq!(
        acme::Builder::new().lanes(3).define_as("N", 1).build(Stage::Build).unwrap(),
        "-acme-lanes=3 -D N=1"
    );
}

#[test]
fn an_option_that_is_left_out_does_not_exist() {
    let strict = clopts::Parser::new().owners(Owners::empty());
    let kept = strict
        .unknown(Unknown::HandBack)
        .parse("-s -DX=1 --sr-threshold=5 -Werror=shadow -Wf,a")
        .unwrap();
    assert!(kept.define().eq(["X=1"]));
    assert!(kept.unknown().eq(["-s", "--sr-threshold=5", "-Werror=shadow", "-Wf,a"]));
    let listed = strict.parse("-g").unwrap();
    assert!(listed.settings().all(|setting| setting.option.owner.is_none()));
    for text in ["-fbin-ex", "-legacy=1", "legacy", "-g-legacy", "-srt"] {
        let error = strict.parse(text).unwrap_err();
        assert_eq!(error.diagnostics()[0].help, None, "{text}");
    }
    let error = clopts::Parser::new().runtime(Runtime::Pocl).parse("-legacy=1").unwrap_err();
    assert_eq!(codes(error.diagnostics()), [Code::UnknownOption]);
}

#[test]
fn a_table_may_have_many_rows() {
    let text = "--number599 7 --flag2 --flag598 --number301=1";
    assert_eq!(allocation_counter::measure(|| assert!(large::parse(text).is_ok())).count_total, 0);
    let options = large::parse(text).unwrap();
    assert_eq!((options.number599(), options.flag598(), options.flag342()), (Some(7), true, false));
    assert_eq!(
        words(options.bucket(large::Bucket::Out)),
        ["--flag2", "--number301=1", "--flag598", "--number599=7"]
    );
}
