//! Finds which of many options make a build fail, the *culprits*, in far fewer builds than there
//! are options. They are tried in large batches, and a batch that fails is narrowed down.

use std::collections::{BTreeSet, HashSet};

use super::bench::Bench;
use crate::Stage;
use crate::live::{Answer, Error};

/// The most options in one string.
pub(super) const BATCH: usize = 800;

/// After this many builds, a search gives up on the items that it has not yet decided.
const MOST_BUILDS: usize = 150;

/// Phrases of the compiler's messages whose quoted word is the cause, and not merely near it.
const BLAME: &[&str] = &["pasting formed", "macro redefined", "unknown", "undeclared"];

pub(super) struct Search<'a> {
    pub bench: &'a Bench<'a>,
    /// The options that every string starts with.
    pub start: String,
    /// How many items the search gave up on. They count as culprits without proof.
    pub undecided: usize,
}

impl Search<'_> {
    /// The items for which `option(item)` makes a build fail. `mark(item)` is the text that clang
    /// would quote in an error about that item. A failed batch is tried again without the items
    /// that its log names in this way, or in two halves if it names none.
    pub(super) fn culprits<'i>(
        &mut self,
        items: &BTreeSet<&'i str>,
        option: impl Fn(&str) -> String,
        mark: impl Fn(&str) -> Option<String>,
    ) -> Result<BTreeSet<&'i str>, Error> {
        let items: Vec<_> = items.iter().copied().collect();
        let mut groups: Vec<_> = items.chunks(BATCH).map(<[_]>::to_vec).collect();
        let (mut culprits, mut builds) = (BTreeSet::new(), 0..MOST_BUILDS);
        while let Some(mut group) = groups.pop() {
            if builds.next().is_none() {
                self.undecided += group.len();
                culprits.extend(group);
                continue;
            }
            let log = match self.bench.ask(Stage::Build, &self.string(&group, &option))? {
                Answer::Returned { code: 0, .. } => continue,
                Answer::Returned { log, .. } => log,
                Answer::Crashed | Answer::Hung => String::new(),
            };
            // A later quote on the same line would be a suggestion, and no culprit.
            let lines = log.lines().filter(|line| BLAME.iter().any(|phrase| line.contains(phrase)));
            let quoted: HashSet<_> = lines.filter_map(|line| line.split('\'').nth(1)).collect();
            let count = group.len();
            let is_named = |item: &mut &str| {
                count == 1 || mark(item).is_some_and(|text| quoted.contains(&*text))
            };
            culprits.extend(group.extract_if(.., is_named));
            if group.len() == count {
                groups.push(group.split_off(count / 2));
            }
            groups.extend((!group.is_empty()).then_some(group));
        }
        Ok(culprits)
    }

    pub(super) fn string(&self, items: &[&str], option: impl Fn(&str) -> String) -> String {
        let start = Some(self.start.clone()).filter(|start| !start.is_empty());
        start.into_iter().chain(items.iter().map(|item| option(item))).collect::<Vec<_>>().join(" ")
    }
}
