/* Images, samplers, and the arrays that the vertex shader skins from. */
#include "render/gl/device.h"
#include "render/image/image.h"

gf_status gf_gl_check_size(const gf_gl *gl, int width, int height, gf_error *error)
{
    if (width > gl->largest_texture || height > gl->largest_texture)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "a texture of %dx%d is needed, but this GL's largest side is %d",
                       width, height, gl->largest_texture);
    return GF_OK;
}

static void bind_sampler(gf_gl *gl, const gf_draw_desc *draw)
{
    const gf_gl_api *api = &gl->api;
    bool repeat_u = draw->wrap_u == GF_WRAP_REPEAT, repeat_v = draw->wrap_v == GF_WRAP_REPEAT; /* the shader mirrors */
    unsigned *sampler = &gl->samplers[draw->filter][repeat_u][repeat_v];
    if (!*sampler) {
        int filter = draw->filter == GF_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
        api->GenSamplers(1, sampler);
        api->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, filter);
        api->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, filter);
        api->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, repeat_u ? GL_REPEAT : GL_CLAMP_TO_EDGE);
        api->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, repeat_v ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    api->BindSampler(GF_GL_IMAGE_UNIT, *sampler);
}

static gf_status add_texture(gf_gl *gl, const gf_image *image, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    GF_TRY(gf_gl_check_size(gl, image->width, image->height, error));
    if (!GF_RESERVE(gl->textures, gl->texture_capacity, gl->texture_count + 1))
        return gf_fail_memory(error);
    gf_gl_texture *texture = &gl->textures[gl->texture_count++];
    *texture = (gf_gl_texture){.image = gf_image_retain(image), .used = true};
    api->GenTextures(1, &texture->name);
    api->BindTexture(GL_TEXTURE_2D, texture->name);
    api->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    image->pixels);
    return GF_OK;
}

gf_status gf_gl_bind_texture(gf_gl *gl, const gf_draw_desc *draw, gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    const gf_image *image = draw->texture;
    bind_sampler(gl, draw);
    if (!image) {
        api->BindTexture(GL_TEXTURE_2D, gl->targets[draw->texture_target].texture);
        return GF_OK;
    }
    for (size_t i = gl->texture_count; i-- > 0;) {
        gf_gl_texture *texture = &gl->textures[i];
        if (texture->image != image)
            continue;
        api->BindTexture(GL_TEXTURE_2D, texture->name);
        /* Its owner may have edited it since the last frame. */
        if (!texture->used && gl->static_data == GF_GL_STATIC_NOTHING)
            api->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE,
                               image->pixels);
        texture->used = true;
        return GF_OK;
    }
    return add_texture(gl, image, error);
}

void gf_gl_drop_unused_textures(gf_gl *gl)
{
    size_t kept = 0;
    for (size_t i = 0; i < gl->texture_count; i++) {
        gf_gl_texture texture = gl->textures[i];
        if (texture.used) {
            texture.used = false;
            gl->textures[kept++] = texture;
        } else {
            gl->api.DeleteTextures(1, &texture.name);
            gf_image_destroy(texture.image);
        }
    }
    gl->texture_count = kept;
}

typedef struct array_format {
    int internal;
    unsigned channels, type;
    size_t bytes;
} array_format;

static gf_status bind_array(gf_gl *gl, unsigned unit, array_format format, const void *items, size_t count,
                            gf_error *error)
{
    const gf_gl_api *api = &gl->api;
    size_t rows = count / GF_GL_ARRAY_WIDTH, rest = count % GF_GL_ARRAY_WIDTH;
    if (rows >= (size_t)gl->largest_texture)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "%zu influences are more than this GL can skin with", count);
    if (!gl->skin_textures[unit])
        api->GenTextures(1, &gl->skin_textures[unit]);
    api->ActiveTexture(GL_TEXTURE0 + unit);
    api->BindTexture(GL_TEXTURE_2D, gl->skin_textures[unit]);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    api->TexImage2D(GL_TEXTURE_2D, 0, format.internal, GF_GL_ARRAY_WIDTH, (int)rows + 1, 0, format.channels,
                    format.type, NULL);
    api->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GF_GL_ARRAY_WIDTH, (int)rows, format.channels, format.type, items);
    api->TexSubImage2D(GL_TEXTURE_2D, 0, 0, (int)rows, (int)rest, 1, format.channels, format.type,
                       (const char *)items + (count - rest) * format.bytes);
    api->ActiveTexture(GL_TEXTURE0 + GF_GL_IMAGE_UNIT);
    return GF_OK;
}

gf_status gf_gl_bind_skin(gf_gl *gl, const gf_draw *draw, gf_error *error)
{
    const array_format joint = {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof(uint32_t)};
    const array_format weight = {GL_R32F, GL_RED, GL_FLOAT, sizeof(float)};
    const array_format column = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 4 * sizeof(float)};
    const gf_draw_skin *skin = &draw->origin.skin;
    size_t count = draw->desc.vertex_count * skin->influences;
    GF_TRY(bind_array(gl, GF_GL_JOINTS_UNIT, joint, skin->joints, count, error));
    GF_TRY(bind_array(gl, GF_GL_WEIGHTS_UNIT, weight, skin->weights, count, error));
    return bind_array(gl, GF_GL_PALETTE_UNIT, column, skin->palette, 4 * skin->joint_count, error);
}
