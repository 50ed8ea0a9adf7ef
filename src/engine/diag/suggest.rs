//! Guesses what the author of a wrong word meant.

use std::cmp::Reverse;

use super::escape::{Quoted, is_invisible};
use crate::engine::lex::dialect::Dialect;
use crate::engine::lex::quoting::is_blank;
use crate::engine::table::Table;
use crate::engine::table::names::Found;
use crate::engine::table::row::{Attributes, Kind, OptionInfo, Visibility};

/// Longer words are no misspelling of anything, and comparing them would be slow.
const MAX_COMPARED: usize = 100;

pub(crate) fn did_you_mean(text: &str) -> String {
    format!("did you mean {}?", Quoted(text))
}

impl Table {
    /// A hint at the option that was meant by a word that names none.
    pub fn suggest(&self, word: &str) -> Option<String> {
        for_unknown(self, &Dialect::DEFAULT, word.as_bytes())
    }
}

/// The hint for a word that starts with a dash but names nothing.
pub(crate) fn for_unknown(table: &Table, dialect: &Dialect, word: &[u8]) -> Option<String> {
    if word.iter().any(|&byte| is_blank(byte) && byte != b' ') {
        return Some(SPACES_ONLY.into());
    }
    let word = comparable(word)?;
    pasted(word).or_else(|| missing_space(table, dialect, word)).or_else(|| {
        let (name, value) = word.split_at(word.find('=').unwrap_or(word.len()));
        let offered = table.rows().filter(|&row| dialect.has(table, row));
        let mut names = Vec::with_capacity(2 * table.options.len());
        offered
            .map(|row| table.option(row))
            .filter(|info| info.visibility != Visibility::Internal)
            .for_each(|info| info.spellings().for_each(|name| names.push(name)));
        Some(did_you_mean(&format!("{}{value}", nearest(name, names.iter().copied())?)))
    })
}

const SPACES_ONLY: &str = "a tab or line break does not separate options here; use a space";

/// The hint for a word with no dash, where the word alone shows what is wrong.
pub(crate) fn for_stray(table: &Table, dialect: &Dialect, word: &[u8]) -> Option<String> {
    match word {
        [first, ..] if is_blank(*first) && *first != b' ' => Some(SPACES_ONLY.into()),
        [b'"' | b'\'', b'-', ..] => Some("an option cannot start with a quote here".into()),
        b"\\" => Some("a line needs no backslash to continue; remove it".into()),
        _ => {
            let word = comparable(word)?;
            let is_option = retyped(word).trim_start_matches('"').starts_with('-');
            pasted(word).filter(|_| is_option).or_else(|| {
                let dashed = format!("-{word}");
                (word.len() > 2 && is_whole_option(table, dialect, &dashed))
                    .then(|| did_you_mean(&dashed))
            })
        }
    }
}

fn comparable(word: &[u8]) -> Option<&str> {
    str::from_utf8(word).ok().filter(|word| word.len() <= MAX_COMPARED)
}

/// The hint for a value that is not among the choices.
pub(crate) fn for_value(info: &OptionInfo, internal: bool, text: &[u8]) -> Option<String> {
    let choices = info.kind.choices().iter().filter(|choice| internal || !choice.internal);
    let names = choices.map(|choice| choice.name);
    let text = retyped(comparable(text)?).trim_start_matches('=').replace('"', "");
    match info.kind {
        Kind::Choice(_) => {
            let joined =
                |name: &&str| text.strip_prefix(name).is_some_and(|rest| rest.starts_with('-'));
            if let Some(name) = names.clone().find(joined) {
                return Some(format!(
                    "{}{}{name} {}",
                    info.name,
                    info.separator(),
                    &text[name.len()..]
                ));
            }
            let completes = |name: &&str| text.len() > 1 && name.ends_with(&text);
            let name = names.clone().find(completes).or_else(|| nearest(&text, names))?;
            Some(format!("{}{}{name}", info.name, info.separator()))
        }
        Kind::Toggles { .. } => {
            let sign = if text.starts_with('-') { '-' } else { '+' };
            let name = nearest(text.trim_start_matches(['+', '-']), names.chain(["all"]))?;
            Some(format!("{sign}{name}"))
        }
        _ => None,
    }
}

/// What a keyboard would have produced in place of a web page's typography.
fn retyped(text: &str) -> String {
    let retype = |character| match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{ff0d}' => Some('-'),
        '“' | '”' | '„' | '‘' | '’' => Some('"'),
        _ if is_invisible(character) => character.is_whitespace().then_some(' '),
        _ => Some(character),
    };
    text.chars().filter_map(retype).collect()
}

fn pasted(word: &str) -> Option<String> {
    let retyped = retyped(word);
    let cause = "it holds a dash, quote or space pasted from formatted text";
    (retyped != word).then(|| format!("{cause}; {}", did_you_mean(&retyped)))
}

/// Whether `word` is an exact name, with nothing after it but perhaps `=VALUE`.
fn is_whole_option(table: &Table, dialect: &Dialect, word: &str) -> bool {
    matches!(dialect.find(table, word.as_bytes()), Found::Name { length, equals, .. } if equals || usize::from(length) == word.len())
}

fn missing_space(table: &Table, dialect: &Dialect, word: &str) -> Option<String> {
    let is_public = |word: &str| {
        let row = dialect.find(table, word.as_bytes()).row();
        row.map(|row| table.option(row)).filter(|info| !info.has(Attributes::INTERNAL))
    };
    (2..word.len()).filter_map(|at| word.split_at_checked(at)).find_map(|(first, second)| {
        if !is_whole_option(table, dialect, first) {
            return None;
        }
        let info = is_public(first)?;
        let two_options = matches!(info.kind, Kind::Flag) && is_public(second).is_some();
        let choices = info.kind.choices();
        let name_and_value =
            info.has(Attributes::SPACE) && choices.iter().any(|c| c.name == second);
        (two_options || name_and_value).then(|| did_you_mean(&format!("{first} {second}")))
    })
}

/// How often each letter occurs. A letter's two cases are counted together.
fn letters_of(text: &str) -> [u8; 32] {
    let mut counts = [0_u8; 32];
    for letter in text.chars() {
        let count = &mut counts[letter as usize % 32];
        *count = count.saturating_add(1);
    }
    counts
}

/// A lower bound on the edit distance, since each letter that one side has too many of takes an
/// edit. It rules out most candidates at a small part of the cost of the distance itself.
fn fewest_edits(one: [u8; 32], other: [u8; 32]) -> usize {
    let surplus = |a: [u8; 32], b: [u8; 32]| -> u16 {
        a.into_iter().zip(b).map(|(a, b)| u16::from(a.saturating_sub(b))).sum()
    };
    surplus(one, other).max(surplus(other, one)).into()
}

/// The candidate that is `word` with a prefix, or that is the fewest edits from `word`, or else
/// the shortest that continues it. Letter case and leading dashes do not count.
pub(crate) fn nearest<'c>(
    word: &str,
    candidates: impl Iterator<Item = &'c str> + Clone,
) -> Option<&'c str> {
    let word = word.trim_start_matches('-').to_ascii_lowercase();
    let limit = (word.len() / 4).clamp(usize::from(word.len() > 2), 4);
    let lacks_prefix =
        |name: &&str| name.strip_suffix(&word).is_some_and(|start| start.ends_with('-'));
    if let Some(name) = candidates
        .clone()
        .filter(|_| word.len() > 3)
        .filter(lacks_prefix)
        .min_by_key(|name| name.len())
    {
        return Some(name);
    }
    let bare = |candidate: &str| candidate.trim_start_matches('-').to_ascii_lowercase();
    let letters = letters_of(&word);
    let scored = |candidate: &'c str| {
        let name = candidate.trim_start_matches('-');
        if name.len().abs_diff(word.len()) > limit
            || fewest_edits(letters, letters_of(name)) > limit
        {
            return None;
        }
        let name = bare(name);
        let distance = Some(strsim::osa_distance(&word, &name)).filter(|&edits| edits <= limit)?;
        // Of two that are equally near, the one that starts alike is: 2.1 is nearer 2.0 than 1.1.
        let shared = word.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
        Some(((distance, Reverse(shared)), candidate))
    };
    let closest = candidates.clone().filter_map(scored).min_by_key(|&(score, _)| score);
    let continues = |candidate: &&str| word.len() > 2 && bare(candidate).starts_with(&word);
    let shortest = || candidates.filter(continues).min_by_key(|name| name.len());
    closest.map(|(_, candidate)| candidate).or_else(shortest)
}
