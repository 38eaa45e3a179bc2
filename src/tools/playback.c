#include "tools/playback.h"

#include "base/cpu.h"
#include "base/memory.h"
#include "base/pool.h"
#include "image/image.h"
#include "tools/terminal.h"

#include <stdatomic.h>

/* Frames in flight are kept to about this many pixels; the threads that are left over share each frame's drawing. */
enum { PIXELS_IN_FLIGHT = 48 * 1024 * 1024 };

typedef struct lane_state {
    gf_renderer *renderer;
    gf_image *frame;
    gf_buffer encoded;
} lane_state;

/* Lets shots through one at a time, in order. */
typedef struct turnstile {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    size_t next;
} turnstile;

typedef struct playing {
    const gf_playback *playback;
    lane_state *lanes;
    int lane_count;
    gf_draw_list *list;
    turnstile preparing, delivering;
    atomic_size_t first_failure;
    pthread_mutex_t failure_lock;
    gf_error failure;
    gf_progress progress;
} playing;

static void enter(turnstile *gate, size_t index)
{
    pthread_mutex_lock(&gate->lock);
    while (gate->next != index)
        pthread_cond_wait(&gate->moved, &gate->lock);
    pthread_mutex_unlock(&gate->lock);
}

static void leave(turnstile *gate)
{
    pthread_mutex_lock(&gate->lock);
    gate->next++;
    pthread_cond_broadcast(&gate->moved);
    pthread_mutex_unlock(&gate->lock);
}

static void note(playing *run, size_t index, gf_status status, const gf_error *error)
{
    if (status == GF_OK)
        return;
    pthread_mutex_lock(&run->failure_lock);
    if (index < run->first_failure) {
        run->first_failure = index;
        run->failure = *error;
        run->failure.status = status;
    }
    pthread_mutex_unlock(&run->failure_lock);
}

/* With several lanes the next shot will tick the stage while this one is drawn, so it needs a snapshot. */
static gf_status prepare(playing *run, size_t index, gf_draw_list **snapshot, gf_error *error)
{
    GF_TRY(run->playback->prepare(run->playback->context, index, run->list, error));
    return run->lane_count > 1 ? gf_draw_list_snapshot(run->list, snapshot, error) : GF_OK;
}

gf_status gf_frame_fit(const gf_draw_list *list, gf_image **frame, gf_error *error)
{
    int width = gf_draw_list_width(list), height = gf_draw_list_height(list);
    if (*frame && (*frame)->width == width && (*frame)->height == height)
        return GF_OK;
    gf_image_destroy(*frame);
    return gf_image_create_unset(width, height, frame, error);
}

static gf_status draw(const gf_playback *playback, lane_state *lane, gf_shot *shot, gf_error *error)
{
    GF_TRY(gf_frame_fit(shot->list, &lane->frame, error));
    shot->frame = lane->frame;
    gf_buffer_truncate(&lane->encoded, 0);
    GF_TRY(gf_renderer_draw(lane->renderer, shot->list, shot->frame, error));
    return playback->process ? playback->process(playback->context, shot, error) : GF_OK;
}

static void play_shot(void *context, size_t index, int worker)
{
    playing *run = context;
    const gf_playback *playback = run->playback;
    lane_state *lane = &run->lanes[worker];
    gf_draw_list *snapshot = NULL;
    gf_error error;

    enter(&run->preparing, index);
    if (index < run->first_failure)
        note(run, index, prepare(run, index, &snapshot, &error), &error);
    leave(&run->preparing);

    gf_shot shot = {.index = index, .list = snapshot ? snapshot : run->list, .encoded = &lane->encoded};
    if (index < run->first_failure)
        note(run, index, draw(playback, lane, &shot, &error), &error);

    if (playback->deliver) {
        enter(&run->delivering, index);
        if (index < run->first_failure)
            note(run, index, playback->deliver(playback->context, &shot, &error), &error);
        leave(&run->delivering);
    }
    gf_draw_list_destroy(snapshot);
    gf_progress_advance(&run->progress, index < run->first_failure);
}

static int count_lanes(const gf_playback *playback, int threads)
{
    size_t lanes = PIXELS_IN_FLIGHT / ((size_t)playback->width * (size_t)playback->height);
    /* GL brings threads of its own, and each context costs much memory. */
    if (lanes < 1 || playback->count < 1 || playback->renderer.backend == GF_BACKEND_GL)
        return 1;
    lanes = lanes < playback->count ? lanes : playback->count;
    return lanes < (size_t)threads ? (int)lanes : threads;
}

static gf_status play(playing *run, int threads, gf_error *error)
{
    gf_renderer_desc desc = run->playback->renderer;
    desc.threads = threads / run->lane_count;
    for (int i = 0; i < run->lane_count; i++)
        GF_TRY(gf_renderer_create(&desc, &run->lanes[i].renderer, error));
    GF_TRY(gf_draw_list_create(&run->list, error));
    gf_pool *pool;
    GF_TRY(gf_pool_create(run->lane_count, &pool, error));

    const char *label = run->playback->label;
    gf_progress_begin(&run->progress, label, label ? run->playback->count : 0);
    gf_pool_run(pool, run->playback->count, play_shot, run);
    gf_progress_end(&run->progress);
    gf_pool_destroy(pool);
    if (run->failure.status != GF_OK && error)
        *error = run->failure;
    return run->failure.status;
}

gf_status gf_playback_run(const gf_playback *playback, gf_error *error)
{
    int threads = playback->renderer.threads ? playback->renderer.threads : gf_cpu_count();
    playing run = {.playback = playback,
                   .lane_count = count_lanes(playback, threads),
                   .preparing = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0},
                   .delivering = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0},
                   .first_failure = SIZE_MAX,
                   .failure_lock = PTHREAD_MUTEX_INITIALIZER};
    run.lanes = gf_alloc((size_t)run.lane_count, sizeof *run.lanes);
    if (!run.lanes)
        return gf_fail_memory(error);
    gf_status status = play(&run, threads, error);
    for (int i = 0; i < run.lane_count; i++) {
        gf_renderer_destroy(run.lanes[i].renderer);
        gf_image_destroy(run.lanes[i].frame);
        gf_buffer_free(&run.lanes[i].encoded);
    }
    gf_free(run.lanes);
    gf_draw_list_destroy(run.list);
    return status;
}
