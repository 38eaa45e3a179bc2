#include "oracle/runner/runner.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "base/pool.h"
#include "render/image/image.h"

#include <pthread.h>

enum {
    BACKEND_COUNT = 2,
    PIXELS_IN_FLIGHT = 64 * 1024 * 1024 /* bounds the memory that helpers add to one case */
};

/* A source whose frames are being handed out. */
typedef struct play {
    const gf_worker *owner;
    gf_source *source;
    const bool *wanted;
    gf_frame_job *job;
    void *context;
    int wanted_count, most_helpers;

    pthread_mutex_t source_lock; /* taken before the runner's */
    int frames_begun;

    /* Under the runner's lock. */
    int next_frame, failed_frame;
    gf_error failure;
    int helpers; /* the workers at it, besides the owner */
    struct play *next;
} play;

struct gf_worker {
    gf_runner *runner;
    gf_renderer *renderers[BACKEND_COUNT];
    gf_image *images[BACKEND_COUNT];
    gf_verifier *verifier;
    gf_buffer buffer;
    gf_play_watcher *watcher;
    void *watcher_context;

    /* The frame that it is working on, under the runner's lock. `playing` is NULL if there is none. */
    const play *playing;
    int frame;
};

struct gf_runner {
    gf_runner_desc desc;
    int threads_per_frame;
    gf_pool *pool;
    gf_worker *workers;

    gf_case_job *job;
    void *context;

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    size_t case_count, next_case, cases_done;
    play *open_plays;
};

gf_status gf_runner_create(gf_runner_desc desc, gf_runner **out, gf_error *error)
{
    *out = NULL;
    GF_TRY(gf_isa_resolve(desc.isa, &desc.isa, error));
    gf_runner *runner = gf_alloc(1, sizeof *runner);
    if (!runner)
        return gf_fail_memory(error);
    runner->desc = desc;
    runner->threads_per_frame = 1;
    pthread_mutex_init(&runner->lock, NULL);
    pthread_cond_init(&runner->changed, NULL);
    gf_status status = gf_pool_create(desc.threads, &runner->pool, error);
    if (status == GF_OK) {
        runner->workers = gf_alloc((size_t)gf_pool_size(runner->pool), sizeof *runner->workers);
        status = runner->workers ? GF_OK : gf_fail_memory(error);
    }
    if (status != GF_OK) {
        gf_runner_destroy(runner);
        return status;
    }
    for (int i = 0; i < gf_pool_size(runner->pool); i++)
        runner->workers[i].runner = runner;
    *out = runner;
    return GF_OK;
}

void gf_runner_destroy(gf_runner *runner)
{
    if (!runner)
        return;
    for (int i = 0; runner->workers && i < gf_pool_size(runner->pool); i++) {
        gf_worker *worker = &runner->workers[i];
        gf_buffer_free(&worker->buffer);
        gf_verifier_destroy(worker->verifier);
        for (int backend = 0; backend < BACKEND_COUNT; backend++) {
            gf_renderer_destroy(worker->renderers[backend]);
            gf_image_destroy(worker->images[backend]);
        }
    }
    gf_free(runner->workers);
    gf_pool_destroy(runner->pool);
    pthread_cond_destroy(&runner->changed);
    pthread_mutex_destroy(&runner->lock);
    gf_free(runner);
}

gf_worker *gf_runner_worker(gf_runner *runner)
{
    return runner->workers;
}

gf_status gf_worker_renderer(gf_worker *worker, gf_backend backend, gf_renderer **out, gf_error *error)
{
    if (!worker->renderers[backend]) {
        gf_renderer_desc desc = gf_renderer_defaults();
        desc.backend = backend;
        desc.isa = worker->runner->desc.isa;
        desc.threads = worker->runner->threads_per_frame;
        GF_TRY(gf_renderer_create(&desc, &worker->renderers[backend], error));
    }
    *out = worker->renderers[backend];
    return GF_OK;
}

gf_status gf_worker_verifier(gf_worker *worker, gf_verifier **out, gf_error *error)
{
    if (!worker->verifier)
        GF_TRY(gf_verifier_create(NULL, &worker->verifier, error));
    *out = worker->verifier;
    return GF_OK;
}

gf_hash gf_worker_hash(const gf_worker *worker, const gf_image *image)
{
    return gf_hash_image(image, worker->runner->desc.isa);
}

gf_buffer *gf_worker_buffer(gf_worker *worker)
{
    gf_buffer_truncate(&worker->buffer, 0);
    return &worker->buffer;
}

gf_status gf_worker_draw(gf_worker *worker, gf_backend backend, const gf_frame *frame, gf_image **out, gf_error *error)
{
    gf_image **own = &worker->images[backend];
    if (frame->image) {
        GF_TRY(gf_image_fit(frame->image->width, frame->image->height, own, error));
        if (frame->image != *own)
            memcpy((*own)->pixels, frame->image->pixels, gf_image_bytes(*own));
        *out = *own;
        return GF_OK;
    }
    gf_renderer *renderer;
    GF_TRY(gf_worker_renderer(worker, backend, &renderer, error));
    GF_TRY(gf_image_fit(gf_draw_list_width(frame->list), gf_draw_list_height(frame->list), own, error));
    *out = *own;
    return gf_renderer_draw(renderer, frame->list, *own, error);
}

/* Gives the worker the next frame that is wanted, if there is one. */
static bool claim_frame(play *played, gf_worker *worker, bool *is_alone)
{
    pthread_mutex_lock(&worker->runner->lock);
    while (played->next_frame < played->failed_frame && played->wanted && !played->wanted[played->next_frame])
        played->next_frame++;
    bool has_frame = played->next_frame < played->failed_frame;
    if (has_frame) {
        worker->playing = played;
        worker->frame = played->next_frame++;
    }
    *is_alone = played->helpers == 0;
    pthread_mutex_unlock(&worker->runner->lock);
    return has_frame;
}

static void finish_frame(play *played, gf_worker *worker, gf_status status, const gf_error *error)
{
    pthread_mutex_lock(&worker->runner->lock);
    if (status != GF_OK && worker->frame < played->failed_frame) {
        played->failed_frame = worker->frame;
        played->failure = *error;
        played->failure.status = status;
    }
    worker->playing = NULL;
    pthread_cond_broadcast(&worker->runner->changed);
    pthread_mutex_unlock(&worker->runner->lock);
}

/* Makes a frame outlast the source's next read. */
static gf_status copy_frame(gf_worker *worker, gf_frame *frame, gf_draw_list **snapshot, gf_error *error)
{
    gf_image *image = NULL;
    if (frame->image)
        GF_TRY(gf_worker_draw(worker, GF_BACKEND_CPU, frame, &image, error));
    if (frame->list)
        GF_TRY(gf_draw_list_snapshot(frame->list, snapshot, error));
    *frame = (gf_frame){.number = frame->number, .list = *snapshot, .image = image};
    return GF_OK;
}

/* A worker that is alone keeps the source locked, and saves itself the copy. So does one whose textures may change,
 * as a copy shares them. And so does one whose read has failed, until that is known to all: a source that has failed
 * must not be read on. */
static bool do_next_frame(play *played, gf_worker *worker)
{
    bool is_alone;
    pthread_mutex_lock(&played->source_lock);
    if (!claim_frame(played, worker, &is_alone)) {
        pthread_mutex_unlock(&played->source_lock);
        return false;
    }
    if (played->owner->watcher)
        played->owner->watcher(played->owner->watcher_context, played->frames_begun++, played->wanted_count);
    gf_frame frame;
    gf_draw_list *snapshot = NULL;
    gf_error error;
    gf_status status = gf_source_read(played->source, worker->frame, &frame, &error);
    bool copies = status == GF_OK && !is_alone && !frame.textures_may_change;
    if (copies)
        status = copy_frame(worker, &frame, &snapshot, &error);
    bool has_copy = copies && status == GF_OK;
    if (has_copy)
        pthread_mutex_unlock(&played->source_lock);
    if (status == GF_OK)
        status = played->job(played->context, worker, &frame, &error);
    finish_frame(played, worker, status, &error);
    if (!has_copy)
        pthread_mutex_unlock(&played->source_lock);
    gf_draw_list_destroy(snapshot);
    return true;
}

static void take_frames(play *played, gf_worker *worker)
{
    while (do_next_frame(played, worker))
        continue;
}

static bool has_earlier_frame(const gf_runner *runner, const gf_worker *worker)
{
    for (int i = 0; i < gf_pool_size(runner->pool); i++)
        if (runner->workers[i].playing == worker->playing && runner->workers[i].frame < worker->frame)
            return true;
    return false;
}

bool gf_worker_wait_turn(gf_worker *worker)
{
    gf_runner *runner = worker->runner;
    pthread_mutex_lock(&runner->lock);
    while (has_earlier_frame(runner, worker))
        pthread_cond_wait(&runner->changed, &runner->lock);
    bool goes_on = worker->frame < worker->playing->failed_frame;
    pthread_mutex_unlock(&runner->lock);
    return goes_on;
}

/* Called with the runner locked, by whoever finds that the frames have run out. */
static void close_play(gf_runner *runner, const play *played)
{
    play **link = &runner->open_plays;
    while (*link && *link != played)
        link = &(*link)->next;
    if (*link)
        *link = played->next;
}

static int most_frames_in_flight(const gf_source *source)
{
    return gf_max_int(PIXELS_IN_FLIGHT / gf_max_int(source->width * source->height, 1), 1);
}

static gf_status play_with(int most_helpers, gf_worker *worker, gf_source *source, const bool *wanted,
                           gf_frame_job *job, void *context, gf_error *error)
{
    gf_runner *runner = worker->runner;
    play played = {.owner = worker, .source = source, .wanted = wanted, .job = job, .context = context};
    played.failed_frame = source->frame_count;
    for (int frame = 0; frame < source->frame_count; frame++)
        played.wanted_count += !wanted || wanted[frame];
    played.most_helpers = most_helpers;
    pthread_mutex_init(&played.source_lock, NULL);

    pthread_mutex_lock(&runner->lock);
    played.next = runner->open_plays;
    runner->open_plays = &played;
    pthread_cond_broadcast(&runner->changed);
    pthread_mutex_unlock(&runner->lock);

    take_frames(&played, worker);

    pthread_mutex_lock(&runner->lock);
    close_play(runner, &played);
    while (played.helpers > 0)
        pthread_cond_wait(&runner->changed, &runner->lock);
    pthread_mutex_unlock(&runner->lock);

    pthread_mutex_destroy(&played.source_lock);
    return gf_propagate(&played.failure, error);
}

gf_status gf_worker_play(gf_worker *worker, gf_source *source, const bool *wanted, gf_frame_job *job, void *context,
                         gf_error *error)
{
    return play_with(most_frames_in_flight(source) - 1, worker, source, wanted, job, context, error);
}

gf_status gf_worker_play_alone(gf_worker *worker, gf_source *source, const bool *wanted, gf_frame_job *job,
                               void *context, gf_error *error)
{
    return play_with(0, worker, source, wanted, job, context, error);
}

void gf_worker_watch(gf_worker *worker, gf_play_watcher *watcher, void *context)
{
    worker->watcher = watcher;
    worker->watcher_context = context;
}

static play *least_helped_play(const gf_runner *runner)
{
    play *least = NULL;
    for (play *played = runner->open_plays; played; played = played->next)
        if (played->helpers < played->most_helpers && (!least || played->helpers < least->helpers))
            least = played;
    return least;
}

/* Each of these two is called with the runner locked, and lets go while it works. */
static void do_next_case(gf_runner *runner, gf_worker *worker)
{
    size_t index = runner->next_case++;
    pthread_mutex_unlock(&runner->lock);
    runner->job(runner->context, index, worker);
    pthread_mutex_lock(&runner->lock);
    if (++runner->cases_done == runner->case_count)
        pthread_cond_broadcast(&runner->changed);
}

static void help(gf_runner *runner, gf_worker *worker, play *played)
{
    played->helpers++;
    pthread_mutex_unlock(&runner->lock);
    take_frames(played, worker);
    pthread_mutex_lock(&runner->lock);
    close_play(runner, played);
    played->helpers--;
    pthread_cond_broadcast(&runner->changed);
}

static void work(void *context, size_t index, int worker)
{
    (void)index;
    gf_runner *runner = context;
    pthread_mutex_lock(&runner->lock);
    while (runner->next_case < runner->case_count)
        do_next_case(runner, &runner->workers[worker]);
    while (runner->cases_done < runner->case_count) {
        play *played = least_helped_play(runner);
        if (played)
            help(runner, &runner->workers[worker], played);
        else
            pthread_cond_wait(&runner->changed, &runner->lock);
    }
    pthread_mutex_unlock(&runner->lock);
}

void gf_runner_run(gf_runner *runner, size_t count, gf_case_job *job, void *context)
{
    runner->job = job;
    runner->context = context;
    runner->case_count = count;
    runner->next_case = runner->cases_done = 0;
    gf_pool_run(runner->pool, (size_t)gf_pool_size(runner->pool), work, runner);
}

typedef struct single_run {
    gf_single_job *job;
    void *context;
    gf_error *error;
    gf_status status;
} single_run;

static void run_single(void *context, size_t index, gf_worker *worker)
{
    (void)index;
    single_run *run = context;
    run->status = run->job(run->context, worker, run->error);
}

gf_status gf_run_single(gf_renderer_desc renderer, const gf_source *source, size_t frames, gf_single_job *job,
                        void *context, gf_error *error)
{
    int threads = renderer.threads ? renderer.threads : gf_cpu_count();
    /* GL brings threads of its own, and each context costs much memory. */
    int most = renderer.backend == GF_BACKEND_GL ? 1 : gf_min_int(threads, most_frames_in_flight(source));
    int workers = (int)gf_clamp_size(frames, 1, (size_t)most);
    gf_runner *runner;
    GF_TRY(gf_runner_create((gf_runner_desc){.threads = workers, .isa = renderer.isa}, &runner, error));
    runner->threads_per_frame = threads / workers;
    single_run run = {job, context, error, GF_OK};
    gf_runner_run(runner, 1, run_single, &run);
    gf_runner_destroy(runner);
    return run.status;
}
