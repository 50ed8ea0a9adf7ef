//! Learns how a build ended, whether the runtime says so by returning or by calling back.
//!
//! A runtime may call the completion callback before it returns, afterwards, on another thread, or
//! not at all. The program's callback may release the program, so the logs are read before it runs.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::call::Outcome;
use crate::connection::Connection;
use crate::message::{FromLayer, Returned};
use crate::opencl::{Dispatch, Handle, Notify, SUCCESS};

/// The program's callbacks that we have replaced with our own. The key is a ticket: a number that
/// the runtime is given as `user_data`, and passes back to `on_completion`.
static INTERCEPTED: Mutex<BTreeMap<usize, (Callback, Watched)>> = Mutex::new(BTreeMap::new());
static NEXT_TICKET: AtomicUsize = AtomicUsize::new(1);

/// How many of the latest callbacks are kept although their calls have ended. A runtime that has
/// returned an error may still call back, but keeping them all would leak memory.
const KEPT: usize = 256;

/// A `pfn_notify` and its `user_data`.
#[derive(Clone, Copy)]
pub struct Callback {
    pub notify: Option<Notify>,
    pub data: Handle,
}

impl Callback {
    /// The arguments that ask for no callback. If the program passed data without a function, the
    /// data stays, because the runtime must still report that error.
    pub fn withheld(self) -> Self {
        Self { notify: None, data: if self.notify.is_some() { Handle::NULL } else { self.data } }
    }

    /// # Safety
    /// The build of `program` that this callback was passed to is complete.
    pub unsafe fn call(self, program: Handle) {
        if let Some(notify) = self.notify {
            // SAFETY: promised by the caller.
            unsafe { notify(program, self.data) }
        }
    }
}

/// A call that the runtime is working on.
#[derive(Clone)]
pub struct Watched(Arc<Mutex<State>>);

struct State {
    next: &'static Dispatch,
    devices: Vec<Handle>,
    /// Closed as soon as optdump knows how the build ended, or has stopped answering.
    optdump: Option<Connection>,
    has_returned: bool,
    was_notified: bool,
    /// Whether the runtime has promised a callback that has not come yet.
    is_pending: bool,
}

impl Watched {
    pub fn new(next: &'static Dispatch, devices: Vec<Handle>, optdump: Connection) -> Self {
        let optdump = Some(optdump);
        let state = State {
            next,
            devices,
            optdump,
            has_returned: false,
            was_notified: false,
            is_pending: false,
        };
        Self(Arc::new(Mutex::new(state)))
    }

    /// A callback that tells optdump and then calls the program's.
    pub fn intercept(&self, callback: Callback) -> Callback {
        if callback.notify.is_none() {
            return callback;
        }
        let ticket = NEXT_TICKET.fetch_add(1, Ordering::Relaxed);
        let mut intercepted = lock(&INTERCEPTED);
        intercepted.insert(ticket, (callback, self.clone()));
        if ticket.is_multiple_of(KEPT) {
            intercepted.retain(|&old, (_, call)| old + KEPT > ticket || !call.has_ended());
        }
        Callback { notify: Some(on_completion), data: Handle::of_ticket(ticket) }
    }

    fn has_ended(&self) -> bool {
        self.0.try_lock().is_ok_and(|state| state.has_returned && !state.is_pending)
    }

    pub fn returned(&self, Outcome { code, program }: Outcome, has_callback: bool) {
        let mut state = lock(&self.0);
        state.has_returned = true;
        let is_pending = has_callback && code == SUCCESS && !state.was_notified;
        state.is_pending = is_pending;
        let needs_logs = code != SUCCESS && !state.was_notified;
        let logs = if needs_logs { state.next.logs(program, &state.devices) } else { Vec::new() };
        state.tell(&FromLayer::Returned(Returned { code, is_pending, logs }), !is_pending);
    }

    fn notified(&self, program: Handle) {
        let mut state = lock(&self.0);
        (state.was_notified, state.is_pending) = (true, false);
        if state.optdump.is_some() {
            let (logs, is_last) = (state.next.logs(program, &state.devices), state.has_returned);
            state.tell(&FromLayer::Notified(logs), is_last);
        }
    }
}

impl State {
    fn tell(&mut self, message: &FromLayer, is_last: bool) {
        let reply = self.optdump.as_ref().and_then(|optdump| optdump.exchange(message));
        if is_last || reply.is_none() {
            self.optdump = None;
        }
    }
}

unsafe extern "C-unwind" fn on_completion(program: Handle, data: Handle) {
    let entry = lock(&INTERCEPTED).get(&data.ticket()).cloned();
    if let Some((callback, call)) = entry {
        call.notified(program);
        // SAFETY: the runtime has just said that the build is complete.
        unsafe { callback.call(program) }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
