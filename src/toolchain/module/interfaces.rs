//! What the parts of a SPIR-V module use: the variables of each kernel, and names from outside.

use std::collections::{HashMap, HashSet};

use ::spirv::{Decoration, LinkageType, Op, StorageClass};

use super::instructions::{Instruction, Spirv, decode_string, split_string};

/// An entry point must list the variables that it uses: the built-in ones, and from SPIR-V 1.4 on
/// all that lie outside functions. Releases 15 and 19 miss those that are reached through a constant.
pub(super) fn complete(module: &mut Spirv<'_>) {
    let lists_all = module.is_at_least(1, 4);
    let must_be_listed = |operands: &[u32]| match *operands {
        [_, id, class, ..] if lists_all || class == StorageClass::Input as u32 => Some(id),
        _ => None,
    };
    let variables: HashSet<_> = module.all(Op::Variable).filter_map(must_be_listed).collect();
    let uses = direct_uses(module);
    for global in &mut module.globals {
        let [_, function, rest @ ..] = global.of(Op::EntryPoint) else { continue };
        let listed: HashSet<_> = split_string(rest).1.iter().copied().collect();
        let mut missing = reachable(&uses, *function);
        missing.retain(|id| variables.contains(id) && !listed.contains(id));
        global.operands.to_mut().extend(missing);
    }
}

/// The functions, variables and addresses that each of these refers to.
///
/// Any operand that equals such an id counts, though a few are plain numbers. That spares us the
/// grammar of every instruction, and an interface may list more than is used.
fn direct_uses(module: &Spirv<'_>) -> HashMap<u32, Vec<u32>> {
    let is_node = |global: &&Instruction<'_>| {
        use Op::*;
        matches!(
            global.op,
            Some(Variable | SpecConstantOp | SpecConstantComposite | ConstantComposite)
        )
    };
    let globals = module.globals.iter().filter(is_node).map(std::slice::from_ref);
    let functions = module.code.chunk_by(|_, next| next.op != Some(Op::Function));
    let nodes: HashMap<_, _> = globals
        .chain(functions)
        .filter_map(|body| Some((*body[0].operands.get(1)?, body)))
        .collect();
    // Most ids are those of values inside functions, which are numbered after nearly every node.
    let highest = nodes.keys().copied().max().unwrap_or_default();
    let uses = |body: &[Instruction<'_>]| {
        let words = body.iter().flat_map(possible_ids).copied();
        let mut ids: Vec<_> = words.filter(|id| *id <= highest && nodes.contains_key(id)).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    };
    nodes.iter().map(|(&id, body)| (id, uses(body))).collect()
}

/// An instruction's operands, without the plain numbers of the commonest instructions.
fn possible_ids<'a>(instruction: &'a Instruction<'_>) -> &'a [u32] {
    let operands = &*instruction.operands;
    let ids = match instruction.op {
        Some(Op::Load | Op::CompositeExtract) => operands.get(2..3),
        Some(Op::Store) => operands.get(..2),
        Some(Op::CompositeInsert) => operands.get(2..4),
        Some(Op::Variable | Op::SpecConstantOp) => operands.get(3..),
        Some(Op::ExtInst) => operands.get(4..),
        Some(Op::Function | Op::VectorShuffle | Op::Switch | Op::LoopMerge | Op::Line) => None,
        _ => Some(operands),
    };
    ids.unwrap_or_default()
}

fn reachable(uses: &HashMap<u32, Vec<u32>>, start: u32) -> Vec<u32> {
    let (mut found, mut seen) = (vec![start], HashSet::from([start]));
    let mut next = 0;
    while let Some(id) = found.get(next) {
        found.extend(uses.get(id).into_iter().flatten().filter(|&&used| seen.insert(used)));
        next += 1;
    }
    found
}

/// The names of the variables, and of the functions that are called, that the module imports.
pub(super) fn imports(module: &Spirv<'_>) -> Vec<String> {
    let decorated = |decoration: Decoration| {
        module.all(Op::Decorate).filter_map(move |operands| match operands {
            [target, kind, details @ ..] if *kind == decoration as u32 => Some((target, details)),
            _ => None,
        })
    };
    let built_in: HashSet<_> = decorated(Decoration::BuiltIn).map(|(target, _)| target).collect();
    let called =
        module.code.iter().filter_map(|instruction| instruction.of(Op::FunctionCall).get(2));
    let variables = module.all(Op::Variable).filter_map(|operands| operands.get(1));
    let needed: HashSet<_> = called.chain(variables.filter(|id| !built_in.contains(id))).collect();
    decorated(Decoration::LinkageAttributes)
        .filter(|(target, details)| {
            needed.contains(target) && details.last() == Some(&(LinkageType::Import as u32))
        })
        .map(|(_, details)| decode_string(details))
        .collect()
}
