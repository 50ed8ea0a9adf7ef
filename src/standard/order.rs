//! Where the order of options, and not only their final values, decides what a compiler does.
//!
//! Most options can be moved past each other freely. A *barrier* is one that may undo or swallow
//! others: text that is passed through unread, an unknown option, `-Wno-error`, or a macro that
//! opens or closes a comment.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};

use super::preprocessor::{Directive, directory_identity, split_name};
use super::{Call, Compare, layout};
use crate::engine::{Attributes, Entry, canonical};

/// An entry as the tool that gets it sees it, or as this table spells it if none does.
fn spelling(entry: Entry<'_>) -> BString {
    let words =
        if entry.info.forward.is_some() { entry.forwarded_words().collect() } else { vec![] };
    let words = if words.is_empty() {
        canonical::words([entry])
    } else {
        words.into_iter().map(Vec::from).collect()
    };
    words.join(&b' ').into()
}

fn directive<'a>(entry: &Entry<'_>, spelling: &'a [u8]) -> Directive<'a> {
    let is_frontend =
        entry.info.forward.as_ref().is_some_and(|to| usize::from(to.position) == layout::FRONTEND);
    if is_frontend { Directive::of(spelling) } else { Directive::Other }
}

fn is_barrier(entry: &Entry<'_>, spelling: &[u8]) -> bool {
    match directive(entry, spelling) {
        Directive::Define(text) | Directive::Undefine(text) => {
            text.contains_str("/*")
                || text.contains_str("*/")
                || text.ends_with(b"\\")
                || text.ends_with(b"??/")
        }
        Directive::Include(_) => false,
        // The table lets any warning override `-Werror`, but only this one does.
        Directive::Other if entry.info.name == "-W" => spelling == b"-Wno-error",
        Directive::Other => entry.row.is_none() || entry.info.has(Attributes::OVERRIDES),
    }
}

pub(super) fn has_barrier(call: &Call<'_>) -> bool {
    canonical::essential(&call.parsed).into_iter().any(|entry| is_barrier(&entry, &spelling(entry)))
}

/// Each option with the number of barriers before it, sorted. Two sets of options with equal final
/// values mean the same if this is equal too. It is empty if there is no barrier.
pub(super) fn normal_form(call: &Call<'_>, compare: Compare) -> Vec<(usize, BString)> {
    let (mut barriers, mut may_be_swallowed, mut form) = (0, false, Vec::new());
    for entry in canonical::essential(&call.parsed) {
        let text = spelling(entry);
        let identity = match (directive(&entry, &text), compare) {
            (Directive::Other, _) => text.clone(),
            (_, Compare::WithoutPreprocessor) => continue,
            (Directive::Include(path), _) => [b"-I", &directory_identity(path)[..]].concat().into(),
            (Directive::Define(_) | Directive::Undefine(_), _) => explicit(text.clone()),
        };
        form.push((barriers, identity));
        // What is passed through unread may take the next argument for its value.
        let is_barrier = is_barrier(&entry, &text);
        barriers += usize::from(is_barrier || may_be_swallowed);
        may_be_swallowed = is_barrier && entry.info.name != "-W";
    }
    form.retain(|_| barriers > 0);
    form.sort();
    form.dedup();
    form
}

/// The options in the order that counts, for showing a difference in it.
pub(super) fn as_written(call: &Call<'_>) -> Vec<BString> {
    canonical::words(canonical::essential(&call.parsed)).into_iter().map(BString::from).collect()
}

/// A `-D` with the value that it has when none is given.
fn explicit(mut argument: BString) -> BString {
    if argument.starts_with(b"-D") && !argument.contains(&b'=') {
        argument.extend(b"=1");
    }
    argument
}

/// For each macro, the arguments that define or remove it, in order and without repeats.
pub(super) fn histories(call: &Call<'_>) -> BTreeMap<String, Vec<BString>> {
    let mut histories = BTreeMap::<_, Vec<_>>::new();
    for argument in call.frontend_items().iter().map(|item| explicit(item.into())) {
        if let Directive::Define(text) | Directive::Undefine(text) = Directive::of(&argument) {
            histories.entry(split_name(text).0.to_owned()).or_default().push(argument.clone());
        }
    }
    histories.values_mut().for_each(Vec::dedup);
    histories
}

/// Whether a step of a history can be an error in itself, and not only earn a warning.
pub(super) fn may_be_malformed(step: &[u8]) -> bool {
    let (name, rest) = split_name(&step[2..]);
    name == "defined" || !matches!(rest, [] | [b'=', ..]) || rest.contains(&b'#')
}
