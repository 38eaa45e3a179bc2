#include "raster/sweep.h"

enum { SHARES_PER_HELPER = 4, CACHED_PIXELS = 1024 * 1024 };

static bool equip(gf_workbench *bench, const gf_kernels *kernels, size_t band_pixels)
{
    if (!bench->kernel_scratch) {
        bench->kernel_scratch = gf_alloc_aligned(kernels->scratch_bytes, 1);
        if (!bench->kernel_scratch)
            return false;
        memset(bench->kernel_scratch, 0, kernels->scratch_bytes);
    }
    if (bench->capacity < band_pixels) {
        gf_free(bench->pixels);
        gf_free(bench->depths);
        bench->pixels = gf_alloc_aligned(band_pixels, sizeof *bench->pixels);
        bench->depths = gf_alloc_aligned(band_pixels, sizeof *bench->depths);
        bench->capacity = bench->pixels && bench->depths ? band_pixels : 0;
    }
    return bench->capacity >= band_pixels;
}

void gf_workbench_free(gf_workbench *bench)
{
    gf_free(bench->kernel_scratch);
    gf_free(bench->pixels);
    gf_free(bench->depths);
}

static void copy_rows(gf_color *to, size_t to_stride, const gf_color *from, size_t from_stride, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, gf_lesser_size(to_stride, from_stride) * sizeof *to);
}

static bool has_triangles(const gf_sweep *sweep, size_t band)
{
    for (size_t i = 0; i < sweep->bins_count; i++)
        if (sweep->bins[i].starts[band + 1] > sweep->bins[i].starts[band])
            return true;
    return false;
}

static uint32_t *prepare_depths(const gf_sweep *sweep, const gf_workbench *bench, size_t band, bool drawn)
{
    const gf_surface *surface = sweep->surface;
    if (!sweep->batch || !sweep->batch->tests_depth || !(drawn || surface->depths))
        return NULL;
    size_t count = gf_band_stride(surface) * GF_BAND_ROWS;
    uint32_t *depths = surface->depths ? surface->depths + band * count : bench->depths;
    if (surface->owes_depth_clear)
        sweep->kernels->fill(depths, count, GF_FARTHEST_DEPTH);
    return depths;
}

static void draw_triangles(const gf_sweep *sweep, size_t number, gf_band *band)
{
    const gf_batch *batch = sweep->batch;
    band->scissor = batch->view.scissor;
    band->scissor.top = gf_greater(band->scissor.top, band->top);
    band->scissor.bottom = gf_lesser(band->scissor.bottom, band->top + GF_BAND_ROWS);
    band->view = &batch->view;
    band->paints = batch->paints;
    band->first_draw = batch->first_draw;
    band->any_shaded = batch->any_shaded;
    band->watch = sweep->watch;
    for (const gf_bins *bins = sweep->bins; bins < sweep->bins + sweep->bins_count; bins++) {
        uint32_t first = bins->starts[number], end = bins->starts[number + 1];
        if (first < end)
            sweep->kernels->draw(band, bins->triangles, bins->picks + first, end - first);
    }
}

static void sweep_band(const gf_sweep *sweep, const gf_workbench *bench, size_t number, bool has_next)
{
    const gf_surface *surface = sweep->surface;
    size_t top = number * GF_BAND_ROWS, rows = gf_lesser_size((size_t)surface->stored.height - top, GF_BAND_ROWS);
    bool drawn = has_triangles(sweep, number);
    bool in_place = !drawn || (surface->stride % GF_BLOCK_SIDE == 0 && rows % GF_BLOCK_SIDE == 0);
    gf_color *home = surface->pixels + top * surface->stride;
    gf_band band = {.pixels = in_place ? home : bench->pixels,
                    .stride = in_place ? surface->stride : gf_band_stride(surface),
                    .top = (int)top,
                    .rows = (int)rows,
                    .ahead = in_place && has_next ? (ptrdiff_t)(rows * surface->stride) : 0,
                    .outgrows_cache = in_place && surface->stride * (size_t)surface->stored.height > CACHED_PIXELS,
                    .depths = prepare_depths(sweep, bench, number, drawn),
                    .owes_clear = surface->owes_clear,
                    .clear_color = surface->clear_color,
                    .scratch = bench->kernel_scratch};
    if (!in_place && !band.owes_clear)
        copy_rows(band.pixels, band.stride, home, surface->stride, rows);
    if (drawn)
        draw_triangles(sweep, number, &band);
    gf_band_settle(&band, sweep->kernels->fill);
    if (!in_place)
        copy_rows(home, surface->stride, band.pixels, band.stride, rows);
}

/* Neighbouring bands share texels, and one can prefetch the next, so jobs are long. But they shorten as the bands run
 * out, so that the threads end together. */
static size_t end_of_job(const gf_sweep *sweep, size_t first)
{
    return first + gf_pieces(gf_band_count(sweep->surface) - first, sweep->shares);
}

static void sweep_job(void *context, size_t job, int worker)
{
    const gf_sweep *sweep = context;
    size_t first = 0;
    while (job-- > 0)
        first = end_of_job(sweep, first);
    size_t end = end_of_job(sweep, first);
    for (size_t band = first; band < end; band++)
        sweep_band(sweep, &sweep->benches[worker], band, band + 1 < end);
}

bool gf_sweep_run(gf_sweep *sweep, gf_pool *pool)
{
    gf_surface *surface = sweep->surface;
    for (int i = 0; i < gf_pool_size(pool); i++)
        if (!equip(&sweep->benches[i], sweep->kernels, gf_band_stride(surface) * GF_BAND_ROWS))
            return false;
    sweep->shares = (size_t)(gf_pool_size(pool) - 1) * SHARES_PER_HELPER + 1;
    size_t jobs = 0;
    for (size_t first = 0; first < gf_band_count(surface); first = end_of_job(sweep, first))
        jobs++;
    gf_pool_run(pool, jobs, sweep_job, sweep);
    surface->owes_clear = false;
    if (surface->depths && sweep->batch && sweep->batch->tests_depth)
        surface->owes_depth_clear = false;
    return true;
}
