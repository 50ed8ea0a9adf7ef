//! Hands a parser's work to the chosen runtime, if there is one.

use super::runtime::advice::CompilerAdvice;
use super::runtime::{BUILD_FAILURES, Runtime};
use super::warnings::Advice;
use crate::engine::{Code, Diagnostics, Severity};
use crate::standard::{AsMeant, Call, Error, Reading, Stage, warnings};

impl Reading for Option<Runtime> {
    const AS_MEANT: Self = None;

    #[inline]
    fn read(self, call: &mut Call<'_>) -> Result<(), Error> {
        let Some(runtime) = self else { return AsMeant.read(call) };
        let errors = runtime.read(call);
        if errors.is_empty() {
            return Ok(());
        }
        Err(self.refuse(call.stage, errors.report(Severity::Error, &call.parsed.input)))
    }

    fn refuse(self, stage: Stage, diagnostics: Diagnostics) -> Error {
        let only_compiler_fails =
            diagnostics.iter().all(|error| matches!(error.code, Code::BuildFails | Code::Crashes));
        let cl_error = match self {
            None => stage.cl_error(),
            Some(_) if only_compiler_fails => BUILD_FAILURES[stage as usize],
            Some(runtime) => runtime.cl_error(stage),
        };
        Error { diagnostics, cl_error }
    }

    fn warnings(self, call: &Call<'_>, muted: u64) -> Diagnostics {
        // A caller that chose a runtime has no need of advice about the others.
        let mut advice = self.is_none().then(|| Advice::new(&call.parsed));
        let compiler = CompilerAdvice::new(call, self);
        warnings::find(call, muted, &mut |token, found| {
            advice.iter_mut().for_each(|advice| advice.give(token, found));
            compiler.give(token, found);
        })
    }
}
