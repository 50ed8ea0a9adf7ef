//! Handles one intercepted build, compile or link: describes it to optdump, calls the runtime with
//! the options that optdump chose, and reports the result.

use std::ffi::{CStr, CString, c_char};
use std::os::unix::ffi::OsStringExt;
use std::{env, process, ptr};

use crate::callback::{Callback, Watched};
use crate::connection::Connection;
use crate::message::{self, Bytes, FromLayer, Function, Plan, Query, Question, ToLayer};
use crate::opencl::{Dispatch, Handle, SUCCESS};

/// A call as the program made it.
pub struct Call<'a> {
    next: &'static Dispatch,
    function: Function,
    /// The program, or for a link the context.
    object: Handle,
    devices: Vec<Handle>,
    options: Option<&'a CStr>,
    pub headers: Vec<(&'a CStr, Handle)>,
}

/// What the runtime returned, and the program that it worked on.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub code: i32,
    pub program: Handle,
}

/// Calls the runtime with these options and this callback.
type Runtime<'a> = &'a dyn Fn(*const c_char, Callback) -> Outcome;

impl Call<'_> {
    /// # Safety
    /// `options` is null or a string that outlives the call.
    pub unsafe fn new(
        next: &'static Dispatch,
        function: Function,
        object: Handle,
        chosen: &[Handle],
        options: *const c_char,
    ) -> Self {
        let mut devices = match function {
            Function::Link => next.context_devices(object),
            _ => next.program_devices(object),
        };
        // Keep only device handles that the runtime itself listed. If the program passed an invalid
        // one, it must get the runtime's error code, not a crash in one of our queries.
        if chosen.iter().any(|device| devices.contains(device)) {
            devices.retain(|device| chosen.contains(device));
        }
        // SAFETY: promised by the caller.
        let options = (!options.is_null()).then(|| unsafe { CStr::from_ptr(options) });
        Self { next, function, object, devices, options, headers: Vec::new() }
    }

    /// Calls the runtime as optdump directs, or else as the program asked.
    ///
    /// # Safety
    /// `callback` is the one that the program passed to this call.
    pub unsafe fn make(self, callback: Callback, runtime: Runtime<'_>) -> Outcome {
        let pointer = |options: Option<&CStr>| options.map_or(ptr::null(), CStr::as_ptr);
        let Some((optdump, plan)) = self.consult() else {
            return runtime(pointer(self.options), callback);
        };
        let [replacement, fallback] =
            [plan.options, plan.fallback].map(|options| CString::new(options?).ok());
        let mut options = pointer(replacement.as_deref().or(self.options));
        if let Some(fallback) = &fallback {
            // The first try gets no callback, so that the program is not notified of a failure that
            // the fallback may cure.
            let outcome = runtime(options, callback.withheld());
            if outcome.code == SUCCESS {
                Watched::new(self.next, self.devices, optdump).returned(outcome, false);
                // SAFETY: the build that the callback waits for is complete.
                unsafe { callback.call(outcome.program) };
                return outcome;
            }
            if self.function == Function::Link {
                // SAFETY: the failed link made this program, and nobody else has seen it.
                unsafe { self.next.release(outcome.program) };
            }
            optdump.exchange(&FromLayer::Retrying);
            options = fallback.as_ptr();
        }
        let watched = Watched::new(self.next, self.devices, optdump);
        let outcome = runtime(options, watched.intercept(callback));
        watched.returned(outcome, callback.notify.is_some());
        outcome
    }

    /// Describes the call to optdump, and answers its questions until it says which options to use.
    fn consult(&self) -> Option<(Connection, Plan)> {
        let optdump = Connection::open()?;
        let mut message = FromLayer::Call(message::Call {
            function: self.function.clone(),
            process: process::id(),
            options: self.options.map(|options| options.to_bytes().into()),
            devices: self.devices.iter().map(|&device| self.next.describe(device)).collect(),
            headers: self.headers.iter().map(|(name, _)| name.to_bytes().into()).collect(),
        });
        loop {
            match optdump.exchange(&message)? {
                ToLayer::Ask(question) => message = FromLayer::Answer(self.answer(question)),
                ToLayer::Go(plan) => return Some((optdump, plan)),
                ToLayer::Seen => return None,
            }
        }
    }

    fn answer(&self, question: Question) -> Option<Bytes> {
        let device = |query: &Query| self.devices.get(query.device as usize).copied();
        match question {
            Question::Device(query) => self.next.device_value(device(&query)?, query.parameter),
            Question::Platform(query) => self.next.platform_value(device(&query)?, query.parameter),
            Question::Source if self.function == Function::Link => None,
            Question::Source => Some(self.next.source(self.object)),
            Question::Header(index) => Some(self.next.source(self.headers.get(index as usize)?.1)),
            Question::Directory => Some(env::current_dir().ok()?.into_os_string().into_vec()),
        }
    }
}
