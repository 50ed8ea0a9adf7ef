//! A command line of llvm-spirv.

#![no_main]

#[path = "../../tests/library/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::check_translator(text));
