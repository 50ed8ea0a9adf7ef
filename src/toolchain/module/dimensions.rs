//! Gives the work-item functions their defined results for a dimension that is out of range.
//!
//! OpenCL C says that `get_global_size(3)` is 1 and `get_global_id(3)` is 0. SPIR-V keeps these
//! values in vectors of three, and release 15 of llvm-spirv indexes them with no check.

use std::collections::HashMap;

use ::spirv::{BuiltIn, Decoration, Op};

use super::instructions::{Instruction, Spirv};

const DIMENSIONS: u32 = 3;

pub(super) fn guard(module: &mut Spirv<'_>) {
    // Maps the id of each work-item vector, and later of each load of one, to the result that
    // OpenCL C defines for a dimension out of range.
    let mut beyond: HashMap<_, _> = module.all(Op::Decorate).filter_map(value_beyond).collect();
    let mut declared = Declared::default();
    let mut code = Vec::with_capacity(module.code.len());
    for instruction in std::mem::take(&mut module.code) {
        match (instruction.op, &*instruction.operands) {
            (Some(Op::Load), &[_, id, variable, ..]) => {
                beyond.extend(beyond.get(&variable).map(|&value| (id, value)));
            }
            (Some(Op::CompositeExtract), &[size, id, vector, DIMENSIONS..=u32::MAX])
                if beyond.contains_key(&vector) =>
            {
                let value = declared.constant(module, size, beyond[&vector]);
                code.push(Instruction::new(Op::CopyObject, &[size, id, value]));
                continue;
            }
            // OpenCL C passes the dimension as a uint.
            (Some(Op::VectorExtractDynamic), &[size, id, vector, index])
                if beyond.contains_key(&vector) =>
            {
                let boolean = declared.kind(module, Op::TypeBool, &[]);
                let uint = declared.kind(module, Op::TypeInt, &[32, 0]);
                let [zero, limit] =
                    [0, DIMENSIONS].map(|value| declared.constant(module, uint, value));
                let value = declared.constant(module, size, beyond[&vector]);
                let [fits, safe, element] = [(); 3].map(|()| module.new_id());
                code.extend([
                    Instruction::new(Op::ULessThan, &[boolean, fits, index, limit]),
                    Instruction::new(Op::Select, &[uint, safe, fits, index, zero]),
                    Instruction::new(Op::VectorExtractDynamic, &[size, element, vector, safe]),
                    Instruction::new(Op::Select, &[size, id, fits, element, value]),
                ]);
                continue;
            }
            _ => {}
        }
        code.push(instruction);
    }
    module.code = code;
}

/// If the decoration marks a variable as a work-item vector: the variable's id, and the result for
/// a dimension out of range.
fn value_beyond(decoration: &[u32]) -> Option<(u32, u32)> {
    use BuiltIn::*;
    let &[variable, kind, built_in] = decoration else { return None };
    match BuiltIn::from_u32(built_in).filter(|_| kind == Decoration::BuiltIn as u32)? {
        GlobalInvocationId | LocalInvocationId | WorkgroupId | GlobalOffset => Some((variable, 0)),
        GlobalSize | WorkgroupSize | EnqueuedWorkgroupSize | NumWorkgroups => Some((variable, 1)),
        _ => None,
    }
}

/// The types and constants that the guards use, each looked up or added once.
#[derive(Default)]
struct Declared {
    kinds: HashMap<u32, u32>,
    constants: HashMap<(u32, u32), u32>,
}

impl Declared {
    fn kind(&mut self, module: &mut Spirv<'_>, op: Op, details: &[u32]) -> u32 {
        *self.kinds.entry(op as u32).or_insert_with(|| {
            let found = module.all(op).find(|operands| operands.get(1..) == Some(details));
            found.map(|operands| operands[0]).unwrap_or_else(|| {
                let id = module.new_id();
                module.globals.push(Instruction::new(op, &[&[id], details].concat()));
                id
            })
        })
    }

    fn constant(&mut self, module: &mut Spirv<'_>, kind: u32, value: u32) -> u32 {
        *self.constants.entry((kind, value)).or_insert_with(|| {
            let is_wide = module.all(Op::TypeInt).any(|operands| operands.starts_with(&[kind, 64]));
            let id = module.new_id();
            let operands = [kind, id, value, 0];
            module
                .globals
                .push(Instruction::new(Op::Constant, &operands[..3 + usize::from(is_wide)]));
            id
        })
    }
}
