#include "fuzz/fuzz.h"

#include "base/cpu.h"
#include "game/glsl/glsl.h"

#include <math.h>
#include <string.h>

enum { MOST_OPERATIONS_IN_LOOPS = 1000 };

static void sample(void *context, const gf_lookup *lookup)
{
    for (int i = 0; i < 4; i++)
        *lookup->result[i] = *lookup->coord[i % 2];
}

/* Gives the lanes that have a result. */
static uint64_t run(gf_shader_scratch *scratch, const gf_shader *shader, const uint32_t *uniforms, gf_isa isa)
{
    *scratch = (gf_shader_scratch){.sample = sample};
    FUZZ_REQUIRE(gf_isa_resolve(isa, &isa, &fuzz_error) == GF_OK);
    FUZZ_REQUIRE(gf_shader_scratch_reserve(scratch, shader, &fuzz_error) == GF_OK);
    gf_shader_bind(scratch, shader, uniforms, isa);
    const gf_shader_info *info = gf_shader_describe(shader);
    for (size_t i = 0; i < info->input_count; i++)
        for (int lane = 0; lane < GF_SHADER_LANES; lane++)
            scratch->inputs[info->inputs[i]]->f[lane] = (float)lane;
    uint64_t lanes = UINT64_MAX;
    return (!info->has_loops || info->operations < MOST_OPERATIONS_IN_LOOPS) && gf_shader_run(scratch, &lanes) ? lanes
                                                                                                               : 0;
}

static void compare_kernels(const gf_shader *shader, const uint32_t *uniforms)
{
    gf_shader_scratch fast, scalar = {0};
    uint64_t lanes = run(&fast, shader, uniforms, GF_ISA_BEST);
    FUZZ_REQUIRE(!lanes || run(&scalar, shader, uniforms, GF_ISA_SCALAR) == lanes);
    for (int slot = 0; lanes && slot < GF_SHADER_OUTPUTS; slot++) {
        const gf_lanes *a = fast.outputs[slot], *b = scalar.outputs[slot];
        for (int i = 0; a && b && i < GF_SHADER_LANES; i++)
            FUZZ_REQUIRE(!(lanes >> i & 1) || a->u[i] == b->u[i] || (isnan(a->f[i]) && isnan(b->f[i])));
    }
    gf_shader_scratch_free(&fast);
    gf_shader_scratch_free(&scalar);
}

/* A fragment shader, and after a NUL, a vertex shader. */
void fuzz_glsl(const uint8_t *data, size_t size)
{
    gf_buffer text = {0};
    gf_buffer_add(&text, data, size);
    const char *fragment = gf_buffer_text(&text), *vertex = fragment + strlen(fragment) + 1;
    gf_glsl_sources sources = {&vertex, &fragment, strlen(fragment) < size, 1, .is_es = false};
    gf_glsl_program *program;
    if (fuzz_ok(gf_glsl_link(&sources, &program, &fuzz_error))) {
        gf_shader_cache cache = {0};
        gf_shader_constants constants = {.uniforms = program->initial_words, .solid = 2};
        gf_shader *special;
        compare_kernels(program->vertex, program->initial_words);
        compare_kernels(program->fragment, program->initial_words);
        if (fuzz_ok(gf_shader_specialize(&cache, program->fragment, &constants, &special, &fuzz_error)))
            compare_kernels(special, NULL);
        gf_shader_release(special);
        gf_shader_cache_free(&cache);
        gf_glsl_program_free(program);
    }
    gf_buffer_free(&text);
}
