// Loads a SPIR-V module, runs its kernel `scale` on the first device, and prints the result.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int condition, const char *step) {
    if (!condition) {
        fprintf(stderr, "cannot %s\n", step);
        exit(1);
    }
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    require(file && fseek(file, 0, SEEK_END) == 0, "open the module; usage: host MODULE");
    size_t size = (size_t)ftell(file);
    void *module = malloc(size);
    rewind(file);
    require(module && fread(module, 1, size, file) == size, "read the module");

    cl_platform_id platform;
    cl_device_id device;
    require(!clGetPlatformIDs(1, &platform, NULL), "find a platform");
    require(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);

    // These two calls are all that differs from a build from source.
    cl_program program = clCreateProgramWithIL(context, module, size, NULL);
    require(program && !clBuildProgram(program, 1, &device, "", NULL, NULL), "build the module");

    cl_int values[4];
    size_t count = 4;
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof values, NULL, NULL);
    require(!clSetKernelArg(kernel, 0, sizeof buffer, &buffer) &&
                !clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL) &&
                !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL),
            "run the kernel");
    printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
    return 0;
}
