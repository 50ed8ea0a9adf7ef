//! Joins a device, the installed tools and one kernel's options into a pipeline.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail};
use clopts::device::{Device, Job, Product};
use clopts::engine::Code;
use clopts::{Error, Options, Version};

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
            Mode::Binary if device.name.starts_with("gfx") => {
                let target = device.name.parse().context("cannot use CL_DEVICE_NAME")?;
                Product::CodeObject(target, common::force_denormals()?)
            }
            Mode::Binary => {
                device.binary_product(common::force_denormals()?).with_context(|| {
                    format!(
                        "no binary can be made for `{}`: its name is no AMD GPU's, \
                         and it lacks cl_khr_spir; try --mode spir-v",
                        device.name
                    )
                })?
            }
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
        Job { options, device: Some(&self.device), product: &self.product, source: Path::new("") }
            .check()
    }

    /// The commands that [`compile`](Self::compile) starts with, as a line for a shell.
    pub fn plan(
        &self,
        options: &Options<'_>,
        source: &Path,
        output: &Path,
        messages: &mut Messages,
    ) -> Result<String> {
        Ok(self.pipeline(&self.device, options, source, messages)?.show(output))
    }

    /// The suite does not list a device's optional features, but it submits a kernel that needs
    /// one only if the device has it. So a kernel that fails without them is tried with them.
    pub fn compile(
        &self,
        options: &Options<'_>,
        source: &Path,
        messages: &mut Messages,
    ) -> Result<Vec<u8>> {
        let attempt = |device: &Device, messages: &mut Messages| {
            self.pipeline(device, options, source, messages)?.run(messages)
        };
        let has_features = options.cl_std().version() >= Version::new(3, 0);
        let mut retries = self.device.with_more_features().filter(|_| has_features).peekable();
        if retries.peek().is_none() {
            return attempt(&self.device, messages);
        }
        let mut held = Messages::Collected(Vec::new());
        let mut outcome = attempt(&self.device, &mut held);
        while let Some(device) = retries.next_if(|_| outcome.is_err()) {
            held = Messages::Collected(Vec::new());
            outcome = attempt(&device, &mut held);
            if outcome.is_ok() {
                held.add(
                    "note: assuming the optional OpenCL C features that the kernel needs; \
                    CL_DEVICE_OPENCL_C_FEATURES in the device file would settle them",
                );
            }
        }
        held.lines().iter().for_each(|line| messages.add(line));
        outcome
    }

    fn pipeline(
        &self,
        device: &Device,
        options: &Options<'_>,
        source: &Path,
        messages: &mut Messages,
    ) -> Result<Pipeline> {
        let tools = self.tools()?;
        let commands = Job { options, device: Some(device), product: &self.product, source }
            .commands(&tools.toolchain)?;
        let warnings = options.warnings();
        // How other runtimes would read the string does not matter here.
        let relevant = warnings.iter().filter(|warning| warning.code != Code::NotPortable);
        for warning in relevant.filter(|_| !options.no_warnings()) {
            messages.add(&format!("warning: {warning}"));
        }
        options.help().iter().for_each(|help| messages.add(&help.to_string()));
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
