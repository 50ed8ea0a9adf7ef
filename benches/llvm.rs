//! Compares clopts with LLVM's option library, on a table generated from ours, in one run.
//!
//! Needs a C++ compiler and LLVM 15's headers (Debian: llvm-15-dev), or `LLVM_CONFIG` naming
//! another `llvm-config`. `CLOPTS_BENCH_FILE` adds files with one string on each line, as in `PATH`.

mod support;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use clopts::engine::{Attributes, Kind};
use clopts::{Bucket, TABLE};
use support::inputs;

const ROUNDS: usize = 61;
const PASSES: usize = 4;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let peer = build_peer(folder.path());
    let mut sets = vec![("macros", inputs::macros(1)), ("flags", inputs::flags(1))];
    sets.extend([
        ("macros x10", inputs::macros(10)),
        ("flags x10", inputs::flags(10)),
        ("quoted", inputs::quoted(1)),
    ]);
    let files = inputs::from_files();
    sets.extend(files.iter().map(|(name, lines)| (name.as_str(), lines.clone())));
    println!("Nanoseconds per string, and how many times as fast as LLVM\n");
    println!(
        "| Input | Bytes | LLVM | Parse | Parse and all buckets | C: parse and frontend |\n|---|---|---|---|---|---|"
    );
    for (name, strings) in sets {
        let path = folder.path().join("strings.txt");
        fs::write(&path, strings.join("\n")).unwrap();
        let rounds: Vec<_> = (0..ROUNDS).map(|_| round(&peer, &path, &strings)).collect();
        // A shared core changes speed from moment to moment, so each ratio is of neighbouring times.
        let cell = |column: usize| {
            let time = median(rounds.iter().map(|times| times[column]));
            format!(
                "{time:.0} ({:.1}x)",
                median(rounds.iter().map(|times| times[0] / times[column]))
            )
        };
        let (llvm, cells) =
            (median(rounds.iter().map(|times| times[0])), [1, 2, 3].map(cell).join(" | "));
        let bytes = strings.iter().map(String::len).sum::<usize>() / strings.len();
        println!("| {name} | {bytes} | {llvm:.0} | {cells} |");
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn round(peer: &Path, path: &Path, strings: &[String]) -> [f64; 4] {
    let times = output(Command::new(peer).arg(path).arg(PASSES.to_string()));
    let [llvm, through_c] = [0, 1].map(|index| times[index].parse().unwrap());
    let parse = time(strings, |text| assert!(black_box(&clopts::parse(text)).is_ok()));
    let buckets = time(strings, |text| {
        let result = clopts::parse(text);
        let options = result.as_ref().unwrap();
        for &bucket in Bucket::ALL {
            options.bucket(bucket).for_each(|arg| arg.for_each_part(|part| _ = black_box(part)));
        }
    });
    [llvm, parse, buckets, through_c]
}

fn time(strings: &[String], work: impl Fn(&str)) -> f64 {
    let pass = || strings.iter().for_each(|text| work(black_box(text)));
    // As in the peer, the first pass only warms the caches.
    pass();
    let start = Instant::now();
    (0..PASSES).for_each(|_| pass());
    start.elapsed().as_nanos() as f64 / (PASSES * strings.len()) as f64
}

fn output(command: &mut Command) -> Vec<String> {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().split_whitespace().map(String::from).collect()
}

fn build_peer(folder: &Path) -> PathBuf {
    let (root, peer) = (Path::new(env!("CARGO_MANIFEST_DIR")), folder.join("peer"));
    fs::write(folder.join("options.inc"), llvm_table()).unwrap();
    output(
        Command::new("make")
            .current_dir(root)
            .arg("install")
            .arg(format!("PREFIX={}", folder.display())),
    );
    let config = env::var("LLVM_CONFIG").unwrap_or("llvm-config-15".into());
    // Linked statically, which is LLVM's faster way.
    let query = ["--cxxflags", "--ldflags", "--link-static", "--libs", "option", "support"];
    let llvm = output(Command::new(config).args(query));
    let mut compile = Command::new("c++");
    compile.args(["-O2", "-DNDEBUG", "-o"]).arg(&peer).arg(root.join("benches/peer/peer.cpp"));
    compile
        .arg("-I")
        .arg(folder)
        .arg("-I")
        .arg(folder.join("include"))
        .arg(folder.join("lib/libclopts.a"));
    output(compile.args(llvm).args(["-ltinfo", "-lz", "-lpthread", "-ldl"]));
    peer
}

/// Every spelling of every option as a row of an `OptTable`, in the order that it needs.
fn llvm_table() -> String {
    let mut rows = Vec::new();
    for info in TABLE.options {
        for spelling in info.spellings() {
            let name = spelling.trim_start_matches('-');
            let prefix = if spelling.starts_with("--") { "TwoDashes" } else { "OneDash" };
            let mut add = |name: String, class| rows.push((name, prefix, class));
            if info.has(Attributes::OPTIONAL) && !info.has(Attributes::JOINED)
                || matches!(info.kind, Kind::Flag)
            {
                add(name.into(), "Flag");
            }
            let joined = if info.has(Attributes::COMMAS) { "CommaJoined" } else { "Joined" };
            match (info.has(Attributes::JOINED), info.has(Attributes::SPACE)) {
                (true, true) => add(name.into(), "JoinedOrSeparate"),
                (true, false) => add(name.into(), joined),
                (false, true) => add(name.into(), "Separate"),
                (false, false) if info.has(Attributes::EQUALS) => add(format!("{name}="), joined),
                (false, false) => {}
            }
        }
    }
    // Without regard to case, and with a name after those that continue it.
    rows.sort_by_key(|(name, ..)| (format!("{}\u{7f}", name.to_ascii_lowercase()), name.clone()));
    let row = |(id, (name, prefix, class))| format!("ROW({prefix}, {name:?}, {id}, {class})\n");
    (3..).zip(rows).map(row).collect()
}
