/* A tour of the whole public API, written against the public headers alone. It is the promise to users: a later release
 * may add to it, but changes none of its calls and none of its hashes.
 *
 * It does no arithmetic that rounds, and frees all that it made whatever fails, so other tests run it too: in a hostile
 * floating-point mode, and with allocations failing. */
#ifndef GF_TESTS_COMPATIBILITY_TOUR_H
#define GF_TESTS_COMPATIBILITY_TOUR_H

#include <goldframe/goldframe.h>

#include <stdio.h>

#define TOUR_STORED "tests/compatibility/stored/"

/* What a leg has made, and a hash of what it has seen. */
typedef struct tour {
    gf_error *error;
    const char *scratch;
    uint64_t hash;
    char path[4096];

    gf_image *picture, *frame, *loaded;
    gf_draw_list *list, *snapshot;
    gf_renderer *renderer;
    gf_verifier *verifier;
    gf_grid *grid;
    gf_stage *stage;
    gf_action *action;
    gf_scene *scene;
    gf_trace_writer *trace;
    gf_model_builder *builder;
    gf_model *model;
    gf_pose *pose;
} tour;

typedef struct tour_leg {
    const char *name;
    gf_status (*walk)(tour *t);
    uint64_t hash;
} tour_leg;

/* Ends with a leg that has no name. */
extern const tour_leg tour_legs[];

/* Gives GF_ERROR_MISMATCH if the leg saw anything new. Files are written in the folder `scratch`. */
gf_status tour_walk(const tour_leg *leg, const char *scratch, gf_error *error);

/* ---- For the legs ---- */

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        gf_status tried = (call);                                                                                      \
        if (tried != GF_OK)                                                                                            \
            return tried;                                                                                              \
    } while (0)

#define EXPECT(t, condition) TRY((condition) ? GF_OK : tour_fail(t, #condition))
#define EXPECT_FAILURE(t, call, status) TRY(tour_expect_failure(t, call, status, #call))

gf_status tour_fail(tour *t, const char *what);
gf_status tour_expect_failure(tour *t, gf_status given, gf_status expected, const char *what);

void tour_see(tour *t, const void *data, size_t size);
void tour_see_image(tour *t, const gf_image *image);
gf_status tour_see_file(tour *t, const char *path);

/* Draws the list into t->frame, and sees that. */
gf_status tour_see_list(tour *t, const gf_draw_list *list);

/* Lasts until the next call. */
const char *tour_scratch_path(tour *t, const char *name);

gf_status tour_own_buffers(tour *t);
gf_status tour_verifier(tour *t);
gf_status tour_grid(tour *t);
gf_status tour_race(tour *t);
gf_status tour_nodes(tour *t);
gf_status tour_actions(tour *t);
gf_status tour_model(tour *t);
gf_status tour_skinning(tour *t);
gf_status tour_lists(tour *t);
gf_status tour_pictures(tour *t);
gf_status tour_scene(tour *t);
gf_status tour_own_trace(tour *t);

#endif
