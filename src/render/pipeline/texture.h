/* The textures and depth buffers of draws that have shaders. The caller owns them, and they last across frames. */
#ifndef GF_RENDER_PIPELINE_TEXTURE_H
#define GF_RENDER_PIPELINE_TEXTURE_H

#include "render/image/image.h"
#include "render/pipeline/srgb.h"

#include <goldframe/draw.h>

/* A word for each pixel: 24 bits of depth, and 8 of stencil above them. The words are not in rows. */
typedef struct gf_depth_buffer {
    int width, height;
    uint32_t *words;
    /* Most games clear it every frame and never use it, so a clear waits: these bits of every word count as so. */
    uint32_t clear_bits, clear_word;
} gf_depth_buffer;

/* All zero. Flush before destroying one that a draw has used. */
gf_status gf_depth_buffer_create(int width, int height, gf_depth_buffer **out, gf_error *error);
void gf_depth_buffer_destroy(gf_depth_buffer *buffer);

/* Rows count as in the colour image that it is drawn with. */
uint32_t *gf_depth_buffer_at(gf_depth_buffer *buffer, int column, int row);
float gf_depth_buffer_read(const gf_depth_buffer *buffer, int column, int row); /* 0 to 1 */
size_t gf_depth_buffer_words(const gf_depth_buffer *buffer);

/* What an image with floats keeps of each channel. */
typedef enum gf_precision {
    GF_PRECISION_BYTES,   /* it has no floats */
    GF_PRECISION_UNORM10, /* 0 to 1 in 10 bits, and alpha in 2 */
    GF_PRECISION_UNORM16,
    GF_PRECISION_FLOAT11, /* with no sign, and blue in 10 bits */
    GF_PRECISION_HALF,
    GF_PRECISION_FLOAT
} gf_precision;

/* Gives an image floats, which are a copy of these, or zeros if that is NULL. */
gf_status gf_deep_create(gf_image *image, const float *floats, gf_error *error);

/* Sets one pixel's floats and bytes. */
void gf_deep_store(gf_image *image, gf_precision precision, int column, int row, const float color[4]);

enum { GF_MAX_LEVELS = 15, GF_CUBE_FACES = 6 };

typedef enum gf_mipmap { GF_MIPMAP_NONE, GF_MIPMAP_NEAREST, GF_MIPMAP_LINEAR } gf_mipmap;

typedef enum gf_sampler_wrap {
    GF_SAMPLER_CLAMP_TO_EDGE,
    GF_SAMPLER_REPEAT,
    GF_SAMPLER_MIRRORED_REPEAT,
    GF_SAMPLER_CLAMP_TO_BORDER,
    GF_SAMPLER_CLAMP, /* desktop GL's old one, which mixes in half of the border */
    GF_SAMPLER_MIRROR_CLAMP_TO_EDGE,
} gf_sampler_wrap;

typedef enum gf_swizzle {
    GF_SWIZZLE_RED,
    GF_SWIZZLE_GREEN,
    GF_SWIZZLE_BLUE,
    GF_SWIZZLE_ALPHA,
    GF_SWIZZLE_ZERO,
    GF_SWIZZLE_ONE
} gf_swizzle;

/* A complete texture, with the state that it is sampled by. With no levels and no depths it is (0, 0, 0, 1). */
typedef struct gf_sampler {
    /* From the base level to the last that may be used; a cube map has six to each level, in GL's order of faces, and
     * an array or a volume has `layer_count`, of which a volume's smaller levels read only the first half, quarter and
     * so on. Row 0 of each is at t = 0. The array is copied, and its images are retained. */
    gf_image *const *images;
    int level_count, layer_count;  /* it has layers only if it is an array or a volume */
    const gf_depth_buffer *depths; /* in place of images: a depth texture, which is (d, d, d, d) before the swizzle */
    bool is_cube, is_seamless, is_volume;
    bool is_rectangle; /* coordinates are in texels */

    gf_filter min_filter, mag_filter;
    gf_mipmap mipmap;
    gf_sampler_wrap wrap_s, wrap_t, wrap_r; /* the last is a volume's, and one of the first three kinds */
    gf_compare_func compare;                /* of a shadow sampler's third coordinate with each depth; or 0 */
    gf_color border;
    float deep_border[4];             /* for images with floats */
    float min_lod, max_lod, lod_bias; /* GL's defaults are -1000, 1000 and 0 */
    gf_swizzle swizzle[4];
} gf_sampler;

static inline int gf_images_in_level(const gf_sampler *sampler)
{
    return sampler->is_cube ? GF_CUBE_FACES : sampler->layer_count ? sampler->layer_count : 1;
}

/* Does one lookup, as for a vertex shader. `isa` is a resolved one. Flush first, if draws may have changed its images.
 */
void gf_sampler_look_up(const gf_sampler *sampler, const gf_lookup *lookup, gf_isa isa);

/* What a mipmap is made from. */
typedef struct gf_reduction {
    const gf_image *from;
    const gf_image *behind; /* in a volume, the next layer, which has `weight` in 256; or NULL */
    int weight;
    gf_precision precision;
    const gf_srgb *srgb; /* if not NULL, those two have linear floats, and the mipmap has only bytes, of sRGB */
} gf_reduction;

/* Fills a mipmap level from the one above it, as glGenerateMipmap does. Call both in the exact float mode. */
void gf_texture_reduce(const gf_reduction *how, gf_image *to);

#endif
