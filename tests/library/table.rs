//! The OpenCL table as a whole, and the typed view of it.

use clopts::engine::Span;
use clopts::{Bucket, ClStd, DumpFlags, OptLevel, OptionId, Options, Origin, Parser, Stage};

use crate::{bucket, frontend};

#[test]
fn help() {
    insta::assert_snapshot!(clopts::parse("-h").unwrap().help().unwrap());
}

#[test]
fn each_tier_of_help_adds_options() {
    let lists = |flag, name: &str| {
        clopts::parse(flag).unwrap().help().unwrap().to_string().contains(&format!("\n  {name}"))
    };
    assert_eq!(
        ["-h", "-h=support", "--help=all"].map(|flag| lists(flag, "-srt")),
        [false, true, true]
    );
    assert_eq!(
        ["-h", "-h=support", "--help=all"].map(|flag| lists(flag, "-finline")),
        [false, false, true]
    );
    assert!(clopts::parse("-g").unwrap().help().is_none());
}

#[test]
fn defaults() {
    let options = clopts::parse("").unwrap();
    let lines: Vec<_> =
        options.settings().map(|s| format!("{} = {:?}", s.option.name, s.value)).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn every_option_has_help_and_is_found_by_each_name() {
    for &id in OptionId::ALL {
        assert!(id.info().help.ends_with('.'), "{id}");
        assert!(id.info().spellings().all(|name| OptionId::find(name) == Some(id)), "{id}");
    }
}

#[test]
fn getters_are_typed() {
    let options =
        clopts::parse("-Os -cl-std=cl3.0 -scopt=-1 -wgs=8,4 -o k -DA -DB=2 -Wb,x,y").unwrap();
    assert_eq!((options.opt_level(), options.cl_std()), (OptLevel::Size, ClStd::Cl30));
    assert_eq!((options.sc_opt_level(), options.work_group_size()), (-1, Some([8, 4, 1])));
    assert_eq!((options.dump_flags(), &*options.dump_prefix()), (DumpFlags::BINARY, "k"));
    assert_eq!(options.kernel(), None);
    assert!(options.define().eq(["A", "B=2"]) && options.backend_arg().eq(["x", "y"]));
}

#[test]
fn origins_tell_default_given_and_implied() {
    let options = clopts::parse(
        "-O1 -cl-opt-disable -cl-fast-relaxed-math -cl-finite-math-only -fuse-jit -g",
    )
    .unwrap();
    let given = |start, end| Origin::Given(Span { layer: 0, start, end });
    assert_eq!(options.origin(OptionId::NoWarnings), Origin::Default);
    assert_eq!(options.origin(OptionId::OptLevel), given(4, 19));
    assert_eq!(options.origin(OptionId::FiniteMathOnly), given(42, 62));
    assert_eq!(
        options.origin(OptionId::MadEnable),
        Origin::Implied(OptionId::UnsafeMathOptimizations)
    );
    assert_eq!(options.origin(OptionId::UseJit), Origin::Implied(OptionId::DebugInfo));
}

#[test]
fn internal_options_and_values_need_the_switch() {
    let internal = Parser::new().internal(true);
    for text in ["-fno-inline", "-x il"] {
        assert_eq!(
            clopts::parse(text).unwrap_err().diagnostics()[0].code.to_string(),
            "internal-option"
        );
        assert!(internal.parse(text).is_ok());
    }
    assert_eq!(internal.parse("-save-temps-all").unwrap().dump_flags().bits(), 0x7FFF);
    assert_eq!(
        bucket(&internal.parse("-sc-dev-format").unwrap(), Bucket::Finalizer),
        ["-sc-dev-format"]
    );
    assert!(bucket(&internal.parse("-fc99-inline").unwrap(), Bucket::Frontend).is_empty());
}

#[test]
fn each_stage_has_its_code() {
    assert_eq!(
        Stage::ALL
            .iter()
            .map(|&s| Parser::new().stage(s).parse("-").unwrap_err().cl_error())
            .collect::<Vec<_>>(),
        [-43, -66, -67]
    );
}

#[test]
fn an_alias_stays_where_its_expansion_is_illegal() {
    let build = clopts::parse("-save-temps-all=a -dump-prefix=b -m32").unwrap();
    assert_eq!(bucket(&build, Bucket::Runtime), ["-m32", "-dump-prefix=b", "-dump-flags=7935"]);
    assert_eq!(bucket(&build, Bucket::Link), ["-save-temps-all=b"]);
    let link = Parser::new().stage(Stage::Link).parse("-save-temps-all=a -save-temps-all").unwrap();
    assert_eq!(link.canonical().unwrap(), "-save-temps-all=a");
}

#[test]
fn equal_meanings_give_equal_buckets() {
    assert_eq!(
        frontend("-w -O2 -cl-mad-enable -w -DA"),
        frontend("-D A -cl-mad-enable -O0 -O2 -w")
    );
}

#[test]
fn results_can_cross_threads() {
    fn assert_shareable<T: Send + Sync + 'static>() {}
    assert_shareable::<(Options<'static>, Parser, clopts::Error)>();
}
