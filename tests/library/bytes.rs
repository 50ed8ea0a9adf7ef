//! Option strings that are not UTF-8.

use clopts::portability::{Runtime, check_bytes};
use clopts::{Bucket, Compare, Layer, OptionId, Parser, Stage, Value};

/// A name in Latin-1, in GBK, and in Shift-JIS, where its last byte is that of a backslash.
const NAMES: [&[u8]; 3] = [b"Jos\xe9", b"\xd6\xd0\xce\xc4", b"\x95\x5c"];

#[test]
fn paths_and_values_keep_their_bytes() {
    for name in NAMES {
        let text = [b"-I ", name, b" -I \"a ", name, b"\" -DS=", name, b" -o ", name].concat();
        let options = Parser::new().parse_bytes(&text).unwrap();
        let expected = [&b"-I"[..], b"-Ia ", b"-DS="].map(|start| [start, name].concat());
        assert!(options.bucket(Bucket::Frontend).map(Vec::from).eq(expected));
        assert_eq!(options.value(OptionId::DumpPrefix), Some(Value::Bytes(name.into())));
        assert_eq!(options.preprocessor().directories[0], name);

        let canonical = options.canonical_bytes().unwrap();
        let again = Parser::new().parse_bytes(&canonical).unwrap();
        assert_eq!((again.key(), again.diff(&options, Compare::All)), (options.key(), vec![]));
        assert!(options.canonical().is_err(), "a lossy canonical form would be a wrong one");
    }
}

#[test]
fn bytes_that_look_alike_as_text_stay_apart() {
    let [a, b] = [b"-I\xe9", b"-I\xe8"].map(|text| Parser::new().parse_bytes(text).unwrap());
    assert_ne!(a.key(), b.key());
    assert_eq!(a.diff(&b, Compare::All)[0].right, [&b"\xe8"[..]]);
}

#[test]
fn words_and_layers_take_bytes_too() {
    let layers = [Layer { name: "site".into(), text: b"-I\xe8".into() }];
    let options = Parser::new().parse_byte_words(&[b"-I", b"\xe9"], &layers).unwrap().into_owned();
    assert!(
        options.each_value(OptionId::Include).map(Value::into_bytes).eq([&b"\xe9"[..], b"\xe8"])
    );
}

#[test]
fn a_message_shows_them_escaped() {
    let error = Parser::new().parse_bytes(b"-I\xe9 -\xff\x9b").unwrap_err();
    assert!(error.to_string().contains(r"unknown option `-\xff\x9b`"), "{error}");
    assert!(
        check_bytes(b"-I Jos\xe9", Stage::Build, &[Runtime::Pocl, Runtime::IntelCpu]).is_portable()
    );
}
