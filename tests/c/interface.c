/* Tests of parsing and linking through the C interface. */
#include "support.h"

#include <pthread.h>

static void owns_its_input_and_fills_buckets(void) {
    char *text = strdup("-DX=\"a b\" -O2 -cl-finite-math-only -Wb,-a -Wh,-b -cl-nv-arch sm_90");
    clopts_result *result = clopts_parse(text, NULL);
    free(text);
    assert(clopts_cl_error(result) == 0);
    assert_bucket(result, CLOPTS_BUCKET_RUNTIME, "-cl-finite-math-only|-O2|");
    assert_bucket(result, CLOPTS_BUCKET_FRONTEND, "-cl-finite-math-only|-O2|-DX=a b|");
    assert_bucket(result, CLOPTS_BUCKET_LINK, "-cl-finite-math-only|-Wb,-a|");
    assert_bucket(result, CLOPTS_BUCKET_BACKEND, "-a|");
    assert_bucket(result, CLOPTS_BUCKET_FINALIZER, "-b|");
    assert_bucket(result, CLOPTS_BUCKET_VENDOR, "-cl-nv-arch|sm_90|");
    assert_bucket(result, CLOPTS_BUCKET_UNKNOWN, "");
    assert_bucket(result, 99, "");
    assert_bucket(result, -1, "");
    assert(strcmp(clopts_log(result), "") == 0);
    clopts_free(result);
}

static void gives_values_by_name(void) {
    clopts_result *result = clopts_parse("-cl-fast-relaxed-math -srt=0x10 -wgs=8,4 -o k", NULL);
    int on = 0;
    int64_t number = 0;
    uint32_t sizes[3];
    const char *prefix, *level;
    assert(clopts_get_bool(result, "-cl-mad-enable", &on) == CLOPTS_OK && on == 1);
    assert(clopts_get_int(result, "--sr-threshold", &number) == CLOPTS_OK && number == 16);
    assert(clopts_get_sizes(result, "-wgs", sizes) == CLOPTS_OK);
    assert(sizes[0] == 8 && sizes[1] == 4 && sizes[2] == 1);
    assert(clopts_get_string(result, "-dump-prefix", &prefix) == CLOPTS_OK);
    assert(clopts_get_string(result, "-O", &level) == CLOPTS_OK);
    assert(strcmp(prefix, "k") == 0 && strcmp(level, "3") == 0);
    assert(clopts_get_string(result, "-kernel", &level) == CLOPTS_UNSET);
    assert(clopts_get_int(result, "-g", &number) == CLOPTS_WRONG_TYPE);
    assert(clopts_get_string(result, "-D", &level) == CLOPTS_WRONG_TYPE);
    assert(clopts_get_bool(result, "-fno-bin-exe", &on) == CLOPTS_NO_SUCH_OPTION);
    assert(clopts_get_bool(result, NULL, &on) == CLOPTS_NO_SUCH_OPTION);
    assert(clopts_is_given(result, "-dump-flags") && !clopts_is_given(result, "-cl-mad-enable"));
    clopts_free(result);
}

static void null_options_are_empty(void) {
    clopts_result *null = clopts_parse(NULL, NULL), *blank = clopts_parse("  ", NULL);
    assert(clopts_cl_error(null) == 0 && !*clopts_log(null) && !*clopts_canonical(null));
    assert(strlen(clopts_key(null)) == 64 && strcmp(clopts_key(null), clopts_key(blank)) == 0);
    clopts_free(null);
    clopts_free(blank);
}

static void refuses_with_code_and_log(void) {
    clopts_config config = defaults();
    assert_refusal(clopts_parse("-cl-mad-enabel", NULL), -43, "did you mean `-cl-mad-enable`?");
    assert_refusal(clopts_parse("-w \xff", NULL), -43, "`\\xff` is neither");
    assert_refusal(parse_link("-g"), -67, "wrong-stage");
    assert_refusal(NULL, -6, "");
    config.runtime = "nvidia";
    assert_refusal(clopts_parse("-O2", &config), -11, "nvidia");
    config.runtime = "nvidai";
    assert_refusal(clopts_parse("", &config), -30, "nvidai");
    config = defaults();
    config.stage = -1;
    assert_refusal(clopts_parse("", &config), -30, "stage");
}

static void follows_its_configuration(void) {
    clopts_layer layer = {"site", "-O1 -finline -mine 7 -cl-nv-verbose"};
    clopts_config config = defaults();
    config.layers = &layer;
    config.layer_count = 1;
    assert_refusal(clopts_parse("-O0", &config), -43, "site");

    setenv("AMD_OCL_BUILD_OPTIONS_APPEND", "-O2 -h", 1);
    config.flags = CLOPTS_FLAG_INTERNAL | CLOPTS_FLAG_ENVIRONMENT;
    config.unknown = CLOPTS_UNKNOWN_HAND_BACK;
    config.excluded_owners = CLOPTS_OWNER_NVIDIA;
    clopts_result *result = clopts_parse("-O0", &config);
    assert_bucket(result, CLOPTS_BUCKET_FRONTEND, "-O2|");
    assert_bucket(result, CLOPTS_BUCKET_UNKNOWN, "-mine|7|-cl-nv-verbose|");
    assert(strstr(clopts_help(result), "-cl-mad-enable"));
    clopts_free(result);
}

static void merges_a_link(void) {
    clopts_result *compiled = clopts_parse("-w", NULL), *closed = parse_link("-create-library");
    clopts_result *link = parse_link("-cl-denorms-are-zero");
    clopts_module modules[2] = {{compiled, NULL}, {compiled, closed}};
    clopts_result *linked = clopts_link(link, modules, 2);
    assert_refusal(clopts_link(link, NULL, 2), -30, "accepted");
    clopts_free(compiled);
    clopts_free(closed);
    clopts_free(link);

    int count = 0;
    assert(!strcmp(clopts_canonical(clopts_linked_module(linked, 0)), "-cl-denorms-are-zero -w"));
    assert(!strcmp(clopts_canonical(clopts_linked_module(linked, 1)), "-w"));
    assert(!clopts_linked_module(linked, 2));
    assert(!strcmp(clopts_conflicts(linked, &count)[0], "-cl-denorms-are-zero") && count == 1);
    assert(strstr(clopts_log(linked), "on in module 1, off in module 2"));
    clopts_free(linked);
}

static void *read_and_parse(void *shared) {
    for (int i = 0; i < 50; i++) {
        clopts_result *own = clopts_parse("-DN=4 -w", NULL);
        assert_bucket((const clopts_result *)shared, CLOPTS_BUCKET_FRONTEND, "-w|-DN=4|");
        assert(strcmp(clopts_key(own), clopts_key((const clopts_result *)shared)) == 0);
        clopts_free(own);
    }
    return NULL;
}

static void serves_many_threads(void) {
    pthread_t threads[8];
    clopts_result *shared = clopts_parse("-w -D N=4", NULL);
    for (int i = 0; i < 8; i++) assert(!pthread_create(&threads[i], NULL, read_and_parse, shared));
    for (int i = 0; i < 8; i++) assert(!pthread_join(threads[i], NULL));
    clopts_free(shared);
}

int main(void) {
    owns_its_input_and_fills_buckets();
    gives_values_by_name();
    null_options_are_empty();
    refuses_with_code_and_log();
    follows_its_configuration();
    merges_a_link();
    serves_many_threads();
    puts("c: 7 passed, 0 failed");
    return 0;
}
