//! The state of one `optdump run`, shared by the threads that serve its calls: the known devices,
//! the calls in progress, and the outputs that finished calls go to.

use std::collections::{BTreeMap, HashMap};
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, mem};

use anyhow::Result;
use clopts::watch::message;

use super::Run;
use super::call::{Call, Device};
use super::conversation::Layer;
use super::dump::{Dump, Kernel};
use super::explain::{Ending, Explainer};
use super::policy::Policy;
use super::recorder::Recorder;
use super::summary::Summary;
use clopts::report::terminal;

pub struct Session {
    pub policy: Policy,
    pub is_dumping: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    devices: HashMap<message::Device, Arc<Device>>,
    /// The calls in progress, by their numbers.
    open: BTreeMap<u64, (Call, Layer)>,
    started: u64,
    explainer: Explainer,
    summary: Summary,
    recorder: Option<Recorder>,
    dump: Option<Dump>,
    has_lost_output: bool,
}

impl Session {
    /// Creates the outputs, so that a wrong path is reported before the program runs.
    pub fn new(args: &Run) -> Result<Self> {
        let state = State {
            dump: args.dump.as_deref().map(Dump::create).transpose()?,
            recorder: args.record.as_deref().map(Recorder::create).transpose()?,
            ..State::default()
        };
        Ok(Self {
            policy: Policy::new(args),
            is_dumping: state.dump.is_some(),
            state: state.into(),
        })
    }

    /// Ignores poisoning, so that a panic in one call's thread does not stop the others.
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note_loaded(&self) {
        self.state().summary.was_loaded = true;
    }

    /// A device's details, which are asked for only at its first call.
    pub fn device(
        &self,
        identity: &message::Device,
        ask: impl FnOnce() -> io::Result<Device>,
    ) -> io::Result<Arc<Device>> {
        if let Some(known) = self.state().devices.get(identity) {
            return Ok(Arc::clone(known));
        }
        let device = Arc::new(ask()?);
        self.state().devices.insert(identity.clone(), Arc::clone(&device));
        Ok(device)
    }

    pub fn dump(&self, call: &Call, kernel: &Kernel) {
        let state = &mut *self.state();
        if let Some(Err(error)) = state.dump.as_mut().map(|dump| dump.add(call, kernel)) {
            state.dump = None;
            state.lose_output(&error);
        }
    }

    /// Takes a call that is about to go to the runtime, and returns its number.
    pub fn open(&self, call: Call, layer: Layer) -> u64 {
        let state = &mut *self.state();
        state.explainer.repair(&call);
        state.started += 1;
        state.open.insert(state.started, (call, layer));
        state.started
    }

    pub fn update(&self, number: u64, change: impl FnOnce(&mut Call)) {
        if let Some((call, _)) = self.state().open.get_mut(&number) {
            change(call);
        }
    }

    /// The first try has failed, and the layer is sending the fallback.
    pub fn retry(&self, number: u64) {
        let state = &mut *self.state();
        if let Some((call, _)) = state.open.get_mut(&number)
            && let Some(fallback) = call.fallback.take()
        {
            call.send_repair(fallback);
            state.explainer.repair(call);
        }
    }

    /// Reports a call that has ended, or that was made by a child process that has died.
    pub fn close(&self, number: u64) {
        self.state().close(number, &self.policy, None);
    }

    /// Reports the calls that are still open, and the summary. Returns whether the record and the
    /// dump were written in full. The lock is never released, so no call is served afterwards.
    pub fn finish(&self, program: u32, status: ExitStatus) -> bool {
        let mut state = self.state();
        while let Some((&number, (call, layer))) = state.open.first_key_value() {
            let ending = if call.process == program {
                Some(Ending::Program(status))
            } else {
                layer.is_alive().then_some(Ending::Outlived)
            };
            state.close(number, &self.policy, ending);
        }
        state.summary.report(state.dump.as_ref());
        let is_complete = !state.has_lost_output;
        mem::forget(state);
        is_complete
    }
}

impl State {
    /// `ending` says why the call has no result, where that is known.
    fn close(&mut self, number: u64, policy: &Policy, ending: Option<Ending>) {
        let Some((call, _)) = self.open.remove(&number) else { return };
        let oldest_open = self.open.keys().next().copied();
        let recorded = self.recorder.as_mut().map(|file| file.add(number, &call, oldest_open));
        if let Some(Err(error)) = recorded {
            self.recorder = None;
            self.lose_output(&error);
        }
        self.explainer.outcome(&call, policy, ending);
        self.summary.add(&call, policy);
    }

    fn lose_output(&mut self, error: &anyhow::Error) {
        self.has_lost_output = true;
        terminal::report(&format!("optdump: {}", terminal::describe(error)));
    }
}
