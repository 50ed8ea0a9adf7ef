//! What errors say.

use clopts::{Layer, Parser, Stage};

fn drawn(parser: Parser, strings: &[&str]) -> String {
    let errors: Vec<_> =
        strings.iter().map(|text| parser.parse(text).unwrap_err().to_string()).collect();
    errors.join("\n\n")
}

#[test]
fn each_kind_of_error() {
    let strings = [
        "-cl-mad-enabel -O9 -srt=-1",
        "-cl-std=2.0 -x=clc -xclc",
        "-I /My Apps/new kernels -w",
        "-DX='a b'",
        "-I “a b”",
        "–cl-mad-enable -w\u{a0}-g cl-mad-enable",
        "-w-cl-std=CL1.1",
        "-cl-std CL2.0",
        "-fbin-exe=0 -D1X",
        "-finline",
        "-DA=1\r\n-I \"a b\r\n-w",
        "-w \\\n-g",
        "-\u{1b}[31mred",
    ];
    insta::assert_snapshot!(drawn(Parser::new(), &strings));
}

#[test]
fn link_errors() {
    let strings = ["-DX", "-enable-link-options", "-cl-fast-relaxed-math -create-library"];
    insta::assert_snapshot!(drawn(Parser::new().stage(Stage::Link), &strings));
}

#[test]
fn a_long_line_is_cut_round_the_culprit() {
    let padding = "-DPADDING=1 ".repeat(50);
    let layers = [Layer {
        name: "SITE_OPTIONS".into(),
        text: (format!("{padding}-{} {padding}", "q".repeat(500))).into(),
    }];
    insta::assert_snapshot!(Parser::new().parse_layers("-w", &layers).unwrap_err());
}

#[test]
fn hints_find_a_lost_prefix_or_space() {
    for (text, hint) in [
        ("-mad-enable", "`-cl-mad-enable`"),
        ("-opt-disable", "`-cl-opt-disable`"),
        ("-cl-std=CL2.0-DN=4", "`-cl-std=CL2.0 -DN=4`"),
    ] {
        assert!(clopts::parse(text).unwrap_err().to_string().contains(hint), "{text}");
    }
}

#[test]
fn hints_do_not_reveal_internal_options() {
    let error = clopts::parse("-fdebug-linkr").unwrap_err();
    assert!(!error.to_string().contains("-fdebug-linker"));
}

#[test]
fn a_report_is_capped() {
    let text = format!("-{} ", "\u{1}".repeat(5000)).repeat(100);
    let error = clopts::parse(&text).unwrap_err();
    assert_eq!(error.diagnostics().len(), 20);
    assert!(error.diagnostics().is_truncated());
    assert!(format!("{error:#}").len() < 64 << 10);
}

#[test]
fn a_name_that_holds_a_control_character_is_escaped() {
    let error = clopts::Parser::new().stage(clopts::Stage::Link).parse("-Wa\x1bb").unwrap_err();
    assert!(error.to_string().contains(r"`-Wa\u{1b}b` is not a link option"), "{error}");
}

#[test]
fn a_stray_word_from_a_second_split_is_reported() {
    crate::invariants::check_runtimes("-o '' -DX' -Wf, \"");
}
