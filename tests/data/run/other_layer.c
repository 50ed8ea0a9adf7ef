/* A user's own loader layer, which prints the options of each clBuildProgram. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>

static const cl_icd_dispatch *next;

static cl_int build(cl_program program, cl_uint count, const cl_device_id *list, const char *options,
                    void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    printf("other layer: %s\n", options);
    return next->clBuildProgram(program, count, list, options, notify, data);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t, void *out, size_t *) {
    if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    *(cl_layer_api_version *)out = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint, const cl_icd_dispatch *target, cl_uint *count, const cl_icd_dispatch **table) {
    static const cl_icd_dispatch own = {.clBuildProgram = build};
    next = target;
    *table = &own;
    *count = sizeof own / sizeof(void *);
    return CL_SUCCESS;
}
