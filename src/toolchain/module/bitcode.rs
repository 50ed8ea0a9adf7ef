//! Finds the names that SPIR bitcode uses but does not define, and readies bitcode for llvm-spirv.

use bstr::ByteSlice;
use llvm_bitcode::bitcode::{Payload, Record};
use llvm_bitcode::{BitStreamVisitor, Bitcode};

use super::built_ins::is_built_in;

pub(super) const MAGIC: &[u8] = b"BC\xC0\xDE";

// The numbers of LLVM's bitcode format.
const MODULE_BLOCK: u32 = 8;
const STRING_TABLE_BLOCK: u32 = 23;
const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
/// The linkage of a body that may be inlined, but that otherwise counts as lying in another module.
const AVAILABLE_EXTERNALLY: u64 = 12;

/// Clang declares only what is used, so every declaration counts. `None` if the bitcode is damaged.
pub(super) fn missing(bitcode: &[u8]) -> Option<Vec<String>> {
    let mut symbols = Symbols::default();
    Bitcode::read(bitcode, &mut symbols).ok()?;
    let table = symbols.string_table?;
    let mut names = Vec::new();
    for (start, length) in symbols.undefined {
        let name =
            table.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)?;
        names.push(String::from_utf8_lossy(name).into_owned());
    }
    names.retain(|name| !is_built_in(name));
    Some(names)
}

/// Makes clang's bitcode for C++ for OpenCL pass as OpenCL C. Call it between clang and llvm-spirv
/// if [`Job::is_cpp`](crate::toolchain::Job::is_cpp).
///
/// From release 19 on, llvm-spirv translates the built-in functions only for OpenCL C, and otherwise
/// leaves them as calls to functions that the module lacks. It tells the languages apart by a piece
/// of metadata, so that is renamed.
pub fn hide_cpp_from_translator(bitcode: &mut [u8]) {
    // The name has 8 bits for each letter, but may start at any bit. A string in the kernel that
    // spelled the same would come earlier.
    let find = |shift: usize| {
        let pairs = bitcode.windows(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]]));
        let shifted: Vec<_> = pairs.map(|pair| (pair >> shift) as u8).collect();
        Some((shifted.rfind("opencl.cxx.version")?, shift))
    };
    if let Some((start, shift)) = (0..8).filter_map(find).max() {
        bitcode[start] ^= 1 << shift;
    }
}

#[derive(Default)]
struct Symbols {
    /// Where each name starts in the string table, and its length.
    undefined: Vec<(u64, u64)>,
    string_table: Option<Vec<u8>>,
}

impl BitStreamVisitor for Symbols {
    fn should_enter_block(&mut self, block: u32) -> bool {
        matches!(block, MODULE_BLOCK | STRING_TABLE_BLOCK)
    }

    fn did_exit_block(&mut self, _: u32) {}

    fn visit(&mut self, block: u32, mut record: Record) {
        match (block, record.id, record.fields()) {
            // The fifth field is a variable's initializer, or whether a function is a mere prototype.
            (MODULE_BLOCK, VARIABLE, &[start, length, _, _, 0, ..])
            | (MODULE_BLOCK, FUNCTION, &[start, length, _, _, 1, ..])
            | (MODULE_BLOCK, FUNCTION, &[start, length, _, _, _, AVAILABLE_EXTERNALLY, ..]) => {
                self.undefined.push((start, length));
            }
            (STRING_TABLE_BLOCK, ..) => {
                if let Some(Payload::Blob(table)) = record.take_payload() {
                    self.string_table = Some(table);
                }
            }
            _ => {}
        }
    }
}
