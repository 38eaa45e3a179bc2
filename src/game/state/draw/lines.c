/* Points and lines become quadrilaterals in the window, whose pixels are those that GL's rules give them. */
#include "game/state/draw/draw.h"

#include <math.h>

enum { MOST_FLOATS = 4 + GF_MAX_VARYINGS, WIDEST = 255, COVERAGE_FLOATS = 4 };

static bool points_are_sprites(const gf_context *context)
{
    return context->is_es || context->is_core || gf_is_enabled(context, GF_CAP_POINT_SPRITE);
}

gf_status gf_choose_antialiasing(gf_machine *machine, size_t corners, gf_error *error)
{
    const gf_context *context = machine->context;
    gf_draw_scratch *scratch = machine->scratch;
    scratch->antialiasing = GF_ANTIALIASING_NONE;
    if (corners == 1 && gf_is_enabled(context, GF_CAP_POINT_SMOOTH) && !points_are_sprites(context))
        scratch->antialiasing = GF_ANTIALIASING_POINT;
    if (corners == 2 && gf_is_enabled(context, GF_CAP_LINE_SMOOTH))
        scratch->antialiasing = GF_ANTIALIASING_LINE;
    if (!scratch->antialiasing)
        return GF_OK;
    const char *name = corners == 1 ? "GL_POINT_SMOOTH" : "GL_LINE_SMOOTH";
    /* The verifier cannot tell how far a device would spread it. */
    if (machine->history)
        return gf_refuse(machine, error, "verifying %s", name);
    if (scratch->program->executable.program->varying_count > GF_MAX_VARYINGS - COVERAGE_FLOATS)
        return gf_refuse(machine, error, "%s with so many varyings", name);
    return GF_OK;
}

/* Once the quadrilaterals are made, their coverage floats count as varyings. They have perspective, as on llvmpipe. */
static void add_coverage_varyings(gf_draw_scratch *scratch, gf_draw_call *draw)
{
    if (!scratch->antialiasing)
        return;
    memmove(scratch->interpolations, draw->interpolations, draw->varying_count * sizeof *draw->interpolations);
    for (int i = 0; i < COVERAGE_FLOATS; i++)
        scratch->interpolations[draw->varying_count++] = GF_SMOOTH;
    draw->interpolations = scratch->interpolations;
}

/* Replaces a clip position by the window's x, y and depth, and 1/w. */
static void project(const gf_draw_call *draw, float *vertex)
{
    float inverse = 1 / vertex[3], half_width = (float)draw->viewport.width / 2;
    float half_height = (float)draw->viewport.height / 2, half_depth = (draw->depth_far - draw->depth_near) / 2;
    vertex[0] = vertex[0] * inverse * half_width + ((float)draw->viewport.x + half_width);
    vertex[1] = vertex[1] * inverse * half_height + ((float)draw->viewport.y + half_height);
    vertex[2] = vertex[2] * inverse * half_depth + (draw->depth_near + half_depth);
    vertex[3] = inverse;
}

/* Makes room for a quadrilateral for each primitive. The corners go round each one. */
static gf_status begin(gf_machine *machine, gf_draw_call *draw, size_t count, gf_error *error)
{
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    gf_draw_scratch *scratch = machine->scratch;
    gf_numbers *indices = &scratch->quad_corners;
    draw->stride =
        4 + draw->varying_count + (scratch->antialiasing ? COVERAGE_FLOATS : 0) + (draw->has_point_coord ? 2 : 0);
    GF_TRY(gf_reserve_floats(machine, &scratch->expanded, count * 4 * draw->stride, error));
    if (!GF_RESERVE(indices->items, indices->capacity, count * 6))
        return gf_fail_memory(error);
    for (; indices->count < count * 6; indices->count++)
        indices->items[indices->count] = (uint32_t)(indices->count / 6 * 4) + corners[indices->count % 6];
    draw->is_in_window_space = true;
    draw->vertices = scratch->expanded.items;
    draw->indices = indices->items;
    draw->vertex_count = draw->triangle_count = 0;
    return GF_OK;
}

static float *add_quad(gf_machine *machine, gf_draw_call *draw)
{
    draw->vertex_count += 4;
    draw->triangle_count += 2;
    return machine->scratch->expanded.items + (draw->vertex_count - 4) * draw->stride;
}

/* How far inside one of the view's six planes a vertex is. */
static float distance_inside(const float *vertex, int plane)
{
    return vertex[3] + (plane % 2 ? -vertex[plane / 2] : vertex[plane / 2]);
}

float gf_point_size(const gf_machine *machine, const gf_draw_call *draw, const float *vertex)
{
    const gf_context *context = machine->context;
    bool has_own_size = gf_shader_describe(machine->scratch->program->executable.program->vertex)->writes_point_size &&
                        (context->is_es || gf_is_enabled(context, GF_CAP_PROGRAM_POINT_SIZE));
    float size = has_own_size ? vertex[4 + draw->varying_count] : context->point_size;
    /* Fixed function's shader gives a factor. */
    if (!context->program && context->attenuates_points)
        size = context->point_size * vertex[4 + draw->varying_count];
    return gf_clamp_float(gf_clamp_float(size, context->least_point_size, context->most_point_size), 0, WIDEST);
}

float gf_line_width(const gf_context *context)
{
    return gf_clamp_float(floorf(context->line_width + 0.5f), 1, WIDEST);
}

gf_status gf_expand_points(gf_machine *machine, gf_draw_call *draw, gf_error *error)
{
    const gf_context *context = machine->context;
    gf_draw_scratch *scratch = machine->scratch;
    bool is_snapped = !points_are_sprites(context) && !scratch->antialiasing;
    size_t floats = 4 + draw->varying_count;
    draw->has_point_coord = true;
    GF_TRY(begin(machine, draw, scratch->corner_count, error));
    for (size_t i = 0; i < scratch->corner_count; i++) {
        const float *vertex = gf_vertex_at(scratch, i);
        bool is_inside = vertex[3] > 0;
        for (int plane = context->is_es ? 4 : 0; plane < 6; plane++)
            is_inside &= distance_inside(vertex, plane) >= 0;
        if (!is_inside)
            continue;
        float size = gf_clamp_float(gf_point_size(machine, draw, vertex), 1, WIDEST);
        float centre[4] = {vertex[0], vertex[1], vertex[2], vertex[3]};
        project(draw, centre);
        size = is_snapped ? floorf(size + 0.5f) : size;
        for (int c = 0; c < 2 && is_snapped; c++)
            centre[c] = (int)size % 2 ? floorf(centre[c]) + 0.5f : floorf(centre[c] + 0.5f);
        float *out = add_quad(machine, draw), reach = (scratch->antialiasing ? size + 1 : size) / 2;
        for (int corner = 0; corner < 4; corner++, out += draw->stride) {
            bool is_right = corner == 1 || corner == 2, is_top = corner >= 2;
            memcpy(out, vertex, floats * sizeof *out);
            memcpy(out, centre, sizeof centre);
            const float offset[COVERAGE_FLOATS] = {is_right ? reach : -reach, is_top ? reach : -reach, reach, reach};
            out[0] += offset[0];
            out[1] += offset[1];
            if (scratch->antialiasing)
                memcpy(out + floats, offset, sizeof offset);
            out[draw->stride - 2] = is_right ? 1.0f : 0.0f;
            out[draw->stride - 1] = is_top == context->sprites_go_up ? 1.0f : 0.0f;
        }
    }
    add_coverage_varyings(scratch, draw);
    return GF_OK;
}

static float mix(float a, float b, float t)
{
    return a + (b - a) * t;
}

/* `t` places the position and the varyings without perspective, and `perspective_t` the others. */
static void mix_vertex(const gf_draw_call *draw, const float *a, const float *b, float t, float perspective_t,
                       float *out)
{
    for (size_t i = 0; i < 4 + draw->varying_count; i++) {
        gf_interpolation how = i < 4 ? GF_NOPERSPECTIVE : draw->interpolations[i - 4];
        if (how == GF_FLAT)
            memcpy(&out[i], &b[i], sizeof *out);
        else
            out[i] = mix(a[i], b[i], how == GF_SMOOTH ? perspective_t : t);
    }
}

static bool clip_line(const gf_draw_call *draw, const float *a, const float *b, float ends[2][MOST_FLOATS])
{
    float t[2] = {0, 1};
    for (int plane = 0; plane < 6; plane++) {
        float from = distance_inside(a, plane), to = distance_inside(b, plane);
        if (!(from >= 0) && !(to >= 0))
            return false;
        if (from < 0)
            t[0] = gf_max_float(t[0], from / (from - to));
        if (to < 0)
            t[1] = gf_min_float(t[1], from / (from - to));
    }
    for (int i = 0; i < 2; i++) {
        if (t[i] == (float)i)
            memcpy(ends[i], i ? b : a, (4 + draw->varying_count) * sizeof(float));
        else
            mix_vertex(draw, a, b, t[i], t[i], ends[i]);
        if (!(ends[i][3] > 0))
            return false;
        project(draw, ends[i]);
    }
    return t[0] < t[1] && gf_all_finite(ends[0], 4) && gf_all_finite(ends[1], 4);
}

/* A line has a pixel if it leaves the diamond inside that pixel. So along its longer axis it begins and ends at an edge
 * between pixels: the one behind the end's pixel, unless the end is past that pixel's diamond. */
static float edge_at(const float *end, int major, bool rises)
{
    float along = end[major] - floorf(end[major]) - 0.5f, across = end[!major] - floorf(end[!major]) - 0.5f;
    bool is_past = fabsf(along) + fabsf(across) >= 0.5f && (rises ? along > 0 : along < 0);
    return floorf(end[major]) + (is_past == rises ? 1.0f : 0.0f);
}

static void add_line(gf_machine *machine, gf_draw_call *draw, const float *a, const float *b, float width)
{
    float delta[2] = {b[0] - a[0], b[1] - a[1]}, length_squared = delta[0] * delta[0] + delta[1] * delta[1];
    int major = fabsf(delta[0]) < fabsf(delta[1]);
    bool rises = delta[major] > 0;
    float edges[2] = {edge_at(a, major, rises), edge_at(b, major, rises)};
    if (length_squared == 0 || (rises ? edges[1] <= edges[0] : edges[1] >= edges[0]))
        return;
    float *out = add_quad(machine, draw);
    for (int corner = 0; corner < 4; corner++, out += draw->stride) {
        float at[2];
        at[major] = edges[corner == 1 || corner == 2];
        at[!major] =
            a[!major] + (at[major] - a[major]) * delta[!major] / delta[major] + (corner < 2 ? -width : width) / 2;
        float t = ((at[0] - a[0]) * delta[0] + (at[1] - a[1]) * delta[1]) / length_squared;
        mix_vertex(draw, a, b, t, t * b[3] / mix(a[3], b[3], t), out);
        memcpy(out, at, sizeof at);
    }
}

/* The line's own rectangle, with half a pixel more on each side, over which it fades. One that is shorter than a pixel
 * is only as bright as it is long. */
static void add_smooth_line(gf_machine *machine, gf_draw_call *draw, const float *a, const float *b, float width)
{
    float dx = b[0] - a[0], dy = b[1] - a[1], length = sqrtf(dx * dx + dy * dy);
    if (length == 0)
        return;
    float half_width = (width + 1) / 2, half_length = gf_min_float(length, (length + 1) / 2);
    /* With perspective the diagonal shows, so it is llvmpipe's, whose windows are upside down. */
    float first_side = machine->context->draw_framebuffer ? -half_width : half_width;
    float *out = add_quad(machine, draw);
    for (int corner = 0; corner < 4; corner++, out += draw->stride) {
        bool is_end = corner == 1 || corner == 2;
        float across = corner < 2 ? first_side : -first_side, along = is_end ? 0.5f : -0.5f;
        mix_vertex(draw, is_end ? b : a, b, 0, 0, out);
        out[0] += (along * dx - across * dy) / length;
        out[1] += (along * dy + across * dx) / length;
        const float coverage[COVERAGE_FLOATS] = {across, 2 * along * half_length, half_width, half_length};
        memcpy(out + 4 + draw->varying_count, coverage, sizeof coverage);
    }
}

static void add_any_line(gf_machine *machine, gf_draw_call *draw, const float *a, const float *b)
{
    float ends[2][MOST_FLOATS];
    if (!clip_line(draw, a, b, ends))
        return;
    if (machine->scratch->antialiasing)
        add_smooth_line(machine, draw, ends[0], ends[1], gf_clamp_float(machine->context->line_width, 1, WIDEST));
    else
        add_line(machine, draw, ends[0], ends[1], gf_line_width(machine->context));
}

gf_status gf_expand_lines(gf_machine *machine, gf_draw_call *draw, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    GF_TRY(begin(machine, draw, scratch->corner_count / 2, error));
    for (size_t i = 0; i + 1 < scratch->corner_count; i += 2)
        add_any_line(machine, draw, gf_vertex_at(scratch, i), gf_vertex_at(scratch, i + 1));
    add_coverage_varyings(scratch, draw);
    return GF_OK;
}

gf_status gf_expand_outlines(gf_machine *machine, uint32_t mode, gf_draw_call *draw, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    GF_TRY(begin(machine, draw, scratch->corner_count, error));
    for (size_t first = 0; first < scratch->corner_count; first += 3) {
        unsigned edges = gf_outline_of(machine, mode, draw, first / 3);
        const float *provoking = gf_vertex_at(scratch, first + 2);
        for (size_t i = 2; i < 5; i++) {
            if (!(edges >> i % 3 & 1))
                continue;
            float end[MOST_FLOATS];
            memcpy(end, gf_vertex_at(scratch, first + (i + 1) % 3), (4 + draw->varying_count) * sizeof *end);
            for (size_t slot = 0; slot < draw->varying_count; slot++)
                if (draw->interpolations[slot] == GF_FLAT)
                    memcpy(&end[4 + slot], &provoking[4 + slot], sizeof *end);
            add_any_line(machine, draw, gf_vertex_at(scratch, first + i % 3), end);
        }
    }
    add_coverage_varyings(scratch, draw);
    return GF_OK;
}
