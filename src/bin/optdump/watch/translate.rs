//! `optdump translate`: respells an option string so that a given runtime reads it as it was meant.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clopts::Stage;
use clopts::engine::Escaped;
use clopts::portability::{Change, NoTranslation, Runtime, Translation, Translator};
use clopts::report::json;
use serde_json::{Value as Json, json};

use crate::args::one_of;
use crate::input;
use clopts::report::output::Output;
use clopts::report::terminal::{self, RED};

#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub struct Translate {
    /// The string, as the application passes it
    #[arg(value_name = "STRING", required_unless_present = "file", conflicts_with = "file")]
    string: Option<OsString>,
    /// Read the string from a file, or from standard input for -
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// The runtime that will get the string
    #[arg(long, value_name = "RUNTIME")]
    to: Runtime,
    /// Take this runtime's reading as what was meant
    #[arg(long, value_name = "RUNTIME")]
    from: Option<Runtime>,
    /// The OpenCL call that gets the string
    #[arg(long, default_value_t, value_parser = one_of(Stage::ALL))]
    stage: Stage,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Translate) -> Result<ExitCode> {
    let text = input::read(args.string.as_slice(), args.file.as_deref())??.remove(0);
    let translator = Translator::new().stage(args.stage);
    let translator = args.from.map_or(translator, |from| translator.written_for(from));
    let outcome = translator.translate(text, args.to);
    let mut out = Output::new();
    match &outcome {
        _ if args.json => out.json(&to_json(&outcome))?,
        Ok(translation) => {
            translation
                .changes
                .iter()
                .for_each(|change| terminal::report(&format!("changed: {change}")));
            translation.notes.iter().for_each(|note| terminal::report(&format!("note: {note}")));
            out.exact(&translation.text, b'\n')?;
        }
        Err(reason) => {
            terminal::report(&format!(
                "{RED}error{RED:#}: no translation for {}: {reason}",
                args.to
            ));
        }
    }
    out.finish()?;
    Ok(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn to_json(outcome: &Result<Translation, NoTranslation>) -> Json {
    let translation = match outcome {
        Ok(translation) => translation,
        Err(reason) => return json!({"ok": false, "reason": reason.to_string()}),
    };
    json!({
        "ok": true,
        "translation": json::text(&translation.text),
        "left_out": left_out(translation).map(json::text).collect::<Json>(),
        "changes": translation.changes.iter().map(Change::to_string).collect::<Json>(),
        "notes": translation.notes,
    })
}

/// A translation as lines for `optdump check`. Empty if there is no translation, because the
/// verdict that `check` prints already gives the reason.
pub fn summary(outcome: &Result<Translation, NoTranslation>) -> Vec<String> {
    let Ok(translation) = outcome else { return vec![] };
    let text = match &*translation.text {
        [] => "translation: no options".into(),
        text => format!("translation: {}", Escaped(text)),
    };
    let left_out: Vec<_> = left_out(translation).collect();
    let left_out =
        (!left_out.is_empty()).then(|| format!("leaves out: {}", Escaped(&left_out.join(&b' '))));
    [text].into_iter().chain(left_out).collect()
}

fn left_out(translation: &Translation) -> impl Iterator<Item = &[u8]> {
    translation.changes.iter().filter_map(|change| match change {
        Change::LeftOut { written, .. } => Some(&written[..]),
        _ => None,
    })
}
