/* Tests of loading a runtime's profile. Run from the repository's root. */
#include "support.h"

static void expect(const char *runtime, const char *options, int32_t code) {
    clopts_config config = defaults();
    config.runtime = runtime;
    clopts_result *result = clopts_parse(options, &config);
    assert(clopts_cl_error(result) == code);
    clopts_free(result);
}

int main(void) {
    char text[4096];
    FILE *file = fopen("tests/data/profile.ron", "rb");
    assert(file);
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);

    clopts_profile *profile = clopts_profile_load(text, length);
    assert(!clopts_profile_error(profile) && !strcmp(clopts_profile_name(profile), "acme:2.5"));
    expect(clopts_profile_name(profile), "-acme-lanes 4", 0);
    clopts_profile_free(profile);
    expect("acme:2.5", "-cl-mad-enable", -43);

    expect("tests/data/profile.ron", "-acme-turbo", 0);
    expect("missing.ron", "", -30);
    expect("pocl:3.1", "-O2", -43);

    profile = clopts_profile_load(text, length / 2);
    assert(!clopts_profile_name(profile) && strstr(clopts_profile_error(profile), "line "));
    clopts_profile_free(profile);
    profile = clopts_profile_load(NULL, 0);
    assert(strstr(clopts_profile_error(profile), "empty"));
    clopts_profile_free(profile);
    assert(!clopts_profile_name(NULL) && !clopts_profile_error(NULL));
    clopts_profile_free(NULL);
    return 0;
}
