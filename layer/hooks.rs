//! The layer's `clBuildProgram`, `clCompileProgram` and `clLinkProgram`, which the OpenCL loader
//! calls in place of the runtime's.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{ptr, slice};

use crate::call::{Call, Outcome};
use crate::callback::Callback;
use crate::message::Function;
use crate::opencl::{Dispatch, Handle, Notify};

const INVALID_OPERATION: i32 = -59;

/// A process can hold several loaders: PyOpenCL's wheel has one of its own. Each loader gets its
/// own copy of the hooks, so that a hook knows which loader's functions to pass the call to.
static HOOKS: [Dispatch; 8] = [
    hooks::<0>(),
    hooks::<1>(),
    hooks::<2>(),
    hooks::<3>(),
    hooks::<4>(),
    hooks::<5>(),
    hooks::<6>(),
    hooks::<7>(),
];

/// For each copy of the hooks, the table that it passes calls to: the next layer's or the loader's.
static NEXT: [AtomicPtr<Dispatch>; 8] = [const { AtomicPtr::new(ptr::null_mut()) }; 8];

const fn hooks<const LOADER: usize>() -> Dispatch {
    Dispatch::of(build::<LOADER>, compile::<LOADER>, link::<LOADER>)
}

/// A copy of the hooks that passes calls on to `next`, or `None` if other loaders hold every copy.
pub fn in_front_of(next: *const Dispatch) -> Option<&'static Dispatch> {
    let next = next.cast_mut();
    let claim = |slot: &AtomicPtr<_>| {
        let earlier =
            slot.compare_exchange(ptr::null_mut(), next, Ordering::AcqRel, Ordering::Acquire);
        earlier.is_ok() || earlier == Err(next)
    };
    HOOKS.get(NEXT.iter().position(claim)?)
}

fn next(loader: usize) -> Option<&'static Dispatch> {
    // SAFETY: a loader's table lives for as long as that loader calls its hooks.
    unsafe { NEXT.get(loader)?.load(Ordering::Acquire).as_ref() }
}

unsafe extern "C-unwind" fn build<const LOADER: usize>(
    program: Handle,
    device_count: u32,
    devices: *const Handle,
    options: *const c_char,
    notify: Option<Notify>,
    data: Handle,
) -> i32 {
    let Some(next @ &Dispatch { build: Some(build), .. }) = next(LOADER) else {
        return INVALID_OPERATION;
    };
    // SAFETY: the arguments are the program's own, or valid replacements for them.
    unsafe {
        let call = Call::new(next, Function::Build, program, array(devices, device_count), options);
        let outcome =
            call.make(Callback { notify, data }, &|options, Callback { notify, data }| Outcome {
                code: build(program, device_count, devices, options, notify, data),
                program,
            });
        outcome.code
    }
}

unsafe extern "C-unwind" fn compile<const LOADER: usize>(
    program: Handle,
    device_count: u32,
    devices: *const Handle,
    options: *const c_char,
    count: u32,
    headers: *const Handle,
    names: *const *const c_char,
    notify: Option<Notify>,
    data: Handle,
) -> i32 {
    let Some(next @ &Dispatch { compile: Some(compile), .. }) = next(LOADER) else {
        return INVALID_OPERATION;
    };
    // SAFETY: the arguments are the program's own, or valid replacements for them.
    unsafe {
        let mut call =
            Call::new(next, Function::Compile, program, array(devices, device_count), options);
        let named = array(names, count).iter().zip(array(headers, count));
        call.headers = (named.filter(|(name, _)| !name.is_null()))
            .map(|(&name, &header)| (CStr::from_ptr(name), header))
            .collect();
        let outcome =
            call.make(Callback { notify, data }, &|options, Callback { notify, data }| {
                let code = compile(
                    program,
                    device_count,
                    devices,
                    options,
                    count,
                    headers,
                    names,
                    notify,
                    data,
                );
                Outcome { code, program }
            });
        outcome.code
    }
}

unsafe extern "C-unwind" fn link<const LOADER: usize>(
    context: Handle,
    device_count: u32,
    devices: *const Handle,
    options: *const c_char,
    count: u32,
    inputs: *const Handle,
    notify: Option<Notify>,
    data: Handle,
    code_out: *mut i32,
) -> Handle {
    let mut own_code = INVALID_OPERATION;
    // The runtime writes to the program's own variable, which its callback may look at.
    let code = if code_out.is_null() { &raw mut own_code } else { code_out };
    // SAFETY: the arguments are the program's own, or valid replacements for them.
    unsafe {
        let Some(next @ &Dispatch { link: Some(link), .. }) = next(LOADER) else {
            code.write(INVALID_OPERATION);
            return Handle::NULL;
        };
        let call = Call::new(next, Function::Link, context, array(devices, device_count), options);
        let outcome =
            call.make(Callback { notify, data }, &|options, Callback { notify, data }| {
                let program = link(
                    context,
                    device_count,
                    devices,
                    options,
                    count,
                    inputs,
                    notify,
                    data,
                    code,
                );
                Outcome { code: code.read(), program }
            });
        outcome.program
    }
}

/// # Safety
/// `items` is null, which counts as empty, or points to `count` items that outlive `'a`.
unsafe fn array<'a, T>(items: *const T, count: u32) -> &'a [T] {
    // SAFETY: promised by the caller.
    if items.is_null() { &[] } else { unsafe { slice::from_raw_parts(items, count as usize) } }
}
