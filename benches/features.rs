//! Each feature of the library, per string, at the usual size and at ten times that.
//!
//! `CLOPTS_BENCH_FILE` names a file with one string on each line, to use in place of the macros.

mod support;

use std::hint::black_box;
use std::sync::LazyLock;

use clopts::device::{Device, Job, Product, Toolchain};
use clopts::portability::{self, Runtime, Translator};
use clopts::{Bucket, Compare, Options, Stage};
use divan::Bencher;
use support::inputs;
use test_tables::acme;

const SCALES: [usize; 2] = [1, 10];

static LOADED: LazyLock<Runtime> =
    LazyLock::new(|| Runtime::from_profile(include_str!("../tables/runtimes/pocl-7.ron")).unwrap());

fn main() {
    divan::main();
}

fn macros(scale: usize) -> Vec<String> {
    let repeat = |line: String| vec![line; scale].join(" ");
    inputs::from_file()
        .map_or_else(|| inputs::macros(scale), |lines| lines.into_iter().map(repeat).collect())
}

/// Times `work` on each string in turn.
fn each<T>(bencher: Bencher, strings: &[String], work: impl Fn(&str) -> T) {
    let mut strings = strings.iter().cycle();
    bencher.bench_local(|| drop(black_box(work(black_box(strings.next().unwrap())))));
}

fn parse(text: &str) -> Options<'_> {
    clopts::parse(text).unwrap()
}

macro_rules! benches {
    ($($name:ident: $inputs:path => $work:expr;)*) => {$(
        #[divan::bench(args = SCALES, sample_size = 1000, sample_count = 5)]
        fn $name(bencher: Bencher, scale: usize) {
            each(bencher, &$inputs(scale), $work);
        }
    )*};
}

benches! {
    parse_macros: macros => |text| black_box(&clopts::parse(text)).is_ok();
    parse_flags: inputs::flags => |text| black_box(&clopts::parse(text)).is_ok();
    parse_quoted: inputs::quoted => |text| black_box(&clopts::parse(text)).is_ok();
    parse_as_runtime: macros => |text| clopts::Parser::new().runtime(Runtime::Pocl).parse(text).is_ok();
    parse_as_loaded_runtime: macros => |text| clopts::Parser::new().runtime(*LOADED).parse(text).is_ok();
    parse_composed: macros => |text| black_box(&acme::parse(text)).is_ok();
    parse_with_owners: macros => |text| clopts::Parser::new().owners(clopts::Owners::NVIDIA).parse(text).is_ok();
    parse_translator: inputs::translator => |text| clopts::spirv::parse(text).unwrap().extension().count();
    buckets: macros => |text| {
        let options = parse(text);
        Bucket::ALL.iter().map(|&bucket| options.bucket(bucket).map(black_box).count()).sum::<usize>()
    };
    canonical: macros => |text| parse(text).canonical();
    key: macros => |text| parse(text).key();
    warnings: macros => |text| parse(text).warnings();
    warnings_quoted: inputs::quoted => |text| parse(text).warnings();
    error_with_suggestion: inputs::typos => |text| clopts::parse(text).unwrap_err();
    error_drawn: inputs::typos => |text| clopts::parse(text).unwrap_err().to_string();
    diff: macros => |text| parse(text).diff(&parse("-D T1=float -w"), Compare::All);
    check: macros => |text| portability::check(text, Stage::Build, Runtime::ALL);
    translate_macros: macros => |text| Translator::new().translate(format!("{text} -O2"), Runtime::Pocl);
    translate_quoted: inputs::quoted => |text| Translator::new().translate(text, Runtime::Amd);
    check_with_rewrite: inputs::quoted => |text| portability::check(text, Stage::Build, Runtime::CURRENT);
}

#[divan::bench]
fn load_profile() -> Runtime {
    Runtime::from_profile(black_box(include_str!("../tables/runtimes/pocl-7.ron"))).unwrap()
}

#[divan::bench(args = SCALES, sample_size = 1000, sample_count = 5)]
fn commands(bencher: Bencher, scale: usize) {
    let device = Device::parse(include_str!("../tests/data/device.txt")).unwrap();
    let (product, toolchain) = (Product::Spirv(device.spirv_limits().unwrap()), Toolchain::new(19));
    each(bencher, &macros(scale), |text| {
        let options = &parse(text);
        Job { options, device: Some(&device), product: &product, source: "k.cl".as_ref() }
            .commands(&toolchain)
    });
}
