//! The summary of a file of strings.

use std::collections::BTreeMap;
use std::io;

use clopts::engine::Code;
use clopts::{Error, OptionId, Options};

use crate::output::{Output, columns};

/// How many options and refused lines are listed.
const SHOWN: usize = 10;

pub struct Summary {
    accepted: u64,
    refused: u64,
    /// For each option, the accepted lines that give it.
    uses: Vec<u64>,
    /// For each code, the refused lines whose first error has it.
    codes: BTreeMap<Code, u64>,
    first_refusals: Vec<String>,
}

impl Summary {
    pub fn new() -> Self {
        let uses = vec![0; OptionId::ALL.len()];
        Self { accepted: 0, refused: 0, uses, codes: BTreeMap::new(), first_refusals: Vec::new() }
    }

    pub fn add(&mut self, line: u64, result: Result<&Options<'_>, &Error>) {
        match result {
            Ok(options) => {
                self.accepted += 1;
                options.given().for_each(|option| self.uses[option as usize] += 1);
            }
            Err(error) => {
                self.refused += 1;
                let first = &error.diagnostics()[0];
                *self.codes.entry(first.code).or_default() += 1;
                if self.first_refusals.len() < SHOWN {
                    self.first_refusals.push(format!("line {line}: {first}"));
                }
            }
        }
    }

    pub fn is_clean(&self) -> bool {
        self.refused == 0
    }

    pub fn print(&self, out: &mut Output) -> io::Result<()> {
        let Self { accepted, refused, .. } = self;
        out.field("strings", format_args!("{accepted} accepted, {refused} refused"))?;
        let uses = OptionId::ALL.iter().map(|option| option.name()).zip(self.uses.iter().copied());
        out.list("most used", ranking(uses))?;
        out.list("errors", ranking(self.codes.iter().map(|(&code, &count)| (code.into(), count))))?;
        let unlisted = refused - self.first_refusals.len() as u64;
        let more = (unlisted > 0).then(|| format!("and {unlisted} more; --json lists them all"));
        out.list("refused", self.first_refusals.iter().chain(&more))
    }
}

fn ranking<'a>(counts: impl Iterator<Item = (&'a str, u64)>) -> Vec<String> {
    let mut counts: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let rows: Vec<_> = counts
        .iter()
        .take(SHOWN)
        .map(|(name, count)| [name.to_string(), count.to_string()])
        .collect();
    columns(&rows)
}
