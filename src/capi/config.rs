//! `clopts_config`, and the parse that it describes.

use std::ffi::{c_char, c_int};
use std::ptr;

use super::outcome::Outcome;
use super::table::{ADVICE, TableHandle};
use super::{array, bytes, create};
use crate::engine::Input;
use crate::{Layer, Owners, Parser, Stage, TABLE, Unknown};

const INTERNAL: u32 = 1;
const ENVIRONMENT: u32 = 2;
const WITH_ADVICE: u32 = 4;
const NO_WARNINGS: u32 = 8;

/// By their numbers in the header, which must not follow the order of a table.
pub(super) const STAGES: [Stage; 3] = [Stage::Build, Stage::Compile, Stage::Link];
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
struct RawLayer {
    name: *const c_char,
    options: *const c_char,
}

#[repr(C)]
struct Config {
    stage: c_int,
    unknown: c_int,
    flags: u32,
    excluded_owners: u32,
    runtime: *const c_char,
    layers: *const RawLayer,
    layer_count: usize,
}

impl Config {
    const DEFAULT: Self = Self {
        stage: 0,
        unknown: 0,
        flags: 0,
        excluded_owners: 0,
        runtime: ptr::null(),
        layers: ptr::null(),
        layer_count: 0,
    };

    #[inline]
    fn parser(&self, runtime: &[u8]) -> Result<Parser, String> {
        let stage = STAGES.get(self.stage as usize).ok_or("`stage` is not a CLOPTS_STAGE value")?;
        let unknown =
            POLICIES.get(self.unknown as usize).ok_or("`unknown` is not a CLOPTS_UNKNOWN value")?;
        if self.flags & !(INTERNAL | ENVIRONMENT | WITH_ADVICE | NO_WARNINGS) != 0 {
            return Err("`flags` has a bit that this version does not know".into());
        }
        let mut parser =
            Parser::new().stage(*stage).unknown(*unknown).internal(self.flags & INTERNAL != 0);
        // A caller that has chosen its vendors must not gain those that a later release adds.
        if self.excluded_owners != 0 {
            let kept =
                OWNERS.into_iter().zip(0..).filter(|(_, bit)| self.excluded_owners >> bit & 1 == 0);
            parser = parser.owners(kept.map(|(owner, _)| owner).collect());
        }
        if runtime.is_empty() {
            return Ok(parser);
        }
        String::from_utf8_lossy(runtime)
            .parse()
            .map(|runtime| parser.runtime(runtime))
            .map_err(|e| e.to_string())
    }

    fn muted(&self, by_default: u64) -> u64 {
        match self.flags {
            flags if flags & NO_WARNINGS != 0 => u64::MAX,
            flags if flags & WITH_ADVICE != 0 => by_default & !ADVICE,
            _ => by_default,
        }
    }

    /// # Safety
    /// The pointers in the configuration are null or valid.
    #[inline]
    unsafe fn parse(
        &self,
        text: &[u8],
        table: Option<&TableHandle>,
    ) -> Result<Box<Outcome>, String> {
        // SAFETY: promised by the caller.
        let (runtime, layers) =
            unsafe { (bytes(self.runtime), array(self.layers, self.layer_count)) };
        let parser =
            self.parser(runtime).map_err(|mistake| format!("in clopts_config, {mistake}"))?;
        // SAFETY: as above.
        let layer = |&RawLayer { name, options }| unsafe {
            Layer { name: String::from_utf8_lossy(bytes(name)).into(), text: bytes(options).into() }
        };
        let mut layers: Vec<_> = layers.iter().map(layer).collect();
        if self.flags & ENVIRONMENT != 0 {
            layers.extend(Layer::from_environment(parser.settings.stage).into_iter().flatten());
        }
        let input = Input::bytes(text.to_owned()).with_layers(layers);
        let Some(handle) = table else {
            return Ok(Outcome::read(
                parser.settings.request(&TABLE, input),
                parser,
                None,
                self.muted(ADVICE),
            ));
        };
        if self.excluded_owners != 0 || !runtime.is_empty() {
            return Err(
                "in clopts_config, `excluded_owners` and `runtime` are not for a table of your own"
                    .into(),
            );
        }
        let built = handle.built().map_err(|mistake| mistake.to_string_lossy().into_owned())?;
        Ok(Outcome::read(
            parser.settings.request(built.table(), input),
            parser,
            Some(built),
            self.muted(handle.muted),
        ))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_parse(options: *const c_char, config: *const Config) -> *mut Outcome {
    // SAFETY: the header asks the same of both functions.
    unsafe { clopts_parse_with(ptr::null(), options, config) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_parse_with(
    table: *const TableHandle,
    options: *const c_char,
    config: *const Config,
) -> *mut Outcome {
    // SAFETY: the header asks for null or valid pointers, here and inside `config`.
    let parse = || unsafe {
        config.as_ref().unwrap_or(&Config::DEFAULT).parse(bytes(options), table.as_ref())
    };
    create(|| parse().unwrap_or_else(|mistake| Outcome::misuse(&mistake)))
}
