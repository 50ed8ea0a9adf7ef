//! A table gives Rust, or an error that names its file.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = clopts::codegen::table_to_rust("t.ron", text) {
        assert!(error.to_string().starts_with("t.ron:"));
    }
});
