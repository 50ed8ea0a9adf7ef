//! Kernels that the tools, left to themselves, get wrong or refuse.

use std::fs;

use super::{RELEASES, compile, compile_valid_spirv};
use crate::{COMPILER, DEVICE, Folder, root};

fn with_kernel(kernel: &str, device: &str) -> Folder {
    Folder::with(&[("k.cl", kernel), ("device.txt", device)])
}

fn with_extensions(names: &str) -> String {
    DEVICE.replace("cl_vendor_own", names)
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19, spirv-val, a C compiler, and PoCL 7.1 in OCL_ICD_VENDORS"]
fn each_sample_is_valid_and_computes_its_values() {
    let folder = with_kernel("", DEVICE);
    let host = folder.0.path().join("host");
    let host_source = root().join("tests/c/run_spirv.c");
    folder.run("cc", &[host_source.to_str().unwrap(), "-lOpenCL", "-o", "host"]).succeeds();
    for entry in fs::read_dir(root().join("tests/data/kernels")).unwrap() {
        let kernel = fs::read_to_string(entry.unwrap().path()).unwrap();
        let expected = kernel.lines().find_map(|line| line.strip_prefix("// Gives: ")).unwrap();
        folder.write("k.cl", &kernel);
        for llvm in RELEASES {
            folder.write(
                "device.txt",
                DEVICE.replace("=64", "=32").replace("SPIR-V_1.2 SPIR-V_1.4", ""),
            );
            compile_valid_spirv(&folder, llvm, "");
            folder.run("spirv-val", &["--target-env", "opencl1.2", "out"]).succeeds();
            folder.write("device.txt", with_extensions("cl_khr_spir"));
            compile(&folder, llvm, "binary", "", "").succeeds();
            for options in ["-Werror", "-cl-opt-disable", "-cl-std=CLC++"] {
                assert_eq!(compile_valid_spirv(&folder, llvm, options).stderr, "");
                let values = folder.run(host.to_str().unwrap(), &["out"]).succeeds().stdout;
                assert_eq!(values.trim(), expected, "release {llvm}, {options}:\n{kernel}");
            }
        }
    }
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19, lld and rocm-device-libs"]
fn inline_functions_have_bodies_in_every_mode_and_at_every_level() {
    let (spir, gpu) = (with_extensions("cl_khr_spir"), DEVICE.replace("Test device", "gfx900"));
    for (mode, device) in [("spir-v", DEVICE), ("binary", &spir), ("binary", &gpu)] {
        let folder = with_kernel(include_str!("../../data/kernels/inline.cl"), device);
        for llvm in RELEASES {
            for options in ["", "-O0", "-O1", "-Os", "-cl-std=CL3.0 -O3", "-cl-std=CLC++"] {
                compile(&folder, llvm, mode, options, "").succeeds();
            }
        }
        // The same check that passed those must notice a function that really has no body.
        for attribute in ["", "__attribute__((overloadable))"] {
            let kernel = format!(
                "{attribute} int convert_absent(int); kernel void k(global int *p) {{ *p = convert_absent(1); }}"
            );
            folder.write("k.cl", kernel);
            RELEASES
                .into_iter()
                .for_each(|llvm| drop(compile(&folder, llvm, mode, "", "").fails(1, "absent")));
        }
    }
}

#[test]
#[ignore = "needs clang and llvm-spirv, and spirv-dis"]
fn a_module_for_linking_may_lack_a_definition() {
    let folder = with_kernel("extern constant int n; kernel void k(global int *p) { *p = n; }", "");
    for mode in ["--mode=spir-v", "--mode=binary"] {
        let args = ["--source=k.cl", "--output=out", "--device=opencl-1.2", mode, "--linkable"];
        folder.run(COMPILER, &args[..4]).fails(1, "uses `n` but has no definition");
        folder.run(COMPILER, &args).succeeds();
    }
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19, and spirv-dis"]
fn the_runtime_may_optimise_unless_it_is_told_not_to() {
    let kernel = "int f(int x) { return x * x; } kernel void k(global int *p) { *p = f(*p); }";
    let folder = with_kernel(kernel, &with_extensions("cl_khr_spir"));
    for (llvm, options) in
        RELEASES.into_iter().flat_map(|llvm| [(llvm, ""), (llvm, "-cl-opt-disable")])
    {
        compile_valid_spirv(&folder, llvm, options);
        assert_eq!(
            folder.run("spirv-dis", &["out"]).stdout.contains("DontInline"),
            !options.is_empty()
        );
        compile(&folder, llvm, "binary", &format!("{options} -Wf,-S"), "").succeeds();
        let text = String::from_utf8(folder.read("out").unwrap()).unwrap();
        assert_eq!(text.contains("optnone"), !options.is_empty());
    }
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19, and spirv-val"]
fn no_feature_is_assumed_that_the_kernel_can_do_without() {
    let device = DEVICE.replace("cl_khr_subgroup_ballot", "");
    let guard = "#ifdef __opencl_c_atomic_order_acq_rel\n#error\n#endif\n";
    for (body, features) in [
        ("*p = sub_group_reduce_add(*p);", "__opencl_c_subgroups"),
        (
            "atomic_fetch_add((global atomic_int *)p, 1);",
            "__opencl_c_atomic_scope_device, __opencl_c_atomic_order_seq_cst",
        ),
    ] {
        for (llvm, guard) in [(15, ""), (19, ""), (19, guard)] {
            let folder =
                with_kernel(&format!("{guard}kernel void k(global int *p) {{ {body} }}"), &device);
            let note = compile_valid_spirv(&folder, llvm, "-cl-std=CL3.0").stderr;
            assert!(note.starts_with(&format!("note: assuming {features}, which")), "{note}");
        }
    }
}

const OPENCL_C_3_1: &str = "#if __OPENCL_C_VERSION__ != 310 || CL_VERSION_3_1 != 310\n#error\n#endif
    kernel void k(global uint *p, global uchar4 *v) {
        p[0] = bit_reverse(p[1]) + dot(v[0], v[1]) + sub_group_shuffle(p[2], 1) + sub_group_rotate(p[3], 1)
            + sub_group_shuffle_up(p[4], 1) + sub_group_reduce_add(p[5]) + sub_group_broadcast(v[2], 0).x;
    }";

#[test]
#[ignore = "needs clang 15, 19 and 23, llvm-spirv 15 and 19, and spirv-val"]
fn the_core_functions_of_3_1_need_no_extension() {
    let device = with_extensions("cl_khr_spir")
        .replace("OpenCL 3.0", "OpenCL 3.1")
        .replace("cl_khr_subgroup_ballot", "");
    let folder = with_kernel(OPENCL_C_3_1, &device);
    for llvm in RELEASES {
        assert_eq!(compile_valid_spirv(&folder, llvm, "-cl-std=CL3.1 -Werror").stderr, "");
    }
    assert_eq!(compile(&folder, 23, "binary", "-cl-std=CL3.1 -Werror", "").succeeds().stderr, "");
}

#[test]
#[ignore = "needs clang 19 and 23, llvm-spirv 19, and spirv-val"]
fn an_extension_brings_its_features_and_functions() {
    let device = with_extensions(
        "cl_khr_spir cl_khr_fp16 cl_ext_image_unorm_int_2_101010 cl_intel_subgroups cl_intel_spirv_subgroups",
    );
    let kernel = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global ulong *p, global atomic_half *h) {
            p[0] = clock_read_device() + atomic_load_explicit(h, memory_order_relaxed, memory_scope_work_group);
            p[1] = intel_sub_group_shuffle((uint)p[2], 0) + __opencl_c_ext_image_unorm_int_2_101010;
        }";
    let folder = with_kernel(kernel, &device);
    compile_valid_spirv(&folder, 19, "-cl-std=CL3.0");
    compile(&folder, 23, "binary", "-cl-std=CL3.0", "").succeeds();
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19"]
fn a_kernel_that_needs_a_later_language_is_told_so() {
    let kernel = "kernel void k(global int *p) { *p = work_group_reduce_add(*p); }";
    for (llvm, version, advice) in [
        (15, "OpenCL 3.0", "it compiles with -cl-std=CL2.0\n"),
        (19, "OpenCL 1.2", "it compiles with -cl-std=CL2.0, which the device lacks\n"),
    ] {
        compile(
            &with_kernel(kernel, &DEVICE.replace("OpenCL 3.0", version)),
            llvm,
            "spir-v",
            "",
            "",
        )
        .fails(1, advice);
    }
    let broken = compile(&with_kernel("oops", DEVICE), 15, "spir-v", "", "").fails(1, "error");
    assert!(!broken.stderr.contains("-cl-std"));
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19"]
fn a_name_that_starts_with_an_at_sign_is_a_name() {
    let folder = Folder::with(&[
        (
            "@k.cl",
            "#include \"near.h\"\n#include <far.h>\nkernel void k(global int *p) { *p = NEAR + FAR; }",
        ),
        ("near.h", "#define NEAR 1"),
        ("@include/far.h", "#define FAR 2"),
        // What clang would read as further arguments.
        ("k.cl", "-wrong -wrong"),
        ("include", "-wrong -wrong"),
    ]);
    for llvm in RELEASES {
        let clang = format!("--clang=clang-{llvm}");
        let args = [
            &clang,
            "--device=opencl-1.2",
            "--mode=spir-v",
            "--source=@k.cl",
            "--output=out",
            "--depfile=d",
            "--",
            "-I@include",
        ];
        folder.run(COMPILER, &args).succeeds();
        let rule = String::from_utf8(folder.read("d").unwrap()).unwrap();
        assert!(
            rule.starts_with("out: @k.cl ")
                && rule.contains("@include/far.h")
                && !rule.contains("null"),
            "{rule}"
        );
    }
}

#[test]
#[ignore = "needs clang 15"]
fn an_argument_that_lacks_its_value_takes_none_of_ours() {
    let folder = with_kernel("kernel void k() {}", DEVICE);
    compile(&folder, 15, "spir-v", "-Wf,-Xclang", "").fails(1, "argument to '-Xclang' is missing");
}

#[test]
#[ignore = "needs clang and llvm-spirv"]
fn what_is_learnt_of_a_real_tool_is_kept() {
    let folder = with_kernel("kernel void k() {}", DEVICE);
    compile(&folder, 15, "spir-v", "", "").succeeds();
    let notes = fs::read_dir(folder.0.path().join("clopts")).unwrap();
    let names: Vec<_> =
        notes.map(|note| note.unwrap().file_name().into_string().unwrap()).collect();
    assert!(matches!(&names[..], [name] if name.contains("SPV_KHR_shader_clock")), "{names:?}");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs clang and llvm-spirv"]
fn a_header_is_found_in_a_folder_whose_name_is_not_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let folder =
        Folder::with(&[("k.cl", "#include <a.h>\nkernel void k(global int *p) { *p = A; }")]);
    let headers = folder.0.path().join(OsStr::from_bytes(b"Jos\xe9"));
    fs::create_dir(&headers).unwrap();
    folder.write("k.options", b"-I Jos\xe9");
    for (header, compiled) in [("#define A 1", "1 "), ("#define A 1", "0 "), ("#define A 2", "1 ")]
    {
        fs::write(headers.join("a.h"), header).unwrap();
        let run = folder.run(COMPILER, &["--cache-dir=.", "--device=opencl-1.2", "--mode=spir-v"]);
        assert!(run.succeeds().stderr.starts_with(compiled));
    }
}
