//! `--device-info` and `--target`: what a device or GPU makes of the options.

use std::io;
use std::path::Path;

use anyhow::Result;
use clopts::device::{AllowedExtensions, AmdTarget, Device, SpirvLimits};
use clopts::toolchain::{Commands, Job, Product, Toolchain};
use clopts::{Error, InputLanguage, Options, Stage};
use serde_json::{Value as Json, json};

use crate::args::Dump;
use crate::common::terminal::show_words;
use crate::common::{self, files};
use crate::output::Output;

pub struct Platform {
    device: Option<Device>,
    spirv: Option<SpirvLimits>,
    product: Option<Product>,
    toolchain: Toolchain,
}

/// What a [`Platform`] does with one set of options.
pub struct Plan<'a> {
    spirv: Option<&'a SpirvLimits>,
    /// The GPU, and whether it keeps denormals.
    target: Option<(&'a AmdTarget, bool)>,
    commands: Option<Commands>,
}

impl Platform {
    pub fn new(args: &Dump) -> Result<Self> {
        let device = args.device_info.as_deref().map(device).transpose()?;
        let spirv = device.as_ref().and_then(Device::spirv_limits);
        let product = match (&args.target, &device) {
            (Some(target), _) => {
                Some(Product::CodeObject(target.clone(), common::force_denormals()?))
            }
            // A device for which nothing can be made still has options to check.
            (None, Some(device)) => Product::choose(device, None, common::force_denormals()?).ok(),
            (None, None) => None,
        };
        Ok(Self { device, spirv, product, toolchain: Toolchain::new(args.llvm) })
    }

    pub fn plan(&self, options: &Options<'_>) -> Result<Plan<'_>, Error> {
        let device = self.device.as_ref();
        let target = match &self.product {
            Some(Product::CodeObject(target, force)) => {
                Some((target, target.keeps_denormals(options, *force)))
            }
            _ => None,
        };
        // Options for a link or for a binary are sound, but there is no source to compile.
        let has_source = || {
            let language = options.input_language();
            options.stage() != Stage::Link
                && matches!(language, None | Some(InputLanguage::Clc | InputLanguage::Cpp))
        };
        let job = |product| Job { options, device, product, source: "kernel.cl".as_ref() };
        let commands = self
            .product
            .as_ref()
            .filter(|_| has_source())
            .map(|p| job(p).commands(&self.toolchain));
        if commands.is_none() {
            device.map_or(Ok(()), |device| device.check(options))?;
        }
        Ok(Plan { spirv: self.spirv.as_ref(), target, commands: commands.transpose()? })
    }
}

/// A device file, or the generic device of that name if there is no such file.
fn device(path: &Path) -> Result<Device> {
    let generic = path.to_str().filter(|_| !path.exists()).and_then(Device::generic);
    generic.map_or_else(|| files::device(path), Ok)
}

fn extension_names(limits: &SpirvLimits) -> Vec<&'static str> {
    match &limits.extensions {
        AllowedExtensions::Any => vec!["all"],
        AllowedExtensions::Only(list) => list.iter().map(|extension| extension.name()).collect(),
    }
}

/// Each program with its arguments.
fn programs(commands: &Commands) -> impl Iterator<Item = (&'static str, Vec<&[u8]>)> {
    let clang = commands.clang.iter().map(|arg| arg.as_encoded_bytes()).collect();
    let filters = [("llvm-spirv", &commands.translator), ("ld.lld", &commands.linker)];
    let filters = filters.into_iter().filter_map(|(program, args)| {
        Some((program, args.as_ref()?.iter().map(String::as_bytes).collect()))
    });
    [("clang", clang)].into_iter().chain(filters)
}

impl Plan<'_> {
    pub fn to_json(&self) -> Json {
        let mut report = json!({});
        if let Some(limits) = self.spirv {
            report["spirv"] = json!({
                "max_version": limits.max_version.to_string(),
                "extensions": extension_names(limits),
            });
        }
        if let Some((target, keeps)) = self.target {
            report["target"] = json!({
                "cpu": target.cpu(),
                "id": target.to_string(),
                "fp32_denormals": keeps,
                "mattr": AmdTarget::mattr(keeps),
                "legacy_args": target.legacy_args(keeps),
            });
        }
        if let Some(commands) = &self.commands {
            let listed = |args: Vec<_>| args.into_iter().map(crate::json::text).collect::<Json>();
            report["commands"] =
                programs(commands).map(|(program, args)| (program, listed(args))).collect();
            report["notes"] = json!(commands.notes);
        }
        report
    }

    pub fn show(&self, out: &mut Output) -> io::Result<()> {
        if let Some(limits) = self.spirv {
            let version = format!("up to version {}", limits.max_version);
            out.list("SPIR-V", [version.as_str()].into_iter().chain(extension_names(limits)))?;
        }
        if let Some((target, keeps)) = self.target {
            let (mode, legacy) =
                (if keeps { "kept" } else { "flushed" }, target.legacy_args(keeps).join(" "));
            out.field(
                "target",
                format_args!("{target}; float denormals are {mode} (in 2016: {legacy})"),
            )?;
        }
        let Some(commands) = &self.commands else { return Ok(()) };
        programs(commands).try_for_each(|(program, args)| out.field(program, show_words(args)))?;
        out.list("note", &commands.notes)
    }
}
