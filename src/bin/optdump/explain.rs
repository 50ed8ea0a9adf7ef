//! `optdump explain`: all that a table says about one option.

use std::io::Write;

use anyhow::Result;
use clopts::engine::{Attributes, Choice, Escaped, Kind, OptionInfo, Row, Table, Visibility};
use clopts::portability::{Runtime, Support};
use clopts::{OptionId, Stage};

use crate::args::TableName;
use crate::common::terminal::{self, BOLD, RED};
use crate::output::{Output, columns};

#[derive(clap::Args)]
pub struct Explain {
    /// The option, in any spelling
    #[arg(required = true, value_name = "OPTION")]
    pub options: Vec<String>,
    /// Whose option it is
    #[arg(long, value_enum, default_value_t)]
    pub table: TableName,
}

pub fn run(args: &Explain, out: &mut Output) -> Result<bool> {
    let table = args.table.table();
    let mut found_all = true;
    for (index, word) in args.options.iter().enumerate() {
        let spellings = [word.clone(), format!("-{word}"), format!("--{word}")];
        let Some(row) = spellings.iter().find_map(|word| table.position(word)) else {
            let help = table.suggest(word).map(|help| format!("; {help}")).unwrap_or_default();
            terminal::report(&format!(
                "{RED}error{RED:#}: there is no option `{}`{help}",
                Escaped(word)
            ));
            found_all = false;
            continue;
        };
        let (info, gap) = (table.option(row), if index == 0 { "" } else { "\n" });
        let usage = out.paint(BOLD, info.usage());
        writeln!(out, "{gap}{usage}\n{}\n", textwrap::fill(info.help, 100))?;
        for (heading, lines) in facts(args.table, row) {
            out.list(heading, lines)?;
        }
        if args.table == TableName::Opencl {
            let takes = |runtime: &&Runtime| takes(**runtime, OptionId::ALL[usize::from(row)]);
            let names: Vec<_> = Runtime::ALL.iter().filter(takes).map(Runtime::to_string).collect();
            out.list("runtimes", (!names.is_empty()).then(|| names.join(", ")))?;
        }
    }
    Ok(found_all)
}

/// Whether a runtime takes an option in the call that it is for. Some take any word at all at link.
pub fn takes(runtime: Runtime, option: OptionId) -> bool {
    let is_for_libraries = [OptionId::CreateLibrary, OptionId::EnableLinkOptions].contains(&option);
    let stage = if is_for_libraries { Stage::Link } else { Stage::Build };
    runtime.support(option, stage) != Support::Never
}

/// Headings, each with any number of lines. The manual is made from these too.
pub fn facts(name: TableName, row: Row) -> Vec<(&'static str, Vec<String>)> {
    let (table, info) = (name.table(), name.table().option(row));
    let names = |rows: &[Row]| joined(rows.iter().map(|&row| table.option(row).name));
    let causes = table
        .options
        .iter()
        .filter(|other| other.effects.iter().any(|effect| effect.target == row));
    let effects = info.effects.iter().map(|effect| table.describe_effect(info, effect)).collect();
    let stages = Stage::ALL
        .iter()
        .filter(|stage| name == TableName::Opencl && stage.takes(OptionId::ALL[usize::from(row)]));
    let tier = match info.visibility {
        Visibility::Public => None,
        Visibility::Support => Some("support"),
        Visibility::Internal => Some("internal"),
    };
    vec![
        ("also", joined(info.also.iter().copied())),
        ("values", values(info)),
        ("default", Vec::from_iter(info.default.map(|default| info.describe_literal(default)))),
        (
            "bare value",
            info.bare
                .iter()
                .map(|&bare| info.describe_literal(bare))
                .filter(|text| !text.is_empty())
                .collect(),
        ),
        ("repeated", Vec::from_iter(repetition(info).map(String::from))),
        ("stages", joined(stages.map(|&stage| stage.into()))),
        (if info.has(Attributes::ALIAS) { "alias" } else { "implies" }, effects),
        ("set by", joined(causes.map(|other| other.name))),
        ("needs", names(info.requires)),
        ("excludes", names(info.conflicts)),
        ("ignored if", ignored(table, info)),
        (
            "goes to",
            joined(
                table.buckets.iter().filter(|bucket| bucket.holds(row)).map(|bucket| bucket.name),
            ),
        ),
        ("since", Vec::from_iter(info.since.map(|version| format!("OpenCL {version}")))),
        ("owner", joined(info.owner)),
        ("extension", joined(info.extension)),
        ("droppable", joined(info.droppable.map(|kind| kind.reason()))),
        ("visibility", joined(tier)),
        ("deprecated", joined(info.deprecated)),
    ]
}

fn joined<'a>(items: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let items: Vec<_> = items.into_iter().collect();
    if items.is_empty() { vec![] } else { vec![items.join(", ")] }
}

fn values(info: &OptionInfo) -> Vec<String> {
    let row = |(bit, choice): (usize, &Choice)| {
        let name = if matches!(info.kind, Kind::Mask(_)) {
            format!("{:#06x}", 1_u32 << bit)
        } else {
            choice.name.into()
        };
        let internal = if choice.internal { " (internal)" } else { "" };
        let needs = choice.extension.map(|name| format!(" (needs {name})")).unwrap_or_default();
        [name, format!("{}{internal}{needs}", choice.help)]
    };
    let listed = columns(&info.kind.choices().iter().enumerate().map(row).collect::<Vec<_>>());
    match info.kind {
        Kind::Flag => vec![],
        Kind::Choice(_) => listed,
        _ => [info.describe_values(true)].into_iter().chain(listed).collect(),
    }
}

fn repetition(info: &OptionInfo) -> Option<&'static str> {
    if info.has(Attributes::ONCE) {
        Some("an error")
    } else {
        info.has(Attributes::ACCUMULATES).then_some("each occurrence counts, in order")
    }
}

fn ignored(table: &Table, info: &OptionInfo) -> Vec<String> {
    let with = info.ignored_with.iter().map(|&row| (row, "on"));
    let all = with.chain(info.ignored_without.iter().map(|&row| (row, "off")));
    all.map(|(row, state)| format!("{} is {state}", table.option(row).name)).collect()
}
