/* Tests of clopts_translate. */
#undef NDEBUG

#include <assert.h>
#include <clopts.h>
#include <string.h>

/* `text` is NULL where there must be no translation. */
static void expect(clopts_translation *translation, const char *text, const char *in_log) {
    const char *found = clopts_translation_text(translation);
    assert(text ? found && !strcmp(found, text) : !found);
    assert(strstr(clopts_translation_log(translation), in_log));
    clopts_translation_free(translation);
}

int main(void) {
    expect(clopts_translate("-O0 -save-temps -I Jos\xe9", CLOPTS_STAGE_BUILD, NULL, "pocl"),
           "-cl-opt-disable -I Jos\xe9", "changed: `-save-temps` is left out");
    expect(clopts_translate("-DS=\"text\"", CLOPTS_STAGE_COMPILE, "amd", "nvidia"),
           "-D 'S=\"text\"'", "note: without -cl-std");
    expect(clopts_translate("-cl-fast-relaxed-math", CLOPTS_STAGE_LINK, NULL, "pocl"), "",
           "only permits optimisation");
    expect(clopts_translate(NULL, CLOPTS_STAGE_BUILD, NULL, "amd"), "", "");

    expect(clopts_translate("-U X", CLOPTS_STAGE_BUILD, NULL, "pocl"), NULL, "no spelling of `-U X`");
    expect(clopts_translate("", -1, NULL, "pocl"), NULL, "CLOPTS_STAGE");
    expect(clopts_translate("", CLOPTS_STAGE_BUILD, NULL, "nonesuch"), NULL, "nonesuch");
    expect(NULL, NULL, "");
    return 0;
}
