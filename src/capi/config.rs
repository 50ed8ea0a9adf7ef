//! `clopts_config`, and the parse that it describes.

use std::ffi::{c_char, c_int};
use std::ptr;

use super::outcome::{CL_INVALID_VALUE, Outcome};
use crate::engine::Diagnostics;
use crate::engine::input::Input;
use crate::{Error, Layer, Options, Owners, Parser, Stage, Unknown};

const INTERNAL: u32 = 1;
const ENVIRONMENT: u32 = 2;

/// By their numbers in the header, which must not follow the order of a table.
const STAGES: [Stage; 3] = [Stage::Build, Stage::Compile, Stage::Link];
const POLICIES: [Unknown; 3] = [Unknown::Refuse, Unknown::Warn, Unknown::HandBack];
const OWNERS: [Owners; 6] = [
    Owners::AMD,
    Owners::NVIDIA,
    Owners::INTEL_CPU,
    Owners::INTEL_GPU,
    Owners::ARM,
    Owners::QUALCOMM,
];

/// `clopts_layer`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct RawLayer {
    pub name: *const c_char,
    pub options: *const c_char,
}

#[repr(C)]
pub(super) struct Config {
    stage: c_int,
    unknown: c_int,
    flags: u32,
    excluded_owners: u32,
    pub runtime: *const c_char,
    pub layers: *const RawLayer,
    pub layer_count: usize,
}

impl Config {
    pub(super) const DEFAULT: Self = Self {
        stage: 0,
        unknown: 0,
        flags: 0,
        excluded_owners: 0,
        runtime: ptr::null(),
        layers: ptr::null(),
        layer_count: 0,
    };

    #[inline]
    pub(super) fn parse<'a>(
        &self,
        text: &[u8],
        runtime: &[u8],
        layers: impl Iterator<Item = (&'a [u8], &'a [u8])>,
    ) -> Outcome {
        match self.parser(runtime) {
            Ok(parser) => self.read(parser, text, layers).into(),
            Err(mistake) => {
                Outcome::failure(CL_INVALID_VALUE, &format!("in clopts_config, {mistake}"))
            }
        }
    }

    #[inline]
    fn parser(&self, runtime: &[u8]) -> Result<Parser, String> {
        let stage = STAGES.get(self.stage as usize).ok_or("`stage` is not a CLOPTS_STAGE value")?;
        let unknown =
            POLICIES.get(self.unknown as usize).ok_or("`unknown` is not a CLOPTS_UNKNOWN value")?;
        if self.flags & !(INTERNAL | ENVIRONMENT) != 0 {
            return Err("`flags` has a bit that this version does not know".into());
        }
        let excluded =
            OWNERS.into_iter().zip(0..).filter(|(_, bit)| self.excluded_owners >> bit & 1 == 1);
        let owners = excluded.map(|(owner, _)| owner).collect::<Owners>().complement();
        let parser = Parser::new()
            .stage(*stage)
            .unknown(*unknown)
            .owners(owners)
            .internal(self.flags & INTERNAL != 0);
        if runtime.is_empty() {
            return Ok(parser);
        }
        String::from_utf8_lossy(runtime)
            .parse()
            .map(|runtime| parser.runtime(runtime))
            .map_err(|e| e.to_string())
    }

    #[inline]
    fn read<'a>(
        &self,
        parser: Parser,
        text: &[u8],
        raw_layers: impl Iterator<Item = (&'a [u8], &'a [u8])>,
    ) -> Result<Options<'static>, Error> {
        let refuse =
            |error, layer: Option<&str>| parser.refuse(Diagnostics::not_utf8(error, layer));
        let text = str::from_utf8(text).map_err(|error| refuse(error, None))?;
        let mut layers = Vec::new();
        for (name, options) in raw_layers {
            let name = String::from_utf8_lossy(name).into_owned();
            let text = str::from_utf8(options).map_err(|error| refuse(error, Some(&name)))?.into();
            layers.push(Layer { name, text });
        }
        if self.flags & ENVIRONMENT != 0 {
            layers.extend(Layer::from_environment(parser.stage)?);
        }
        parser.read(Input::text(text.to_owned()).with_layers(layers))
    }
}
