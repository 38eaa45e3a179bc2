/* The pixels of textures: making room, uploads and mipmaps. */
#include "game/state/calls/calls.h"

#include "base/limits.h"
#include "file/codec/texture/texels.h"

enum { COMPRESSED = 1 };

GF_HANDLER(pixel_store)
{
    gf_unpack_state *state = &machine->context->unpack;
    uint32_t key = gf_arg_uint(call, 0);
    int value = gf_arg_int(call, 1);
    if (key == GL_UNPACK_ALIGNMENT && (value == 1 || value == 2 || value == 4 || value == 8))
        state->alignment = value;
    if (key == GL_UNPACK_ROW_LENGTH && value >= 0)
        state->row_length = value;
    if (key == GL_UNPACK_SKIP_ROWS && value >= 0)
        state->skip_rows = value;
    if (key == GL_UNPACK_SKIP_PIXELS && value >= 0)
        state->skip_pixels = value;
    if (key == GL_UNPACK_SWAP_BYTES)
        state->swaps_bytes = value;
    return GF_OK;
}

bool gf_can_define_level(const gf_texture_object *texture, int level, int width, int height)
{
    if (!texture || texture->is_immutable || level < 0 ||
        level >= (texture->kind == GF_TEXTURE_RECTANGLE ? 1 : GF_MAX_LEVELS))
        return false;
    int most = GF_MAX_IMAGE_SIDE >> level;
    return width >= 0 && height >= 0 && width <= most && height <= most &&
           (texture->kind != GF_TEXTURE_CUBE || width == height);
}

static gf_status reduce(gf_machine *machine, gf_gl_surface *from, gf_gl_surface *to, bool skips_decode, gf_error *error)
{
    GF_TRY(gf_surface_use(machine, from, error));
    if (!from->image || (from->format.flags & GF_FORMAT_SRGB && !skips_decode))
        return gf_refuse(machine, error, "making mipmaps of %s", from->format.name);
    GF_TRY(gf_surface_flush(machine, from, error));
    GF_TRY(gf_surface_flush(machine, to, error));
    gf_texture_reduce(from->image, to->image, to->format.precision);
    to->beyond = from->beyond.right ? (gf_box){0, 0, to->width, to->height} : to->beyond;
    if (to->format.bits[0])
        gf_format_reduce(&to->format, to->image->pixels, gf_image_bytes(to->image) / 4);
    return GF_OK;
}

static gf_status make_mipmaps(gf_machine *machine, gf_texture_object *texture, gf_error *error)
{
    int last = gf_min_int(texture->max_level, GF_MAX_LEVELS - 1);
    for (int face = 0; face < GF_CUBE_FACES; face++) {
        for (int level = texture->base_level; level < last; level++) {
            gf_gl_surface *from = texture->surfaces[level][face], **to = &texture->surfaces[level + 1][face];
            if (!from || (from->width == 1 && from->height == 1) || (texture->is_immutable && !*to))
                break;
            int width = gf_max_int(from->width / 2, 1), height = gf_max_int(from->height / 2, 1);
            if (!*to || (*to)->width != width || (*to)->height != height || (*to)->format.value != from->format.value)
                GF_TRY(gf_surface_define(machine, to, width, height, from->format, error));
            gf_surface_touch(machine, *to, from->is_drawn, true);
            gf_history_forget(machine, *to);
            GF_TRY(gf_surface_absorb(*to, reduce(machine, from, *to, texture->sampling.skips_decode, error), error));
        }
    }
    return GF_OK;
}

gf_status gf_level_changed(gf_machine *machine, gf_texture_object *texture, int level, gf_error *error)
{
    return texture->generates_mipmaps && level == texture->base_level ? make_mipmaps(machine, texture, error) : GF_OK;
}

GF_HANDLER(generate_mipmap)
{
    int face;
    gf_texture_object *texture = gf_texture_at(machine->context, gf_arg_uint(call, 0), &face);
    return texture && texture->kind != GF_TEXTURE_RECTANGLE ? make_mipmaps(machine, texture, error) : GF_OK;
}

static gf_status decompress(gf_machine *machine, const gf_pixel_data *data, gf_gl_surface *to, int x, int y,
                            gf_error *error)
{
    gf_texel_format texels;
    if (!gf_texel_format_of_gl(data->format, &texels) || data->size < gf_texels_size(texels, data->width, data->height))
        return gf_refuse(machine, error, "this picture of the compressed format 0x%04X", data->format);
    gf_image *image;
    GF_TRY(gf_texels_decode(texels, data->bytes, data->size, data->width, data->height, &image, error));
    for (int row = 0; row < data->height; row++)
        memcpy(gf_image_at(to->image, x, y + row), gf_image_at(image, 0, row), (size_t)data->width * 4);
    gf_image_destroy(image);
    return GF_OK;
}

/* A pointer is the game's memory, or an offset into the buffer that is bound. */
static gf_status write_pixels(gf_machine *machine, gf_pixel_data data, const gf_gl_value *pointer, gf_gl_surface *to,
                              int x, int y, gf_error *error)
{
    const gf_buffer_object *buffer = machine->context->buffers[GF_BIND_UNPACK];
    uint64_t offset = (uint64_t)gf_value_integer(pointer);
    if (pointer->kind == GF_VALUE_BLOB) {
        data.bytes = (const uint8_t *)pointer->bytes;
        data.size = pointer->size;
    } else if (buffer && offset < buffer->size) {
        data.bytes = buffer->bytes + offset;
        data.size = buffer->size - offset;
    }
    if (!data.bytes || !data.width || !data.height)
        return GF_OK;
    gf_surface_touch(machine, to, false, data.width == to->width && data.height == to->height);
    gf_history_forget(machine, to);
    to->has_rounded_texels |= data.type != GL_UNSIGNED_BYTE && data.type != GL_UNSIGNED_INT_8_8_8_8 &&
                              data.type != GL_UNSIGNED_INT_8_8_8_8_REV;
    if (buffer)
        GF_TRY(gf_raise_refusal(buffer->refusal, error));
    GF_TRY(gf_surface_flush(machine, to, error));
    if (to->depth || (to->format.precision && machine->call->function->variant == COMPRESSED))
        return gf_refuse(machine, error, "uploading pixels to a texture of %s", to->format.name);
    if (machine->call->function->variant == COMPRESSED)
        return decompress(machine, &data, to, x, y, error);
    gf_texel_format texels;
    if (gf_texel_format_of_gl(to->format.value, &texels))
        return gf_refuse(machine, error, "having the driver compress a texture");
    return gf_convert_pixels(machine, &data, to, x, y, error);
}

/* ES takes a texture's precision from the type of its pixels. */
static gf_format format_for(const gf_context *context, uint32_t value, uint32_t type)
{
    gf_format format = gf_format_of(value);
    bool is_float = type == GL_FLOAT || type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES;
    if (context->is_es && is_float && value == format.base && !format.flags) {
        format.name = "floats";
        format.precision = type == GL_FLOAT ? GF_PRECISION_FLOAT : GF_PRECISION_HALF;
    }
    if (context->is_es && value == GL_RGBA && type == GL_UNSIGNED_INT_2_10_10_10_REV)
        return gf_format_of(GL_RGB10_A2);
    return format;
}

static bool is_grey_or_alpha(uint32_t base)
{
    return base == GL_ALPHA || base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA || base == GL_INTENSITY;
}

GF_HANDLER(tex_image)
{
    gf_context *context = machine->context;
    int face, level = gf_arg_int(call, 1);
    gf_texture_object *texture = gf_texture_at(context, gf_arg_uint(call, 0), &face);
    gf_pixel_data data = {
        gf_arg_uint(call, 6), gf_arg_uint(call, 7), gf_arg_int(call, 3), gf_arg_int(call, 4), NULL, 0};
    gf_format format = format_for(context, gf_arg_uint(call, 2), data.type);
    bool has_border = gf_arg_int(call, 5);
    if (!gf_can_define_level(texture, level, data.width, data.height) ||
        (context->is_core && is_grey_or_alpha(format.base)) || (has_border && (context->is_core || context->is_es)) ||
        (context->is_es && format.value == format.base && format.base != data.format && !format.flags))
        return GF_OK;
    gf_gl_surface **slot = &texture->surfaces[level][face];
    GF_TRY(gf_surface_define(machine, slot, data.width, data.height, format, error));
    if (!*slot)
        return GF_OK;
    gf_status status = has_border ? gf_refuse(machine, error, "a texture with a border")
                                  : write_pixels(machine, data, &call->arguments[8], *slot, 0, 0, error);
    GF_TRY(gf_surface_absorb(*slot, status, error));
    return gf_level_changed(machine, texture, level, error);
}

/* The surface that a call's target and level name, if the call's rectangle is inside it. */
static gf_gl_surface *sub_image_of(gf_machine *machine, const gf_gl_call *call, gf_texture_object **texture)
{
    int face;
    uint32_t level = gf_arg_uint(call, 1);
    *texture = gf_texture_at(machine->context, gf_arg_uint(call, 0), &face);
    gf_gl_surface *surface = *texture && level < GF_MAX_LEVELS ? (*texture)->surfaces[level][face] : NULL;
    return surface && gf_surface_contains(surface, gf_arg_int(call, 2), gf_arg_int(call, 3), gf_arg_int(call, 4),
                                          gf_arg_int(call, 5))
               ? surface
               : NULL;
}

GF_HANDLER(tex_sub_image)
{
    gf_texture_object *texture;
    gf_gl_surface *surface = sub_image_of(machine, call, &texture);
    if (!surface)
        return GF_OK;
    gf_pixel_data data = {
        gf_arg_uint(call, 6), gf_arg_uint(call, 7), gf_arg_int(call, 4), gf_arg_int(call, 5), NULL, 0};
    gf_status status =
        write_pixels(machine, data, &call->arguments[8], surface, gf_arg_int(call, 2), gf_arg_int(call, 3), error);
    GF_TRY(gf_surface_absorb(surface, status, error));
    return gf_level_changed(machine, texture, gf_arg_int(call, 1), error);
}

GF_HANDLER(tex_storage)
{
    int face, levels = gf_arg_int(call, 1), width = gf_arg_int(call, 3), height = gf_arg_int(call, 4);
    gf_texture_object *texture = gf_texture_at(machine->context, gf_arg_uint(call, 0), &face);
    if (!gf_can_define_level(texture, 0, width, height) || !width || !height || levels < 1 || levels > GF_MAX_LEVELS ||
        !(gf_max_int(width, height) >> (levels - 1)))
        return GF_OK;
    gf_format format = gf_format_of(gf_arg_uint(call, 2));
    texture->is_immutable = true;
    for (int level = 0; level < GF_MAX_LEVELS; level++)
        for (face = 0; face < (texture->kind == GF_TEXTURE_CUBE ? GF_CUBE_FACES : 1); face++)
            GF_TRY(gf_surface_define(machine, &texture->surfaces[level][face],
                                     level < levels ? gf_max_int(width >> level, 1) : 0, gf_max_int(height >> level, 1),
                                     format, error));
    return GF_OK;
}

GF_HANDLER(compressed_image)
{
    int face, level = gf_arg_int(call, 1);
    gf_texture_object *texture = gf_texture_at(machine->context, gf_arg_uint(call, 0), &face);
    gf_pixel_data data = {.format = gf_arg_uint(call, 2), .width = gf_arg_int(call, 3), .height = gf_arg_int(call, 4)};
    if (!gf_can_define_level(texture, level, data.width, data.height))
        return GF_OK;
    gf_gl_surface **slot = &texture->surfaces[level][face];
    GF_TRY(gf_surface_define(machine, slot, data.width, data.height, gf_format_of(data.format), error));
    return *slot ? gf_surface_absorb(*slot, write_pixels(machine, data, &call->arguments[7], *slot, 0, 0, error), error)
                 : GF_OK;
}

const gf_function_row gf_upload_functions[] = {
    {"glPixelStorei", pixel_store, 0},
    {"glPixelStoref", pixel_store, 0},
    {"glGenerateMipmap", generate_mipmap, 0},
    {"glTexImage2D", tex_image, 0},
    {"glTexSubImage2D", tex_sub_image, 0},
    {"glTexStorage2D", tex_storage, 0},
    {"glCompressedTexImage2D", compressed_image, COMPRESSED},
    {"glCompressedTexSubImage2D", tex_sub_image, COMPRESSED},
    {0},
};
