/* From a draw's buffers to places on the target. */
#ifndef GF_RASTER_VERTEX_H
#define GF_RASTER_VERTEX_H

#include "raster/numbers.h"
#include "raster/paint.h"

enum {
    GF_SUBPIXELS = 256,
    GF_FARTHEST_SUBPIXEL = 1 << 23, /* twice as far as any viewport reaches */
    GF_CLIP_PLANES = 6,
    GF_NOT_FINITE = 1 << GF_CLIP_PLANES, /* an outcode, beside one bit for each plane */
};
#define GF_OUTSIDE INT32_MIN

/* Columns left..right-1 of rows top..bottom-1. Rows are numbered as they lie in memory. */
typedef struct gf_box {
    int left, top, right, bottom;
} gf_box;

/* A pass's viewport. Rows run down in the frame and up in a texture, which shows in the rounding. */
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

static inline size_t gf_slots_per_vertex(const gf_paint *paint)
{
    return paint->shaded ? 2 : 1;
}

/* Fills the second slot of a shaded vertex, once the first is filled. */
static inline void gf_place_color(const float color[4], gf_vertex_slot *slots)
{
    for (int i = 0; i < 4; i++)
        slots[1].color_q[i] = color[i] * slots[0].vertex.q;
}

gf_view gf_view_of(const gf_draw_list *list, const gf_pass_desc *pass);
gf_clip_vertex gf_clip_vertex_of(const gf_paint *paint, size_t index);

/* Negative outside. The planes are +x, -x, +y, -y, near and far, in that order. */
float gf_clip_distance(gf_vec4 position, int plane);

/* For a corner that clipping made. False if it has no finite place. */
bool gf_project_cut(const gf_view *view, const gf_paint *paint, const gf_clip_vertex *corner, gf_vertex_slot *out);

/* For a corner of the draw's own. */
void gf_project(const gf_view *view, const gf_paint *paint, size_t index, gf_vertex_slot *out);

#endif
