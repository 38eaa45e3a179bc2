#include "base/pool.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "base/limits.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

/* Room for the deepest nesting that the limits allow, which musl's default stack is not. */
enum { STACK_BYTES = 8 * 1024 * 1024 };

typedef struct helper {
    gf_pool *pool;
    pthread_t thread;
    int worker;
} helper;

struct gf_pool {
    pthread_mutex_t lock;
    pthread_cond_t wake, idle;
    unsigned round; /* rises with each run, so that a helper joins it only once */
    int working;    /* helpers inside the current round */
    bool open;      /* a helper that wakes after the jobs have run out stays out, and is not waited for */
    bool stopping;

    gf_job *job;
    void *context;
    size_t count;
    atomic_size_t next;

    int helper_count;
    helper helpers[];
};

static void take_jobs(gf_pool *pool, int worker)
{
    gf_float_mode callers = gf_float_mode_enter();
    for (size_t index; (index = atomic_fetch_add(&pool->next, 1)) < pool->count;)
        pool->job(pool->context, index, worker);
    gf_float_mode_leave(callers);
}

static void *help(void *argument)
{
    const helper *self = argument;
    gf_pool *pool = self->pool;
    unsigned joined = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->open || joined == pool->round) {
            pthread_cond_wait(&pool->wake, &pool->lock);
            continue;
        }
        joined = pool->round;
        pool->working++;
        pthread_mutex_unlock(&pool->lock);
        take_jobs(pool, self->worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->working == 0)
            pthread_cond_signal(&pool->idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Threads change no result, so a system that refuses some just leaves the pool smaller. */
static void start_helpers(gf_pool *pool, int wanted)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (pool->helper_count < wanted) {
        helper *next = &pool->helpers[pool->helper_count];
        *next = (helper){.pool = pool, .worker = pool->helper_count + 1};
        if (pthread_create(&next->thread, &attributes, help, next) != 0)
            break;
        pool->helper_count++;
    }
    pthread_attr_destroy(&attributes);
}

gf_status gf_pool_create(int threads, gf_pool **out, gf_error *error)
{
    *out = NULL;
    if (threads < 0 || threads > GF_MAX_THREADS)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%d threads were asked for; it must be 1 to %d", threads,
                       GF_MAX_THREADS);
    int helpers = (threads ? threads : gf_cpu_count()) - 1;
    gf_pool *pool = gf_alloc(1, sizeof *pool + (size_t)helpers * sizeof(helper));
    if (!pool)
        return gf_fail_memory(error);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pthread_cond_init(&pool->idle, NULL);
    start_helpers(pool, helpers);
    *out = pool;
    return GF_OK;
}

void gf_pool_destroy(gf_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    pthread_cond_destroy(&pool->idle);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    gf_free(pool);
}

int gf_pool_size(const gf_pool *pool)
{
    return pool->helper_count + 1;
}

void gf_pool_run(gf_pool *pool, size_t count, gf_job *job, void *context)
{
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pool->context = context;
    pool->count = count;
    atomic_store(&pool->next, 0);
    pool->round++;
    pool->open = count > 1;
    if (pool->open)
        pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);

    take_jobs(pool, 0);

    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->working > 0)
        pthread_cond_wait(&pool->idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
