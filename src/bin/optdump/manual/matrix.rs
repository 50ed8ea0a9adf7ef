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
    r#"-I "inc""#,
    "-D X",
    "-DX=1 word",
    "-DX=1 -D",
];

/// Strings that show what each compiler does with a macro.
const MACROS: &[&str] = &[
    "-DF(1)=1",
    "-DX.Y=1 -Werror",
    "-DF(...)=1 -cl-std=CL1.2",
    "-DX=1 -DX=2 -Werror",
    "-DM_PI=3.14f",
    "-DM_PI=3.14f -Werror",
    "-Duint=int",
    "-Dmax(a,b)=a",
    "-Dx=1",
    "-Dcl_khr_fp64",
    "-DX=-cl-std=CL2.0",
    "-Wnonsense -Werror",
];

pub fn write(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}\n\n# Portability matrix\n\n## Runtimes\n", super::banner("matrix"))?;
    runtimes(out)?;
    let languages = ClStd::ALL.iter().map(|language| format!("{}={language}", OptionId::ClStd));
    let languages: Vec<_> = languages.collect();
    let languages: Vec<_> = languages.iter().map(String::as_str).collect();
    for (title, strings) in
        [("Spellings", SPELLINGS), ("Macros", MACROS), ("Languages", &languages)]
    {
        heading(out, title, "String", Runtime::ALL)?;
        strings.iter().try_for_each(|text| verdicts(out, text))?;
    }
    heading(out, "Options, and the stages that take them", "Option", Runtime::ALL)?;
    options(out, Runtime::ALL)?;
    writeln!(
        out,
        "\nA stage in brackets takes the option only together with certain others; `optdump check` \
         says which.\nAMD's other options are left out, and so is any that no runtime takes when it \
         builds."
    )?;
    let versions =
        [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1)].map(|(a, b)| Runtime::Khronos(Version::new(a, b)));
    heading(out, "Earlier versions of the specification", "Option", &versions)?;
    options(out, &versions)
}

fn runtimes(out: &mut impl Write) -> io::Result<()> {
    let titles =
        ["Version", "Rests on", "New strings predicted", "Default language", "Refusal codes"];
    row(out, "Runtime", titles.map(String::from))?;
    row(out, "---", titles.map(|_| "---".into()))?;
    Runtime::ALL.iter().try_for_each(|runtime| {
        let score = runtime.score().map(|(agreed, strings)| format!("{agreed} of {strings}"));
        let codes: Vec<_> =
            Stage::ALL.iter().map(|&stage| runtime.cl_error(stage).to_string()).collect();
        let language = runtime.default_language().to_string();
        let cells = [
            runtime.version(),
            runtime.evidence().into(),
            score.unwrap_or_default(),
            language,
            codes.join(", "),
        ];
        row(out, &format!("`{runtime}`"), cells)
    })?;
    writeln!(
        out,
        "\nThe codes are for an unknown option at build, compile and link. [Profiles](profiles.md) \
         says how the\nnew strings are made and judged."
    )
}

fn heading(
    out: &mut impl Write,
    title: &str,
    corner: &str,
    runtimes: &[Runtime],
) -> io::Result<()> {
    writeln!(out, "\n## {title}\n")?;
    row(out, corner, runtimes.iter().map(|runtime| format!("`{runtime}`")))?;
    row(out, "---", runtimes.iter().map(|_| "---".into()))
}

fn row(
    out: &mut impl Write,
    first: &str,
    cells: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    writeln!(out, "| {first} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "))
}

fn verdicts(out: &mut impl Write, text: &str) -> io::Result<()> {
    let report = portability::check(text, Stage::Build, Runtime::ALL);
    let cell = |(_, verdict): &(Runtime, Verdict)| match verdict {
        Verdict::Accepted => "yes".into(),
        Verdict::Refused(_) if verdict.crashes() => "**crashes**".into(),
        Verdict::Refused(_) => "refused".into(),
        Verdict::Misread(found) => {
            let read = |found: &clopts::Difference| match bstr::join(" ", &found.right) {
                text if text.is_empty() => format!("loses {}", found.subject),
                text if text.starts_with(b"the runtime's") => "keeps its own".into(),
                text => format!("reads `{}`", Escaped(&text)),
            };
            format!("**{}**", found.iter().map(read).collect::<Vec<_>>().join(", "))
        }
    };
    row(out, &format!("`{}`", Escaped(text)), report.verdicts.iter().map(cell))
}

fn options(out: &mut impl Write, runtimes: &[Runtime]) -> io::Result<()> {
    for &option in OptionId::ALL {
        let stages = |runtime: &Runtime| {
            let describe = |&stage: &Stage| match runtime.support(option, stage) {
                Support::Never => None,
                Support::WithOthers => Some(format!("({stage})")),
                Support::Always => Some(stage.to_string()),
            };
            Stage::ALL.iter().filter_map(describe).collect::<Vec<_>>().join(", ")
        };
        let is_listed = !Owners::AMD.holds(option) || option == OptionId::OptLevel;
        if is_listed && runtimes.iter().any(|runtime| crate::explain::takes(*runtime, option)) {
            row(out, &format!("`{option}`"), runtimes.iter().map(stages))?;
        }
    }
    Ok(())
}
