//! The main job: read OpenCL options and show the result.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use clopts::engine::Diagnostics;
use clopts::report::accepted::Writer;
use clopts::{Error, Layer, Options, Parser};

use crate::args::Dump;
use crate::common::terminal::{self, shell_bytes};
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
        words: Result<&'a [&'a [u8]], Diagnostics>,
    ) -> Result<Accepted<'a>, Error> {
        let layers = self.layers.as_ref().map_err(Clone::clone)?;
        let options = match words.map_err(|diagnostics| self.parser.refuse(diagnostics))? {
            [text] => self.parser.parse_byte_layers(text, layers),
            words => self.parser.parse_byte_words(words, layers),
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
        report(&result, None, &mut Writer::default(), out)?;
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
    let (mut summary, mut writer) = (Summary::new(), Writer::default());
    lines::for_each(path, |number, line| {
        let words = line.map(|line| [line]);
        let result = context.read(words.as_ref().map(|line| &line[..]).map_err(Clone::clone));
        summary.add(number, result.as_ref().map(|accepted| &accepted.options));
        if as_json {
            report(&result, Some(number), &mut writer, out)?;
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
    writer: &mut Writer,
    out: &mut Output,
) -> io::Result<()> {
    match result {
        Ok(Accepted { options, plan }) => {
            out.write_all(writer.options(options, &plan.to_json(), line))
        }
        Err(error) => {
            let mut refusal = json::refusal(error);
            line.into_iter().for_each(|line| refusal["line"] = line.into());
            out.json(&refusal)
        }
    }
}

/// Prints what the flags ask for. The inner error is that no canonical form exists.
fn print(accepted: &Accepted<'_>, args: &Dump, out: &mut Output) -> io::Result<Result<(), Error>> {
    let Accepted { options, plan } = accepted;
    view::warn(&options.warnings());
    let (parts, end) = match args.bucket.map(|bucket| options.bucket(bucket).map(Vec::from)) {
        Some(words) if args.null => (Ok(words.collect()), b'\0'),
        Some(words) => {
            let quoted: Vec<_> = words.map(|word| shell_bytes(&word).into_owned()).collect();
            (Ok(vec![quoted.join(&b' ')]), b'\n')
        }
        None if args.canonical => (options.canonical_bytes().map(|text| vec![text]), b'\n'),
        None if args.key => (options.key().map(|key| vec![key.to_string().into()]), b'\n'),
        None => {
            view::show(options, out)?;
            return if options.help().is_some() { Ok(()) } else { plan.show(out) }.map(Ok);
        }
    };
    match parts {
        Ok(parts) => parts.iter().try_for_each(|part: &Vec<u8>| out.exact(part, end)).map(Ok),
        Err(error) => Ok(Err(error)),
    }
}
