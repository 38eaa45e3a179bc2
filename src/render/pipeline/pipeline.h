/* Draws triangles with fragment shaders, in the order given, into targets that the caller owns.
 *
 * Draws wait in a queue of bounded size, which is drawn when it is full or the framebuffer changes. A call copies or
 * retains all that it is given, but for depth buffers. So flush only before reading or changing the pixels of an image
 * that has been drawn to or sampled. A draw that samples its own target sees it as it was before that draw.
 * Call all of this in the exact float mode. Enums must have valid values; any floats and boxes are safe. */
#ifndef GF_RENDER_PIPELINE_PIPELINE_H
#define GF_RENDER_PIPELINE_PIPELINE_H

#include "render/draw/state.h"
#include "render/pipeline/texture.h"
#include "render/raster/fragment.h"

typedef struct gf_framebuffer {
    gf_image *color;             /* the window, or one level of one face of a texture; may be NULL */
    gf_depth_buffer *depth;      /* may be NULL, or of another size: only what both have is drawn */
    bool has_depth, has_stencil; /* which halves of `depth` are attached */
    bool has_no_alpha;           /* every alpha in `color` is 255, from its making on, and stays so */
    gf_precision precision;      /* of `color` */
    const gf_srgb *srgb;         /* if not NULL, draws blend in linear light, and `color` has only bytes, of sRGB */
    bool is_window;              /* row 0 is the top, as in a frame; in a texture it is the bottom, where y = 0 */
} gf_framebuffer;

typedef struct gf_clear_call {
    size_t number; /* the caller's name for it, in a pixel's history */
    bool clears_color, clears_depth;
    gf_color color;
    float deep_color[4]; /* in place of that, for a target with floats */
    unsigned masked_channels;
    float depth;
    uint8_t stencil, stencil_mask; /* a mask of 0 leaves the stencil alone */
    bool scissor_test;
    gf_viewport scissor;
} gf_clear_call;

typedef enum gf_interpolation { GF_SMOOTH, GF_FLAT, GF_NOPERSPECTIVE } gf_interpolation;

typedef struct gf_draw_call {
    size_t number; /* the caller's name for it, in a pixel's history and in errors */

    /* A vertex is `stride` floats: x, y, z and w in clip space; the varyings, by slot; and for a point, gl_PointCoord.
     */
    const float *vertices;
    size_t vertex_count, stride, varying_count;
    const gf_interpolation *interpolations; /* of each varying, or NULL for smooth. A flat one is the third corner's. */
    bool has_point_coord;

    /* For points and lines, already clipped: a position is the window's x, y and depth, and 1/w. The triangles face
     * front, and are not clipped, culled, offset, or kept within the viewport. */
    bool is_in_window_space;

    const uint32_t *indices; /* three to a triangle, each below vertex_count; NULL takes the vertices in order */
    size_t triangle_count;

    gf_viewport viewport;
    float depth_near, depth_far; /* glDepthRange: usually 0 and 1 */
    gf_cull cull;
    bool front_is_clockwise;
    float offset_factor, offset_units; /* glPolygonOffset, or 0 */

    gf_shader *shader;          /* a specialised fragment shader. Only its first colour is drawn. */
    const gf_sampler *samplers; /* by gf_lookup.sampler; only those that the shader uses are read */
    gf_fixed_state state;
    float deep_blend_color[4], deep_alpha_reference; /* in place of the state's, for a target with floats */
} gf_draw_call;

typedef struct gf_pipeline gf_pipeline;

/* `isa` is a resolved one, and `threads` is as gf_pool_create takes it. Destroying drops what is queued. */
gf_status gf_pipeline_create(gf_isa isa, int threads, gf_pipeline **out, gf_error *error);
void gf_pipeline_destroy(gf_pipeline *pipeline);

/* Each may draw the queue, and so fail for an earlier draw: with GF_ERROR_LIMIT, if its shader's loops do not end. */
gf_status gf_pipeline_clear(gf_pipeline *pipeline, const gf_framebuffer *target, const gf_clear_call *clear,
                            gf_error *error);
gf_status gf_pipeline_draw(gf_pipeline *pipeline, const gf_framebuffer *target, const gf_draw_call *draw,
                           gf_error *error);
gf_status gf_pipeline_flush(gf_pipeline *pipeline, gf_error *error);

/* Flushes only if something in the queue draws to this image or samples it. */
gf_status gf_pipeline_flush_image(gf_pipeline *pipeline, const gf_image *image, gf_error *error);

/* A pixel's history. The callback is told of each clear and fragment at one pixel of one image, in order, before the
 * call that made it returns. Of a shader's fragment it gets the result, the colour, the depths, `before` and `after`.
 */
typedef struct gf_pipeline_watch {
    const gf_image *image;
    int column, row; /* as the image lies in memory */
    void (*on_fragment)(void *context, size_t number, bool is_clear, size_t triangle, const gf_fragment *fragment);
    void *context;

    /* If not NULL, is told before each fragment of the texel under each of its lookups in a 2D image's first level. */
    void (*on_texel)(void *context, int sampler, int column, int row);
} gf_pipeline_watch;

/* NULL ends the watch. It changes no pixel. */
gf_status gf_pipeline_set_watch(gf_pipeline *pipeline, const gf_pipeline_watch *watch, gf_error *error);

#endif
