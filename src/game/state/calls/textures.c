/* Binding textures and sampler objects, and their parameters. */
#include "game/state/calls/calls.h"

/* GF_TEXTURE_KINDS for what is no target. */
static gf_texture_kind kind_of(uint32_t target)
{
    static const uint32_t others[] = {GL_TEXTURE_1D,
                                      GL_TEXTURE_1D_ARRAY,
                                      GL_TEXTURE_BUFFER,
                                      GL_TEXTURE_CUBE_MAP_ARRAY,
                                      GL_TEXTURE_2D_MULTISAMPLE,
                                      GL_TEXTURE_2D_MULTISAMPLE_ARRAY};
    if (target == GL_TEXTURE_2D)
        return GF_TEXTURE_2D;
    if (target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_RECTANGLE)
        return target == GL_TEXTURE_CUBE_MAP ? GF_TEXTURE_CUBE : GF_TEXTURE_RECTANGLE;
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        return target == GL_TEXTURE_3D ? GF_TEXTURE_3D : GF_TEXTURE_ARRAY;
    for (size_t i = 0; i < GF_COUNT(others); i++)
        if (others[i] == target)
            return GF_TEXTURE_OTHER;
    return GF_TEXTURE_KINDS;
}

gf_texture_object *gf_texture_at(const gf_context *context, uint32_t target, int *face)
{
    bool is_face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < GF_CUBE_FACES;
    gf_texture_kind kind = is_face ? GF_TEXTURE_CUBE : kind_of(target);
    *face = is_face ? (int)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
    return kind < GF_TEXTURE_OTHER ? gf_bound_texture(context, context->unit, kind) : NULL;
}

gf_texture_object *gf_texture_of_call(const gf_machine *machine, bool has_layers, int *face)
{
    gf_texture_object *texture = gf_texture_at(machine->context, gf_arg_uint(machine->call, 0), face);
    return texture && gf_has_layers(texture) == has_layers ? texture : NULL;
}

GF_HANDLER(active_texture)
{
    if (gf_arg_uint(call, 0) - GL_TEXTURE0 < GF_TEXTURE_UNITS)
        machine->context->unit = gf_arg_int(call, 0) - GL_TEXTURE0;
    return GF_OK;
}

GF_HANDLER(bind_texture)
{
    gf_context *context = machine->context;
    gf_texture_kind kind = kind_of(gf_arg_uint(call, 0));
    uint32_t name = gf_arg_uint(call, 1);
    if (kind == GF_TEXTURE_KINDS)
        return GF_OK;
    gf_texture_object *texture = NULL;
    if (name && !(texture = gf_table_get(machine, &context->shared->textures, &gf_texture_type, name, error)))
        return error->status;
    if (texture && !texture->has_kind)
        gf_texture_set_kind(texture, kind);
    if (!texture || texture->kind == kind)
        gf_object_bind(&context->units[context->unit].textures[kind], texture);
    return GF_OK;
}

void gf_detach_texture(gf_context *context, const gf_texture_object *texture)
{
    gf_framebuffer_object *bound[] = {context->draw_framebuffer, context->read_framebuffer};
    for (size_t f = 0; f < GF_COUNT(bound); f++)
        for (int i = 0; bound[f] && i < GF_ATTACHMENTS; i++)
            if (bound[f]->attachments[i].texture == texture)
                gf_object_bind(&bound[f]->attachments[i].texture, NULL);
}

GF_HANDLER(delete_textures)
{
    gf_context *context = machine->context;
    for (size_t n = 0; n < gf_value_count(&call->arguments[1]); n++) {
        uint32_t name = (uint32_t)gf_value_integer(&call->arguments[1].items[n]);
        gf_texture_object *texture = gf_table_find(&context->shared->textures, name);
        if (!texture)
            continue;
        for (int unit = 0; unit < GF_TEXTURE_UNITS; unit++)
            if (context->units[unit].textures[texture->kind] == texture)
                gf_object_bind(&context->units[unit].textures[texture->kind], NULL);
        gf_detach_texture(context, texture);
        gf_table_remove(&context->shared->textures, name);
    }
    return GF_OK;
}

static bool is_wrap(uint32_t value)
{
    return value == GL_REPEAT || value == GL_CLAMP_TO_EDGE || value == GL_MIRRORED_REPEAT || value == GL_CLAMP ||
           value == GL_CLAMP_TO_BORDER || value == GL_MIRROR_CLAMP_TO_EDGE || value == GL_MIRROR_CLAMP_EXT ||
           value == GL_MIRROR_CLAMP_TO_BORDER_EXT;
}

/* The call's second and third arguments are the key and the value. */
static void set_sampling(const gf_context *context, gf_sampling *sampling, const gf_gl_call *call, bool is_rectangle)
{
    const gf_gl_value *values = &call->arguments[2], *first = gf_value_item(values, 0);
    uint32_t key = gf_arg_uint(call, 1), value = (uint32_t)gf_value_integer(first);
    float number = (float)gf_value_real(first);
    bool is_plain_filter = value == GL_NEAREST || value == GL_LINEAR;
    switch (key) {
    case GL_TEXTURE_MIN_FILTER:
        if (is_plain_filter ||
            (!is_rectangle && value >= GL_NEAREST_MIPMAP_NEAREST && value <= GL_LINEAR_MIPMAP_LINEAR))
            sampling->min_filter = value;
        break;
    case GL_TEXTURE_MAG_FILTER:
        sampling->mag_filter = is_plain_filter ? value : sampling->mag_filter;
        break;
    case GL_TEXTURE_WRAP_S:
    case GL_TEXTURE_WRAP_T:
    case GL_TEXTURE_WRAP_R:
        if (is_wrap(value) && !(value == GL_CLAMP && (context->is_es || context->is_core)) &&
            !(is_rectangle && (value == GL_REPEAT || value == GL_MIRRORED_REPEAT)))
            *(key == GL_TEXTURE_WRAP_S   ? &sampling->wrap_s
              : key == GL_TEXTURE_WRAP_T ? &sampling->wrap_t
                                         : &sampling->wrap_r) = value;
        break;
    case GL_TEXTURE_MIN_LOD:
        sampling->min_lod = number;
        break;
    case GL_TEXTURE_MAX_LOD:
        sampling->max_lod = number;
        break;
    case GL_TEXTURE_LOD_BIAS:
        sampling->lod_bias = context->is_es ? 0 : number;
        break;
    case GL_TEXTURE_BORDER_COLOR:
        for (size_t c = 0; c < 4; c++)
            sampling->border[c] = gf_number_normalize(first->kind == GF_VALUE_REAL ? GL_FLOAT : GL_INT,
                                                      gf_value_real(gf_value_item(values, c)));
        break;
    case GL_TEXTURE_COMPARE_FUNC:
        sampling->compare_func = value >= GL_NEVER && value <= GL_ALWAYS ? value : sampling->compare_func;
        break;
    case GL_TEXTURE_COMPARE_MODE:
        sampling->compare_mode = value;
        break;
    case GL_TEXTURE_SRGB_DECODE_EXT:
        sampling->skips_decode = value == GL_SKIP_DECODE_EXT;
        break;
    case GL_TEXTURE_MAX_ANISOTROPY:
        sampling->is_anisotropic = number > 1;
        break;
    default:
        break;
    }
}

static void set_swizzle(gf_swizzle *swizzle, const gf_gl_value *value)
{
    static const uint32_t names[] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE};
    for (size_t i = 0; i < GF_COUNT(names); i++)
        if (names[i] == gf_value_integer(value))
            *swizzle = (gf_swizzle)i;
}

GF_HANDLER(texture_parameter)
{
    int face;
    gf_texture_object *texture = gf_texture_at(machine->context, gf_arg_uint(call, 0), &face);
    if (!texture || kind_of(gf_arg_uint(call, 0)) == GF_TEXTURE_KINDS)
        return GF_OK;
    const gf_gl_value *values = &call->arguments[2];
    uint32_t key = gf_arg_uint(call, 1);
    int64_t value = gf_value_integer(gf_value_item(values, 0));
    if (key == GL_TEXTURE_BASE_LEVEL && value >= 0)
        texture->base_level = (int)gf_min_size((size_t)value, GF_MAX_LEVELS);
    else if (key == GL_TEXTURE_MAX_LEVEL && value >= 0)
        texture->max_level = (int)gf_min_size((size_t)value, GF_MAX_LEVELS);
    else if (key >= GL_TEXTURE_SWIZZLE_R && key <= GL_TEXTURE_SWIZZLE_A)
        set_swizzle(&texture->swizzle[key - GL_TEXTURE_SWIZZLE_R], gf_value_item(values, 0));
    else if (key == GL_GENERATE_MIPMAP)
        texture->generates_mipmaps = value && !machine->context->is_es && !machine->context->is_core;
    else if (key == GL_DEPTH_TEXTURE_MODE)
        texture->depth_mode = (uint32_t)value;
    else
        set_sampling(machine->context, &texture->sampling, call, texture->kind == GF_TEXTURE_RECTANGLE);
    for (size_t c = 0; key == GL_TEXTURE_SWIZZLE_RGBA && c < 4; c++)
        set_swizzle(&texture->swizzle[c], gf_value_item(values, c));
    return GF_OK;
}

static gf_sampler_object *get_sampler(gf_machine *machine, uint32_t name, gf_error *error)
{
    return gf_table_get(machine, &machine->context->shared->samplers, &gf_sampler_type, name, error);
}

GF_HANDLER(sampler_parameter)
{
    gf_sampler_object *sampler = get_sampler(machine, gf_arg_uint(call, 0), error);
    if (!sampler)
        return error->status;
    set_sampling(machine->context, &sampler->sampling, call, false);
    return GF_OK;
}

GF_HANDLER(bind_sampler)
{
    uint32_t unit = gf_arg_uint(call, 0), name = gf_arg_uint(call, 1);
    gf_sampler_object *sampler = name ? get_sampler(machine, name, error) : NULL;
    if (unit < GF_TEXTURE_UNITS)
        gf_object_bind(&machine->context->units[unit].sampler, sampler);
    return name && !sampler ? error->status : GF_OK;
}

GF_HANDLER(delete_samplers)
{
    gf_context *context = machine->context;
    for (size_t n = 0; n < gf_value_count(&call->arguments[1]); n++) {
        uint32_t name = (uint32_t)gf_value_integer(&call->arguments[1].items[n]);
        for (int unit = 0; unit < GF_TEXTURE_UNITS; unit++)
            if (context->units[unit].sampler == gf_table_find(&context->shared->samplers, name))
                gf_object_bind(&context->units[unit].sampler, NULL);
        gf_table_remove(&context->shared->samplers, name);
    }
    return GF_OK;
}

const gf_function_row gf_texture_functions[] = {
    {"glActiveTexture", active_texture, 0},         {"glBindTexture", bind_texture, 0},
    {"glDeleteTextures", delete_textures, 0},       {"glTexParameterf", texture_parameter, 0},
    {"glTexParameterfv", texture_parameter, 0},     {"glTexParameteri", texture_parameter, 0},
    {"glTexParameteriv", texture_parameter, 0},     {"glSamplerParameterf", sampler_parameter, 0},
    {"glSamplerParameterfv", sampler_parameter, 0}, {"glSamplerParameteri", sampler_parameter, 0},
    {"glSamplerParameteriv", sampler_parameter, 0}, {"glBindSampler", bind_sampler, 0},
    {"glDeleteSamplers", delete_samplers, 0},       {0},
};
