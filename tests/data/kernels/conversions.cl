// Rounding modes between integers, and a sampler that names no filter.
// Gives: 0 100 200 255
#pragma clang diagnostic ignored "-Wspir-compat"
constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP;

kernel void sample(global float4 *p, read_only image2d_t image) {
    *p = read_imagef(image, sampler, (int2)0);
}

kernel void k(global int *p) {
    int i = get_global_id(0);
    p[i] = convert_uchar_sat_rte(convert_long_rtp(100 * i));
}
