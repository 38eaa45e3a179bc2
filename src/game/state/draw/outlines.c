/* Which edges of polygons are drawn under the polygon mode GL_LINE. */
#include "game/state/draw/draw.h"

#include "render/draw/state.h"

static bool tells_faces_apart(const gf_machine *machine)
{
    return gf_shader_reads_facing(machine->scratch->program->executable.program->fragment) ||
           (gf_is_enabled(machine->context, GF_CAP_STENCIL_TEST) && gf_stencil_is_two_sided(&machine->context->fixed));
}

gf_status gf_choose_outlines(gf_machine *machine, size_t corners, gf_error *error)
{
    const gf_context *context = machine->context;
    uint32_t culled = gf_is_enabled(context, GF_CAP_CULL_FACE) ? context->cull_face : GL_NONE;
    uint32_t front = context->polygon_modes[culled == GL_FRONT], back = context->polygon_modes[culled != GL_BACK];
    machine->scratch->has_outlines = corners == 3 && (front != GL_FILL || back != GL_FILL);
    if (!machine->scratch->has_outlines)
        return GF_OK;
    if (front != GL_LINE || back != GL_LINE)
        return gf_refuse(machine, error, front == back ? "the polygon mode GL_POINT" : "a polygon mode for each face");
    if (context->has_edge_flags)
        return gf_refuse(machine, error, "the polygon mode GL_LINE with edge flags");
    /* GL outlines a polygon along the cut too. */
    if (context->capabilities >> GF_CAP_CLIP_PLANE & ((1u << GF_USER_PLANES) - 1))
        return gf_refuse(machine, error, "the polygon mode GL_LINE with a clip plane");
    /* The pipeline takes every line for a front face. */
    if (culled != GL_BACK && tells_faces_apart(machine))
        return gf_refuse(machine, error, "the polygon mode GL_LINE with two-sided shading or stencils");
    return machine->history ? gf_refuse(machine, error, "verifying the polygon mode GL_LINE") : GF_OK;
}

/* By the determinant of x, y and w, which holds for a triangle that reaches behind the eye too. */
static bool is_culled(const gf_draw_scratch *scratch, const gf_draw_call *draw, size_t triangle)
{
    const float *at[3];
    for (size_t i = 0; i < 3; i++)
        at[i] = gf_vertex_at(scratch, 3 * triangle + i);
    double area = 0;
    for (int i = 0; i < 3; i++) {
        const float *b = at[(i + 1) % 3], *c = at[(i + 2) % 3];
        area += at[i][3] * ((double)b[0] * c[1] - (double)b[1] * c[0]);
    }
    bool is_front = draw->front_is_clockwise ? area < 0 : area > 0;
    return draw->cull == (is_front ? GF_CULL_FRONT : GF_CULL_BACK);
}

/* The diagonals that gf_assemble has cut along are left out. */
unsigned gf_outline_of(const gf_machine *machine, uint32_t mode, const gf_draw_call *draw, size_t triangle)
{
    enum { FIRST = 1, SECOND = 2, THIRD = 4 };
    const gf_draw_scratch *scratch = machine->scratch;
    if (is_culled(scratch, draw, triangle))
        return 0;
    if (mode == GL_QUADS || mode == GL_QUAD_STRIP)
        return FIRST | ((mode == GL_QUADS) == (triangle % 2 == 0) ? THIRD : SECOND);
    if (mode != GL_POLYGON)
        return FIRST | SECOND | THIRD;
    size_t hub = 3 * triangle + 2;
    bool begins = triangle == 0 || gf_vertex_at(scratch, hub - 3) != gf_vertex_at(scratch, hub);
    bool ends = hub + 1 == scratch->corner_count || gf_vertex_at(scratch, hub + 3) != gf_vertex_at(scratch, hub);
    return FIRST | (ends ? SECOND : 0) | (begins ? THIRD : 0);
}
