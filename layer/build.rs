//! Builds the loader layer, a shared library that is embedded in the `optdump` executable.
//!
//! The layer cannot be a Cargo package: `cargo install` installs no shared library, and
//! `cargo package` leaves nested packages out. It has no dependencies, so one call of rustc
//! compiles it.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// Writes `$OUT_DIR/layer.so`, which is empty for a target that cannot have the layer.
pub fn build() {
    println!("cargo::rerun-if-changed=layer");
    println!("cargo::rerun-if-changed=src/watch/message.rs");
    let output = PathBuf::from(setting("OUT_DIR")).join("layer.so");
    let is_static_musl = setting("CARGO_CFG_TARGET_ENV") == "musl"
        && setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if setting("CARGO_CFG_TARGET_OS") != "linux" || is_static_musl {
        return fs::write(output, "").expect("cannot write to OUT_DIR");
    }
    // Only the linker's flags are passed on. Others, such as those for coverage, would need
    // libraries that the layer lacks.
    let flags = setting("CARGO_ENCODED_RUSTFLAGS").replace("-C\x1f", "-C");
    let linker_flags = flags.split('\x1f').filter(|flag| flag.starts_with("-Clink"));
    let status = Command::new(setting("RUSTC"))
        .args(["layer/lib.rs", "--crate-name=clopts_layer", "--crate-type=cdylib"])
        .args(["--edition=2024", "-Copt-level=s", "-Clto", "-Cstrip=symbols"])
        // A runtime may call one of our callbacks after the loader has closed the layer.
        .arg("-Clink-arg=-Wl,-z,nodelete")
        .args(["--target", &setting("TARGET")])
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(linker_flags)
        .arg("-o")
        .arg(output)
        .status()
        .expect("cannot run rustc");
    assert!(status.success(), "the loader layer did not compile");
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
