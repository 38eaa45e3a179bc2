/* Faster, and still right? Races a candidate vertex loop against a reference, and judges the candidate's pictures.
 *
 * To race on one of the 22 effects, against goldframe's loop or a reference of your own:
 *
 *     gf_race_desc desc = gf_race_defaults();
 *     desc.effect = waves3d;
 *     desc.picture = picture;
 *     desc.candidate = my_loop;
 *     gf_race_result result = gf_race_result_defaults();
 *     gf_status status = gf_race(&desc, &result, NULL, &error);
 *
 * For any other loop, give your own buffers, and a draw list that shows them, in place of the effect and the picture.
 */
#ifndef GOLDFRAME_RACE_H
#define GOLDFRAME_RACE_H

#include "action.h"
#include "verify.h"

/* What a loop is given. Only the library makes one, so later versions may add fields at the end. */
typedef struct gf_vertex_job {
    size_t vertex_count;
    const void *original; /* vertex k is three floats at (const char *)original + k * original_stride */
    void *current;        /* likewise; at first it holds what this loop left there on the frame before */
    size_t original_stride, current_stride; /* in bytes; never 0 */
    int frame;
    float t;                  /* from 0 to 1, unless the race has `times` of its own */
    const gf_grid_view *grid; /* the same buffers, in a race on an effect; otherwise NULL */
    void *user;
} gf_vertex_job;

/* It is called many times for each frame, so that the clock can see it. What its first call writes is judged. */
typedef void gf_vertex_function(const gf_vertex_job *job);

typedef struct gf_race_desc {
    gf_vertex_function *reference; /* NULL: goldframe's own loop for `effect` */
    gf_vertex_function *candidate;
    void *reference_user, *candidate_user;
    int frames;         /* at least 2 */
    gf_profile profile; /* by which the pictures are judged */

    /* Either one of the 22 effects, with any of its keys, over an image that fills the window... */
    const gf_action *effect;
    const gf_image *picture; /* premultiplied, if it has alpha */
    gf_engine engine;
    gf_isa isa; /* of goldframe's own loop */

    /* ...or buffers of your own. A stride of 0 means tightly packed. `current` is left as it was found. */
    size_t vertex_count;
    gf_attribute original;
    void *current;
    size_t current_stride;
    const gf_draw_list *list; /* a frame whose draws point into `current`; NULL to judge the vertices alone */

    /* How far a vertex may be from the reference's, whether or not the picture shows it. 0 is 1/1024 of the size of
     * the original mesh, but at most 1/8; and four times that for GF_PROFILE_MOBILE. */
    double max_error;

    const gf_action_type_desc *effect_type; /* if `effect` is of a type of your own; its update is then the reference */

    /* With buffers of your own: called before each frame, and not timed. It may change what the loops read, and fill
     * `list` anew at the same size. It may be NULL. */
    gf_status (*prepare)(int frame, void *user, gf_error *error);
    void *prepare_user;

    /* What a distance of 1 between vertices counts as, in max_error and worst_error. 0 is 1. */
    double unit;

    const float *times; /* `t` on each frame; NULL for even steps from 0 to 1 */
    gf_rect grid_rect;  /* with an effect: as a node's */
} gf_race_desc;

typedef struct gf_race_result {

    /* The median, over the frames, of the reference's time divided by the candidate's, and its 95% interval. */
    double speedup, speedup_low, speedup_high;
    double reference_seconds, candidate_seconds; /* the median CPU time of one call, on the calling thread */

    /* The farthest that a candidate's vertex was from the reference's; infinite if only one of them was finite. */
    double worst_error;
    size_t worst_vertex;
    int worst_frame;
    gf_vec3 worst_reference, worst_candidate;

    int judged_frames; /* whose pictures were judged */
    int bad_frames;    /* with a picture that fails, or a vertex past max_error */
    int verdict_frame; /* the one with the most bad pixels, or else the first */

    size_t vertex_count; /* that the loops were given */
    bool moves;          /* the reference took some vertex away from its original */
} gf_race_result;

static inline gf_race_desc gf_race_defaults(void)
{
    gf_race_desc desc = GF_ZERO;
    desc.frames = 60;
    return desc;
}

static inline gf_race_result gf_race_result_defaults(void)
{
    gf_race_result result = GF_ZERO;
    return result;
}

/* Runs the two loops in turn on every frame. The candidate's vertices are drawn on the CPU, and the verifier judges
 * that picture against the reference's vertices. Gives GF_OK if every frame passes and no vertex is past max_error,
 * and otherwise GF_ERROR_MISMATCH, with the frame and the cause in `error`; speed plays no part in that. In both cases
 * it fills `result`, and `verdict` with the verifier's on result->verdict_frame. Either may be NULL. */
GF_API gf_status gf_race(const gf_race_desc *desc, gf_race_result *result, gf_verdict *verdict, gf_error *error);

#endif
