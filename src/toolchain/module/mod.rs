//! Finishes a compiled module: mends the known faults in llvm-spirv's output, and lists the
//! functions and variables that the module uses but does not define.

mod bitcode;
mod bitstream;
mod built_ins;
mod dimensions;
mod instructions;
mod interfaces;
mod mend;

use std::fmt;

pub use bitcode::prepare_for_translator;
use instructions::Spirv;

/// A compiled program that is ready for a runtime, provided that nothing is `missing`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// Its content.
    pub bytes: Vec<u8>,
    /// The functions and variables that it uses but does not define, by their linker names. A
    /// runtime cannot build it unless it is linked with a module that has them.
    pub missing: Vec<String>,
}

impl Module {
    /// Takes what the commands of a [`Job`](super::Job) wrote.
    ///
    /// SPIR-V is cured of the known faults of llvm-spirv, and SPIR bitcode is only checked.
    /// Anything else stays as it is: the linker has already refused a code object that lacks a
    /// function.
    pub fn finish(bytes: Vec<u8>) -> Result<Self, DamagedModule> {
        if bytes.starts_with(bitcode::MAGIC) {
            return Ok(Self { missing: bitcode::missing(&bytes).ok_or(DamagedModule)?, bytes });
        }
        if !bytes.starts_with(&::spirv::MAGIC_NUMBER.to_ne_bytes()) {
            return Ok(Self { bytes, missing: Vec::new() });
        }
        let (words, rest) = bytes.as_chunks();
        let words: Vec<_> = words.iter().copied().map(u32::from_ne_bytes).collect();
        let mut module = Spirv::read(&words).filter(|_| rest.is_empty()).ok_or(DamagedModule)?;
        mend::disguised_names(&mut module);
        mend::byte_offsets(&mut module);
        mend::composites(&mut module);
        mend::rounding_modes(&mut module);
        mend::event_pointers(&mut module);
        mend::samplers(&mut module);
        dimensions::guard(&mut module);
        interfaces::complete(&mut module);
        Ok(Self {
            missing: interfaces::imports(&module),
            bytes: module.to_bytes().ok_or(DamagedModule)?,
        })
    }

    /// Whether a file that starts with these bytes is SPIR-V, bitcode or an AMDGPU code object.
    pub fn is_one(start: &[u8]) -> bool {
        const ELF_MACHINE_AMDGPU: &[u8] = &[224, 0];
        start.starts_with(bitcode::MAGIC)
            || start.starts_with(&::spirv::MAGIC_NUMBER.to_ne_bytes())
            || start.starts_with(b"\x7fELF") && start.get(18..20) == Some(ELF_MACHINE_AMDGPU)
    }
}

/// The tools' output starts as SPIR-V or bitcode does, but is cut short or malformed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DamagedModule;

impl fmt::Display for DamagedModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the tools wrote a module that is cut short or malformed")
    }
}

impl std::error::Error for DamagedModule {}
