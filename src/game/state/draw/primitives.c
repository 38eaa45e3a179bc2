/* From a draw's indices and mode to the vertices that it needs, and to separate points, lines or triangles. */
#include "game/state/draw/draw.h"

#include <math.h>

size_t gf_corners_of_mode(uint32_t mode)
{
    return mode == GL_POINTS ? 1 : mode <= GL_LINE_STRIP ? 2 : mode <= GL_POLYGON ? 3 : 0;
}

bool gf_has_flat_varyings(const gf_machine *machine)
{
    const gf_executable *executable = &machine->scratch->program->executable;
    for (size_t i = 0; i < executable->program->varying_count; i++)
        if (executable->interpolations[machine->context->is_flat][i] == GF_FLAT)
            return true;
    return false;
}

static void widen_indices(const gf_draw_request *request, uint32_t *out)
{
    size_t count = (size_t)request->count, present = gf_min_size(count, request->indices_present);
    for (size_t i = 0; request->index_size == 1 && i < present; i++)
        out[i] = request->indices[i];
    for (size_t i = 0; request->index_size == 2 && i < present; i++) {
        uint16_t index;
        memcpy(&index, request->indices + i * 2, 2);
        out[i] = index;
    }
    if (request->index_size == 4)
        memcpy(out, request->indices, present * 4);
    memset(out + present, 0, (count - present) * 4);
}

/* Shades the whole range of the indices once, unless they use only a little of it. */
static gf_status choose_vertices(gf_machine *machine, const gf_draw_request *request, bool *restarts, gf_error *error)
{
    const gf_context *context = machine->context;
    gf_draw_scratch *scratch = machine->scratch;
    size_t count = (size_t)request->count;
    if (!GF_RESERVE(scratch->order.items, scratch->order.capacity, count))
        return gf_fail_memory(error);
    uint32_t *order = scratch->order.items, low = UINT32_MAX, high = 0;
    scratch->order.count = count;
    widen_indices(request, order);
    bool is_fixed = gf_is_enabled(context, GF_CAP_FIXED_RESTART);
    uint32_t restart = is_fixed ? UINT32_MAX >> (32 - 8 * request->index_size) : context->restart_index;
    *restarts = is_fixed || gf_is_enabled(context, GF_CAP_RESTART);
    for (size_t i = 0; i < count; i++) {
        if (*restarts && order[i] == restart)
            continue;
        low = order[i] < low ? order[i] : low;
        high = order[i] > high ? order[i] : high;
    }
    if (!*restarts && high - low < count + GF_SHADER_LANES) {
        for (size_t i = 0; i < count; i++)
            order[i] -= low;
        scratch->first_source += low;
        scratch->vertex_count = (size_t)(high - low) + 1;
        return GF_OK;
    }
    if (!GF_RESERVE(scratch->sources.items, scratch->sources.capacity, count))
        return gf_fail_memory(error);
    scratch->sources.count = count;
    for (size_t i = 0; i < count; i++) {
        scratch->sources.items[i] = order[i] + scratch->first_source;
        order[i] = *restarts && order[i] == restart ? GF_RESTART : (uint32_t)i;
    }
    return GF_OK;
}

/* How a mode takes its vertices: a group needs `span` of them, and the next begins `step` later. A corner is an offset
 * into the group, or FIRST for the very first vertex. */
enum { FIRST = -1, PLAIN_QUADS = GL_POLYGON + 1 };
static const struct pattern {
    uint32_t span, step, corner_count;
    int corners[6];
} patterns[] = {
    [GL_POINTS] = {1, 1, 1, {0}},
    [GL_LINES] = {2, 2, 2, {0, 1}},
    [GL_LINE_LOOP] = {2, 1, 2, {0, 1}},
    [GL_LINE_STRIP] = {2, 1, 2, {0, 1}},
    [GL_TRIANGLES] = {3, 3, 3, {0, 1, 2}},
    [GL_TRIANGLE_STRIP] = {3, 1, 3, {0, 1, 2}},
    [GL_TRIANGLE_FAN] = {3, 1, 3, {FIRST, 1, 2}},
    [GL_QUADS] = {4, 4, 6, {0, 1, 3, 1, 2, 3}},
    [GL_QUAD_STRIP] = {4, 2, 6, {0, 1, 3, 2, 0, 3}},
    [GL_POLYGON] = {3, 1, 3, {1, 2, FIRST}},
    [PLAIN_QUADS] = {4, 4, 6, {0, 1, 2, 0, 2, 3}},
};

/* Adds the corners of the primitives from `start` to below `end`, as places in the draw's order. */
static uint32_t *add_run(uint32_t mode, uint32_t start, uint32_t end, uint32_t *out)
{
    const struct pattern *pattern = &patterns[mode];
    for (uint32_t at = start; at + pattern->span <= end; at += pattern->step, out += pattern->corner_count) {
        for (uint32_t i = 0; i < pattern->corner_count; i++)
            out[i] = pattern->corners[i] == FIRST ? start : at + (uint32_t)pattern->corners[i];
        /* Every other triangle of a strip would face the other way. */
        if (mode == GL_TRIANGLE_STRIP && (at - start) % 2)
            out[0]++, out[1]--;
    }
    if (mode == GL_LINE_LOOP && end - start > 1)
        *out++ = end - 1, *out++ = start;
    return out;
}

gf_status gf_assemble(gf_machine *machine, const gf_draw_request *request, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    uint32_t count = (uint32_t)request->count;
    bool restarts = false;
    scratch->sources.count = scratch->order.count = 0;
    scratch->first_source = (uint32_t)request->first;
    scratch->vertex_count = count;
    if (request->indices)
        GF_TRY(choose_vertices(machine, request, &restarts, error));
    const uint32_t *order = request->indices ? scratch->order.items : NULL;
    if (request->mode == GL_TRIANGLES && !restarts) {
        scratch->corners = order;
        scratch->corner_count = count - count % 3;
        return GF_OK;
    }
    if (!GF_RESERVE(scratch->assembled.items, scratch->assembled.capacity, (size_t)count * 3))
        return gf_fail_memory(error);
    uint32_t mode = request->mode;
    uint32_t *corners = scratch->assembled.items, *out = corners, start = 0;
    for (uint32_t at = 0; order && restarts && at < count; at++) {
        if (order[at] == GF_RESTART) {
            out = add_run(mode, start, at, out);
            start = at + 1;
        }
    }
    scratch->corners = corners;
    scratch->corner_count = (size_t)(add_run(mode, start, count, out) - corners);
    for (size_t i = 0; order && i < scratch->corner_count; i++)
        corners[i] = order[corners[i]];
    return GF_OK;
}

static bool needs_clipping(const gf_machine *machine)
{
    const gf_draw_scratch *scratch = machine->scratch;
    for (size_t i = 0; i < scratch->vertex_count; i++) {
        const float *at = scratch->vertices.items + i * scratch->stride;
        if (fabsf(at[0]) > at[3] || fabsf(at[1]) > at[3] || fabsf(at[2]) > at[3])
            return true;
    }
    return false;
}

/* GL leaves the diagonal open. llvmpipe cuts from the first corner only if the whole draw takes its shortest path. */
void gf_choose_diagonals(gf_machine *machine, const gf_draw_request *request)
{
    if (request->mode == GL_QUADS && !request->indices && !machine->list_depth && !gf_has_flat_varyings(machine))
        add_run(needs_clipping(machine) ? GL_QUADS : PLAIN_QUADS, 0, (uint32_t)request->count,
                machine->scratch->assembled.items);
}
