//! A device file.

#![no_main]

#[path = "../../tests/library/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| invariants::check_device(text));
