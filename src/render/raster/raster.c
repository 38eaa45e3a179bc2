#include "render/raster/raster.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "render/draw/pass_record.h"
#include "render/raster/drawn_box.h"
#include "render/raster/sweep.h"

/* Threads bin side by side, each into bins of its own. Few and long bins are the quickest to draw from. The triangles
 * of one sweep bound the memory that any draw takes. */
enum { FEWEST_PER_BINS = 4096, BINS_PER_HELPER = 4, BINS_PER_SWEEP = 64, TRIANGLES_PER_SWEEP = 256 * 1024 };

struct gf_raster {
    gf_sweeper sweeper;
    gf_targets targets;
    gf_batch batch;
    gf_bins bins[BINS_PER_SWEEP];
    const gf_watch *watch;
    gf_pass_record first_grab;
    bool reuses_grab;
};

gf_status gf_raster_create(const gf_kernels *kernels, int threads, gf_raster **out, gf_error *error)
{
    *out = NULL;
    gf_raster *raster = gf_alloc(1, sizeof *raster);
    if (!raster)
        return gf_fail_memory(error);
    gf_status status = gf_sweeper_init(&raster->sweeper, kernels, threads, error);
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
    for (size_t i = 0; i < BINS_PER_SWEEP; i++)
        gf_bins_free(&raster->bins[i]);
    gf_batch_free(&raster->batch);
    gf_pass_record_free(&raster->first_grab);
    gf_targets_free(&raster->targets);
    gf_sweeper_free(&raster->sweeper);
    gf_free(raster);
}

/* The scalar kernels take no short cuts, so that they can vouch for the others. */
static bool keeps_drawn_boxes(const gf_raster *raster)
{
    return raster->sweeper.kernels != &gf_kernels_scalar;
}

static const gf_watch *watch_on(const gf_raster *raster, gf_target target)
{
    return raster->watch && raster->watch->target == target ? raster->watch : NULL;
}

/* If a clear is still pending after this, a sweep must follow. */
static bool need_pixels(gf_raster *raster, gf_target target)
{
    if (!gf_targets_need_pixels(&raster->targets, target))
        return false;
    if (target != GF_TARGET_FRAME && keeps_drawn_boxes(raster))
        gf_surface_clear_drawn(&raster->targets.surfaces[target], raster->sweeper.kernels->fill);
    return true;
}

/* Makes a target's pixels ready to be read. */
static bool flush_clear(gf_raster *raster, gf_target target)
{
    gf_band_sweep sweep = {.surface = &raster->targets.surfaces[target]};
    return need_pixels(raster, target) && (!sweep.surface->clear_pending || gf_sweep_bands(&raster->sweeper, &sweep));
}

typedef struct binning {
    gf_raster *raster;
    const gf_band_sweep *sweep;
    size_t first, end, per_bins;
} binning;

static void bin_job(void *context, size_t job, int worker)
{
    (void)worker;
    const binning *work = context;
    size_t first = work->first + job * work->per_bins;
    gf_bins *bins = &work->raster->bins[job];
    gf_bins_fill(bins, &work->raster->batch, first, gf_min_size(first + work->per_bins, work->end));
    bins->failed = bins->failed || !gf_sweep_list(&work->raster->sweeper, work->sweep, bins);
}

static bool draw_triangles(gf_raster *raster, gf_target target, size_t first, size_t end)
{
    const gf_batch *batch = &raster->batch;
    const size_t helpers = (size_t)gf_pool_size(raster->sweeper.pool) - 1;
    const size_t most_bins = gf_min_size(gf_max_size(helpers * BINS_PER_HELPER, 1), BINS_PER_SWEEP);
    const size_t per_bins = gf_max_size(gf_div_ceil(end - first, most_bins), FEWEST_PER_BINS);
    gf_band_sweep sweep = {.surface = &raster->targets.surfaces[target],
                           .bins = raster->bins,
                           .bins_count = gf_div_ceil(end - first, per_bins),
                           .states = batch->states,
                           .rows_run_down = batch->view.rows_run_down,
                           .any_shaded = batch->any_shaded,
                           .uses_depths = batch->uses_depths,
                           .is_one_run = batch->is_one_run,
                           .watch = watch_on(raster, target)};
    gf_pool_run(raster->sweeper.pool, sweep.bins_count, bin_job, &(binning){raster, &sweep, first, end, per_bins});
    gf_box bounds = {0};
    for (size_t i = 0; i < sweep.bins_count; i++) {
        if (raster->bins[i].failed)
            return false;
        gf_surface_note_drawn(sweep.surface, &raster->bins[i], batch->view.scissor);
        bounds = gf_box_around(bounds, raster->bins[i].bounds);
    }
    sweep.is_sparse = !sweep.surface->clear_pending && (batch->sampled_box || sweep.surface->contents.is_known);
    const gf_box scissor = batch->outputs->scissor;
    if (batch->sampled_box)
        batch->outputs->scissor = bounds;
    bool drawn = gf_sweep_bands(&raster->sweeper, &sweep);
    batch->outputs->scissor = scissor;
    return drawn;
}

static bool draw_batch(gf_raster *raster, size_t pass_number)
{
    gf_targets *targets = &raster->targets;
    const gf_pass *pass = &targets->list->passes[pass_number];
    gf_batch *batch = &raster->batch;
    gf_target target = pass->desc.target;
    const gf_surface *surface = &targets->surfaces[target];
    size_t count = gf_batch_triangle_count(batch);
    if (count == 0)
        return true;
    if (!need_pixels(raster, target))
        return false;

    /* Depths that only one sweep uses never leave the cache. */
    bool is_last_sweep = surface->last_depth_pass == pass_number && count <= TRIANGLES_PER_SWEEP &&
                         batch->first_draw + batch->draw_count == pass->first_draw + pass->draw_count;
    if (batch->uses_depths && !is_last_sweep && !gf_targets_need_depths(targets, target))
        return false;

    gf_batch_project(batch, raster->sweeper.kernels, raster->sweeper.pool);
    for (size_t first = 0; first < count; first += TRIANGLES_PER_SWEEP)
        if (!draw_triangles(raster, target, first, gf_min_size(first + TRIANGLES_PER_SWEEP, count)))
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
        surface->clear_pending = true;
        surface->depth_clear_bits = UINT32_MAX;
        surface->clear_color = pass->desc.clear_color;
    }
    for (size_t i = pass->first_draw; i < end; i++)
        if (list->draws[i].desc.texture_target && !flush_clear(raster, list->draws[i].desc.texture_target))
            return false;
    bool trims = !watch_on(raster, pass->desc.target); /* a watch is told of transparent fragments too */
    for (size_t first = pass->first_draw; first < end; first += raster->batch.draw_count)
        if (!gf_batch_begin(&raster->batch, &raster->targets, pass, first, trims) || !draw_batch(raster, number))
            return false;
    return true;
}

/* Draws a pass, unless its target's memory still holds what the same pass drew for an earlier frame. */
static bool draw_or_reuse_pass(gf_raster *raster, size_t number, bool may_reuse)
{
    const gf_pass *pass = &raster->targets.list->passes[number];
    gf_surface *surface = &raster->targets.surfaces[pass->desc.target];
    uint64_t version = may_reuse && surface->last_depth_pass <= number
                           ? gf_pass_record_update(&raster->first_grab, raster->targets.list, pass)
                           : 0;
    if (version && !gf_targets_need_pixels(&raster->targets, pass->desc.target))
        return false;
    if (version && surface->contents.recorded_pass == version)
        surface->clear_pending = false;
    else if (!draw_pass(raster, number))
        return false;
    surface->contents.recorded_pass = surface->clear_pending ? 0 : version;
    gf_targets_end_pass(&raster->targets, number);
    return true;
}

static bool draw_frame(gf_raster *raster, const gf_draw_list *list, gf_image *frame)
{
    if (!gf_targets_begin(&raster->targets, list, frame))
        return false;
    bool may_reuse = raster->reuses_grab && keeps_drawn_boxes(raster) && !raster->watch;
    for (size_t i = 0; i < list->pass_count; i++) {
        bool is_off_screen = list->passes[i].desc.target != GF_TARGET_FRAME;
        if (!draw_or_reuse_pass(raster, i, may_reuse && is_off_screen))
            return false;
        may_reuse &= !is_off_screen;
    }
    return flush_clear(raster, GF_TARGET_FRAME);
}

void gf_raster_reuse_grab(gf_raster *raster, bool reuses)
{
    raster->reuses_grab = reuses;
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
