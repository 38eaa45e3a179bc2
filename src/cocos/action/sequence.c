/* Sequence: a list is pairs nested in pairs, and each pair scales the time for the child that is playing.
 *
 * Every pair rounds, so the engine's bits need one division for each pair above the playing action. A long list keeps
 * those pairs in an array, and takes the times of many ticks down it at once. */
#include "cocos/action/behaviours.h"
#include "cocos/action/manager.h"

enum { LONG_LIST = 32, TICKS_AHEAD = 64, LANES = 4 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));

typedef struct path_step {
    gf_task *pair;
    float split;
    bool plays_first;
} path_step;

/* The pairs from the outermost down, each of which last updated the next. */
typedef struct gf_sequence_path {
    path_step *steps;
    size_t length, capacity;

    /* The times of the coming ticks, and what they are `ahead_depth` pairs down. A depth of 0 is none. */
    float ahead[TICKS_AHEAD], ahead_within[TICKS_AHEAD];
    size_t ahead_depth, next_tick;
} gf_sequence_path;

gf_status gf_sequence_index(gf_task *task, size_t count, gf_task_context *context)
{
    if (count < LONG_LIST)
        return GF_OK;
    gf_sequence_path *path = task->state.sequence.path = gf_arena_alloc(&context->run->arena, 1, sizeof *path);
    if (path)
        *path = (gf_sequence_path){.steps = gf_arena_alloc(&context->run->arena, count, sizeof(path_step)),
                                   .capacity = count};
    return path && path->steps ? GF_OK : gf_fail_memory(context->error);
}

static gf_status recompute_sequence(gf_task *task, gf_task_context *context)
{
    gf_task_set_duration(task, task->first->duration + task->second->duration, context);
    task->state.sequence.split = task->duration == 0 ? 0 : task->first->duration / task->duration;
    return gf_refuse_drivers(task, context);
}

static gf_status reverse_sequence(gf_task **slot, gf_task_context *context)
{
    (void)context;
    gf_task *task = *slot, *first = task->first;
    task->first = task->second;
    task->second = first;
    return GF_OK;
}

static gf_status start_sequence(gf_task *task, gf_task_context *context)
{
    (void)context;
    task->state.sequence.last = NULL;
    gf_sequence_path *path = task->state.sequence.path;
    if (path)
        path->length = path->ahead_depth = 0;
    return GF_OK;
}

static float time_within(float t, float split)
{
    return t < split ? (split == 0 ? 1 : t / split) : (split == 1 ? 1 : (t - split) / (1 - split));
}

static gf_status update_pair(gf_task *task, float t, gf_task_context *context)
{
    float split = task->state.sequence.split;
    gf_task *last = task->state.sequence.last, *child = t < split ? task->first : task->second;
    float child_t = time_within(t, split);
    task->state.sequence.last = child;
    if (child == last) {
        if (!gf_task_is_done(child))
            gf_then(context, GF_UPDATE, child, child_t);
        return GF_OK;
    }
    if (child == task->second) {
        /* The first child always gets its end, even if one tick jumps over it. */
        if (!last)
            gf_then(context, GF_START, task->first, 0);
        gf_then(context, GF_UPDATE, task->first, 1);
        gf_then(context, GF_STOP, task->first, 0);
    } else if (last && gf_context_has_rule(context, GF_RULE_SEQUENCE_REWINDS)) {
        gf_then(context, GF_UPDATE, last, 0);
        gf_then(context, GF_STOP, last, 0);
    }
    gf_then(context, GF_START, child, 0);
    gf_then(context, GF_UPDATE, child, child_t);
    return GF_OK;
}

/* Brings the path up to date from its last pair, which is the only one that the last update can have changed. */
static void extend_path(gf_sequence_path *path, gf_task *outermost)
{
    for (gf_task *pair = path->length ? path->steps[--path->length].pair : outermost;;) {
        gf_task *next = pair->state.sequence.last;
        path->steps[path->length++] = (path_step){pair, pair->state.sequence.split, next == pair->first};
        if (!next || next->type->behaviour != &gf_sequence_behaviour || !next->running || next->state.sequence.path ||
            path->length == path->capacity)
            return;
        pair = next;
    }
}

/* Whether that pair only passes this time on, to the same child as before. */
static bool passes_on(const gf_sequence_path *path, size_t depth, float t)
{
    return depth + 1 < path->length && (t < path->steps[depth].split) == path->steps[depth].plays_first;
}

/* Guesses that dt will stay as it is. Scaling keeps times in order, so if the first and the last go one way, all do. */
static void look_ahead(gf_sequence_path *path, const gf_task *task)
{
    float elapsed = task->elapsed;
    for (size_t i = 0; i < TICKS_AHEAD; i++) {
        path->ahead[i] = gf_task_fraction(task, elapsed);
        elapsed += task->dt;
    }
    lanes times[TICKS_AHEAD / LANES];
    memcpy(times, path->ahead, sizeof times);
    size_t depth = 0;
    for (; passes_on(path, depth, times[0][0]) && passes_on(path, depth, times[GF_COUNT(times) - 1][LANES - 1]);
         depth++) {
        const path_step *step = &path->steps[depth];
        float start = step->plays_first ? 0 : step->split, span = step->plays_first ? step->split : 1 - step->split;
        if (span == 0)
            break;
        for (size_t i = 0; i < GF_COUNT(times); i++)
            times[i] = (times[i] - start) / span;
    }
    memcpy(path->ahead_within, times, sizeof times);
    path->ahead_depth = depth;
    path->next_tick = 0;
}

static gf_status update_sequence(gf_task *task, float t, gf_task_context *context)
{
    gf_sequence_path *path = task->state.sequence.path;
    if (!path)
        return update_pair(task, t, context);
    /* When only the clock matters, so do only the parts that can end an action early. */
    if (context->manager->skips_vertices && !context->run->may_end_others)
        return GF_OK;
    extend_path(path, task);
    if (task->stepped && (path->ahead_depth == 0 || path->next_tick == TICKS_AHEAD))
        look_ahead(path, task);
    size_t depth = 0;
    if (path->ahead_depth > 0 && path->ahead[path->next_tick++] == t) {
        depth = path->ahead_depth;
        t = path->ahead_within[path->next_tick - 1];
    }
    for (; passes_on(path, depth, t); depth++)
        t = time_within(t, path->steps[depth].split);
    path->length = depth + 1;
    if (depth < path->ahead_depth)
        path->ahead_depth = 0;
    return update_pair(path->steps[depth].pair, t, context);
}

const gf_behaviour gf_sequence_behaviour = {
    .recompute = recompute_sequence, .reverse = reverse_sequence, .start = start_sequence, .update = update_sequence};
