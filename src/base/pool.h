/* A pool of threads that share out numbered jobs. The calling thread works too. */
#ifndef GF_BASE_POOL_H
#define GF_BASE_POOL_H

#include <goldframe/base.h>

typedef struct gf_pool gf_pool;

/* `worker` is below gf_pool_size, and no two jobs that run at once share it: use it to index scratch memory. */
typedef void gf_job(void *context, size_t index, int worker);

/* `threads` counts the caller; 0 is one for each CPU that the process may use. */
gf_status gf_pool_create(int threads, gf_pool **out, gf_error *error);
void gf_pool_destroy(gf_pool *pool);
int gf_pool_size(const gf_pool *pool);

/* Runs job(context, 0..count-1), begun in rising order and in the exact float mode, and returns when all are done. */
void gf_pool_run(gf_pool *pool, size_t count, gf_job *job, void *context);

#endif
