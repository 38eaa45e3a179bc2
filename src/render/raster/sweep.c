#include "render/raster/sweep.h"

/* One thread's memory. Zero is empty. */
typedef struct gf_sweep_scratch {
    void *kernel_scratch;
    gf_color *pixels; /* stands in for a band that is not a whole number of blocks */
    uint32_t *depths; /* for a surface that keeps none */
    size_t capacity;  /* of each of those two */
} thread_scratch;

typedef struct sweep_state {
    gf_band_sweep work;
    const gf_kernels *kernels;
    thread_scratch *scratch;
    size_t shares; /* a job takes one of so many shares of the bands that are left */
} sweep_state;

static size_t band_stride(const gf_surface *surface)
{
    return gf_div_ceil(surface->stride, GF_BLOCK_SIDE) * GF_BLOCK_SIDE;
}

enum { SHARES_PER_HELPER = 4, CACHED_PIXELS = 1024 * 1024 };

static bool reserve_scratch(thread_scratch *scratch, const gf_kernels *kernels, size_t band_pixels)
{
    if (!scratch->kernel_scratch) {
        scratch->kernel_scratch = gf_alloc_aligned(kernels->scratch_bytes, 1);
        if (!scratch->kernel_scratch)
            return false;
        memset(scratch->kernel_scratch, 0, kernels->scratch_bytes);
    }
    if (scratch->capacity < band_pixels) {
        gf_free(scratch->pixels);
        gf_free(scratch->depths);
        scratch->pixels = gf_alloc_aligned(band_pixels, sizeof *scratch->pixels);
        scratch->depths = gf_alloc_aligned(band_pixels, sizeof *scratch->depths);
        scratch->capacity = scratch->pixels && scratch->depths ? band_pixels : 0;
    }
    return scratch->capacity >= band_pixels;
}

gf_status gf_sweeper_init(gf_sweeper *sweeper, const gf_kernels *kernels, int threads, gf_error *error)
{
    *sweeper = (gf_sweeper){.kernels = kernels};
    GF_TRY(gf_pool_create(threads, &sweeper->pool, error));
    sweeper->scratch = gf_alloc((size_t)gf_pool_size(sweeper->pool), sizeof *sweeper->scratch);
    return sweeper->scratch ? GF_OK : gf_fail_memory(error);
}

void gf_sweeper_free(gf_sweeper *sweeper)
{
    for (int i = 0; sweeper->scratch && i < gf_pool_size(sweeper->pool); i++) {
        gf_free(sweeper->scratch[i].kernel_scratch);
        gf_free(sweeper->scratch[i].pixels);
        gf_free(sweeper->scratch[i].depths);
    }
    gf_free(sweeper->scratch);
    gf_pool_destroy(sweeper->pool);
}

static void copy_rows(gf_color *to, size_t to_stride, const gf_color *from, size_t from_stride, size_t rows)
{
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, gf_min_size(to_stride, from_stride) * sizeof *to);
}

static bool has_triangles(const sweep_state *sweep, size_t band)
{
    for (size_t i = 0; i < sweep->work.bins_count; i++)
        if (sweep->work.bins[i].starts[band + 1] > sweep->work.bins[i].starts[band])
            return true;
    return false;
}

static uint32_t *prepare_depths(const sweep_state *sweep, const thread_scratch *scratch, size_t band, bool drawn)
{
    const gf_surface *surface = sweep->work.surface;
    const uint32_t bits = surface->depth_clear_bits;
    if (!sweep->work.uses_depths || !(drawn || (surface->depths && bits)))
        return NULL;
    size_t count = gf_band_depth_count(surface->depths ? surface->depth_width : (int)surface->stride);
    uint32_t *depths = surface->depths ? surface->depths + band * count : scratch->depths;
    gf_clear_depths(depths, count, bits, surface->clear_depth, sweep->kernels->fill);
    return depths;
}

static bool is_sprite(const gf_triangle *triangle)
{
    return triangle->number & GF_SPRITE_BIT;
}

/* Draws one sprite, or else as many of the triangles as the kernels can take together. Gives how many that was. */
static size_t draw_run(const sweep_state *sweep, int worker, gf_band *band, const gf_bins *bins, const uint32_t *order,
                       size_t left, bool is_first)
{
    const gf_triangle *triangles = bins->triangles, *first = &triangles[order[0]];
    const gf_draw_state *state = &band->states[first->state];
    band->scissor = band->whole_scissor = state->output->scissor;
    band->scissor.top = gf_max_int(band->scissor.top, band->top);
    band->scissor.bottom = gf_min_int(band->scissor.bottom, band->top + GF_BAND_ROWS);
    if (is_sprite(first)) {
        sweep->kernels->draw_sprite(band, state, &bins->sprites[first->number & ~GF_SPRITE_BIT], is_first && left == 1);
        return 1;
    }
    size_t count = sweep->work.is_one_run && bins->sprite_count == 0 ? left : 1;
    while (count < left && band->states[triangles[order[count]].state].run == state->run &&
           !is_sprite(&triangles[order[count]]))
        count++;
    if (state->program)
        sweep->work.draw_program(sweep->work.context, worker, band, triangles, order, count);
    else
        (band->watch ? &gf_kernels_scalar : sweep->kernels)->draw(band, triangles, order, count);
    return count;
}

static void draw_bins(const sweep_state *sweep, int worker, size_t number, gf_band *band)
{
    const gf_band_sweep *work = &sweep->work;
    band->rows_run_down = work->rows_run_down;
    band->states = work->states;
    band->any_shaded = work->any_shaded;
    if (work->watch && (work->watch->mask || (size_t)work->watch->row / GF_BAND_ROWS == number))
        band->watch = work->watch;
    for (const gf_bins *bins = work->bins; bins < work->bins + work->bins_count; bins++) {
        if (bins->count == 0)
            continue;
        const size_t first = bins->starts[number], end = bins->starts[number + 1];
        for (size_t at = first; at < end;)
            at += draw_run(sweep, worker, band, bins, bins->order + at, end - at, at == first);
    }
}

static void sweep_band(const sweep_state *sweep, int worker, size_t number, bool prefetches)
{
    const thread_scratch *scratch = &sweep->scratch[worker];
    const gf_surface *surface = sweep->work.surface;
    size_t top = number * GF_BAND_ROWS, rows = gf_min_size((size_t)surface->stored.height - top, GF_BAND_ROWS);
    bool drawn = has_triangles(sweep, number);
    if (!drawn && !surface->clear_pending && !sweep->work.uses_depths)
        return;
    bool in_place = !drawn || (surface->stride % GF_BLOCK_SIDE == 0 && rows % GF_BLOCK_SIDE == 0);
    gf_color *home = surface->pixels + top * surface->stride;
    const ptrdiff_t pixels = (ptrdiff_t)(rows * surface->stride);
    gf_band band = {.pixels = in_place ? home : scratch->pixels,
                    .stride = in_place ? surface->stride : band_stride(surface),
                    .top = (int)top,
                    .rows = (int)rows,
                    .ahead = {home, home, pixels, pixels, prefetches ? pixels : 0},
                    .outgrows_cache = in_place && surface->stride * (size_t)surface->stored.height > CACHED_PIXELS,
                    .depths = prepare_depths(sweep, scratch, number, drawn),
                    .clear_pending = surface->clear_pending,
                    .clear_color = surface->clear_color,
                    .scratch = scratch->kernel_scratch};
    if (!in_place && !band.clear_pending)
        copy_rows(band.pixels, band.stride, home, surface->stride, rows);
    if (drawn)
        draw_bins(sweep, worker, number, &band);
    gf_band_flush_clear(&band, sweep->kernels->fill);
    if (!in_place)
        copy_rows(home, surface->stride, band.pixels, band.stride, rows);
}

/* Neighbouring bands share texels, and one can prefetch the next, so jobs are long. But they shorten as the bands run
 * out, so that the threads end together. */
static size_t end_of_job(const sweep_state *sweep, size_t first)
{
    return first + gf_div_ceil(gf_count_bands(sweep->work.surface) - first, sweep->shares);
}

static void sweep_job(void *context, size_t job, int worker)
{
    const sweep_state *sweep = context;
    size_t first = 0;
    while (job-- > 0)
        first = end_of_job(sweep, first);
    size_t end = end_of_job(sweep, first);
    for (size_t band = first; band < end; band++)
        sweep_band(sweep, worker, band, band + 1 < end && !sweep->work.is_sparse);
}

bool gf_sweep_list(const gf_sweeper *sweeper, const gf_band_sweep *sweep, gf_bins *bins)
{
    bool takes_sprites = sweeper->kernels->draw_sprite && !sweep->watch;
    return gf_bins_list_by_band(bins, gf_count_bands(sweep->surface), takes_sprites ? sweep->states : NULL,
                                sweep->rows_run_down);
}

bool gf_sweep_bands(const gf_sweeper *sweeper, const gf_band_sweep *sweep)
{
    gf_surface *surface = sweep->surface;
    int threads = gf_pool_size(sweeper->pool);
    for (int i = 0; i < threads; i++)
        if (!reserve_scratch(&sweeper->scratch[i], sweeper->kernels, band_stride(surface) * GF_BAND_ROWS))
            return false;
    sweep_state state = {*sweep, sweeper->kernels, sweeper->scratch, (size_t)(threads - 1) * SHARES_PER_HELPER + 1};
    size_t jobs = 0;
    for (size_t first = 0; first < gf_count_bands(surface); first = end_of_job(&state, first))
        jobs++;
    gf_pool_run(sweeper->pool, jobs, sweep_job, &state);
    surface->clear_pending = false;
    if (surface->depths && sweep->uses_depths)
        surface->depth_clear_bits = 0;
    return true;
}
