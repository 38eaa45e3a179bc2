/* Draws into targets that do not have 8 bits a channel, though 8 is what the pipeline draws with. */
#include "game/state/draw/draw.h"

#include "file/codec/texture/texels.h"

typedef struct box {
    int low[2], high[2]; /* x and y */
} box;

/* The pixels that some of a draw's triangles may cover. */
static box bounds_of(const gf_draw_call *draw, const gf_gl_surface *color)
{
    const int size[] = {color->width, color->height};
    const double start[] = {draw->viewport.x, draw->viewport.y}, span[] = {draw->viewport.width, draw->viewport.height};
    const box whole = {{0, 0}, {size[0], size[1]}};
    box found = {{size[0], size[1]}, {0, 0}};
    for (size_t corner = 0; corner < 3 * draw->triangle_count; corner++) {
        const float *vertex = draw->vertices + (draw->indices ? draw->indices[corner] : corner) * draw->stride;
        for (int i = 0; i < 2; i++) {
            double at = draw->is_in_window_space ? vertex[i] : start[i] + span[i] * (vertex[i] / vertex[3] + 1) / 2;
            if (!(vertex[3] > 0 && at > -1e9 && at < 1e9))
                return whole;
            found.low[i] = gf_min_int(found.low[i], gf_max_int((int)at - 1, 0));
            found.high[i] = gf_max_int(found.high[i], gf_min_int((int)at + 2, size[i]));
        }
    }
    return found.low[0] < found.high[0] ? found : (box){{0, 0}, {0, 0}};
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
        box area = bounds_of(&part, color);
        for (int y = area.low[1]; y < area.high[1]; y++)
            pack(&color->format, gf_image_at(color->image, area.low[0], y), (size_t)(area.high[0] - area.low[0]));
    }
    return GF_OK;
}

/* The level, 0 or 255, that this blend may go beyond; or -1. */
static int passed_level(const gf_blend_func *blend)
{
    if (blend->equation == GF_EQUATION_SUBTRACT || blend->equation == GF_EQUATION_REVERSE_SUBTRACT)
        return 0;
    bool mixes = blend->destination == GF_BLEND_ONE_MINUS_SRC_ALPHA ||
                 blend->destination == GF_BLEND_ONE_MINUS_SRC_COLOR || blend->destination == GF_BLEND_ZERO ||
                 blend->source == GF_BLEND_ZERO;
    return blend->equation == GF_EQUATION_ADD && !mixes ? 255 : -1;
}

/* Gives `trial` the opposite of each level that may stand for one out of range. */
static void prepare_trial(const gf_gl_surface *color, box area, int level, gf_image *before, gf_image *trial)
{
    for (int y = area.low[1]; y < area.high[1]; y++) {
        const uint8_t *now = gf_image_at(color->image, 0, y), *clamped = gf_image_at(color->clamped, 0, y);
        uint8_t *kept = gf_image_at(before, 0, y), *tried = gf_image_at(trial, 0, y);
        for (int at = 4 * area.low[0]; at < 4 * area.high[0]; at++) {
            kept[at] = now[at];
            tried[at] = at % 4 != 3 && (clamped[at] || now[at] == level) ? (uint8_t)~now[at] : now[at];
        }
    }
}

/* Notes which channels are clamped now, and counts the pixels that were made from a clamped one. */
static void judge_trial(gf_gl_surface *color, box area, int level, const gf_image *before, const gf_image *trial)
{
    for (int y = area.low[1]; y < area.high[1]; y++) {
        for (int x = area.low[0]; x < area.high[0]; x++) {
            const uint8_t *now = gf_image_at(color->image, x, y), *was = gf_image_at(before, x, y);
            const uint8_t *tried = gf_image_at(trial, x, y);
            uint8_t *clamped = gf_image_at(color->clamped, x, y);
            bool is_wrong = false;
            for (int c = 0; c < 3; c++) {
                bool counts = clamped[c] && tried[c] != now[c], is_same = now[c] == was[c];
                is_wrong |= counts && !is_same;
                clamped[c] = (counts && is_same) || (now[c] == level && (!is_same || tried[c] != 255 - level));
            }
            color->wrong_pixels += is_wrong;
        }
    }
}

/* A float target keeps what a blend takes beyond 0 or 1, which is lost here. That shows only if a later draw brings it
 * back, so each is also tried on the opposite levels, to see whether its result depends on them. */
static gf_status draw_float(gf_machine *machine, gf_gl_surface *color, const gf_framebuffer *target,
                            const gf_draw_call *draw, gf_error *error)
{
    int level = passed_level(&draw->state.color_blend);
    if (level < 0 && !color->clamped)
        return gf_pipeline_draw(machine->pipeline, target, draw, error);
    if (!color->clamped)
        GF_TRY(gf_image_create(color->width, color->height, &color->clamped, error));
    GF_TRY(gf_pipeline_flush_image(machine->pipeline, color->image, error));
    gf_framebuffer trial = *target;
    gf_draw_call harmless = *draw;
    harmless.state.depth_write = false;
    harmless.state.stencil[0].write_mask = harmless.state.stencil[1].write_mask = 0;
    box area = bounds_of(draw, color);
    gf_image *before = NULL;
    GF_TRY(gf_image_create_unset(color->width, color->height, &trial.color, error));
    gf_status status = gf_image_create_unset(color->width, color->height, &before, error);
    if (status == GF_OK) {
        prepare_trial(color, area, level, before, trial.color);
        status = draw_now(machine, &trial, &harmless, error);
    }
    if (status == GF_OK && (status = draw_now(machine, target, draw, error)) == GF_OK)
        judge_trial(color, area, level, before, trial.color);
    gf_image_destroy(before);
    gf_image_destroy(trial.color);
    /* The share of a frame that may be far from a driver's. */
    if (status == GF_OK && color->wrong_pixels > (size_t)color->width * (size_t)color->height / 1000)
        return gf_refuse(machine, error, "blending with colours outside 0 to 1 in a target of %s", color->format.name);
    return status;
}

gf_status gf_draw_at_precision(gf_machine *machine, gf_gl_surface *color, const gf_framebuffer *target,
                               const gf_draw_call *draw, gf_error *error)
{
    if (color && color->format.bits[0])
        return draw_packed(machine, color, target, draw, error);
    if (color && color->format.flags & GF_FORMAT_FLOAT)
        return draw_float(machine, color, target, draw, error);
    return gf_pipeline_draw(machine->pipeline, target, draw, error);
}
