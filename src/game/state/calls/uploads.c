/* The pixels of textures: making room, and uploads. */
#include "game/state/calls/calls.h"

#include "base/limits.h"

/* A variant's bits. With LAYERS, a call has a third offset after the y, and a third size after the height. */
enum { LAYERS = 1, COMPRESSED = 2 };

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
    if (key == GL_UNPACK_IMAGE_HEIGHT && value >= 0)
        state->image_height = value;
    if (key == GL_UNPACK_SKIP_IMAGES && value >= 0)
        state->skip_images = value;
    if (key == GL_UNPACK_SWAP_BYTES)
        state->swaps_bytes = value;
    return GF_OK;
}

/* Many games only set these to what they already are. The others are for colour indices and stencils. */
GF_HANDLER(pixel_transfer)
{
    static const struct {
        uint32_t key;
        float first;
    } values[] = {{GL_RED_SCALE, 1},   {GL_GREEN_SCALE, 1}, {GL_BLUE_SCALE, 1}, {GL_ALPHA_SCALE, 1},
                  {GL_DEPTH_SCALE, 1}, {GL_RED_BIAS, 0},    {GL_GREEN_BIAS, 0}, {GL_BLUE_BIAS, 0},
                  {GL_ALPHA_BIAS, 0},  {GL_DEPTH_BIAS, 0},  {GL_MAP_COLOR, 0}};
    unsigned *changed = &machine->context->pixel_transfers;
    for (unsigned i = 0; i < GF_COUNT(values); i++)
        if (values[i].key == gf_arg_uint(call, 0))
            *changed = (*changed & ~(1u << i)) | (unsigned)(gf_arg_float(call, 1) != values[i].first) << i;
    return GF_OK;
}

const char *gf_unsupported_transfer(const gf_context *context)
{
    return context->pixel_transfers ? "changing pixels with glPixelTransfer" : NULL;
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

static gf_status define_layers(gf_texture_object *texture, int level, int width, int height, int count,
                               gf_format format, gf_error *error)
{
    count = width && height ? count : 0;
    GF_TRY(gf_texture_set_layers(texture, level, count, error));
    for (int i = 0; i < count; i++)
        GF_TRY(gf_surface_define(texture->object.machine, &texture->surfaces[level][i], width, height, format, error));
    return GF_OK;
}

GF_HANDLER(generate_mipmap)
{
    int face;
    gf_texture_object *texture = gf_texture_at(machine->context, gf_arg_uint(call, 0), &face);
    return texture && texture->kind != GF_TEXTURE_RECTANGLE ? gf_make_mipmaps(machine, texture, error) : GF_OK;
}

static gf_status decompress(gf_machine *machine, const gf_pixel_data *data, gf_gl_surface *to, int x, int y,
                            gf_error *error)
{
    gf_texel_format texels;
    size_t size =
        gf_format_is_compressed(data->format, &texels) ? gf_texels_size(texels, data->width, data->height) : 0;
    if (!size || data->size / size <= (size_t)data->layer)
        return gf_refuse(machine, error, "this picture of the compressed format 0x%04X", data->format);
    gf_image *image;
    GF_TRY(gf_texels_decode(texels, data->bytes + (size_t)data->layer * size, size, data->width, data->height, &image,
                            error));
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
    if ((to->depth || to->format.precision) && machine->call->function->variant & COMPRESSED)
        return gf_refuse(machine, error, "uploading pixels to a texture of %s", to->format.name);
    if (machine->call->function->variant & COMPRESSED)
        return decompress(machine, &data, to, x, y, error);
    if (gf_unsupported_transfer(machine->context))
        return gf_refuse(machine, error, "%s", gf_unsupported_transfer(machine->context));
    gf_texel_format texels;
    if (gf_format_is_compressed(to->format.value, &texels)) {
        /* The verifier cannot tell what a device would make of it. */
        if (!machine->options.is_the_driver || machine->history)
            return gf_refuse(machine, error, "having the driver compress a texture");
        gf_machine_warn(machine, GF_WARN_COMPRESSION);
    }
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

/* From the call's sizes, which begin at that argument. */
static gf_pixel_data sizes_at(const gf_gl_call *call, int at)
{
    bool has_layers = call->function->variant & LAYERS;
    return (gf_pixel_data){.width = gf_arg_int(call, at),
                           .height = gf_arg_int(call, at + 1),
                           .has_layers = has_layers,
                           .layer_count = has_layers ? gf_arg_int(call, at + 2) : 1};
}

/* Defines a level's face, or all its layers. */
static gf_status define(gf_texture_object *texture, int level, int face, const gf_pixel_data *data, gf_format format,
                        gf_error *error)
{
    if (data->layer_count > GF_MAX_GL_LAYERS)
        return gf_fail(error, GF_ERROR_LIMIT, "a texture has over %d layers", GF_MAX_GL_LAYERS);
    if (data->has_layers)
        return define_layers(texture, level, data->width, data->height, data->layer_count, format, error);
    return gf_surface_define(texture->object.machine, &texture->surfaces[level][face], data->width, data->height,
                             format, error);
}

/* Into surfaces that exist, unless the first does not. */
static gf_status write_layers(gf_machine *machine, gf_pixel_data data, const gf_gl_value *pointer,
                              gf_gl_surface *const *to, int x, int y, gf_error *error)
{
    for (; data.layer < data.layer_count && *to; data.layer++)
        GF_TRY(gf_surface_absorb(to[data.layer], write_pixels(machine, data, pointer, to[data.layer], x, y, error),
                                 error));
    return GF_OK;
}

GF_HANDLER(tex_image)
{
    gf_context *context = machine->context;
    gf_pixel_data data = sizes_at(call, 3);
    int face, level = gf_arg_int(call, 1), at = 5 + data.has_layers;
    gf_texture_object *texture = gf_texture_of_call(machine, data.has_layers, &face);
    data.format = gf_arg_uint(call, at + 1);
    data.type = gf_arg_uint(call, at + 2);
    gf_format format = format_for(context, gf_arg_uint(call, 2), data.type);
    bool has_border = gf_arg_int(call, at);
    if (!gf_can_define_level(texture, level, data.width, data.height) || data.layer_count < 0 ||
        (context->is_core && is_grey_or_alpha(format.base)) || (has_border && (context->is_core || context->is_es)) ||
        (context->is_es && format.value == format.base && format.base != data.format && !format.flags))
        return GF_OK;
    GF_TRY(define(texture, level, face, &data, format, error));
    gf_gl_surface **slot = &texture->surfaces[level][face];
    GF_TRY(has_border ? gf_surface_absorb(*slot, gf_refuse(machine, error, "a texture with a border"), error)
                      : write_layers(machine, data, &call->arguments[at + 3], slot, 0, 0, error));
    return gf_level_changed(machine, texture, level, error);
}

GF_HANDLER(tex_sub_image)
{
    int face, has_layers = call->function->variant & LAYERS, at = 6 + 2 * has_layers;
    int level = gf_arg_int(call, 1), x = gf_arg_int(call, 2), y = gf_arg_int(call, 3);
    gf_texture_object *texture = gf_texture_of_call(machine, has_layers, &face);
    gf_pixel_data data = sizes_at(call, 4 + has_layers);
    data.format = gf_arg_uint(call, at);
    data.type = gf_arg_uint(call, at + 1);
    face = has_layers ? gf_arg_int(call, 4) : face;
    if (!texture || level < 0 || level >= GF_MAX_LEVELS || face < 0 || data.layer_count < 1 ||
        data.layer_count > gf_surface_count(texture, level) - face)
        return GF_OK;
    gf_gl_surface **slot = &texture->surfaces[level][face];
    if (!*slot || !gf_surface_contains(*slot, x, y, data.width, data.height))
        return GF_OK;
    GF_TRY(write_layers(machine, data, &call->arguments[at + 2], slot, x, y, error));
    return gf_level_changed(machine, texture, level, error);
}

GF_HANDLER(tex_storage)
{
    const gf_pixel_data base = sizes_at(call, 3);
    int face, levels = gf_arg_int(call, 1);
    gf_texture_object *texture = gf_texture_of_call(machine, base.has_layers, &face);
    if (!gf_can_define_level(texture, 0, base.width, base.height) || !base.width || !base.height ||
        base.layer_count < 1 || levels < 1 || levels > GF_MAX_LEVELS)
        return GF_OK;
    bool is_3d = texture->kind == GF_TEXTURE_3D;
    if (!((base.width | base.height | (is_3d ? base.layer_count : 0)) >> (levels - 1)))
        return GF_OK;
    gf_format format = gf_format_of(gf_arg_uint(call, 2));
    texture->is_immutable = true;
    for (int level = 0; level < GF_MAX_LEVELS; level++) {
        gf_pixel_data data = base;
        data.width = level < levels ? gf_max_int(base.width >> level, 1) : 0;
        data.height = gf_max_int(base.height >> level, 1);
        data.layer_count = gf_max_int(base.layer_count >> (is_3d ? level : 0), 1);
        for (face = 0; face < (texture->kind == GF_TEXTURE_CUBE ? GF_CUBE_FACES : 1); face++)
            GF_TRY(define(texture, level, face, &data, format, error));
    }
    return GF_OK;
}

GF_HANDLER(compressed_image)
{
    gf_pixel_data data = sizes_at(call, 3);
    int face, level = gf_arg_int(call, 1);
    gf_texture_object *texture = gf_texture_of_call(machine, data.has_layers, &face);
    data.format = gf_arg_uint(call, 2);
    if (!gf_can_define_level(texture, level, data.width, data.height) || data.layer_count < 0)
        return GF_OK;
    GF_TRY(define(texture, level, face, &data, gf_format_of(data.format), error));
    return write_layers(machine, data, &call->arguments[7 + data.has_layers], &texture->surfaces[level][face], 0, 0,
                        error);
}

const gf_function_row gf_upload_functions[] = {
    {"glPixelStorei", pixel_store, 0},
    {"glPixelStoref", pixel_store, 0},
    {"glPixelTransferi", pixel_transfer, 0},
    {"glPixelTransferf", pixel_transfer, 0},
    {"glGenerateMipmap", generate_mipmap, 0},
    {"glTexImage2D", tex_image, 0},
    {"glTexImage3D", tex_image, LAYERS},
    {"glTexSubImage2D", tex_sub_image, 0},
    {"glTexSubImage3D", tex_sub_image, LAYERS},
    {"glTexStorage2D", tex_storage, 0},
    {"glTexStorage3D", tex_storage, LAYERS},
    {"glCompressedTexImage2D", compressed_image, COMPRESSED},
    {"glCompressedTexImage3D", compressed_image, COMPRESSED | LAYERS},
    {"glCompressedTexSubImage2D", tex_sub_image, COMPRESSED},
    {"glCompressedTexSubImage3D", tex_sub_image, COMPRESSED | LAYERS},
    {0},
};
