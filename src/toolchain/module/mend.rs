//! Mends single instructions that some releases of llvm-spirv write wrongly. No fix changes the
//! meaning of a correct module, so all are applied whichever release wrote it.

use std::collections::{HashMap, HashSet};

use ::spirv::{Capability, Decoration, Op, SamplerFilterMode, StorageClass};

use super::bitcode::DISGUISE;
use super::instructions::{Instruction, Spirv};

/// Gives back their names to the functions that were disguised for the translator.
pub(super) fn disguised_names(module: &mut Spirv<'_>) {
    for global in &mut module.globals {
        let at = match (global.op, &*global.operands) {
            (Some(Op::Name), [_, _, ..]) => 1,
            (Some(Op::Decorate), &[_, kind, _, ..])
                if kind == Decoration::LinkageAttributes as u32 =>
            {
                2
            }
            _ => continue,
        };
        let [first, second, third, fourth] = global.operands[at].to_le_bytes();
        if [first, second] == DISGUISE {
            global.operands.to_mut()[at] = u32::from_le_bytes([b'_', b'Z', third, fourth]);
        }
    }
}

/// Release 19 writes a program-scope `&array[1]` as an offset in bytes, but applies it to a pointer
/// to the whole array, so the offset is scaled by the array's size. The fix casts that pointer to a
/// byte pointer first.
pub(super) fn byte_offsets(module: &mut Spirv<'_>) {
    let is_offset = |op| op == Op::PtrAccessChain as u32 || op == Op::InBoundsPtrAccessChain as u32;
    let mut types = HashMap::new();
    for mut global in std::mem::take(&mut module.globals) {
        if let &[pointer, _, op, base, _] = global.of(Op::SpecConstantOp)
            && is_offset(op)
            && types.get(&base).is_some_and(|&of_base| of_base != pointer)
        {
            let cast = module.new_id();
            let operands = [pointer, cast, Op::Bitcast as u32, base];
            module.globals.push(Instruction::new(Op::SpecConstantOp, &operands));
            global.operands.to_mut()[3] = cast;
        }
        if let (Some(Op::Variable | Op::SpecConstantOp), &[kind, id, ..]) =
            (global.op, &*global.operands)
        {
            types.insert(id, kind);
        }
        module.globals.push(global);
    }
}

/// An address with an offset counts as a specialization constant, and so must an array or a
/// structure that holds one. Releases 15 and 19 write a plain constant.
pub(super) fn composites(module: &mut Spirv<'_>) {
    let mut specialized = HashSet::new();
    for global in &mut module.globals {
        if let [_, _, members @ ..] = global.of(Op::ConstantComposite)
            && members.iter().any(|member| specialized.contains(member))
        {
            *global = Instruction::new(Op::SpecConstantComposite, &global.operands);
        }
        if let Some(Op::SpecConstantOp | Op::SpecConstantComposite) = global.op {
            specialized.extend(global.operands.get(1).copied());
        }
    }
}

/// For `convert_uchar_sat_rte(int)`, release 19 keeps the rounding mode. Between integers it has no
/// effect, and is invalid.
pub(super) fn rounding_modes(module: &mut Spirv<'_>) {
    let is_integral = |instruction: &&Instruction<'_>| {
        matches!(
            instruction.op,
            Some(Op::SConvert | Op::UConvert | Op::SatConvertSToU | Op::SatConvertUToS)
        )
    };
    let conversions: HashSet<_> =
        module.code.iter().filter(is_integral).filter_map(|found| found.operands.get(1)).collect();
    module.globals.retain(|global| {
        !matches!(global.of(Op::Decorate), [target, decoration, ..]
            if *decoration == Decoration::FPRoundingMode as u32 && conversions.contains(target))
    });
}

/// For a sampler that names no filter, releases 15 and 19 write -1. Runtimes that compile such
/// source take the nearest pixel.
pub(super) fn samplers(module: &mut Spirv<'_>) {
    for global in &mut module.globals {
        if let [_, _, _, _, u32::MAX] = global.of(Op::ConstantSampler) {
            global.operands.to_mut()[4] = SamplerFilterMode::Nearest as u32;
        }
    }
}

/// Clang passes a generic pointer to `wait_group_events` in every language, so the module would
/// need a capability that OpenCL 1.2 lacks. Events are always in private memory, so the fix makes
/// those pointers private and drops the capability.
pub(super) fn event_pointers(module: &mut Spirv<'_>) {
    const GENERIC: u32 = StorageClass::Generic as u32;
    let event = module.all(Op::TypeEvent).next().and_then(<[_]>::first).copied();
    // A generic pointer to another type, or in a function's signature, shows that the kernel itself
    // uses generic pointers. The module is then left alone.
    let is_the_kernels_own = |pointer: &[u32]| {
        matches!(*pointer, [id, GENERIC, pointee]
            if Some(pointee) != event || module.all(Op::TypeFunction).any(|kinds| kinds.contains(&id)))
    };
    if event.is_none() || module.all(Op::TypePointer).any(is_the_kernels_own) {
        return;
    }
    module
        .globals
        .retain(|global| global.of(Op::Capability) != [Capability::GenericPointer as u32]);
    for instruction in module.globals.iter_mut().chain(&mut module.code) {
        match (instruction.op, &*instruction.operands) {
            (Some(Op::TypePointer), [_, GENERIC, _]) => {
                instruction.operands.to_mut()[1] = StorageClass::Function as u32;
            }
            (Some(Op::PtrCastToGeneric | Op::GenericCastToPtr), operands) => {
                *instruction = Instruction::new(Op::Bitcast, operands);
            }
            _ => {}
        }
    }
}
