#include "raster/sweep.h"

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

static void clear(const gf_sweep *sweep, gf_color *pixels, size_t count)
{
    uint32_t value;
    memcpy(&value, &sweep->surface->clear_color, sizeof value);
    sweep->kernels->fill(pixels, count, value);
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

static void draw_triangles(const gf_sweep *sweep, const gf_workbench *bench, size_t number, gf_color *pixels,
                           uint32_t *depths)
{
    const gf_batch *batch = sweep->batch;
    gf_band band = {.pixels = pixels,
                    .stride = gf_band_stride(sweep->surface),
                    .depths = depths,
                    .top = (int)number * GF_BAND_ROWS,
                    .scissor = batch->view.scissor,
                    .view = &batch->view,
                    .paints = batch->paints,
                    .first_draw = batch->first_draw,
                    .watch = sweep->watch,
                    .scratch = bench->kernel_scratch};
    band.scissor.top = gf_greater(band.scissor.top, band.top);
    band.scissor.bottom = gf_lesser(band.scissor.bottom, band.top + GF_BAND_ROWS);
    for (const gf_bins *bins = sweep->bins; bins < sweep->bins + sweep->bins_count; bins++) {
        uint32_t first = bins->starts[number], end = bins->starts[number + 1];
        if (first < end)
            sweep->kernels->draw(&band, bins->triangles, bins->picks + first, end - first);
    }
}

static void sweep_band(void *context, size_t band, int worker)
{
    const gf_sweep *sweep = context;
    const gf_surface *surface = sweep->surface;
    const gf_workbench *bench = &sweep->benches[worker];
    size_t top = band * GF_BAND_ROWS, rows = gf_lesser_size((size_t)surface->stored.height - top, GF_BAND_ROWS);
    bool drawn = has_triangles(sweep, band);
    bool in_place = !drawn || (surface->stride % GF_BLOCK_SIDE == 0 && rows % GF_BLOCK_SIDE == 0);
    gf_color *home = surface->pixels + top * surface->stride, *pixels = in_place ? home : bench->pixels;
    size_t stride = in_place ? surface->stride : gf_band_stride(surface);

    if (surface->owes_clear)
        clear(sweep, pixels, rows * stride);
    else if (!in_place)
        copy_rows(pixels, stride, home, surface->stride, rows);
    uint32_t *depths = prepare_depths(sweep, bench, band, drawn);
    if (drawn)
        draw_triangles(sweep, bench, band, pixels, depths);
    if (!in_place)
        copy_rows(home, surface->stride, pixels, stride, rows);
}

bool gf_sweep_run(gf_sweep *sweep, gf_pool *pool)
{
    gf_surface *surface = sweep->surface;
    for (int i = 0; i < gf_pool_size(pool); i++)
        if (!equip(&sweep->benches[i], sweep->kernels, gf_band_stride(surface) * GF_BAND_ROWS))
            return false;
    gf_pool_run(pool, gf_band_count(surface), sweep_band, sweep);
    surface->owes_clear = false;
    if (surface->depths && sweep->batch && sweep->batch->tests_depth)
        surface->owes_depth_clear = false;
    return true;
}
