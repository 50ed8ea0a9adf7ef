/* clopts: a parser for OpenCL build-option strings. C99 and C++.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * clopts_parse and clopts_link return a result, which owns a copy of its input and must be given
 * to clopts_free once. Every pointer that a result hands out is valid until then.
 *
 * There is no global state. Any number of threads may parse, and may read one result, at once.
 * Strings are UTF-8 and end in a NUL. Any pointer argument may be NULL: a NULL string is empty, a
 * NULL result counts as refused, and nothing is written to a NULL output.
 */
#ifndef CLOPTS_H
#define CLOPTS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clopts_result clopts_result;

/* The OpenCL call that the options are for. */
enum { CLOPTS_STAGE_BUILD = 0, CLOPTS_STAGE_COMPILE = 1, CLOPTS_STAGE_LINK = 2 };

/* What happens to an unknown option and to the words without a dash after it. */
enum {
    CLOPTS_UNKNOWN_REFUSE = 0,
    CLOPTS_UNKNOWN_WARN = 1,     /* skipped, with a warning in the log */
    CLOPTS_UNKNOWN_HAND_BACK = 2 /* kept in CLOPTS_BUCKET_UNKNOWN */
};

enum {
    /* Accept internal options. */
    CLOPTS_FLAG_INTERNAL = 1,
    /* After any layers, read AMD_OCL_BUILD_OPTIONS and AMD_OCL_BUILD_OPTIONS_APPEND; at link,
     * AMD_OCL_LINK_OPTIONS and AMD_OCL_LINK_OPTIONS_APPEND. As with getenv, no other thread may
     * change the environment meanwhile. */
    CLOPTS_FLAG_ENVIRONMENT = 2
};

/* The vendors whose options are known. */
enum {
    CLOPTS_OWNER_AMD = 1,
    CLOPTS_OWNER_NVIDIA = 2,
    CLOPTS_OWNER_INTEL_CPU = 4,
    CLOPTS_OWNER_INTEL_GPU = 8,
    CLOPTS_OWNER_ARM = 16,
    CLOPTS_OWNER_QUALCOMM = 32
};

/* A string that is read after the application's, and so overrides it. */
typedef struct clopts_layer {
    const char *name; /* what the log calls it */
    const char *options;
} clopts_layer;

/* All zeros is the default: the build stage, read as the string's author meant it. */
typedef struct clopts_config {
    int stage;                /* a CLOPTS_STAGE value */
    int unknown;              /* a CLOPTS_UNKNOWN value */
    uint32_t flags;           /* CLOPTS_FLAG bits */
    uint32_t excluded_owners; /* CLOPTS_OWNER bits: their options count as unknown */
    /* Read as this runtime does: "amd", "nvidia", "pocl", "intel-cpu", "khronos" or one such as
     * "khronos:1.2". */
    const char *runtime;
    const clopts_layer *layers;
    size_t layer_count;
} clopts_config;

/* Reads a string. Ask clopts_cl_error whether it was accepted. The result is NULL only after a
 * fault inside the library. */
clopts_result *clopts_parse(const char *options, const clopts_config *config);

void clopts_free(clopts_result *result);

/* What the OpenCL call should return: 0 if the options were accepted; -43, -66 or -67 by stage, or
 * the chosen runtime's code, if not; -30 (CL_INVALID_VALUE) for a wrong configuration; and -6
 * (CL_OUT_OF_HOST_MEMORY) for a NULL result. */
int32_t clopts_cl_error(const clopts_result *result);

/* Text for the build log: the errors, or else the warnings. Never NULL; often empty. */
const char *clopts_log(const clopts_result *result);

/* The help that the string asks for with -h, or NULL. */
const char *clopts_help(const clopts_result *result);

/* The one spelling of what the options mean. NULL if they were refused or no string can hold
 * them. */
const char *clopts_canonical(const clopts_result *result);

/* 64 hexadecimal digits that stand for the stage and the canonical form, or NULL if there is none.
 * A cache must add the source, its headers, the device and the compiler's version. */
const char *clopts_key(const clopts_result *result);

enum {
    CLOPTS_BUCKET_RUNTIME = 0,   /* the settings that were given */
    CLOPTS_BUCKET_FRONTEND = 1,  /* for the clang driver */
    CLOPTS_BUCKET_LINK = 2,      /* for clLinkProgram */
    CLOPTS_BUCKET_BACKEND = 3,   /* for LLVM, without -mllvm */
    CLOPTS_BUCKET_FINALIZER = 4, /* for AMD's shader compiler */
    CLOPTS_BUCKET_VENDOR = 5,    /* other vendors' options */
    CLOPTS_BUCKET_UNKNOWN = 6    /* see CLOPTS_UNKNOWN_HAND_BACK */
};

/* A bucket as an argv with no program name and with NULL after its last argument. Never NULL; it
 * is empty if the options were refused. */
const char *const *clopts_bucket(const clopts_result *result, int bucket, int *argc);

/* Options are named by their positive spelling, with the dashes and without a value: "-O",
 * "-cl-std", "-fbin-exe", "--sr-threshold". */

/* 1 if the option was written, itself or through an alias; otherwise 0. */
int clopts_is_given(const clopts_result *result, const char *name);

/* What a getter returns. It writes its output only with CLOPTS_OK. */
enum {
    CLOPTS_OK = 0,
    CLOPTS_UNSET = 1, /* not given, and there is no default */
    CLOPTS_NO_SUCH_OPTION = 2,
    CLOPTS_WRONG_TYPE = 3, /* also for an alias, and for a list such as -D: read the buckets */
    CLOPTS_REFUSED = 4
};

/* Each gives the final value, after aliases and implications. */
int clopts_get_bool(const clopts_result *result, const char *name, int *value);
int clopts_get_int(const clopts_result *result, const char *name, int64_t *value);
/* Text, or a choice such as "2" for -O and "CL1.2" for -cl-std. */
int clopts_get_string(const clopts_result *result, const char *name, const char **value);
/* The three sizes of -wgs. */
int clopts_get_sizes(const clopts_result *result, const char *name, uint32_t value[3]);

/* One input of clLinkProgram. */
typedef struct clopts_module {
    const clopts_result *compiled; /* the options that its code was compiled with */
    const clopts_result *created;  /* for a library, the link that created it; else NULL */
} clopts_module;

/* Applies link options to every object, and to each library that was created with
 * -enable-link-options. The new result holds the link options, and the modules below; its log
 * names the conflicts. It does not refer to its inputs, which must all have been accepted. */
clopts_result *clopts_link(const clopts_result *link, const clopts_module *modules, size_t count);

/* The options now in force for one module, or NULL past the last. They belong to `linked`: do not
 * free them. */
const clopts_result *clopts_linked_module(const clopts_result *linked, size_t index);

/* The names of the settings on which the modules still disagree, in the form of a bucket. */
const char *const *clopts_conflicts(const clopts_result *linked, int *count);

#ifdef __cplusplus
}
#endif

#endif
