//! The C interface. `include/clopts.h` documents each function and what it asks of its caller.

mod config;
mod outcome;
mod string_list;

use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use config::{Config, RawLayer};
use outcome::{CL_INVALID_VALUE, Outcome, Status};
use string_list::StringList;

use crate::{Module, Value};

/// `clopts_module`.
#[repr(C)]
struct RawModule {
    compiled: *const Outcome,
    created: *const Outcome,
}

/// Runs `body`, so that a panic becomes `fallback` and never unwinds into C.
#[inline]
fn guard<T>(fallback: T, body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(fallback)
}

/// Asks a result a question, with `fallback` as the answer for NULL.
///
/// # Safety
/// `result` is null or a live result.
#[inline]
unsafe fn ask<T: Copy>(
    result: *const Outcome,
    fallback: T,
    question: impl FnOnce(&Outcome) -> Option<T>,
) -> T {
    // SAFETY: promised by the caller.
    let result = unsafe { result.as_ref() };
    guard(fallback, || result.and_then(question).unwrap_or(fallback))
}

/// # Safety
/// `text` is null, which counts as empty, or ends in a NUL and outlives `'a`.
#[inline]
unsafe fn bytes<'a>(text: *const c_char) -> &'a [u8] {
    // SAFETY: promised by the caller.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

/// # Safety
/// `items` is null, which counts as empty, or points to `count` items that outlive `'a`.
#[inline]
unsafe fn array<'a, T>(items: *const T, count: usize) -> &'a [T] {
    // SAFETY: promised by the caller.
    if items.is_null() { &[] } else { unsafe { slice::from_raw_parts(items, count) } }
}

/// # Safety
/// `destination` is null or may be written.
#[inline]
unsafe fn store<T>(destination: *mut T, value: T) {
    if !destination.is_null() {
        // SAFETY: promised by the caller.
        unsafe { destination.write(value) }
    }
}

fn create(make: impl FnOnce() -> Outcome) -> *mut Outcome {
    guard(ptr::null_mut(), || Box::into_raw(Box::new(make())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_parse(options: *const c_char, config: *const Config) -> *mut Outcome {
    // SAFETY: the header asks for null or valid pointers, here and inside `config`.
    let (options, config) =
        unsafe { (bytes(options), config.as_ref().unwrap_or(&Config::DEFAULT)) };
    // SAFETY: as above.
    let (runtime, layers) =
        unsafe { (bytes(config.runtime), array(config.layers, config.layer_count)) };
    // SAFETY: as above.
    let layers =
        layers.iter().map(|&RawLayer { name, options }| unsafe { (bytes(name), bytes(options)) });
    create(|| config.parse(options, runtime, layers))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_free(result: *mut Outcome) {
    if !result.is_null() {
        // SAFETY: it came from `create`, and the header forbids freeing it twice.
        drop(unsafe { Box::from_raw(result) });
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_cl_error(result: *const Outcome) -> i32 {
    const CL_OUT_OF_HOST_MEMORY: i32 = -6;
    // SAFETY: the header asks for null or a live result.
    unsafe { ask(result, CL_OUT_OF_HOST_MEMORY, |outcome| Some(outcome.cl_error())) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_log(result: *const Outcome) -> *const c_char {
    // SAFETY: the header asks for null or a live result.
    unsafe { ask(result, c"".as_ptr(), |outcome| outcome.log().map(CStr::as_ptr)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_help(result: *const Outcome) -> *const c_char {
    // SAFETY: the header asks for null or a live result.
    unsafe { ask(result, ptr::null(), |outcome| outcome.help().map(CStr::as_ptr)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_canonical(result: *const Outcome) -> *const c_char {
    // SAFETY: the header asks for null or a live result.
    unsafe { ask(result, ptr::null(), |outcome| outcome.canonical().map(CStr::as_ptr)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_key(result: *const Outcome) -> *const c_char {
    // SAFETY: the header asks for null or a live result.
    unsafe { ask(result, ptr::null(), |outcome| outcome.key().map(CStr::as_ptr)) }
}

/// # Safety
/// `result` is null or a live result, and `count` is null or may be written.
#[inline]
unsafe fn list(
    result: *const Outcome,
    count: *mut c_int,
    choose: impl FnOnce(&Outcome) -> Option<&StringList>,
) -> *const *const c_char {
    // SAFETY: promised by the caller.
    unsafe {
        let (argc, argv) =
            ask(result, StringList::NONE, |outcome| choose(outcome).map(StringList::parts));
        store(count, argc);
        argv
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_bucket(
    result: *const Outcome,
    bucket: c_int,
    argc: *mut c_int,
) -> *const *const c_char {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { list(result, argc, |outcome| outcome.bucket(bucket.try_into().ok()?)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_is_given(result: *const Outcome, name: *const c_char) -> c_int {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { ask(result, 0, |outcome| outcome.is_given(bytes(name)).map(Into::into)) }
}

/// # Safety
/// `result` is null or a live result, `name` is null or a string, and `value` is null or may be
/// written.
unsafe fn get<T>(
    result: *const Outcome,
    name: *const c_char,
    value: *mut T,
    read: impl FnOnce(&Outcome, &[u8]) -> Result<T, Status>,
) -> c_int {
    // SAFETY: promised by the caller.
    unsafe {
        ask(result, Status::Refused, |outcome| {
            Some(
                read(outcome, bytes(name))
                    .map(|found| store(value, found))
                    .err()
                    .unwrap_or(Status::Ok),
            )
        }) as c_int
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_bool(
    result: *const Outcome,
    name: *const c_char,
    value: *mut c_int,
) -> c_int {
    let read = |outcome: &Outcome, name: &[u8]| match outcome.value(name)? {
        Value::Bool(on) => Ok(on.into()),
        _ => Err(Status::WrongType),
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, read) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_int(
    result: *const Outcome,
    name: *const c_char,
    value: *mut i64,
) -> c_int {
    let read = |outcome: &Outcome, name: &[u8]| match outcome.value(name)? {
        Value::Int(number) => Ok(number),
        _ => Err(Status::WrongType),
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, read) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_sizes(
    result: *const Outcome,
    name: *const c_char,
    value: *mut [u32; 3],
) -> c_int {
    let read = |outcome: &Outcome, name: &[u8]| match outcome.value(name)? {
        Value::Triple(sizes) => Ok(sizes),
        _ => Err(Status::WrongType),
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, read) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_string(
    result: *const Outcome,
    name: *const c_char,
    value: *mut *const c_char,
) -> c_int {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, |outcome, name| outcome.text(name).map(CStr::as_ptr)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_link(
    link: *const Outcome,
    modules: *const RawModule,
    count: usize,
) -> *mut Outcome {
    // SAFETY: the header asks for null or live results, and for `count` modules.
    let options = |result: *const Outcome| unsafe { result.as_ref() }?.options();
    let module = |&RawModule { compiled, created }| match created.is_null() {
        true => Some(Module::Object(options(compiled)?)),
        false => Some(Module::Library { compiled: options(compiled)?, created: options(created)? }),
    };
    // SAFETY: as above.
    let modules = unsafe { array(modules, count) };
    create(|| match (options(link), modules.iter().map(module).collect::<Option<Vec<_>>>()) {
        (Some(link), Some(modules)) if modules.len() == count => Outcome::link(link, &modules),
        _ => Outcome::failure(CL_INVALID_VALUE, "clopts_link needs results that were accepted"),
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_linked_module(linked: *const Outcome, index: usize) -> *const Outcome {
    // SAFETY: the header asks for null or a live result.
    unsafe { ask(linked, ptr::null(), |outcome| outcome.modules.get(index).map(ptr::from_ref)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_conflicts(
    linked: *const Outcome,
    count: *mut c_int,
) -> *const *const c_char {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { list(linked, count, Outcome::conflicting_options) }
}
