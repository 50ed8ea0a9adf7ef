/* The front doors of a toy OpenCL runtime: what clBuildProgram, clCompileProgram and
 * clLinkProgram do with their options before any compiler runs.
 *
 *     make && export PKG_CONFIG_PATH=target/c/lib/pkgconfig LD_LIBRARY_PATH=target/c/lib
 *     cc examples/c/runtime.c $(pkg-config --cflags --libs clopts) -o runtime && ./runtime
 */
#include <clopts.h>
#include <stdio.h>

enum { MAX_MODULES = 8, CL_SUCCESS = 0, CL_INVALID_VALUE = -30 };

/* A program object keeps its result, for clGetProgramBuildInfo and for a later link. */
struct program {
    clopts_result *options;
};

/* The standard's options, a few of the vendors', and one of this runtime's own. */
static clopts_table *table;

static void make_table(void) {
    table = clopts_table_new("Toy runtime: build options");
    clopts_table_pick(table, "-U");
    clopts_table_pick(table, "-O");
    clopts_table_add(table, &(clopts_option){
        .name = "-toy-lanes", .type = CLOPTS_TYPE_INT, .min = 1, .max = 64, .default_value = "8",
        .bucket = "mapper", .help = "Run N work-items side by side."});
}

static clopts_result *parse(const char *options, int stage) {
    clopts_config config = {0};
    config.stage = stage;
    return clopts_parse_with(table, options, &config);
}

static void run(const char *tool, const clopts_result *options, const char *bucket) {
    int argc;
    const char *const *argv = clopts_named_bucket(options, bucket, &argc);
    printf("  %s:", tool);
    for (int i = 0; i < argc; i++) printf(" [%s]", argv[i]);
    printf("\n");
}

static int32_t compile(struct program *program, const char *options, int stage) {
    clopts_free(program->options);
    program->options = parse(options, stage);
    fputs(clopts_log(program->options), stdout);
    int32_t error = clopts_cl_error(program->options);
    if (error != CL_SUCCESS) return error;

    const char *help = clopts_help(program->options);
    if (help) fputs(help, stdout);
    printf("  cache key: %s\n", clopts_key(program->options));
    run("clang", program->options, "frontend");
    if (stage == CLOPTS_STAGE_BUILD) run("mapper", program->options, "mapper");
    return CL_SUCCESS;
}

static int32_t build_program(struct program *program, const char *options) {
    return compile(program, options, CLOPTS_STAGE_BUILD);
}

static int32_t compile_program(struct program *program, const char *options) {
    return compile(program, options, CLOPTS_STAGE_COMPILE);
}

static int32_t link_program(struct program *program, const char *options,
                            const struct program *inputs, size_t count) {
    if (count > MAX_MODULES) return CL_INVALID_VALUE;
    clopts_module modules[MAX_MODULES];
    for (size_t i = 0; i < count; i++) modules[i] = (clopts_module){inputs[i].options, NULL};

    program->options = parse(options, CLOPTS_STAGE_LINK);
    if (clopts_cl_error(program->options) == CL_SUCCESS) {
        clopts_result *linked = clopts_link(program->options, modules, count);
        clopts_free(program->options);
        program->options = linked;
    }
    fputs(clopts_log(program->options), stdout);

    const clopts_result *module;
    for (size_t i = 0; (module = clopts_linked_module(program->options, i)); i++) {
        int flushes = 0;
        clopts_get_bool(module, "-cl-denorms-are-zero", &flushes);
        printf("  module %zu %s denormals\n", i + 1, flushes ? "flushes" : "keeps");
    }
    return clopts_cl_error(program->options);
}

int main(void) {
    struct program built = {0}, objects[2] = {{0}, {0}}, linked = {0};
    make_table();
    if (clopts_table_error(table)) {
        fprintf(stderr, "%s\n", clopts_table_error(table));
        return 1;
    }

    printf("build: %d\n\n", build_program(&built, "-cl-mad-enabel"));
    printf("build: %d\n\n", build_program(&built, "-O2 -D N=4 -I \"my dir\" -toy-lanes=0x10"));
    printf("compile: %d\n\n", compile_program(&objects[0], NULL));
    printf("compile: %d\n\n", compile_program(&objects[1], "-cl-finite-math-only"));
    printf("link: %d\n", link_program(&linked, "-cl-denorms-are-zero", objects, 2));

    clopts_free(built.options);
    clopts_free(objects[0].options);
    clopts_free(objects[1].options);
    clopts_free(linked.options);
    clopts_table_free(table);
    return 0;
}
