/* The races that a scene and the plugins' loops make: one for each loop and each effect that it stands in for, and one
 * for each loop of skinning. */
#ifndef GF_TOOLS_RACE_RACES_H
#define GF_TOOLS_RACE_RACES_H

#include <goldframe/scene.h>

#include "file/json/json.h"
#include "tools/plugin/contents.h"

/* How a scene runs the effects of one type. */
typedef struct gf_effect_use {
    float earliest, latest; /* of t, which an ease may take below 0 and above 1 */
    gf_rect *rects;         /* each grid_rect of their nodes, once; there is at least one */
    size_t rect_count;
} gf_effect_use;

/* Plays the scene. It fails if the effect is used in a way that a loop cannot be raced in. */
gf_status gf_effect_use_find(gf_arena *arena, gf_scene *scene, const char *effect, gf_effect_use *out, gf_error *error);

typedef struct gf_loop_race {
    struct gf_loop_race *next;
    const char *name; /* the loop's; and a number, if the scene has its effect several times */
    const gf_plugin_loop *loop;
    const gf_json *action; /* in the scene; NULL for skinning */
    gf_effect_use use;
    gf_rect grid_rect;

    /* Of the last run. Distances are in points. */
    gf_race_result result;
    gf_error fault; /* why the loop is wrong, if it is */
} gf_loop_race;

typedef struct gf_loop_race_options {
    gf_isa isa; /* of our own loops; not GF_ISA_BEST */
    gf_profile profile;
    double max_error; /* in points; 0 for the default */
} gf_loop_race_options;

/* *out is NULL if the scene has nothing for any loop. */
gf_status gf_loop_races_find(gf_arena *arena, gf_scene *scene, gf_loop_race **out, gf_error *error);

/* A wrong loop is no failure: race->fault says so. */
gf_status gf_loop_race_run(gf_loop_race *race, gf_scene *scene, const gf_loop_race_options *options, gf_error *error);

/* ---- The two kinds: effect.c and skinning.c. Each completes `desc`, and gives what gf_race does. ---- */

gf_status gf_loop_race_run_effect(gf_loop_race *race, gf_scene *scene, gf_race_desc desc, gf_error *error);
gf_status gf_loop_race_run_skinning(gf_loop_race *race, gf_scene *scene, gf_race_desc desc, gf_error *error);

gf_status gf_scene_has_skinning(gf_scene *scene, bool *out, gf_error *error);

#endif
