//! Finds the names that SPIR bitcode uses but does not define, and readies bitcode for llvm-spirv.

use bstr::ByteSlice;

use super::bitstream;
use super::built_ins::is_built_in;

pub(super) const MAGIC: &[u8] = b"BC\xC0\xDE";

// The numbers of LLVM's bitcode format.
const MODULE_BLOCK: u64 = 8;
const STRING_TABLE_BLOCK: u64 = 23;
const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
/// The linkage of a body that may be inlined, but that otherwise counts as lying in another module.
const AVAILABLE_EXTERNALLY: u64 = 12;

/// The names that the bitcode declares but does not define, apart from built-in functions. Clang
/// declares only what is used, so each is really needed. `None` if the bitcode is damaged.
pub(super) fn missing(bitcode: &[u8]) -> Option<Vec<String>> {
    let records =
        bitstream::records(bitcode.strip_prefix(MAGIC)?, &[MODULE_BLOCK, STRING_TABLE_BLOCK])?;
    let strings = records.iter().find(|record| record.block == STRING_TABLE_BLOCK)?.blob;
    let mut names = Vec::new();
    for record in records.iter().filter(|record| record.block == MODULE_BLOCK) {
        // The sixth field is a variable's initializer, or whether a function is a mere prototype.
        if let [VARIABLE, start, length, _, _, 0, ..]
        | [FUNCTION, start, length, _, _, 1, ..]
        | [FUNCTION, start, length, _, _, _, AVAILABLE_EXTERNALLY, ..] = record.fields[..]
        {
            let name = strings.get(start as usize..)?.get(..length as usize)?;
            names.push(String::from_utf8_lossy(name).into_owned());
        }
    }
    names.retain(|name| !is_built_in(name));
    Some(names)
}

/// Makes clang's bitcode for C++ for OpenCL pass as OpenCL C. Call it between clang and llvm-spirv
/// if [`Job::is_cpp`](crate::toolchain::Job::is_cpp).
///
/// From release 19 on, llvm-spirv translates the built-in functions only for OpenCL C, and
/// otherwise leaves them as calls to undefined functions. It recognises C++ by the metadata
/// `opencl.cxx.version`, so this flips one bit of that name.
pub fn hide_cpp_from_translator(bitcode: &mut [u8]) {
    // The name has 8 bits for each letter, but may start at any bit of the stream. The last match
    // is taken, because a string literal with the same text would come before the metadata.
    let find = |shift: usize| {
        let pairs = bitcode.windows(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
        let shifted: Vec<_> = pairs.map(|pair| (pair >> shift) as u8).collect();
        Some((shifted.rfind("opencl.cxx.version")?, shift))
    };
    if let Some((start, shift)) = (0..8).filter_map(find).max() {
        bitcode[start] ^= 1 << shift;
    }
}
