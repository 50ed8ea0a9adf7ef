//! `clopts_profile_load`: adds a runtime's profile to those that a configuration can name.

use std::ffi::{CString, c_char};
use std::ptr;

use super::{array, guard};
use crate::portability::Runtime;

/// `clopts_profile`: the runtime's name, or why the text is no profile.
struct Loaded(Result<CString, CString>);

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_profile_load(text: *const c_char, length: usize) -> *mut Loaded {
    // SAFETY: the header asks for `length` bytes, or NULL.
    let bytes = unsafe { array(text.cast::<u8>(), length) };
    guard(ptr::null_mut(), || {
        let for_c = |text: String| CString::new(text).unwrap_or_default();
        let loaded = Runtime::from_profile(&String::from_utf8_lossy(bytes));
        let named = loaded.map(|runtime| for_c(runtime.to_string()));
        Box::into_raw(Box::new(Loaded(named.map_err(|error| for_c(error.to_string())))))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_profile_name(profile: *const Loaded) -> *const c_char {
    // SAFETY: the header asks for a live profile, or NULL.
    let name = unsafe { profile.as_ref() }.and_then(|loaded| loaded.0.as_ref().ok());
    name.map_or(ptr::null(), |name| name.as_ptr())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_profile_error(profile: *const Loaded) -> *const c_char {
    // SAFETY: the header asks for a live profile, or NULL.
    let error = unsafe { profile.as_ref() }.and_then(|loaded| loaded.0.as_ref().err());
    error.map_or(ptr::null(), |error| error.as_ptr())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_profile_free(profile: *mut Loaded) {
    if !profile.is_null() {
        // SAFETY: the header asks for a pointer from `clopts_profile_load` that is not yet freed.
        drop(unsafe { Box::from_raw(profile) });
    }
}
