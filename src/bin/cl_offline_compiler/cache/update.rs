//! Decides whether one kernel of a cache folder must be compiled, and compiles it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;

use super::kernels::{Kernel, Occupant};
use super::record::{self, Entry, Hashes, Record};
use crate::args::{CacheMode, Cli};
use crate::common::files::shown;
use crate::compiler::Compiler;
use crate::output;
use crate::pipeline::Pipeline;

pub enum Outcome {
    Kept,
    Compiled,
    /// The commands of a dry run.
    Planned(String),
}

pub struct Updater<'a> {
    cli: &'a Cli,
    compiler: &'a Compiler<'a>,
    record: Record,
    hashes: Hashes,
    /// A hash of what all kernels share: our version, the tools, the device and the environment.
    setting: OnceLock<String>,
}

impl<'a> Updater<'a> {
    pub fn new(cli: &'a Cli, compiler: &'a Compiler<'a>, folder: &Path) -> Self {
        Self {
            cli,
            compiler,
            record: Record::read(folder),
            hashes: Hashes::default(),
            setting: OnceLock::new(),
        }
    }

    pub fn update(&self, kernel: &Kernel, messages: &mut Vec<String>) -> Result<Outcome> {
        let (mode, output) = (self.cli.cache_mode, &kernel.output);
        let occupant = kernel.occupant()?;
        let ours = || {
            self.record
                .get(output)
                .filter(|entry| record::hash_file(output).is_ok_and(|hash| hash == entry.content))
        };
        // With `--mode binary` the output of `NAME.cl` is plain `NAME`, which may well be the host
        // program. Such a file must be neither overwritten nor taken for a compiled kernel.
        let is_foreign = |kinds: &[_]| {
            self.compiler.output_suffix().is_empty()
                && kinds.contains(&occupant)
                && ours().is_none()
        };
        let foreign =
            || format!("{} is not a compiled kernel; move it out of the way", shown(output));
        match (mode, occupant) {
            (CacheMode::ForceRead, Occupant::Nothing) => bail!("{} is missing", shown(output)),
            (CacheMode::CompileIfAbsent, Occupant::Nothing) => {}
            (CacheMode::ForceRead | CacheMode::CompileIfAbsent, _) => {
                ensure!(!is_foreign(&[Occupant::Program]), foreign());
                return Ok(Outcome::Kept);
            }
            _ => ensure!(!is_foreign(&[Occupant::Program, Occupant::Other]), foreign()),
        }
        let earlier = if mode == CacheMode::Changed { ours() } else { None };
        let outcome = self.compile_unless_same(kernel, earlier, messages);
        if outcome.is_err() && earlier.is_some() && !self.cli.dry_run {
            // Left in place, the old output would pass for that of the changed source.
            fs::remove_file(output)
                .with_context(|| format!("cannot remove the outdated {}", shown(output)))?;
        }
        outcome
    }

    fn compile_unless_same(
        &self,
        kernel: &Kernel,
        earlier: Option<&Entry>,
        messages: &mut Vec<String>,
    ) -> Result<Outcome> {
        output::check_source(&kernel.source)?;
        let refused = || format!("the options in {} are refused", shown(&kernel.options_file()));
        let options = kernel.options().with_context(refused)?;
        let attempt = self.compiler.attempt(&options, &kernel.source).with_context(refused)?;
        let (pipeline, _) = attempt.pipeline()?;
        let recipe = self.recipe(&pipeline)?;
        if earlier.is_some_and(|entry| self.hashes.origin(&recipe, &entry.inputs) == entry.origin) {
            return Ok(Outcome::Kept);
        }
        if self.cli.dry_run {
            return Ok(Outcome::Planned(attempt.plan(&kernel.output, messages)?));
        }
        let start = SystemTime::now();
        let compiled = attempt.compile(true, messages)?;
        // Clang's depfile garbles some names: it turns a backslash into a slash, for example.
        let is_traceable = compiled.inputs.iter().all(|input| input.is_file());
        let inputs = with_rivals(compiled.inputs, &kernel.source, &pipeline);
        let mut origin = Hashes::default().origin(&recipe, &inputs);
        let during = start..=SystemTime::now();
        let mut times = inputs.iter().filter_map(|input| input.metadata().ok()?.modified().ok());
        if !is_traceable || times.any(|time| during.contains(&time)) {
            // An input cannot be found, or changed during the compile. An empty origin matches no
            // hash, so the next run compiles again.
            origin.clear();
        }
        output::write(&kernel.output, &compiled.bytes)?;
        self.record.add(
            &kernel.output,
            &Entry { content: record::hash(&compiled.bytes), origin, inputs },
        )?;
        Ok(Outcome::Compiled)
    }

    /// Hashes everything that determines an output, apart from the content of the input files.
    fn recipe(&self, pipeline: &Pipeline) -> Result<String> {
        let tools = self.compiler.tools()?;
        let setting = self.setting.get_or_init(|| {
            let variables = ["CPATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"].map(env::var_os);
            let all = (
                env!("CARGO_PKG_VERSION"),
                tools.identity(),
                &self.compiler.device,
                self.cli.linkable,
                variables,
            );
            record::hash(format!("{all:?}").as_bytes())
        });
        let args =
            pipeline.clang.args.iter().chain(pipeline.filter.iter().flat_map(|step| &step.args));
        Ok(setting.clone()
            + &record::hash(&bstr::join([0], args.map(|arg| arg.as_encoded_bytes()))))
    }
}

/// The inputs, and the paths earlier in the search order at which a new header would shadow one of
/// them. Creating such a header must make the output stale too.
fn with_rivals(inputs: Vec<PathBuf>, source: &Path, pipeline: &Pipeline) -> Vec<PathBuf> {
    let searched =
        pipeline.clang.args.iter().filter_map(|arg| arg.as_encoded_bytes().strip_prefix(b"-I"));
    let plain = |folder: &Path| folder.strip_prefix(".").unwrap_or(folder).to_owned();
    let searched: Vec<_> = searched.map(|folder| plain(&folder.to_path_lossy())).collect();
    // `#include "name"` looks first beside the file that says it, which may be any input.
    let beside: BTreeSet<_> = inputs.iter().filter_map(|input| input.parent()).collect();
    let mut all = BTreeSet::new();
    for header in inputs.iter().filter(|input| *input != source) {
        for (index, folder) in searched.iter().enumerate() {
            let Ok(name) = plain(header).strip_prefix(folder).map(PathBuf::from) else { continue };
            let before =
                beside.iter().copied().chain(searched[..index].iter().map(PathBuf::as_path));
            all.extend(before.map(|folder| folder.join(&name)));
        }
    }
    all.extend(inputs);
    all.into_iter().collect()
}
