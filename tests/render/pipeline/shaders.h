/* Fragment shaders from text, and draws of them. */
#ifndef GF_TESTS_RENDER_PIPELINE_SHADERS_H
#define GF_TESTS_RENDER_PIPELINE_SHADERS_H

#include "game/glsl/glsl.h"
#include "render/pipeline/queue.h"
#include "support/random_list.h"
#include "support/test.h"

#define VERTEX_SHADER                                                                                                  \
    "#version 330\n"                                                                                                   \
    "layout(location = 0) in vec4 a; layout(location = 1) in vec4 b; layout(location = 2) in vec4 c;\n"                \
    "out vec4 place, color; flat out vec4 flat_color; noperspective out vec4 level_color;\n"                           \
    "void main() { gl_Position = a; place = b; color = flat_color = level_color = c; }\n"

#define FRAGMENT_SHADER                                                                                                \
    "#version 330\n"                                                                                                   \
    "in vec4 place, color; flat in vec4 flat_color; noperspective in vec4 level_color;\n"                              \
    "uniform vec4 tint; uniform sampler2D image; uniform samplerCube cube; out vec4 o;\n"                              \
    "void main() { %s }\n"

typedef struct test_vertex {
    float position[4], place[4], color[4];
} test_vertex;

static inline gf_glsl_program *link_body(const char *body)
{
    const char *vertex = VERTEX_SHADER, *fragment = test_format(FRAGMENT_SHADER, body);
    gf_glsl_program *program;
    assert_ok(gf_glsl_link(&(gf_glsl_sources){&vertex, &fragment, 1, 1, .is_es = false}, &program, &test_error));
    return program;
}

static inline gf_shader *specialize(const gf_glsl_program *program, const float tint[4])
{
    uint32_t words[64] = {0};
    int element;
    const gf_glsl_uniform *uniform = gf_glsl_find_uniform(program, "tint", &element);
    if (uniform)
        memcpy(words + uniform->offset, tint, 4 * sizeof *tint);
    gf_shader_cache cache = {0};
    gf_shader *shader;
    assert_ok(gf_shader_specialize(&cache, program->fragment, &(gf_shader_constants){.uniforms = words}, &shader,
                                   &test_error));
    gf_shader_cache_free(&cache);
    return shader;
}

/* Does the vertex shader's work, gives every sampler the one state, and draws the rest of the call. */
static inline gf_status draw_vertices(gf_pipeline *pipeline, const gf_framebuffer *target, gf_draw_call call,
                                      const gf_glsl_program *program, const test_vertex *vertices, gf_sampler sampler)
{
    gf_interpolation interpolations[16];
    call.varying_count = program->varying_count;
    call.stride = 4 + call.varying_count;
    float *floats = gf_alloc(call.vertex_count * call.stride, sizeof *floats);
    assert_non_null(floats);
    for (size_t i = 0; i < call.vertex_count; i++) {
        memcpy(floats + i * call.stride, vertices[i].position, sizeof vertices[i].position);
        for (size_t slot = 0; slot < call.varying_count; slot++) {
            const gf_glsl_varying *varying = &program->varyings[slot];
            floats[i * call.stride + 4 + slot] =
                (strcmp(varying->name, "place") ? vertices[i].color : vertices[i].place)[varying->component];
            interpolations[slot] = varying->is_flat            ? GF_FLAT
                                   : varying->is_noperspective ? GF_NOPERSPECTIVE
                                                               : GF_SMOOTH;
        }
    }
    const gf_sampler samplers[2] = {sampler, sampler};
    call.vertices = floats;
    call.interpolations = call.vertex_count > 0 ? interpolations : NULL;
    call.samplers = samplers;
    gf_status status = gf_pipeline_draw(pipeline, target, &call, &test_error);
    gf_free(floats);
    return status;
}

static inline gf_sampler plain_sampler(gf_image *const *images, int level_count)
{
    return (gf_sampler){.images = images,
                        .level_count = level_count,
                        .min_lod = -1000,
                        .max_lod = 1000,
                        .swizzle = {GF_SWIZZLE_RED, GF_SWIZZLE_GREEN, GF_SWIZZLE_BLUE, GF_SWIZZLE_ALPHA}};
}

#endif
