//! Searches for a spelling that every chosen runtime reads alike.
//!
//! Nothing here knows any runtime's rules: it tries spellings, and the profiles judge them.

use std::collections::HashSet;

use super::Runtime;
use super::check::{Verdict, verdict};
use crate::engine::entries::Entry;
use crate::engine::escape::Quoted;
use crate::engine::{Action, Effect, Kind, Literal, Value, write};
use crate::opencl::preprocessor::{directory_identity, split_name};
use crate::{OptionId, Options, Parser, Stage, TABLE};

pub(super) fn rewrite(meant: &Options<'_>, runtimes: &[Runtime]) -> Result<String, String> {
    let search = Search { stage: meant.stage(), runtimes };
    let mut entries = meant.parsed().essential(meant.legal_rows());
    // Only a macro's last definition counts, and an earlier one can make -Werror fail.
    let mut defined = HashSet::new();
    entries.reverse();
    entries.retain(|entry| macro_name(entry).is_none_or(|name| defined.insert(name)));
    let words = entries
        .into_iter()
        .rev()
        .map(|entry| search.spell(entry))
        .collect::<Result<Vec<_>, _>>()?;
    let text = words.join(" ");
    search.objection(&text, meant).map_or(Ok(text), Err)
}

fn macro_name(entry: &Entry<'_>) -> Option<String> {
    match (&entry.info.kind, &entry.value) {
        (Kind::Macro, Some(Value::Text(definition))) => Some(split_name(definition).0.into()),
        _ => None,
    }
}

struct Search<'a> {
    stage: Stage,
    runtimes: &'a [Runtime],
}

impl Search<'_> {
    /// Why some runtime does not read `text` as `meant`.
    fn objection(&self, text: &str, meant: &Options<'_>) -> Option<String> {
        let parser = Parser::new().stage(self.stage);
        self.runtimes.iter().find_map(|&runtime| {
            match verdict(parser.runtime(runtime), text, Some(meant)) {
                Verdict::Accepted => None,
                Verdict::Refused(error) => Some(error.diagnostics()[0].to_string()),
                Verdict::Misread(found) => {
                    Some(format!("{runtime} changes the {}", found[0].subject))
                }
            }
        })
    }

    /// The first spelling of one option that works on its own.
    fn spell(&self, entry: Entry<'_>) -> Result<String, String> {
        let mut canonical = String::new();
        let is_expressible = write::push_entry(&mut canonical, entry.clone()).is_ok();
        let others = other_spellings(&entry);
        if others.is_empty() && is_expressible {
            return Ok(canonical);
        }
        // An option after the one on trial shows up a spelling that swallows its neighbour.
        let neighbour =
            if self.stage == Stage::Link { None } else { Some(OptionId::NoWarnings.name()) };
        let mut words = write::words([entry.clone()]);
        let written = words.join(" ");
        words.extend(neighbour.map(String::from));
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let meant = Parser::new()
            .parse_words(&words)
            .map_err(|error| error.diagnostics()[0].to_string())?;
        let candidates: Vec<_> =
            is_expressible.then(|| canonical.clone()).into_iter().chain(others).collect();
        let working_on = |runtimes: &[Runtime]| {
            let search = Search { stage: self.stage, runtimes };
            let trial = |candidate| format!("{candidate} {}", neighbour.unwrap_or_default());
            candidates
                .iter()
                .find(|&candidate| search.objection(&trial(candidate), &meant).is_none())
        };
        if let Some(found) = working_on(self.runtimes) {
            return Ok(found.clone());
        }
        // Whether a setting is taken can depend on the others, so the whole string decides that.
        let is_standard_text =
            matches!(entry.value, Some(Value::Text(_))) && entry.info.owner.is_none();
        if is_expressible && !is_standard_text {
            return Ok(canonical);
        }
        let hopeless: Vec<_> =
            self.runtimes.iter().copied().filter(|&one| working_on(&[one]).is_none()).collect();
        let blamed = if hopeless.is_empty() { self.runtimes } else { &hopeless };
        let names: Vec<_> = blamed.iter().map(Runtime::to_string).collect();
        Err(format!("no spelling of {} keeps its value on {}", Quoted(&written), names.join(", ")))
    }
}

/// What to try after the canonical spelling, the most widely understood first.
fn other_spellings(entry: &Entry<'_>) -> Vec<String> {
    let (name, separator) = (entry.info.name, entry.info.separator());
    let text = match &entry.value {
        Some(Value::Text(text)) => text,
        Some(value) => return aliases_for(entry, value),
        None => return vec![],
    };
    if name == OptionId::FrontendArg.name() {
        // It may be a standard option that did not need passing through.
        return vec![text.to_string()];
    }
    if !text.contains(['"', '\'', '\\']) && !text.contains(char::is_whitespace) {
        return vec![];
    }
    let mut values = vec![text.to_string()];
    if matches!(entry.info.kind, Kind::Path) {
        values.extend([text.trim_end_matches('\\').into(), directory_identity(text)]);
    }
    let quotings = |value: &String| {
        let escaped = value.replace('\\', r"\\").replace('"', "\\\"");
        [value.clone(), format!("\"{value}\""), format!("'{value}'"), format!("\"{escaped}\"")]
    };
    values.iter().flat_map(quotings).map(|value| format!("{name}{separator}{value}")).collect()
}

/// The aliases that do exactly what giving the option this value does.
fn aliases_for(entry: &Entry<'_>, value: &Value<'_>) -> Vec<String> {
    let is_equivalent = |effects: &[Effect]| match effects {
        [only] if TABLE.option(only.target).name == entry.info.name => match only.action {
            Action::Set(n) => Value::of_literal(&entry.info.kind, Literal::Number(n)) == *value,
            _ => false,
        },
        _ => false,
    };
    let aliases = TABLE.index.aliases.iter().map(|row| TABLE.option(row));
    aliases.filter(|alias| is_equivalent(alias.effects)).map(|alias| alias.name.into()).collect()
}
