//! Tells optdump's flags from the options that it is to read, wherever they stand.

use std::ffi::OsString;

use clap::{Command, CommandFactory};
use clopts::OptionId;

use crate::args::Cli;

/// Reorders a command line as `PROGRAM [COMMAND] FLAGS -- WORDS`, which clap can read.
pub fn separate(args: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut cli = Cli::command();
    cli.build();
    let mut args = args.into_iter().collect::<Vec<_>>().into_iter();
    let chooses_table =
        |arg: &OsString| arg == "--table" || arg.to_string_lossy().starts_with("--table=");
    let has_table = args.as_slice().iter().any(chooses_table);
    let (mut front, mut flags, mut words) = (Vec::from_iter(args.next()), Vec::new(), Vec::new());
    while let Some(mut arg) = args.next() {
        let text = arg.to_string_lossy().into_owned();
        match (takes_value(&cli, &text), text.as_str()) {
            (_, "--") => words.extend(args.by_ref()),
            (Some(needs_next), _) => {
                // Joined, so that a value may start with a dash.
                if let Some(value) = needs_next.then(|| args.next()).flatten() {
                    arg.extend(["=".into(), value]);
                }
                flags.push(arg);
            }
            _ if front.len() == 1 && words.is_empty() && cli.find_subcommand(&arg).is_some() => {
                front.push(arg);
            }
            // Everything from the program's name on is the program's, flags and `--` included.
            _ if front.get(1).is_some_and(|name| name == "run") && !text.starts_with('-') => {
                words.extend([arg].into_iter().chain(args.by_ref()));
            }
            // Clap reports it, and suggests the flag that was meant.
            _ if !has_table && is_misspelt_flag(&text) => flags.push(arg),
            _ => words.push(arg),
        }
    }
    let divider = (!words.is_empty()).then(|| "--".into());
    front.into_iter().chain(flags).chain(divider).chain(words).collect()
}

/// `None` unless the word is a flag; otherwise whether the next word is its value.
fn takes_value(cli: &Command, word: &str) -> Option<bool> {
    let body = word.strip_prefix("--")?;
    let (name, joined) = body.split_once('=').map_or((body, false), |(name, _)| (name, true));
    let mut flags = cli.get_subcommands().chain([cli]).flat_map(Command::get_arguments);
    let has_value = flags.find(|flag| flag.get_long() == Some(name))?.get_action().takes_values();
    // `--help=all` is a build option.
    (has_value || !joined).then_some(has_value && !joined)
}

fn is_misspelt_flag(word: &str) -> bool {
    word.starts_with("--")
        && !word.contains(char::is_whitespace)
        && OptionId::find(word).or(OptionId::find(&word[1..])).is_none()
}
