//! What a result says as a whole: its verdict, its texts and its buckets.

use std::ffi::{CStr, c_char, c_int};
use std::ptr;

use super::outcome::Outcome;
use super::{ask, bytes, list, store};
use crate::DumpContext;

/// The buckets that the header has numbers for. Any other is asked for by name.
const NUMBERED_BUCKETS: [&str; 6] =
    ["runtime", "frontend", "link", "backend", "finalizer", "vendor"];
const BUCKET_UNKNOWN: c_int = 6;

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

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_bucket(
    result: *const Outcome,
    bucket: c_int,
    argc: *mut c_int,
) -> *const *const c_char {
    let name = NUMBERED_BUCKETS.get(bucket as usize);
    // SAFETY: the header asks for null or valid pointers.
    unsafe {
        list(result, argc, |outcome| {
            if bucket == BUCKET_UNKNOWN {
                outcome.unknown()
            } else {
                outcome.bucket(name?.as_bytes())
            }
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_named_bucket(
    result: *const Outcome,
    name: *const c_char,
    argc: *mut c_int,
) -> *const *const c_char {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { list(result, argc, |outcome| outcome.bucket(bytes(name))) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_dumps(result: *const Outcome, artefact: *const c_char) -> c_int {
    // SAFETY: the header asks for null or valid pointers.
    let artefact = unsafe { bytes(artefact) };
    let is_kept = |outcome: &Outcome| {
        let parsed = outcome.call()?.parsed();
        let row = parsed.table.named("-dump-flags")?;
        let bit = parsed
            .table
            .option(row)
            .kind
            .choices()
            .iter()
            .position(|bit| bit.name.as_bytes() == artefact)?;
        Some((parsed.number(row)? >> bit & 1) as c_int)
    };
    // SAFETY: as above.
    unsafe { ask(result, 0, is_kept) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_dump_path(
    result: *const Outcome,
    process: u32,
    build: u32,
    device: *const c_char,
    suffix: *const c_char,
    path: *mut c_char,
    size: usize,
) -> usize {
    // SAFETY: the header asks for null or valid pointers, and for room for `size` bytes at `path`.
    unsafe {
        let room = if path.is_null() { 0 } else { size };
        (room > 0).then(|| store(path, 0));
        ask(result, 0, |outcome| {
            let context =
                DumpContext { process, build, device: &String::from_utf8_lossy(bytes(device)) };
            let name = outcome.call()?.dump_name(context, bytes(suffix));
            // Half a path would name another file, so one that does not fit is not written.
            if name.len() < room {
                path.copy_from_nonoverlapping(name.as_ptr().cast(), name.len());
                store(path.add(name.len()), 0);
            }
            Some(name.len())
        })
    }
}
