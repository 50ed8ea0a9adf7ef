//! Chooses a spelling for each item, or leaves the item out.
//!
//! Each item is first judged alone, which keeps the time linear. The whole string is judged last,
//! for the rules that involve several options.

use std::ops::Range;

use bstr::ByteSlice;

use super::item::{Item, with_meaning};
use super::{Change, NoTranslation, Omission, Translation, spellings};
use crate::engine::{Code, Diagnostic, Quoted};
use crate::opencl::runtime::ordinary::Sieve;
use crate::portability::verdict::verdict;
use crate::portability::{Runtime, Verdict};
use crate::{OptionId, Options, Parser, Stage};

/// How often the whole string is mended and judged again. Each round mends one kind of fault.
const MOST_ROUNDS: usize = 32;

pub(super) struct Search<'a> {
    stage: Stage,
    runtimes: &'a [Runtime],
    sieve: Option<Sieve>,
}

/// An item, with its spelling or the reason to leave it out.
struct Choice {
    item: Item,
    spelling: Result<Vec<u8>, Omission>,
}

/// Why a runtime does not read a string as it was meant.
enum Objection {
    Refused(Diagnostic),
    Misread(String),
}

impl Objection {
    /// Whether other options could change the runtime's mind.
    fn depends_on_others(&self) -> bool {
        matches!(self, Self::Refused(error) if error.code == Code::Conflict)
    }

    fn into_reason(self) -> String {
        match self {
            Self::Refused(error) => error.to_string(),
            Self::Misread(reason) => reason,
        }
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(stage: Stage, runtimes: &'a [Runtime]) -> Self {
        let sieve = Sieve::new(runtimes).filter(|_| stage != Stage::Link);
        Self { stage, runtimes, sieve }
    }

    /// Changes as few items as it can.
    pub(super) fn translate(
        &self,
        text: &[u8],
        items: Vec<Item>,
    ) -> Result<Translation, NoTranslation> {
        let mut general = Vec::from_iter(separators(text, &items));
        let mut choices = Vec::new();
        for item in Item::with_successors(self.split_lists(items)) {
            let spelling = match self.objection_to(&item, &item.written) {
                None => Ok(item.written.clone()),
                Some(_) if item.is_idle() => Err(Omission::NoEffect),
                Some(objection) => {
                    match (self.respell(&item, Some(&item.written)), item.omission(self.stage)) {
                        (Some(spelling), _) => Ok(spelling),
                        (None, Some(omission)) => Err(omission),
                        (None, None) => return Err(self.give_up(&item, objection)),
                    }
                }
            };
            choices.push(Choice { item, spelling });
        }
        let mut rounds = 1..MOST_ROUNDS;
        loop {
            let (text, ranges) = join(&choices);
            let kept = choices.iter().filter(|choice| choice.spelling.is_ok());
            let words: Vec<_> = kept.flat_map(|choice| &choice.item.words).collect();
            let Some(objection) = self.objection(&text, &words) else {
                return Ok(finish(text, choices, general));
            };
            if rounds.next().is_none()
                || !self.mend(&objection, &ranges, &mut choices, &mut general)
            {
                return Err(NoTranslation(objection.into_reason()));
            }
        }
    }

    /// Gives every item its plainest spelling, and keeps as written those that have no good one.
    pub(super) fn safest(&self, text: &[u8], items: Vec<Item>) -> Translation {
        let general = Vec::from_iter(separators(text, &items));
        let choose = |item: Item| {
            let spelling = match (self.respell(&item, None), item.omission(self.stage)) {
                (None, Some(omission)) => Err(omission),
                (spelling, _) => Ok(spelling.unwrap_or_else(|| item.written.clone())),
            };
            Choice { item, spelling }
        };
        let choices: Vec<_> = self.split_lists(items).into_iter().map(choose).collect();
        finish(join(&choices).0, choices, general)
    }

    /// Replaces each list that the runtimes do not take by its parts.
    fn split_lists(&self, items: Vec<Item>) -> Vec<Item> {
        let split = |item: Item| {
            let parts = item.parts().filter(|_| self.objection_to(&item, &item.written).is_some());
            parts.unwrap_or_else(|| vec![item])
        };
        items.into_iter().flat_map(split).collect()
    }

    /// The first spelling that works. `failed` is one that need not be tried again.
    fn respell(&self, item: &Item, failed: Option<&Vec<u8>>) -> Option<Vec<u8>> {
        let mut spellings = spellings::of(item).into_iter().filter(|one| Some(one) != failed);
        spellings.find(|spelling| self.objection_to(item, spelling).is_none())
    }

    /// Changes the items that an objection to the whole string is about. Returns whether it could.
    fn mend(
        &self,
        objection: &Objection,
        ranges: &[Range<usize>],
        choices: &mut [Choice],
        general: &mut Vec<Change>,
    ) -> bool {
        let library_first = |choice: &Choice| match choice.item.option {
            Some(OptionId::CreateLibrary) => 0,
            Some(OptionId::EnableLinkOptions) => 1,
            _ => 2,
        };
        if !choices.is_sorted_by_key(library_first) {
            choices.sort_by_key(library_first);
            general.push(Change::Order);
            return true;
        }
        let blamed = match objection {
            Objection::Refused(error) => {
                ranges.iter().position(|at| at.contains(&error.span.start))
            }
            Objection::Misread(_) => None,
        };
        let blamed = blamed.map(|at| choices[at].item.clone());
        let omit =
            |choice: &Choice| match blamed.as_ref().and_then(|item| item.omission(self.stage)) {
                Some(omission) => {
                    blamed.as_ref().filter(|item| item.words == choice.item.words).map(|_| omission)
                }
                None => choice.item.is_idle().then_some(Omission::NoEffect),
            };
        let mut has_changed = false;
        for choice in choices.iter_mut().filter(|choice| choice.spelling.is_ok()) {
            if let Some(omission) = omit(choice) {
                (choice.spelling, has_changed) = (Err(omission), true);
            }
        }
        has_changed
    }

    /// Why one item does not work in this spelling, wherever in a string it stands.
    fn objection_to(&self, item: &Item, spelling: &[u8]) -> Option<Objection> {
        if self.is_ordinary(item, spelling) {
            return None;
        } else if item.is_mistakable() {
            return Some(Objection::Misread("it can be taken for another option".into()));
        }
        // An option after the one on trial shows up a spelling that swallows its neighbour.
        let followed = || {
            let neighbour = (self.stage != Stage::Link).then_some(OptionId::NoWarnings.name())?;
            let words = [&item.words[..], &[neighbour.into()]].concat();
            self.objection(&[spelling, neighbour.as_bytes()].join(&b' '), &words)
        };
        let objection = self.objection(spelling, &item.words).or_else(followed);
        objection.filter(|objection| !objection.depends_on_others())
    }

    /// Whether the item is a definition that no runtime minds, in a spelling that all read alike.
    fn is_ordinary(&self, item: &Item, spelling: &[u8]) -> bool {
        let (Some(sieve), Some(value)) = (&self.sieve, &item.value) else { return false };
        matches!(spelling.strip_suffix(&value[..]), Some(b"-D" | b"-D "))
            && item.option == Some(OptionId::Define)
            && spellings::is_plain_word(value)
            && sieve.is_ordinary(value)
    }

    /// Why some runtime does not read `text` as the default reading does `words`.
    fn objection(&self, text: &[u8], words: &[impl AsRef<[u8]>]) -> Option<Objection> {
        let judge = |meant: &Options<'_>, runtime: Runtime| {
            let parser = Parser::new().stage(self.stage).runtime(runtime);
            match verdict(parser, text, Some(meant)) {
                Verdict::Accepted => None,
                Verdict::Refused(error) => Some(Objection::Refused(error.diagnostics()[0].clone())),
                Verdict::Misread(found) => {
                    Some(Objection::Misread(format!("{runtime} changes the {}", found[0].subject)))
                }
            }
        };
        with_meaning(words, |meant| self.runtimes.iter().find_map(|&one| judge(meant, one)))
            .unwrap_or_else(|error| Some(Objection::Refused(error.diagnostics()[0].clone())))
    }

    fn give_up(&self, item: &Item, objection: Objection) -> NoTranslation {
        let (written, reason) = (Quoted(&item.written), objection.into_reason());
        NoTranslation(format!(
            "no spelling of {written} works, and leaving it out could change results: {reason}"
        ))
    }
}

/// The change to report if anything but single spaces stands between the items.
fn separators(text: &[u8], items: &[Item]) -> Option<Change> {
    let written: Vec<_> = items.iter().map(|item| &text[item.range.clone()]).collect();
    (written.join(&b' ') != text.trim_with(|c| c == ' ')).then_some(Change::Separators)
}

/// The string, and where each choice lies in it.
fn join(choices: &[Choice]) -> (Vec<u8>, Vec<Range<usize>>) {
    let mut text = Vec::new();
    let append = |choice: &Choice| {
        let Ok(spelling) = &choice.spelling else { return 0..0 };
        text.extend((!text.is_empty()).then_some(b' ').iter().chain(spelling));
        text.len() - spelling.len()..text.len()
    };
    let ranges = choices.iter().map(append).collect();
    (text, ranges)
}

fn finish(text: Vec<u8>, choices: Vec<Choice>, general: Vec<Change>) -> Translation {
    let change = |Choice { item: Item { written, .. }, spelling, .. }| match spelling {
        Ok(replacement) if replacement == written => None,
        Ok(replacement) => Some(Change::Respelled { written, replacement }),
        Err(reason) => Some(Change::LeftOut { written, reason }),
    };
    let changes = choices.into_iter().filter_map(change).chain(general).collect();
    Translation { text, changes, notes: Vec::new() }
}
