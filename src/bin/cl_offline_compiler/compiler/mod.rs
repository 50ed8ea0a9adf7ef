//! Compiles one kernel for one device with the installed tools.
//!
//! If clang refuses the kernel or the module lacks a function, the compile is retried with other
//! settings. `search` looks for settings that clang accepts.

mod search;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use clopts::device::{Device, ForceDenormals};
use clopts::engine::{Code, Escaped};
use clopts::toolchain::{Form, Job, Module, Product, Variant};
use clopts::{Error, Options};

use crate::args::{Cli, Mode};
use crate::children::Scratch;
use crate::pipeline::{Cause, Pipeline, Run, Step};
use crate::tools::Tools;
use crate::{common, depfile};

pub struct Compiler<'a> {
    pub device: Device,
    pub product: Product,
    cli: &'a Cli,
    /// Looked for on first use, because `--cache-mode force-read` must work with no tools
    /// installed.
    tools: OnceLock<Result<Tools, String>>,
}

pub struct Compiled {
    pub bytes: Vec<u8>,
    /// The source and its headers, if they were asked for.
    pub inputs: Vec<PathBuf>,
}

impl<'a> Compiler<'a> {
    pub fn new(device: Device, mode: Mode, cli: &'a Cli) -> Result<Self> {
        let (form, force) = match mode {
            Mode::SpirV => (Form::Spirv, ForceDenormals::Default),
            Mode::Binary => (Form::Binary, common::force_denormals()?),
        };
        let product = Product::choose(&device, Some(form), force)?;
        let is_code_object = matches!(product, Product::CodeObject(..));
        ensure!(
            !(cli.linkable && is_code_object),
            "a code object is already linked, so it cannot be --linkable"
        );
        Ok(Self { device, product, cli, tools: OnceLock::new() })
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
            || Tools::find(&self.cli.tools, &self.product).map_err(|error| format!("{error:#}"));
        self.tools.get_or_init(find).as_ref().map_err(|message| anyhow!("{message}"))
    }

    /// Checks the options against the device, and prepares the first attempt. That needs no tools,
    /// so a mistake is reported even where none is installed.
    pub fn attempt<'b>(
        &'b self,
        options: &'b Options<'b>,
        source: &'b Path,
    ) -> Result<Attempt<'b>, Error> {
        let attempt = Attempt {
            compiler: self,
            options,
            source,
            features: Vec::new(),
            variant: Variant::default(),
        };
        attempt.job(&self.device).check()?;
        Ok(attempt)
    }
}

/// One way to compile one kernel.
#[derive(Clone)]
pub struct Attempt<'a> {
    compiler: &'a Compiler<'a>,
    options: &'a Options<'a>,
    source: &'a Path,
    /// The optional OpenCL C 3.0 features that are assumed, of those on which the device file is
    /// silent.
    features: Vec<&'static str>,
    variant: Variant,
}

impl<'a> Attempt<'a> {
    fn job<'b>(&'b self, device: &'b Device) -> Job<'b> {
        let Self { options, source, .. } = *self;
        Job { options, device: Some(device), product: &self.compiler.product, source }
    }

    /// The commands, and notes for the user on where they depart from the options.
    pub fn pipeline(&self) -> Result<(Pipeline, Vec<String>)> {
        let tools = self.compiler.tools()?;
        let device = &self.compiler.device;
        let assumed = (!self.features.is_empty()).then(|| device.assuming(&self.features));
        let job = self.job(assumed.as_ref().unwrap_or(device));
        let commands = job.variant_commands(&tools.toolchain, self.variant)?;
        let filter = tools.filter.clone().zip(commands.translator.or(commands.linker));
        let filter = filter.map(|(program, args)| Step {
            program,
            args: args.into_iter().map(Into::into).collect(),
        });
        let clang = Step { program: tools.clang.clone(), args: commands.clang };
        let (translates, is_cpp) = (matches!(job.product, Product::Spirv(_)), job.is_cpp());
        Ok((Pipeline { clang, filter, translates, is_cpp }, commands.notes))
    }

    /// The commands that [`compile`](Self::compile) starts with, as a line for a shell.
    pub fn plan(&self, output: &Path, messages: &mut Vec<String>) -> Result<String> {
        let (pipeline, notes) = self.pipeline()?;
        self.remark(&notes, messages);
        Ok(pipeline.show(output))
    }

    /// Compiles the kernel, retrying with other settings if clang refuses it or functions are left
    /// undefined. `messages` gets only the messages of the try whose result is used.
    pub fn compile(mut self, wants_inputs: bool, messages: &mut Vec<String>) -> Result<Compiled> {
        let rule =
            wants_inputs.then(Scratch::new).transpose().context("cannot make a temporary file")?;
        let rule = rule.as_ref().map(Scratch::path);
        let (mut run, mut notes) = self.run(rule)?;
        if run.failed_by(Cause::Source)
            && let Some(better) = self.with_what_it_lacks(&mut run)?
        {
            self = better;
            (run, notes) = self.run(rule)?;
        }
        let mut module = finish(&mut run)?;
        let missing = |module: &Option<Module>| module.as_ref().map(|module| module.missing.len());
        if run.failed_by(Cause::Undefined) || missing(&module) > Some(0) {
            self.variant.ignore_inline = true;
            let (mut second, _) = self.run(rule)?;
            let with_bodies = finish(&mut second)?;
            if missing(&with_bodies)
                .is_some_and(|count| missing(&module).is_none_or(|before| count < before))
            {
                (run, module) = (second, with_bodies);
            }
        }
        self.remark(&notes, messages);
        messages.append(&mut run.messages);
        if run.failed_by(Cause::Source) {
            messages.extend(self.advice_on_language()?);
        }
        run.product.map_err(|failure| failure.error)?;
        let module =
            module.filter(|module| !module.bytes.is_empty()).context("the tools wrote nothing")?;
        ensure!(
            module.missing.is_empty() || self.compiler.cli.linkable,
            undefined(&module.missing)
        );
        let inputs = rule.map(|rule| depfile::inputs(rule, self.source)).unwrap_or_default();
        Ok(Compiled { bytes: module.bytes, inputs })
    }

    fn run(&self, rule: Option<&Path>) -> Result<(Run, Vec<String>)> {
        let (mut pipeline, notes) = self.pipeline()?;
        pipeline.clang.args.splice(..0, rule.into_iter().flat_map(depfile::clang_args));
        Ok((pipeline.run()?, notes))
    }

    fn remark(&self, notes: &[String], messages: &mut Vec<String>) {
        let warnings = self.options.warnings();
        // How other runtimes would read the string does not matter here.
        let relevant = warnings.iter().filter(|warning| warning.code != Code::NotPortable);
        let relevant = relevant.filter(|_| !self.options.no_warnings());
        messages.extend(relevant.map(|warning| format!("warning: {warning}")));
        messages.extend(self.options.help().map(|help| help.to_string()));
        messages.extend(notes.iter().map(|note| format!("note: {note}")));
        if !self.features.is_empty() {
            messages.push(format!(
                "note: assuming {}, which the kernel needs; \
                 CL_DEVICE_OPENCL_C_FEATURES in the device file would settle that",
                self.features.join(", ")
            ));
        }
    }
}

/// Moves the output out of a successful run, and mends and checks it. `None` if the run failed.
fn finish(run: &mut Run) -> Result<Option<Module>> {
    Ok(run.product.as_mut().ok().map(|bytes| Module::finish(std::mem::take(bytes))).transpose()?)
}

fn undefined(names: &[String]) -> String {
    const SHOWN: usize = 10;
    let mut list: Vec<_> =
        names.iter().take(SHOWN).map(|name| format!("`{}`", Escaped(name))).collect();
    list.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    format!(
        "the program uses {} but has no definition, so no runtime could build it; \
         if clLinkProgram is to supply one, pass --linkable",
        list.join(", ")
    )
}
