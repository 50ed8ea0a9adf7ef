/* What the tests of the C interface share. Valid as C99 and as C++. */
#define _POSIX_C_SOURCE 200809L
#undef NDEBUG

#include <assert.h>
#include <clopts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline clopts_config defaults(void) {
    clopts_config config;
    memset(&config, 0, sizeof config);
    return config;
}

static inline clopts_result *parse_link(const char *options) {
    clopts_config config = defaults();
    config.stage = CLOPTS_STAGE_LINK;
    return clopts_parse(options, &config);
}

/* `expected` holds each argument followed by a bar. */
static inline void assert_bucket(const clopts_result *result, int bucket, const char *expected) {
    char joined[256] = "";
    int argc = -1;
    const char *const *argv = clopts_bucket(result, bucket, &argc);
    for (int i = 0; i < argc; i++) strcat(strcat(joined, argv[i]), "|");
    assert(argv[argc] == NULL);
    assert(strcmp(joined, expected) == 0);
}

static inline void assert_refusal(clopts_result *result, int32_t code, const char *in_log) {
    assert(clopts_cl_error(result) == code);
    assert(strstr(clopts_log(result), in_log));
    assert_bucket(result, CLOPTS_BUCKET_FRONTEND, "");
    assert(!clopts_canonical(result) && !clopts_key(result) && !clopts_help(result));
    assert(clopts_get_bool(result, "-g", NULL) == CLOPTS_REFUSED);
    clopts_free(result);
}
