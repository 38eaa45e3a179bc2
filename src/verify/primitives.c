/* A point is a square about its centre. Each pixel of a line may be one away from where its rule puts it, so all
 * of those are optional; strokes.c sees to it that the line is somewhere among them, and is no thicker than it may
 * be.
 */
#include "verify/primitives.h"

#include "verify/fragment.h"

#include <math.h>

/* In pixels: how far a line may stray, and how far from its ends it must be whole. */
#define STRAY 1.0
#define END_LENGTH 2.0

/* GL lets a line have one pixel fewer than its rule gives, so one of this length has some. */
#define SHORTEST_DUE 3.0

/* A renderer may round a large point's size and centre, to fill whole pixels. */
#define POINT_STRAY 0.5

/* softpipe moves even a point of one pixel, if a shader gives its size. */
#define SMALL_POINT_STRAY 0.125

/* A point of this size has pixels that it surely covers. */
#define LARGE_POINT 4.0

/* What is in view of a line, or a point as a line with no length. */
typedef struct segment {
    const gf_recorded_vertex *from, *to;
    double place[2][2]; /* of each end: x and y in pixels */
    double w[2];
    double share[2]; /* how far each end is along the whole line, in clip space */
    double error, size;
    bool is_tiny;        /* a point that was asked to be under a pixel wide, which softpipe makes it */
    bool may_be_clipped; /* a point whose centre is not well in view */
} segment;

static double mix(double a, double b, double t)
{
    return a + (b - a) * t;
}

/* How far inside one of the view's six planes a vertex is, were those moved outwards by a share of w. */
static double inside(gf_vec4 clip, int plane, double margin)
{
    double coordinate = plane < 2 ? clip.x : plane < 4 ? clip.y : clip.z;
    return clip.w * (1 + margin) + (plane & 1 ? coordinate : -coordinate);
}

/* `band` is by how much of w the four sides are moved outwards. */
static bool clip_segment(segment *s, bool is_point, double band)
{
    const double margin = 8 * GF_POSITION_ERROR;
    for (int plane = 0; plane < 6; plane++) {
        double moved = margin + (plane < 4 ? band : 0);
        double from = inside(s->from->clip, plane, moved), to = inside(s->to->clip, plane, moved);
        s->may_be_clipped |= inside(s->from->clip, plane, plane < 4 ? -margin : 0) < 0;
        if (is_point && plane < 4)
            continue; /* some renderers draw the part of it that is in view */
        if (from < 0 && to < 0)
            return false;
        if (from < 0)
            s->share[0] = fmax(s->share[0], from / (from - to));
        if (to < 0)
            s->share[1] = fmin(s->share[1], from / (from - to));
    }
    return s->share[0] <= s->share[1];
}

/* A renderer with a guard band keeps the part of a line that is just out of view, and its side may then show. */
static bool find_segment_in(const gf_draw_context *context, size_t primitive, bool has_guard_band, segment *s)
{
    const gf_recorded_draw *recorded = context->draw->origin.recorded;
    const gf_recorded_vertex *first = recorded->vertices + primitive * recorded->primitive;
    *s = (segment){.from = first,
                   .to = first + recorded->primitive - 1,
                   .share = {0, 1},
                   .size = fmax(first->size, 1),
                   .is_tiny = first->size < 1};
    gf_vec4 a = s->from->clip, b = s->to->clip;
    double band = has_guard_band
                      ? 2 * (s->size + STRAY) / gf_max_int(gf_min_int(context->view.width, context->view.height), 1)
                      : 0;
    if (!gf_vec4_is_finite(a) || !gf_vec4_is_finite(b) || !clip_segment(s, recorded->primitive == GF_POINTS, band))
        return false;
    for (int end = 0; end < 2; end++) {
        double t = s->share[end];
        gf_corner corner = {.x = mix(a.x, b.x, t), .y = mix(a.y, b.y, t), .w = mix(a.w, b.w, t)};
        if (!(corner.w > 0))
            return false;
        gf_point scaled = gf_corner_pixels(&corner, context->view);
        s->place[end][0] = scaled.x / corner.w;
        s->place[end][1] = scaled.y / corner.w;
        s->w[end] = corner.w;
    }
    s->error = 2 * GF_POSITION_ERROR * gf_max_int(context->view.width, context->view.height) +
               1.0 / context->tolerance->subpixels;
    return true;
}

static bool find_segment(const gf_draw_context *context, size_t primitive, segment *s)
{
    return find_segment_in(context, primitive, false, s);
}

static gf_area area_of(const segment *s, gf_area within)
{
    double reach = s->size / 2 + STRAY + 0.5 + s->error;
    const double *a = s->place[0], *b = s->place[1];
    gf_narrow_to_centres((gf_interval){fmin(a[0], b[0]) - reach, fmax(a[0], b[0]) + reach}, &within.left,
                         &within.right);
    gf_narrow_to_centres((gf_interval){fmin(a[1], b[1]) - reach, fmax(a[1], b[1]) + reach}, &within.bottom,
                         &within.top);
    return within;
}

gf_area gf_primitive_area(const gf_draw_context *context, size_t primitive, gf_area within)
{
    segment s;
    if (gf_primitive_of(context->draw) == GF_FILL)
        return within;
    return find_segment_in(context, primitive, true, &s) ? area_of(&s, within) : (gf_area){0};
}

static gf_interval between(double a, double b, gf_interval t, double relative_error)
{
    double from = mix(a, b, t.low), to = mix(a, b, t.high), error = relative_error * fmax(fabs(a), fabs(b));
    return (gf_interval){fmin(from, to) - error, fmax(from, to) + error};
}

/* From a share of the way across the window to one of the whole line. */
static double share_at(const segment *s, double t)
{
    double weight = mix(s->w[1], s->w[0], t);
    return mix(s->share[0], s->share[1], weight > 0 ? t * s->w[0] / weight : t);
}

static double depth_at(const segment *s, double t)
{
    gf_vec4 a = s->from->clip, b = s->to->clip;
    return mix(mix(a.z, b.z, s->share[0]) / s->w[0], mix(a.z, b.z, s->share[1]) / s->w[1], t) / 2 + 0.5;
}

/* `along` is how far the fragment is from the first end to the second, in the window. */
static void shade(const segment *s, const gf_draw_context *context, gf_interval along, gf_fragment_range *fragment)
{
    gf_interval t = {share_at(s, along.low), share_at(s, along.high)};
    double error = context->tolerance->varying_error;
    gf_range color;
    for (int channel = 0; channel < 4; channel++) {
        float a = s->from->color[channel], b = s->to->color[channel];
        gf_interval level = between(255.0 * a, 255.0 * b, t, a == b ? 0 : error);
        color[GF_LOW + channel] = gf_level_below(level.low);
        color[GF_HIGH + channel] = gf_level_above(level.high);
    }
    gf_range texel = (gf_range){0} + 255;
    if (context->texels)
        texel = gf_fragment_sample(context, between(s->from->texcoord.x, s->to->texcoord.x, t, error),
                                   between(s->from->texcoord.y, s->to->texcoord.y, t, error), fragment);
    fragment->color = gf_range_tint(color, texel, context->tolerance);
    gf_interval depth =
        between(depth_at(s, along.low), depth_at(s, along.high), (gf_interval){0, 1}, 4 * GF_DEPTH_ERROR);
    fragment->depth = gf_fragment_depth(context, depth, 0, 0);
}

static bool is_in_view(gf_viewport view, int x, int y)
{
    return x >= view.x && x - view.x < view.width && y >= view.y && y - view.y < view.height;
}

static bool cover_point(const segment *s, const gf_draw_context *context, int x, int y, gf_fragment_range *fragment)
{
    double beyond = fmax(fabs(x + 0.5 - s->place[0][0]), fabs(y + 0.5 - s->place[0][1])) - s->size / 2;
    /* softpipe rounds a corner that is left of the target, or before its first row, the other way. A window's first row
     * is its top one. */
    double below_top = context->view.y + context->view.height - s->place[0][1];
    bool is_cut = s->may_be_clipped || fmin(fmin(s->place[0][0], s->place[0][1]), below_top) < s->size / 2;
    double error = s->error + (is_cut ? STRAY : s->size > 1 ? POINT_STRAY : SMALL_POINT_STRAY);
    if (beyond > error || (context->omitted == GF_POINTS && !is_cut && !s->is_tiny))
        return false;
    fragment->optional = beyond >= -error || s->may_be_clipped || s->is_tiny || !is_in_view(context->view, x, y);
    fragment->stroke = fragment->optional ? GF_STROKE_REACHED : 0;
    shade(s, context, (gf_interval){0, 0}, fragment);
    return true;
}

/* A line, measured along the axis that it mostly follows and across that. */
typedef struct course {
    int major, minor;
    double length, rise, per_length;
    double reach; /* of its pixels, from its middle or past its ends */
    double slant; /* a line may be a rectangle, each half of which is so much thicker along an axis */
} course;

static course course_of(const segment *s)
{
    const double *a = s->place[0], *b = s->place[1];
    course c = {.major = fabs(b[0] - a[0]) < fabs(b[1] - a[1]), .reach = STRAY + s->size / 2 + s->error};
    c.minor = !c.major;
    c.length = fabs(b[c.major] - a[c.major]);
    c.rise = fabs(b[c.minor] - a[c.minor]);
    c.per_length = 1 / fmax(c.length, s->error);
    c.slant = (sqrt(c.length * c.length + c.rise * c.rise) * c.per_length - 1) * s->size / 2;
    return c;
}

static double distance_along(const segment *s, const course *c, int pixel)
{
    double from = s->place[0][c->major];
    return s->place[1][c->major] > from ? pixel + 0.5 - from : from - (pixel + 0.5);
}

static double middle_at(const segment *s, const course *c, double along)
{
    return mix(s->place[0][c->minor], s->place[1][c->minor], along * c->per_length);
}

/* Whether strokes.c could not tell if this part of a line is there. One along the view's edge need not be. */
static bool is_unchecked(const segment *s, const course *c, const gf_draw_context *context, double along)
{
    gf_viewport view = context->view;
    double place = middle_at(s, c, along) - (c->minor ? view.y : view.x), size = c->minor ? view.height : view.width;
    return (!context->is_followed || c->length < 2 * END_LENGTH + 2) && fmin(place, size - place) >= 0.25;
}

/* SwiftShader rounds a line's two sides apart, so one that slants may slip between two centres. A level or a diagonal
 * one would do so all along, and gets no such excuse. */
static bool is_on_middle(const segment *s, const course *c, double across)
{
    bool may_slip = c->rise > s->error && c->length - c->rise > s->error;
    return across <= 0.5 - (may_slip ? s->error : 0);
}

static bool cover_line(const segment *s, const gf_draw_context *context, int x, int y, gf_fragment_range *fragment)
{
    const course c = course_of(s);
    double along = distance_along(s, &c, c.major ? y : x);
    double across = fabs((c.major ? x : y) + 0.5 - middle_at(s, &c, along));
    if (along < -c.reach || along > c.length + c.reach || (c.length > 1 && across > c.reach + c.slant))
        return false;
    if (context->omitted == GF_LINES && is_unchecked(s, &c, context, along))
        return false;
    fragment->optional = true;
    fragment->stroke = GF_STROKE_REACHED;
    if (is_on_middle(s, &c, across) && along > END_LENGTH && along < c.length - END_LENGTH &&
        is_in_view(context->view, x, y))
        fragment->stroke |= c.major ? GF_STROKE_DUE_IN_ROW : GF_STROKE_DUE_IN_COLUMN;
    shade(s, context, (gf_interval){(along - c.reach) * c.per_length, (along + c.reach) * c.per_length}, fragment);
    return true;
}

static bool cover_from_guard_band(const segment *guarded, const gf_draw_context *context, int x, int y,
                                  gf_fragment_range *fragment)
{
    if (!is_in_view(context->view, x, y) || !cover_line(guarded, context, x, y, fragment))
        return false;
    fragment->stroke = GF_STROKE_REACHED;
    return true;
}

/* Its width; or, if it slants, as many as a rectangle covers there. */
static int most_across(const segment *s, const course *c, double middle)
{
    double half = s->size / 2 + c->slant + 2 * s->error;
    int covered = c->rise > s->error ? (int)(floor(middle + half - 0.5) - ceil(middle - half - 0.5)) + 1 : 0;
    bool may_follow_other_axis = c->length - c->rise <= 4 * s->error;
    return gf_max_int((int)ceil(s->size) + may_follow_other_axis, covered);
}

void gf_line_visit_sections(const gf_draw_context *context, size_t line, gf_section_callback *visit, void *visitor)
{
    segment s;
    if (!find_segment(context, line, &s))
        return;
    const course c = course_of(&s);
    const gf_area area = area_of(&s, context->scissor);
    for (int i = c.major ? area.bottom : area.left; i < (c.major ? area.top : area.right); i++) {
        double along = distance_along(&s, &c, i), middle = middle_at(&s, &c, along);
        if (along <= END_LENGTH || along >= c.length - END_LENGTH)
            continue;
        gf_interval band = {middle - c.reach - c.slant, middle + c.reach + c.slant};
        gf_area section =
            c.major ? (gf_area){area.left, i, area.right, i + 1} : (gf_area){i, area.bottom, i + 1, area.top};
        gf_narrow_to_centres(band, c.major ? &section.left : &section.bottom, c.major ? &section.right : &section.top);
        visit(visitor, section, most_across(&s, &c, middle));
    }
}

/* A longer line must be whole, which says more. */
static bool is_short_but_due(const segment *s)
{
    const course c = course_of(s);
    int halfway = (int)floor(mix(s->place[0][c.major], s->place[1][c.major], 0.5));
    double middle = middle_at(s, &c, distance_along(s, &c, halfway));
    return c.length >= SHORTEST_DUE - s->error && c.length < 2 * END_LENGTH + 2 &&
           is_on_middle(s, &c, fabs(floor(middle) + 0.5 - middle));
}

static bool holds(gf_area area, int x, int y)
{
    return x >= area.left && x < area.right && y >= area.bottom && y < area.top;
}

static bool find_small_stroke(const gf_draw_context *context, size_t primitive, segment *s)
{
    return find_segment(context, primitive, s) && !s->may_be_clipped &&
           (gf_primitive_of(context->draw) == GF_LINES ? is_short_but_due(s) : !s->is_tiny && s->size < LARGE_POINT);
}

gf_area gf_small_stroke_area(const gf_draw_context *context, size_t primitive)
{
    segment s;
    return find_small_stroke(context, primitive, &s) ? area_of(&s, context->scissor) : (gf_area){0};
}

bool gf_small_stroke_is_missing(const gf_draw_context *context, size_t primitive, gf_missed_callback *is_missed,
                                void *visitor)
{
    const bool is_line = gf_primitive_of(context->draw) == GF_LINES;
    segment s;
    if (!find_small_stroke(context, primitive, &s))
        return false;
    /* It may be where it does not show, so one pixel past the box is looked at too. */
    const gf_area box = context->scissor;
    const gf_area area = area_of(&s, (gf_area){box.left - 1, box.bottom - 1, box.right + 1, box.top + 1});
    bool reaches_any = false;
    for (int y = area.bottom; y < area.top; y++)
        for (int x = area.left; x < area.right; x++) {
            gf_fragment_range fragment = {0};
            if (!(is_line ? cover_line : cover_point)(&s, context, x, y, &fragment))
                continue;
            if (!fragment.optional || !holds(box, x, y) || !is_in_view(context->view, x, y) ||
                !is_missed(visitor, x, y))
                return false;
            reaches_any = true;
        }
    return reaches_any;
}

void gf_strip_draw_primitive(const gf_strip *strip, const gf_draw_context *context, size_t primitive)
{
    const gf_recorded_draw *recorded = context->draw->origin.recorded;
    gf_area area = gf_area_overlap(strip->area, context->scissor);
    gf_fragment_range plain = {.rounding = context->tolerance->blend, .faces = GF_FACE_FRONT};
    segment s = {0}, guarded = {0};
    bool is_seen = false, is_cut = false;
    if (recorded->primitive == GF_FILL) {
        plain.color = gf_range_unpack(recorded->fill_color);
        plain.depth = gf_fragment_depth(context, (gf_interval){recorded->fill_depth, recorded->fill_depth}, 0, 0);
    } else {
        is_seen = find_segment(context, primitive, &s);
        is_cut = recorded->primitive == GF_LINES && (!is_seen || s.share[0] > 0 || s.share[1] < 1);
        area = find_segment_in(context, primitive, true, &guarded) ? area_of(&guarded, area) : (gf_area){0};
    }
    for (int y = area.bottom; y < area.top; y++)
        for (int x = area.left; (x = gf_mask_next(strip->wanted, x, y, area.right)) < area.right; x++) {
            gf_fragment_range fragment = plain;
            if (recorded->primitive == GF_FILL ||
                (is_seen &&
                 (recorded->primitive == GF_LINES ? cover_line : cover_point)(&s, context, x, y, &fragment)) ||
                (is_cut && cover_from_guard_band(&guarded, context, x, y, &fragment)))
                gf_fragment_finish(strip, context, x, y, &fragment);
        }
}
