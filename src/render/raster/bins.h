/* Triangles that are ready to draw, listed by the bands that they touch. */
#ifndef GF_RENDER_RASTER_BINS_H
#define GF_RENDER_RASTER_BINS_H

#include "base/memory.h"
#include "render/raster/kernels.h"

typedef struct gf_band_range {
    uint16_t first, last;
} gf_band_range;

/* For a box that has a row. */
static inline gf_band_range gf_bands_of(gf_box box)
{
    return (gf_band_range){(uint16_t)((unsigned)box.top / GF_BAND_ROWS),
                           (uint16_t)((unsigned)(box.bottom - 1) / GF_BAND_ROWS)};
}

/* A run of triangles, listed by band. Zero is empty. Its memory is kept from one use to the next. */
typedef struct gf_bins {
    gf_triangle *triangles;
    gf_band_range *ranges; /* of each triangle */
    uint32_t *order;       /* triangle numbers; band b has those from starts[b] up to starts[b + 1] */
    uint32_t *starts;
    gf_sprite *sprites;
    size_t count, sprite_count, triangle_capacity, range_capacity, order_capacity, start_capacity, sprite_capacity;
    gf_arena cut_corners;
    gf_box bounds; /* of the pixels that may change; only if the batch has a sampled box */
    bool failed;   /* memory ran out */
} gf_bins;

/* Makes room for `more` triangles. False without memory. */
bool gf_bins_make_room(gf_bins *bins, size_t more);

/* Call it after the last triangle. With `states`, it lists each sprite by its first triangle alone. False without
 * memory. */
bool gf_bins_list_by_band(gf_bins *bins, size_t band_count, const gf_draw_state *states, bool rows_run_down);

/* Set in the `number` of a triangle that stands for a sprite. The other bits are then its place in `sprites`. */
#define GF_SPRITE_BIT (UINT32_C(1) << 31)

/* Writes it as bins->triangles[at]. `area` is its snapped one, and `box` its bounds, which have a row. */
static inline void gf_bins_put(gf_bins *bins, size_t at, gf_triangle triangle, int64_t area, gf_box box)
{
    gf_triangle *kept = &bins->triangles[at];
    kept->corners[0] = area > 0 ? triangle.corners[0] : triangle.corners[1];
    kept->corners[1] = area > 0 ? triangle.corners[1] : triangle.corners[0];
    kept->corners[2] = triangle.corners[2];
    kept->state = triangle.state;
    kept->number = triangle.number;
    bins->ranges[at] = gf_bands_of(box);
}

void gf_bins_free(gf_bins *bins);

#endif
