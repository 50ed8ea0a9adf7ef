//! optdump as a whole process: its start-up, its rate on a file, and how it scales.

mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use support::{inputs, medians};

fn optdump(args: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_optdump"));
    let status = command.args(args).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(matches!(status.code(), Some(0 | 1)), "{args:?}: {status}");
}

fn write(folder: &Path, name: &str, text: &str) -> String {
    fs::write(folder.join(name), text).unwrap();
    folder.join(name).to_str().unwrap().into()
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let strings = inputs::from_file().unwrap_or_else(|| inputs::macros(1));

    println!("| One run | Time |\n|---|---|");
    let text = &*strings[0];
    for (name, args) in
        [("view", &[text][..]), ("--json", &["--json", text]), ("check", &["check", text])]
    {
        println!("| {name} | {:.2?} |", medians(200, [&mut || optdump(args)])[0]);
    }

    println!("\n| --lines, in lines a second | Summary | --json | check |\n|---|---|---|---|");
    let generated = [
        ("macros", inputs::many_macros(20_000, 1)),
        ("macros x10", inputs::macros(10)),
        ("flags", inputs::flags(1)),
        ("quoted", inputs::quoted(1)),
        ("typos", inputs::typos(1)),
    ];
    let generated = generated.map(|(name, strings)| (name.to_owned(), strings));
    for (name, strings) in inputs::from_files().into_iter().chain(generated) {
        // `check` remembers its work, so copies of the lines would flatter it.
        let cells =
            [(&[][..], 100_000), (&["--json"], 20_000), (&["check"], 1)].map(|(flags, lines)| {
                let copies = usize::div_ceil(lines, strings.len());
                let path =
                    write(folder.path(), "lines", &(strings.join("\n") + "\n").repeat(copies));
                let [time] = medians(5, [&mut || optdump(&[flags, &["--lines", &path]].concat())]);
                format!("{:.0}", (strings.len() * copies) as f64 / time.as_secs_f64())
            });
        println!("| {name} | {} |", cells.join(" | "));
    }

    println!(
        "\n| 4 MB of | --json | Against 400 kB | check | Against 400 kB |\n|---|---|---|---|---|"
    );
    for ((name, small), (_, large)) in inputs::stress(400_000).iter().zip(inputs::stress(4_000_000))
    {
        let (small, large) =
            (write(folder.path(), "small", small), write(folder.path(), "large", &large));
        let cells = ["--json", "check"].map(|mode| {
            let run = |path: &str| optdump(&[mode, "--file", path]);
            let [small, large] = medians(1, [&mut || run(&small), &mut || run(&large)]);
            format!("{large:.0?} | {:.1}x", large.div_duration_f64(small))
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}
