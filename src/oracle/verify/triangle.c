/* The triangle stays homogeneous and is never cut. With each corner as (x·w, y·w, w) in pixels, the cross product of
 * two is a linear function of the pixel: zero along their edge, and in proportion to the third corner's perspective
 * weight. */
#include "oracle/verify/triangle.h"

#include "oracle/verify/seams.h"
#include "oracle/verify/slivers.h"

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
    uint32_t inside; /* the name of its inner side */
    double seam;     /* within this, neighbours may disagree on the side */
} edge;

typedef struct triangle_setup {
    gf_outline outline;
    edge edges[3];
    gf_slivers slivers;
    linear weight; /* the sum of the corners' */
    double greatest_weight;
    varying varyings[VARYINGS];
    bool shaded; /* its corners' colours differ */
    bool white;  /* else, if not: */
    gf_range color;
    linear depth;
    double depth_doubt;
    uint32_t plane;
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
static uint32_t name_side(const gf_draw_setting *setting, const gf_corner *from, const gf_corner *to, bool left)
{
    uint64_t a = mix(mix(mix(mix(1, from->x), from->y), from->z), from->w);
    uint64_t b = mix(mix(mix(mix(1, to->x), to->y), to->z), to->w);
    return (uint32_t)mix(a + b, (double)setting->number) << 2 | 2 | (left == (a < b));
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

static void set_edges(triangle_setup *t, const gf_draw_setting *setting, const linear weights[3], bool anticlockwise)
{
    const gf_corner *c = t->outline.corners;
    /* A renderer that walks edges in floats, as softpipe does, starts both neighbours alike only from a level side.
     * And clipping may tilt an edge that was level. */
    bool has_level_side = weights[0].dx == 0 || weights[1].dx == 0 || weights[2].dx == 0;
    for (int i = 0; i < 3; i++) {
        double length = slope(&weights[i]);
        bool walked_alike = !t->outline.clipped && (has_level_side || weights[i].dy == 0);
        t->edges[i] = (edge){.distance = length > 0 ? scaled(weights[i], 1 / length) : (linear){0, 0, 0},
                             .inside = name_side(setting, &c[(i + 1) % 3], &c[(i + 2) % 3], anticlockwise),
                             .seam = walked_alike ? -1 : t->outline.float_doubt};
    }
}

static inline uint16_t level_below(double value)
{
    return (uint16_t)gf_smaller(gf_larger(value + 0.001, 0), 255);
}

static inline uint16_t level_above(double value)
{
    return (uint16_t)(255 - level_below(255 - value));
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
                                   gf_larger(fabs(v[0]), gf_larger(fabs(v[1]), fabs(v[2])))};
        if (k >= RED) {
            t->shaded |= v[1] != v[0] || v[2] != v[0];
            t->color[GF_LOW + k - RED] = level_below(v[0]);
            t->color[GF_HIGH + k - RED] = level_above(v[0]);
        }
    }
    t->white = gf_range_equal(t->color, (gf_range){0} + 255);
}

static void set_depth(triangle_setup *t, const gf_draw_setting *setting, const linear weights[3], double determinant)
{
    const gf_corner *c = t->outline.corners;
    bool level = c[0].z == c[1].z && c[0].z == c[2].z && c[0].w == c[1].w && c[0].w == c[2].w;
    t->plane = level && !setting->draw->origin.skin.influences ? (uint32_t)mix(mix(1, c[0].z), c[0].w) | 1 : 0;
    if (level)
        t->depth = (linear){0, 0, (c[0].z + c[0].w) / (2 * c[0].w)};
    else
        t->depth = scaled(combine(weights, c[0].z + c[0].w, c[1].z + c[1].w, c[2].z + c[2].w), 0.5 / fabs(determinant));
    t->depth_doubt = t->outline.doubt * slope(&t->depth) + t->outline.depth_doubt;
    if (!isfinite(t->depth_doubt)) {
        t->depth = (linear){0, 0, 0.5};
        t->depth_doubt = 1;
    }
}

static bool set_up(triangle_setup *t, const gf_strip *strip, const gf_draw_setting *setting, size_t triangle)
{
    const gf_draw_desc *draw = &setting->draw->desc;
    linear weights[3];
    if (!gf_outline_find(setting->draw, triangle, setting->view, strip->area, setting->law, &t->outline))
        return false;
    double determinant = find_weights(&t->outline, setting->view, weights);
    if (!t->outline.sliver && draw->cull == (determinant < 0 ? GF_CULL_BACK : GF_CULL_FRONT))
        return false;
    set_edges(t, setting, weights, determinant >= 0);
    gf_slivers_find(&t->outline, setting->view, &t->slivers);
    t->greatest_weight = fabs(determinant) / t->outline.least_w;
    set_varyings(t, draw, weights);
    set_depth(t, setting, weights, determinant);
    return true;
}

/* Returns false if the centre is surely outside. */
static inline bool cover(const triangle_setup *t, gf_viewport view, double x, double y, gf_fragment *fragment)
{
    double doubt = t->outline.doubt;
    for (int i = 0; i < 3; i++) {
        double distance = value_at(&t->edges[i].distance, x, y);
        if (distance > doubt)
            continue;
        if (distance < -doubt)
            return false;
        fragment->optional |= fragment->side || fabs(distance) <= t->edges[i].seam;
        fragment->side = t->edges[i].inside;
    }
    /* Clipping makes edges too, along the viewport's sides, which are half a pixel from the nearest centres. */
    if (doubt >= 0.5)
        fragment->optional |= gf_smaller(gf_smaller(x - view.x, view.x + view.width - x),
                                         gf_smaller(y - view.y, view.y + view.height - y)) <= doubt;
    if (fragment->optional)
        fragment->side = 0;
    return true;
}

static inline int32_t depth_units(double depth)
{
    return (int32_t)(gf_smaller(gf_larger(depth, 0), 1) * GF_FAR_DEPTH);
}

/* Returns false if the near or the far plane surely cuts the fragment off. */
static inline bool find_depth(const triangle_setup *t, const gf_law *law, double x, double y, gf_fragment *fragment)
{
    double doubt = t->depth_doubt + gf_slivers_error(&t->slivers, x, y) * t->outline.depth_span;
    double depth = value_at(&t->depth, x, y), low = depth - doubt, high = depth + doubt;
    if (t->outline.meets_near_or_far) {
        if (high < 0 || low > 1)
            return false;
        fragment->optional |= low < 0 || high > 1;
    }
    fragment->depth =
        (gf_depth_range){depth_units(low - law->depth_step), depth_units(high + law->depth_step), t->plane};
    return true;
}

/* A pixel's centre, with what all varyings share there. */
typedef struct place {
    double x, y;
    double per_weight;
    double reach;    /* turns a varying's slope into how far it may be off */
    double rounding; /* likewise, its largest value */
} place;

static inline place find_place(const triangle_setup *t, const gf_law *law, double x, double y)
{
    double weight = value_at(&t->weight, x, y), least_weight = weight - t->outline.doubt * slope(&t->weight);
    if (!(least_weight > 0))
        return (place){x, y, 0, 1e300, 1e30}; /* edge on, or at the horizon: it may take any value */
    double per_least = 1 / least_weight;
    double weight_error =
        t->outline.float_doubt * slope(&t->weight) + gf_slivers_error(&t->slivers, x, y) * t->greatest_weight;
    return (place){x, y, 1 / weight, t->outline.doubt * per_least, law->varying_error + weight_error * per_least};
}

static inline gf_interval interpolate(const triangle_setup *t, int which, const place *at)
{
    const varying *v = &t->varyings[which];
    double change = value_at(&v->change, at->x, at->y) * at->per_weight;
    double steepness = fabs(v->change.dx - change * t->weight.dx) + fabs(v->change.dy - change * t->weight.dy);
    double doubt = steepness * at->reach + v->largest * at->rounding;
    return (gf_interval){v->first + change - doubt, v->first + change + doubt};
}

static gf_range shade_with_vertex_colors(const triangle_setup *t, const place *at, gf_range texel)
{
    gf_range color = {0}, overshoot = {0};
    for (int channel = 0; channel < 4; channel++) {
        gf_interval level = interpolate(t, RED + channel, at);
        color[GF_LOW + channel] = level_below(level.low);
        color[GF_HIGH + channel] = level_above(level.high);
        /* Just outside a thin triangle a colour passes 1, and GL clamps only the product. */
        overshoot[GF_HIGH + channel] = level_below(level.high - 254.5);
    }
    return gf_range_add(gf_range_multiply(color, texel), overshoot);
}

static inline gf_range shade(const triangle_setup *t, const gf_draw_setting *setting, double x, double y)
{
    if (!setting->texels && !t->shaded)
        return t->color;
    place at = find_place(t, setting->law, x, y);
    gf_range texel = (gf_range){0} + 255;
    if (setting->texels)
        texel = gf_sample(setting->texels, &setting->draw->desc, interpolate(t, U, &at), interpolate(t, V, &at));
    if (t->shaded)
        return shade_with_vertex_colors(t, &at, texel);
    return t->white ? texel : gf_range_multiply(t->color, texel);
}

static void draw_row(const triangle_setup *t, const gf_strip *strip, const gf_draw_setting *setting, int row)
{
    const gf_draw_desc *draw = &setting->draw->desc;
    int first = t->outline.area.left, past = t->outline.area.right;
    double y = row + 0.5;
    for (int i = 0; i < 3; i++) {
        const linear *distance = &t->edges[i].distance;
        if (distance->dx == 0)
            continue;
        double limit = (-t->outline.doubt - value_at(distance, 0, y)) / distance->dx;
        gf_narrow_to_centres(distance->dx > 0 ? (gf_interval){limit, INFINITY} : (gf_interval){-INFINITY, limit},
                             &first, &past);
    }
    bool needs_depth = setting->depth_test != GF_DEPTH_OFF || t->outline.meets_near_or_far;
    for (int column = first; column < past; column++) {
        double x = column + 0.5;
        gf_fragment fragment = {.optional = t->outline.sliver};
        if (!cover(t, setting->view, x, y, &fragment) || (needs_depth && !find_depth(t, setting->law, x, y, &fragment)))
            continue;
        fragment.color = shade(t, setting, x, y);
        if (fragment.color[GF_HIGH + GF_ALPHA] < draw->alpha_cutoff)
            continue;
        fragment.optional |= fragment.color[GF_LOW + GF_ALPHA] < draw->alpha_cutoff;
        gf_pixel_draw(&strip->pixels, gf_strip_at(strip, column, row), &fragment, draw, setting->depth_test);
    }
}

void gf_strip_draw_triangle(const gf_strip *strip, const gf_draw_setting *setting, size_t triangle)
{
    triangle_setup t;
    if (!set_up(&t, strip, setting, triangle))
        return;
    for (int row = t.outline.area.bottom; row < t.outline.area.top; row++)
        draw_row(&t, strip, setting, row);
    if (t.outline.clipped)
        gf_strip_open_seams(strip, &t.outline, setting->view);
}
