/* Runs the kernel `k` of a SPIR-V module on four work-items, and prints the ints that it writes. */
#undef NDEBUG
#define CL_TARGET_OPENCL_VERSION 300

#include <CL/cl.h>
#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv) {
    static char module[1 << 20];
    assert(argc == 2);
    FILE *file = fopen(argv[1], "rb");
    assert(file);
    size_t length = fread(module, 1, sizeof module, file);

    cl_platform_id platform;
    cl_device_id device;
    assert(!clGetPlatformIDs(1, &platform, NULL));
    assert(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithIL(context, module, length, NULL);
    assert(!clBuildProgram(program, 1, &device, "", NULL, NULL));

    int out[4];
    size_t items = 4;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof out, NULL, NULL);
    assert(!clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    assert(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    assert(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL));
    printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
    return 0;
}
