#include "support/failing_memory.h"
#include "support/test.h"

#include "game/glsl/glsl.h"

static const char *text;

static gf_status link_and_specialize(gf_error *error)
{
    gf_glsl_program *program;
    GF_TRY(gf_glsl_link(&(gf_glsl_sources){.fragment = &text, .fragment_count = 1}, &program, error));
    gf_shader_cache cache = {0};
    gf_shader_constants constants = {.uniforms = program->initial_words};
    gf_shader *shader;
    gf_status status = gf_shader_specialize(&cache, program->fragment, &constants, &shader, error);
    gf_shader_release(shader);
    gf_shader_cache_free(&cache);
    gf_glsl_program_free(program);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    text = test_read("tests/game/glsl/shaders/types.frag", NULL);
    test_each_allocation(link_and_specialize);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
