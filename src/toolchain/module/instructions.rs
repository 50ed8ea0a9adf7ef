//! A SPIR-V module as a list of instructions that can be edited.
//!
//! Operands stay undecoded words. So a module with instructions that are newer than this code, or
//! with the invalid operands that are to be mended, still reads and is written back unchanged.

use std::borrow::Cow;

use ::spirv::Op;

const HEADER_WORDS: usize = 5;

/// An instruction. Most that have a result start with its type and its id.
pub(super) struct Instruction<'a> {
    pub op: Option<Op>,
    opcode: u32,
    pub operands: Cow<'a, [u32]>,
}

impl Instruction<'_> {
    pub fn new(op: Op, operands: &[u32]) -> Self {
        Self { op: Some(op), opcode: op as u32, operands: operands.to_vec().into() }
    }

    /// The operands if the instruction is an `op`, or else an empty slice.
    pub fn of(&self, op: Op) -> &[u32] {
        if self.op == Some(op) { &self.operands } else { &[] }
    }
}

pub(super) struct Spirv<'a> {
    header: [u32; HEADER_WORDS],
    /// All before the first function: entry points, decorations, types, constants and variables.
    pub globals: Vec<Instruction<'a>>,
    /// The functions, one after another.
    pub code: Vec<Instruction<'a>>,
}

impl<'a> Spirv<'a> {
    pub fn read(words: &'a [u32]) -> Option<Self> {
        let (&header, mut rest) = words.split_first_chunk()?;
        let (mut globals, mut code) = (Vec::new(), Vec::new());
        while let Some(first) = rest.first() {
            let (words, opcode);
            ((words, rest), opcode) =
                (rest.split_at_checked((first >> 16) as usize)?, first & 0xFFFF);
            let op = Op::from_u32(opcode);
            let section =
                if code.is_empty() && op != Some(Op::Function) { &mut globals } else { &mut code };
            section.push(Instruction { op, opcode, operands: words.get(1..)?.into() });
        }
        let has_model = globals.iter().any(|instruction| instruction.op == Some(Op::MemoryModel));
        let is_closed = code.last().is_none_or(|last| last.op == Some(Op::FunctionEnd));
        // `header[3]` is the bound on ids. Holding it to the specification's limit also keeps
        // `new_id` from overflowing.
        (has_model && is_closed && header[3] <= 1 << 22).then_some(Self { header, globals, code })
    }

    /// `None` if an instruction has outgrown the 16 bits that hold its length.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut words = self.header.to_vec();
        for Instruction { opcode, operands, .. } in self.globals.iter().chain(&self.code) {
            words.push(u32::from(u16::try_from(operands.len() + 1).ok()?) << 16 | opcode);
            words.extend_from_slice(operands);
        }
        Some(words.into_iter().flat_map(u32::to_ne_bytes).collect())
    }

    pub fn is_at_least(&self, major: u32, minor: u32) -> bool {
        self.header[1] >= major << 16 | minor << 8
    }

    pub fn new_id(&mut self) -> u32 {
        self.header[3] += 1;
        self.header[3] - 1
    }

    /// The operands of each instruction of this kind before the functions.
    pub fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.globals
            .iter()
            .filter(move |global| global.op == Some(op))
            .map(|global| &*global.operands)
    }
}

/// Splits words into the string that they start with, and the rest.
pub(super) fn split_string(words: &[u32]) -> (&[u32], &[u32]) {
    let last = words.iter().position(|word| word >> 24 == 0);
    words.split_at(last.map_or(words.len(), |last| last + 1))
}

pub(super) fn decode_string(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}
