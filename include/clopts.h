/* clopts: a parser for OpenCL build-option strings. C99 and C++.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * A function that returns a clopts_result makes a new one, which owns a copy of its input and must
 * be given to clopts_free once. Every pointer that a result hands out is valid until then.
 *
 * There is no global state. Any number of threads may parse, and may read one result, at once.
 * Strings end in a NUL. Options may be in any encoding: paths and values keep their bytes. Any
 * pointer argument may be NULL: a NULL string is empty, a NULL result counts as refused, and
 * nothing is written to a NULL output.
 *
 * The structs and numbers here never change. What later releases add comes as new functions and
 * flags, and as names: of options, choices, buckets, vendors and runtimes.
 */
#ifndef CLOPTS_H
#define CLOPTS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clopts_result clopts_result;
typedef struct clopts_table clopts_table;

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
    CLOPTS_FLAG_ENVIRONMENT = 2,
    /* Put advice about other runtimes in the log too, such as the warning not-portable. */
    CLOPTS_FLAG_ADVICE = 4,
    /* Keep all warnings out of the log. clopts_table_warn chooses them one by one. */
    CLOPTS_FLAG_NO_WARNINGS = 8
};

/* Vendors whose options clopts_parse knows, for `excluded_owners`. Excluding any of them also
 * excludes the vendors that have no bit here. */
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

/* All zeros is the default: the build stage, and the string read as its author meant it, without
 * the quirks of any one runtime. */
typedef struct clopts_config {
    int stage;                /* a CLOPTS_STAGE value */
    int unknown;              /* a CLOPTS_UNKNOWN value */
    uint32_t flags;           /* CLOPTS_FLAG bits */
    uint32_t excluded_owners; /* CLOPTS_OWNER bits: their options do not exist */
    /* Read as this runtime does: "amd", "nvidia", "pocl", "intel-cpu", "intel-gpu", "rusticl",
     * "oclgrind" or "khronos"; one release, such as "pocl:3.1" or "khronos:1.2"; the name of a
     * loaded profile; or the path of a profile, which ends in ".ron" and is read the first time. */
    const char *runtime;
    const clopts_layer *layers;
    size_t layer_count;
} clopts_config;

/* Reads a string with the options of the standard and of every vendor. Ask clopts_cl_error whether
 * it was accepted. The result is NULL only after a fault inside the library. */
clopts_result *clopts_parse(const char *options, const clopts_config *config);

/* The same with a table of your own, described below. The configuration must then have no
 * `excluded_owners` and no `runtime`. A NULL table is that of clopts_parse. */
clopts_result *clopts_parse_with(const clopts_table *table, const char *options,
                                 const clopts_config *config);

void clopts_free(clopts_result *result);

/* What the OpenCL call should return: 0 if the options were accepted; -43, -66 or -67 by stage, or
 * the chosen runtime's code, if not; -30 (CL_INVALID_VALUE) for a wrong configuration; and -6
 * (CL_OUT_OF_HOST_MEMORY) for a NULL result. */
int32_t clopts_cl_error(const clopts_result *result);

/* Text for the build log: the errors, or else the warnings. Never NULL; often empty. */
const char *clopts_log(const clopts_result *result);

/* The help that the string asks for with -h, or NULL. */
const char *clopts_help(const clopts_result *result);

/* The canonical form: one normalised spelling of what the options mean. NULL if they were refused,
 * or if they cannot be written as a string. */
const char *clopts_canonical(const clopts_result *result);

/* A cache key: a hash of the stage, the language and the canonical form, as 64 hexadecimal digits.
 * NULL if there is no canonical form. A cache must also key on the source, its headers, the device
 * and the compiler. */
const char *clopts_key(const clopts_result *result);

/* A bucket is the list of arguments that the options give to one consumer, such as clang. */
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

/* The same for any bucket by its name, such as "frontend" or one that your own options go to. */
const char *const *clopts_named_bucket(const clopts_result *result, const char *name, int *argc);

/* Options are named by their positive spelling, with the dashes and without a value: "-O",
 * "-cl-std", "-fbin-exe", "--sr-threshold". */

/* 1 if the option was written, itself or through an alias; otherwise 0. */
int clopts_is_given(const clopts_result *result, const char *name);

/* What a getter or clopts_set returns. A getter writes its output only with CLOPTS_OK. */
enum {
    CLOPTS_OK = 0,
    CLOPTS_UNSET = 1, /* not given, and there is no default */
    CLOPTS_NO_SUCH_OPTION = 2,
    CLOPTS_WRONG_TYPE = 3, /* also for an alias, and for a list such as -D: read the buckets */
    CLOPTS_REFUSED = 4,
    CLOPTS_INVALID_VALUE = 5 /* only from clopts_set */
};

/* Each gives the final value, after aliases and implications. */
int clopts_get_bool(const clopts_result *result, const char *name, int *value);
int clopts_get_int(const clopts_result *result, const char *name, int64_t *value);
/* Text, or a choice such as "2" for -O and "CL1.2" for -cl-std. */
int clopts_get_string(const clopts_result *result, const char *name, const char **value);
/* The three sizes of -wgs. */
int clopts_get_sizes(const clopts_result *result, const char *name, uint32_t value[3]);

/* Changes one option, as a runtime does when it overrules the application. The value is written as
 * in a string but without quotes, and as "1" or "0" for a flag; a list such as -D gains an item.
 * NULL takes the option away. Implied options, buckets, the canonical form and the key are updated;
 * the log and earlier pointers stay as they were. No other thread may use the result meanwhile.
 *
 * With CLOPTS_INVALID_VALUE nothing has changed: the value is wrong, the option is illegal at this
 * stage, or another option implies the opposite. */
int clopts_set(clopts_result *result, const char *name, const char *value);

/* 1 if the options ask to keep this intermediate file. `artefact` names a bit of -dump-flags, such
 * as "source", "isa" or "linked-bitcode". */
int clopts_dumps(const clopts_result *result, const char *artefact);

/* Writes the path of such a file to `path`: PREFIX_BUILD_DEVICE and then `suffix`. PREFIX comes
 * from the options, with `process` in place of %pid%. Returns the path's length. If that is `size`
 * or more, `path` is left empty. */
size_t clopts_dump_path(const clopts_result *result, uint32_t process, uint32_t build,
                        const char *device, const char *suffix, char *path, size_t size);

/* Checks accepted options against a device's version and extensions. `device` is the text of a
 * device file, with lines such as CL_DEVICE_VERSION="OpenCL 1.2". The new result is the same
 * options, or a refusal. */
clopts_result *clopts_check_device(const clopts_result *result, const char *device);

/* One input of clLinkProgram. */
typedef struct clopts_module {
    const clopts_result *compiled; /* the options that its code was compiled with */
    const clopts_result *created;  /* for a library, the link that created it; else NULL */
} clopts_module;

/* Applies link options to every object, and to each library that was created with
 * -enable-link-options. The new result holds the link options and each module's options (see
 * clopts_linked_module), and its log names the conflicts between modules. The inputs must all have
 * been accepted; the result keeps no pointer to them. */
clopts_result *clopts_link(const clopts_result *link, const clopts_module *modules, size_t count);

/* The options now in force for one module, or NULL past the last. They belong to `linked`: do not
 * free them. */
const clopts_result *clopts_linked_module(const clopts_result *linked, size_t index);

/* The names of the settings on which the modules still disagree, in the form of a bucket. */
const char *const *clopts_conflicts(const clopts_result *linked, int *count);

/* A table of your own. It starts with the standard's options and -h, whose text has `title` as its
 * heading. Set it up once, from one thread; after that any number of threads may parse with it.
 * Results do not need the table to outlive them. */
clopts_table *clopts_table_new(const char *title);
void clopts_table_free(clopts_table *table);

/* Adds one option of any vendor by its short name, such as "-U" or "-cl-nv-verbose". */
void clopts_table_pick(clopts_table *table, const char *name);

/* Adds all the options of a vendor, such as "AMD", "NVIDIA" or "Intel CPU". */
void clopts_table_vendor(clopts_table *table, const char *name);

/* Leaves out an option of the standard or of a vendor. You may then declare it afresh. */
void clopts_table_without(clopts_table *table, const char *name);

enum {
    CLOPTS_TYPE_FLAG = 0,   /* no value */
    CLOPTS_TYPE_BOOL = 1,   /* 0 or 1 */
    CLOPTS_TYPE_INT = 2,    /* from `min` to `max`; if both are 0, any unsigned 32-bit number */
    CLOPTS_TYPE_CHOICE = 3, /* one of `choices` */
    CLOPTS_TYPE_TEXT = 4,
    CLOPTS_TYPE_PATH = 5
};

enum {
    /* How the value is written: -x=V, -x V or -xV. With none of these three, it is -x=V. */
    CLOPTS_OPTION_EQUALS = 1,
    CLOPTS_OPTION_SPACE = 2,
    CLOPTS_OPTION_JOINED = 4,
    CLOPTS_OPTION_LINK = 8,        /* also legal when linking an executable */
    CLOPTS_OPTION_LIBRARY = 16,    /* also legal when linking a library */
    CLOPTS_OPTION_PER_MODULE = 32, /* may differ between the modules of a program */
    CLOPTS_OPTION_REPEATS = 64,    /* every occurrence is kept, in its bucket */
    CLOPTS_OPTION_NEGATABLE = 128, /* the flag -fNAME also has -fno-NAME */
    CLOPTS_OPTION_SUPPORT = 256    /* listed by -h=support but not by -h */
};

/* Only `name` and `help` are needed. */
typedef struct clopts_option {
    const char *name;           /* with its dashes */
    int type;                   /* a CLOPTS_TYPE value */
    uint32_t flags;             /* CLOPTS_OPTION bits */
    const char *help;           /* what the option does */
    const char *bucket;         /* where it is passed on: "frontend", or a name of your own */
    const char *default_value;  /* "0" or "1", a decimal number, a choice or text */
    int64_t min, max;           /* the range of an integer */
    const char *const *choices; /* with NULL after the last */
    const char *placeholder;    /* what stands for the value in help */
} clopts_option;

/* Declares an option. The table takes a copy. */
void clopts_table_add(clopts_table *table, const clopts_option *option);

/* Adds the options of a table file, given as its text, for what a clopts_option cannot say:
 * aliases, implications and conflicts. docs/tables.md describes the format. */
void clopts_table_extend(clopts_table *table, const char *ron);

/* Says whether one kind of warning, such as "overridden" or "deprecated", or "all", reaches the
 * log. At first all do. */
void clopts_table_warn(clopts_table *table, const char *code, int wanted);

/* The first mistake in the calls above, or NULL. It is valid until the table is changed or freed.
 * Parsing with a table that has a mistake gives -30, with the same text in the log. */
const char *clopts_table_error(const clopts_table *table);

/* The result of loading a profile, which describes how one runtime reads option strings. It holds
 * the runtime's name, or the reason why loading failed. */
typedef struct clopts_profile clopts_profile;

/* Reads `length` bytes of a profile, such as `optdump learn` writes. The runtime stays known until
 * the process ends, and loading the same text again takes no more memory. Give the result to
 * clopts_profile_free. */
clopts_profile *clopts_profile_load(const char *text, size_t length);

/* What to call the runtime in clopts_config and clopts_translate, or NULL if it was not loaded. */
const char *clopts_profile_name(const clopts_profile *profile);

/* The mistake in the text and its line, or NULL if there is none. */
const char *clopts_profile_error(const clopts_profile *profile);

void clopts_profile_free(clopts_profile *profile);

/* A string respelled so that one runtime reads it as it was meant, or the reason why it cannot
 * be. */
typedef struct clopts_translation clopts_translation;

/* Translates the options of a CLOPTS_STAGE for the runtime `to`, which is named as in
 * clopts_config. Quotes are respelled, and options that cannot change a kernel's results are left
 * out where that runtime lacks them; nothing else changes. `from` names the runtime whose reading
 * was meant, or is NULL for the default reading. Give the result to clopts_translation_free. */
clopts_translation *clopts_translate(const char *options, int stage, const char *from,
                                     const char *to);

/* The string, or NULL if there is no translation. */
const char *clopts_translation_text(const clopts_translation *translation);

/* One line for each change and note, or the reason why there is no translation. */
const char *clopts_translation_log(const clopts_translation *translation);

void clopts_translation_free(clopts_translation *translation);

#ifdef __cplusplus
}
#endif

#endif
