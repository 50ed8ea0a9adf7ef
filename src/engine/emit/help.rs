//! Lists a table's options for people.

use std::fmt;

use crate::engine::lex::dialect::Dialect;
use crate::engine::parse::parsed::Parsed;
use crate::engine::table::row::{Kind, OptionInfo, Visibility};
use crate::engine::table::{Row, Table};

const WIDTH: usize = 100;
const HELP_COLUMN: usize = 34;

/// The values of the help option, in order, each with the last options that it lists.
const TIERS: [(&str, Visibility); 3] = [
    ("public", Visibility::Public),
    ("support", Visibility::Support),
    ("all", Visibility::Internal),
];

/// The text that `-h` prints. Use `Display` to get it.
#[derive(Clone, Copy, Debug)]
pub struct Help {
    table: &'static Table,
    dialect: Dialect,
    tier: Visibility,
}

impl Table {
    /// The help for the options up to a tier.
    pub fn help(&'static self, tier: Visibility) -> Help {
        Help { table: self, dialect: Dialect::DEFAULT, tier }
    }
}

/// The help that the input asks for.
pub fn help(parsed: &Parsed<'_>) -> Option<Help> {
    let (_, tier) = TIERS[parsed.number(parsed.table.index.help?)? as usize];
    Some(Help { table: parsed.table, dialect: parsed.dialect, tier })
}

impl fmt::Display for Help {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.table.title)?;
        let mut section = None;
        for (row, info) in self.options().filter(|(_, info)| info.visibility <= self.tier) {
            if section.replace(info.section) != Some(info.section) {
                writeln!(f, "\n{}:", info.section)?;
            }
            let mut usage = format!("  {}", self.usage(row, info));
            if usage.len() + 2 > HELP_COLUMN {
                writeln!(f, "{}", std::mem::take(&mut usage))?;
            }
            for line in textwrap::wrap(&self.describe(row, info), wrapping()) {
                writeln!(f, "{:HELP_COLUMN$}{line}", std::mem::take(&mut usage))?;
            }
        }
        let more = self.further_tiers().next().filter(|_| self.tier == Visibility::Public);
        if let (Some(help), Some(tier)) = (self.table.index.help, more) {
            writeln!(f, "\nFor more options, use {}={tier}.", self.table.option(help).name)?;
        }
        Ok(())
    }
}

/// Option names hold hyphens, and must stay in one piece.
fn wrapping() -> textwrap::Options<'static> {
    textwrap::Options::new(WIDTH - HELP_COLUMN).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

impl Help {
    fn options(&self) -> impl Iterator<Item = (Row, &'static OptionInfo)> {
        let rows = self.table.rows().filter(|&row| self.dialect.has(self.table, row));
        rows.map(|row| (row, self.table.option(row)))
    }

    /// The tiers after the first that have an option of their own.
    fn further_tiers(&self) -> impl Iterator<Item = &'static str> {
        let is_used = |&&(_, tier): &&(_, Visibility)| {
            self.options().any(|(_, info)| info.visibility == tier)
        };
        TIERS[1..].iter().filter(is_used).map(|&(name, _)| name)
    }

    fn usage(&self, row: Row, info: &OptionInfo) -> String {
        if Some(row) == self.table.index.help && self.further_tiers().next().is_none() {
            return info.listed_spellings().collect::<Vec<_>>().join(", ");
        }
        info.usage()
    }

    fn describe(&self, row: Row, info: &OptionInfo) -> String {
        let values = if Some(row) == self.table.index.help {
            let tiers: String = self.further_tiers().map(|tier| format!(", {tier}")).collect();
            (!tiers.is_empty()).then(|| format!("one of {}{tiers}", TIERS[0].0))
        } else {
            matches!(info.kind, Kind::Choice(_))
                .then(|| info.describe_values(self.tier == Visibility::Internal))
        };
        let notes = [
            values.map(|values| format!(" {} is {values}.", info.placeholder)),
            info.describe_default().map(|default| format!(" [default: {default}]")),
            info.deprecated.map(|_| " [deprecated]".into()),
            (info.visibility == Visibility::Internal).then(|| " [internal]".into()),
        ];
        notes.into_iter().flatten().fold(info.help.to_owned(), |text, note| text + &note)
    }
}
