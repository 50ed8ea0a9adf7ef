//! `optdump completions`: what may be typed where, from clap's flags and the table's rows.
//!
//! The scripts are our own because clap's generators assume that a word with a dash is a flag of
//! the program, and so lose their way after a build option.

mod scripts;

use std::io::Write;

use anyhow::Result;
use clap::{Arg, Command, CommandFactory, ValueHint};
use clopts::TABLE;
use clopts::engine::{Attributes, Kind, OptionInfo, Visibility};
use clopts::portability::Runtime;

use crate::args::{Cli, Shell};
use crate::output::Output;

struct Candidate {
    word: String,
    help: String,
}

/// What follows a word.
enum Next {
    Files,
    OneOf(Vec<String>),
}

struct Completions {
    /// The words that decide what comes next.
    after: Vec<(String, Next)>,
    /// Each command, and its flags.
    commands: Vec<(Candidate, Vec<Candidate>)>,
    /// The flags that are legal without a command.
    flags: Vec<Candidate>,
    build_options: Vec<Candidate>,
}

pub fn run(shell: Shell, out: &mut Output) -> Result<bool> {
    let script = match shell {
        Shell::Bash => scripts::bash,
        Shell::Fish => scripts::fish,
        Shell::Zsh => scripts::zsh,
    };
    out.write_all(script(&Completions::new()).as_bytes())?;
    Ok(true)
}

impl Completions {
    fn new() -> Self {
        let mut cli = Cli::command();
        cli.build();
        let mut after = Vec::new();
        for command in cli.get_subcommands().chain([&cli]) {
            for (word, next) in command.get_arguments().filter_map(|arg| value_of(command, arg)) {
                if after.iter().all(|(known, _)| *known != word) {
                    after.push((word, next));
                }
            }
        }
        let command = |command: &Command| {
            let help = command.get_about().map(ToString::to_string).unwrap_or_default();
            (Candidate { word: command.get_name().into(), help }, flags(command))
        };
        let offered = TABLE.options.iter().filter(|info| info.visibility != Visibility::Internal);
        Self {
            after,
            commands: cli.get_subcommands().map(command).collect(),
            flags: flags(&cli),
            build_options: offered.flat_map(spellings).collect(),
        }
    }
}

fn flags(command: &Command) -> Vec<Candidate> {
    let flag = |arg: &Arg| {
        Some(Candidate {
            word: format!("--{}", arg.get_long()?),
            help: arg.get_help()?.to_string(),
        })
    };
    command.get_arguments().filter_map(flag).collect()
}

/// The flag or command that an argument follows, and the values that it takes.
fn value_of(command: &Command, arg: &Arg) -> Option<(String, Next)> {
    let values: Vec<_> =
        arg.get_possible_values().iter().map(|value| value.get_name().into()).collect();
    Some(match arg.get_long().filter(|_| arg.get_action().takes_values()) {
        Some("runtime") => {
            ("--runtime".into(), Next::OneOf(Runtime::ALL.iter().map(Runtime::to_string).collect()))
        }
        Some(name) if arg.get_value_hint() == ValueHint::AnyPath => {
            (format!("--{name}"), Next::Files)
        }
        Some(name) => (format!("--{name}"), Next::OneOf(values)),
        None if arg.is_positional() && !values.is_empty() => {
            (command.get_name().into(), Next::OneOf(values))
        }
        None => return None,
    })
}

/// Each name, followed by each of its choices or by its equals sign.
fn spellings(info: &'static OptionInfo) -> impl Iterator<Item = Candidate> {
    let separator = info.separator().trim();
    let choices = match info.kind {
        Kind::Choice(choices) if !info.has(Attributes::SPACE) => choices,
        _ => &[],
    };
    let words = info.spellings().flat_map(move |name| {
        let plain = match (info.has(Attributes::OPTIONAL), choices.is_empty()) {
            (true, _) => Some(name.to_owned()),
            (false, true) => Some(format!("{name}{separator}")),
            (false, false) => None,
        };
        let public = choices.iter().filter(|choice| !choice.internal);
        plain
            .into_iter()
            .chain(public.map(move |choice| format!("{name}{separator}{}", choice.name)))
    });
    words.map(|word| Candidate { word, help: info.help.into() })
}
