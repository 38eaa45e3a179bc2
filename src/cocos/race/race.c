#include <goldframe/race.h>
#include <goldframe/renderer.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "base/limits.h"
#include "base/memory.h"
#include "cocos/race/race_effect.h"
#include "file/io/number.h"
#include "oracle/timing.h"
#include "render/draw/list.h"

#include <float.h>
#include <math.h>

#define LAP_SECONDS 0.0002 /* long beside a reading of the clock */

enum { REFERENCE, CANDIDATE, RACERS };

/* Both racers write to the one buffer that the draw list shows, so each keeps a copy of what it left there. */
typedef struct racer {
    gf_vertex_function *loop;
    gf_vertex_job job;
    char *output;
    size_t calls;    /* in a lap */
    double *seconds; /* of one call, for each frame */
} racer;

typedef struct race {
    gf_race_desc desc;
    gf_race_effect course;
    gf_arena arena;
    size_t span; /* of `current`, in bytes */
    char *as_found;
    racer racers[RACERS];
    double *speedups;

    gf_renderer *renderer;
    gf_verifier *verifier;
    gf_image *picture;

    gf_race_result result;
    gf_verdict verdict;
    gf_error complaint; /* the verifier's, with that verdict */
    gf_error stray;     /* about the vertex that is farthest past its limit */
    double stray_by;
    bool any_finite, is_shown;
} race;

static gf_status check_buffers(gf_race_desc *desc, gf_error *error)
{
    if (!desc->reference)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a race needs a reference loop, or an effect to take one from");
    if (!desc->original.data || !desc->current || desc->vertex_count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a race needs an effect, or original, current and vertex_count");
    if (desc->vertex_count > GF_MAX_VERTICES)
        return gf_fail(error, GF_ERROR_LIMIT, "a race has %zu vertices; the most is %d", desc->vertex_count,
                       GF_MAX_VERTICES);
    size_t *strides[] = {&desc->original.stride, &desc->current_stride};
    for (size_t k = 0; k < GF_COUNT(strides); k++) {
        *strides[k] = *strides[k] ? *strides[k] : sizeof(gf_vec3);
        if (*strides[k] < sizeof(gf_vec3) || *strides[k] > PTRDIFF_MAX / desc->vertex_count)
            return gf_fail(error, GF_ERROR_ARGUMENT,
                           "a stride of %zu bytes cannot be used for vertices of three floats", *strides[k]);
    }
    return GF_OK;
}

static gf_status check_desc(const gf_race_desc *desc, gf_error *error)
{
    if (!desc->candidate)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a race needs a candidate loop");
    if (desc->frames < 2 || desc->frames > GF_MAX_FRAMES)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a race has 2 to %d frames, not %d", GF_MAX_FRAMES, desc->frames);
    if (!(desc->max_error >= 0) || isinf(desc->max_error))
        return gf_fail(error, GF_ERROR_ARGUMENT, "max_error must be a distance, or 0 for the default");
    if (!(desc->unit >= 0) || isinf(desc->unit))
        return gf_fail(error, GF_ERROR_ARGUMENT, "unit must be a distance, or 0 for 1");
    if (desc->effect && (desc->original.data || desc->current || desc->list || desc->prepare))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a race takes an effect or buffers of your own, not both");
    return GF_OK;
}

static gf_status enter_racers(race *r, gf_error *error)
{
    const gf_race_desc *desc = &r->desc;
    r->span = (desc->vertex_count - 1) * desc->current_stride + sizeof(gf_vec3);
    r->as_found = gf_arena_copy(&r->arena, desc->current, r->span, 1);
    r->speedups = gf_arena_alloc(&r->arena, (size_t)desc->frames, sizeof(double));
    for (int k = 0; k < RACERS; k++) {
        racer *entrant = &r->racers[k];
        entrant->loop = k == REFERENCE ? desc->reference : desc->candidate;
        entrant->job = (gf_vertex_job){.vertex_count = desc->vertex_count,
                                       .original = desc->original.data,
                                       .current = desc->current,
                                       .original_stride = desc->original.stride,
                                       .current_stride = desc->current_stride,
                                       .grid = r->course.grid,
                                       .user = k == REFERENCE ? desc->reference_user : desc->candidate_user};
        entrant->output = gf_arena_copy(&r->arena, desc->current, r->span, 1);
        entrant->seconds = gf_arena_alloc(&r->arena, (size_t)desc->frames, sizeof(double));
        if (!r->as_found || !r->speedups || !entrant->output || !entrant->seconds)
            return gf_fail_memory(error);
    }
    return GF_OK;
}

static bool shows_current(const race *r)
{
    uintptr_t current = (uintptr_t)r->desc.current;
    for (size_t i = 0; i < r->desc.list->draw_count; i++) {
        const gf_draw_desc *draw = &r->desc.list->draws[i].desc;
        uintptr_t first = (uintptr_t)draw->positions.data;
        if (first < current + r->span && current < first + draw->vertex_count * draw->positions.stride)
            return true;
    }
    return false;
}

static gf_status appoint_judge(race *r, gf_error *error)
{
    gf_renderer_desc renderer = gf_renderer_defaults();
    renderer.threads = 1; /* idle workers would disturb the timing */
    gf_verifier_desc verifier = gf_verifier_defaults();
    verifier.profile = r->desc.profile;
    GF_TRY(gf_renderer_create(&renderer, &r->renderer, error));
    GF_TRY(gf_verifier_create(&verifier, &r->verifier, error));
    return gf_image_create(gf_draw_list_width(r->desc.list), gf_draw_list_height(r->desc.list), &r->picture, error);
}

static void show(const race *r, const char *vertices)
{
    memcpy(r->desc.current, vertices, r->span);
}

static double lap(const racer *entrant)
{
    double start = gf_thread_seconds();
    for (size_t call = 0; call < entrant->calls; call++)
        entrant->loop(&entrant->job);
    return (gf_thread_seconds() - start) / (double)entrant->calls;
}

/* The call that is judged also warms the caches for those that are timed. */
static void run_frame(const race *r, racer *entrant, int frame)
{
    entrant->job.frame = frame;
    entrant->job.t = r->desc.times ? r->desc.times[frame] : (float)frame / (float)(r->desc.frames - 1);
    show(r, entrant->output);
    entrant->loop(&entrant->job);
    memcpy(entrant->output, r->desc.current, r->span);

    if (frame == 0 || r->desc.prepare) { /* which may change how much there is to do */
        for (entrant->calls = 1; lap(entrant) * (double)entrant->calls < LAP_SECONDS;)
            entrant->calls *= 2;
    }
    entrant->seconds[frame] = lap(entrant);
}

static gf_vec3 vertex_of(const race *r, int who, size_t number)
{
    gf_vec3 vertex;
    memcpy(&vertex, r->racers[who].output + number * r->desc.current_stride, sizeof vertex);
    return vertex;
}

static bool is_finite(gf_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* Neither of two vertices that are not finite is drawn, so they count as the same. */
static double distance(gf_vec3 a, gf_vec3 b)
{
    if (!is_finite(a) || !is_finite(b))
        return is_finite(a) == is_finite(b) ? 0 : INFINITY;
    double x = (double)a.x - b.x, y = (double)a.y - b.y, z = (double)a.z - b.z;
    return sqrt(x * x + y * y + z * z);
}

/* Units are the caller's, so the limit follows the size of the mesh: the longest side of the box around the original.
 */
static double default_max_error(const gf_race_desc *desc)
{
    double width = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t k = 0; k < desc->vertex_count; k++) {
            float vertex[3];
            memcpy(vertex, gf_attribute_at(desc->original, k), sizeof vertex);
            low = fmin(low, vertex[axis]);
            high = fmax(high, vertex[axis]);
        }
        width = fmax(width, high - low);
    }
    return fmin(width * desc->unit / 1024, 0.125) * (desc->profile == GF_PROFILE_MOBILE ? 4 : 1);
}

/* A picture misses a vertex that is out of view, hidden, undrawn or on flat colour, so each is held to a limit too. */
static bool strays(race *r, int frame, size_t number, gf_vec3 reference, double apart)
{
    double rounding = is_finite(reference) ? distance(reference, (gf_vec3){0, 0, 0}) * 4 * FLT_EPSILON : 0;
    double limit = fmax(r->desc.max_error, rounding * r->desc.unit);
    if (apart > limit && apart > r->stray_by) {
        r->stray_by = apart;
        if (isinf(apart))
            gf_error_set(&r->stray, GF_ERROR_MISMATCH, "vertex %zu is finite in only one of the two loops", number);
        else
            gf_error_set(&r->stray, GF_ERROR_MISMATCH, "vertex %zu is %s from the reference's; max_error is %s", number,
                         gf_fixed_text(apart, 6).text, gf_fixed_text(limit, 6).text);
        gf_error_place(&r->stray, "frame %d", frame);
    }
    return apart > limit;
}

/* Whether all are within the limit. */
static bool compare_vertices(race *r, int frame)
{
    gf_race_result *result = &r->result;
    bool near = true;
    for (size_t k = 0; k < r->desc.vertex_count; k++) {
        gf_vec3 reference = vertex_of(r, REFERENCE, k), candidate = vertex_of(r, CANDIDATE, k);
        double apart = distance(reference, candidate) * r->desc.unit;
        near &= !strays(r, frame, k, reference, apart);
        r->any_finite |= is_finite(reference);
        gf_vec3 original;
        memcpy(&original, gf_attribute_at(r->desc.original, k), sizeof original);
        result->moves |= distance(reference, original) > 0;
        if (apart > result->worst_error || (frame == 0 && k == 0)) {
            result->worst_error = apart;
            result->worst_vertex = k;
            result->worst_frame = frame;
            result->worst_reference = reference;
            result->worst_candidate = candidate;
        }
    }
    return near;
}

static gf_status judge_picture(race *r, int frame, bool *conformant, gf_error *error)
{
    show(r, r->racers[CANDIDATE].output);
    GF_TRY(gf_renderer_draw(r->renderer, r->desc.list, r->picture, error));
    show(r, r->racers[REFERENCE].output);
    gf_verdict verdict = gf_verdict_defaults();
    gf_error complaint = {0};
    gf_status status = gf_verifier_judge(r->verifier, r->desc.list, r->picture, &verdict, &complaint);
    if (status != GF_OK && status != GF_ERROR_MISMATCH)
        return gf_fail(error, status, "%s", complaint.cause);

    r->result.judged_frames++;
    *conformant = status == GF_OK;
    if (frame == 0 || verdict.bad_pixels > r->verdict.bad_pixels) {
        r->result.verdict_frame = frame;
        r->verdict = verdict;
        r->complaint = complaint;
    }
    return GF_OK;
}

static void sum_up_times(race *r)
{
    size_t frames = (size_t)r->desc.frames;
    double *reference = r->racers[REFERENCE].seconds, *candidate = r->racers[CANDIDATE].seconds;
    for (size_t frame = 0; frame < frames; frame++)
        r->speedups[frame] = candidate[frame] > 0 ? reference[frame] / candidate[frame] : INFINITY;
    gf_summary speedup = gf_summarize(r->speedups, frames);
    r->result.speedup = speedup.median;
    r->result.speedup_low = speedup.low;
    r->result.speedup_high = speedup.high;
    r->result.reference_seconds = gf_summarize(reference, frames).median;
    r->result.candidate_seconds = gf_summarize(candidate, frames).median;
}

static gf_status run_race(race *r, gf_error *error)
{
    GF_TRY(check_desc(&r->desc, error));
    if (r->desc.effect)
        GF_TRY(gf_race_effect_open(&r->course, &r->desc, error));
    GF_TRY(check_buffers(&r->desc, error));
    GF_TRY(enter_racers(r, error));
    r->result.vertex_count = r->desc.vertex_count;
    if (r->desc.unit == 0)
        r->desc.unit = 1;
    if (r->desc.max_error == 0)
        r->desc.max_error = default_max_error(&r->desc);

    for (int frame = 0; frame < r->desc.frames; frame++) {
        if (r->desc.prepare)
            GF_TRY(r->desc.prepare(frame, r->desc.prepare_user, error));
        if (r->desc.list && frame == 0)
            GF_TRY(appoint_judge(r, error));
        r->is_shown = r->is_shown || (r->desc.list && shows_current(r));
        if (r->desc.list && !r->desc.effect && !r->is_shown && (!r->desc.prepare || frame + 1 == r->desc.frames))
            return gf_fail(
                error, GF_ERROR_ARGUMENT,
                "no draw of the list takes its positions from current, so its pictures cannot show the loops");
        for (int turn = 0; turn < RACERS; turn++) /* each goes first on every other frame */
            run_frame(r, &r->racers[(frame + turn) % RACERS], frame);
        bool near = compare_vertices(r, frame), conformant = true;
        if (r->desc.list)
            GF_TRY(judge_picture(r, frame, &conformant, error));
        r->result.bad_frames += !near || !conformant;
    }
    if (!r->any_finite)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "the reference loop gave no finite vertex, so there is nothing to judge by");
    sum_up_times(r);
    return GF_OK;
}

static void free_race(race *r)
{
    if (r->as_found)
        show(r, r->as_found);
    gf_image_destroy(r->picture);
    gf_verifier_destroy(r->verifier);
    gf_renderer_destroy(r->renderer);
    gf_race_effect_free(&r->course);
    gf_arena_free(&r->arena);
}

gf_status gf_race(const gf_race_desc *desc, gf_race_result *result, gf_verdict *verdict, gf_error *error)
{
    race r = {.desc = desc ? *desc : gf_race_defaults()};
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = run_race(&r, error);
    gf_float_mode_leave(callers);
    free_race(&r);
    GF_TRY(status);

    if (result)
        *result = r.result;
    if (verdict)
        *verdict = r.verdict;
    if (r.result.bad_frames == 0)
        return GF_OK;
    if (r.verdict.bad_pixels == 0) {
        if (error)
            *error = r.stray;
        return GF_ERROR_MISMATCH;
    }
    gf_error_set(error, GF_ERROR_MISMATCH, "%s", r.complaint.cause);
    gf_error_place(error, "frame %d", r.result.verdict_frame);
    return GF_ERROR_MISMATCH;
}
