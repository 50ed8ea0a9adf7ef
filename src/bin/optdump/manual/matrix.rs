//! The portability matrix, from the profiles.

use std::io::{self, Write};

use clopts::engine::Escaped;
use clopts::portability::{self, Runtime, Support, Verdict};
use clopts::{ClStd, OptionId, Owners, Stage, Version};

/// Strings that show how each runtime splits words.
const SPELLINGS: &[&str] = &[
    "-DX=1\t-DY=2",
    "-DX=1\n-DY=2",
    "-w\t-DX=1",
    r#"-D "X=a b""#,
    r#"-DX="a b""#,
    r#""-DX=a b""#,
    "-DX='a b'",
    r"-DX=a\ b",
    r#"-DS="text""#,
    r#"-DS=\"text\""#,
    "-DC='a'",
    r#"-I "a b""#,
    "-I 'a b'",
    "-I o'brien",
    r#"-I "C:\dir\" -DX=1"#,
    r"-I \\srv\share",
];

pub fn write(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}\n\n# Portability matrix", super::banner("matrix"))?;
    heading(out, "Runtimes", "", &Runtime::ALL)?;
    row(out, "Rests on", Runtime::ALL.map(|runtime| runtime.evidence().into()))?;
    row(
        out,
        "Default language",
        Runtime::ALL.map(|runtime| runtime.default_language().to_string()),
    )?;
    for &stage in Stage::ALL {
        row(
            out,
            &format!("Refusal at {stage}"),
            Runtime::ALL.map(|runtime| runtime.cl_error(stage).to_string()),
        )?;
    }
    heading(out, "Spellings", "String", &Runtime::ALL)?;
    SPELLINGS.iter().try_for_each(|text| verdicts(out, text))?;
    heading(out, "Languages", "String", &Runtime::ALL)?;
    ClStd::ALL
        .iter()
        .try_for_each(|language| verdicts(out, &format!("{}={language}", OptionId::ClStd)))?;
    heading(out, "Options, and the stages that take them", "Option", &Runtime::ALL)?;
    options(out, &Runtime::ALL)?;
    writeln!(
        out,
        "\nA stage in brackets takes the option only together with certain others; `optdump check` says which.\nAMD's other options are taken by `amd` alone, and the remaining vendors' by none of these."
    )?;
    let versions =
        [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1)].map(|(a, b)| Runtime::Khronos(Version::new(a, b)));
    heading(out, "Earlier versions of the specification", "Option", &versions)?;
    options(out, &versions)
}

fn heading(
    out: &mut impl Write,
    title: &str,
    corner: &str,
    runtimes: &[Runtime; 5],
) -> io::Result<()> {
    writeln!(out, "\n## {title}\n")?;
    row(out, corner, runtimes.map(|runtime| format!("`{runtime}`")))?;
    row(out, "---", runtimes.map(|_| "---".into()))
}

fn row(out: &mut impl Write, first: &str, cells: [String; 5]) -> io::Result<()> {
    writeln!(out, "| {first} | {} |", cells.join(" | "))
}

fn verdicts(out: &mut impl Write, text: &str) -> io::Result<()> {
    let report = portability::check(text, Stage::Build, &Runtime::ALL);
    let cell = |index: usize| match &report.verdicts[index].1 {
        Verdict::Accepted => "yes".into(),
        Verdict::Refused(_) => "refused".into(),
        Verdict::Misread(found) => {
            let read = |found: &clopts::Difference| match bstr::join(" ", &found.right) {
                text if text.is_empty() => format!("loses {}", found.subject),
                text => format!("reads `{}`", Escaped(&text)),
            };
            format!("**{}**", found.iter().map(read).collect::<Vec<_>>().join(", "))
        }
    };
    row(out, &format!("`{}`", Escaped(text)), std::array::from_fn(cell))
}

fn options(out: &mut impl Write, runtimes: &[Runtime; 5]) -> io::Result<()> {
    for &option in OptionId::ALL {
        let stages = |runtime: Runtime| {
            let describe = |&stage: &Stage| match runtime.support(option, stage) {
                Support::Never => None,
                Support::WithOthers => Some(format!("({stage})")),
                Support::Always => Some(stage.to_string()),
            };
            Stage::ALL.iter().filter_map(describe).collect::<Vec<_>>().join(", ")
        };
        let cells = runtimes.map(stages);
        let is_listed = !Owners::AMD.holds(option) || option == OptionId::OptLevel;
        if is_listed && cells.iter().any(|cell| !cell.is_empty()) {
            row(out, &format!("`{option}`"), cells)?;
        }
    }
    Ok(())
}
