/* The triangle stays homogeneous and is never cut. With each corner as (x·w, y·w, w) in pixels, the cross product of
 * two is a linear function of the pixel: zero along their edge, and in proportion to the third corner's perspective
 * weight. */
#include "verify/triangle.h"

#include "verify/fragment.h"
#include "verify/seams.h"
#include "verify/slivers.h"

#include <math.h>

enum { U, V, RED, VARYINGS = RED + 4 };

typedef struct linear {
    double dx, dy, at_origin;
} linear;

/* Its value is first + change / weight. */
typedef struct varying {
    linear change;
    double first, largest;
} varying;

typedef struct edge {
    linear distance; /* positive inside; in the pixels that each axis must move by to reach the edge */
    uint32_t inside; /* the id of its inner side */
    double seam;     /* within this, neighbours may disagree on the side */
} edge;

typedef struct triangle_setup {
    gf_outline outline;
    edge edges[3];
    gf_slivers slivers;
    linear weight; /* the sum of the corners' */
    double max_weight;
    linear drift; /* in pixels, beyond the position error */
    varying varyings[VARYINGS];
    bool shaded; /* its corners' colours differ */
    bool white;  /* this and `color` apply only if it is not shaded */
    gf_range color;
    linear depth;
    double depth_error;
    uint32_t plane;
    uint8_t faces;
} triangle_setup;

static inline double value_at(const linear *f, double x, double y)
{
    return f->dx * x + (f->dy * y + f->at_origin);
}

static inline double slope(const linear *f)
{
    return fabs(f->dx) + fabs(f->dy);
}

static linear scaled(linear f, double factor)
{
    return (linear){f.dx * factor, f.dy * factor, f.at_origin * factor};
}

static linear combine(const linear f[3], double a, double b, double c)
{
    return (linear){f[0].dx * a + f[1].dx * b + f[2].dx * c, f[0].dy * a + f[1].dy * b + f[2].dy * c,
                    f[0].at_origin * a + f[1].at_origin * b + f[2].at_origin * c};
}

static uint64_t mix(uint64_t hash, double value)
{
    uint64_t bits;
    value += 0.0; /* -0 is 0 */
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15u;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
    return hash ^ hash >> 32;
}

/* Only within one draw does GL promise that equal positions land in the same place. */
static uint32_t side_id(const gf_draw_context *context, const gf_corner *from, const gf_corner *to, bool left)
{
    uint64_t a = mix(mix(mix(mix(1, from->x), from->y), from->z), from->w);
    uint64_t b = mix(mix(mix(mix(1, to->x), to->y), to->z), to->w);
    return (uint32_t)mix(a + b, (double)context->number) << 2 | 2 | (left == (a < b));
}

/* Gives each corner's weight, positive inside, and returns the determinant, which is positive if anticlockwise. */
static double find_weights(const gf_outline *outline, gf_viewport view, linear weights[3])
{
    gf_point p[3];
    const gf_corner *c = outline->corners;
    for (int i = 0; i < 3; i++)
        p[i] = gf_corner_pixels(&c[i], view);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        weights[i] = (linear){p[j].y * c[k].w - p[k].y * c[j].w, p[k].x * c[j].w - p[j].x * c[k].w,
                              p[j].x * p[k].y - p[k].x * p[j].y};
    }
    double determinant = weights[0].dx * p[0].x + weights[0].dy * p[0].y + weights[0].at_origin * c[0].w;
    for (int i = 0; i < 3 && determinant < 0; i++)
        weights[i] = scaled(weights[i], -1);
    return determinant;
}

/* Whether the edge that is opposite a corner may reach both above and below it. */
static bool may_pass_corner(const gf_outline *outline, gf_viewport view, int corner)
{
    double y[3], error = 2 * outline->float_error;
    for (int i = 0; i < 3; i++) {
        const gf_corner *c = &outline->corners[(corner + i) % 3];
        y[i] = gf_corner_pixels(c, view).y / c->w;
    }
    return !(y[0] < gf_min_double(y[1], y[2]) - error || y[0] > gf_max_double(y[1], y[2]) + error);
}

static void set_edges(triangle_setup *t, const gf_draw_context *context, const linear weights[3], bool anticlockwise)
{
    const gf_corner *c = t->outline.corners;
    /* A renderer that walks edges in floats starts afresh at a triangle's middle corner. So it may walk the edge that
     * passes that corner unlike the neighbour does, unless a side is level. And clipping may make any edge that one. */
    bool has_level_side = weights[0].dx == 0 || weights[1].dx == 0 || weights[2].dx == 0;
    for (int i = 0; i < 3; i++) {
        double length = slope(&weights[i]);
        bool walked_alike = context->tolerance->is_watertight ||
                            (!t->outline.clipped &&
                             (has_level_side || weights[i].dy == 0 || !may_pass_corner(&t->outline, context->view, i)));
        t->edges[i] = (edge){.distance = length > 0 ? scaled(weights[i], 1 / length) : (linear){0, 0, 0},
                             .inside = side_id(context, &c[(i + 1) % 3], &c[(i + 2) % 3], anticlockwise),
                             .seam = walked_alike ? -1 : t->outline.float_error};
    }
}

static void set_varyings(triangle_setup *t, const gf_draw_desc *draw, const linear weights[3])
{
    double values[VARYINGS][3];
    for (int i = 0; i < 3; i++) {
        float rgba[4];
        gf_vec2 texcoord = gf_draw_texcoord(draw, t->outline.vertices[i]);
        gf_draw_color(draw, t->outline.vertices[i], rgba);
        values[U][i] = texcoord.x;
        values[V][i] = texcoord.y;
        for (int channel = 0; channel < 4; channel++)
            values[RED + channel][i] = 255.0 * rgba[channel];
    }
    t->weight = combine(weights, 1, 1, 1);
    t->shaded = false;
    for (int k = 0; k < VARYINGS; k++) {
        const double *v = values[k];
        t->varyings[k] = (varying){combine(weights, 0, v[1] - v[0], v[2] - v[0]), v[0],
                                   gf_max_double(fabs(v[0]), gf_max_double(fabs(v[1]), fabs(v[2])))};
        if (k >= RED) {
            t->shaded |= v[1] != v[0] || v[2] != v[0];
            t->color[GF_LOW + k - RED] = gf_level_below(v[0]);
            t->color[GF_HIGH + k - RED] = gf_level_above(v[0]);
        }
    }
    t->white = gf_range_equal(t->color, (gf_range){0} + 255);
}

/* A second pass over the same triangle gets the same depths, as one that tests for EQUAL needs. */
static uint32_t name_plane(const gf_draw_context *context, const gf_corner c[3], bool level)
{
    const gf_draw_origin *origin = &context->draw->origin;
    const gf_recorded_draw *recorded = origin->recorded;
    if (origin->skin.influences || (!level && origin->kind != GF_DRAW_USER))
        return 0;
    uint64_t hash = mix(mix(1, c[0].z), c[0].w);
    if (recorded)
        hash = mix(mix(mix(mix(hash, recorded->depth_near), recorded->depth_far), recorded->offset_factor),
                   recorded->offset_units);
    if (level)
        return (uint32_t)hash | 1;
    for (int i = 0; i < 3; i++)
        hash = mix(mix(mix(mix(hash, c[i].x), c[i].y), c[i].z), c[i].w);
    gf_viewport view = context->view;
    hash = mix(mix(mix(mix(hash, view.x), view.y), view.width), view.height);
    return (uint32_t)mix(hash, recorded ? recorded->program : 0) | 1;
}

static void set_depth(triangle_setup *t, const gf_draw_context *context, const linear weights[3], double determinant)
{
    const gf_corner *c = t->outline.corners;
    bool level = c[0].z == c[1].z && c[0].z == c[2].z && c[0].w == c[1].w && c[0].w == c[2].w;
    t->plane = context->state.depth_test ? name_plane(context, c, level) : 0;
    if (level)
        t->depth = (linear){0, 0, (c[0].z + c[0].w) / (2 * c[0].w)};
    else
        t->depth = scaled(combine(weights, c[0].z + c[0].w, c[1].z + c[1].w, c[2].z + c[2].w), 0.5 / fabs(determinant));
    t->depth_error = t->outline.position_error * slope(&t->depth) + t->outline.depth_error;
    if (!isfinite(t->depth_error)) {
        t->depth = (linear){0, 0, 0.5};
        t->depth_error = 1;
    }
}

/* SwiftShader interpolates from the rounded places of corners that clipping removes. One behind the eye is on the wrong
 * side of the screen, so that a step there moves the values in view by many. */
static linear find_drift(const gf_corner c[3], const gf_tolerance *tolerance, const linear weights[3],
                         double determinant)
{
    if (!gf_has_coarse_corners(tolerance) || determinant == 0 || (c[0].w > 0 && c[1].w > 0 && c[2].w > 0))
        return (linear){0, 0, 0};
    linear behind = combine(weights, fabs(c[0].w) - c[0].w, fabs(c[1].w) - c[1].w, fabs(c[2].w) - c[2].w);
    return scaled(behind, 0.5 / tolerance->subpixels / fabs(determinant));
}

static bool set_up(triangle_setup *t, const gf_strip *strip, const gf_draw_context *context, size_t triangle)
{
    const gf_draw_desc *draw = &context->draw->desc;
    linear weights[3];
    if (!gf_outline_find(context->draw, triangle, context->view, gf_area_overlap(strip->area, context->scissor),
                         context->tolerance, &t->outline))
        return false;
    double determinant = find_weights(&t->outline, context->view, weights);
    if (!t->outline.sliver && draw->cull == (determinant < 0 ? GF_CULL_BACK : GF_CULL_FRONT))
        return false;
    t->faces = t->outline.sliver ? GF_FACE_FRONT | GF_FACE_BACK : determinant < 0 ? GF_FACE_BACK : GF_FACE_FRONT;
    set_edges(t, context, weights, determinant >= 0);
    gf_slivers_find(&t->outline, context->view, &t->slivers);
    t->max_weight = fabs(determinant) / t->outline.min_w;
    t->drift = find_drift(t->outline.corners, context->tolerance, weights, determinant);
    set_varyings(t, draw, weights);
    set_depth(t, context, weights, determinant);
    return true;
}

/* Returns false if the centre is surely outside. */
static inline bool cover(const triangle_setup *t, gf_viewport view, double x, double y, gf_fragment_range *fragment)
{
    double error = t->outline.position_error;
    for (int i = 0; i < 3; i++) {
        double distance = value_at(&t->edges[i].distance, x, y);
        if (distance > error)
            continue;
        if (distance < -error)
            return false;
        fragment->optional |= fragment->side || fabs(distance) <= t->edges[i].seam;
        fragment->side = t->edges[i].inside;
    }
    /* Clipping makes edges too, along the viewport's sides, which are half a pixel from the nearest centres. */
    if (error >= 0.5)
        fragment->optional |= gf_min_double(gf_min_double(x - view.x, view.x + view.width - x),
                                            gf_min_double(y - view.y, view.y + view.height - y)) <= error;
    if (fragment->optional)
        fragment->side = 0;
    return true;
}

/* Returns false if the near or the far plane surely cuts the fragment off. */
static inline bool find_depth(const triangle_setup *t, const gf_draw_context *context, double x, double y,
                              gf_fragment_range *fragment)
{
    double error = t->depth_error + gf_slivers_error(&t->slivers, x, y) * t->outline.depth_span +
                   fabs(value_at(&t->drift, x, y)) * slope(&t->depth);
    double depth = value_at(&t->depth, x, y), low = depth - error, high = depth + error;
    if (t->outline.meets_near_or_far) {
        if (high < 0 || low > 1)
            return false;
        fragment->optional |= low < 0 || high > 1;
    }
    fragment->depth = gf_fragment_depth(context, (gf_interval){low, high}, slope(&t->depth), t->plane);
    return true;
}

/* A pixel's centre, with what all varyings share there. */
typedef struct place {
    double x, y;
    double per_weight;
    double reach;    /* turns a varying's slope into how far it may be off */
    double rounding; /* likewise, its largest value */
} place;

static inline place find_place(const triangle_setup *t, const gf_tolerance *tolerance, double x, double y)
{
    double position_error = t->outline.position_error + fabs(value_at(&t->drift, x, y));
    double weight = value_at(&t->weight, x, y), min_weight = weight - position_error * slope(&t->weight);
    if (!(min_weight > 0))
        return (place){x, y, 0, 1e300, 1e30}; /* edge on, or at the horizon: it may take any value */
    double per_min_weight = 1 / min_weight;
    double weight_error =
        t->outline.float_error * slope(&t->weight) + gf_slivers_error(&t->slivers, x, y) * t->max_weight;
    return (place){x, y, 1 / weight, position_error * per_min_weight,
                   tolerance->varying_error + weight_error * per_min_weight};
}

static inline gf_interval interpolate(const triangle_setup *t, int which, const place *at)
{
    const varying *v = &t->varyings[which];
    double change = value_at(&v->change, at->x, at->y) * at->per_weight;
    double steepness = fabs(v->change.dx - change * t->weight.dx) + fabs(v->change.dy - change * t->weight.dy);
    double error = steepness * at->reach + v->largest * at->rounding;
    return (gf_interval){v->first + change - error, v->first + change + error};
}

/* Either may be negative, just outside a thin triangle. */
static gf_interval product_of_levels(gf_interval a, gf_interval b)
{
    const double ends[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return (gf_interval){fmin(fmin(ends[0], ends[1]), fmin(ends[2], ends[3])) / 255,
                         fmax(fmax(ends[0], ends[1]), fmax(ends[2], ends[3])) / 255};
}

static gf_range shade_with_vertex_colors(const triangle_setup *t, const gf_tolerance *tolerance, const place *at,
                                         bool is_straight, gf_range texel)
{
    gf_range color = {0}, overshoot = {0};
    gf_interval alpha = interpolate(t, RED + GF_ALPHA, at);
    for (int channel = 0; channel < 4; channel++) {
        gf_interval level = channel == GF_ALPHA ? alpha : interpolate(t, RED + channel, at);
        if (is_straight && channel != GF_ALPHA)
            level = product_of_levels(level, alpha);
        color[GF_LOW + channel] = gf_level_below(level.low);
        color[GF_HIGH + channel] = gf_level_above(level.high);
        /* Just outside a thin triangle a colour passes 1, and GL clamps only the product. */
        overshoot[GF_HIGH + channel] = gf_level_below(level.high - 254.5);
    }
    return gf_range_add(gf_range_tint(color, texel, tolerance), overshoot);
}

static inline gf_range shade(const triangle_setup *t, const gf_draw_context *context, double x, double y,
                             gf_fragment_range *fragment)
{
    bool is_straight = context->draw->desc.straight_colors;
    if (!context->texels && !t->shaded && !is_straight)
        return gf_range_as_stored(t->color, context->tolerance);
    place at = find_place(t, context->tolerance, x, y);
    gf_range texel = (gf_range){0} + 255;
    if (context->texels)
        texel = gf_fragment_sample(context, interpolate(t, U, &at), interpolate(t, V, &at), fragment);
    if (t->shaded || is_straight)
        return shade_with_vertex_colors(t, context->tolerance, &at, is_straight, texel);
    return t->white ? gf_range_as_stored(texel, context->tolerance)
                    : gf_range_tint(t->color, texel, context->tolerance);
}

/* A fragment that has yet to be shaded for one candidate of its texel. */
typedef struct unshaded {
    const triangle_setup *triangle;
    const gf_strip *strip;
    const gf_draw_context *context;
    int column, row;
    gf_fragment_range fragment;
} unshaded;

static void shade_and_finish(void *context)
{
    unshaded u = *(const unshaded *)context;
    u.fragment.color = shade(u.triangle, u.context, u.column + 0.5, u.row + 0.5, &u.fragment);
    gf_fragment_finish(u.strip, u.context, u.column, u.row, &u.fragment);
}

static void draw_row(const triangle_setup *t, const gf_strip *strip, const gf_draw_context *context, int row)
{
    int first = t->outline.area.left, past = t->outline.area.right;
    double y = row + 0.5;
    for (int i = 0; i < 3; i++) {
        const linear *distance = &t->edges[i].distance;
        if (distance->dx == 0)
            continue;
        double limit = (-t->outline.position_error - value_at(distance, 0, y)) / distance->dx;
        gf_narrow_to_centres(distance->dx > 0 ? (gf_interval){limit, INFINITY} : (gf_interval){-INFINITY, limit},
                             &first, &past);
    }
    bool needs_depth = context->state.depth_test || t->outline.meets_near_or_far;
    for (int column = first; (column = gf_mask_next(strip->wanted, column, row, past)) < past; column++) {
        double x = column + 0.5;
        gf_fragment_range fragment = {
            .optional = t->outline.sliver, .faces = t->faces, .rounding = context->tolerance->blend};
        if (!cover(t, context->view, x, y, &fragment) || (needs_depth && !find_depth(t, context, x, y, &fragment)))
            continue;
        fragment.color = shade(t, context, x, y, &fragment);
        if (fragment.split)
            gf_pixel_draw_split(&strip->pixels, gf_strip_at(strip, column, row), fragment.split, shade_and_finish,
                                &(unshaded){t, strip, context, column, row, fragment});
        else
            gf_fragment_finish(strip, context, column, row, &fragment);
    }
}

void gf_strip_draw_triangle(const gf_strip *strip, const gf_draw_context *context, size_t triangle)
{
    triangle_setup t;
    if (!set_up(&t, strip, context, triangle))
        return;
    for (int row = t.outline.area.bottom; row < t.outline.area.top; row++)
        if (gf_mask_has_rows(strip->wanted, row, row + 1))
            draw_row(&t, strip, context, row);
    if (t.outline.clipped && !context->tolerance->is_watertight)
        gf_strip_skip_seams(strip, &t.outline, context->view);
}
