/* A task is one part of a running action: a leaf, a container, or one of the pairs that a list folds into.
 *
 * A container never calls its children. It asks for calls with gf_then, and gf_perform makes them, in order and depth
 * first, from a stack on the heap. So a Sequence of 10,000, which is pairs nested 10,000 deep, needs no deep C stack.
 */
#ifndef GF_COCOS_ACTION_TASK_H
#define GF_COCOS_ACTION_TASK_H

#include "base/error.h"
#include "cocos/action/types.h"
#include "cocos/node/node.h"

typedef struct gf_task gf_task;
typedef struct gf_run gf_run;
typedef struct gf_manager gf_manager;

enum { GF_NO_TAG = -1 };

/* The values of an action's keys. */
typedef struct gf_action_args {
    float duration;
    gf_effect_params effect;
    int64_t seed;
    int count; /* times, jumps, blinks or loops */
    gf_vec2 position, control1, control2, skew;
    gf_vec3 scale;
    float angle, height, speed;
    float shape; /* an ease's or a wrapper's rate, or its period; a spline's tension */
    float controls[4];
    float delay;
    const char *atlas, *image, *target;
    gf_rect rect;
    int color[3], opacity;
    float radius, delta_radius, angle_z, delta_angle_z, angle_x, delta_angle_x;
    bool flip;
    const char *label;
    gf_clip_choice clip;
    const char *file;
    float from, to, weight;
    int quality;
} gf_action_args;

typedef enum gf_fade { GF_FADE_NONE, GF_FADE_IN, GF_FADE_OUT } gf_fade;

/* What a task remembers between calls. */
typedef union gf_task_state {
    struct {
        float split;
        gf_task *last;                 /* the child that was last updated */
        struct gf_sequence_path *path; /* only in the outermost pair of a long list */
    } sequence;
    struct {
        gf_vec2 *points;
        size_t count;
        gf_vec2 start, last, moved_by_others;
    } spline;
    struct {
        gf_sprite_frame *frames;
        size_t count, next;
        int loops;
    } animate;
    gf_tree_node *target; /* retained */
    struct {
        int laps;
        float lap, boundary;
    } repeat;
    struct {
        gf_vec2 start, last;
        gf_vec2 delta, control1, control2;
    } move;
    struct {
        float start[3], delta[3];
    } tween;
    bool was_visible;
    struct {
        uint32_t *permutation;
        bool spent;
        void *params; /* of a user's type */
    } effect;
    struct {
        gf_callback *callback;
        void *user;
        const char *recorded; /* the manager's copy of the label, which lasts for the tick `recorded_in` */
        uint64_t recorded_in;
    } call;
    struct {
        gf_model *source;
        size_t index;
        uint64_t player;
        float span, clock, previous;
        gf_fade fade;
        bool nearest, reversed, weighted;
    } clip;
} gf_task_state;

struct gf_task {
    const gf_action_type *type;
    gf_task *first, *second;
    gf_tree_node *node; /* that it acts on: its run's, or the target of a TargetedAction round it */
    float duration, elapsed;
    float dt;     /* of its last step */
    bool running; /* started, and not stopped since */
    bool stepped; /* since it was started */
    int tag, line;
    size_t cells_or_frames; /* of its grid or its animation, for GF_MAX_TICK_STARTS */
    gf_task_state state;
    gf_task *next_owner; /* in its run's list of tasks that have something to release */
    gf_action_args args;
};

typedef enum gf_verb {
    GF_START,
    GF_STEP,   /* by `value` seconds */
    GF_UPDATE, /* at the fraction `value` */
    GF_RESUME, /* a container asks this of itself, to go on after its children's calls */
    GF_STOP,
} gf_verb;

typedef struct gf_call {
    gf_task *task;
    gf_verb verb;
    float value;
} gf_call;

enum { GF_TASK_MAX_CALLS = 5 };

/* What a behaviour is given, and the calls that it asks for. */
typedef struct gf_task_context {
    gf_manager *manager;
    gf_run *run;
    gf_tree_node *node;
    const gf_window *window;
    gf_error *error;
    gf_call calls[GF_TASK_MAX_CALLS];
    int call_count;
} gf_task_context;

/* A driver has no duration of its own: RepeatForever and Speed, which step their child's clock, and Follow. */
typedef enum gf_timing { GF_TIMED, GF_INSTANT, GF_DRIVER } gf_timing;

/* Any function may be NULL. */
typedef struct gf_behaviour {
    gf_timing timing;

    /* Checks a new task against its node, once its keys are stored. */
    gf_status (*prepare)(gf_task *task, const gf_action *action, gf_task_context *context);
    /* Works out the duration, and whatever else follows from the children. It runs again after a reversal. */
    gf_status (*recompute)(gf_task *task, gf_task_context *context);
    /* Turns *slot into its reverse; its children have been. NULL if that changes nothing but, perhaps, its type. */
    gf_status (*reverse)(gf_task **slot, gf_task_context *context);

    gf_status (*start)(gf_task *task, gf_task_context *context);
    gf_status (*update)(gf_task *task, float t, gf_task_context *context);
    void (*step)(gf_task *task, float dt, gf_task_context *context); /* of a driver */
    void (*resume)(gf_task *task, float value, gf_task_context *context);
    void (*stop)(gf_task *task, gf_task_context *context); /* running children are stopped anyway */
    bool (*done)(const gf_task *task);                     /* in place of the clock's answer */
    void (*release)(gf_task *task);
} gf_behaviour;

/* A type's traits. */
enum {
    GF_TRAIT_GOAL = 1 << 0,       /* a ...To: its keys give the end, so it has no reverse */
    GF_TRAIT_ONCE = 1 << 1,       /* an effect that writes only at the first update of its life */
    GF_TRAIT_SHUFFLES = 1 << 2,   /* an effect that draws a permutation at each start */
    GF_TRAIT_SHAKES = 1 << 3,     /* an effect that draws random numbers at each update */
    GF_TRAIT_TURNS_PAGE = 1 << 4, /* PageTurn3D */
    GF_TRAIT_SECOND_OF_TWO =
        1 << 5,                     /* FadeOut, Hide, FlipY, a spline's ...By: the other of a pair with one behaviour */
    GF_TRAIT_INVERTS_RATE = 1 << 6, /* an ease whose reverse has 1/rate */
    GF_TRAIT_RATE_IN_OUT = 1 << 7,  /* likewise, in some engines */
    GF_TRAIT_SHORT_OF_ENDS = 1 << 8, /* an ease that misses 0 and 1, in some engines */
    GF_TRAIT_NEEDS_PERIOD = 1 << 9,  /* an ease whose period may not be 0 */
};

static inline bool gf_task_has(const gf_task *task, unsigned trait)
{
    return (task->type->traits & trait) != 0;
}

static inline gf_timing gf_task_timing(const gf_task *task)
{
    return task->type->behaviour->timing;
}

static inline bool gf_context_has_rule(const gf_task_context *context, gf_rule rule)
{
    return gf_has_rule(context->window->rules, rule);
}

static inline void gf_then(gf_task_context *context, gf_verb verb, gf_task *task, float value)
{
    context->calls[context->call_count++] = (gf_call){task, verb, value};
}

/* Each makes a task in the run's arena. A container is made complete; any other task needs gf_task_recompute once its
 * keys and children are set. */
gf_status gf_task_create(const gf_action_type *type, int line, gf_task **out, gf_task_context *context);
gf_status gf_task_create_container(const gf_action_type *type, int line, gf_task *first, gf_task *second, gf_task **out,
                                   gf_task_context *context);
gf_status gf_task_recompute(gf_task *task, gf_task_context *context);

/* build.c: makes the tasks of a description, in the run's arena. */
gf_status gf_build(const gf_action *action, gf_task **out, gf_task_context *context);

/* Ends a run from inside one of its own calls. The manager frees it when that call returns. */
void gf_run_mark_removed(gf_manager *manager, gf_run *run);

/* Makes one call on the run's root, and all that follow from it. */
gf_status gf_perform(gf_manager *manager, gf_run *run, gf_verb verb, float value, gf_error *error);

bool gf_task_is_done(const gf_task *task);

/* The t of a timed task whose clock shows so many seconds. */
float gf_task_fraction(const gf_task *task, float elapsed);

/* Sets a timed task's duration, which each engine keeps from being 0 in its own way. */
void gf_task_set_duration(gf_task *task, float duration, const gf_task_context *context);

/* The start of a container whose children all start with it. */
gf_status gf_task_start_children(gf_task *task, gf_task_context *context);

#endif
