//! Where order is meaning. `tests/programs/order.rs` asks real clang the same.

use clopts::portability::{Runtime, check};
use clopts::{Bucket, Compare, Owners, Parser, Stage, Subject, Unknown};

use crate::invariants::assert_round_trip;
use crate::{bucket, frontend};

#[test]
fn a_setting_keeps_its_place_after_what_can_undo_it() {
    for (text, expected) in [
        ("-Wno-error -Werror", &["-Wno-error", "-Werror"][..]),
        ("-Werror -Wno-error", &["-Werror", "-Wno-error"]),
        ("-Werror -Wno-error -Werror -DX -w", &["-w", "-Wno-error", "-Werror", "-DX"]),
        ("-Wf,-O1 -O2 -DX -g", &["-O1", "-O2", "-DX", "-g"]),
        ("-O3 -Wf,-O1,-x -cl-opt-disable", &["-O1", "-x", "-O0"]),
        ("-O2 -Wf,-O1", &["-O2", "-O1"]),
    ] {
        assert_eq!(frontend(text), expected, "{text}");
        assert_round_trip(Parser::new(), &clopts::parse(text).unwrap());
    }
    let options = clopts::parse("-Wh,-scopt=1 -scopt=2").unwrap();
    assert_eq!(bucket(&options, Bucket::Finalizer), ["-scopt=1", "-scopt=2"]);
}

#[test]
fn what_a_compiler_tells_apart_differs_in_key_and_diff() {
    let handing_back = Parser::new().owners(Owners::empty()).unknown(Unknown::HandBack);
    for (parser, a, b) in [
        (Parser::new(), "-Wno-error -Werror", "-Werror -Wno-error"),
        (Parser::new(), "-Werror -DB=1 -DB=2", "-Werror -DB=2"),
        (Parser::new(), "-Werror=macro-redefined -DB=1 -DB=2", "-Werror=macro-redefined -DB=2"),
        (Parser::new(), "-Werror -UB -DB=2", "-Werror -DB=2"),
        (Parser::new(), "-DF(1)=1 -DF=2", "-DF=2"),
        (Parser::new(), "-DA=/* -DB=*/ -DC", "-DA=/* -DC -DB=*/"),
        (Parser::new(), "-Wf,-o -DA -DB", "-Wf,-o -DB -DA"),
        (Parser::new(), "-g -gline-tables-only", "-gline-tables-only -g"),
        (Parser::new(), "-Xclang -DX=1 -DX=2", "-DX=2 -Xclang -DX=1"),
        (Parser::new(), r"-I inc\ -w", "-I inc -w"),
        (handing_back, "-UX -DX=2", "-DX=2 -UX"),
        (handing_back, "-Wno-error -Werror", "-Werror -Wno-error"),
    ] {
        let [left, right] = [a, b].map(|text| parser.parse(text).unwrap());
        assert_ne!(left.key(), right.key(), "{a}");
        assert_ne!(left.diff(&right, Compare::All), [], "{a}");
    }
}

#[test]
fn an_order_that_no_compiler_minds_is_no_difference() {
    for (a, b) in [
        ("-Wall -Werror", "-Werror -Wall"),
        ("-Werror -DA -DB -Ia", "-I a/ -DB=1 -DA -DA -Werror"),
        ("-DA -DB -Wf,-x", "-DB -DA -Wf,-x"),
        ("-DB=1 -DB=2", "-DB=2"),
    ] {
        assert_eq!(
            clopts::parse(a).unwrap().diff(&clopts::parse(b).unwrap(), Compare::All),
            [],
            "{a}"
        );
    }
}

#[test]
fn the_default_language_is_part_of_the_meaning() {
    let read = |runtime, text| Parser::new().runtime(runtime).parse(text).unwrap();
    let (nvidia, amd) = (read(Runtime::Nvidia, "-w"), read(Runtime::Amd, "-w"));
    assert_ne!(nvidia.key(), amd.key());
    assert_eq!(nvidia.diff(&amd, Compare::All)[0].subject, Subject::Language);
    assert_eq!(
        read(Runtime::Nvidia, "-cl-std=CL1.2").key(),
        read(Runtime::Amd, "-cl-std=CL1.2").key()
    );

    let link = Parser::new().stage(Stage::Link).parse("-cl-finite-math-only").unwrap();
    let linked = link.link(&[clopts::Module::Object(&nvidia)]).unwrap();
    assert_eq!(linked.modules[0].language(), nvidia.language());
}

#[test]
fn a_rewrite_keeps_an_undefine() {
    let text = "-Werror\t-U__ENDIAN_LITTLE__ -D__ENDIAN_LITTLE__=2";
    let rewrite = check(text, Stage::Build, &[Runtime::Nvidia]).rewrite.unwrap().unwrap();
    assert_eq!(rewrite, "-Werror -U __ENDIAN_LITTLE__ -D __ENDIAN_LITTLE__=2");
}
