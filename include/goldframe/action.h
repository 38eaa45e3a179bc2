/* Actions: describing one, running it on a node, and adding types of your own.
 *
 * Types and keys are those of scene files; `goldframe list` prints them.
 *
 *     gf_action *waves = gf_action_create("Waves3D");
 *     gf_action_set_number(waves, "amplitude", 25);
 *     gf_action *forever = gf_action_add(gf_action_create("RepeatForever"), waves);
 *     gf_status status = gf_node_run(stage, node, forever, NULL, &error);
 *     gf_action_destroy(forever);
 *
 * Describing needs no checks: a wrong key or value, or a lack of memory, is reported by gf_node_run. */
#ifndef GOLDFRAME_ACTION_H
#define GOLDFRAME_ACTION_H

#include "node.h"

/* A description. It belongs to no stage, and can be run any number of times, on any nodes. */
typedef struct gf_action gf_action;

/* Names one run of an action. It is safe to keep after that has ended. All zero is no action. */
typedef struct gf_action_id {
    uint32_t index, generation;
} gf_action_id;

/* What a CallFunc calls. It may do anything to the stage but tick it or destroy it: run and stop actions, its own
 * included, and make and destroy nodes. An action that is stopped in the middle of its step finishes that step.
 * It must return: an exception or a longjmp out of it, as from a failed assertion, leaves the stage fit only to be
 * destroyed. */
typedef void gf_callback(gf_stage *stage, gf_node node, void *user);

/* NULL if memory runs out, which all the functions here accept. Texts are copied. */
GF_API gf_action *gf_action_create(const char *type);
GF_API void gf_action_destroy(gf_action *action);

/* Each replaces an earlier value of that key. Every type has the keys "tag" and "reverse". */
GF_API void gf_action_set_number(gf_action *action, const char *key, double value);
GF_API void gf_action_set_pair(gf_action *action, const char *key, double x, double y);
GF_API void gf_action_set_triple(gf_action *action, const char *key, double x, double y, double z);
GF_API void gf_action_set_numbers(gf_action *action, const char *key, const double *numbers, size_t count);
GF_API void gf_action_set_bool(gf_action *action, const char *key, bool value);
GF_API void gf_action_set_text(gf_action *action, const char *key, const char *text);

/* For a spline: appends to its "points". */
GF_API void gf_action_add_point(gf_action *action, float x, float y);

/* For an Animate, in place of "atlas" and "frames": appends the picture that a sprite of this descriptor would show.
 * The action holds on to the image. `anchor` is the frame's pivot, or NULL to leave the sprite's anchor alone. */
GF_API void gf_action_add_frame(gf_action *action, const gf_node_desc *sprite, const gf_vec2 *anchor);

/* For a CallFunc. */
GF_API void gf_action_set_callback(gf_action *action, gf_callback *callback, void *user);

/* For an Animate3D: take the clip from this model, matching bones by name. The action holds on to it. */
GF_API void gf_action_set_clip_source(gf_action *action, const gf_model *model);

/* Appends `child` to a container's "action" or "actions", and returns the container, which now owns the child.
 * A description can be in one container only, and only once. */
GF_API gf_action *gf_action_add(gf_action *container, gf_action *child);

/* Starts the action on the node at once; its first step comes with the next tick. Keeps no pointer to `action`.
 * `out` may be NULL. */
GF_API gf_status gf_node_run(gf_stage *stage, gf_node node, const gf_action *action, gf_action_id *out,
                             gf_error *error);

/* The node's oldest top-level action with that tag, or no action. The tag -1 means none, and is never found. */
GF_API gf_action_id gf_node_find_action(const gf_stage *stage, gf_node node, int tag);

GF_API bool gf_stage_action_is_running(const gf_stage *stage, gf_action_id action);

/* These remove actions with no last update: the node and its grid stay as they are. */
GF_API void gf_stage_stop_action(gf_stage *stage, gf_action_id action);
GF_API void gf_node_stop_all(gf_stage *stage, gf_node node);

/* As in the engine, a pause holds the node's own actions, and is forgotten as soon as it has none. */
GF_API void gf_node_pause(gf_stage *stage, gf_node node);
GF_API void gf_node_resume(gf_stage *stage, gf_node node);

/* ---- Types of your own ---- */

/* What a type's functions are given. Only the library makes one, so later versions may add fields at the end. */
typedef struct gf_action_call {
    gf_stage *stage;
    gf_node node;
    float t;                  /* 0 to 1, though some eases overshoot */
    float amplitude_rate;     /* 1, unless an amplitude wrapper sets it */
    const gf_grid_view *grid; /* in an effect's update: read `original` and write `current`. Otherwise NULL */
    void *params;             /* this run's own copy: its keys' values, and zeroes for any state that it keeps */
    void *user;
} gf_action_call;

/* It may do to the stage whatever a gf_callback may. */
typedef void gf_action_function(const gf_action_call *call);

typedef enum gf_param_type {
    GF_PARAM_FLOAT = 0,
    GF_PARAM_INT = 1,
    GF_PARAM_BOOL = 2,
    GF_PARAM_POINT = 3 /* a gf_vec2 */
} gf_param_type;

/* One key of a type. These come in arrays, so it never grows.
 * {"height", GF_PARAM_FLOAT, offsetof(my_params, height), {30, 0}}. */
typedef struct gf_param {
    const char *name;
    gf_param_type type;
    size_t offset;      /* of its field in the params */
    double fallback[4]; /* its value when it is left out; the second is a point's y, and the rest are for later types */
} gf_param;

/* A timed action, with the key "duration" (default 3), and "grid" if it is an effect. Its reverse runs t backwards. */
typedef struct gf_action_type_desc {
    const char *name;
    gf_action_function *update;
    gf_action_function *start; /* may be NULL; called at each start, such as each lap of a Repeat */
    void *user;

    const gf_param *params; /* its other keys */
    size_t param_count;
    size_t params_size; /* of the struct that holds their values */

    bool is_effect; /* it gives its node a grid, or reuses one, just as the built-in effects do */
    gf_grid_kind grid_kind;
    int columns, rows; /* the default of "grid" */
} gf_action_type_desc;

/* Not an effect. If you set is_effect, the grid is a mesh of 15x10 cells. */
static inline gf_action_type_desc gf_action_type_defaults(void)
{
    gf_action_type_desc desc = GF_ZERO;
    desc.columns = 15;
    desc.rows = 10;
    return desc;
}

/* Adds a type to this stage; it hides any built-in one of the same name. Everything is copied but `user`.
 * To use a type in a scene file, give it in gf_scene_options. */
GF_API gf_status gf_stage_add_action_type(gf_stage *stage, const gf_action_type_desc *desc, gf_error *error);

#endif
