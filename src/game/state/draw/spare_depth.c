/* The pipeline has one colour buffer, so a draw into several is drawn once for each. Every one of those must find the
 * depths and stencils as they were, and yet see its own earlier triangles. So all but the last get a copy. */
#include "game/state/draw/draw.h"

#include "render/raster/kernels.h"

gf_status gf_use_spare_depth(gf_machine *machine, gf_framebuffer *target, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    gf_depth_buffer *real = target->depth, **spare = &scratch->spare_depth;
    GF_TRY(gf_pipeline_flush(machine->pipeline, error));
    if (!*spare || (*spare)->width != real->width || (*spare)->height != real->height) {
        gf_depth_buffer_destroy(*spare);
        GF_TRY(gf_depth_buffer_create(real->width, real->height, spare, error));
    }
    gf_depth_buffer_at(real, 0, 0); /* does a clear that waits */
    (*spare)->clear_bits = 0;
    scratch->spare_bands[0] = scratch->spare_bands[1] = 0;
    target->depth = *spare;
    return GF_OK;
}

static void copy_bands(gf_depth_buffer *to, const gf_depth_buffer *from, int first, int end)
{
    size_t words = gf_band_depth_count(from->width), at = (size_t)first * words;
    if (first < end)
        memcpy(to->words + at, from->words + at, (size_t)(end - first) * words * sizeof *to->words);
}

void gf_fill_spare_depth(gf_draw_scratch *scratch, const gf_depth_buffer *real, const gf_draw_call *draw)
{
    gf_box box = gf_draw_bounds(draw, real->width, real->height);
    int first = box.top / GF_BAND_ROWS, end = (box.bottom + GF_BAND_ROWS - 1) / GF_BAND_ROWS;
    int *copied = scratch->spare_bands;
    if (box.top >= box.bottom)
        return;
    if (copied[0] == copied[1])
        copied[0] = copied[1] = first;
    copy_bands(scratch->spare_depth, real, first, copied[0]);
    copy_bands(scratch->spare_depth, real, copied[1], end);
    copied[0] = gf_min_int(copied[0], first);
    copied[1] = gf_max_int(copied[1], end);
}
