//! Splitting and quoting, beyond the recorded cases.

use clopts::engine::{Code, MAX_INPUT_BYTES};
use clopts::{Bucket, Layer, Parser};

use crate::{bucket, codes, frontend};

fn error(text: &str) -> Code {
    clopts::parse(text).unwrap_err().diagnostics()[0].code
}

#[test]
fn quotes_work_anywhere_in_a_word() {
    assert_eq!(
        frontend(r#"-"w" "-D" X "-I"a -cl-"std=CL"2.0"#),
        ["-cl-std=CL2.0", "-w", "-DX", "-Ia"]
    );
    assert_eq!(frontend(r#"-Wf,a"b c",d"#), ["ab c", "d"]);
    assert_eq!(frontend("-w\x0b-g\x0c-DA"), ["-w", "-g", "-DA"]);
}

#[test]
fn single_quotes_protect_double_ones() {
    assert_eq!(frontend(r#"-D 'S="a b"' -I 'a b'/c"#), [r#"-DS="a b""#, "-Ia b/c"]);
    assert_eq!(error("-I 'a b"), Code::UnclosedQuote);
}

#[test]
fn a_backslash_at_the_end_is_text() {
    assert_eq!(frontend(r"-I a\ "), [r"-Ia\"]);
    assert_eq!(frontend(r"-I a\  -DX=\"), [r"-Ia\", r"-DX=\"]);
}

#[test]
fn empty_quotes_do_not_take_the_next_word() {
    assert_eq!(error(r#"-I"" -DX"#), Code::MissingValue);
}

#[test]
fn split_words_keep_their_quotes() {
    let options = Parser::new().parse_words(&["-DS=\"a b\"", "-I", "'c\\"]).unwrap();
    assert_eq!(bucket(&options, Bucket::Frontend), ["-DS=\"a b\"", "-I'c\\"]);
    let error = Parser::new().parse_words(&["-I", "a b", "-O9"]).unwrap_err();
    assert_eq!(error.diagnostics()[0].span.range(), 7..10);
    assert!(Parser::new().parse_words(&[]).is_ok());
}

#[test]
fn werror_with_a_name_is_a_warning_switch() {
    assert_eq!(
        frontend("-Werror=shadow -Wall -UX -Werror"),
        ["-Werror=shadow", "-Wall", "-UX", "-Werror"]
    );
    assert_eq!(error("-Werror=1"), Code::UnexpectedValue);
    assert_eq!(error("-Wl,-rpath"), Code::InvalidValue);
}

/// A result marks its first items and reads the rest again, so the count must not matter.
#[test]
fn every_item_comes_back_from_a_string_from_words_and_from_layers() {
    let spellings = [
        (r#"-DA="b c""#, "-DA=b c"),
        ("-I plain", "-Iplain"),
        (r#"-D S=\"t\""#, r#"-DS="t""#),
        ("-I 'a b'/c", "-Ia b/c"),
        (r#""-DE=f "g"#, "-DE=f g"),
    ];
    // The last spelling gets no mark, so only without it do the marks fill up.
    for (kinds, count) in [4, 5].into_iter().flat_map(|kinds| (0..70).map(move |n| (kinds, n))) {
        let (written, meant): (Vec<_>, Vec<_>) =
            spellings[..kinds].iter().copied().cycle().take(count).unzip();
        let text = &written.join(" -srt=1 ");
        let layers = [Layer { name: "site".into(), text: text.clone().into() }];
        assert_eq!(frontend(text), meant);
        for twice in [
            Parser::new().parse_layers(text, &layers),
            Parser::new().parse_words_and_layers(&meant, &layers),
        ] {
            assert_eq!(bucket(&twice.unwrap(), Bucket::Frontend), meant.repeat(2));
        }
    }
}

#[test]
fn a_nul_is_refused() {
    assert_eq!(error("-DX=a\0b"), Code::InvalidValue);
    assert!(Parser::new().parse_words(&["-I", "a\0"]).is_err());
}

#[test]
fn input_is_limited() {
    let mut text = " ".repeat(MAX_INPUT_BYTES);
    assert!(clopts::parse(&text).is_ok());
    text.push(' ');
    assert_eq!(codes(clopts::parse(&text).unwrap_err().diagnostics()), [Code::TooLong]);
}
