#include "render/raster/drawn_box.h"

static uint32_t bits_of(gf_color color)
{
    uint32_t bits;
    memcpy(&bits, &color, sizeof bits);
    return bits;
}

const gf_box *gf_box_sampled_by(const gf_targets *targets, const gf_pass *pass, const gf_draw_desc *draw)
{
    const gf_contents *contents = &targets->surfaces[draw->texture_target].contents;
    if (!draw->texture_target || !contents->is_known || bits_of(contents->background) != 0 ||
        draw->wrap_u != GF_WRAP_CLAMP || draw->wrap_v != GF_WRAP_CLAMP)
        return NULL;
    gf_fixed_state fixed = gf_fixed_state_of(&pass->desc, draw);
    gf_output output;
    gf_output_prepare(&output, &fixed, (gf_box){0}, 0, false);
    bool keeps_pixel = output.blend_kind != GF_KIND_OTHER && output.target_factors.inverted == UINT32_MAX;
    return keeps_pixel && !output.uses_depths ? &contents->drawn : NULL;
}

/* A plane, and the most that gf_plane_at's two roundings can add up to in a box, with room to spare. */
typedef struct rounded_plane {
    double per_column, per_row, origin, error;
} rounded_plane;

static rounded_plane rounded_in(gf_box box, gf_plane plane)
{
    float sum =
        fabsf(plane.per_column) * (float)box.right + fabsf(plane.per_row) * (float)box.bottom + fabsf(plane.origin);
    return (rounded_plane){plane.per_column, plane.per_row, plane.origin, sum * 0x1p-22 + 0x1p-100};
}

static double most_of(double slope, int first, int end)
{
    double at_first = slope * first, at_last = slope * (end - 1);
    return at_first > at_last ? at_first : at_last;
}

/* Keeps the places where slope * place + rest >= 0, of which there is at least one. */
static void trim_range(double slope, double rest, int *first, int *end)
{
    if (slope > 0 && slope * *first + rest < 0)
        *first = gf_clamp_int((int)(-rest / slope), *first, *end - 1);
    else if (slope < 0 && slope * (*end - 1) + rest < 0)
        *end = gf_clamp_int((int)(-rest / slope) + 2, *first + 1, *end);
}

/* Shrinks the box around the pixels whose texcoord may be above `limit`, or below it if `side` is -1. While q is
 * positive, those are a half-plane. False if there are none. */
static inline bool trim_to_side(rounded_plane coordinate, rounded_plane q, double limit, double side, gf_box *box)
{
    double per_column = side * (coordinate.per_column - limit * q.per_column);
    double per_row = side * (coordinate.per_row - limit * q.per_row);
    double origin = side * (coordinate.origin - limit * q.origin) + coordinate.error + fabs(limit) * q.error;
    double across = most_of(per_column, box->left, box->right), down = most_of(per_row, box->top, box->bottom);
    if (!isfinite(origin))
        return true;
    if (across + down + origin < 0)
        return false;
    trim_range(per_column, down + origin, &box->left, &box->right);
    trim_range(per_row, across + origin, &box->top, &box->bottom);
    return true;
}

/* The texcoords that can reach some texels. The filter reaches half a texel, and as much again covers the rounding of
 * the quotient. A texel at the texture's edge stands for all that lies beyond it. */
typedef struct reach {
    double low, high;
    bool has_low, has_high;
} reach;

static reach reach_of(const gf_texture_axis *axis, int first, int end)
{
    return (reach){(first - 1.0) / axis->size, (end + 1.0) / axis->size, first > 0, end != axis->stored};
}

static inline bool trim_to_reach(rounded_plane coordinate, rounded_plane q, reach texels, gf_box *box)
{
    return (!texels.has_low || trim_to_side(coordinate, q, texels.low, 1, box)) &&
           (!texels.has_high || trim_to_side(coordinate, q, texels.high, -1, box));
}

/* Whether it is at least two pixels each way, and fills an eighth of its box. */
static inline bool is_well_shaped(const gf_triangle *triangle)
{
    const gf_vertex_slot *const *corners = triangle->corners;
    const gf_box all = gf_snapped_bounds(triangle);
    const int64_t width = all.right - all.left, height = all.bottom - all.top;
    return width >= 2 * GF_SUBPIXELS && height >= 2 * GF_SUBPIXELS &&
           width * height <= 4 * gf_snapped_area(&corners[0]->vertex, &corners[1]->vertex, &corners[2]->vertex);
}

/* How far a plane can stray from its corners' values on a well shaped triangle, with room to spare. Snapping adds a
 * 100th of the two differences, and rounding a 25th, as far out as a viewport goes. */
static inline float most_stray(const float values[3])
{
    return (fabsf(values[0] - values[1]) + fabsf(values[0] - values[2])) / 8 + fabsf(values[0]) * 0x1p-20f;
}

/* Whether every texcoord is below `limit`, or above it if `side` is -1. */
static inline bool stops_short(const float coordinates[3], const float q[3], float limit, float side)
{
    const float slack = most_stray(coordinates) + fabsf(limit) * most_stray(q);
    bool is_short = true;
    for (int i = 0; i < 3; i++)
        is_short &= side * (coordinates[i] - limit * q[i]) + slack < 0;
    return is_short;
}

static inline bool misses(const float coordinates[3], const float q[3], reach texels)
{
    return (texels.has_low && stops_short(coordinates, q, (float)texels.low, 1)) ||
           (texels.has_high && stops_short(coordinates, q, (float)texels.high, -1));
}

/* Most of a grid's triangles are far from the texels, and their corners tell that sooner than their planes. */
static bool is_far(const gf_triangle *triangle, reach across, reach down)
{
    const gf_vertex *a = &triangle->corners[0]->vertex, *b = &triangle->corners[1]->vertex;
    const gf_vertex *c = &triangle->corners[2]->vertex;
    const float q[3] = {a->q, b->q, c->q};
    return is_well_shaped(triangle) && 16 * most_stray(q) < q[0] && q[0] > 0x1p-40f && q[0] < 0x1p40f &&
           (misses((float[]){a->uq, b->uq, c->uq}, q, across) || misses((float[]){a->vq, b->vq, c->vq}, q, down));
}

static bool trim_triangle(const gf_triangle *triangle, reach across, reach down, gf_box *box)
{
    if (gf_box_is_empty(*box))
        return false;
    const gf_vertex *a = &triangle->corners[0]->vertex, *b = &triangle->corners[1]->vertex;
    const gf_vertex *c = &triangle->corners[2]->vertex;
    const gf_gradients g = gf_gradients_of(a, b, c);
    const rounded_plane q = rounded_in(*box, gf_plane_through(&g, a->q, b->q, c->q));
    double least_q =
        q.origin - most_of(-q.per_column, box->left, box->right) - most_of(-q.per_row, box->top, box->bottom);
    if (!(least_q > 2 * q.error && least_q < 0x1p60))
        return true;
    return trim_to_reach(rounded_in(*box, gf_plane_through(&g, a->uq, b->uq, c->uq)), q, across, box) &&
           trim_to_reach(rounded_in(*box, gf_plane_through(&g, a->vq, b->vq, c->vq)), q, down, box);
}

void gf_bins_trim(gf_bins *bins, const gf_batch *batch)
{
    const gf_draw_state *state = batch->states;
    const gf_box texels = *batch->sampled_box;
    const reach across = reach_of(&state->texture.u, texels.left, texels.right);
    const reach down = reach_of(&state->texture.v, texels.top, texels.bottom);
    size_t kept = 0;
    bins->bounds = (gf_box){0};
    for (size_t i = 0; i < bins->count && !gf_box_is_empty(texels); i++) {
        if (is_far(&bins->triangles[i], across, down))
            continue;
        gf_box box = gf_triangle_bounds(&bins->triangles[i], state->output->scissor);
        if (!trim_triangle(&bins->triangles[i], across, down, &box))
            continue;
        gf_bins_put(bins, kept++, bins->triangles[i], 1, box);
        bins->bounds = gf_box_around(bins->bounds, box);
    }
    bins->count = kept;
}

void gf_surface_note_drawn(gf_surface *surface, const gf_bins *bins, gf_box scissor)
{
    gf_contents *contents = &surface->contents;
    const int most_area = surface->stored.width * surface->stored.height / 2; /* a larger box saves too little */
    for (size_t i = 0; contents->is_known && i < bins->count; i++) {
        gf_box box = gf_box_around(contents->drawn, gf_triangle_bounds(&bins->triangles[i], scissor));
        contents->drawn = box;
        contents->is_known = (box.right - box.left) * (box.bottom - box.top) <= most_area;
    }
}

void gf_surface_clear_drawn(gf_surface *surface, gf_fill *fill)
{
    if (!surface->clear_pending)
        return;
    const gf_contents old = surface->contents;
    surface->contents = (gf_contents){.is_known = true, .background = surface->clear_color};
    if (!old.is_known || bits_of(old.background) != bits_of(surface->clear_color))
        return;
    for (int row = old.drawn.top; row < old.drawn.bottom; row++)
        fill(surface->pixels + (size_t)row * surface->stride + old.drawn.left,
             (size_t)(old.drawn.right - old.drawn.left), bits_of(old.background));
    surface->clear_pending = false;
}
