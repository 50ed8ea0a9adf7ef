//! Finds out what a kernel that clang refuses needs: clang's full header, optional features of
//! OpenCL C 3.0, or a later language. Each guess is tested with `-fsyntax-only`.

use anyhow::Result;
use clopts::{ClStd, Version};

use super::Attempt;
use crate::pipeline::{Cause, Run};

/// How the names of vendors' functions start, as clang's errors quote them. Only the full header
/// `opencl-c.h` declares them all.
const VENDORS: [&str; 3] = ["'intel_", "'amd_", "'arm_"];

/// The errors for a call that fits no declaration. Without the full header, a program's own
/// overload of a name such as `dot` hides the built-in functions of that name.
const MISFITS: [&str; 3] =
    ["arguments to function call", "no matching function", "to parameter of"];

impl Attempt<'_> {
    /// A way to compile the kernel that clang accepts. If there is none, `failed` may be replaced
    /// by a run whose errors say more.
    pub(super) fn with_what_it_lacks(&self, failed: &mut Run) -> Result<Option<Self>> {
        let mut attempt = self.clone();
        if failed
            .errors()
            .any(|error| VENDORS.iter().chain(&MISFITS).any(|sign| error.contains(sign)))
        {
            attempt.variant.full_header = true;
            let run = attempt.check_syntax()?;
            if !run.failed_by(Cause::Source) {
                return Ok(Some(attempt));
            }
            *failed = run;
        }
        attempt.with_fewest_features(failed)
    }

    /// Finds a minimal set of optional features with which clang accepts the kernel.
    ///
    /// The suite's device file lists no features, but the suite submits a kernel only to a device
    /// that has what it needs. No more are assumed than that, because each changes what `#ifdef`
    /// sees.
    fn with_fewest_features(&self, failed: &mut Run) -> Result<Option<Self>> {
        let device = &self.compiler.device;
        let open = device.open_features();
        if open.is_empty() || self.job(device).language().version() < Version::new(3, 0) {
            return Ok(None);
        }
        let with = |features: Vec<_>| Self { features, ..self.clone() };
        let with_all = with(open.clone()).check_syntax()?;
        let mut found = with_all.product.is_ok().then(|| open.clone());
        if found.is_none() {
            let first = failed.errors().next();
            if !with_all.failed_by(Cause::Source)
                || with_all.errors().any(|error| Some(error) == first)
            {
                // No feature cures the first error.
                return Ok(None);
            }
            // One feature may itself break the kernel, so try each alone, then leave each out.
            let alone = open.iter().map(|&feature| vec![feature]);
            for features in alone.chain(open.iter().map(|feature| self.without(&open, feature))) {
                if with(features.clone()).is_accepted()? {
                    found = Some(features);
                    break;
                }
            }
        }
        let Some(mut needed) = found else {
            *failed = with_all;
            return Ok(None);
        };
        // Dropping a feature can disable an `#ifdef` branch that needed another, so repeat until
        // none can be dropped.
        let mut count = usize::MAX;
        while needed.len() < count {
            count = needed.len();
            for feature in needed.clone() {
                let fewer = self.without(&needed, feature);
                if !fewer.is_empty() && fewer != needed && with(fewer.clone()).is_accepted()? {
                    needed = fewer;
                }
            }
        }
        Ok(Some(with(needed)))
    }

    /// The features without `dropped` and without those that depend on it.
    fn without(&self, features: &[&'static str], dropped: &str) -> Vec<&'static str> {
        let brings = |feature: &&str| {
            self.compiler.device.assuming(&[feature]).opencl_c_features().contains(dropped)
        };
        features.iter().copied().filter(|feature| !brings(feature)).collect()
    }

    /// Names the first later language in which clang accepts the kernel, if there is one.
    pub(super) fn advice_on_language(&self) -> Result<Option<String>> {
        let device = &self.compiler.device;
        let current = self.job(device).language();
        let mut later = vec![ClStd::Cl12, ClStd::Cl20, ClStd::Cl30, ClStd::Cl31];
        later.retain(|language| language.version() > current.version());
        // Try the device's own languages first. Of those that it lacks, try only 1.2 and 2.0, which
        // add the most.
        later.retain(|&language| {
            device.takes(language) || matches!(language, ClStd::Cl12 | ClStd::Cl20)
        });
        later.sort_by_key(|&language| !device.takes(language));
        for language in later {
            let mut attempt = Self { features: device.open_features(), ..self.clone() };
            attempt.variant.language = Some(language);
            if attempt.is_accepted()? {
                let lack = if device.takes(language) { "" } else { ", which the device lacks" };
                return Ok(Some(format!(
                    "note: the kernel was read as {current}; it compiles with -cl-std={language}{lack}"
                )));
            }
        }
        Ok(None)
    }

    /// Whether clang accepts the source. A crash or a kill is no answer, so it is an error, which
    /// ends the search.
    fn is_accepted(&self) -> Result<bool> {
        match self.check_syntax()?.product {
            Err(failure) if failure.cause != Cause::Source => Err(failure.error),
            product => Ok(product.is_ok()),
        }
    }

    fn check_syntax(&self) -> Result<Run> {
        let (mut pipeline, _) = self.pipeline()?;
        pipeline.filter = None;
        pipeline.clang.args.splice(..0, ["-fsyntax-only".into(), "-Qunused-arguments".into()]);
        pipeline.run()
    }
}
