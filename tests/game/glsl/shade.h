/* Linking and running a fragment shader whose one varying is its lane's number. */
#ifndef GF_TESTS_GAME_GLSL_SHADE_H
#define GF_TESTS_GAME_GLSL_SHADE_H

#include "support/test.h"

#include "base/cpu.h"
#include "game/glsl/glsl.h"

static inline gf_status try_link(const char *vertex, const char *fragment, gf_glsl_program **out)
{
    gf_glsl_sources sources = {&vertex, &fragment, vertex != NULL, fragment != NULL, .is_es = false};
    return gf_glsl_link(&sources, out, &test_error);
}

static inline gf_glsl_program *link_program(const char *vertex, const char *fragment)
{
    gf_glsl_program *program;
    assert_ok(try_link(vertex, fragment, &program));
    assert_non_null(program);
    return program;
}

static inline void set_float(gf_glsl_program *program, const char *name, float value)
{
    int element;
    const gf_glsl_uniform *uniform = gf_glsl_find_uniform(program, name, &element);
    assert_non_null(uniform);
    memcpy(&program->initial_words[uniform->offset + (size_t)element], &value, sizeof value);
}

static inline gf_shader *specialize(const gf_glsl_program *program)
{
    gf_shader_cache cache = {0};
    gf_shader *shader;
    gf_shader_constants constants = {.uniforms = program->initial_words};
    assert_ok(gf_shader_specialize(&cache, program->fragment, &constants, &shader, &test_error));
    gf_shader_cache_free(&cache);
    return shader;
}

typedef struct shaded {
    gf_lanes red;
    uint64_t lanes;
    bool ended;
} shaded;

static inline shaded shade(const gf_shader *shader, const uint32_t *uniforms, gf_isa isa, uint64_t lanes)
{
    gf_shader_scratch scratch = {0};
    assert_ok(gf_isa_resolve(isa, &isa, &test_error));
    assert_ok(gf_shader_scratch_reserve(&scratch, shader, &test_error));
    gf_shader_bind(&scratch, shader, uniforms, isa);
    for (int i = 0; scratch.inputs[0] && i < GF_SHADER_LANES; i++)
        scratch.inputs[0]->f[i] = (float)i;
    shaded result = {.lanes = lanes};
    result.ended = gf_shader_run(&scratch, &result.lanes);
    result.red = *scratch.outputs[GF_OUT_COLOR];
    gf_shader_scratch_free(&scratch);
    return result;
}

#endif
