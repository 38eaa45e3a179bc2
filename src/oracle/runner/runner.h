/* Threads that work through cases side by side, and through the frames of one source together.
 *
 * Each worker takes whole cases while any are left, which needs no copying and no waiting. Then it joins whichever
 * sources are still being played, and takes frames from them. So one long case, or a thousand short ones, fill every
 * core. Memory grows with the threads, never with the frames. */
#ifndef GF_ORACLE_RUNNER_RUNNER_H
#define GF_ORACLE_RUNNER_RUNNER_H

#include <goldframe/renderer.h>
#include <goldframe/verify.h>

#include "oracle/compare/hash.h"
#include "oracle/source.h"

typedef struct gf_runner gf_runner;

/* One thread's renderers and verifier. Each is made when it is first needed, and kept. */
typedef struct gf_worker gf_worker;

typedef struct gf_runner_desc {
    int threads; /* 0 is one for each CPU */
    gf_isa isa;
} gf_runner_desc;

gf_status gf_runner_create(gf_runner_desc desc, gf_runner **out, gf_error *error);
void gf_runner_destroy(gf_runner *runner);

/* The calling thread's worker, for use outside gf_runner_run. */
gf_worker *gf_runner_worker(gf_runner *runner);

typedef void gf_case_job(void *context, size_t index, gf_worker *worker);

/* Runs the jobs 0..count-1, begun in rising order, and returns when all are done. */
void gf_runner_run(gf_runner *runner, size_t count, gf_case_job *job, void *context);

/* Runs one job, on a runner of its own. If the job has fewer `frames` than there are threads, or large ones, then the
 * threads that are left over share the drawing of each frame. */
typedef gf_status gf_single_job(void *context, gf_worker *worker, gf_error *error);
gf_status gf_run_single(gf_renderer_desc renderer, const gf_source *source, size_t frames, gf_single_job *job,
                        void *context, gf_error *error);

/* Called on any worker, for several frames at once. */
typedef gf_status gf_frame_job(void *context, gf_worker *worker, const gf_frame *frame, gf_error *error);

/* Reads each frame that is `wanted`, or all if that is NULL, in rising order, and runs the job for it. It stops at a
 * failure, and gives that of the earliest frame; the jobs of all frames before that one have run. */
gf_status gf_worker_play(gf_worker *worker, gf_source *source, const bool *wanted, gf_frame_job *job, void *context,
                         gf_error *error);

/* The same with no other worker's help, for a job that costs less than the copy of a frame that each would need. */
gf_status gf_worker_play_alone(gf_worker *worker, gf_source *source, const bool *wanted, gf_frame_job *job,
                               void *context, gf_error *error);

/* Waits, within a frame's job, until the jobs of all earlier frames have returned, so that the rest of this one is done
 * in order. False if one of them failed: the job should then just return. */
bool gf_worker_wait_turn(gf_worker *worker);

/* Told how far each source that this worker plays has come: on any thread, but one at a time. `watcher` may be NULL. */
typedef void gf_play_watcher(void *context, int frames_begun, int frame_count);
void gf_worker_watch(gf_worker *worker, gf_play_watcher *watcher, void *context);

/* Draws a frame's list, or copies its image. *out may be changed. It belongs to the worker, and lasts until the worker
 * next draws with that back end, or plays. */
gf_status gf_worker_draw(gf_worker *worker, gf_backend backend, const gf_frame *frame, gf_image **out, gf_error *error);

gf_status gf_worker_renderer(gf_worker *worker, gf_backend backend, gf_renderer **out, gf_error *error);
gf_status gf_worker_verifier(gf_worker *worker, gf_verifier **out, gf_error *error);
gf_hash gf_worker_hash(const gf_worker *worker, const gf_image *image);

/* An empty buffer for one job, whose memory is used again. */
gf_buffer *gf_worker_buffer(gf_worker *worker);

#endif
