#include "raster/raster.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "raster/sweep.h"

/* Threads bin side by side, each into bins of its own. Their number bounds the memory that any draw takes. */
enum { TRIANGLES_PER_BINS = 4096, BINS_PER_SWEEP = 64, TRIANGLES_PER_SWEEP = TRIANGLES_PER_BINS * BINS_PER_SWEEP };

struct gf_raster {
    const gf_kernels *kernels;
    gf_pool *pool;
    gf_workbench *benches;
    gf_targets targets;
    gf_batch batch;
    gf_bins bins[BINS_PER_SWEEP];
    const gf_watch *watch;
};

gf_status gf_raster_create(const gf_kernels *kernels, int threads, gf_raster **out, gf_error *error)
{
    *out = NULL;
    gf_raster *raster = gf_alloc(1, sizeof *raster);
    if (!raster)
        return gf_fail_memory(error);
    raster->kernels = kernels;
    gf_status status = gf_pool_create(threads, &raster->pool, error);
    if (status == GF_OK) {
        raster->benches = gf_alloc((size_t)gf_pool_size(raster->pool), sizeof *raster->benches);
        status = raster->benches ? GF_OK : gf_fail_memory(error);
    }
    if (status == GF_OK)
        *out = raster;
    else
        gf_raster_destroy(raster);
    return status;
}

void gf_raster_destroy(gf_raster *raster)
{
    if (!raster)
        return;
    for (int i = 0; raster->benches && i < gf_pool_size(raster->pool); i++)
        gf_workbench_free(&raster->benches[i]);
    for (size_t i = 0; i < BINS_PER_SWEEP; i++)
        gf_bins_free(&raster->bins[i]);
    gf_batch_free(&raster->batch);
    gf_targets_free(&raster->targets);
    gf_free(raster->benches);
    gf_pool_destroy(raster->pool);
    gf_free(raster);
}

static gf_sweep sweep_of(gf_raster *raster, gf_target target)
{
    return (gf_sweep){
        .kernels = raster->kernels, .benches = raster->benches, .surface = &raster->targets.surfaces[target]};
}

/* Makes a target's pixels ready to be read. */
static bool settle(gf_raster *raster, gf_target target)
{
    gf_sweep sweep = sweep_of(raster, target);
    return !sweep.surface->owes_clear ||
           (gf_targets_need_pixels(&raster->targets, target) && gf_sweep_run(&sweep, raster->pool));
}

typedef struct binning {
    gf_raster *raster;
    size_t first, end, band_count;
} binning;

static void bin_job(void *context, size_t job, int worker)
{
    (void)worker;
    const binning *work = context;
    size_t first = work->first + job * TRIANGLES_PER_BINS;
    gf_bins_fill(&work->raster->bins[job], &work->raster->batch, first,
                 gf_lesser_size(first + TRIANGLES_PER_BINS, work->end), work->band_count);
}

static bool draw_triangles(gf_raster *raster, gf_target target, size_t first, size_t end)
{
    gf_sweep sweep = sweep_of(raster, target);
    sweep.batch = &raster->batch;
    sweep.bins = raster->bins;
    sweep.bins_count = gf_pieces(end - first, TRIANGLES_PER_BINS);
    sweep.watch = raster->watch && raster->watch->target == target ? raster->watch : NULL;
    gf_pool_run(raster->pool, sweep.bins_count, bin_job, &(binning){raster, first, end, gf_band_count(sweep.surface)});
    for (size_t i = 0; i < sweep.bins_count; i++)
        if (raster->bins[i].failed)
            return false;
    return gf_sweep_run(&sweep, raster->pool);
}

static bool draw_batch(gf_raster *raster, size_t pass_number)
{
    gf_targets *targets = &raster->targets;
    const gf_pass *pass = &targets->list->passes[pass_number];
    gf_batch *batch = &raster->batch;
    gf_target target = pass->desc.target;
    const gf_surface *surface = &targets->surfaces[target];
    size_t count = gf_batch_triangle_count(batch);
    if (!gf_targets_need_pixels(targets, target))
        return false;

    /* Depths that only one sweep uses never leave the cache. */
    bool is_last_sweep = surface->last_depth_pass == pass_number && count <= TRIANGLES_PER_SWEEP &&
                         batch->first_draw + batch->draw_count == pass->first_draw + pass->draw_count;
    if (batch->tests_depth && !is_last_sweep &&
        !gf_targets_need_depths(targets, target, gf_band_count(surface) * GF_BAND_ROWS * gf_band_stride(surface)))
        return false;

    gf_batch_project(batch, raster->kernels, raster->pool);
    for (size_t first = 0; first < count; first += TRIANGLES_PER_SWEEP)
        if (!draw_triangles(raster, target, first, gf_lesser_size(first + TRIANGLES_PER_SWEEP, count)))
            return false;
    return true;
}

static bool draw_pass(gf_raster *raster, size_t number)
{
    const gf_draw_list *list = raster->targets.list;
    const gf_pass *pass = &list->passes[number];
    size_t end = pass->first_draw + pass->draw_count;
    if (pass->desc.clear) {
        gf_surface *surface = &raster->targets.surfaces[pass->desc.target];
        surface->owes_clear = surface->owes_depth_clear = true;
        surface->clear_color = pass->desc.clear_color;
    }
    for (size_t i = pass->first_draw; i < end; i++)
        if (list->draws[i].desc.texture_target && !settle(raster, list->draws[i].desc.texture_target))
            return false;
    for (size_t first = pass->first_draw; first < end; first += raster->batch.draw_count)
        if (!gf_batch_begin(&raster->batch, &raster->targets, pass, first) || !draw_batch(raster, number))
            return false;
    gf_targets_end_pass(&raster->targets, number);
    return true;
}

static bool draw_frame(gf_raster *raster, const gf_draw_list *list, gf_image *frame)
{
    if (!gf_targets_begin(&raster->targets, list, frame))
        return false;
    for (size_t i = 0; i < list->pass_count; i++)
        if (!draw_pass(raster, i))
            return false;
    return settle(raster, GF_TARGET_FRAME);
}

gf_status gf_raster_draw(gf_raster *raster, const gf_draw_list *list, gf_image *frame, const gf_watch *watch,
                         gf_error *error)
{
    raster->watch = watch;
    gf_float_mode callers = gf_float_mode_enter();
    bool drawn = draw_frame(raster, list, frame);
    gf_float_mode_leave(callers);
    return drawn ? GF_OK : gf_fail_memory(error);
}
