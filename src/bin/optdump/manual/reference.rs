//! A table as a Markdown reference.

use std::io::{self, Write};

use crate::args::TableName;
use crate::explain;

pub fn write(name: TableName, page: &str, out: &mut impl Write) -> io::Result<()> {
    let table = name.table();
    writeln!(out, "{}\n\n# {}", super::banner(page), table.title)?;
    if !table.buckets.is_empty() {
        writeln!(out, "\n| Bucket | Holds |\n|---|---|")?;
    }
    for bucket in table.buckets {
        writeln!(out, "| `{}` | {} |", bucket.name, cell(bucket.help))?;
    }
    let mut section = None;
    for (row, info) in (0..).zip(table.options) {
        if section.replace(info.section) != Some(info.section) {
            writeln!(
                out,
                "\n## {}\n\n| Option | Meaning | Details |\n|---|---|---|",
                info.section
            )?;
        }
        let facts = explain::facts(name, row).into_iter().filter(|(_, lines)| !lines.is_empty());
        let details: Vec<_> = facts
            .map(|(heading, lines)| format!("*{heading}:* {}", cell(&lines.join("; "))))
            .collect();
        let usage = info.usage().replace('|', "\\|").replace(", ", "`<br>`");
        writeln!(out, "| `{usage}` | {} | {} |", cell(info.help), details.join("<br>"))?;
    }
    Ok(())
}

/// Plain text, with nothing left for Markdown to interpret.
fn cell(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ").replace('|', "\\|").replace('*', "\\*").replace("__", "\\_\\_")
}
