/* An OpenCL runtime that compiles nothing, for what PoCL cannot show. No profile matches it.
 *
 * It refuses options that hold a quote, two spaces or a vendor's prefix. Given a callback, it builds
 * in the background. The word ERROR in a source fails its build, and CRASH ends the process.
 * MOCK_PLATFORM and MOCK_DRIVER make it pose as another runtime.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void(CL_CALLBACK *notify_t)(cl_program, void *);

struct _cl_platform_id { cl_icd_dispatch *dispatch; };
struct _cl_device_id { cl_icd_dispatch *dispatch; };
struct _cl_context { cl_icd_dispatch *dispatch; };
struct _cl_program {
    cl_icd_dispatch *dispatch;
    char *source, *options;
    const char *log;
    cl_build_status status;
    notify_t notify;
    void *data;
};

static cl_icd_dispatch dispatch;
static struct _cl_platform_id platform = {&dispatch};
static struct _cl_device_id device = {&dispatch};
static struct _cl_context context = {&dispatch};

/* Every clGet...Info function ends in these parameters. */
#define ANSWER_PARAMETERS cl_uint name, size_t room, void *out, size_t *size
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, out, size)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, room, out, size)

static cl_int answer(const void *value, size_t length, size_t room, void *out, size_t *size) {
    if (out && room < length) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, length);
    if (size) *size = length;
    return CL_SUCCESS;
}

static const char *setting(const char *name, const char *otherwise) {
    return getenv(name) ? getenv(name) : otherwise;
}

static cl_int platform_info(cl_platform_id, ANSWER_PARAMETERS) {
    if (name == CL_PLATFORM_EXTENSIONS) return ANSWER_TEXT("cl_khr_icd");
    return ANSWER_TEXT(name == CL_PLATFORM_NAME ? setting("MOCK_PLATFORM", "Mock") : "OpenCL 3.0");
}

static cl_int device_info(cl_device_id, ANSWER_PARAMETERS) {
    if (name == CL_DEVICE_PLATFORM) return ANSWER(cl_platform_id, &platform);
    if (name == CL_DEVICE_NAME) return ANSWER_TEXT("mock device");
    return name == CL_DRIVER_VERSION ? ANSWER_TEXT(setting("MOCK_DRIVER", "1.0")) : CL_INVALID_VALUE;
}

static cl_int context_info(cl_context, ANSWER_PARAMETERS) {
    return name == CL_CONTEXT_DEVICES ? ANSWER(cl_device_id, &device) : CL_INVALID_VALUE;
}

static cl_int program_info(cl_program program, ANSWER_PARAMETERS) {
    if (name == CL_PROGRAM_DEVICES) return ANSWER(cl_device_id, &device);
    return name == CL_PROGRAM_SOURCE ? ANSWER_TEXT(program->source) : CL_INVALID_VALUE;
}

static cl_int build_info(cl_program program, cl_device_id, ANSWER_PARAMETERS) {
    if (name == CL_PROGRAM_BUILD_STATUS) return ANSWER(cl_build_status, program->status);
    if (name == CL_PROGRAM_BUILD_LOG) return ANSWER_TEXT(program->log);
    return ANSWER_TEXT(program->options ? program->options : "(null)");
}

static cl_int platforms(cl_uint, cl_platform_id *out, cl_uint *count) {
    if (out) *out = &platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_int devices(cl_platform_id, cl_device_type, cl_uint, cl_device_id *out, cl_uint *count) {
    if (out) *out = &device;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *, cl_uint, const cl_device_id *,
                                 void(CL_CALLBACK *)(const char *, const void *, size_t, void *),
                                 void *, cl_int *) {
    return &context;
}

static cl_program create_program(cl_context, cl_uint, const char **source, const size_t *, cl_int *) {
    cl_program program = malloc(sizeof *program);
    *program = (struct _cl_program){&dispatch, strdup(*source), .log = "", .status = CL_BUILD_NONE};
    return program;
}

static cl_int release_program(cl_program program) {
    free(program->source);
    free(program->options);
    memset(program, 0xFF, sizeof *program);
    free(program);
    return CL_SUCCESS;
}

static void *finish(void *argument) {
    cl_program program = argument;
    if (program->notify) usleep(atoi(setting("MOCK_DELAY_US", "20000")));
    if (strstr(program->source, "CRASH")) raise(SIGSEGV);
    int has_error = strstr(program->source, "ERROR") != NULL;
    program->log = has_error ? "mock: the kernel has an \x1b[31merror" : "";
    program->status = has_error ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    if (program->notify) program->notify(program, program->data);
    return NULL;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *list,
                    const char *options, notify_t notify, void *data) {
    if (count && *list != &device) return CL_INVALID_DEVICE;
    free(program->options);
    program->options = options ? strdup(options) : NULL;
    if (options && (strpbrk(options, "\"'") || strstr(options, "  ") || strstr(options, "-cl-nv")))
        return CL_INVALID_BUILD_OPTIONS;
    program->notify = notify;
    program->data = data;
    if (!notify) {
        finish(program);
        return program->status == CL_BUILD_ERROR ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
    }
    pthread_t thread;
    program->status = CL_BUILD_IN_PROGRESS;
    pthread_create(&thread, NULL, finish, program);
    return pthread_detach(thread);
}

static cl_icd_dispatch dispatch = {
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = devices,
    .clGetDeviceInfo = device_info,
    .clCreateContext = create_context,
    .clGetContextInfo = context_info,
    .clCreateProgramWithSource = create_program,
    .clReleaseProgram = release_program,
    .clBuildProgram = build,
    .clGetProgramInfo = program_info,
    .clGetProgramBuildInfo = build_info,
};

void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return platforms;
    return strcmp(name, "clGetPlatformInfo") ? NULL : platform_info;
}
