/* The vector kernels' entry points. Include it after one instruction set's header. */
#ifndef GF_RASTER_VECTOR_TABLE_H
#define GF_RASTER_VECTOR_TABLE_H

#include "raster/vector/project.h"
#include "raster/vector/rows.h"

static void fill(void *values, size_t count, uint32_t value)
{
    const words all = (words)splat((int32_t)value);
    size_t done = 0;
    for (; done + LANES <= count; done += LANES)
        store((uint32_t *)values + done, all);
    if (done < count)
        store_some((uint32_t *)values + done, all, (int)(count - done));
}

/* At most LANES triangles. */
static void draw_set(workspace *work, const gf_triangle *all, const uint32_t *picks, size_t count)
{
    const gf_paint *paints = work->band->paints;
    const gf_triangle *triangles[LANES];
    bool any_shaded = false;
    for (size_t lane = 0; lane < LANES; lane++) {
        triangles[lane] = &all[picks[lane < count ? lane : 0]];
        any_shaded |= paints[triangles[lane]->paint].shaded;
    }
    set_up(work->band, triangles, any_shaded, &work->set);

    for (size_t lane = 0; lane < count; lane++) {
        const gf_paint *paint = &paints[triangles[lane]->paint];
        if (paint != work->paint) {
            finish_tiles(work);
            work->paint = paint;
        }
        if (work->set.level >> lane & 1 && draw_by_rows(work, triangles[lane], lane))
            continue;
        if (work->set.unwieldy >> lane & 1)
            cover_by_spans(work, triangles[lane], lane);
        else
            cover_by_edges(work, lane);
    }
    queue_tiles(work);
}

static void draw(const gf_band *band, const gf_triangle *triangles, const uint32_t *picks, size_t count)
{
    workspace *work = band->scratch;
    if (!work->band)
        prepare_workspace(work);
    work->band = band;
    work->paint = &band->paints[triangles[picks[0]].paint];
    for (size_t done = 0; done < count; done += LANES)
        draw_set(work, triangles, picks + done, gf_lesser_size(count - done, LANES));
    finish_tiles(work);
}

#define VECTOR_KERNELS                                                                                                 \
    {                                                                                                                  \
        .scratch_bytes = sizeof(workspace), .project = project, .fill = fill, .draw = draw                             \
    }

#endif
