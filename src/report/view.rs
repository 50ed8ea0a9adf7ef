//! A result as a person reads it.

use std::io::{self, Write};

use crate::engine::{Diagnostics, Escaped, Origin, Setting, Span};
use crate::{Bucket, Difference, DumpFlags, OptionId, Options, Value};

use super::output::{Output, columns};
use super::terminal::{self, show_words};

pub fn warn(warnings: &Diagnostics) {
    if !warnings.is_empty() {
        terminal::report(&format!("{warnings:#}\n"));
    }
}

pub fn show(options: &Options<'_>, out: &mut Output) -> io::Result<()> {
    if let Some(help) = options.help() {
        return write!(out, "{help}");
    }
    show_settings(options.settings(), |span| options.layer_name(span), out)?;
    let language = Some(options.language()).filter(|&language| language != options.cl_std());
    out.list("language", language.map(|language| format!("{language}, this runtime's default")))?;
    let kept = DumpFlags::all().iter().zip(OptionId::DumpFlags.info().kind.choices());
    let kept: Vec<_> =
        kept.filter(|(bit, _)| options.dumps(*bit)).map(|(_, bit)| bit.name).collect();
    out.list("dumps", (!kept.is_empty()).then(|| kept.join(", ")))?;
    for &bucket in Bucket::ALL {
        let words = show_words(options.bucket(bucket).map(Vec::from));
        out.list(bucket.name(), (!words.is_empty()).then_some(words))?;
    }
    let canonical = options.canonical_bytes().ok().filter(|text| !text.is_empty());
    out.list("canonical", canonical.as_deref().map(Escaped))?;
    out.list("key", options.key())
}

/// One difference in a line, with `verb` between its sides.
pub fn difference(difference: &Difference, verb: &str) -> String {
    let [left, right] = [&difference.left, &difference.right].map(|side| {
        let quoted: Vec<_> = side.iter().map(|text| format!("`{}`", Escaped(text))).collect();
        if quoted.is_empty() { "nothing".into() } else { quoted.join(" ") }
    });
    format!("{}: {left} {verb} {right}", difference.subject)
}

/// One line for each setting that was given or implied, with the reason.
pub fn show_settings<'a>(
    settings: impl Iterator<Item = Setting<'a>>,
    layer_name: impl Fn(Span) -> Option<&'a str>,
    out: &mut Output,
) -> io::Result<()> {
    let settings: Vec<_> = settings.collect();
    let is_off = |name| {
        settings.iter().any(|s| s.option.name == name && s.value == Some(Value::Bool(false)))
    };
    let row = |Setting { option, value, origin, alias }: Setting<'_>| {
        let reason = match origin {
            Origin::Default => return None,
            Origin::Given(span) => {
                let through = alias.map(|alias| format!(" through {}", alias.name));
                let place = layer_name(span).map(|name| format!(" in {name}"));
                format!("given{}{}", through.unwrap_or_default(), place.unwrap_or_default())
            }
            Origin::Implied(cause) => format!(
                "implied by {}",
                cause.negated.filter(|_| is_off(cause.name)).unwrap_or(cause.name)
            ),
        };
        Some([option.name.into(), Escaped(&value?.describe()).to_string(), reason])
    };
    let rows: Vec<_> = settings.iter().cloned().filter_map(row).collect();
    if rows.is_empty() {
        out.field("settings", "all at their defaults")
    } else {
        out.list("settings", columns(&rows))
    }
}
