//! Generates the random option strings that a profile is tested on. They are plausible and have the
//! slips that people make, but hard cases are far more frequent than in real programs.

use std::collections::HashSet;

use fastrand::Rng;

use super::vocabulary::{self, Candidate};
use crate::Stage;

const NAMES: &[&str] = &["MA", "MB", "WIDTH", "TILE_SIZE", "real_t", "N", "T", "USE_FAST", "block"];
const POPULAR_NAMES: &[&str] = &[
    "M_PI",
    "FLT_MAX",
    "NULL",
    "INFINITY",
    "INT_MAX",
    "cl_khr_fp64",
    "__OPENCL_VERSION__",
    "uint",
    "inline",
    "min",
    "max",
    "size",
    "x",
    "half",
    "__ENDIAN_LITTLE__",
    "CHAR_BIT",
    "true",
    "length",
    "step",
    "float4",
];
const VALUES: &[&str] = &[
    "1", "42u", "float4", "0.5f", "(1+2)", "{0,1}", "a=b", "-3", "", "1e-5f", "a;b", "p[0]", "%d",
    "0,5f", "é",
];
const HARD_VALUES: &[&str] = &[
    "xx yy",
    "unsigned int",
    "(float2)(1, 2)",
    "'a'",
    "'\\n'",
    "\"text\"",
    "\"aa bb\"",
    "/*c*/1",
    "1//c",
    "/*c",
    "a##b",
    "##a",
    "a'b",
    "-cl-std=CL2.0",
    "-cl-mad-enable",
    "-DMB=2",
    "C:\\qq\\",
];
const FORMS: &[&str] = &[
    "F(a)=a*2",
    "F(a,b)=a+b",
    "F()=1",
    "F(...)=1",
    "F(a,...)=__VA_ARGS__",
    "F(a)=#a",
    "F(a)=#b",
    "F(a,a)=a",
    "F(a=1",
    "F(2)=1",
    "F(a,)=1",
    "defined=2",
    "3D=1",
    "=2",
    "MA.Y=1",
    "MA-B=2",
    "MA:1",
    "MA[2]=1",
    "MA+=1",
];
const DIRECTORIES: &[&str] = &[
    "inc",
    "./inc",
    "a/b",
    ".",
    "aa bb",
    "xx  yy",
    "o'neil",
    "déjà",
    "C:\\k",
    "C:\\k\\",
    "\\\\srv\\k",
    "/opt/k",
    "C:/Program Files (x86)/k",
    "a-g",
    "old-cl-std=CL1.1",
    "a,b",
];
const FLAGS: &[&str] = &[
    "-w",
    "-g",
    "-Werror",
    "-Werror",
    "-Werror",
    "-cl-mad-enable",
    "-cl-fast-relaxed-math",
    "-cl-denorms-are-zero",
    "-cl-opt-disable",
    "-cl-no-signed-zeros",
    "-cl-finite-math-only",
    "-cl-kernel-arg-info",
    "-cl-single-precision-constant",
    "-cl-std=CL1.1",
    "-cl-std=CL1.2",
    "-cl-std=CL2.0",
    "-cl-std=CL3.0",
];
const SLIPS: &[&str] = &[
    "stray",
    "-cl-mad-enabel",
    "--cl-mad-enable",
    "-cl-fast-relaxed-math=1",
    "-cl-std=1.2",
    "-cl-std CL1.2",
    "-cl-std=\"CL1.2\"",
    "\"-w\"",
    "\"\"",
    "-Wbogus",
    "-fno-such-thing",
    "-UMA",
    "-U MB",
    "-O2",
    "-O0",
    "-Wall",
];
const LINK: &[&str] = &[
    "-cl-denorms-are-zero",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-create-library",
    "-create-library",
    "-enable-link-options",
    "-cl-no-subgroup-ifp",
    "-cl-uniform-work-group-size",
    "-cl-mad-enable",
    "-g",
    "-w",
    "-DMA=1",
    "-I inc",
    "-cl-std=CL1.2",
    "-cl-nv-verbose",
    "-O2",
    "-cl-opt-disable",
    "stray",
];

/// An endless run of distinct strings, each with one of `stages`.
pub(super) fn strings(seed: u64, stages: &[Stage]) -> impl Iterator<Item = (Stage, String)> {
    let mut maker = Maker {
        rng: Rng::with_seed(seed),
        options: vocabulary::options(),
        names: vocabulary::keywords().chain(vocabulary::names()).collect(),
        warnings: vocabulary::warnings().collect(),
    };
    let mut seen = HashSet::new();
    let all = std::iter::repeat_with(move || maker.string());
    all.filter(move |trial| stages.contains(&trial.0) && seen.insert(trial.clone()))
}

struct Maker {
    rng: Rng,
    options: Vec<Candidate>,
    names: Vec<&'static str>,
    warnings: Vec<&'static str>,
}

impl Maker {
    fn percent(&mut self) -> u8 {
        self.rng.u8(..100)
    }

    fn one_of(&mut self, list: &[&'static str]) -> &'static str {
        list[self.rng.usize(..list.len())]
    }

    fn string(&mut self) -> (Stage, String) {
        let stage = match self.percent() {
            ..75 => Stage::Build,
            75..87 => Stage::Compile,
            _ => Stage::Link,
        };
        let mut text = String::new();
        for _ in 0..self.rng.u8(1..=4) {
            text += &if stage == Stage::Link { self.one_of(LINK).into() } else { self.option() };
            text += match self.percent() {
                ..91 => " ",
                91..96 => "  ",
                _ => self.one_of(&["\t", "\n", "\r\n", " \n"]),
            };
        }
        (stage, text.trim_end_matches(' ').into())
    }

    fn option(&mut self) -> String {
        let gap = self.one_of(&["", " "]);
        match self.percent() {
            ..24 => self.definition(gap, NAMES, VALUES),
            24..33 => self.definition(gap, NAMES, HARD_VALUES),
            33..37 => format!("-D{gap}{}", self.one_of(FORMS)),
            37..41 => self.definition(gap, POPULAR_NAMES, &["1", "3.14f", "8", "float", "my_own"]),
            41..44 => {
                let name = self.names[self.rng.usize(..self.names.len())];
                self.definition(gap, &[name], &["1", "64", "my_own"])
            }
            44..58 => {
                let path = self.one_of(DIRECTORIES);
                format!("-I{gap}{}", self.quoted("", path))
            }
            58..86 => self.one_of(FLAGS).into(),
            86..92 => self.one_of(SLIPS).into(),
            92..94 => {
                let name = self.warnings[self.rng.usize(..self.warnings.len())];
                format!("-W{}{name}", self.one_of(&["", "no-", "error="]))
            }
            _ => self.options[self.rng.usize(..self.options.len())].sample.clone(),
        }
    }

    fn definition(&mut self, gap: &str, names: &[&'static str], values: &[&'static str]) -> String {
        let (name, value) = (self.one_of(names), self.one_of(values));
        if self.percent() < 15 {
            return format!("-D{gap}{name}");
        }
        format!("-D{gap}{}", self.quoted(&format!("{name}="), value))
    }

    /// `head` and `value` as one word, in one of the ways that people try.
    fn quoted(&mut self, head: &str, value: &str) -> String {
        let escaped = value.replace('"', "\\\"");
        match self.rng.u8(..if value.contains(' ') { 8 } else { 20 }) {
            0 | 1 => format!("\"{head}{escaped}\""),
            2 | 3 => format!("{head}\"{escaped}\""),
            4 => format!("'{head}{value}'"),
            5 => format!("{head}'{value}'"),
            6 => format!("{head}{}", escaped.replace(' ', "\\ ")),
            _ => format!("{head}{value}"),
        }
    }
}
