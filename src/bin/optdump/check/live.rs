//! `check --live`: what the installed devices really do with a string.

use anyhow::Result;
use clopts::live::{self, Answer, Compiler, DeviceInfo, Disagreement, Installed, Mismatch};
use clopts::portability::Runtime;
use clopts::{Parser, Stage};

use crate::live::worker;

pub struct Device {
    pub number: usize,
    /// The profile that ought to predict it.
    pub profile: Option<Runtime>,
    installed: Installed,
}

/// What one device did.
pub struct Row<'a> {
    pub device: &'a Device,
    /// An error means that the call could not be made.
    pub answer: Result<Answer, live::Error>,
    /// Where the compiler's input was not what was meant.
    pub mismatches: Vec<Mismatch>,
    /// Where the profile's prediction was wrong.
    pub wrong: Option<Disagreement>,
}

/// Every installed device, each with its profile among `named` if it has one there.
pub fn open_all(named: &[Runtime]) -> Result<Vec<Device>> {
    let launcher = worker::launcher(worker::TIME_LIMIT)?;
    let open = |(number, info): (usize, DeviceInfo)| {
        let profile = info.closest_of(named).or_else(|| info.runtime());
        Ok(Device { number, profile, installed: launcher.open(number, info)? })
    };
    launcher.devices()?.into_iter().enumerate().map(open).collect()
}

impl Device {
    pub fn info(&self) -> &DeviceInfo {
        self.installed.info()
    }

    pub fn ask(&self, text: &[u8], stage: Stage, meaning_from: Option<Runtime>) -> Row<'_> {
        let failed =
            |error| Row { device: self, answer: Err(error), mismatches: vec![], wrong: None };
        self.try_asking(text, stage, meaning_from).unwrap_or_else(failed)
    }

    fn try_asking(
        &self,
        text: &[u8],
        stage: Stage,
        meaning_from: Option<Runtime>,
    ) -> Result<Row<'_>, live::Error> {
        let answer = live::build(&self.installed, stage, text)?;
        let parser = Parser::new().stage(stage);
        let meant =
            meaning_from.map_or(parser, |runtime| parser.runtime(runtime)).parse_bytes(text);
        let mismatches = match meant.ok().filter(|_| answer.is_success()) {
            Some(meant) => live::mismatches(&self.installed, text, &meant, None)?,
            None => None,
        };
        let wrong = match self.profile {
            Some(profile) => live::disagreement(&self.installed, profile, stage, text, &answer)?,
            None => None,
        };
        Ok(Row {
            device: self,
            answer: Ok(answer),
            mismatches: mismatches.unwrap_or_default(),
            wrong,
        })
    }
}

impl Row<'_> {
    pub fn is_as_meant(&self) -> bool {
        self.answer.as_ref().is_ok_and(Answer::is_success) && self.mismatches.is_empty()
    }
}
