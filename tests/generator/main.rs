//! What the generator says of bad tables.

use clopts::codegen::table_to_rust;

const TOY: &str = include_str!("../data/toy.ron");

/// A table whose second row, on line 7, is `row`.
fn with_row(row: &str) -> String {
    format!(
        r#"Table(format: 1, title: "T",
    buckets: [(name: "own", holds: Settings, help: "H.")],
    sections: [(title: "S", options: [
        (name: "-first", long: "--one", implies: [On("-last")], help: "H."),
        (name: "-last", help: "H."), (name: "-count", type: Int(min: 0, max: 4), help: "H."),
        // A comment.
        {row},
    ])],
)"#
    )
}

fn message(table: &str) -> String {
    table_to_rust("tool.ron", table).unwrap_err().to_string()
}

#[test]
fn each_bad_row_is_named_with_its_line() {
    let rows = [
        r#"name: "-x", long: "--one""#,
        r#"name: "--first""#,
        r#"name: "x""#,
        r#"name: "-a=b""#,
        r#"name: "-type""#,
        r#"name: "-x", hepl: "H.""#,
        r#"name: "-x", type: Float"#,
        r#"name: "-x", type: Int(min: 0, max: 4), default: 5"#,
        r#"name: "-x", type: Int(min: 4, max: 0)"#,
        r#"name: "-x", type: Uint, default: "1""#,
        r#"name: "-x", type: Choice([(name: "a")]), default: "b""#,
        r#"name: "-x", type: Choice([(name: "a"), (name: "a")])"#,
        r#"name: "-x", type: Choice([(name: "1")])"#,
        r#"name: "-x", type: Choice([])"#,
        r#"name: "-x", implies: [On("-nothing")]"#,
        r#"name: "-x", implies: [On("-x")]"#,
        r#"name: "-x", implies: [Set("-count", 9)]"#,
        r#"name: "-x", alias: [Or("-count", 1)]"#,
        r#"name: "-x", alias: [When(true, On("-last"))]"#,
        r#"name: "-x", alias: [On("-last")], default: true"#,
        r#"name: "-x", requires: ["--one"]"#,
        r#"name: "-x", groups: ["nothing"]"#,
        r#"name: "-x", to: "own""#,
        r#"name: "-x", separator: [Joined]"#,
        r#"name: "-fx", type: Text, form: Negatable"#,
        r#"name: "-x", type: Text, value: Optional"#,
        r#"name: "-x", type: Text, bare: "b""#,
        r#"name: "-x", type: Text, value: Optional, bare: "b", separator: [Space]"#,
        r#"name: "-fx", form: Negatable, repeat: Each"#,
        r#"name: "-ok", type: Mask([(name: "a")])"#,
        r#"name: "-x", type: Triple, repeat: Each"#,
        r#"name: "-x", type: Toggles(names: [(name: "a")])"#,
        r#"name: "-x", type: Text, prefix: "p""#,
        r#"name: "FILE", form: Positional"#,
    ];
    let report = rows
        .map(|row| format!("{row}\n    {}", message(&with_row(&format!("({row}, help: \"H.\")")))));
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn each_bad_table_is_refused_with_a_line() {
    let good = with_row(r#"(name: "-x", help: "H.")"#);
    assert!(table_to_rust("tool.ron", &good).is_ok());
    let tables = [
        with_row(r#"(name: "-x")"#),
        with_row(r#"(name: "-x" help: "H.")"#),
        with_row(
            "(name: \"A\", form: Positional, type: Text, help: \"H.\"),\n(name: \"B\", form: Positional, type: Text, help: \"H.\")",
        ),
        good.replace(r#""-last", help"#, r#""-last", implies: [On("-x")], help"#)
            .replace(r#""-x", help"#, r#""-x", implies: [On("-first")], help"#),
        good.replace("format: 1", "format: 2, future: true"),
        good.replace("format: 1,", ""),
        good.replace("Settings", "Group(\"nothing\")"),
        good.replace("\"own\"", "\"2\""),
        r#"Table(format: 1, title: "T", sections: [])"#.into(),
        " ".repeat(2 << 20),
    ];
    insta::assert_snapshot!(tables.map(|table| message(&table)).join("\n"));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let saved = format!("\u{feff}\n{}", TOY.replace('\n', "  \r\n\r\n"));
    for saved in [saved, TOY.replace('\n', "\r")] {
        assert_eq!(table_to_rust("toy.ron", &saved), table_to_rust("toy.ron", TOY));
    }
}

#[test]
fn a_table_that_is_cut_short_is_an_error() {
    for end in (0..TOY.len() - 2).step_by(7) {
        assert!(table_to_rust("toy.ron", &TOY[..end]).is_err());
    }
}
