//! Warnings, and the strings that must not earn one.

use clopts::engine::Code;

use crate::codes;

fn warnings(text: &str) -> Vec<Code> {
    codes(&clopts::parse(text).unwrap().warnings())
}

#[test]
fn each_kind_of_warning() {
    let strings = [
        "-O2 -cl-opt-disable",
        "-fuse-jit -g",
        "-DX=1 -DX=2",
        "-I -DX=1",
        "-DK=0,04f",
        "-cl-strict-aliasing",
        "-create-library",
        "-cl-nv-verbose",
        "-I “inc”",
        "-DX=1-cl-mad-enable -I/inc-DY=2",
        "-Werorr -Wf",
        "-fno-enable-dump -save-temps",
        r#"-DS="text""#,
        "-w\n-g\n-DX",
    ];
    insta::assert_snapshot!(
        strings.map(|text| clopts::parse(text).unwrap().warnings().to_string()).join("\n\n")
    );
}

#[test]
fn harmless_strings_earn_none() {
    let strings = [
        "-O2 -O2 -g -g",
        "-g -fforce-jit -fuse-jit",
        "-DX -DX=1",
        "-DA={0,1} -DB=A-DELTA -DC=f(0,04f) -DD=-cl-mad-enable -I/my-cl-dir -DE=1,2,3 -DF=0,1.5f",
        "-save-temps -o k",
        "-cl-mad-enable -cl-fast-relaxed-math",
        r#"-I "a b" -D "X=a b" -I C:\dir"#,
        "-fuse-native=sin -fuse-native=cos",
    ];
    for text in strings {
        assert_eq!(warnings(text), [], "{text}");
    }
    assert_eq!(warnings("-DX=1 -UX -DX=2"), [Code::VendorOption]);
}

#[test]
fn decimal_commas_are_found() {
    for number in ["0,04f", "3,847753306719e-16f", "0,25", "-1,5f", "(2,500000)", "1,5"] {
        assert_eq!(warnings(&format!("-DK={number}")), [Code::DecimalComma], "{number}");
    }
}

#[test]
fn a_trailing_backslash_is_not_portable() {
    assert_eq!(warnings(r"-I C:\dir\ -DX"), [Code::NotPortable]);
}
