//! Seeded inputs. Every set holds many different strings, so that branches cannot be memorised.

use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;

const COUNT: usize = 1000;

const NAMES: &[&str] = &[
    "T",
    "cn",
    "srcT",
    "dstT",
    "WGS",
    "depth",
    "BLOCK_SIZE",
    "rowsPerWI",
    "convertToDT",
    "RADIUS",
    "LOCAL_SIZE_X",
    "HAVE_MASK",
    "VECTOR_WIDTH",
    "USE_DOUBLE_PRECISION",
    "KERNEL_MATRIX",
];
const VALUES: &[&str] = &[
    "1",
    "4",
    "16",
    "256",
    "float",
    "uchar4",
    "ushort",
    "noconvert",
    "convert_float4_sat_rte",
    "0.0166666f",
    "(1<<20)",
    "((int2)(8,8))",
];
const FLAGS: &[&str] = &[
    "-cl-mad-enable",
    "-cl-fast-relaxed-math",
    "-cl-denorms-are-zero",
    "-cl-std=CL2.0",
    "-w",
    "-g",
    "-cl-no-signed-zeros",
    "-cl-single-precision-constant",
    "-Werror",
    "-O2",
    "-cl-opt-disable",
    "-fno-bin-llvmir",
    "-fbin-source",
    "-save-temps",
    "-unroll-count=4",
    "--sr-threshold=64",
    "-Wb,-print-after-all",
    "-I /opt/app/kernels",
    "-DN=4",
];

fn pick(rng: &mut Rng, list: &[&'static str]) -> &'static str {
    list[rng.usize(..list.len())]
}

fn definition(rng: &mut Rng) -> String {
    let name = format!("-D {}{}", pick(rng, NAMES), rng.u8(..40));
    match rng.u8(..20) {
        0..3 => name,
        3 => format!("{name}={}", "DIG(0.2000000030f)".repeat(rng.usize(1..16))),
        _ => format!("{name}={}", pick(rng, VALUES)),
    }
}

fn strings(
    count: usize,
    words: impl Fn(&mut Rng) -> usize,
    word: impl Fn(&mut Rng) -> String,
) -> Vec<String> {
    let rng = &mut Rng::with_seed(1);
    let string = |_| (0..words(rng)).map(|_| word(rng)).collect::<Vec<_>>().join(" ");
    (0..count).map(string).collect()
}

/// As image and signal libraries write them: about 15 macros, times `scale`, and a rare flag.
pub fn macros(scale: usize) -> Vec<String> {
    many_macros(COUNT, scale)
}

pub fn many_macros(count: usize, scale: usize) -> Vec<String> {
    let word =
        |rng: &mut Rng| if rng.u8(..50) == 0 { pick(rng, FLAGS).into() } else { definition(rng) };
    strings(count, |rng| rng.usize(5..26) * scale, word)
}

/// Four or five mixed options, times `scale`.
pub fn flags(scale: usize) -> Vec<String> {
    strings(COUNT, |rng| rng.usize(4..6) * scale, |rng| pick(rng, FLAGS).into())
}

/// Values with spaces, which runtimes disagree about.
pub fn quoted(scale: usize) -> Vec<String> {
    let word = |rng: &mut Rng| match rng.u8(..3) {
        0 => format!("-I \"/home/some user/{}\"", pick(rng, NAMES)),
        1 => format!("-D{}=\"unsigned {}\"", pick(rng, NAMES), pick(rng, VALUES)),
        _ => definition(rng),
    };
    strings(COUNT, |rng| rng.usize(4..6) * scale, word)
}

/// Mixed options, of which the last has lost a letter.
pub fn typos(scale: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(2);
    let spoil = |text: String| {
        let mut typo = pick(&mut rng, &FLAGS[..3]).to_owned();
        typo.remove(rng.usize(1..typo.len()));
        format!("{text} {typo}")
    };
    flags(scale).into_iter().map(spoil).collect()
}

/// Command lines of llvm-spirv.
pub fn translator(scale: usize) -> Vec<String> {
    let words = &[
        "-o out.spv",
        "--spirv-max-version=1.4",
        "--spirv-mem2reg",
        "-spirv-fp-contract off",
        "--spirv-ext=-all,+SPV_KHR_linkonce_odr,+SPV_INTEL_subgroups",
        "--spirv-preserve-auxdata",
    ];
    strings(COUNT, |_| 4 * scale, |rng| pick(rng, words).into())
}

/// The name and the lines of each file that `CLOPTS_BENCH_FILE` lists.
pub fn from_files() -> Vec<(String, Vec<String>)> {
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).expect("a readable file");
        let lines = text.lines().filter(|line| !line.trim().is_empty()).map(String::from);
        (path.file_name().unwrap_or_default().to_string_lossy().into(), lines.collect())
    };
    env::var_os("CLOPTS_BENCH_FILE").iter().flat_map(env::split_paths).map(read).collect()
}

/// The lines of the first such file.
pub fn from_file() -> Option<Vec<String>> {
    from_files().into_iter().next().map(|(_, lines)| lines)
}

/// Strings of `bytes` bytes that would show up any cost that is more than linear.
pub fn stress(bytes: usize) -> [(&'static str, String); 8] {
    let fill = |word: &dyn Fn(usize) -> String| {
        let mut text = String::new();
        for index in 0.. {
            if text.len() >= bytes {
                break;
            }
            text += &word(index);
        }
        text
    };
    [
        ("flags", fill(&|index| format!("{} ", FLAGS[index % 3]))),
        ("distinct macros", fill(&|index| format!("-DM{index:07}=1 "))),
        ("one macro redefined", fill(&|index| format!("-DM={index:07} "))),
        ("quoted macros", fill(&|index| format!("-DM{index:07}=\"a b\" "))),
        ("quotes", format!("-DX={}", "\"\"".repeat(bytes / 2))),
        ("typos", fill(&|_| "-cl-mad-enabel ".into())),
        ("one unknown word", format!("-{}", "q".repeat(bytes))),
        ("an unclosed quote", format!("-I \"{}", "a b ".repeat(bytes / 4))),
    ]
}
