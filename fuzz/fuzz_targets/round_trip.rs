//! A string, and its lines as split words, read back from their canonical form.

#![no_main]

#[path = "../../tests/library/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| {
    invariants::check_string(text);
    invariants::check_words(&text.split('\n').collect::<Vec<_>>());
});
