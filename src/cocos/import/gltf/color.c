/* glTF's factors and vertex colours are linear, but its textures and our frames are sRGB. */
#include "base/minmax.h"
#include "base/trig.h"
#include "cocos/import/gltf/gltf.h"
#include "render/image/image.h"

#include <math.h>

/* A texture times a factor. Past these, the product is taken in sRGB as it is drawn, and is a little too light. */
enum { MOST_TINTS = 1024, MOST_TINTED_TEXELS = 32 * 1024 * 1024 };

struct gf_gltf_tint {
    struct gf_gltf_tint *next;
    const gf_image *texture;
    gf_vec4 factor;
    gf_image *product;
};

static float to_srgb(float linear)
{
    if (linear >= 1)
        return 1;
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * gf_pow(linear, 1 / 2.4f) - 0.055f;
}

static float to_linear(float srgb)
{
    return srgb <= 0.04045f ? srgb / 12.92f : gf_pow((srgb + 0.055f) / 1.055f, 2.4f);
}

static gf_vec4 encoded(gf_vec4 color, gf_vec4 factor)
{
    return (gf_vec4){to_srgb(color.x * factor.x), to_srgb(color.y * factor.y), to_srgb(color.z * factor.z), color.w};
}

uint8_t gf_gltf_mask_level(float alpha)
{
    const float rounding = 0.001f; /* 0.6f * 255 is a little over 153 */
    return (uint8_t)gf_clamp_float(ceilf(alpha * 255 - rounding), 0, 255);
}

static void multiply(gf_image *image, gf_vec4 factor, bool is_premultiplied)
{
    uint8_t levels[3][256];
    const float factors[3] = {factor.x, factor.y, factor.z};
    for (int level = 0; level < 256; level++) {
        float linear = to_linear((float)level / 255);
        for (int channel = 0; channel < 3; channel++)
            levels[channel][level] = (uint8_t)(gf_max_float(to_srgb(linear * factors[channel]), 0) * 255 + 0.5f);
    }
    gf_picture_straighten(image, (gf_picture_facts){.is_premultiplied = is_premultiplied});
    for (uint8_t *pixel = image->pixels, *end = pixel + gf_image_bytes(image); pixel < end; pixel += 4)
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = levels[channel][pixel[channel]];
    if (is_premultiplied)
        gf_image_premultiply(image);
}

static gf_status tint_texture(gf_gltf *gltf, gf_material *material)
{
    gf_vec4 factor = material->color;
    size_t count = 0, texels = gf_image_bytes(material->texture) / 4;
    struct gf_gltf_tint *tint = gltf->tints;
    for (; tint; tint = tint->next, count++) {
        if (tint->texture == material->texture && tint->factor.x == factor.x && tint->factor.y == factor.y &&
            tint->factor.z == factor.z) {
            material->tinted = tint->product;
            return GF_OK;
        }
        texels += gf_image_bytes(tint->product) / 4;
    }
    if (count == MOST_TINTS || texels > MOST_TINTED_TEXELS)
        return GF_OK;
    GF_ALLOC_SCRATCH(gltf->reader, tint, 1);
    *tint = (struct gf_gltf_tint){gltf->tints, material->texture, factor, NULL};
    GF_TRY(gf_image_copy(material->texture, &tint->product, gltf->error));
    GF_TRY(gf_model_add_image(gltf->reader->model, tint->product, gltf->error));
    gltf->reader->options.pictures->pixels += gf_image_bytes(tint->product) / 4;
    multiply(tint->product, factor, material->alpha_mode == GF_ALPHA_MODE_BLEND);
    material->tinted = tint->product;
    gltf->tints = tint;
    return GF_OK;
}

static bool has_one_color(const gf_mesh *mesh)
{
    const gf_vec4 *colors = mesh->colors;
    for (size_t v = 1; colors && v < mesh->vertex_count; v++)
        if (colors[v].x != colors[0].x || colors[v].y != colors[0].y || colors[v].z != colors[0].z)
            return false;
    return colors && mesh->vertex_count;
}

gf_status gf_gltf_encode_colors(gf_gltf *gltf, gf_gltf_primitive *primitive)
{
    gf_material *material = &primitive->material;
    gf_mesh *mesh = &primitive->mesh;
    /* One colour on every vertex is a factor, and so it can multiply the texture in linear light. */
    bool is_factor = material->texture && has_one_color(mesh);
    if (is_factor) {
        material->color.x *= mesh->colors[0].x;
        material->color.y *= mesh->colors[0].y;
        material->color.z *= mesh->colors[0].z;
    }
    const gf_vec4 white = {1, 1, 1, 1}, factor = material->color;
    if (material->texture && (factor.x != 1 || factor.y != 1 || factor.z != 1))
        GF_TRY(tint_texture(gltf, material));
    bool goes_to_vertices = mesh->colors && !material->tinted;
    material->color = goes_to_vertices ? (gf_vec4){1, 1, 1, factor.w} : encoded(factor, white);
    if (!mesh->colors)
        return GF_OK;
    gf_vec4 *colors;
    GF_TRY(gf_reader_count_output(gltf->reader, 4 * mesh->vertex_count));
    GF_ALLOC_IN_MODEL(gltf->reader, colors, mesh->vertex_count);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        gf_vec4 color = is_factor ? (gf_vec4){1, 1, 1, mesh->colors[v].w} : mesh->colors[v];
        colors[v] = encoded(color, goes_to_vertices ? factor : white);
        if (material->alpha_mode == GF_ALPHA_MODE_MASK)
            colors[v].w = (float)gf_gltf_mask_level(colors[v].w) / 255;
    }
    mesh->colors = colors;
    return GF_OK;
}
