/* Builds the shaders for each kind of draw, so that none pays for a feature that it does not use. */
#include "render/gl/device.h"

#include <stdio.h>

static const unsigned char vertex_source[] = {
#include "render/gl/vertex.glsl.inc"
    0};

static const unsigned char fragment_source[] = {
#include "render/gl/fragment.glsl.inc"
    0};

static unsigned features_of(const gf_gl *gl, const gf_draw *draw)
{
    const gf_draw_desc *desc = &draw->desc;
    bool white = (desc->color.r & desc->color.g & desc->color.b & desc->color.a) == 255;
    unsigned features = 0;
    if (gf_draw_is_textured(desc))
        features |= GF_GL_TEXTURED;
    if (gf_draw_is_textured(desc) && (desc->wrap_u == GF_WRAP_MIRROR || desc->wrap_v == GF_WRAP_MIRROR))
        features |= GF_GL_MIRRORED;
    if (desc->colors.data)
        features |= GF_GL_VERTEX_COLORS;
    else if (!white)
        features |= GF_GL_TINTED;
    if (desc->alpha_cutoff)
        features |= GF_GL_CUT_OFF;
    if (desc->straight_colors)
        features |= GF_GL_STRAIGHT;
    if (desc->alpha_cutoff && desc->opaque_after_cutoff)
        features |= GF_GL_MADE_OPAQUE;
    if (gf_gl_skins(gl, draw))
        features |= GF_GL_SKINNED;
    return features;
}

static gf_status attach_shader(const gf_gl_api *api, unsigned program, unsigned stage, unsigned features,
                               gf_error *error)
{
    char preamble[256], log[512] = "";
    snprintf(preamble, sizeof preamble,
             "#version 330 core\n#define TEXTURED %u\n#define VERTEX_COLORS %u\n#define TINTED %u\n#define CUT_OFF %u\n"
             "#define SKINNED %u\n#define MIRRORED %u\n#define STRAIGHT %u\n#define MADE_OPAQUE %u\n#define "
             "ARRAY_WIDTH %d\n",
             features & GF_GL_TEXTURED, features & GF_GL_VERTEX_COLORS, features & GF_GL_TINTED,
             features & GF_GL_CUT_OFF, features & GF_GL_SKINNED, features & GF_GL_MIRRORED, features & GF_GL_STRAIGHT,
             features & GF_GL_MADE_OPAQUE, GF_GL_ARRAY_WIDTH);
    const char *parts[] = {preamble, (const char *)(stage == GL_VERTEX_SHADER ? vertex_source : fragment_source)};
    unsigned shader = api->CreateShader(stage);
    int compiled = 0;
    api->ShaderSource(shader, GF_COUNT(parts), parts, NULL);
    api->CompileShader(shader);
    api->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    api->GetShaderInfoLog(shader, sizeof log, NULL, log);
    api->AttachShader(program, shader);
    api->DeleteShader(shader);
    return compiled ? GF_OK : gf_fail(error, GF_ERROR_UNAVAILABLE, "GL cannot compile a shader: %s", log);
}

static gf_status link_program(const gf_gl_api *api, unsigned program, unsigned features, gf_error *error)
{
    char log[512] = "";
    int linked = 0;
    GF_TRY(attach_shader(api, program, GL_VERTEX_SHADER, features, error));
    GF_TRY(attach_shader(api, program, GL_FRAGMENT_SHADER, features, error));
    api->LinkProgram(program);
    api->GetProgramiv(program, GL_LINK_STATUS, &linked);
    api->GetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ? GF_OK : gf_fail(error, GF_ERROR_UNAVAILABLE, "GL cannot link the shaders: %s", log);
}

static gf_status build_program(const gf_gl_api *api, unsigned features, gf_gl_program *out, gf_error *error)
{
    static const char *const samplers[GF_GL_UNITS] = {"image", "joints", "weights", "palette"};
    unsigned name = api->CreateProgram();
    gf_status status = link_program(api, name, features, error);
    if (status != GF_OK) {
        api->DeleteProgram(name);
        return status;
    }
    api->UseProgram(name);
    for (int unit = 0; unit < GF_GL_UNITS; unit++)
        api->Uniform1i(api->GetUniformLocation(name, samplers[unit]), unit);
    *out = (gf_gl_program){name,
                           api->GetUniformLocation(name, "matrix"),
                           api->GetUniformLocation(name, "color"),
                           api->GetUniformLocation(name, "cutoff"),
                           api->GetUniformLocation(name, "influences"),
                           api->GetUniformLocation(name, "mirrored")};
    return GF_OK;
}

gf_status gf_gl_use_program(gf_gl *gl, const gf_draw *draw, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    unsigned features = features_of(gl, draw);
    gf_gl_program *program = &gl->programs[features];
    if (!program->name)
        GF_TRY(build_program(api, features, program, error));
    api->UseProgram(program->name);
    api->UniformMatrix4fv(program->matrix, 1, false, draw->desc.matrix.m);
    if (features & GF_GL_TINTED) {
        float color[4];
        gf_draw_color(&draw->desc, 0, color);
        api->Uniform4fv(program->color, 1, color);
    }
    /* The cutoff applies to alpha as a byte, which is rounded. */
    if (features & GF_GL_CUT_OFF)
        api->Uniform1f(program->cutoff, ((float)draw->desc.alpha_cutoff - 0.5f) / 255);
    if (features & GF_GL_MIRRORED)
        api->Uniform2f(program->mirrored, (float)(draw->desc.wrap_u == GF_WRAP_MIRROR),
                       (float)(draw->desc.wrap_v == GF_WRAP_MIRROR));
    if (features & GF_GL_SKINNED)
        api->Uniform1i(program->influences, (int)draw->origin.skin.influences);
    return GF_OK;
}
