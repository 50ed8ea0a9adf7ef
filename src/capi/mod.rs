//! The C interface. `include/clopts.h` documents each function and what it asks of its caller.
//!
//! This file has what the functions share: the handling of raw pointers and of panics.

mod config;
mod declaration;
mod device;
mod link;
mod outcome;
mod result;
mod runtime;
mod string_list;
mod table;
mod translate;
mod values;

use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use outcome::Outcome;
use string_list::StringList;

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

#[inline]
fn create(make: impl FnOnce() -> Box<Outcome>) -> *mut Outcome {
    guard(ptr::null_mut(), || Box::into_raw(make()))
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
