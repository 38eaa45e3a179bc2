#include "render/raster/bins.h"

bool gf_bins_make_room(gf_bins *bins, size_t more)
{
    if (!GF_RESERVE(bins->triangles, bins->triangle_capacity, bins->count + more) ||
        !GF_RESERVE(bins->ranges, bins->range_capacity, bins->count + more))
        bins->failed = true;
    return !bins->failed;
}

/* A sprite's other triangles go to a band that is never drawn. */
static bool find_sprites(gf_bins *bins, const gf_draw_state *states, bool rows_run_down, uint16_t spare_band)
{
    enum { MOST_MISSES = 33 }; /* after that it is likely a mesh, and only one triangle in so many is tried */
    for (size_t i = 0, misses = 0; i < bins->count;) {
        gf_triangle *first = &bins->triangles[i];
        gf_sprite sprite;
        size_t end = i + gf_find_sprite(&states[first->state], first, bins->count - i, rows_run_down, &sprite);
        if (end == i) {
            i += ++misses < MOST_MISSES ? 1 : MOST_MISSES;
            continue;
        }
        if (!GF_RESERVE(bins->sprites, bins->sprite_capacity, bins->sprite_count + 1))
            return false;
        first->number = GF_SPRITE_BIT | (uint32_t)bins->sprite_count;
        bins->sprites[bins->sprite_count++] = sprite;
        bins->ranges[i] = gf_bands_of(sprite.box);
        while (++i < end)
            bins->ranges[i] = (gf_band_range){spare_band, spare_band};
        misses = 0;
    }
    return true;
}

/* A counting sort, which keeps the triangles of each band in order. */
bool gf_bins_list_by_band(gf_bins *bins, size_t band_count, const gf_draw_state *states, bool rows_run_down)
{
    bins->sprite_count = 0;
    if (states && !find_sprites(bins, states, rows_run_down, (uint16_t)band_count++))
        return false;
    if (!GF_RESERVE(bins->starts, bins->start_capacity, band_count + 2))
        return false;
    uint32_t *starts = memset(bins->starts, 0, (band_count + 2) * sizeof *starts);
    const gf_band_range *ranges = bins->ranges;
    const uint32_t count = (uint32_t)bins->count;
    for (uint32_t i = 0; i < count; i++) {
        starts[ranges[i].first + 1]++;
        starts[ranges[i].last + 2]--;
    }
    /* From the change in the count at each band, to where the band before it ends. Filling then moves that along. */
    uint32_t in_band = 0, total = 0;
    for (size_t band = 0; band < band_count; band++) {
        in_band += starts[band + 1];
        starts[band + 1] = total;
        total += in_band;
    }
    if (!GF_RESERVE(bins->order, bins->order_capacity, total))
        return false;
    uint32_t *order = bins->order;
    for (uint32_t i = 0; i < count; i++) {
        /* Most lie in one band or two, at random, so those two take no branch. */
        size_t band = ranges[i].first, last = ranges[i].last;
        uint32_t at_first = starts[band + 1], at_last = starts[last + 1];
        order[at_first] = order[at_last] = i;
        starts[band + 1] = at_first + 1;
        starts[last + 1] = at_last + 1;
        while (++band < last)
            order[starts[band + 1]++] = i;
    }
    return true;
}

void gf_bins_free(gf_bins *bins)
{
    gf_free(bins->triangles);
    gf_free(bins->ranges);
    gf_free(bins->order);
    gf_free(bins->starts);
    gf_free(bins->sprites);
    gf_arena_free(&bins->cut_corners);
}
