/* Copies a rectangle of one surface to another, scaled or mirrored as a blit may be. */
#include "game/state/draw/draw.h"

#include <math.h>

/* Along one axis: the centre of pixel p, for p from `low` to below `high`, comes from start + (p + 0.5) * step. */
typedef struct axis {
    int low, high, limit;
    double start, step;
} axis;

static double source_of(const axis *along, int p)
{
    return along->start + (p + 0.5) * along->step;
}

static bool is_inside(const axis *along, int p)
{
    return source_of(along, p) >= 0 && source_of(along, p) < along->limit;
}

static axis axis_of(const gf_copy *copy, int i, int from_size, int to_size)
{
    double from = (double)copy->from.start[i], to = (double)copy->to.start[i], to_end = (double)copy->to.end[i];
    double low = gf_min_double(to, to_end), high = gf_max_double(to, to_end);
    if (low == high || copy->from.start[i] == copy->from.end[i])
        return (axis){0};
    if (copy->scissor) {
        double edge = i ? copy->scissor->y : copy->scissor->x;
        low = gf_max_double(low, edge);
        high = gf_min_double(high, edge + (i ? copy->scissor->height : copy->scissor->width));
    }
    double step = ((double)copy->from.end[i] - from) / (to_end - to);
    axis along = {(int)gf_clamp_double(low, 0, to_size), (int)gf_clamp_double(high, 0, to_size), from_size,
                  from - to * step, step};
    while (along.low < along.high && !is_inside(&along, along.low))
        along.low++;
    while (along.low < along.high && !is_inside(&along, along.high - 1))
        along.high--;
    return along;
}

static bool is_filtered(const gf_copy *copy, const axis axes[2])
{
    return copy->is_linear && (fabs(axes[0].step) != 1 || fabs(axes[1].step) != 1);
}

/* A level that is only decoded and encoded comes back as it was. */
static bool is_converted(const gf_copy *copy, const axis axes[2])
{
    return copy->decodes != copy->encodes || (copy->decodes && is_filtered(copy, axes));
}

/* For a copy that is filtered or converted, or that keeps more than bytes. */
static void sample_row(const gf_machine *machine, const gf_copy *copy, gf_filter filter, const gf_gl_surface *from,
                       gf_gl_surface *to, const axis *across, double y, int to_row)
{
    gf_sampler sampler = {.images = copy->decodes ? &from->decoded : &from->image,
                          .level_count = 1,
                          .min_filter = filter,
                          .mag_filter = filter,
                          .is_rectangle = true,
                          .swizzle = {GF_SWIZZLE_RED, GF_SWIZZLE_GREEN, GF_SWIZZLE_BLUE, GF_SWIZZLE_ALPHA}};
    gf_lanes s, t, lod = {{0}}, result[4];
    gf_lookup lookup = {.kind = GF_LOOKUP_LOD,
                        .coord = {&s, &t},
                        .lod = &lod,
                        .lanes = UINT64_MAX,
                        .channels = GF_CHANNEL_ALL,
                        .result = {&result[0], &result[1], &result[2], &result[3]}};
    for (int x = across->low; x < across->high; x += GF_SHADER_LANES) {
        for (int lane = 0; lane < GF_SHADER_LANES; lane++) {
            s.f[lane] = (float)source_of(across, x + lane);
            t.f[lane] = (float)(from->is_window ? from->height - y : y);
        }
        gf_sampler_look_up(&sampler, &lookup, machine->options.isa);
        for (int lane = 0; lane < gf_min_int(GF_SHADER_LANES, across->high - x); lane++) {
            const float color[] = {result[0].f[lane], result[1].f[lane], result[2].f[lane],
                                   from->lacks_alpha ? 1 : result[3].f[lane]};
            if (to->format.precision)
                gf_surface_store(to, x + lane, to_row, color);
            else
                *(gf_color *)gf_image_at(to->image, x + lane, to_row) =
                    copy->encodes ? gf_srgb_encode(&machine->srgb, color) : gf_color_of_floats(color);
        }
    }
}

static void copy_row(gf_machine *machine, const gf_copy *copy, const gf_gl_surface *from, gf_gl_surface *to,
                     const axis axes[2], int y)
{
    const axis *across = &axes[0];
    int from_row = gf_surface_row(from, (int)source_of(&axes[1], y)), to_row = gf_surface_row(to, y);
    size_t count = (size_t)(across->high - across->low);
    if (to->depth) {
        for (int x = across->low; x < across->high; x++) {
            uint32_t *word = gf_depth_buffer_at(to->depth, x, to_row);
            *word ^= (*word ^ *gf_depth_buffer_at(from->depth, (int)source_of(across, x), from_row)) & copy->bits;
        }
        return;
    }
    uint8_t *out = gf_image_at(to->image, across->low, to_row);
    if (is_filtered(copy, axes) || to->format.precision || is_converted(copy, axes))
        sample_row(machine, copy, is_filtered(copy, axes) ? GF_FILTER_LINEAR : GF_FILTER_NEAREST, from, to, across,
                   source_of(&axes[1], y), to_row);
    else if (across->step == 1)
        memmove(out, gf_image_at(from->image, (int)source_of(across, across->low), from_row), count * 4);
    else
        for (int x = across->low; x < across->high; x++)
            memmove(gf_image_at(to->image, x, to_row), gf_image_at(from->image, (int)source_of(across, x), from_row),
                    4);
    for (size_t i = 0; from->lacks_alpha && i < count; i++)
        out[4 * i + 3] = 255;
    if (to->format.value != from->format.value)
        gf_format_reduce(&to->format, out, count);
}

static gf_status copy_rows(gf_machine *machine, const gf_copy *copy, gf_gl_surface *from, gf_gl_surface *to,
                           const axis axes[2], gf_error *error)
{
    if (copy->unsupported)
        return gf_refuse(machine, error, "%s", copy->unsupported);
    GF_TRY(gf_surface_use(machine, from, error));
    GF_TRY(gf_surface_flush(machine, from, error));
    GF_TRY(gf_surface_flush(machine, to, error));
    if (!from->depth != !to->depth)
        return GF_OK;
    if (copy->decodes && is_converted(copy, axes))
        GF_TRY(gf_surface_decode(machine, from, error));
    gf_framebuffer target;
    GF_TRY(gf_make_target(machine, to->depth ? NULL : to, to->depth ? to : NULL, &target, error));
    gf_drawn drawn = {.kind = GF_DRAWN_COPY,
                      .target = &target,
                      .serial = to->depth ? 0 : to->serial,
                      .source_serial = from->serial,
                      .source_start = {axes[0].start, axes[1].start},
                      .source_step = {axes[0].step, axes[1].step},
                      .area = {axes[0].low, axes[1].low, axes[0].high - axes[0].low, axes[1].high - axes[1].low}};
    GF_TRY(gf_report_drawn(machine, &drawn, error));
    if (machine->history) {
        const axis *x = &axes[0], *y = &axes[1];
        gf_copied_box box = {{x->low, y->low, x->high, y->high},
                             x->start + x->low * x->step,
                             y->start + y->low * y->step,
                             x->start + x->high * x->step,
                             y->start + y->high * y->step,
                             copy->is_linear,
                             is_converted(copy, axes)};
        GF_TRY(gf_history_copy(machine, from, to, &box, error));
    }
    for (int y = axes[1].low; y < axes[1].high; y++)
        copy_row(machine, copy, from, to, axes, y);
    to->version = ++machine->version; /* since it may be `from`, whose decoded pixels are now old */
    return GF_OK;
}

gf_status gf_copy_pixels(gf_machine *machine, const gf_copy *copy, gf_gl_surface *from, gf_gl_surface *to,
                         gf_error *error)
{
    GF_TRY(gf_raise_refusal(machine->unknown_call, error));
    /* What is not supported may have no surface. */
    if (to && !from && copy->unsupported)
        return gf_surface_absorb(to, gf_refuse(machine, error, "%s", copy->unsupported), error);
    if (!from || !to)
        return GF_OK;
    const axis axes[2] = {axis_of(copy, 0, from->width, to->width), axis_of(copy, 1, from->height, to->height)};
    if (axes[0].low >= axes[0].high || axes[1].low >= axes[1].high)
        return GF_OK;
    bool covers_all = axes[0].high - axes[0].low == to->width && axes[1].high - axes[1].low == to->height;
    gf_surface_touch(machine, to, true, covers_all && from != to && !(to->format.flags & GF_FORMAT_STENCIL));
    return gf_surface_absorb(to, copy_rows(machine, copy, from, to, axes, error), error);
}
