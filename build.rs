//! Runs the generator on the tables that the enabled features need.

// A package cannot be its own build dependency, so the generator is mounted here.
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/codegen/mod.rs"]
mod codegen;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/engine"]
mod engine {
    pub mod table;
}
#[cfg(feature = "cli")]
#[path = "layer/build.rs"]
mod layer;
#[cfg(feature = "opencl")]
#[path = "src/opencl/runtime/generate.rs"]
mod profiles;

use codegen::Generator;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if cfg!(feature = "standard") {
        Generator::standard().run();
    }
    if cfg!(feature = "opencl") {
        Generator::new("options.def.ron").extend("tables/vendors.ron").embedded().run();
    }
    if cfg!(feature = "spirv") {
        Generator::new("tables/llvm-spirv.ron").embedded().run();
    }
    // The files that are mounted here use this to tell the library from the build script.
    println!("cargo::rustc-cfg=library");
    #[cfg(feature = "opencl")]
    profiles::run();
    #[cfg(feature = "cli")]
    layer::build();
}
