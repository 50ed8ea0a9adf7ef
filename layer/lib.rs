//! The OpenCL loader layer of `optdump run`.
//!
//! The loader finds this library in `OPENCL_LAYERS` and sends `clBuildProgram`,
//! `clCompileProgram` and `clLinkProgram` through it; every other call bypasses it. The layer
//! decides nothing. It describes each call to optdump over a socket, and gives the runtime the
//! options that optdump asks for. If optdump is gone or silent, the call goes on unchanged.
//!
//! This code runs inside somebody else's program. So it starts no thread, prints nothing, keeps no
//! file open between calls, and contains nothing that can panic, which the lints below enforce.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing, clippy::panic)]

mod call;
mod callback;
mod connection;
mod hooks;
#[path = "../src/watch/message.rs"]
mod message;
mod opencl;

use std::env;
use std::ffi::{OsStr, c_void};
use std::os::unix::ffi::OsStrExt;

use connection::Connection;
use message::FromLayer;
use opencl::{Dispatch, INVALID_VALUE, SUCCESS};

const CL_LAYER_API_VERSION: u32 = 0x4240;
const CL_LAYER_NAME: u32 = 0x4241;

/// # Safety
/// As for any `clGet...Info` function.
#[unsafe(no_mangle)]
unsafe extern "C" fn clGetLayerInfo(
    parameter: u32,
    room: usize,
    value: *mut c_void,
    size: Option<&mut usize>,
) -> i32 {
    let answer: &[u8] = match parameter {
        CL_LAYER_API_VERSION => &100_u32.to_ne_bytes(),
        CL_LAYER_NAME => b"optdump run\0",
        _ => return INVALID_VALUE,
    };
    if !value.is_null() {
        if room < answer.len() {
            return INVALID_VALUE;
        }
        // SAFETY: `value` has that much room.
        unsafe { value.cast::<u8>().copy_from(answer.as_ptr(), answer.len()) };
    }
    if let Some(size) = size {
        *size = answer.len();
    }
    SUCCESS
}

/// # Safety
/// `next` has `entries` entries, and lives for as long as its loader makes calls.
#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayer(
    entries: u32,
    next: *const Dispatch,
    our_entries: Option<&mut u32>,
    ours: Option<&mut *const Dispatch>,
) -> i32 {
    let (Some(our_entries), Some(ours)) = (our_entries, ours) else { return INVALID_VALUE };
    if next.is_null() || entries < Dispatch::ENTRIES {
        return INVALID_VALUE;
    }
    let Some(hooks) = hooks::in_front_of(next) else { return INVALID_VALUE };
    (*our_entries, *ours) = (Dispatch::ENTRIES, hooks);
    stay_in_environment();
    if let Some(optdump) = Connection::open() {
        optdump.exchange(&FromLayer::Loaded);
    }
    SUCCESS
}

/// Newer loaders skip a layer that lacks this function or `clDeinitLayer`.
///
/// # Safety
/// As for [`clInitLayer`].
#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayerWithProperties(
    entries: u32,
    next: *const Dispatch,
    our_entries: Option<&mut u32>,
    ours: Option<&mut *const Dispatch>,
    _properties: *const c_void,
) -> i32 {
    // SAFETY: promised by the caller.
    unsafe { clInitLayer(entries, next, our_entries, ours) }
}

#[unsafe(no_mangle)]
extern "C" fn clDeinitLayer() -> i32 {
    SUCCESS
}

/// The ocl-icd loader splits `OPENCL_LAYERS` in place, which cuts the variable off after its first
/// item. Unless we add ourselves again, this process's children are not watched.
fn stay_in_environment() {
    const NAME: &str = "OPENCL_LAYERS";
    let (Some(layers), Some(own)) = (env::var_os(NAME), connection::own_path()) else { return };
    if !env::split_paths(&layers).any(|layer| layer == own) {
        let restored = [layers.as_bytes(), b":", own.as_os_str().as_bytes()].concat();
        // SAFETY: the variable exists, so the C library only swaps one pointer and frees nothing
        // that another thread could be reading.
        unsafe { env::set_var(NAME, OsStr::from_bytes(&restored)) };
    }
}
