/* An OpenCL program that knows nothing of optdump. Its arguments are steps, taken in order:
 *
 *   build|compile|link OPTIONS   make the call and print its code; the word NULL passes NULL
 *   source TEXT                  use this kernel from now on
 *   header NAME TEXT             give this header to clCompileProgram
 *   binary                       use the last program's binary in place of the source
 *   il FILE                      use this SPIR-V module in place of the source
 *   callback                     pass a completion callback, which releases a failed program
 *   stray-device                 name a device that is none
 *   repeat N, threads N          make each call N times, on each of N threads
 *   distinct                     add a macro that differs from call to call
 *   options                      print the options that the runtime holds
 *   run                          run the kernel `k` and print the number that it stores
 *   shell COMMAND                run a command
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_context context;
static cl_device_id devices[8];
static cl_uint device_count;
static const char *source = "kernel void k(global int *out) { *out = 1; }";
static const char *header_name, *header_text, *call, *options;
static unsigned char *binary;
static size_t binary_size;
static int is_il, has_callback, has_stray_device, is_distinct, repeats = 1, threads = 1;
static _Thread_local cl_program last;

static void need(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "builder: cannot %s\n", what);
    exit(99);
}

struct completion {
    sem_t done;
    int has_failed;
};

static void CL_CALLBACK on_completion(cl_program program, void *data) {
    struct completion *completion = data;
    cl_build_status status = CL_BUILD_ERROR;
    clGetProgramBuildInfo(program, devices[0], CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    completion->has_failed = status != CL_BUILD_SUCCESS;
    printf("callback %s\n", completion->has_failed ? "failed" : "succeeded");
    if (completion->has_failed && strcmp(call, "link")) clReleaseProgram(program);
    sem_post(&completion->done);
}

static cl_program create(void) {
    const unsigned char *bytes = binary;
    if (is_il) return clCreateProgramWithIL(context, binary, binary_size, NULL);
    if (binary) return clCreateProgramWithBinary(context, 1, devices, &binary_size, &bytes, NULL, NULL);
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static void call_once(const char *text) {
    struct completion completion = {.has_failed = 0};
    void(CL_CALLBACK * notify)(cl_program, void *) = has_callback ? on_completion : NULL;
    void *data = has_callback ? &completion : NULL;
    cl_device_id stray = (cl_device_id)16, *list = has_stray_device ? &stray : NULL;
    cl_uint count = has_stray_device;
    cl_program earlier = last, header = NULL;
    cl_int code;
    sem_init(&completion.done, 0, 0);
    if (!strcmp(call, "link")) {
        last = clLinkProgram(context, count, list, text, 1, &earlier, notify, data, &code);
    } else if (!strcmp(call, "build")) {
        code = clBuildProgram(last = create(), count, list, text, notify, data);
    } else {
        if (header_name) header = clCreateProgramWithSource(context, 1, &header_text, NULL, NULL);
        code = clCompileProgram(last = create(), count, list, text, header != NULL,
                                header ? &header : NULL, header ? &header_name : NULL, notify, data);
    }
    if (has_callback && code == CL_SUCCESS) sem_wait(&completion.done);
    if (completion.has_failed) last = NULL;
    if (earlier) clReleaseProgram(earlier);
    if (header) clReleaseProgram(header);
    printf("%s %d\n", call, code);
}

static void *call_repeatedly(void *unused) {
    for (int round = 0; round < repeats; round++) {
        char numbered[4096];
        if (is_distinct) snprintf(numbered, sizeof numbered, "%s -D ROUND=%d", options, round);
        call_once(is_distinct ? numbered : options);
    }
    return unused;
}

static void call_on_threads(void) {
    pthread_t others[64];
    for (int i = 1; i < threads; i++) pthread_create(&others[i], NULL, call_repeatedly, NULL);
    call_repeatedly(NULL);
    for (int i = 1; i < threads; i++) pthread_join(others[i], NULL);
}

static void keep_binary(void) {
    need(!clGetProgramInfo(last, CL_PROGRAM_BINARY_SIZES, sizeof binary_size, &binary_size, NULL), "size the binary");
    binary = malloc(binary_size);
    need(!clGetProgramInfo(last, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL), "get the binary");
}

static void read_il(const char *path) {
    FILE *file = fopen(path, "rb");
    need(file != NULL, "open the module");
    binary_size = fread(binary = malloc(1 << 20), 1, 1 << 20, file);
    is_il = 1;
    fclose(file);
}

static void print_options(void) {
    char text[4096] = "";
    clGetProgramBuildInfo(last, devices[0], CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL);
    printf("options %s\n", text);
}

static void run_kernel(void) {
    cl_int value = 0;
    size_t one = 1;
    cl_kernel kernel = clCreateKernel(last, "k", NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, devices[0], NULL, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof value, NULL, NULL);
    need(kernel && !clSetKernelArg(kernel, 0, sizeof out, &out), "make the kernel");
    need(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL), "run the kernel");
    need(!clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL), "read");
    printf("value %d\n", value);
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    setvbuf(stdout, NULL, _IOLBF, 0);
    need(!clGetPlatformIDs(1, &platform, NULL), "find a platform");
    need(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 8, devices, &device_count), "find a device");
    context = clCreateContext(NULL, device_count, devices, NULL, NULL, NULL);
    need(context != NULL, "make a context");
    for (char **next = argv + 1; next < argv + argc;) {
        const char *step = *next++;
        if (!strcmp(step, "build") || !strcmp(step, "compile") || !strcmp(step, "link")) {
            call = step;
            options = strcmp(*next, "NULL") ? *next : NULL;
            next++;
            call_on_threads();
        }
        else if (!strcmp(step, "source")) source = *next++;
        else if (!strcmp(step, "header")) header_name = *next++, header_text = *next++;
        else if (!strcmp(step, "binary")) keep_binary();
        else if (!strcmp(step, "il")) read_il(*next++);
        else if (!strcmp(step, "callback")) has_callback = 1;
        else if (!strcmp(step, "stray-device")) has_stray_device = 1;
        else if (!strcmp(step, "repeat")) repeats = atoi(*next++);
        else if (!strcmp(step, "threads")) threads = atoi(*next++);
        else if (!strcmp(step, "distinct")) is_distinct = 1;
        else if (!strcmp(step, "options")) print_options();
        else if (!strcmp(step, "run")) run_kernel();
        else if (!strcmp(step, "shell")) need(!system(*next++), "run the command");
        else need(0, "understand a step");
    }
    return 0;
}
