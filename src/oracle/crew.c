#include "oracle/crew.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "format/scene.h"
#include "image/image.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    BACKEND_COUNT = 2,
    PIXELS_IN_FLIGHT = 64 * 1024 * 1024 /* bounds the memory that helpers add to one case */
};

struct gf_worker {
    gf_crew *crew;
    gf_draw_list *list;
    gf_renderer *renderers[BACKEND_COUNT];
    gf_image *frames[BACKEND_COUNT];
    gf_verifier *verifier;
    gf_play_watcher *watcher;
    void *watcher_context;
};

/* A scene whose frames are being handed out. */
typedef struct play {
    const gf_worker *owner;
    gf_scene *scene;
    const bool *wanted;
    gf_frame_job *job;
    void *context;

    pthread_mutex_t stage_lock; /* guards the scene, and the three fields below */
    int next_frame, failed_frame;
    gf_error failure;

    /* Changed under the crew's lock. */
    atomic_int helpers;
    int most_helpers;
    struct play *next;
} play;

struct gf_crew {
    gf_crew_desc desc;
    gf_pool *pool;
    gf_worker *workers;

    gf_case_job *job;
    void *context;

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    size_t case_count, next_case, cases_done;
    play *open_plays;
};

gf_status gf_crew_create(gf_crew_desc desc, gf_crew **out, gf_error *error)
{
    *out = NULL;
    GF_TRY(gf_isa_resolve(desc.isa, &desc.isa, error));
    gf_crew *crew = gf_alloc(1, sizeof *crew);
    if (!crew)
        return gf_fail_memory(error);
    crew->desc = desc;
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->changed, NULL);
    gf_status status = gf_pool_create(desc.threads, &crew->pool, error);
    if (status == GF_OK) {
        crew->workers = gf_alloc((size_t)gf_pool_size(crew->pool), sizeof *crew->workers);
        status = crew->workers ? GF_OK : gf_fail_memory(error);
    }
    if (status != GF_OK) {
        gf_crew_destroy(crew);
        return status;
    }
    for (int i = 0; i < gf_pool_size(crew->pool); i++)
        crew->workers[i].crew = crew;
    *out = crew;
    return GF_OK;
}

void gf_crew_destroy(gf_crew *crew)
{
    if (!crew)
        return;
    for (int i = 0; crew->workers && i < gf_pool_size(crew->pool); i++) {
        gf_worker *worker = &crew->workers[i];
        gf_draw_list_destroy(worker->list);
        gf_verifier_destroy(worker->verifier);
        for (int backend = 0; backend < BACKEND_COUNT; backend++) {
            gf_renderer_destroy(worker->renderers[backend]);
            gf_image_destroy(worker->frames[backend]);
        }
    }
    gf_free(crew->workers);
    gf_pool_destroy(crew->pool);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
    gf_free(crew);
}

gf_worker *gf_crew_leader(gf_crew *crew)
{
    return crew->workers;
}

gf_status gf_worker_renderer(gf_worker *worker, gf_backend backend, gf_renderer **out, gf_error *error)
{
    if (!worker->renderers[backend]) {
        gf_renderer_desc desc = gf_renderer_defaults();
        desc.backend = backend;
        desc.isa = worker->crew->desc.isa;
        desc.threads = 1;
        GF_TRY(gf_renderer_create(&desc, &worker->renderers[backend], error));
    }
    *out = worker->renderers[backend];
    return GF_OK;
}

gf_status gf_worker_verifier(gf_worker *worker, gf_verifier **out, gf_error *error)
{
    if (!worker->verifier) {
        gf_verifier_desc desc = gf_verifier_defaults();
        desc.profile = worker->crew->desc.profile;
        GF_TRY(gf_verifier_create(&desc, &worker->verifier, error));
    }
    *out = worker->verifier;
    return GF_OK;
}

gf_hash gf_worker_hash(const gf_worker *worker, const gf_image *image)
{
    return gf_hash_image(image, worker->crew->desc.isa);
}

gf_status gf_worker_list(gf_worker *worker, gf_scene *scene, int frame, const gf_draw_list **out, gf_error *error)
{
    if (!worker->list)
        GF_TRY(gf_draw_list_create(&worker->list, error));
    *out = worker->list;
    return gf_scene_draw(scene, frame, worker->list, error);
}

gf_status gf_worker_draw(gf_worker *worker, gf_backend backend, const gf_draw_list *list, const gf_image **out,
                         gf_error *error)
{
    gf_renderer *renderer;
    GF_TRY(gf_worker_renderer(worker, backend, &renderer, error));
    gf_image **frame = &worker->frames[backend];
    int width = gf_draw_list_width(list), height = gf_draw_list_height(list);
    if (!*frame || (*frame)->width != width || (*frame)->height != height) {
        gf_image_destroy(*frame);
        GF_TRY(gf_image_create_unset(width, height, frame, error));
    }
    *out = *frame;
    return gf_renderer_draw(renderer, list, *frame, error);
}

gf_status gf_worker_draw_frame(gf_worker *worker, gf_scene *scene, int frame, const gf_image **out, gf_error *error)
{
    const gf_draw_list *list;
    GF_TRY(gf_worker_list(worker, scene, frame, &list, error));
    return gf_worker_draw(worker, GF_BACKEND_CPU, list, out, error);
}

/* Called with the stage locked. A list borrows from the stage, so the lock is let go only once there is a copy; and a
 * worker that is alone saves itself the copy. */
static gf_status do_frame(play *played, gf_worker *worker, int frame, gf_error *error)
{
    const gf_draw_list *list;
    GF_TRY(gf_worker_list(worker, played->scene, frame, &list, error));
    if (atomic_load(&played->helpers) == 0)
        return played->job(played->context, worker, frame, list, error);
    gf_draw_list *copy;
    GF_TRY(gf_draw_list_snapshot(list, &copy, error));
    pthread_mutex_unlock(&played->stage_lock);
    gf_status status = played->job(played->context, worker, frame, copy, error);
    gf_draw_list_destroy(copy);
    pthread_mutex_lock(&played->stage_lock);
    return status;
}

static void take_frames(play *played, gf_worker *worker)
{
    pthread_mutex_lock(&played->stage_lock);
    while (played->next_frame < played->failed_frame) {
        int frame = played->next_frame++;
        if (played->wanted && !played->wanted[frame])
            continue;
        if (played->owner->watcher)
            played->owner->watcher(played->owner->watcher_context, frame, gf_scene_frame_count(played->scene));
        gf_error error;
        gf_status status = do_frame(played, worker, frame, &error);
        if (status != GF_OK && frame < played->failed_frame) {
            played->failed_frame = frame;
            played->failure = error;
        }
    }
    pthread_mutex_unlock(&played->stage_lock);
}

/* Called with the crew locked, by whoever finds that the frames have run out. */
static void close_play(gf_crew *crew, const play *played)
{
    play **link = &crew->open_plays;
    while (*link && *link != played)
        link = &(*link)->next;
    if (*link)
        *link = played->next;
}

gf_status gf_worker_play(gf_worker *worker, gf_scene *scene, const bool *wanted, gf_frame_job *job, void *context,
                         gf_error *error)
{
    gf_crew *crew = worker->crew;
    gf_stage_desc stage = gf_scene_desc(scene);
    play played = {.owner = worker, .scene = scene, .wanted = wanted, .job = job, .context = context};
    played.failed_frame = gf_scene_frame_count(scene);
    played.most_helpers = PIXELS_IN_FLIGHT / stage.frame_width / stage.frame_height;
    pthread_mutex_init(&played.stage_lock, NULL);

    pthread_mutex_lock(&crew->lock);
    played.next = crew->open_plays;
    crew->open_plays = &played;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);

    take_frames(&played, worker);

    pthread_mutex_lock(&crew->lock);
    close_play(crew, &played);
    while (atomic_load(&played.helpers) > 0)
        pthread_cond_wait(&crew->changed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);

    pthread_mutex_destroy(&played.stage_lock);
    if (played.failure.status != GF_OK && error)
        *error = played.failure;
    return played.failure.status;
}

void gf_worker_watch(gf_worker *worker, gf_play_watcher *watcher, void *context)
{
    worker->watcher = watcher;
    worker->watcher_context = context;
}

static gf_status hash_frame(void *context, gf_worker *worker, int frame, const gf_draw_list *list, gf_error *error)
{
    gf_hash *hashes = context;
    const gf_image *drawn;
    GF_TRY(gf_worker_draw(worker, GF_BACKEND_CPU, list, &drawn, error));
    hashes[frame] = gf_worker_hash(worker, drawn);
    return GF_OK;
}

gf_status gf_worker_hash_frames(gf_worker *worker, gf_scene *scene, const bool *wanted, gf_hash *hashes,
                                gf_error *error)
{
    return gf_worker_play(worker, scene, wanted, hash_frame, hashes, error);
}

static play *least_helped_play(const gf_crew *crew)
{
    play *least = NULL;
    for (play *played = crew->open_plays; played; played = played->next)
        if (played->helpers < played->most_helpers && (!least || played->helpers < least->helpers))
            least = played;
    return least;
}

/* Each of these two is called with the crew locked, and lets go while it works. */
static void do_next_case(gf_crew *crew, gf_worker *worker)
{
    size_t index = crew->next_case++;
    pthread_mutex_unlock(&crew->lock);
    crew->job(crew->context, index, worker);
    pthread_mutex_lock(&crew->lock);
    if (++crew->cases_done == crew->case_count)
        pthread_cond_broadcast(&crew->changed);
}

static void help(gf_crew *crew, gf_worker *worker, play *played)
{
    played->helpers++;
    pthread_mutex_unlock(&crew->lock);
    take_frames(played, worker);
    pthread_mutex_lock(&crew->lock);
    close_play(crew, played);
    played->helpers--;
    pthread_cond_broadcast(&crew->changed);
}

static void work(void *context, size_t index, int worker)
{
    (void)index;
    gf_crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    while (crew->next_case < crew->case_count)
        do_next_case(crew, &crew->workers[worker]);
    while (crew->cases_done < crew->case_count) {
        play *played = least_helped_play(crew);
        if (played)
            help(crew, &crew->workers[worker], played);
        else
            pthread_cond_wait(&crew->changed, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

void gf_crew_run(gf_crew *crew, size_t count, gf_case_job *job, void *context)
{
    crew->job = job;
    crew->context = context;
    crew->case_count = count;
    crew->next_case = crew->cases_done = 0;
    gf_pool_run(crew->pool, (size_t)gf_pool_size(crew->pool), work, crew);
}
