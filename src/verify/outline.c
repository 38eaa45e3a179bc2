#include "verify/outline.h"

#include "verify/range/recorded.h"

#include <math.h>
#include <stdlib.h>

enum { PLANES = 6, NEAR_AND_FAR = 0x30 };

typedef struct polygon {
    gf_corner corners[GF_OUTLINE_MAX_POINTS];
    int count;
} polygon;

static double size_of_terms(const float *m, int row, double x, double y, double z, double w)
{
    return fabs(m[row] * x) + fabs(m[4 + row] * y) + fabs(m[8 + row] * z) + fabs(m[12 + row] * w);
}

/* How far posing may move a vertex along any axis: a bone that is turned a little moves it across its offset. */
static double find_pose_error(const gf_draw *draw, size_t vertex, gf_vec3 posed)
{
    const gf_draw_skin *skin = &draw->origin.skin;
    if (draw->origin.kind != GF_DRAW_MODEL)
        return 0;
    if (skin->influences == 0)
        return GF_POSE_ERROR * gf_max_double(fabsf(posed.x), gf_max_double(fabsf(posed.y), fabsf(posed.z)));
    gf_vec3 p = skin->bind_positions[vertex];
    double sum = 0;
    for (size_t i = vertex * skin->influences; i < (vertex + 1) * skin->influences; i++) {
        double size = 0;
        for (int row = 0; row < 3 && skin->weights[i] != 0; row++)
            size = gf_max_double(size, size_of_terms(skin->palette[skin->joints[i]].m, row, p.x, p.y, p.z, 1));
        sum += fabsf(skin->weights[i]) * size;
    }
    return GF_POSE_ERROR * sum;
}

static gf_corner transform(const gf_draw *draw, size_t vertex, gf_vec3 p)
{
    const float *m = draw->desc.matrix.m;
    double clip[4], size[4], posed[4], pose_error = find_pose_error(draw, vertex, p);
    for (int row = 0; row < 4; row++) {
        clip[row] = m[row] * (double)p.x + m[4 + row] * (double)p.y + m[8 + row] * (double)p.z + m[12 + row];
        size[row] = size_of_terms(m, row, p.x, p.y, p.z, 1);
        posed[row] = size_of_terms(m, row, 1, 1, 1, 0) * pose_error;
    }
    /* Depth is z / w, near 1 under perspective, where a vertex that moves changes both alike. */
    double depth = clip[3] > 0 ? clip[2] / clip[3] : 1, posed_depth = 0;
    for (int axis = 0; axis < 3; axis++)
        posed_depth += fabs(m[4 * axis + 2] - depth * m[4 * axis + 3]) * pose_error;
    return (gf_corner){clip[0],
                       clip[1],
                       clip[2],
                       clip[3],
                       GF_POSITION_ERROR * (size[0] + size[3]) + posed[0] + posed[3],
                       GF_POSITION_ERROR * (size[1] + size[3]) + posed[1] + posed[3],
                       GF_DEPTH_ERROR * (size[2] + size[3]) + posed_depth};
}

/* A game's vertex shader has made this. Its terms are taken to be those of a projection that moves it by one w. */
static gf_corner recorded_corner(gf_vec4 clip)
{
    double w = 3.0 * fabsf(clip.w);
    return (gf_corner){clip.x,
                       clip.y,
                       clip.z,
                       clip.w,
                       GF_POSITION_ERROR * (fabsf(clip.x) + w),
                       GF_POSITION_ERROR * (fabsf(clip.y) + w),
                       GF_DEPTH_ERROR * (fabsf(clip.z) + w)};
}

/* How far inside a plane of the view volume a corner is, plus `slack` times its error. */
static double inside(const gf_corner *corner, int plane, double slack)
{
    double coordinate = plane < 2 ? corner->x : plane < 4 ? corner->y : corner->z;
    double error = plane < 2 ? corner->x_error : plane < 4 ? corner->y_error : corner->z_error;
    return corner->w + (plane & 1 ? coordinate : -coordinate) + slack * error;
}

static gf_corner between(const gf_corner *a, const gf_corner *b, double t)
{
    return (gf_corner){a->x + (b->x - a->x) * t,
                       a->y + (b->y - a->y) * t,
                       a->z + (b->z - a->z) * t,
                       a->w + (b->w - a->w) * t,
                       a->x_error + (b->x_error - a->x_error) * t,
                       a->y_error + (b->y_error - a->y_error) * t,
                       a->z_error + (b->z_error - a->z_error) * t};
}

static void add_corner(polygon *shape, gf_corner corner)
{
    if (shape->count < GF_OUTLINE_MAX_POINTS)
        shape->corners[shape->count++] = corner;
}

static void cut(polygon *shape, int plane, double slack)
{
    polygon whole = *shape;
    shape->count = 0;
    for (int i = 0; i < whole.count; i++) {
        const gf_corner *a = &whole.corners[i], *b = &whole.corners[(i + 1) % whole.count];
        double from = inside(a, plane, slack), to = inside(b, plane, slack);
        if (from >= 0)
            add_corner(shape, *a);
        if ((from >= 0) != (to >= 0))
            add_corner(shape,
                       fabs(from) < fabs(to) ? between(a, b, from / (from - to)) : between(b, a, to / (to - from)));
    }
}

/* A bit for each plane that some corner may be outside of. */
static unsigned planes_met(const gf_corner corners[3])
{
    unsigned met = 0;
    for (int i = 0; i < 3; i++)
#pragma GCC unroll 6
        for (int plane = 0; plane < PLANES; plane++)
            met |= (unsigned)(inside(&corners[i], plane, -1) < 0) << plane;
    return met;
}

static void clip(const gf_corner corners[3], unsigned planes, double slack, polygon *out)
{
    memcpy(out->corners, corners, 3 * sizeof *corners);
    out->count = 3;
    for (int plane = 0; plane < PLANES; plane++)
        if (planes >> plane & 1)
            cut(out, plane, slack);
}

/* False if the polygon reaches the eye, and so could be anywhere. */
static bool project(const polygon *shape, gf_viewport view, gf_point *points)
{
    for (int i = 0; i < shape->count; i++) {
        const gf_corner *corner = &shape->corners[i];
        gf_point scaled = gf_corner_pixels(corner, view);
        if (!(corner->w > 0))
            return false;
        points[i] = (gf_point){scaled.x / corner->w, scaled.y / corner->w};
    }
    return true;
}

int gf_outline_clip(const gf_outline *outline, gf_viewport view, gf_point points[GF_OUTLINE_MAX_POINTS])
{
    polygon shape;
    clip(outline->corners, planes_met(outline->corners), 0, &shape);
    return project(&shape, view, points) ? shape.count : 0;
}

static bool same_position(gf_vec3 a, gf_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool find_corners(const gf_draw *draw, size_t triangle, const gf_tolerance *tolerance, gf_outline *out)
{
    const gf_recorded_draw *recorded = draw->origin.recorded;
    gf_vec3 positions[3];
    out->clipped = out->passes_near_or_far = false;
    for (size_t i = 0; i < 3; i++) {
        out->vertices[i] = gf_draw_index(&draw->desc, 3 * triangle + i);
        positions[i] = gf_draw_position(&draw->desc, out->vertices[i]);
        gf_vec4 in_floats =
            recorded ? recorded->vertices[out->vertices[i]].clip : gf_mat4_apply(&draw->desc.matrix, positions[i]);
        if (!gf_vec4_is_finite(in_floats))
            return false;
        out->passes_near_or_far |= fabsf(in_floats.z) > fabsf(in_floats.w);
        if (fabsf(in_floats.x) > in_floats.w || fabsf(in_floats.y) > in_floats.w || fabsf(in_floats.z) > in_floats.w)
            out->clipped = true;
        out->corners[i] = recorded ? recorded_corner(in_floats) : transform(draw, out->vertices[i], positions[i]);
    }
    /* Two corners in one place leave no area, unless clipping makes new ones and coarse steps then part those. */
    for (int i = 0; i < 3 && !(out->clipped && gf_has_coarse_corners(tolerance)); i++) {
        const gf_corner *a = &out->corners[i], *b = &out->corners[(i + 1) % 3];
        if ((!recorded && same_position(positions[i], positions[(i + 1) % 3])) ||
            (a->x == b->x && a->y == b->y && a->w == b->w))
            return false;
    }
    return out->corners[0].w > 0 || out->corners[1].w > 0 || out->corners[2].w > 0;
}

/* The bit of the near or the far plane, if all corners lie exactly in it. A game that puts them there, as
 * glOrtho(..., 0, 1) or a sky's z = w does, has no rounding in that, and GL keeps what lies in a plane. */
static unsigned plane_lain_in(const gf_outline *outline)
{
    const gf_corner *c = outline->corners;
    for (int plane = 4; plane < PLANES && !outline->passes_near_or_far; plane++)
        if (inside(&c[0], plane, 0) == 0 && inside(&c[1], plane, 0) == 0 && inside(&c[2], plane, 0) == 0)
            return 1u << plane;
    return 0;
}

/* So near the largest float, a clipper's quotients are flushed to zero and its sums are infinite. */
static bool may_overflow(const gf_corner corners[3])
{
    double size = 0;
    for (int i = 0; i < 3; i++)
        size += fabs(corners[i].x) + fabs(corners[i].y) + fabs(corners[i].z) + fabs(corners[i].w);
    return size > 1e34;
}

static void measure_error(const polygon *shape, gf_viewport view, gf_outline *out)
{
    gf_interval depth = {INFINITY, -INFINITY};
    out->float_error = out->depth_error = 0;
    out->min_w = INFINITY;
    for (int i = 0; i < shape->count; i++) {
        const gf_corner *corner = &shape->corners[i];
        double error = gf_max_double(corner->x_error * view.width, corner->y_error * view.height);
        out->float_error = gf_max_double(out->float_error, error / (2 * corner->w));
        out->depth_error = gf_max_double(out->depth_error, corner->z_error / (2 * corner->w));
        out->min_w = gf_min_double(out->min_w, corner->w);
        double z = corner->z / (2 * corner->w);
        depth = (gf_interval){gf_min_double(depth.low, z), gf_max_double(depth.high, z)};
    }
    out->depth_span = depth.high - depth.low;
    out->float_error += GF_POSITION_ERROR * gf_max_double(abs(view.x), abs(view.y));
}

/* How far rounding may move a place that is known to within `error`. One on a step stays there. */
static double snap_distance(double place, double error, double subpixels)
{
    double steps = place * subpixels;
    return gf_min_double(fabs(steps - floor(steps + 0.5)) / subpixels + error, 0.5 / subpixels);
}

static double largest_snap(const gf_point *points, int count, double error, double subpixels)
{
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = gf_max_double(largest, gf_max_double(snap_distance(points[i].x, error, subpixels),
                                                       snap_distance(points[i].y, error, subpixels)));
    return largest;
}

/* Moves a place to the middle of the steps that it may be rounded to, and returns how far those are from there. */
static double snap(double *place, double error, double subpixels)
{
    double low = ceil((*place - error) * subpixels - 0.5), high = floor((*place + error) * subpixels + 0.5);
    *place = (low + high) / (2 * subpixels);
    return (high - low) / (2 * subpixels);
}

/* Puts the corners of a triangle that is not clipped where the renderer does. Returns how far they may be from that. */
static double snap_corners(gf_point points[3], gf_viewport view, double subpixels, gf_outline *out)
{
    double doubt = 0;
    for (int i = 0; i < 3; i++) {
        gf_corner *corner = &out->corners[i];
        doubt = gf_max_double(doubt, snap(&points[i].x, out->float_error, subpixels));
        doubt = gf_max_double(doubt, snap(&points[i].y, out->float_error, subpixels));
        corner->x = (2 * (points[i].x - view.x) / view.width - 1) * corner->w;
        corner->y = (2 * (points[i].y - view.y) / view.height - 1) * corner->w;
    }
    return doubt;
}

static double find_snap(gf_point *points, int count, bool may_be_clipped, gf_viewport view,
                        const gf_tolerance *tolerance, gf_outline *out)
{
    if (!may_be_clipped)
        return tolerance->is_never_finer ? snap_corners(points, view, tolerance->subpixels, out)
                                         : largest_snap(points, count, out->float_error, tolerance->subpixels);
    /* Renderers clip in different places, so nothing is known of the corners that this makes. */
    polygon whole;
    gf_point corners[3];
    clip(out->corners, 0, 0, &whole);
    for (int i = 0; i < 3; i++)
        for (int plane = 0; plane < PLANES; plane++)
            if (inside(&out->corners[i], plane, 1) < 0)
                return 0.5 / tolerance->subpixels;
    return project(&whole, view, corners) ? largest_snap(corners, 3, 2 * out->float_error, tolerance->subpixels)
                                          : 0.5 / tolerance->subpixels;
}

static void measure_shape(const gf_point *points, int count, gf_outline *out)
{
    gf_interval x = {points[0].x, points[0].x}, y = {points[0].y, points[0].y};
    double twice_area = 0, perimeter = 0;
    for (int i = 0; i < count; i++) {
        gf_point a = points[i], b = points[i + 1 < count ? i + 1 : 0];
        x = (gf_interval){gf_min_double(x.low, a.x), gf_max_double(x.high, a.x)};
        y = (gf_interval){gf_min_double(y.low, a.y), gf_max_double(y.high, a.y)};
        twice_area += (a.x - points[0].x) * (b.y - points[0].y) - (b.x - points[0].x) * (a.y - points[0].y);
        perimeter += fabs(b.x - a.x) + fabs(b.y - a.y);
    }
    double error = out->position_error;
    out->sliver = fabs(twice_area) <= error * (perimeter + 8 * error);
    out->setup_error = gf_setup_error((x.high - x.low) * (y.high - y.low),
                                      gf_max_double(fabs(twice_area), out->float_error * perimeter / 2));
    gf_narrow_to_centres((gf_interval){x.low - error, x.high + error}, &out->area.left, &out->area.right);
    gf_narrow_to_centres((gf_interval){y.low - error, y.high + error}, &out->area.bottom, &out->area.top);
}

bool gf_outline_find(const gf_draw *draw, size_t triangle, gf_viewport view, gf_area within,
                     const gf_tolerance *tolerance, gf_outline *out)
{
    polygon shape;
    gf_point points[GF_OUTLINE_MAX_POINTS] = {{0, 0}};
    if (!find_corners(draw, triangle, tolerance, out))
        return false;
    /* The error is measured on the part that may show: a corner far outside has far more. */
    unsigned met = planes_met(out->corners) & ~plane_lain_in(out);
    clip(out->corners, met, 1, &shape);
    if (shape.count == 0)
        return false;
    out->meets_near_or_far = met & NEAR_AND_FAR;
    out->area = gf_area_overlap(within, (gf_area){view.x, view.y, view.x + view.width, view.y + view.height});
    if (!may_overflow(out->corners) && project(&shape, view, points)) {
        measure_error(&shape, view, out);
        out->position_error = out->float_error + find_snap(points, shape.count, met, view, tolerance, out);
        measure_shape(points, shape.count, out);
    } else {
        out->position_error = out->float_error = out->depth_error = (double)view.width + view.height;
        out->setup_error = out->depth_span = 0;
        out->min_w = INFINITY;
        out->sliver = true;
    }
    return !gf_area_is_empty(out->area);
}
