/* Draws into targets that do not have 8 bits a channel. */
#include "game/state/draw/draw.h"

#include "file/codec/texture/texels.h"

gf_box gf_draw_bounds(const gf_draw_call *draw, int width, int height)
{
    const int size[] = {width, height};
    const double start[] = {draw->viewport.x, draw->viewport.y}, span[] = {draw->viewport.width, draw->viewport.height};
    int low[] = {width, height}, high[] = {0, 0};
    for (size_t corner = 0; corner < 3 * draw->triangle_count; corner++) {
        const float *vertex = draw->vertices + (draw->indices ? draw->indices[corner] : corner) * draw->stride;
        for (int i = 0; i < 2; i++) {
            double at = draw->is_in_window_space ? vertex[i] : start[i] + span[i] * (vertex[i] / vertex[3] + 1) / 2;
            if (!(vertex[3] > 0 && at > -1e9 && at < 1e9))
                return (gf_box){0, 0, width, height};
            low[i] = gf_min_int(low[i], gf_max_int((int)at - 1, 0));
            high[i] = gf_max_int(high[i], gf_min_int((int)at + 2, size[i]));
        }
    }
    return low[0] < high[0] ? (gf_box){low[0], low[1], high[0], high[1]} : (gf_box){0};
}

static bool reads_destination(const gf_blend_func *blend)
{
    return blend->source != GF_BLEND_ONE || blend->destination != GF_BLEND_ZERO || blend->equation != GF_EQUATION_ADD;
}

static gf_status draw_now(gf_machine *machine, const gf_framebuffer *target, const gf_draw_call *draw, gf_error *error)
{
    GF_TRY(gf_pipeline_draw(machine->pipeline, target, draw, error));
    return gf_pipeline_flush_image(machine->pipeline, target->color, error);
}

/* GL allows either neighbour. llvmpipe takes the lower one for 5 or 6 bits, and the nearer one for fewer. */
static void pack(const gf_format *format, uint8_t *pixels, size_t count)
{
    for (size_t c = 0; c < 4; c++)
        for (size_t at = c; format->bits[c] >= 5 && at < 4 * count; at += 4)
            pixels[at] = gf_widen(pixels[at] >> (8 - format->bits[c]), format->bits[c]);
    gf_format_reduce(format, pixels, count);
}

/* With blending, each triangle must find the last one's pixels already rounded. */
static gf_status draw_packed(gf_machine *machine, gf_gl_surface *color, const gf_framebuffer *target,
                             const gf_draw_call *draw, gf_error *error)
{
    gf_draw_call part = *draw;
    if (reads_destination(&draw->state.color_blend) || reads_destination(&draw->state.alpha_blend))
        part.triangle_count = 1;
    for (size_t first = 0; first < draw->triangle_count; first += part.triangle_count) {
        if (draw->indices) {
            part.indices = draw->indices + 3 * first;
        } else {
            part.vertices = draw->vertices + 3 * first * draw->stride;
            part.vertex_count = 3 * part.triangle_count;
        }
        GF_TRY(draw_now(machine, target, &part, error));
        gf_box area = gf_draw_bounds(&part, color->width, color->height);
        for (int y = area.top; y < area.bottom; y++)
            pack(&color->format, gf_image_at(color->image, area.left, y), (size_t)(area.right - area.left));
    }
    return GF_OK;
}

/* The verifier follows a float target only where its colours stay within 0 and 1. */
static gf_status draw_noting_range(gf_machine *machine, gf_gl_surface *color, const gf_framebuffer *target,
                                   const gf_draw_call *draw, gf_error *error)
{
    GF_TRY(draw_now(machine, target, draw, error));
    gf_box area = gf_draw_bounds(draw, color->width, color->height);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            gf_surface_note_range(color, (gf_box){x, y, x + 1, y + 1}, gf_image_floats_at(color->image, x, y));
    return GF_OK;
}

gf_status gf_draw_at_precision(gf_machine *machine, gf_gl_surface *color, const gf_framebuffer *target,
                               const gf_draw_call *draw, gf_error *error)
{
    if (color && color->format.bits[0])
        return draw_packed(machine, color, target, draw, error);
    if (color && machine->history && gf_format_is_float(&color->format))
        return draw_noting_range(machine, color, target, draw, error);
    return gf_pipeline_draw(machine->pipeline, target, draw, error);
}
