//! Finds the names that SPIR bitcode uses but does not define, and readies bitcode for llvm-spirv.

use std::ops::Range;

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

/// What a disguised name starts with, in place of the `_Z` of a mangled one. No C name can.
pub(super) const DISGUISE: [u8; 2] = *b".Z";

/// A function or a variable.
struct Symbol {
    /// Where its name lies in the bitcode.
    name: Range<usize>,
    is_defined: bool,
}

/// `None` if the bitcode is damaged.
fn symbols(bitcode: &[u8]) -> Option<Vec<Symbol>> {
    let records =
        bitstream::records(bitcode.strip_prefix(MAGIC)?, &[MODULE_BLOCK, STRING_TABLE_BLOCK])?;
    let strings = records.iter().find(|record| record.block == STRING_TABLE_BLOCK)?.blob;
    let mut symbols = Vec::new();
    for record in records.iter().filter(|record| record.block == MODULE_BLOCK) {
        // The sixth field is a variable's initializer, or whether a function is a mere prototype.
        let (start, length, is_defined) = match record.fields[..] {
            [VARIABLE, start, length, _, _, initializer, ..] => (start, length, initializer != 0),
            [FUNCTION, start, length, _, _, is_prototype, linkage, ..] => {
                (start, length, is_prototype != 1 && linkage != AVAILABLE_EXTERNALLY)
            }
            _ => continue,
        };
        let name = strings.get(start as usize..)?.get(..length as usize)?;
        let start = name.as_ptr().addr() - bitcode.as_ptr().addr();
        symbols.push(Symbol { name: start..start + name.len(), is_defined });
    }
    Some(symbols)
}

/// The names that the bitcode declares but does not define, apart from built-in functions. Clang
/// declares only what is used, so each is really needed. `None` if the bitcode is damaged.
pub(super) fn missing(bitcode: &[u8]) -> Option<Vec<String>> {
    let declared = symbols(bitcode)?.into_iter().filter(|symbol| !symbol.is_defined);
    let names = declared.map(|symbol| bitcode[symbol.name].to_str_lossy().into_owned());
    Some(names.filter(|name| !is_built_in(name)).collect())
}

/// Changes clang's bitcode so that llvm-spirv translates it correctly. Call it between the two,
/// with [`Job::is_cpp`](crate::toolchain::Job::is_cpp), and give the translator's output to
/// [`Module::finish`](super::Module::finish).
pub fn prepare_for_translator(bitcode: &mut [u8], is_cpp: bool) {
    disguise_overloads(bitcode);
    if is_cpp {
        hide_cpp(bitcode);
    }
}

/// llvm-spirv knows the built-in functions only by their names, and so replaces a program's own
/// overload of `dot` or `length` with the built-in one. It leaves a name alone that does not look
/// mangled. The names are restored in the SPIR-V.
fn disguise_overloads(bitcode: &mut [u8]) {
    for Symbol { name, is_defined } in symbols(bitcode).unwrap_or_default() {
        let name = &mut bitcode[name];
        if matches!(name, [b'_', b'Z', b'1'..=b'9', ..])
            && (is_defined || !is_built_in(&name.to_str_lossy()))
        {
            name[..DISGUISE.len()].copy_from_slice(&DISGUISE);
        }
    }
}

/// From release 19 on, llvm-spirv translates the built-in functions only for OpenCL C, and
/// otherwise leaves them as calls to undefined functions. It recognises C++ by the metadata
/// `opencl.cxx.version`, so this flips one bit of that name.
fn hide_cpp(bitcode: &mut [u8]) {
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
