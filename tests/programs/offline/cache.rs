//! Cache folders.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{command, has_arg, path, ready, run, text, with_tools};
use crate::{DEVICE, Run};

#[test]
fn a_cache_folder_in_each_mode() {
    let folder = ready();
    let files = [
        ("a.1f.cl", "fine"),
        ("a.1f.options", "\u{feff}-DA\r\n"),
        ("bad.cl", "FAIL"),
        ("c.cl", "fine"),
        ("old.cl", "fine"),
        ("old.spv64", "old"),
        ("typo.cl", "fine"),
        ("typo.options", "-O9"),
    ];
    files.iter().for_each(|(name, text)| folder.write(&format!("cache/{name}"), text));
    let cache = |mode: &str| run(&folder, &["--cache-dir=cache", "--cache-mode", mode]);

    cache("force-read").fails(1, "0 compiled, 1 already present, 4 failed");
    let first = cache("compile-if-absent").fails(1, "2 compiled, 1 already present, 2 failed");
    assert!(
        first.stderr.contains("told to fail") && first.stderr.contains("failed: cache/typo.cl")
    );
    assert!(
        has_arg(&folder, "cache/a.1f.spv64", "-DA") && !has_arg(&folder, "cache/c.spv64", "-DA")
    );
    assert!(has_arg(&folder, "cache/old.spv64", "old"));

    folder.write("cache/bad.cl", "mended");
    folder.write("cache/typo.options", "");
    cache("overwrite").succeeds();
    assert!(has_arg(&folder, "cache/old.spv64", "cache/old.cl"));
    cache("force-read").succeeds();
}

#[test]
fn a_cached_binary_has_no_suffix() {
    let folder = ready();
    folder
        .write("device.txt", DEVICE.replace("cl_vendor_own", "cl_khr_spir").replace("=64", "=32"));
    run(&folder, &["--cache-dir=.", "--mode=binary"]).succeeds();
    run(&folder, &["--cache-dir=."]).succeeds();
    assert!(has_arg(&folder, "k", "--target=spir") && has_arg(&folder, "k.spv32", "--target=spir"));
}

#[test]
fn by_default_what_changed_is_compiled() {
    let folder = with_tools(&["clang", "llvm-spirv-19"]);
    folder.write("cache/a.cl", "INCLUDE late/a.h\n");
    folder.write("cache/a.options", "-I early -I late");
    folder.write("cache/a.headers/no-kernel.cl", "FAIL\n");
    ["late/a.h", "late/inner.h", "sub/outer.h"].iter().for_each(|header| folder.write(header, "1"));
    folder.write("cache/b.cl", "fine\n");
    let compiles = |count: usize, release| {
        let mut command = command(&folder, &["--cache-dir=cache"]);
        for count in [count, 0] {
            let summary = Run::of(command.env("MOCK_RELEASE", release)).succeeds().stderr;
            assert_eq!(
                summary,
                format!("{count} compiled, {} already present, 0 failed\n", 2 - count)
            );
        }
    };
    compiles(2, "17");
    for (file, content, count) in [
        ("cache/b.cl", "fine\n", 0),
        ("cache/b.cl", "good\n", 1),
        ("late/a.h", "2", 1),
        ("early/a.h", "found first", 1),
        ("cache/a.cl", "INCLUDE sub/outer.h late/inner.h\n", 1),
        ("sub/inner.h", "beside the header that includes it", 1),
        ("cache/b.options", "-DB", 1),
        ("cache/b.options", "-D B\r\n", 0),
        ("cache/b.spv64", "damaged", 1),
        ("cache/b.spv64", "", 1),
        ("device.txt", &DEVICE.replace("cl_khr_fp64", ""), 2),
        ("cache/.clopts-cache", "clopts cache record 99\n", 2),
    ] {
        folder.write(file, content);
        compiles(count, "17");
    }
    compiles(2, "18");

    folder.write("cache/b.cl", "FAIL\n");
    run(&folder, &["--cache-dir=cache"]).fails(1, "1 failed");
    assert_eq!(folder.read("cache/b.spv64"), None);
}

#[test]
fn an_empty_output_is_absent() {
    let folder = ready();
    folder.write("k.spv64", "");
    run(&folder, &["--cache-dir=.", "--cache-mode=force-read"]).fails(1, "k.spv64 is missing");
    run(&folder, &["--cache-dir=.", "--cache-mode=compile-if-absent"]).succeeds();
    assert!(has_arg(&folder, "k.spv64", "fine"));
}

#[test]
fn links_are_followed_and_a_dangling_one_is_named() {
    let folder = ready();
    folder.write("elsewhere/a.cl", "fine\n");
    folder.write("cache/b.cl", "fine\n");
    for (link, target) in [
        ("one", "../elsewhere"),
        ("two", "../elsewhere"),
        ("loop", "."),
        ("lost", "gone"),
        ("b.options", "gone"),
    ] {
        symlink(target, path(&folder, "cache").join(link)).unwrap();
    }
    let run =
        run(&folder, &["--cache-dir=cache"]).fails(1, "1 compiled, 0 already present, 1 failed");
    assert!(
        run.stderr.contains("cannot read cache/b.options")
            && run.stderr.contains("cache/lost leads nowhere")
    );
    assert!(has_arg(&folder, "elsewhere/a.spv64", "fine"));
}

#[test]
fn a_binary_never_replaces_an_unrelated_file() {
    let folder = ready();
    let cache = |mode| {
        run(
            &folder,
            &["--cache-dir=.", "--device=opencl-1.2", "--mode=binary", "--cache-mode", mode],
        )
    };
    folder.write("k", "#!/bin/sh\n");
    for mode in ["changed", "overwrite"] {
        cache(mode).fails(1, "./k is not a compiled kernel");
    }
    fs::set_permissions(path(&folder, "k"), Permissions::from_mode(0o755)).unwrap();
    for mode in ["compile-if-absent", "force-read"] {
        cache(mode).fails(1, "./k is not a compiled kernel");
    }
    assert_eq!(text(&folder, "k"), "#!/bin/sh\n");
    folder.write("k", b"BC\xC0\xDE of an earlier run");
    for mode in ["changed", "overwrite"] {
        assert!(cache(mode).succeeds().stderr.starts_with("1 compiled"));
    }
}
