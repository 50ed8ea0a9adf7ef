//! A string under every runtime, and the rewrite offered for it.

#![no_main]

#[path = "../../tests/library/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::check_runtimes(text));
