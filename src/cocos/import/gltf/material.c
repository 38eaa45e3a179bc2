/* Materials, as far as an unlit picture needs them: the base colour and its texture, sidedness and the alpha mode. */
#include "base/minmax.h"
#include "cocos/import/gltf/gltf.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648, MOST_TEXCOORD_SETS = 255 };

static gf_status read_mapping(gf_gltf *gltf, const gf_json *info, gf_gltf_mapping *mapping)
{
    const gf_json *transform = gf_gltf_extension(info, "KHR_texture_transform");
    gf_error *error = gltf->error;
    mapping->is_transformed = transform != NULL;
    GF_TRY(gf_gltf_need(gltf, info, "index", GF_GLTF_TEXTURES, &mapping->texture));
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(info, "texCoord"), 0, MOST_TEXCOORD_SETS, &mapping->set, error));
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(transform, "texCoord"), 0, MOST_TEXCOORD_SETS, &mapping->set, error));
    GF_TRY(gf_json_as_floats(GF_EXACT_KEY(transform, "offset"), 2, mapping->offset, error));
    GF_TRY(gf_json_as_float(GF_EXACT_KEY(transform, "rotation"), &mapping->rotation, error));
    return gf_json_as_floats(GF_EXACT_KEY(transform, "scale"), 2, mapping->scale, error);
}

static gf_status read_alpha(gf_gltf *gltf, const gf_json *json, gf_material *material)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    int mode = GF_ALPHA_MODE_OPAQUE;
    float cutoff = 0.5f;
    GF_TRY(gf_json_as_word(GF_EXACT_KEY(json, "alphaMode"), modes, GF_COUNT(modes), &mode, gltf->error));
    GF_TRY(gf_json_as_float(GF_EXACT_KEY(json, "alphaCutoff"), &cutoff, gltf->error));
    material->alpha_mode = (gf_alpha_mode)mode;
    material->has_straight_colors = mode == GF_ALPHA_MODE_BLEND;
    if (mode != GF_ALPHA_MODE_MASK) {
        material->alpha_cutoff = gf_gltf_mask_level(cutoff);
        return GF_OK;
    }
    if (cutoff <= 0) { /* every alpha reaches it */
        material->alpha_mode = GF_ALPHA_MODE_OPAQUE;
        return GF_OK;
    }
    /* The factor goes into the cutoff, where it is not rounded. Above 1, no alpha reaches that, and nothing shows. */
    bool shows = cutoff <= material->color.w;
    material->alpha_cutoff = shows ? (uint8_t)gf_max_int(gf_gltf_mask_level(cutoff / material->color.w), 1) : 255;
    material->color.w = shows ? 1 : 0;
    return GF_OK;
}

static gf_status read_material(gf_gltf *gltf, const gf_json *json, gf_material *material, gf_gltf_mapping *mapping)
{
    const gf_json *glossy = gf_gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const gf_json *base = glossy ? glossy : gf_json_get(json, "pbrMetallicRoughness");
    const gf_json *info = gf_json_get(base, glossy ? "diffuseTexture" : "baseColorTexture");
    const char *factor = glossy ? "diffuseFactor" : "baseColorFactor";
    float color[4] = {1, 1, 1, 1};
    GF_TRY(gf_json_as_floats(GF_EXACT_KEY(base, factor), 4, color, gltf->error));
    material->color = (gf_vec4){color[0], color[1], color[2], color[3]};
    GF_TRY(gf_json_as_bool(GF_EXACT_KEY(json, "doubleSided"), &material->double_sided, gltf->error));
    material->is_unlit = gf_gltf_extension(json, "KHR_materials_unlit") != NULL;
    GF_TRY(read_alpha(gltf, json, material));
    return info ? read_mapping(gltf, info, mapping) : GF_OK;
}

gf_status gf_gltf_material(gf_gltf *gltf, gf_gltf_item item, gf_material *material, gf_gltf_mapping *mapping)
{
    *material = (gf_material){.wrap_u = GF_WRAP_REPEAT, .wrap_v = GF_WRAP_REPEAT};
    *mapping = (gf_gltf_mapping){.scale = {1, 1}};
    return gf_gltf_within(gltf, item, read_material(gltf, item.json, material, mapping));
}

static gf_wrap wrap_of(int code)
{
    return code == CLAMP_TO_EDGE ? GF_WRAP_CLAMP : code == MIRRORED_REPEAT ? GF_WRAP_MIRROR : GF_WRAP_REPEAT;
}

/* There are no mipmaps, so the filter for magnifying serves throughout. */
static gf_status read_sampler(gf_gltf *gltf, const gf_json *sampler, gf_material *material)
{
    int filter = 0, wrap_u = 0, wrap_v = 0;
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(sampler, "magFilter"), 0, INT32_MAX, &filter, gltf->error));
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(sampler, "wrapS"), 0, INT32_MAX, &wrap_u, gltf->error));
    GF_TRY(gf_json_as_int(GF_EXACT_KEY(sampler, "wrapT"), 0, INT32_MAX, &wrap_v, gltf->error));
    material->filter = filter == NEAREST ? GF_FILTER_NEAREST : GF_FILTER_LINEAR;
    material->wrap_u = wrap_of(wrap_u);
    material->wrap_v = wrap_of(wrap_v);
    return GF_OK;
}

static gf_status read_image(gf_gltf *gltf, gf_gltf_item image, gf_material *material)
{
    const char *uri = NULL;
    GF_TRY(gf_json_as_string(GF_EXACT_KEY(image.json, "uri"), &uri, gltf->error));
    if (uri)
        return gf_reader_texture_named(gltf->reader, uri, true, material->alpha_mode, &material->texture);
    gf_gltf_item view;
    gf_bytes picture;
    size_t stride;
    GF_TRY(gf_gltf_need(gltf, image.json, "bufferView", GF_GLTF_VIEWS, &view));
    GF_TRY(gf_gltf_view(gltf, view, &picture, &stride));
    gf_status status = gf_reader_texture_in(gltf->reader, picture, &gltf->images[image.index], material->alpha_mode,
                                            &material->texture);
    if (status != GF_OK)
        gf_error_nest(gltf->error, "the embedded picture");
    return status;
}

static gf_status read_texture(gf_gltf *gltf, const gf_json *texture, gf_material *material)
{
    gf_gltf_item sampler, image;
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(texture, "sampler"), GF_GLTF_SAMPLERS, &sampler));
    GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(texture, "source"), GF_GLTF_IMAGES, &image));
    const gf_json *webp = gf_gltf_extension(texture, "EXT_texture_webp");
    if (!image.json)
        GF_TRY(gf_gltf_follow(gltf, GF_EXACT_KEY(webp, "source"), GF_GLTF_IMAGES, &image));
    GF_TRY(gf_gltf_within(gltf, sampler, read_sampler(gltf, sampler.json, material)));
    if (!image.json || gltf->reader->options.skip_textures)
        return GF_OK;
    return gf_gltf_within(gltf, image, read_image(gltf, image, material));
}

gf_status gf_gltf_texture(gf_gltf *gltf, gf_gltf_item texture, gf_material *material)
{
    return gf_gltf_within(gltf, texture, read_texture(gltf, texture.json, material));
}
