/* The vector kernels' entry points. Include it after one instruction set's header. */
#ifndef GF_RENDER_RASTER_VECTOR_TABLE_H
#define GF_RENDER_RASTER_VECTOR_TABLE_H

#include "render/raster/vector/project.h"
#include "render/raster/vector/upright.h"

/* Gives the number of triangles that it drew. */
INLINE size_t draw_any(workspace *work, const gf_triangle *const *triangles, size_t lane, size_t count)
{
    const gf_draw_state *state = &work->band->states[triangles[lane]->state];
    if (state != work->state) {
        finish_tiles(work);
        work->state = state;
    }
    size_t drawn = work->set.level >> lane & 1 ? draw_level(work, triangles, lane, count) : 0;
    if (drawn)
        return drawn;
    if (work->set.small >> lane & 1)
        cover_tile(work, lane, 0, 0);
    else if (work->set.needs_span_fallback >> lane & 1)
        cover_by_spans(work, triangles[lane], lane);
    else
        cover_by_edges(work, lane);
    return 1;
}

/* Draws up to LANES of the triangles that are left, and gives their number. */
static size_t draw_set(workspace *work, const gf_triangle *all, const uint32_t *order, size_t left)
{
    const size_t count = gf_min_size(left, LANES);
    const gf_draw_state *states = work->band->states;
    const gf_triangle *triangles[LANES];
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        triangles[i] = &all[order[gf_min_size(i, count - 1)]];
    set_up(work->band, triangles, &work->set);

    size_t lane = 0;
    if (work->set.small == ALL_LANES && count == LANES && &states[triangles[LANES - 1]->state] == work->state) {
        for (; lane < LANES; lane++)
            cover_tile(work, lane, 0, 0);
    } else {
        /* The last lane may hold half of a rectangle, and then waits for the other half. */
        const size_t end = count - (left > LANES && work->set.upright >> (LANES - 1));
        while (lane < end)
            lane += draw_any(work, triangles, lane, count);
    }
    queue_tiles(work);
    return lane;
}

/* The vertices of one set, and the triangles of the set after it. Every other lane is enough, as neighbours share. */
INLINE void prefetch_sets(const gf_triangle *triangles, const uint32_t *order)
{
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane += 2) {
        const gf_triangle *next = &triangles[order[lane]];
        __builtin_prefetch(next->corners[1]);
        __builtin_prefetch(next->corners[2]);
        __builtin_prefetch(&triangles[order[lane + LANES]]);
    }
}

/* A texture of about the target's size, such as a grid's, is mostly drawn near its own place. */
INLINE void expect_texels(gf_band *band, const gf_texture *texture)
{
    enum { BANDS_AHEAD = 3, SPARE_COLUMNS = 32 };
    if (band->ahead.texels != band->ahead.pixels || !texture->texels || texture->stride - band->stride > SPARE_COLUMNS)
        return;
    const ptrdiff_t band_number = band->top / GF_BAND_ROWS + BANDS_AHEAD;
    band->ahead.texels = texture->texels;
    band->ahead.texel_offset = band_number * texture->ahead;
    if (texture->ahead < 0)
        band->ahead.texel_offset += texture->ahead + texture->v.stored * (ptrdiff_t)texture->stride;
}

static void draw(gf_band *band, const gf_triangle *triangles, const uint32_t *order, size_t count)
{
    workspace *work = band->scratch;
    work->band = band;
    /* Streaming pays only if nothing is about to be drawn over it: here, if the band has one quad. */
    work->may_stream = band->outgrows_cache && count <= 2;
    if (work->layout.stride != band->stride)
        lay_out_tiles(&work->layout, band->stride);
    work->state = &band->states[triangles[order[0]].state];
    expect_texels(band, &work->state->texture);
    for (size_t done = 0; done < count;) {
        if (done + 3 * LANES <= count)
            prefetch_sets(triangles, order + done + LANES);
        done += draw_set(work, triangles, order + done, count - done);
    }
    finish_tiles(work);
    if (work->may_stream)
        end_streaming();
}

static void draw_sprite(gf_band *band, const gf_draw_state *state, const gf_sprite *sprite, bool is_alone)
{
    workspace *work = band->scratch;
    work->band = band;
    work->may_stream = band->outgrows_cache && is_alone;
    work->state = state;
    expect_texels(band, &state->texture);
    draw_sprite_box(work, sprite);
    if (work->may_stream)
        end_streaming();
}

#define VECTOR_KERNELS                                                                                                 \
    {                                                                                                                  \
        .scratch_bytes = sizeof(workspace), .project = project, .fill = fill, .draw = draw, .draw_sprite = draw_sprite \
    }

#endif
