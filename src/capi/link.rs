//! `clopts_link`, and what its result holds.

use std::ffi::{c_char, c_int};
use std::ptr;

use super::outcome::Outcome;
use super::{array, ask, create, list};
use crate::standard::private::conflicts;

/// `clopts_module`.
#[repr(C)]
struct RawModule {
    compiled: *const Outcome,
    created: *const Outcome,
}

/// `None` if some result was refused, or comes from another table.
fn link(link: &Outcome, modules: &[(&Outcome, Option<&Outcome>)]) -> Option<Box<Outcome>> {
    let options = link.call()?;
    let mut merged = Vec::new();
    for &(compiled, created) in modules {
        let compiled_call =
            compiled.call().filter(|call| ptr::eq(call.parsed.table, options.parsed.table))?;
        let created = match created {
            Some(created) => Some(created.call()?),
            None => None,
        };
        let module = match options.merge_into(compiled_call, created) {
            Ok(Some(request)) => compiled.derive(request),
            Ok(None) => compiled.duplicate(),
            Err(errors) => return Some(link.refusal(errors)),
        };
        if module.call().is_none() {
            return Some(module.with_cl_error(options.stage.cl_error()));
        }
        merged.push(*module);
    }
    let calls: Vec<_> = merged.iter().filter_map(Outcome::call).collect();
    let mut linked = link.duplicate();
    let conflicts = conflicts(&calls, |row| options.parsed.table.option(row).name);
    linked.adopt(merged, conflicts);
    Some(linked)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_link(
    options: *const Outcome,
    modules: *const RawModule,
    count: usize,
) -> *mut Outcome {
    // SAFETY: the header asks for null or live results, and for `count` modules.
    let (options, modules) = unsafe { (options.as_ref(), array(modules, count)) };
    // SAFETY: as above.
    let module =
        |module: &RawModule| unsafe { Some((module.compiled.as_ref()?, module.created.as_ref())) };
    create(|| {
        let modules =
            modules.iter().map(module).collect::<Option<Vec<_>>>().filter(|all| all.len() == count);
        let linked = options.zip(modules).and_then(|(options, modules)| link(options, &modules));
        linked.unwrap_or_else(|| {
            Outcome::misuse("clopts_link needs results of one table that were accepted")
        })
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_linked_module(linked: *const Outcome, index: usize) -> *const Outcome {
    // SAFETY: the header asks for null or a live result.
    unsafe { ask(linked, ptr::null(), |outcome| outcome.module(index).map(ptr::from_ref)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_conflicts(
    linked: *const Outcome,
    count: *mut c_int,
) -> *const *const c_char {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { list(linked, count, Outcome::conflicting_options) }
}
