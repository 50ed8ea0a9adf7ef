//! Turns the shipped profiles into static data, so that using one costs no time at start-up. Only
//! the build script mounts this file.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "profile/mod.rs"]
mod profile;
#[path = "../../engine/lex/quoting.rs"]
mod quoting;

use std::path::PathBuf;
use std::{env, fs};

use heck::ToUpperCamelCase;
use profile::{Profile, release};
use quoting::Quoting;

const FOLDER: &str = "tables/runtimes";

/// The runtimes whose newest profile has a variant of `Runtime`, in the order of `Runtime::ALL`.
const VARIANTS: &[&str] =
    &["amd", "nvidia", "pocl", "intel-cpu", "intel-gpu", "rusticl", "oclgrind"];

pub fn run() {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut profiles = read_all();
    let release = |profile: &Profile| release::numbers(&profile.version).collect::<Vec<_>>();
    let all = profiles.clone();
    let is_old = |one: &Profile| {
        all.iter().any(|other| other.name == one.name && release(other) > release(one))
    };
    let variant = |profile: &Profile| VARIANTS.iter().position(|name| *name == &*profile.name);
    profiles.sort_by_key(|profile| {
        let rank = variant(profile).unwrap_or(VARIANTS.len());
        let age = std::cmp::Reverse(release(profile));
        (&*profile.name == "khronos", is_old(profile), rank, profile.name.clone(), age)
    });
    let runtimes = profiles.iter().enumerate().map(|(index, profile)| match &*profile.name {
        "khronos" => "Runtime::Khronos(Version::new(3, 0))".into(),
        name if variant(profile).is_some() && !is_old(profile) => {
            format!("Runtime::{}", name.to_upper_camel_case())
        }
        _ => format!("Runtime::Other(ProfileId(Source::Shipped({index})))"),
    });
    let runtimes = runtimes.collect::<Vec<_>>().join(", ");
    let current = profiles.iter().filter(|profile| !is_old(profile)).count() - 1;
    let entries = profiles.iter().map(|profile| {
        let (name, version) = (&*profile.name, &*profile.version);
        let label = if is_old(profile) { format!("{name}:{version}") } else { name.into() };
        format!("Known::new(Borrowed({label:?}), {}),\n", as_rust(profile))
    });
    let code = format!(
        "pub(crate) const RUNTIMES: &[Runtime] = &[{runtimes}];\n\
         pub(crate) const CURRENT: usize = {current};\n\
         pub(crate) static PROFILES: [Known; {}] = [\n{}];\n",
        profiles.len(),
        entries.collect::<String>(),
    );
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("profiles.rs"), code).expect("OUT_DIR can be written");
}

/// The table is not built yet, so a test makes the checks that need it.
fn read_all() -> Vec<Profile> {
    let paths = fs::read_dir(FOLDER).expect(FOLDER).map(|entry| entry.expect(FOLDER).path());
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).map_err(|error| error.to_string());
        let profile =
            text.and_then(|t| profile::load::load(&t, |_| true).map_err(|e| e.to_string()));
        profile.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };
    paths.filter(|path| path.extension().is_some_and(|end| end == "ron")).map(read).collect()
}

/// `Debug` leaves out the names of enums, and the enums of quoting share some variants.
fn as_rust(profile: &Profile) -> String {
    let enums = [
        ("blanks", "Blanks"),
        ("double", "DoubleQuotes"),
        ("single", "SingleQuotes"),
        ("backslash", "Backslash"),
        ("empty_words", "EmptyWords"),
    ];
    enums.iter().fold(format!("{profile:?}"), |code, (field, name)| {
        code.replace(&format!(" {field}: "), &format!(" {field}: {name}::"))
    })
}
