//! Each feature of the table format, on a table that knows nothing of OpenCL.

use clopts::engine::{Code, Origin};
use test_tables::toy::*;

use crate::codes;

fn ok(text: &str) -> Options<'_> {
    parse(text).unwrap()
}

fn bucket(text: &str, bucket: Bucket) -> Vec<String> {
    ok(text).bucket(bucket).map(String::from).collect()
}

#[test]
fn help() {
    insta::assert_snapshot!(ok("--help=all").help().unwrap());
}

#[test]
fn each_type_has_its_getter() {
    let options = ok(
        "'a b' -toy-flag --no-color -bool=1 -wide=0x100000000 -mode=2X -bits=7 -size=2 -ids=1,0x10",
    );
    assert_eq!(options.file().as_deref(), Some("a b"));
    assert!(options.flag() && !options.color() && options.boolean());
    assert_eq!(
        (options.n(), options.wide(), options.mode()),
        (1, Some(1 << 32), Some(Mode::Double))
    );
    assert_eq!(
        (options.bits(), options.size(), &*options.title()),
        (Bits::LOW | Bits::HIGH, Some([2, 1, 1]), "none")
    );
    assert!(options.ids().eq([1, 16]));
}

#[test]
fn each_separator_works() {
    for text in ["-n-3", "-n=-3", "-n -3", "--number -3"] {
        assert_eq!(ok(text).n(), -3, "{text}");
    }
}

#[test]
fn the_longest_joined_name_wins() {
    let options = ok("-Xa -X,b,c -Xd");
    assert_eq!(options.x().as_deref(), Some("d"));
    assert!(options.pass().eq(["b", "c"]));
}

#[test]
fn buckets_hold_settings_groups_and_forwarded_text() {
    let text = "-MA -X,skip,b -mode -toy-flag -all=t";
    assert_eq!(
        bucket(text, Bucket::Own),
        ["-toy-flag", "-n=5", "-mode=fast", "-bits=5", "-title=t"]
    );
    assert_eq!(bucket(text, Bucket::Tail), ["-toy-flag"]);
    assert_eq!(bucket(text, Bucket::Child), ["-mode=quick", "-MA", "+b"]);
}

#[test]
fn implications_and_toggles() {
    assert_eq!(ok("-plain").origin(OptionId::Color), Origin::Implied(OptionId::Plain));
    for (text, expected) in [
        ("", &[][..]),
        ("-plain -use=-b", &[Uses::A]),
        ("-mode=2x", &[Uses::B]),
        ("-mode=2x -bool=1", &[]),
    ] {
        assert_eq!(ok(text).uses().collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn rules_give_errors() {
    for (text, code) in [
        ("a b", Code::StrayWord),
        ("-needy", Code::Conflict),
        ("-needy -plain -bool=1", Code::Conflict),
        ("-inner", Code::InternalOption),
        ("-mode=secret", Code::InternalOption),
        ("-n6", Code::OutOfRange),
    ] {
        assert_eq!(codes(&parse(text).unwrap_err()), [code], "{text}");
    }
    assert!(ok("-needy -plain -bool=0").needy());
    assert!(Parser { internal: true }.parse("-inner -mode=secret").unwrap().inner());
}

#[test]
fn rules_give_warnings() {
    for (text, expected) in [
        ("-idle", &[Code::Ignored][..]),
        ("-idle -plain", &[]),
        ("-idle -plain -bool=1", &[Code::Ignored]),
        ("-old", &[Code::Deprecated]),
    ] {
        assert_eq!(codes(&ok(text).warnings()), expected, "{text}");
    }
}

#[test]
fn groups_and_owners_are_flags() {
    assert!(Group::LATE.holds(OptionId::Flag) && !Group::LATE.holds(OptionId::Color));
    assert!(Owners::ACME.holds(OptionId::Old) && !Owners::ACME.holds(OptionId::Flag));
}

#[test]
fn the_builder_writes_what_reads_back() {
    let args =
        Builder::new().file("f").all(Some("t")).n(2).ids(1).ids(2).color(false).to_args().unwrap();
    assert_eq!(args, ["--no-color", "-n=2", "-bits=7", "-title=t", "-ids=1,2", "f"]);
    let words: Vec<_> = args.iter().map(String::as_str).collect();
    assert_eq!(parse_words(&words).unwrap().into_owned().file().as_deref(), Some("f"));
}

#[test]
fn values_and_the_end_of_options_work_as_in_gnu_programs() {
    for text in ["-title a", "-title=a"] {
        assert_eq!(ok(text).title(), "a");
    }
    for text in ["-j 4", "-j4", "--jobs 4", "--jobs=4"] {
        assert_eq!(ok(text).jobs(), Some(4), "{text}");
    }
    assert!(parse("--jobs4").is_err());
    for text in ["-j 4 -- -plain", "-j 4 \"--\" -plain"] {
        assert_eq!(
            (ok(text).file().as_deref(), ok(text).plain()),
            (Some("-plain"), false),
            "{text}"
        );
        assert_eq!(ok(text).to_args(), ["-j=4", "--", "-plain"]);
    }
    assert_eq!(ok("-").file().as_deref(), Some("-"));
}

#[test]
fn constraints_hold_for_aliases_and_for_flags_that_repeat() {
    for (text, message) in [
        ("-quiet -bool=1", "`-quiet` cannot be combined with `-bool`"),
        ("-v", "`-v` needs `-toy-flag`"),
    ] {
        assert_eq!(parse(text).unwrap_err()[0].message, message);
    }
    assert!(ok("-quiet -v -v -toy-flag").v());
}
