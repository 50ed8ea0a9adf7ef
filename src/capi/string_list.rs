//! An `argv`: strings in one buffer, and a NULL-terminated array of pointers into it.

use std::ffi::{c_char, c_int};
use std::ptr;

pub(super) struct StringList {
    /// Never changed again, so that the pointers stay valid.
    _text: Vec<u8>,
    pointers: Vec<*const c_char>,
}

// SAFETY: the pointers refer only to the list's own buffer, which is never written after `new`.
unsafe impl Send for StringList {}
// SAFETY: as above.
unsafe impl Sync for StringList {}

impl StringList {
    /// The parts of an empty list.
    pub(super) const NONE: (c_int, *const *const c_char) = (0, [ptr::null()].as_ptr());

    /// `bytes` is a guess at the total length, which usually saves growing the buffers.
    #[inline]
    pub(super) fn new<T>(
        bytes: usize,
        items: impl Iterator<Item = T>,
        append: impl Fn(T, &mut Vec<u8>),
    ) -> Self {
        let mut text = Vec::with_capacity(bytes + 64);
        // The buffer may still move, so until it is whole these hold only offsets into it.
        let mut pointers = Vec::<*const c_char>::with_capacity(bytes / 8 + 8);
        // Inlined into each of a bucket's loops, this does only what that kind of argument needs.
        items.fold(
            (),
            #[inline(always)]
            |(), item| {
                pointers.push(ptr::without_provenance(text.len()));
                append(item, &mut text);
                text.push(0);
            },
        );
        for pointer in &mut pointers {
            *pointer = text.as_ptr().wrapping_add(pointer.addr()).cast();
        }
        pointers.push(ptr::null());
        Self { _text: text, pointers }
    }

    /// `argc` and `argv`. The limit on input keeps the count within an `int`.
    #[inline]
    pub(super) fn parts(&self) -> (c_int, *const *const c_char) {
        ((self.pointers.len() - 1) as c_int, self.pointers.as_ptr())
    }
}
