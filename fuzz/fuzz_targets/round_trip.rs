//! Bytes, and their lines as split words, read back from their canonical form.

#![no_main]

#[path = "../../tests/library/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariants::check_string(bytes);
    invariants::check_words(&String::from_utf8_lossy(bytes).split('\n').collect::<Vec<_>>());
});
