/* Texture lookups. lookup.c chooses faces, levels and filters; texels.c does what the vector stages cannot. */
#ifndef GF_RENDER_PIPELINE_LOOKUP_H
#define GF_RENDER_PIPELINE_LOOKUP_H

#include "render/pipeline/deep.h"

void gf_look_up(const gf_stages *stages, const gf_sampler *sampler, const gf_lookup *lookup);

static inline bool gf_sampler_needs_lod(const gf_sampler *sampler)
{
    return sampler->min_filter != sampler->mag_filter ||
           (sampler->mipmap != GF_MIPMAP_NONE && sampler->level_count > 1);
}

/* Whether its wraps do more at an image's edges than a gf_texture's can. */
static inline bool gf_sampler_has_special_edges(const gf_sampler *sampler, gf_filter filter)
{
    if (sampler->is_cube && sampler->is_seamless)
        return filter == GF_FILTER_LINEAR;
    const gf_sampler_wrap wraps[2] = {sampler->wrap_s, sampler->wrap_t};
    for (int i = 0; i < 2; i++)
        if (wraps[i] > GF_SAMPLER_MIRRORED_REPEAT && (wraps[i] != GF_SAMPLER_CLAMP || filter == GF_FILTER_LINEAR))
            return true;
    return false;
}

/* A layer counts as a face. */
static inline const gf_image *gf_sampler_image(const gf_sampler *sampler, int level, int face)
{
    return sampler->images[level * gf_images_in_level(sampler) + face];
}

static inline gf_wrap gf_plain_wrap(const gf_sampler *sampler, gf_sampler_wrap wrap)
{
    if (sampler->is_cube && sampler->is_seamless)
        return GF_WRAP_CLAMP;
    return wrap == GF_SAMPLER_REPEAT            ? GF_WRAP_REPEAT
           : wrap == GF_SAMPLER_MIRRORED_REPEAT ? GF_WRAP_MIRROR
                                                : GF_WRAP_CLAMP;
}

/* One image as the kernels take it. Special edges are clamped. */
static inline gf_texture gf_sampler_texture(const gf_sampler *sampler, int level, int face, gf_filter filter)
{
    const gf_image *image = gf_sampler_image(sampler, level, face);
    return (gf_texture){.texels = (const gf_color *)image->pixels,
                        .stride = (size_t)image->width,
                        .u = {image->width, image->width, gf_plain_wrap(sampler, sampler->wrap_s)},
                        .v = {image->height, image->height, gf_plain_wrap(sampler, sampler->wrap_t)},
                        .ahead = (ptrdiff_t)image->width * GF_BAND_ROWS,
                        .nearest = filter == GF_FILTER_NEAREST};
}

static inline bool gf_sampler_is_deep(const gf_sampler *sampler)
{
    return sampler->level_count > 0 && !sampler->depths && sampler->images[0]->floats;
}

/* Whether that texture, of its first level, is all that sampling needs. */
static inline bool gf_sampler_is_plain(const gf_sampler *sampler)
{
    return sampler->level_count > 0 && !sampler->depths && !sampler->is_cube && !sampler->is_rectangle &&
           !sampler->layer_count && !gf_sampler_is_deep(sampler) && !gf_sampler_needs_lod(sampler) &&
           !gf_sampler_has_special_edges(sampler, sampler->mag_filter);
}

/* The texel of the first level that one lane of a lookup is nearest to. False if it is in no 2D image. */
bool gf_texel_under(const gf_sampler *sampler, const gf_lookup *lookup, size_t lane, int *column, int *row);

/* One sample that is right for any wrap. */
gf_color gf_sample_at_edge(const gf_sampler *sampler, int level, int face, gf_filter filter, gf_vec2 place);
gf_rgba gf_sample_deep(const gf_sampler *sampler, int level, int face, gf_filter filter, gf_vec2 place);
float gf_sample_depth(const gf_sampler *sampler, gf_filter filter, gf_vec2 place, float reference);

/* The face that a direction points at, in GL's order; and where any direction meets that face's plane. */
int gf_cube_face(gf_vec3 direction);
gf_vec2 gf_cube_place(int face, gf_vec3 direction);

/* The derivative of a direction's place on its own face. */
gf_vec2 gf_cube_slope(gf_vec3 direction, gf_vec3 derivative);

#endif
