//! Device files, targets and command lines.

use clopts::device::{AllowedExtensions, AmdTarget, Device, ForceDenormals, SpirvLimits};
use clopts::spirv::Extension::*;
use clopts::toolchain::{Commands, Form, Job, Module, Product, Toolchain};
use clopts::{Error, Version};

const RAW: &str = include_str!("../data/clinfo/pocl.raw");
const JSON: &str = include_str!("../data/clinfo/pocl.json");
const FILE: &str = include_str!("../data/device.txt");

fn device(from: &str, to: &str) -> Device {
    Device::parse(&FILE.replace(from, to)).unwrap()
}

fn commands(device: &Device, product: &Product, text: &str) -> Result<Commands, Error> {
    let options = &clopts::parse(text).unwrap();
    Job { options, device: Some(device), product, source: "-k.cl".as_ref() }
        .commands(&Toolchain::new(15))
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = Device::parse(FILE).unwrap();
    assert_eq!(
        (clean.version, clean.spirv_version),
        (Version::new(3, 0), Some(Version::new(1, 4)))
    );
    assert_eq!(Device::parse(&format!("\u{feff}{FILE}\n\nOTHER=a \"b\"")).unwrap(), clean);
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  # note\n\t"),
        ("=", " = "),
        ("\"", "'"),
        ("\"", ""),
    ] {
        assert_eq!(device(from, to), clean, "{to:?}");
    }
}

#[test]
fn a_bad_file_names_its_line() {
    let damage = [
        ("BITS=64", "BITS=48"),
        ("CL_DEVICE_ADDRESS_BITS=64", ""),
        ("cl_khr_fp64", "cl_a,+cl_b"),
        ("SPIR-V_1.4", "SPIR-V"),
        ("\"OpenCL 3.0 test\"", "\"OpenCL 3.0"),
        ("SUPPORT=1", "SUPPORT=1\nCL_DEVICE_IMAGE_SUPPORT=0"),
    ];
    insta::assert_snapshot!(
        damage
            .map(|(from, to)| Device::parse(&FILE.replace(from, to)).unwrap_err().to_string())
            .join("\n\n")
    );
}

#[test]
fn options_are_checked_against_the_device() {
    let old = device("OpenCL 3.0", "OpenCL 1.2");
    let check = |device: &Device, text| {
        device.check(&clopts::parse(text).unwrap()).map_err(|e| e.diagnostics()[0].message.clone())
    };
    assert_eq!(check(&old, "-cl-std=CL1.2"), Ok(()));
    assert_eq!(
        check(&old, "-cl-std=CL2.0").unwrap_err(),
        "CL2.0 needs OpenCL 2.0, but the device has 1.2"
    );
    for (text, extension) in [
        ("-cl-std=CLC++", "cl_ext_cxx_for_opencl"),
        ("-x spir", "cl_khr_spir"),
        ("-cl-nv-verbose", "cl_nv_compiler_options"),
    ] {
        assert!(check(&old, text).unwrap_err().contains(extension));
        assert_eq!(check(&device("cl_vendor_own", extension), text), Ok(()));
    }
}

#[test]
fn spirv_extensions_follow_from_the_device() {
    let extensions = |device: Device| device.spirv_limits().unwrap().extensions;
    let base = [SpvKhrShaderClock, SpvExtShaderAtomicFloatAdd, SpvExtShaderAtomicFloatMinMax];
    let with = |more: &[_]| AllowedExtensions::Only(base.iter().chain(more).copied().collect());
    assert_eq!(extensions(device("", "")), with(&[]));
    assert_eq!(
        extensions(device("cl_vendor_own", "cl_khr_fp16")),
        with(&[SpvExtShaderAtomicFloat16Add])
    );
    let core = [SpvKhrBitInstructions, SpvKhrIntegerDotProduct, SpvKhrSubgroupRotate];
    assert_eq!(extensions(device("OpenCL 3.0", "OpenCL 3.1")), with(&core));
}

#[test]
fn limits_are_cut_to_what_the_translator_knows() {
    let only = AllowedExtensions::Only([SpvKhrShaderClock].into());
    let args = |extensions, llvm| {
        SpirvLimits { max_version: Version::new(1, 6), extensions }.translator_args(llvm).join(" ")
    };
    assert_eq!(args(only.clone(), 15), "-o=- --spirv-max-version=1.4 --spirv-ext=-all -");
    assert_eq!(
        args(only, 19),
        "-o=- --spirv-max-version=1.6 --spirv-ext=-all,+SPV_KHR_shader_clock -"
    );
    assert_eq!(args(AllowedExtensions::Any, 19), "-o=- --spirv-max-version=1.6 --spirv-ext=+all -");
}

#[test]
fn denormals_need_the_family_the_report_and_no_flag() {
    use ForceDenormals::{Default, Off, On};
    for (name, expected) in [
        ("Hawaii", [false; 3]),
        ("Baffin", [false, true, false]),
        ("gfx90a:xnack-", [true, true, false]),
        ("gfx1030", [true, true, false]),
    ] {
        let target: AmdTarget = name.parse().unwrap();
        let keeps = |text| {
            [Default, On, Off]
                .map(|force| target.keeps_denormals(&clopts::parse(text).unwrap(), force))
        };
        assert_eq!((keeps(""), keeps("-cl-denorms-are-zero")), (expected, [false; 3]), "{name}");
    }
}

#[test]
fn targets_are_named_in_either_way() {
    let target: AmdTarget = "Ellesmere".parse().unwrap();
    assert_eq!(
        (target.cpu(), target.legacy_args(true).join(" ")),
        ("gfx803".into(), "-mcpu=VI -mattr=+fp32-denormals".into())
    );
    for name in [
        "",
        "gfx999",
        "AMD EPYC",
        "gfx900:xnack",
        "gfx803:xnack+",
        "gfx900:sramecc-",
        "gfx900:xnack+:xnack-",
    ] {
        assert!(name.parse::<AmdTarget>().is_err(), "{name}");
    }
}

#[test]
fn command_lines() {
    let device = device("OpenCL 3.0", "OpenCL 3.1");
    let spirv = Product::Spirv(device.spirv_limits().unwrap());
    let fiji = Product::CodeObject("Fiji".parse().unwrap(), ForceDenormals::On);
    let jobs = [
        (&spirv, "-cl-std=CL3.1 -g -DN=4 -Wh,-x"),
        (&Product::Spir, "-x clc++ -g -O2"),
        (&fiji, "-Wb,-y"),
    ];
    let show = |(product, text)| {
        let Commands { clang, translator, linker, notes } =
            commands(&device, product, text).unwrap();
        format!(
            "{text}\n{}\n{translator:?} {linker:?}\n{notes:#?}",
            clang.join(" ".as_ref()).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
        )
    };
    insta::assert_snapshot!(jobs.map(show).join("\n\n"));
    assert!(
        commands(&self::device("cl_vendor_own", "cl_khr_spir"), &Product::Spir, "-x spir").is_err()
    );
}

#[test]
fn features_agree_with_the_other_keys() {
    let listed = "SUPPORT=0\nCL_DEVICE_OPENCL_C_FEATURES=__opencl_c_pipes __opencl_c_read_write_images __opencl_c_atomic_scope_device";
    let device = device("SUPPORT=1", listed);
    assert!(device.opencl_c_features().into_iter().eq([
        "__opencl_c_atomic_scope_device",
        "__opencl_c_fp64",
        "__opencl_c_subgroups"
    ]));
}

#[test]
fn clinfo_gives_the_same_device_in_both_forms() {
    let device = Device::parse(RAW).unwrap();
    assert_eq!((device.version, device.address_bits), (Version::new(3, 0), 64));
    assert_eq!((device.spirv_version, device.sub_groups), (Some(Version::new(1, 4)), Some(true)));
    assert!(
        device.has("cl_khr_fp64")
            && device.opencl_c_features().contains("__opencl_c_generic_address_space")
    );
    assert_eq!(
        device.languages,
        [(1, 0), (1, 1), (1, 2), (3, 0)].map(|(a, b)| Version::new(a, b)).into()
    );
    let second_platform = JSON.replace("\"devices\" : [", "\"devices\" : [,");
    for text in
        [JSON, &second_platform, &format!("\u{feff}{}", RAW.replace('\n', "\r\n")), &RAW.repeat(2)]
    {
        assert_eq!(Device::parse(text).unwrap(), device);
    }
}

#[test]
fn clinfo_must_list_one_device() {
    for (text, reason) in [
        (&*format!("{RAW}{}", RAW.replace("cl_khr_fp64", "")), "clinfo --raw -d"),
        ("#PLATFORMS 0", "lists no device"),
        ("{ \"devices\" : [ ] }", "lists no device"),
        (&JSON[..100], "not clinfo's JSON"),
        (&JSON.replace("BITS\" : 64", "BITS\" : 48"), "`48` is not 32 or 64"),
        ("Number of platforms   1", "run `clinfo --raw`"),
    ] {
        let error = Device::parse(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_device_need_not_take_every_older_language_or_newer_option() {
    let check = |device: &Device, text| {
        device.check(&clopts::parse(text).unwrap()).map_err(|error| error.to_string())
    };
    let listed =
        device("SUPPORT=1", "SUPPORT=1\nCL_DEVICE_OPENCL_C_ALL_VERSIONS=\"1.0 1.1 1.2 3.0\"");
    for device in [&listed, &Device::generic("opencl-3.0").unwrap()] {
        assert!(check(device, "-cl-std=CL2.0").unwrap_err().contains("lacks CL2.0"));
        assert_eq!(check(device, "-cl-std=CL3.0 -cl-kernel-arg-info"), Ok(()));
    }
    assert_eq!(check(&device("", ""), "-cl-std=CL2.0"), Ok(()));
    let old = device("OpenCL 3.0", "OpenCL 1.1");
    assert!(check(&old, "-cl-kernel-arg-info").unwrap_err().contains("needs OpenCL 1.2"));
}

#[test]
fn only_an_absent_list_leaves_features_open() {
    assert!(device("", "").open_features().contains(&"__opencl_c_pipes"));
    assert!(
        device("SUPPORT=1", "SUPPORT=1\nCL_DEVICE_OPENCL_C_FEATURES=").open_features().is_empty()
    );
    let sub_groups = |more: &str| {
        let device = Device::parse(&(FILE.replace("cl_khr_subgroup_ballot", "") + more)).unwrap();
        let name = "__opencl_c_subgroups";
        (device.opencl_c_features().contains(name), device.open_features().contains(&name))
    };
    assert_eq!(sub_groups(""), (false, true));
    assert_eq!(sub_groups("CL_DEVICE_MAX_NUM_SUB_GROUPS=8"), (true, false));
    assert_eq!(sub_groups("CL_DEVICE_MAX_NUM_SUB_GROUPS=0"), (false, false));
}

#[test]
fn commands_follow_the_installed_release() {
    let device = device("OpenCL 3.0", "OpenCL 3.1");
    let has = |device: &Device, llvm, arg: &str| {
        let options = &clopts::parse("-cl-std=CL3.1 -g").unwrap();
        let product = &Product::choose(device, None, ForceDenormals::Default).unwrap();
        let job = Job { options, device: Some(device), product, source: "k.cl".as_ref() };
        job.commands(&Toolchain::new(llvm)).unwrap().clang.contains(&arg.into())
    };
    assert!(has(&device, 22, "-cl-std=CL3.0") && has(&device, 23, "-cl-std=CL3.1"));
    let debuggable = device.clone().with("cl_khr_spirv_extended_debug_info").unwrap();
    assert_eq!(
        [has(&debuggable, 23, "-g"), has(&debuggable, 19, "-g"), has(&device, 23, "-g")],
        [true, false, false]
    );
}

#[test]
fn a_runtimes_default_language_is_compiled() {
    let parser = clopts::Parser::new().runtime("nvidia".parse().unwrap());
    let options = &parser.parse("").unwrap();
    let product = &Product::CodeObject("gfx900".parse().unwrap(), ForceDenormals::Default);
    let job = Job { options, device: None, product, source: "k.cl".as_ref() };
    assert!(job.commands(&Toolchain::new(19)).unwrap().clang.contains(&"-cl-std=CL3.0".into()));
}

#[test]
fn a_binary_follows_from_the_name_or_an_extension() {
    let binary =
        |from, to| Product::choose(&device(from, to), Some(Form::Binary), ForceDenormals::Default);
    assert_eq!(binary("cl_vendor_own", "cl_khr_spir"), Ok(Product::Spir));
    for name in ["Fiji", "gfx1399", "gfx14-generic"] {
        assert!(matches!(binary("Test device", name), Ok(Product::CodeObject(..))), "{name}");
    }
    for name in ["Test device", "gfx", "gfx9", "gfx900 -x", "gfx\u{e9}\u{e9}1"] {
        assert!(binary("Test device", name).is_err(), "{name}");
    }
}

#[test]
fn a_module_that_is_cut_short_is_refused() {
    let bytes =
        |words: &[u32]| words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>();
    // A header, and then OpMemoryModel.
    let whole = bytes(&[0x0723_0203, 0x1_0000, 0, 1, 0, 3 << 16 | 14, 2, 2]);
    assert_eq!(Module::finish(whole.clone()).unwrap().bytes, whole);
    for length in 4..whole.len() {
        assert!(Module::finish(whole[..length].into()).is_err(), "{length}");
    }
    assert!(Module::finish(b"BC\xC0\xDE".into()).is_err());
}
