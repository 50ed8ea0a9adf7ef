//! The completions in each shell's language.

use super::{Candidate, Completions, Next};
use crate::common::terminal::shell_word;

fn words<'a>(candidates: impl IntoIterator<Item = &'a Candidate>) -> String {
    candidates.into_iter().map(|candidate| &*candidate.word).collect::<Vec<_>>().join(" ")
}

impl Completions {
    /// The arms of a `case` on the previous word.
    fn value_arms(&self, files: &str, one_of: fn(String) -> String) -> String {
        let arm = |(word, next): &(String, Next)| match next {
            Next::Files => format!("        {word}) {files} ;;\n"),
            Next::OneOf(values) => format!("        {word}) {} ;;\n", one_of(values.join(" "))),
        };
        self.after.iter().map(arm).collect()
    }

    /// The arms of a `case` on the first word, each of which sets `offered`.
    fn command_arms(&self, indent: &str) -> String {
        let commands = self.commands.iter().map(|(command, flags)| (&*command.word, words(flags)));
        let plain = words(self.commands.iter().map(|(command, _)| command).chain(&self.flags));
        commands
            .chain([("*", plain)])
            .map(|(word, list)| format!("{indent}{word}) offered='{list}' ;;\n"))
            .collect()
    }
}

pub(super) fn bash(all: &Completions) -> String {
    let values =
        all.value_arms("compopt -o default; return", |values| format!("offered='{values}'"));
    let (commands, options) = (all.command_arms("            "), words(&all.build_options));
    format!(
        r#"_optdump() {{
    # Bash splits words at `=`, so they are taken from the line itself.
    local line=${{COMP_LINE:0:COMP_POINT}} typed offered
    local word=${{line##*[[:space:]\'\"]}}
    read -ra typed <<<"${{line%"$word"}}"
    case ${{typed[${{#typed[@]}} - 1]}} in
{values}        *)
            case ${{typed[1]-}} in
{commands}            esac
            [[ $word == -* ]] && offered+=' {options}'
            ;;
    esac
    read -rd '' -a COMPREPLY < <(compgen -W "$offered" -- "$word")
    [[ $word == *=* && $word != "$2" ]] && COMPREPLY=("${{COMPREPLY[@]#"${{word%=*}}="}}")
    [[ ${{COMPREPLY[0]-}} == *[=,] ]] && compopt -o nospace
    return 0
}}
complete -F _optdump optdump
"#
    )
}

pub(super) fn zsh(all: &Completions) -> String {
    let values = all.value_arms("_files; return", |values| format!("compadd -- {values}; return"));
    let commands = all.command_arms("        ");
    let described = |takes_value: bool| {
        let options = all
            .build_options
            .iter()
            .filter(|option| option.word.ends_with(['=', ',']) == takes_value);
        let entry = |Candidate { word, help }: &Candidate| {
            format!("        {}\n", shell_word(&format!("{word}:{help}")))
        };
        options.map(entry).collect::<String>()
    };
    let (whole, open) = (described(false), described(true));
    format!(
        r#"#compdef optdump
_optdump() {{
    local offered
    case $words[CURRENT-1] in
{values}    esac
    case $words[2] in
{commands}    esac
    compadd -- ${{=offered}}
    [[ $PREFIX == -* ]] || return 0
    local -a whole=(
{whole}    ) open=(
{open}    )
    _describe 'build option' whole -- open -S ''
    return 0
}}
if [[ $funcstack[1] == _optdump ]]; then _optdump "$@"; else compdef _optdump optdump; fi
"#
    )
}

pub(super) fn fish(all: &Completions) -> String {
    let deciding: Vec<_> = all.after.iter().map(|(word, _)| &**word).collect();
    let mut script = format!(
        "function __optdump_after\n    contains -- (commandline -opc)[-1] $argv\nend\n\
         function __optdump_free\n    not __optdump_after {}\nend\ncomplete -c optdump -f\n",
        deciding.join(" ")
    );
    for (word, next) in &all.after {
        let offer = match next {
            Next::Files => "-F".into(),
            Next::OneOf(values) => format!("-a '{}'", values.join(" ")),
        };
        script += &format!("complete -c optdump -n '__optdump_after {word}' {offer}\n");
    }
    let mut offer = |condition: &str, Candidate { word, help }: &Candidate| {
        let help = shell_word(help);
        script +=
            &format!("complete -c optdump -n '__optdump_free{condition}' -a '{word}' -d {help}\n");
    };
    let commands = || all.commands.iter().map(|(command, _)| command);
    let without_command = format!("; and not __fish_seen_subcommand_from {}", words(commands()));
    commands().chain(&all.flags).for_each(|candidate| offer(&without_command, candidate));
    for (command, flags) in &all.commands {
        flags.iter().for_each(|flag| {
            offer(&format!("; and __fish_seen_subcommand_from {}", command.word), flag)
        });
    }
    all.build_options.iter().for_each(|option| offer("", option));
    script
}
