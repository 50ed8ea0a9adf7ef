//! `optdump completions`.

use std::io::Write;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use clopts::TABLE;
use clopts::engine::{Attributes, Kind, OptionInfo, Visibility};

use crate::args::Cli;
use crate::common::terminal::shell_word;
use crate::output::Output;

pub fn run(shell: Shell, out: &mut Output) -> Result<bool> {
    let offered = TABLE.options.iter().filter(|info| info.visibility != Visibility::Internal);
    let words: Vec<_> =
        offered.flat_map(|info| spellings(info).map(move |word| (word, info.help))).collect();
    let values = PossibleValuesParser::new(words.iter().map(|(word, _)| PossibleValue::new(word)));
    let offer = |arg: Arg| arg.value_parser(values.clone());
    let mut command = Cli::command()
        .mut_arg("words", offer)
        .mut_subcommand("explain", |explain| explain.mut_arg("options", offer));
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "optdump", &mut script);
    out.write_all(&script)?;
    if shell == Shell::Fish {
        // For fish, it leaves out the values of positional arguments.
        for (word, help) in &words {
            writeln!(
                out,
                "complete -c optdump -f -a {} -d {}",
                shell_word(word),
                shell_word(help)
            )?;
        }
    }
    Ok(true)
}

/// Each name, followed by each of its choices or by its equals sign.
fn spellings(info: &'static OptionInfo) -> impl Iterator<Item = String> {
    info.spellings().flat_map(move |name| {
        let separator = info.separator().trim();
        let choices = match info.kind {
            Kind::Choice(choices) if !info.has(Attributes::SPACE) => choices,
            _ => &[],
        };
        let plain = match (info.has(Attributes::OPTIONAL), choices.is_empty()) {
            (true, _) => Some(name.to_owned()),
            (false, true) => Some(format!("{name}{separator}")),
            (false, false) => None,
        };
        let public = choices.iter().filter(|choice| !choice.internal);
        plain
            .into_iter()
            .chain(public.map(move |choice| format!("{name}{separator}{}", choice.name)))
    })
}
