//! The main job: read OpenCL options and show the result.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use clopts::engine::{Diagnostics, Escaped};
use clopts::{Error, Layer, Options, Parser};

use crate::args::Dump;
use crate::common::terminal::{self, shell_word};
use crate::output::Output;
use crate::summary::Summary;
use crate::toolchain::{Plan, Platform};
use crate::{input, json, lines, view};

/// Everything but the options themselves that decides how they are read.
struct Context {
    parser: Parser,
    layers: Result<Vec<Layer>, Error>,
    platform: Platform,
}

impl Context {
    /// Reads one string, or several words.
    fn read<'a>(
        &'a self,
        words: Result<&'a [&'a str], Diagnostics>,
    ) -> Result<Accepted<'a>, Error> {
        let layers = self.layers.as_ref().map_err(Clone::clone)?;
        let options = match words.map_err(|diagnostics| self.parser.refuse(diagnostics))? {
            [text] => self.parser.parse_layers(text, layers),
            words => self.parser.parse_words_and_layers(words, layers),
        }?;
        Ok(Accepted { plan: self.platform.plan(&options)?, options })
    }
}

struct Accepted<'a> {
    options: Options<'a>,
    plan: Plan<'a>,
}

pub fn run(args: &Dump, out: &mut Output) -> Result<bool> {
    let context = Context {
        parser: args.reading.parser(),
        layers: if args.env { Layer::from_environment(args.reading.stage) } else { Ok(vec![]) },
        platform: Platform::new(args)?,
    };
    if let Some(path) = &args.source.lines {
        return run_lines(&context, path, args.json, out);
    }
    let words = input::read(&args.source.words, args.source.file.as_deref())?;
    let words = input::borrow(&words);
    let result = context.read(words.as_deref().map_err(Clone::clone));
    if args.json {
        report(&result, None, out)?;
        return Ok(result.is_ok());
    }
    let error = match result {
        Ok(accepted) => match print(&accepted, args, out)? {
            Ok(()) => return Ok(true),
            Err(error) => error,
        },
        Err(error) => error,
    };
    terminal::report(&format!("{error:#}\n\nrefused with OpenCL error {}", error.cl_error()));
    Ok(false)
}

fn run_lines(context: &Context, path: &Path, as_json: bool, out: &mut Output) -> Result<bool> {
    let mut summary = Summary::new();
    lines::for_each(path, |number, line| {
        let words = line.map(|line| [line]);
        let result = context.read(words.as_ref().map(|line| &line[..]).map_err(Clone::clone));
        summary.add(number, result.as_ref().map(|accepted| &accepted.options));
        if as_json {
            report(&result, Some(number), out)?;
        }
        Ok(())
    })?;
    if !as_json {
        summary.print(out)?;
    }
    Ok(summary.is_clean())
}

fn report(
    result: &Result<Accepted<'_>, Error>,
    line: Option<u64>,
    out: &mut Output,
) -> io::Result<()> {
    let (first, mut second) = match result {
        Ok(Accepted { options, plan }) => (Some(json::Acceptance::new(options)), plan.to_json()),
        Err(error) => (None, json::refusal(error)),
    };
    if let Some(line) = line {
        second["line"] = line.into();
    }
    out.json(&json::Joined { first, second })
}

/// Prints what the flags ask for. The inner error is that no canonical form exists.
fn print(accepted: &Accepted<'_>, args: &Dump, out: &mut Output) -> io::Result<Result<(), Error>> {
    let Accepted { options, plan } = accepted;
    view::warn(&options.warnings());
    let line = match args.bucket.map(|bucket| options.bucket(bucket).map(String::from)) {
        Some(mut words) if args.null => {
            return words.try_for_each(|word| write!(out, "{word}\0")).map(Ok);
        }
        Some(words) => {
            Ok(words.map(|word| shell_word(&word).into_owned()).collect::<Vec<_>>().join(" "))
        }
        None if args.canonical => options.canonical(),
        None if args.key => options.key().map(|key| key.to_string()),
        None => return view::show(options, plan, out).map(Ok),
    };
    match line {
        // A program needs the exact text; a terminal must not be given it.
        Ok(line) if out.is_terminal => writeln!(out, "{}", Escaped(&line)).map(Ok),
        Ok(line) => writeln!(out, "{line}").map(Ok),
        Err(error) => Ok(Err(error)),
    }
}
