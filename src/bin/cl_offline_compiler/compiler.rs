//! Joins a device, the installed tools and one kernel's options into a pipeline.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail};
use clopts::device::{Device, Job, Product};
use clopts::engine::Code;
use clopts::{Error, Options};

use crate::args::{Mode, ToolSettings};
use crate::common;
use crate::pipeline::{Messages, Pipeline, Step};
use crate::tools::Tools;

pub struct Compiler<'a> {
    device: Device,
    product: Product,
    settings: &'a ToolSettings,
    /// Found at the first need, since a folder that is complete needs none.
    tools: OnceLock<Result<Tools, String>>,
}

impl<'a> Compiler<'a> {
    pub fn new(device: Device, mode: Mode, settings: &'a ToolSettings) -> Result<Self> {
        let product = match mode {
            Mode::SpirV => Product::Spirv(device.spirv_limits().context(
                "the device takes no SPIR-V: its file lists no version in CL_DEVICE_IL_VERSION",
            )?),
            Mode::Binary => device.binary_product(common::force_denormals()?).with_context(|| {
                format!(
                    "no binary can be made for `{}`: its name is no AMD GPU's, and it lacks cl_khr_spir; try --mode spir-v",
                    device.name
                )
            })?,
        };
        if matches!(product, Product::CodeObject(..)) && device.address_bits != 64 {
            bail!("a code object needs CL_DEVICE_ADDRESS_BITS=64");
        }
        Ok(Self { device, product, settings, tools: OnceLock::new() })
    }

    /// What the suite adds to a kernel's name to find its output.
    pub fn output_suffix(&self) -> String {
        match self.product {
            Product::Spirv(_) => format!(".spv{}", self.device.address_bits),
            Product::Spir | Product::CodeObject(..) => String::new(),
        }
    }

    pub fn tools(&self) -> Result<&Tools> {
        let find =
            || Tools::find(self.settings, &self.product).map_err(|error| format!("{error:#}"));
        self.tools.get_or_init(find).as_ref().map_err(|message| anyhow!("{message}"))
    }

    /// Needs no tools, so that a mistake in the options is reported even where none is installed.
    pub fn check(&self, options: &Options<'_>) -> Result<(), Error> {
        self.job(options, Path::new("")).check()
    }

    fn job<'j>(&'j self, options: &'j Options<'j>, source: &'j Path) -> Job<'j> {
        Job { options, device: Some(&self.device), product: &self.product, source }
    }

    pub fn pipeline(
        &self,
        options: &Options<'_>,
        source: &Path,
        messages: &mut Messages,
    ) -> Result<Pipeline> {
        let tools = self.tools()?;
        let commands = self.job(options, source).commands(&tools.toolchain)?;
        let warnings = options.warnings();
        // How other runtimes would read the string does not matter here.
        let relevant = warnings.iter().filter(|warning| warning.code != Code::NotPortable);
        for warning in relevant.filter(|_| !options.no_warnings()) {
            messages.add(&format!("warning: {warning}"));
        }
        commands.notes.iter().for_each(|note| messages.add(&format!("note: {note}")));
        let filter = tools.filter.clone().zip(commands.translator.or(commands.linker));
        Ok(Pipeline {
            clang: Step { program: tools.clang.clone(), args: commands.clang },
            filter: filter.map(|(program, args)| Step {
                program,
                args: args.into_iter().map(Into::into).collect(),
            }),
        })
    }
}
