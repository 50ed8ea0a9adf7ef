//! A program whose options come from its own table: `cargo run -- --cheer --language=fr Ada`.

#[allow(dead_code, reason = "a table generates more than one program uses")]
mod options {
    include!(concat!(env!("OUT_DIR"), "/tool.rs"));
}

use std::process::ExitCode;

use options::Language;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = args.iter().map(String::as_str).collect();
    let options = match options::parse_words(&words) {
        Ok(options) => options,
        Err(errors) => {
            eprintln!("{errors}");
            return ExitCode::FAILURE;
        }
    };
    if let Some(help) = options.help() {
        print!("{help}");
        return ExitCode::SUCCESS;
    }
    let greeting = match options.language() {
        Language::English => format!("Hello, {}!", options.name()),
        Language::French => format!("Bonjour, {} !", options.name()),
    };
    for _ in 0..options.times() {
        println!("{}", if options.shout() { greeting.to_uppercase() } else { greeting.clone() });
    }
    ExitCode::SUCCESS
}
