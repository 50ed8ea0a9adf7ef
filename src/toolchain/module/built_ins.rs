//! Recognises the built-in functions, which a runtime supplies, by their names. In SPIR bitcode
//! they are plain declarations, just like a function that the program forgot to define.

/// The prefixes of the large families of OpenCL C's functions, and of vendors' functions.
const FAMILIES: &str = "amd_ arm_ async_work_group_ atom_ atomic_ bitfield_ clock_read_ \
    dot_4x8 dot_acc_ get_default_queue get_enqueued_ get_fence get_global_ get_group_id get_image_ \
    get_local_ get_max_sub_group_ get_num_groups get_num_sub_groups get_sub_group_ get_work_dim \
    half_ intel_ native_ ndrange_ read_image sub_group_ work_group_ write_image \
    convert_char convert_double convert_float convert_half convert_int convert_long convert_short \
    convert_uchar convert_uint convert_ulong convert_ushort vload1 vload2 vload3 vload4 vload8 \
    vload_half vloada_half vstore1 vstore2 vstore3 vstore4 vstore8 vstore_half vstorea_half";

/// The other functions of OpenCL C.
const FUNCTIONS: &str = "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 \
    atan2pi atanh atanpi barrier bit_reverse bitselect capture_event_profiling_info cbrt ceil clamp \
    clz copysign cos cosh cospi create_user_event cross ctz degrees distance dot enqueue_marker erf \
    erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin \
    fmod fract frexp hadd hypot ilogb is_valid_event is_valid_reserve_id isequal isfinite isgreater \
    isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal isordered \
    isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max \
    maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr \
    prefetch radians read_mem_fence release_event remainder remquo retain_event rhadd rint rootn \
    rotate round rsqrt select set_user_event_status shuffle shuffle2 sign signbit sin sincos sinh \
    sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample wait_group_events \
    write_mem_fence";

/// The starts of the names that clang itself calls, for pipes, samplers, blocks and the like.
const HELPERS: &str = "llvm. __commit_ __cxa_ __enqueue_kernel __get_ __read_pipe __reserve_ __spirv_ \
    __sub_group_ __to_ __translate_sampler __work_group_ __write_pipe";

pub(super) fn is_built_in(symbol: &str) -> bool {
    let starts = |name: &str, list: &str| list.split(' ').any(|start| name.starts_with(start));
    // OpenCL C's functions are overloaded, so their names are mangled, as in `_Z3sinf`.
    match unmangled(symbol) {
        Some(name) => {
            starts(name, FAMILIES)
                || starts(name, HELPERS)
                || FUNCTIONS.split(' ').any(|known| known == name)
        }
        None => symbol == "printf" || starts(symbol, HELPERS),
    }
}

fn unmangled(symbol: &str) -> Option<&str> {
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}
