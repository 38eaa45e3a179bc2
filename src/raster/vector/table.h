/* The vector kernels' entry points. Include it after one instruction set's header. */
#ifndef GF_RASTER_VECTOR_TABLE_H
#define GF_RASTER_VECTOR_TABLE_H

#include "raster/vector/project.h"
#include "raster/vector/rows.h"

INLINE void draw_any(workspace *work, const gf_triangle *triangle, size_t lane)
{
    const gf_paint *paint = &work->band->paints[triangle->paint];
    if (paint != work->paint) {
        finish_tiles(work);
        work->paint = paint;
    }
    if (work->set.small >> lane & 1)
        cover_tile(work, lane, 0, 0);
    else if (work->set.level >> lane & 1 && draw_by_rows(work, triangle, lane))
        return;
    else if (work->set.unwieldy >> lane & 1)
        cover_by_spans(work, triangle, lane);
    else
        cover_by_edges(work, lane);
}

/* At most LANES triangles. */
static void draw_set(workspace *work, const gf_triangle *all, const uint32_t *picks, size_t count)
{
    const gf_paint *paints = work->band->paints;
    const gf_triangle *triangles[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++)
        triangles[lane] = &all[picks[gf_lesser_size(lane, count - 1)]];
    set_up(work->band, triangles, &work->set);

    if (work->set.small == ALL_LANES && count == LANES && &paints[triangles[LANES - 1]->paint] == work->paint) {
        for (size_t lane = 0; lane < LANES; lane++)
            cover_tile(work, lane, 0, 0);
    } else {
        for (size_t lane = 0; lane < count; lane++)
            draw_any(work, triangles[lane], lane);
    }
    queue_tiles(work);
}

/* The vertices of one set, and the triangles of the set after it. Every other lane is enough, as neighbours share. */
INLINE void prefetch_sets(const gf_triangle *triangles, const uint32_t *picks)
{
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane += 2) {
        const gf_triangle *next = &triangles[picks[lane]];
        __builtin_prefetch(next->corners[1]);
        __builtin_prefetch(next->corners[2]);
        __builtin_prefetch(&triangles[picks[lane + LANES]]);
    }
}

static void draw(gf_band *band, const gf_triangle *triangles, const uint32_t *picks, size_t count)
{
    workspace *work = band->scratch;
    work->band = band;
    /* Streaming pays only if nothing is about to be drawn over it: here, if the band has one quad. */
    work->may_stream = band->outgrows_cache && count <= 2;
    if (work->layout.stride != band->stride)
        lay_out_tiles(&work->layout, band->stride);
    work->paint = &band->paints[triangles[picks[0]].paint];
    for (size_t done = 0; done < count; done += LANES) {
        if (done + 3 * LANES <= count)
            prefetch_sets(triangles, picks + done + LANES);
        draw_set(work, triangles, picks + done, gf_lesser_size(count - done, LANES));
    }
    finish_tiles(work);
    if (work->may_stream)
        end_streaming();
}

#define VECTOR_KERNELS                                                                                                 \
    {                                                                                                                  \
        .scratch_bytes = sizeof(workspace), .project = project, .fill = fill, .draw = draw                             \
    }

#endif
