/* Vertex processing: the transform, clipping, and projection onto the target. */
#ifndef GF_RENDER_RASTER_VERTEX_H
#define GF_RENDER_RASTER_VERTEX_H

#include "base/minmax.h"
#include "render/raster/draw_state.h"

#include <math.h>

enum {
    GF_SUBPIXELS = 256,
    GF_SUBPIXEL_MAX = 1 << 23, /* twice as far as any viewport reaches */
    GF_CLIP_PLANES = 6,
    GF_NOT_FINITE = 1 << GF_CLIP_PLANES, /* an outcode, beside one bit for each plane */
};
#define GF_OUTSIDE INT32_MIN

/* A pass's viewport transform. Rows run down in the frame and up in a texture, which affects rounding. */
typedef struct gf_view {
    gf_vec2 scale, centre;
    bool rows_run_down;
    gf_box scissor; /* the part of the viewport that is on the target */
} gf_view;

typedef struct gf_vertex {
    float x, y, z;   /* in pixels, and depth in 0..1 */
    float q, uq, vq; /* 1/w, and the texcoord times that */
    /* In subpixels from the centre of pixel (0, 0). Outside the clip volume they are GF_OUTSIDE and the outcode, and
     * the rest means nothing. */
    int32_t snapped_x, snapped_y;
} gf_vertex;

/* A vertex of a shaded draw takes two slots: itself, and then its colour times q. */
typedef union gf_vertex_slot {
    gf_vertex vertex;
    float color_q[4];
} gf_vertex_slot;

typedef struct gf_clip_vertex {
    gf_vec4 position;
    gf_vec2 texcoord;
    float color[4]; /* only in a shaded draw */
} gf_clip_vertex;

static inline size_t gf_slots_per_vertex(const gf_draw_state *state)
{
    return state->shaded ? 2 : 1;
}

/* Fills the second slot of a shaded vertex, once the first is filled. */
static inline void gf_place_color(const float color[4], gf_vertex_slot *slots)
{
    for (int i = 0; i < 4; i++)
        slots[1].color_q[i] = color[i] * slots[0].vertex.q;
}

gf_view gf_view_in(gf_target_size size, gf_viewport port, bool rows_run_down);
gf_view gf_view_of(const gf_draw_list *list, const gf_pass_desc *pass);
gf_clip_vertex gf_clip_vertex_of(const gf_draw_state *state, size_t index);

/* For a corner that clipping made. False if it has no finite place. */
bool gf_project_cut(const gf_view *view, const gf_draw_state *state, const gf_clip_vertex *corner, gf_vertex_slot *out);

/* For a corner of the draw's own. */
void gf_project(const gf_view *view, const gf_draw_state *state, size_t index, gf_vertex_slot *out);

/* The nearest integer within low..high, ties to even. NaN gives `low`. */
static inline int32_t gf_round_clamped(float value, float low, float high)
{
    return (int32_t)lrintf(gf_clamp_float(value, low, high));
}

/* Negative outside. The planes are +x, -x, +y, -y, near and far, in that order. */
static inline float gf_clip_distance(gf_vec4 position, int plane)
{
    const float outward[GF_CLIP_PLANES] = {position.x, -position.x, position.y, -position.y, -position.z, position.z};
    return position.w - outward[plane];
}

static inline int gf_outcode_of(gf_vec4 position)
{
    if (!gf_vec4_is_finite(position))
        return GF_NOT_FINITE;
    int outcode = 0;
    for (int plane = 0; plane < GF_CLIP_PLANES; plane++)
        if (gf_clip_distance(position, plane) < 0)
            outcode |= 1 << plane;
    return outcode;
}

static inline int32_t gf_snap(float place)
{
    return gf_round_clamped((place - 0.5f) * GF_SUBPIXELS, -GF_SUBPIXEL_MAX, GF_SUBPIXEL_MAX);
}

/* Any offset is safe, even one outside the array. */
static inline void gf_prefetch(const void *array, ptrdiff_t bytes)
{
    __builtin_prefetch((const void *)((uintptr_t)array + (uintptr_t)bytes)); /* NOLINT(performance-no-int-to-ptr) */
}

/* A convex polygon would need 9. Rounding can make it concave, and then each plane may add half as many again. */
enum { GF_POLYGON_MAX_CORNERS = 28, GF_CUT_CORNER = -1 };

typedef struct gf_polygon_corner {
    gf_clip_vertex vertex;
    int original; /* 0, 1 or 2, or GF_CUT_CORNER */
} gf_polygon_corner;

typedef struct gf_polygon {
    int count;
    gf_polygon_corner corners[GF_POLYGON_MAX_CORNERS];
} gf_polygon;

/* Clips against each plane that has its bit in `planes`. Fewer than three corners may be left. */
void gf_clip(gf_polygon *polygon, int planes);

#endif
