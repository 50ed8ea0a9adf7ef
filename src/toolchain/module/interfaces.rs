//! Follows the references in a SPIR-V module, to complete each kernel's list of the global
//! variables that it uses (its *interface*), and to list the names that the module imports.

use std::collections::{HashMap, HashSet};

use ::spirv::{Decoration, LinkageType, Op, StorageClass};

use super::instructions::{Instruction, Spirv, decode_string, split_string};

/// An entry point must list the variables that it uses: the built-in ones, and from SPIR-V 1.4 on
/// all that lie outside functions. llvm-spirv 15 and 19 miss those that are reached through a
/// constant.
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

/// The graph of references. Its nodes are the functions, the global variables and the constants
/// that can hold an address, and each node's id maps to the nodes that it refers to.
///
/// Any operand that equals a node's id counts, even if it is really a literal number. That spares
/// us the grammar of every instruction, and an interface may list more than is used.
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
    // A shortcut: most ids belong to values inside functions and are higher than any node's, so
    // they need no look-up.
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

/// The operands that may refer to a node. Literal numbers are left out for the commonest
/// instructions.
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
