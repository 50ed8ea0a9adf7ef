//! The ways to ship compiled kernels that the manual and the CMake example show.

use std::fs;
use std::path::Path;

use crate::{COMPILER, Folder, Run, root};

fn with_example() -> Folder {
    let folder = Folder::with(&[]);
    for entry in fs::read_dir(root().join("examples/cmake")).unwrap().map(Result::unwrap) {
        if entry.path().is_file() {
            folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    folder
}

fn shell(folder: &Folder, script: &str) -> Run {
    let programs = Path::new(COMPILER).parent().unwrap().display();
    let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
    Run::of(folder.command("sh").env("PATH", path).args(["-ec", script])).succeeds()
}

#[test]
#[ignore = "needs clang, llvm-spirv, clinfo, a C compiler, and PoCL 7.1 in OCL_ICD_VENDORS"]
fn the_manuals_commands_work() {
    let manual = fs::read_to_string(root().join("docs/offline-compiler.md")).unwrap();
    let opening = manual.split("\n## ").nth(1).unwrap();
    let blocks = opening.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let folder = with_example();
    let printed: Vec<_> = blocks.map(|script| shell(&folder, script).stdout).collect();
    assert_eq!(printed, ["", "7 17 27 37\n", ""]);
    assert!(opening.contains("7 17 27 37"));
}

#[test]
#[ignore = "needs cmake, make, ninja, clang, llvm-spirv, and PoCL 7.1 in OCL_ICD_VENDORS"]
fn the_cmake_example_rebuilds_when_a_header_changes() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let folder = with_example();
        shell(&folder, &format!("cmake -B 'my build' -G '{generator}'"));
        let build = || {
            let log =
                shell(&folder, "cmake --build 'my build' && cd 'my build' && ./host scale.spv")
                    .stdout;
            (log.contains("Compiling scale.cl"), log.lines().last().unwrap().to_owned())
        };
        assert_eq!(build(), (true, "7 17 27 37".into()));
        assert_eq!(build(), (false, "7 17 27 37".into()));
        folder.write("factor.h", "#define FACTOR 100\n");
        assert_eq!(build(), (true, "7 107 207 307".into()));
    }
}
