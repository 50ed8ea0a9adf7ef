//! `optdump devices`: lists the installed OpenCL devices with the languages and options that each
//! accepts, or prints the device file of one.

use std::io::Write;

use anyhow::{Result, anyhow};
use clopts::OptionId;
use clopts::engine::Escaped;
use clopts::live::learn::{Survey, survey};
use clopts::live::{self, DeviceInfo};
use serde_json::{Value as Json, json};

use super::worker;
use crate::output::Output;

/// A vendor with more options than this is summed up in a count.
const LISTED_OPTIONS: usize = 16;

#[derive(clap::Args)]
pub struct Devices {
    /// Print the file of the device with this number, for --device-info and cl_offline_compiler
    #[arg(value_name = "N")]
    number: Option<usize>,
    /// Print the list as JSON
    #[arg(long, conflicts_with = "number")]
    json: bool,
}

pub fn run(args: &Devices, out: &mut Output) -> Result<()> {
    let launcher = worker::launcher(worker::TIME_LIMIT)?;
    let devices = launcher.devices()?;
    if let Some(number) = args.number {
        return Ok(out.write_all(pick(&devices, number)?.device_file().as_bytes())?);
    }
    let mut objects = Vec::new();
    for (number, info) in devices.iter().enumerate() {
        let found =
            launcher.open(number, info.clone()).and_then(|one| survey(&one, worker::jobs()));
        if args.json {
            objects.push(to_json(number, info, &found));
        } else {
            write!(out, "{}", if number == 0 { "" } else { "\n" })?;
            show(number, info, &found, out)?;
            out.flush()?;
        }
    }
    if args.json {
        out.json(&objects)?;
    }
    Ok(())
}

pub fn pick(devices: &[DeviceInfo], number: usize) -> Result<&DeviceInfo> {
    let last = devices.len() - 1;
    devices.get(number).ok_or_else(|| anyhow!("there is no device {number}; the last is {last}"))
}

fn show(
    number: usize,
    info: &DeviceInfo,
    found: &Result<Survey, live::Error>,
    out: &mut Output,
) -> Result<()> {
    out.field(&format!("device {number}"), Escaped(&info.name))?;
    out.field("platform", Escaped(&info.platform))?;
    out.field("driver", Escaped(&info.driver))?;
    let learn = format!("`optdump learn {number} --output FILE.ron` measures this one");
    out.field(
        "profile",
        match info.runtime() {
            Some(runtime) if runtime.covers(&info.driver) => runtime.to_string(),
            Some(runtime) => {
                format!("{runtime}, but that is of release {}; {learn}", runtime.version())
            }
            None => format!("none; {learn}"),
        },
    )?;
    let survey = match found {
        Ok(survey) => survey,
        Err(error) => {
            out.field("languages", format_args!("{}, by its own list", info.languages.join(", ")))?;
            return Ok(out.field("cannot ask", error)?);
        }
    };
    let built: Vec<_> = survey.languages.iter().map(ToString::to_string).collect();
    let unbuilt: Vec<_> =
        info.languages.iter().filter(|one| !built.contains(one)).cloned().collect();
    let unbuilt = (!unbuilt.is_empty())
        .then(|| format!("; it lists {} too, but refuses that -cl-std", unbuilt.join(", ")));
    out.field("languages", built.join(", ") + &unbuilt.unwrap_or_default())?;

    let mut lines = vec![match names(&survey.refused).join(" ") {
        list if list.is_empty() => "every standard option".into(),
        list => format!("the standard's, except {list}"),
    }];
    for group in survey.others.chunk_by(|a, b| a.info().owner == b.info().owner) {
        let owner = group[0].info().owner.unwrap_or_default();
        lines.push(match group.len() {
            ..=LISTED_OPTIONS => format!("{owner}'s {}", names(group).join(" ")),
            count => format!("{count} of {owner}'s"),
        });
    }
    Ok(out.list("options", lines)?)
}

fn names(options: &[OptionId]) -> Vec<&'static str> {
    options.iter().map(|option| option.name()).collect()
}

fn to_json(number: usize, info: &DeviceInfo, found: &Result<Survey, live::Error>) -> Json {
    let survey = found.as_ref().ok();
    json!({
        "device": number,
        "name": info.name,
        "platform": info.platform,
        "driver": info.driver,
        "profile": info.runtime().map(|runtime| runtime.to_string()),
        "profile_covers_driver": info.runtime().is_some_and(|runtime| runtime.covers(&info.driver)),
        "listed_languages": info.languages,
        "languages": survey.map(|found| found.languages.iter().map(ToString::to_string).collect::<Json>()),
        "refused_standard_options": survey.map(|found| names(&found.refused)),
        "other_options": survey.map(|found| names(&found.others)),
        "error": found.as_ref().err().map(ToString::to_string),
    })
}
