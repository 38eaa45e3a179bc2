/* What a recorded game's draw has beyond gf_draw_desc. Only the verifier can read a list that holds such draws, and it
 * must be given the CPU's picture beside it. */
#ifndef GF_VERIFY_RANGE_RECORDED_H
#define GF_VERIFY_RANGE_RECORDED_H

#include "render/draw/list.h"
#include "render/draw/state.h"
#include "render/pipeline/texture.h"
#include "verify/range/range.h"

/* Stands for one reason why colours cannot be derived, such as one shader; 0 is none. */
typedef uint8_t gf_unknown;

enum { GF_UNKNOWNS = 256 };

typedef struct gf_recorded_vertex {
    gf_vec4 clip;
    gf_vec2 texcoord;
    float color[4];
    float size; /* of a point, or the width of a line */
} gf_recorded_vertex;

/* The first three count a primitive's corners. A fill covers its scissor box, as a clear does. */
typedef enum gf_recorded_primitive { GF_POINTS = 1, GF_LINES, GF_TRIANGLES, GF_FILL } gf_recorded_primitive;

typedef struct gf_recorded_draw {
    gf_recorded_primitive primitive;
    const gf_recorded_vertex *vertices; /* in order; the desc has their count, texcoords and colours */
    uint32_t program;
    gf_fixed_state state;
    float depth_near, depth_far, offset_factor, offset_units;

    gf_swizzle swizzle[4];
    gf_sampler_wrap wrap_s, wrap_t; /* the desc clamps to the edge for those that have a border */
    gf_packed_range border;
    bool has_either_filter;  /* its filters for minifying and magnifying differ */
    bool has_rounded_texels; /* a driver may keep them more exactly than in bytes */

    gf_packed_range fill_color;
    float fill_depth;

    gf_unknown unknown; /* its colour may be any, or that of `fill_color` */
    const char *why_unknown;
    bool may_discard, has_any_depth, has_any_stencil;
} gf_recorded_draw;

static inline bool gf_wrap_has_border(gf_sampler_wrap wrap)
{
    return wrap == GF_SAMPLER_CLAMP_TO_BORDER || wrap == GF_SAMPLER_CLAMP;
}

static inline gf_recorded_primitive gf_primitive_of(const gf_draw *draw)
{
    return draw->origin.recorded ? draw->origin.recorded->primitive : GF_TRIANGLES;
}

/* Whether it is of points or of lines. */
static inline bool gf_is_stroked(const gf_draw *draw)
{
    return gf_primitive_of(draw) < GF_TRIANGLES;
}

static inline bool gf_has_strokes(const gf_draw_list *list)
{
    for (size_t i = 0; i < list->draw_count; i++)
        if (gf_is_stroked(&list->draws[i]))
            return true;
    return false;
}

static inline bool gf_has_unknown_draws(const gf_draw_list *list)
{
    for (size_t i = 0; i < list->draw_count; i++)
        if (list->draws[i].origin.recorded && list->draws[i].origin.recorded->unknown)
            return true;
    return false;
}

#endif
