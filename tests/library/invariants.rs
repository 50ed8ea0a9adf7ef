//! What must hold for any input. The properties and the fuzz targets share these.

#![allow(dead_code, reason = "each fuzz target uses a part")]

use clopts::device::{Device, Job, Product, Toolchain};
use clopts::engine::Diagnostics;
use clopts::portability::{self, Runtime, Verdict};
use clopts::{
    Bucket, Compare, Difference, Error, Layer, Options, Parser, Stage, Subject, Unknown, Value,
    spirv,
};

fn values(options: &Options<'_>) -> Vec<Option<Value<'static>>> {
    options.settings().map(|setting| setting.value.map(Value::into_owned)).collect()
}

fn words(options: &Options<'_>, bucket: Bucket) -> Vec<Vec<u8>> {
    options.bucket(bucket).map(Vec::from).collect()
}

fn borrowed(words: &[Vec<u8>]) -> Vec<&[u8]> {
    words.iter().map(Vec::as_slice).collect()
}

/// Spans lie in the text, and the report is small and safe to show.
fn assert_sound(diagnostics: &Diagnostics, text: impl AsRef<[u8]>) {
    let text = text.as_ref();
    assert!(diagnostics.iter().all(|diagnostic| text.get(diagnostic.span.range()).is_some()));
    let report = diagnostics.to_string();
    assert!(report.len() < 64 << 10);
    assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "{report:?}");
}

/// The canonical form, and the runtime and link buckets, read back as the same options.
pub fn assert_round_trip(parser: Parser, options: &Options<'_>) {
    let bytes = options.canonical_bytes().unwrap();
    let canonical = bytes.escape_ascii().to_string();
    let again = parser.parse_bytes(&bytes).unwrap_or_else(|error| panic!("{canonical:?}: {error}"));
    assert_eq!(values(&again), values(options), "{canonical:?}");
    for bucket in [Bucket::Frontend, Bucket::Backend, Bucket::Finalizer, Bucket::Vendor] {
        assert_eq!(words(&again, bucket), words(options, bucket), "{canonical:?}");
    }
    assert_eq!(again.canonical_bytes().unwrap(), bytes);
    assert_eq!(again.key(), options.key());
    assert_eq!(again.diff(options, Compare::All), []);

    let runtime = words(options, Bucket::Runtime);
    assert_eq!(
        values(&parser.parse_byte_words(&borrowed(&runtime), &[]).unwrap()),
        values(options)
    );
    assert!(
        parser
            .stage(Stage::Link)
            .parse_byte_words(&borrowed(&words(options, Bucket::Link)), &[])
            .is_ok()
    );
}

/// A string is refused soundly, or it survives the round trip.
pub fn check_string(text: &(impl AsRef<[u8]> + ?Sized)) {
    let text = text.as_ref();
    let build = Parser::new();
    let lenient = build.internal(true).unknown(Unknown::HandBack).owners(clopts::Owners::NVIDIA);
    for parser in [build, build.stage(Stage::Link), build.internal(true), lenient] {
        match parser.parse_bytes(text) {
            Ok(options) => {
                assert_sound(&options.warnings(), text);
                assert_round_trip(parser, &options);
            }
            Err(error) => assert_sound(error.diagnostics(), text),
        }
    }
    [build, lenient].into_iter().for_each(|parser| assert_shortcut_agrees(parser, text));
}

/// Only the general reader reads a layer, so a string must mean the same as a layer.
fn assert_shortcut_agrees(parser: Parser, text: &[u8]) {
    let layers = [Layer { name: "layer".into(), text: text.into() }];
    let codes = |error: &Error| error.diagnostics().iter().map(|it| it.code).collect::<Vec<_>>();
    let (fast, general) = (parser.parse_bytes(text), parser.parse_byte_layers(b"", &layers));
    assert_eq!(fast.as_ref().err().map(codes), general.as_ref().err().map(codes));
    let (Ok(fast), Ok(general)) = (fast, general) else { return };
    assert_eq!(values(&fast), values(&general));
    assert_eq!(fast.canonical_bytes(), general.canonical_bytes());
    for &bucket in Bucket::ALL {
        // `for_each` has a way of its own through a bucket, which `next` does not take.
        let (mut folded, mut stepped) = (Vec::new(), general.bucket(bucket));
        fast.bucket(bucket).for_each(|argument| folded.push(Vec::from(argument)));
        assert!(folded.iter().all(|word| stepped.next().map(Vec::from).as_ref() == Some(word)));
        assert!(stepped.next().is_none());
    }
}

/// Split words survive the round trip, unless they mix quotes as no string can.
pub fn check_words(words: &[&str]) {
    match Parser::new().parse_words(words) {
        Ok(options) if options.canonical().is_ok() => assert_round_trip(Parser::new(), &options),
        Ok(_) => assert!(
            words.iter().any(|w| w.split_once('\'').is_some_and(|(_, rest)| rest.contains('"')))
        ),
        Err(error) => assert_sound(error.diagnostics(), words.join(" ")),
    }
}

/// What a runtime has read comes back from its canonical form, through the default reading.
fn assert_round_trip_from(parser: Parser, runtime: Runtime, text: &str) {
    let Ok(read) = parser.runtime(runtime).parse(text) else { return };
    // Words that only the runtime takes are kept as written, so no other reading takes them.
    if read.unknown().next().is_some() {
        return;
    }
    // A runtime may take at link what the standard does not, and values that no string can hold.
    let Ok(canonical) = read.canonical() else { return };
    let again = parser
        .stage(Stage::Build)
        .parse(&canonical)
        .unwrap_or_else(|error| panic!("{text:?} on {runtime}: {error}"));
    assert_eq!(
        words(&again, Bucket::Frontend),
        words(&read, Bucket::Frontend),
        "{text:?} on {runtime}"
    );
}

/// Every runtime gives a sound verdict, and a rewrite means the same on all of them.
pub fn check_runtimes(text: &str) {
    for (stage, runtimes) in [(Stage::Build, Runtime::CURRENT), (Stage::Link, Runtime::ALL)] {
        let report = portability::check(text, stage, runtimes);
        // Nothing in it may speak of what stands in for the string's ordinary definitions.
        assert!(text.contains("clopts_run") || !format!("{report:?}").contains("clopts_run"));
        // The cheap path must not call a string portable that some runtime refuses.
        if portability::Checker::new(runtimes).is_portable(text.as_bytes(), stage) {
            let reads = |&runtime| Parser::new().stage(stage).runtime(runtime).parse(text).is_ok();
            assert!(report.is_portable() && runtimes.iter().all(reads));
        }
        for (_, verdict) in &report.verdicts {
            if let Verdict::Refused(error) = verdict {
                assert_sound(error.diagnostics(), text);
            }
        }
        for &runtime in runtimes {
            assert_round_trip_from(Parser::new().stage(stage), runtime, text);
        }
        let Some(Ok(rewrite)) = &report.rewrite else { continue };
        let parser = Parser::new().stage(stage);
        let meant = report
            .meaning_from
            .map_or(parser, |runtime| parser.runtime(runtime))
            .parse_bytes(report.rejoined.as_ref().map_or(text.as_bytes(), |mended| mended))
            .unwrap();
        for &runtime in runtimes {
            let read = parser.runtime(runtime).parse_bytes(rewrite).unwrap();
            // A rewrite may drop what is undone later, and a backslash at the end of a directory.
            let is_change = |found: &Difference| match found.subject {
                Subject::Language | Subject::Redefinitions(_) | Subject::Order => false,
                Subject::Directories => !text.contains('\\'),
                _ => true,
            };
            assert_eq!(read.diff(&meant, Compare::All).into_iter().find(is_change), None);
        }
    }
}

/// A translator's command line is refused soundly, or its argument list reads back the same.
pub fn check_translator(text: &str) {
    let options = match spirv::parse(text) {
        Ok(options) => options,
        Err(errors) => return assert_sound(&errors, text),
    };
    assert_sound(&options.warnings(), text);
    let args = options.to_args();
    let words: Vec<_> = args.iter().map(String::as_str).collect();
    let again = spirv::parse_words(&words).unwrap_or_else(|errors| panic!("{args:?}: {errors}"));
    assert_eq!(again.to_args(), args);
    assert!(again.settings().map(|s| s.value).eq(options.settings().map(|s| s.value)), "{args:?}");
    assert!(again.extension().eq(options.extension()));
    assert_eq!(again.output_name(), options.output_name());
    assert_eq!(format!("{:?}", again.spec_constants()), format!("{:?}", options.spec_constants()));
}

/// A device file is refused soundly, or it gives commands.
pub fn check_device(text: &str) {
    let device = match Device::parse(text) {
        Ok(device) => device,
        Err(errors) => return assert_sound(&errors, text),
    };
    let product =
        device.spirv_limits().map(Product::Spirv).or(device.binary_product(Default::default()));
    let (options, product) = (&clopts::parse("").unwrap(), &product.unwrap_or(Product::Spir));
    let job = Job { options, device: Some(&device), product, source: "k.cl".as_ref() };
    assert!(job.commands(&Toolchain::new(15)).unwrap().clang.contains(&"k.cl".into()));
}
