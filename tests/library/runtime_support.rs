//! Layers, unknown options, owned results, the link merge and dump names.

use clopts::engine::Code;
use clopts::{
    Bucket, DumpContext, DumpFlags, Layer, Module, OptLevel, OptionId, Origin, Owners, Parser,
    Stage, Unknown,
};

use crate::{bucket, codes};

fn layer(name: &str, text: &str) -> Layer {
    Layer { name: name.into(), text: text.into() }
}

#[test]
fn later_layers_win_and_are_named() {
    let layers =
        [layer("first", "-O1 -DB -o \"k 1\""), layer("blank", " \n"), layer("last", "-O2")];
    let options = Parser::new().parse_layers("-O0 -DA", &layers).unwrap().into_owned();
    drop(layers);
    assert_eq!(bucket(&options, Bucket::Frontend), ["-O2", "-DA", "-DB"]);
    assert_eq!(options.dump_prefix(), "k 1");
    let Origin::Given(span) = options.origin(OptionId::OptLevel) else { panic!() };
    assert_eq!((options.layer_name(span), span.range()), (Some("last"), 0..3));
    assert_ne!(options.key(), clopts::parse("-O0 -DA").unwrap().key());
}

#[test]
fn nothing_reaches_into_the_next_layer() {
    let layers = [layer("next", "b\" -w")];
    for (text, code) in [("-I \"a", Code::UnclosedQuote), ("-I", Code::MissingValue)] {
        let error = Parser::new().parse_layers(text, &layers).unwrap_err();
        let found: Vec<_> =
            error.diagnostics().iter().map(|d| (d.code, d.layer.as_deref())).collect();
        assert_eq!(found, [(code, None), (Code::UnclosedQuote, Some("next"))]);
    }
}

#[test]
fn layers_follow_split_words_too() {
    let layers = [layer("site", "-I \"c d\" -o k -O9")];
    let error = Parser::new().parse_words_and_layers(&["-w", "-I"], &layers).unwrap_err();
    let spans: Vec<_> =
        error.diagnostics().iter().map(|d| (d.span.layer, d.span.range())).collect();
    assert_eq!(spans, [(0, 3..5), (1, 14..17)]);

    let layers = [layer("site", "-I \"c d\" -o k")];
    for (words, expected) in [(&["-I", "a\"b"][..], &["-Ia\"b", "-Ic d"][..]), (&[], &["-Ic d"])] {
        let options = Parser::new().parse_words_and_layers(words, &layers).unwrap().into_owned();
        assert_eq!(bucket(&options, Bucket::Frontend), expected);
        assert_eq!(options.dump_prefix(), "k");
    }
}

#[test]
fn an_owned_result_outlives_its_words() {
    let owned =
        Parser::new().parse_words(&[&String::from("-kernel=a b"), "-O1"]).unwrap().into_owned();
    assert_eq!((owned.kernel().as_deref(), owned.opt_level()), (Some("a b"), OptLevel::O1));
}

#[test]
fn unknown_options_follow_the_policy() {
    let (text, parser) =
        ("-mine 1 -w -O2 -cl-nv-arch sm_90", Parser::new().owners(Owners::empty()));
    assert_eq!(
        codes(parser.parse(text).unwrap_err().diagnostics())[..3],
        [Code::UnknownOption, Code::StrayWord, Code::UnknownOption]
    );

    let warned = parser.unknown(Unknown::Warn).parse(text).unwrap();
    assert_eq!((warned.canonical().unwrap(), warned.warnings().len()), ("-w".into(), 5));
    assert_eq!(warned.unknown().count(), 0);

    let kept = parser.unknown(Unknown::HandBack).parse(text).unwrap();
    assert!(kept.unknown().eq(["-mine", "1", "-O2", "-cl-nv-arch", "sm_90"]));
    assert_eq!(kept.canonical().unwrap(), "-mine 1 -w -O2 -cl-nv-arch sm_90");
    assert!(parser.unknown(Unknown::HandBack).parse("-mine -w stray").is_err());
}

#[test]
fn a_standard_alias_works_without_its_owner() {
    let options = Parser::new().owners(Owners::empty()).parse("-cl-opt-disable").unwrap();
    assert_eq!(
        (options.opt_level(), options.canonical().unwrap()),
        (OptLevel::O0, "-cl-opt-disable".into())
    );
    assert_eq!(bucket(&options, Bucket::Runtime), ["-cl-opt-disable"]);
}

#[test]
fn link_options_reach_objects_and_open_libraries() {
    let link = |text| Parser::new().stage(Stage::Link).parse(text).unwrap();
    let (compiled, debug) = (&clopts::parse("-DA").unwrap(), &clopts::parse("-DB -g -w").unwrap());
    let (open, closed) = (&link("-create-library -enable-link-options"), &link("-create-library"));
    let modules = [
        Module::Object(debug),
        Module::Library { compiled, created: open },
        Module::Library { compiled, created: closed },
    ];

    let linked = link("-cl-unsafe-math-optimizations").link(&modules).unwrap();
    assert_eq!(
        linked.modules.iter().map(|module| module.mad_enable()).collect::<Vec<_>>(),
        [true, true, false]
    );
    assert!(linked.modules[0].debug_info() && linked.modules[0].define().eq(["B"]));
    let conflicts: Vec<_> =
        linked.conflicts.iter().map(|conflict| conflict.option.name()).collect();
    assert_eq!(
        conflicts,
        ["-cl-mad-enable", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations"]
    );

    let library = open.link(&modules).unwrap();
    assert!(library.conflicts.is_empty() && !library.modules[0].create_library());
}

#[test]
fn long_dump_names_stay_apart() {
    let text = format!("-save-temps=dir/%pid%-{}", "é".repeat(200));
    let options = clopts::parse(&text).unwrap();
    assert!(options.dumps(DumpFlags::ISA) && !options.dumps(DumpFlags::BINARY));
    let path = |build, suffix| {
        options.dump_path(DumpContext { process: 7, build, device: "a:b/c" }, suffix)
    };
    let paths = [path(0, ".cl"), path(1, ".cl"), path(0, "_linked.bc"), path(0, "_optimized.bc")];
    assert_eq!(std::collections::BTreeSet::from_iter(&paths).len(), 4);
    for path in &paths {
        let name = path.strip_prefix("dir").unwrap().to_str().unwrap();
        assert!(
            name.len() <= 255
                && name.starts_with("7-é")
                && (name.ends_with(".cl") || name.ends_with(".bc"))
        );
    }
}
