/* Tests of a runtime's own table, and of what a runtime does with a result. */
#include "support.h"

static int has(const char *text, const char *part) { return text && strstr(text, part); }

static clopts_option option(const char *name, int type) {
    clopts_option declared;
    memset(&declared, 0, sizeof declared);
    declared.name = name;
    declared.type = type;
    declared.help = "Does \"something\".";
    return declared;
}

static clopts_table *acme(void) {
    static const char *const modes[] = {"fast", "2x", NULL};
    clopts_table *table = clopts_table_new("Acme's options");
    clopts_option lanes = option("-acme-lanes", CLOPTS_TYPE_INT);
    lanes.min = 1, lanes.max = 64, lanes.default_value = "8";
    lanes.bucket = "mapper", lanes.flags = CLOPTS_OPTION_LINK;
    clopts_table_add(table, &lanes);
    clopts_option mode = option("-x", CLOPTS_TYPE_CHOICE);
    mode.choices = modes, mode.flags = CLOPTS_OPTION_SPACE;
    clopts_table_without(table, "-x");
    clopts_table_add(table, &mode);
    clopts_option trace = option("-ftrace", CLOPTS_TYPE_FLAG);
    trace.flags = CLOPTS_OPTION_NEGATABLE, trace.default_value = "1";
    clopts_table_add(table, &trace);
    clopts_table_pick(table, "-U");
    clopts_table_pick(table, "-save-temps");
    clopts_table_extend(table, "Table(format: 1, title: \"\", sections: [(title: \"More\", options: ["
                               "(name: \"-wide\", alias: [Set(\"-acme-lanes\", 64)], help: \"H.\")])])");
    assert(!clopts_table_error(table));
    return table;
}

static void declared_options_are_read_like_any_other(void) {
    clopts_table *table = acme();
    clopts_result *result = clopts_parse_with(table, "-wide -UX -DX -x 2x -cl-opt-disable", NULL);
    clopts_result *help = clopts_parse_with(table, "-h", NULL);
    assert_refusal(clopts_parse_with(table, "-acme-lanes=65", NULL), -43, "from 1 to 64");
    assert_refusal(clopts_parse_with(table, "-acme-lane=4", NULL), -43, "`-acme-lanes=4`");
    assert_refusal(clopts_parse_with(table, "-O2", NULL), -43, "unknown option");
    clopts_table_free(table);

    int64_t lanes = 0;
    int on = 0, argc = 0;
    const char *mode = NULL;
    assert(clopts_get_int(result, "-acme-lanes", &lanes) == CLOPTS_OK && lanes == 64);
    assert(clopts_get_string(result, "-x", &mode) == CLOPTS_OK && strcmp(mode, "2x") == 0);
    assert(clopts_get_bool(result, "-ftrace", &on) == CLOPTS_OK && on);
    assert(clopts_get_bool(result, "-cl-opt-disable", &on) == CLOPTS_OK && on);
    assert(clopts_get_bool(result, "-fbin-exe", &on) == CLOPTS_NO_SUCH_OPTION);
    assert_bucket(result, CLOPTS_BUCKET_FRONTEND, "-O0|-UX|-DX|");
    assert_bucket(result, CLOPTS_BUCKET_BACKEND, "");
    assert(strcmp(clopts_named_bucket(result, "mapper", &argc)[0], "-acme-lanes=64") == 0 && argc == 1);
    assert(strcmp(clopts_canonical(result), "-cl-opt-disable -acme-lanes=64 -x 2x -U X -D X") == 0);
    const char *text = clopts_help(help);
    assert(has(text, "Acme's options\n") && has(text, "-acme-lanes=N") && has(text, "-U NAME"));
    assert(!has(text, "AMD") && !has(text, "NVIDIA"));
    clopts_free(result);
    clopts_free(help);
}

static void a_wrong_declaration_is_named(void) {
    clopts_option wrong[] = {option("-w", CLOPTS_TYPE_FLAG), option("-n", CLOPTS_TYPE_INT),
                             option("-c", CLOPTS_TYPE_CHOICE), option("-t", 99)};
    const char *reasons[] = {"`-w` is taken", "option `-n`: `default`", "lists 1 to", "`type`"};
    wrong[1].default_value = "-1";
    for (int i = 0; i < 4; i++) {
        clopts_table *table = clopts_table_new(NULL);
        clopts_table_add(table, &wrong[i]);
        assert(has(clopts_table_error(table), reasons[i]));
        assert_refusal(clopts_parse_with(table, "", NULL), -30, reasons[i]);
        clopts_table_free(table);
    }
    clopts_table *table = clopts_table_new(NULL);
    clopts_table_pick(table, "-nothing");
    assert(has(clopts_table_error(table), "`-nothing`"));
    clopts_table_free(table);
}

static void a_table_may_have_hundreds_of_options(void) {
    clopts_table *table = clopts_table_new(NULL);
    char name[32];
    for (int i = 0; i < 400; i++) {
        sprintf(name, "-n%d", i);
        clopts_option number = option(name, CLOPTS_TYPE_INT);
        clopts_table_add(table, &number);
    }
    clopts_result *result = clopts_parse_with(table, "-n399=7 -w", NULL);
    assert(strcmp(clopts_canonical(result), "-w -n399=7") == 0);
    clopts_free(result);
    clopts_table_free(table);
}

static void modules_of_an_own_table_link(void) {
    clopts_table *table = acme();
    clopts_config config = defaults();
    config.stage = CLOPTS_STAGE_LINK;
    clopts_result *link = clopts_parse_with(table, "-acme-lanes=2", &config);
    clopts_result *a = clopts_parse_with(table, "-fno-trace", NULL), *b = clopts_parse_with(table, "", NULL);
    clopts_result *foreign = clopts_parse("", NULL);
    clopts_module modules[] = {{a, NULL}, {b, NULL}, {foreign, NULL}};
    clopts_result *linked = clopts_link(link, modules, 2);
    assert(strcmp(clopts_canonical(clopts_linked_module(linked, 0)), "-acme-lanes=2 -fno-trace") == 0);
    assert(strcmp(clopts_conflicts(linked, NULL)[0], "-ftrace") == 0);
    assert_refusal(clopts_link(link, modules, 3), -30, "one table");
    clopts_result *results[] = {link, a, b, foreign, linked};
    for (int i = 0; i < 5; i++) clopts_free(results[i]);
    clopts_table_free(table);
}

static void the_runtime_chooses_the_warnings(void) {
    const char *options = "-DS=\"t\" -cl-strict-aliasing -DS=2";
    clopts_config config = defaults();
    clopts_result *plain = clopts_parse(options, &config);
    config.flags = CLOPTS_FLAG_ADVICE;
    clopts_result *advised = clopts_parse(options, &config);
    config.flags = CLOPTS_FLAG_NO_WARNINGS;
    clopts_result *silent = clopts_parse(options, &config);
    assert(has(clopts_log(plain), "[deprecated]") && !has(clopts_log(plain), "[not-portable]"));
    assert(has(clopts_log(advised), "[not-portable]") && !*clopts_log(silent));

    clopts_table *table = clopts_table_new(NULL);
    clopts_table_warn(table, "deprecated", 0);
    clopts_result *chosen = clopts_parse_with(table, options, NULL);
    assert(has(clopts_log(chosen), "[macro-redefined]") && !has(clopts_log(chosen), "[deprecated]"));
    clopts_result *results[] = {plain, advised, silent, chosen};
    for (int i = 0; i < 4; i++) clopts_free(results[i]);
    clopts_table_free(table);
}

static void a_value_can_be_set(void) {
    clopts_result *result = clopts_parse("-g -O1 -O0 -cl-fast-relaxed-math -cl-mad-enable -DA", NULL);
    const char *before = clopts_canonical(result);
    assert(clopts_set(result, "-cl-mad-enable", "0") == CLOPTS_INVALID_VALUE);
    assert(clopts_set(result, "-O", "9") == CLOPTS_INVALID_VALUE);
    assert(clopts_set(result, "-nothing", "1") == CLOPTS_NO_SUCH_OPTION);
    assert(clopts_set(result, "-O", "2") == CLOPTS_OK);
    assert(clopts_set(result, "-g", "0") == CLOPTS_OK);
    assert(clopts_set(result, "-cl-fast-relaxed-math", NULL) == CLOPTS_OK);
    assert(clopts_set(result, "-fbin-exe", "0") == CLOPTS_OK);
    assert(clopts_set(result, "-D", "B=a \"b\"") == CLOPTS_OK);
    assert_bucket(result, CLOPTS_BUCKET_FRONTEND, "-cl-mad-enable|-O2|-DA|-DB=a \"b\"|");
    assert(has(clopts_canonical(result), "-fno-bin-exe") && has(before, "-g -cl-opt-disable"));
    assert(has(clopts_log(result), "[overridden]"));
    assert(clopts_set(result, "-cl-opt-disable", "1") == CLOPTS_OK);
    assert(clopts_set(result, "-D", NULL) == CLOPTS_OK);
    assert_bucket(result, CLOPTS_BUCKET_FRONTEND, "-cl-mad-enable|-O0|");
    clopts_free(result);
}

static void dumps_have_names(void) {
    clopts_result *result = clopts_parse("-save-temps=Jos\xe9/%pid%", NULL);
    char path[32];
    assert(clopts_dumps(result, "isa") && !clopts_dumps(result, "binary") && !clopts_dumps(result, "x"));
    assert(clopts_dump_path(result, 7, 2, "gfx90a:xnack-", ".s", path, sizeof path) == 24);
    assert(strcmp(path, "Jos\xe9/7_2_gfx90a_xnack-.s") == 0);
    assert(clopts_dump_path(result, 7, 2, "gfx90a:xnack-", ".s", path, 24) == 24 && !*path);
    clopts_free(result);
}

static void a_device_refuses_what_it_lacks(void) {
    const char *device = "CL_DEVICE_ADDRESS_BITS=64\nCL_DEVICE_VERSION=\"OpenCL 1.2\"\nCL_DEVICE_EXTENSIONS=\n";
    clopts_table *table = acme();
    clopts_result *old = clopts_parse_with(table, "-x fast -cl-std=CL1.2", NULL);
    clopts_result *recent = clopts_parse_with(table, "-x fast -cl-std=CL2.0", NULL);
    clopts_result *checked = clopts_check_device(old, device);
    assert(strcmp(clopts_key(checked), clopts_key(old)) == 0);
    assert_refusal(clopts_check_device(recent, device), -43, "needs OpenCL 2.0");
    assert_refusal(clopts_check_device(old, "nonsense"), -30, "description");
    clopts_result *results[] = {old, recent, checked};
    for (int i = 0; i < 3; i++) clopts_free(results[i]);
    clopts_table_free(table);
}

static void an_excluded_option_does_not_exist(void) {
    clopts_config config = defaults();
    config.excluded_owners = ~(uint32_t)0;
    config.unknown = CLOPTS_UNKNOWN_HAND_BACK;
    clopts_result *result = clopts_parse("-s -DX=1 --sr-threshold=5 -I Jos\xe9 -h", &config);
    assert_bucket(result, CLOPTS_BUCKET_FRONTEND, "-DX=1|-IJos\xe9|");
    assert_bucket(result, CLOPTS_BUCKET_UNKNOWN, "-s|--sr-threshold=5|");
    assert(has(clopts_help(result), "-cl-mad-enable") && !has(clopts_help(result), "AMD"));
    assert(clopts_get_int(result, "-srt", NULL) == CLOPTS_NO_SUCH_OPTION);
    clopts_free(result);
}

int main(void) {
    declared_options_are_read_like_any_other();
    a_wrong_declaration_is_named();
    a_table_may_have_hundreds_of_options();
    modules_of_an_own_table_link();
    the_runtime_chooses_the_warnings();
    a_value_can_be_set();
    dumps_have_names();
    a_device_refuses_what_it_lacks();
    an_excluded_option_does_not_exist();
    return 0;
}
