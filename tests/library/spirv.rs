//! The llvm-spirv table.

use clopts::engine::Code;
use clopts::spirv::{self, Builder, Extension, Mode, ModuleConstant, SpecConstant, SpecValue};

use crate::codes;

fn extensions(text: &str) -> Vec<Extension> {
    spirv::parse(text).unwrap().extension().collect()
}

fn constant(entry: &str) -> Result<SpecValue, Code> {
    let options =
        spirv::parse(&format!("-r --spec-const=1:{entry}")).map(|o| o.spec_constants()[0].value);
    options.map_err(|errors| errors[0].code)
}

#[test]
fn help() {
    insta::assert_snapshot!(spirv::parse("--help").unwrap().help().unwrap());
}

#[test]
fn extensions_apply_from_left_to_right_over_the_directions_default() {
    let (all, subgroups) = (Extension::ALL.len(), Extension::SpvIntelSubgroups);
    assert_eq!(
        [extensions("").len(), extensions("-r").len(), extensions("-r=false").len()],
        [0, all, 0]
    );
    assert_eq!(extensions("--spirv-ext=+all,-all -spirv-ext +SPV_INTEL_subgroups"), [subgroups]);
    assert!(!extensions("--spirv-ext=-SPV_INTEL_subgroups -r").contains(&subgroups));
    assert_eq!(extensions("--spirv-ext=-SPV_INTEL_subgroups,+all").len(), all);
}

#[test]
fn a_misspelt_extension_gets_a_hint() {
    let errors = spirv::parse("--spirv-ext=+all,-SPV_KHR_linkonce_od").unwrap_err();
    assert!(errors[0].to_string().contains("did you mean `-SPV_KHR_linkonce_odr`?"));
}

#[test]
fn some_options_turn_an_extension_on() {
    for text in ["--spirv-preserve-auxdata", "--spirv-debug-info-version=nonsemantic-shader-100"] {
        assert_eq!(
            extensions(&format!("{text} --spirv-ext=-all")),
            [Extension::SpvKhrNonSemanticInfo]
        );
        assert_eq!(extensions(&format!("{text} --spirv-ext=-all -r")), []);
    }
    assert!(
        spirv::parse("--spirv-debug-info-version=nonsemantic-shader-200")
            .unwrap()
            .allow_extra_diexpressions()
    );
}

#[test]
fn an_option_for_the_other_direction_earns_a_warning() {
    for text in [
        "--spirv-target-env=CL2.0",
        "-r k.spv --spirv-ext-inst=none",
        "--spec-const=junk",
        "--spirv-addrspace-map=junk",
        "--spirv-function-program-addrspace=1",
    ] {
        assert_eq!(codes(&spirv::parse(text).unwrap().warnings()), [Code::Ignored], "{text}");
    }
}

#[test]
fn constants_are_typed() {
    use SpecValue::*;
    let good = [
        ("i1:1", Bool(true)),
        ("i64:18446744073709551615", I64(u64::MAX)),
        ("f16:1.5", F16(0x3E00)),
        ("f32:0x3f800000", F32(1.0)),
        ("f64:-2.5e3", F64(-2500.0)),
        ("f32:inf", F32(f32::INFINITY)),
    ];
    good.into_iter().for_each(|(entry, value)| assert_eq!(constant(entry), Ok(value)));
    for entry in [
        "i1:2",
        "i8:256",
        "i64:18446744073709551616",
        "f16:70000",
        "f32:1e39",
        "f32:1e-40",
        "f16:0x10000",
    ] {
        assert_eq!(constant(entry), Err(Code::OutOfRange), "{entry}");
    }
    for entry in ["i8:+1", "i8:", "i4:1", "f32:0x", "f32"] {
        assert_eq!(constant(entry), Err(Code::InvalidValue), "{entry}");
    }
}

#[test]
fn constants_are_checked_against_a_module() {
    let options = spirv::parse("-r --spec-const '2:i32:1 1:f64:1 2:i32:7'").unwrap();
    assert_eq!(options.spec_constants()[1], SpecConstant { id: 2, value: SpecValue::I32(7) });
    let check = |module: &[(u32, usize)]| {
        let module: Vec<_> = module.iter().map(|&(id, size)| ModuleConstant { id, size }).collect();
        options.check_spec_constants(&module).map_err(|errors| errors[0].message.clone())
    };
    assert_eq!(check(&[(1, 8), (2, 4)]), Ok(()));
    assert!(check(&[(2, 4)]).unwrap_err().contains("no constant with id 1"));
    assert!(check(&[(1, 4), (2, 4)]).unwrap_err().contains("has 8 bytes, but the module's has 4"));
}

#[test]
fn each_mode_has_its_output_name() {
    for (text, mode, name) in [
        ("a.b.bc", Mode::ToSpirv, Some("a.b.spv")),
        ("a --spirv-text", Mode::ToSpirv, Some("a.spt")),
        ("-r a.spv", Mode::ToLlvm, Some("a.bc")),
        ("-s a.bc", Mode::Regularize, Some("a.regularized.bc")),
        ("-to-text a.spv", Mode::ToText, Some("a.spt")),
        ("--to-binary a.spt -o=b", Mode::ToBinary, Some("b")),
        ("", Mode::ToSpirv, Some("-")),
        ("-- -r", Mode::ToSpirv, Some("-r.spv")),
        ("--spec-const-info a.spv", Mode::Report, None),
        ("-r - --version", Mode::Report, None),
    ] {
        let options = spirv::parse(text).unwrap();
        assert_eq!((options.mode(), options.output_name().as_deref()), (mode, name), "{text}");
    }
}

#[test]
fn the_builder_writes_an_argument_list() {
    let mut builder = Builder::new();
    builder
        .input("-odd.spv")
        .extension(None, false)
        .extension(Some(Extension::SpvKhrFma), true)
        .fnvar_spec_enable(true);
    assert_eq!(codes(&builder.to_args().unwrap_err()), [Code::Conflict]);
    builder.reverse(true).spec_constants(&[SpecConstant { id: 3, value: SpecValue::F32(1.0) }]);
    let expected = [
        "-r",
        "--spec-const=3:f32:1.0",
        "--fnvar-spec-enable",
        "--spirv-ext=-all,+SPV_KHR_fma",
        "--",
        "-odd.spv",
    ];
    assert_eq!(builder.to_args().unwrap(), expected);
}

#[test]
fn two_switches_are_on_whatever_their_value() {
    let options = spirv::parse(
        "--preserve-ocl-kernel-arg-type-metadata-through-string=false \
         --spirv-emit-function-ptr-addr-space=0 --spirv-mem2reg=false",
    )
    .unwrap();
    assert!(options.preserve_kernel_arg_types() && options.emit_function_ptr_addr_space());
    assert!(!options.mem2reg());
    assert_eq!(codes(&options.warnings()), [Code::Ignored; 2]);
    assert!(!spirv::parse("").unwrap().preserve_kernel_arg_types());
}

#[test]
fn only_bitcode_comes_from_standard_input() {
    for mode in ["-r", "--to-text", "--to-binary", "--spec-const-info", "--spirv-print-report"] {
        let errors = spirv::parse(&format!("{mode} -")).unwrap_err();
        assert!(errors[0].message.contains("standard input"), "{mode}");
        assert_eq!(codes(&spirv::parse(mode).unwrap().warnings()), [Code::MissingValue]);
    }
    for text in ["-", "-s -", "-r ./-", "-r - --help"] {
        assert!(spirv::parse(text).unwrap().warnings().is_empty(), "{text}");
    }
}

#[test]
fn an_address_space_map_holds_pairs() {
    let map = |text| spirv::parse(&format!("-r k.spv --spirv-addrspace-map={text}")).is_ok();
    assert!(["0:4,4:0", "9:4294967295", "1:2,,"].into_iter().all(map));
    assert!(!["1", "10:0", "1:x", "+1:2", "1:2:3", "1:4294967296"].into_iter().any(map));
}

#[test]
fn an_extension_counts_as_known_only_if_every_patch_release_has_it() {
    assert!(Extension::SpvKhrShaderClock.is_known_to(19));
    assert!(!Extension::SpvKhrShaderClock.is_known_to(15));
    assert!(!Extension::SpvIntel2dBlockIo.is_known_to(19));
}
