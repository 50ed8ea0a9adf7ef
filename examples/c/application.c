/* A small OpenCL application to try `optdump run` on. It builds one kernel with the options that it
 * is given, and like most applications it reports a failure as a bare number.
 *
 *     cc examples/c/application.c -lOpenCL -o app && optdump run -- ./app '-D N=4 -cl-nv-verbose'
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int argc, char **argv) {
    const char *source = "kernel void fill(global int *out) { *out = N; }";
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        fputs("no OpenCL device\n", stderr);
        return 2;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_int error = clBuildProgram(program, 1, &device, argc > 1 ? argv[1] : "-D N=4", NULL, NULL);
    printf("clBuildProgram: %d\n", error);
    clReleaseProgram(program);
    clReleaseContext(context);
    return error != CL_SUCCESS;
}
