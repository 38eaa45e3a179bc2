#include "tools/fit/trials.h"

#include "base/minmax.h"
#include "cocos/stage/stage.h"
#include "render/image/image.h"

#include <math.h>
#include <stdlib.h>

typedef struct gf_trial_worker {
    gf_renderer *renderer;
    gf_draw_list *list;
    gf_image *frame;
    gf_pyramid pyramid;
    gf_arena arena;
    gf_error failure;
} worker;

static gf_status load_picture(const gf_trials *trials, const char *path, gf_image **out, gf_error *error)
{
    GF_TRY(gf_picture_load(path, out, NULL, error));
    int width = (*out)->width, height = (*out)->height;
    if (width == trials->width && height == trials->height)
        return GF_OK;
    gf_image_destroy(*out);
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s is %dx%d, and the scene's frames are %dx%d", path, width, height,
                   trials->width, trials->height);
}

gf_status gf_trials_make_pyramid(const gf_trials *trials, gf_pyramid *out, gf_error *error)
{
    return gf_pyramid_create(trials->width, trials->height, trials->frame_count, out, error);
}

static gf_status draw_still(gf_trials *trials, worker *self, gf_error *error)
{
    gf_scene *scene;
    GF_TRY(gf_pyramid_create(trials->width, trials->height, 1, &trials->still, error));
    GF_TRY(gf_scene_spec_load(trials->spec, NULL, &scene, error));
    gf_status status = gf_stage_draw(gf_scene_stage(scene), self->list, error);
    if (status == GF_OK)
        status = gf_renderer_draw(self->renderer, self->list, self->frame, error);
    gf_pyramid_set_frame(&trials->still, 0, self->frame, NULL);
    gf_scene_destroy(scene);
    return status;
}

gf_status gf_trials_open(gf_trials *trials, const gf_recorded_frame *frames, size_t frame_count,
                         gf_renderer_desc renderer, gf_error *error)
{
    trials->renderer = renderer;
    trials->frames = frames;
    trials->frame_count = frame_count;
    GF_TRY(gf_pool_create(renderer.threads, &trials->pool, error));
    if (!(trials->workers = gf_alloc((size_t)gf_pool_size(trials->pool), sizeof(worker))))
        return gf_fail_memory(error);
    renderer.threads = 1;
    for (worker *each = trials->workers; each < trials->workers + gf_pool_size(trials->pool); each++) {
        GF_TRY(gf_renderer_create(&renderer, &each->renderer, error));
        GF_TRY(gf_draw_list_create(&each->list, error));
        GF_TRY(gf_image_create(trials->width, trials->height, &each->frame, error));
        GF_TRY(gf_trials_make_pyramid(trials, &each->pyramid, error));
    }
    GF_TRY(draw_still(trials, trials->workers, error));
    GF_TRY(gf_trials_make_pyramid(trials, &trials->wanted, error));
    for (size_t i = 0; i < frame_count; i++) {
        gf_image *picture;
        GF_TRY(load_picture(trials, frames[i].path, &picture, error));
        gf_pyramid_set_frame(&trials->wanted, i, picture, &trials->still);
        gf_image_destroy(picture);
    }
    return GF_OK;
}

void gf_trials_close(gf_trials *trials)
{
    for (int i = 0; trials->workers && i < gf_pool_size(trials->pool); i++) {
        worker *each = &trials->workers[i];
        gf_renderer_destroy(each->renderer);
        gf_draw_list_destroy(each->list);
        gf_image_destroy(each->frame);
        gf_pyramid_free(&each->pyramid);
        gf_arena_free(&each->arena);
    }
    gf_free(trials->workers);
    gf_free(trials->known);
    gf_pool_destroy(trials->pool);
    gf_pyramid_free(&trials->still);
    gf_pyramid_free(&trials->wanted);
}

/* The scene is made to last until that frame, since its own length may depend on the values. */
static gf_status load_scene(const gf_trials *trials, worker *self, const double *values, int last_frame, gf_scene **out,
                            gf_error *error)
{
    const char *overrides[GF_MAX_UNKNOWNS + 1];
    size_t count = trials->unknowns->key_count;
    gf_arena_reset(&self->arena);
    for (size_t i = 0; i <= count; i++) {
        overrides[i] = i < count ? gf_varied_key_override(&self->arena, &trials->unknowns->keys[i], values)
                                 : gf_arena_printf(&self->arena, "/frames=%ld", last_frame + 1L);
        if (!overrides[i])
            return gf_fail_memory(error);
    }
    return gf_scene_spec_load(trials->spec, &(gf_variation){.overrides = overrides, .override_count = count + 1}, out,
                              error);
}

static gf_status draw(worker *self, gf_scene *scene, int frame, gf_error *error)
{
    GF_TRY(gf_scene_draw(scene, frame, self->list, error));
    return gf_renderer_draw(self->renderer, self->list, self->frame, error);
}

typedef struct batch_run {
    gf_trials *trials;
    gf_trial *batch;
    gf_pyramid *pictures;
    size_t *unknown; /* the places in the batch of those to draw */
} batch_run;

static void run_trial(void *context, size_t job, int thread)
{
    const batch_run *run = context;
    const gf_trials *trials = run->trials;
    worker *self = &trials->workers[thread];
    gf_trial *trial = &run->batch[run->unknown[job]];
    gf_pyramid *pyramid = run->pictures ? &run->pictures[run->unknown[job]] : &self->pyramid;
    if (self->failure.status != GF_OK)
        return;
    gf_scene *scene = NULL;
    gf_status status =
        load_scene(trials, self, trial->values, trials->frames[trials->frame_count - 1].frame, &scene, &self->failure);
    for (size_t i = 0; i < trials->frame_count && status == GF_OK; i++) {
        status = draw(self, scene, trials->frames[i].frame, &self->failure);
        gf_pyramid_set_frame(pyramid, i, self->frame, &trials->still);
    }
    trial->used_random = scene && gf_scene_stage(scene)->manager.used_random;
    gf_scene_destroy(scene);
    for (int level = 0; level < GF_PYRAMID_LEVELS; level++)
        trial->costs[level] = gf_pyramid_product(pyramid, pyramid, &trials->wanted, level);
    if (trials->wants_statistics)
        gf_pyramid_compare_statistics(pyramid, &trials->wanted, trial->misses);
}

/* Makes its values ones that a scene can hold, and gives it the costs of an earlier trial with the same. */
static bool recall(const gf_trials *trials, gf_trial *trial)
{
    size_t count = trials->unknowns->count;
    for (size_t i = 0; i < count; i++) {
        const gf_unknown *unknown = &trials->unknowns->items[i];
        double value = fmin(fmax(trial->values[i], unknown->low), unknown->high);
        trial->values[i] = unknown->is_whole ? floor(value + 0.5) : (float)value;
    }
    for (size_t k = trials->count; k-- > 0;) {
        if (memcmp((void *)trials->known[k].values, (void *)trial->values, count * sizeof(double)) == 0) {
            *trial = trials->known[k];
            return true;
        }
    }
    return false;
}

gf_status gf_trials_run(gf_trials *trials, gf_trial *batch, size_t count, gf_pyramid *pictures, gf_error *error)
{
    if (!GF_RESERVE(trials->known, trials->capacity, trials->count + count))
        return gf_fail_memory(error);
    batch_run run = {trials, batch, pictures, gf_alloc(count, sizeof(size_t))};
    if (!run.unknown)
        return gf_fail_memory(error);
    size_t jobs = 0;
    for (size_t i = 0; i < count; i++)
        if (!recall(trials, &batch[i]) || pictures)
            run.unknown[jobs++] = i;
    gf_pool_run(trials->pool, jobs, run_trial, &run);
    for (size_t job = 0; job < jobs; job++)
        trials->known[trials->count++] = batch[run.unknown[job]];
    gf_free(run.unknown);
    if (trials->progress)
        gf_progress_advance(trials->progress, jobs);
    for (int i = 0; i < gf_pool_size(trials->pool); i++)
        GF_TRY(gf_propagate(&trials->workers[i].failure, error));
    return GF_OK;
}

static gf_status add_residual(const gf_trials *trials, const gf_image *drawn, const char *path, gf_residual *sums,
                              gf_error *error)
{
    gf_image *wanted;
    GF_TRY(load_picture(trials, path, &wanted, error));
    for (size_t at = 0; at < gf_image_bytes(drawn); at += 4) {
        int most = 0;
        for (size_t channel = at; channel < at + 3; channel++) {
            int apart = abs(drawn->pixels[channel] - wanted->pixels[channel]);
            sums->mean_error += apart;
            most = gf_max_int(most, apart);
        }
        sums->far_share += most > GF_FAR_LEVELS;
    }
    gf_image_destroy(wanted);
    return GF_OK;
}

gf_status gf_trials_measure(gf_trials *trials, const double *values, const gf_recorded_frame *frames, size_t count,
                            gf_residual *out, gf_error *error)
{
    gf_scene *scene;
    gf_residual sums = {0};
    GF_TRY(load_scene(trials, trials->workers, values, frames[count - 1].frame, &scene, error));
    gf_status status = GF_OK;
    for (size_t i = 0; i < count && status == GF_OK; i++) {
        status = draw(trials->workers, scene, frames[i].frame, error);
        if (status == GF_OK)
            status = add_residual(trials, trials->workers->frame, frames[i].path, &sums, error);
    }
    gf_scene_destroy(scene);
    double pixels = (double)count * trials->width * trials->height;
    *out = (gf_residual){sums.mean_error / (3 * pixels), sums.far_share / pixels};
    return status;
}
