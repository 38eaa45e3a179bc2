/* Threads that work through cases side by side, and through the frames of one case together.
 *
 * Each worker takes whole cases while any are left, which needs no copying and no waiting. Then it joins whichever
 * cases are still being played, and takes frames from them. So one long case, or a thousand short ones, fill every
 * core. */
#ifndef GF_ORACLE_CREW_H
#define GF_ORACLE_CREW_H

#include <goldframe/renderer.h>
#include <goldframe/scene.h>
#include <goldframe/verify.h>

#include "oracle/hash.h"

typedef struct gf_crew gf_crew;

/* One thread's tools. Each is made when it is first needed, and kept. */
typedef struct gf_worker gf_worker;

typedef struct gf_crew_desc {
    int threads; /* 0 is one for each CPU */
    gf_isa isa;
    gf_profile profile;
} gf_crew_desc;

gf_status gf_crew_create(gf_crew_desc desc, gf_crew **out, gf_error *error);
void gf_crew_destroy(gf_crew *crew);

/* The calling thread's worker, for use outside gf_crew_run. */
gf_worker *gf_crew_leader(gf_crew *crew);

typedef void gf_case_job(void *context, size_t index, gf_worker *worker);

/* Runs the jobs 0..count-1, begun in rising order, and returns when all are done. */
void gf_crew_run(gf_crew *crew, size_t count, gf_case_job *job, void *context);

/* Called on any worker, for several frames at once, and in no fixed order. */
typedef gf_status gf_frame_job(void *context, gf_worker *worker, int frame, const gf_draw_list *list, gf_error *error);

/* Runs the job for each frame of the scene that is `wanted`, or for all if that is NULL. It stops at a failure, and
 * gives that of the earliest frame. */
gf_status gf_worker_play(gf_worker *worker, gf_scene *scene, const bool *wanted, gf_frame_job *job, void *context,
                         gf_error *error);

/* Told how far each scene that this worker plays has come: on any thread, but one at a time. `watcher` may be NULL. */
typedef void gf_play_watcher(void *context, int frames_begun, int frame_count);
void gf_worker_watch(gf_worker *worker, gf_play_watcher *watcher, void *context);

/* Draws on the CPU and hashes the same frames, each into its place in `hashes`. */
gf_status gf_worker_hash_frames(gf_worker *worker, gf_scene *scene, const bool *wanted, gf_hash *hashes,
                                gf_error *error);

/* The results of these belong to the worker, and last until the same call is next made with the same back end. */
gf_status gf_worker_list(gf_worker *worker, gf_scene *scene, int frame, const gf_draw_list **out, gf_error *error);
gf_status gf_worker_draw(gf_worker *worker, gf_backend backend, const gf_draw_list *list, const gf_image **out,
                         gf_error *error);

/* Both of those, on the CPU. */
gf_status gf_worker_draw_frame(gf_worker *worker, gf_scene *scene, int frame, const gf_image **out, gf_error *error);

gf_status gf_worker_renderer(gf_worker *worker, gf_backend backend, gf_renderer **out, gf_error *error);
gf_status gf_worker_verifier(gf_worker *worker, gf_verifier **out, gf_error *error);
gf_hash gf_worker_hash(const gf_worker *worker, const gf_image *image);

#endif
