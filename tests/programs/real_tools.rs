//! With the real clang, llvm-spirv, lld and PoCL. `.ci/offline` installs them and runs these.

mod kernels;
mod shipping;

use clopts::spirv::{self, Builder, Extension, OptionId, SpecConstant, SpecValue};
use object::{Object, ObjectSection, ObjectSymbol};

use crate::{COMPILER, DEVICE, Folder, Run, root};

const RELEASES: [u32; 2] = [15, 19];

/// Compiles `k.cl` to `out` for `device.txt`.
fn compile(folder: &Folder, llvm: u32, mode: &str, options: &str, force_denormals: &str) -> Run {
    let mut command = folder.command(COMPILER);
    command
        .env("CLOPTS_CLANG", format!("clang-{llvm}"))
        .env("CLOPTS_LLVM_SPIRV", format!("llvm-spirv-{llvm}"));
    command.env("AMD_GPU_FORCE_SINGLE_FP_DENORM", force_denormals);
    Run::of(command.args([
        "--source=k.cl",
        "--output=out",
        "--cl-device-info=device.txt",
        "--mode",
        mode,
        "--options",
        options,
    ]))
}

fn compile_valid_spirv(folder: &Folder, llvm: u32, options: &str) -> Run {
    let run = compile(folder, llvm, "spir-v", options, "").succeeds();
    folder.run("spirv-val", &["out"]).succeeds();
    run
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19, and spirv-val"]
fn modules_are_valid_for_each_width_and_language() {
    let kernel = "kernel void k(global double *p, read_only image2d_t i) { p[get_global_id(0)] = sin(p[1]) + get_image_width(i); }";
    for (llvm, bits) in RELEASES.into_iter().flat_map(|llvm| [(llvm, 32), (llvm, 64)]) {
        let device = DEVICE.replace("=64", &format!("={bits}")).replace("OpenCL 3.0", "OpenCL 3.1");
        let folder = Folder::with(&[("k.cl", kernel), ("device.txt", &device)]);
        for options in [
            "-Werror -cl-denorms-are-zero -cl-strict-aliasing -cl-uniform-work-group-size -cl-kernel-arg-info",
            "-cl-std=CL2.0 -Werror",
            "-cl-std=CL3.0 -Werror -O2",
            "-cl-std=CL3.1 -g -cl-fast-relaxed-math",
            "-x clc++",
            "-cl-std=CLC++2021 -Werror -Wf,-Xclang,-gline-tables-only",
        ] {
            compile_valid_spirv(&folder, llvm, options);
            assert!(folder.run("spirv-dis", &["out"]).stdout.contains(&format!("Physical{bits}")));
        }
    }
}

#[test]
#[ignore = "needs clang 15 and 19"]
fn a_kernel_sees_exactly_its_device() {
    for (llvm, images) in RELEASES.into_iter().flat_map(|llvm| [(llvm, true), (llvm, false)]) {
        let device = DEVICE
            .replace("cl_khr_3d_image_writes", "cl_khr_spir")
            .replace("SUPPORT=1", &format!("SUPPORT={images}"));
        let folder = Folder::with(&[("k.cl", ""), ("device.txt", &device)]);
        for (language, number) in [("CL1.2", 120), ("CL2.0", 200), ("CL3.0", 300)] {
            compile(&folder, llvm, "binary", &format!("-cl-std={language} -Wf,-E,-dM"), "")
                .succeeds();
            let macros = String::from_utf8(folder.read("out").unwrap()).unwrap();
            let names = macros.lines().filter_map(|line| line.split(' ').nth(1));
            let extensions = clopts::device::Device::parse(&device).unwrap().extensions;
            assert_eq!(
                extensions,
                names
                    .filter(|name| name.starts_with("cl_") || name.starts_with("cles_"))
                    .map(String::from)
                    .collect()
            );
            assert!(
                macros.contains("__OPENCL_VERSION__ 300")
                    && macros.contains(&format!("__OPENCL_C_VERSION__ {number}"))
            );
            assert_eq!(macros.contains("__IMAGE_SUPPORT__"), images);
            assert!(
                number < 300
                    || macros.contains("__opencl_c_images ") == images
                        && !macros.contains("__opencl_c_pipes")
            );
        }
    }
}

#[test]
#[ignore = "needs clang and llvm-spirv 15 and 19, and spirv-val"]
fn a_feature_is_assumed_only_if_the_kernel_needs_it_and_the_file_is_silent() {
    let kernel = "kernel void k(global int *p, read_write image2d_t i) { static global int n; *p = n++ + read_imagei(i, (int2)0).x; }";
    for llvm in RELEASES {
        let folder = Folder::with(&[("k.cl", kernel), ("device.txt", DEVICE)]);
        let messages = compile_valid_spirv(&folder, llvm, "-cl-std=CL3.0").stderr;
        assert!(messages.starts_with("note: assuming __opencl_c_program_scope_global_variables, __opencl_c_read_write_images, which") && messages.lines().count() == 1);
        assert!(!folder.run("spirv-dis", &["out"]).stdout.contains("Generic"));
        folder.write("device.txt", format!("{DEVICE}CL_DEVICE_OPENCL_C_FEATURES="));
        compile(&folder, llvm, "spir-v", "-cl-std=CL3.0", "").fails(1, "error:");
    }
}

#[test]
#[ignore = "needs clang and llvm-spirv 15"]
fn the_compilers_messages_reach_the_user() {
    let folder = Folder::with(&[("k.cl", "kernel void k() { oops; }"), ("device.txt", DEVICE)]);
    let run = compile(&folder, 15, "spir-v", "", "").fails(1, "undeclared identifier 'oops'");
    assert!(!run.stderr.contains("llvm-spirv") && folder.read("out").is_none());
}

#[test]
#[ignore = "needs clang, llvm-spirv, a C compiler, and PoCL 7.1 in OCL_ICD_VENDORS"]
fn a_kernel_computes_with_its_macros_and_headers() {
    let kernel = "#include \"scale.h\"\nkernel void k(global int *p) { TYPE i = get_global_id(0); p[i] = i * SCALE + OFFSET; }";
    let folder = Folder::with(&[
        ("k.cl", kernel),
        ("my dir/scale.h", "#define SCALE 10"),
        ("device.txt", DEVICE),
    ]);
    folder
        .run(
            "cc",
            &[root().join("tests/c/run_spirv.c").to_str().unwrap(), "-lOpenCL", "-o", "host"],
        )
        .succeeds();
    for llvm in RELEASES {
        compile_valid_spirv(
            &folder,
            llvm,
            r#"-cl-std=CL3.0 -I "my dir" -D OFFSET=7 -DTYPE="unsigned int""#,
        );
        let host = folder.0.path().join("host");
        assert_eq!(folder.run(host.to_str().unwrap(), &["out"]).succeeds().stdout, "7 17 27 37\n");
    }
}

/// The bytes of a symbol in an ELF file.
fn symbol<'a>(elf: &'a [u8], name: &str) -> &'a [u8] {
    let file = object::File::parse(elf).unwrap();
    let symbol = file.dynamic_symbols().find(|symbol| symbol.name() == Ok(name)).unwrap();
    let section = file.section_by_index(symbol.section_index().unwrap()).unwrap();
    section.data_range(symbol.address(), symbol.size()).unwrap().unwrap()
}

#[test]
#[ignore = "needs clang 15 and 19, lld and rocm-device-libs"]
fn code_objects_have_the_right_denormal_mode() {
    // The kernel compiles only if the device library that was linked agrees with the mode.
    let kernel = "extern constant bool __oclc_daz_opt; void mismatch(void);
        kernel void k(global float *p) { if (__oclc_daz_opt == KEEPS) mismatch(); p[0] = sin(p[1]); }";
    let targets = [
        ("Hawaii", [false; 3]),
        ("gfx803", [false, true, false]),
        ("gfx900:xnack-", [true, true, false]),
        ("gfx1030", [true, true, false]),
    ];
    for (llvm, (name, expected)) in
        RELEASES.into_iter().flat_map(|llvm| targets.map(|target| (llvm, target)))
    {
        let folder =
            Folder::with(&[("k.cl", kernel), ("device.txt", &DEVICE.replace("Test device", name))]);
        for (force, keeps) in ["-1", "1", "0"].into_iter().zip(expected) {
            for (flag, keeps) in [("", keeps), ("-cl-denorms-are-zero", false)] {
                compile(&folder, llvm, "binary", &format!("-DKEEPS={keeps} {flag}"), force)
                    .succeeds();
                let mode = symbol(&folder.read("out").unwrap(), "k.kd")[50] & 3;
                assert_eq!(
                    mode,
                    if keeps { 3 } else { 0 },
                    "clang {llvm}, {name}, forced {force}, {flag}"
                );
            }
        }
    }
}

const SPEC_MODULE: &str = "OpCapability Addresses\nOpCapability Linkage\nOpCapability Kernel
    OpMemoryModel Physical64 OpenCL\nOpDecorate %a SpecId 1\nOpDecorate %b SpecId 2
    %int = OpTypeInt 32 0\n%float = OpTypeFloat 32\n%a = OpSpecConstant %int 1\n%b = OpSpecConstant %float 1";

#[test]
#[ignore = "needs clang 15, llvm-spirv 15 and 19, and spirv-as"]
fn the_translator_accepts_the_argument_lists_that_we_write() {
    let folder = Folder::with(&[
        ("k.cl", "kernel void k(global int *p) { *p = 1; }"),
        ("spec.txt", SPEC_MODULE),
    ]);
    folder.run("clang-15", &["-c", "--target=spir64", "-emit-llvm", "k.cl"]).succeeds();
    folder.run("spirv-as", &["--target-env", "spv1.0", "spec.txt", "-o", "spec.spv"]).succeeds();
    let translate = |llvm, args: Vec<String>| {
        Run::of(folder.command(&format!("llvm-spirv-{llvm}")).args(args)).succeeds()
    };
    for llvm in RELEASES {
        let mut builder = Builder::new();
        for &extension in Extension::ALL.iter().filter(|extension| extension.is_known_to(llvm)) {
            builder.extension(Some(extension), true);
        }
        translate(llvm, builder.input("k.bc").to_args().unwrap());
        let constants = [(1, SpecValue::I32(7)), (2, SpecValue::F32(-2.5))]
            .map(|(id, value)| SpecConstant { id, value });
        translate(
            llvm,
            Builder::new()
                .input("spec.spv")
                .reverse(true)
                .spec_constants(&constants)
                .to_args()
                .unwrap(),
        );
    }

    let lines = [
        "k.bc -spirv-max-version 1.2 --spirv-mem2reg=TRUE --spirv-allow-unknown-intrinsics --spirv-fp-contract=off --spirv-preserve-auxdata",
        "k.bc --spirv-text --spirv-ext-inst=OpenCL.std --spirv-debug-info-version=legacy --spirv-allow-extra-diexpressions",
        "k.bc -o dis --spirv-tools-dis --spirv-replace-fmuladd-with-ocl-mad=false --preserve-ocl-kernel-arg-type-metadata-through-string",
        "-s k.bc --spirv-ext -all --spirv-emit-function-ptr-addr-space",
        "--version",
        "--to-text spec.spv",
        "--to-binary spec.spt",
        "--spec-const-info --spirv-print-report spec.spv",
        "-r k.spv -o back --spirv-target-env=SPV-IR --spirv-builtin-format=global --spirv-gen-kernel-arg-name-md --spec-const=''",
        "-r spec.spv --fnvar-spec-enable --fnvar-category=1 --fnvar-family=2 --fnvar-arch=3 --fnvar-target=4 --fnvar-features=1,2 --fnvar-capabilities=0x5 --fnvar-spv-out=v.spv",
    ];
    let mut untried: Vec<_> = OptionId::ALL.into();
    for options in lines.map(|line| spirv::parse(line).unwrap()) {
        let output = options.output_name();
        output.iter().for_each(|name| folder.write(name, ""));
        translate(19, options.to_args());
        assert!(output.is_none_or(|name| !folder.read(&name).unwrap().is_empty()), "{options:?}");
        untried.retain(|&option| !options.is_given(option));
    }
    // All but the first are newer than 19.1.
    use OptionId::{
        AddrspaceMap, ErrorHandling, FunctionProgramAddrspace, Help, UseLlvmBackendTarget,
    };
    assert_eq!(
        untried,
        [Help, ErrorHandling, UseLlvmBackendTarget, AddrspaceMap, FunctionProgramAddrspace]
    );
}
