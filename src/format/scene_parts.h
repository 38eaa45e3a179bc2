/* The inside of a scene, and the steps that make one. */
#ifndef GF_FORMAT_SCENE_PARTS_H
#define GF_FORMAT_SCENE_PARTS_H

#include "action/demand.h"
#include "format/scene_assets.h"
#include "format/scene_fields.h"

typedef struct gf_event {
    gf_event_fields fields;
    const gf_json *json;
} gf_event;

struct gf_scene {
    gf_arena arena; /* all that has no other owner */
    const char *path;
    gf_json *json;
    gf_assets assets;
    gf_action_type_desc *user_types;
    size_t user_type_count;

    gf_stage_desc stage_desc;
    gf_rules toggled_rules;
    bool varied; /* by an option, from what the file says */
    float fps;
    int frame_count;
    int *captures;
    size_t capture_count;
    gf_event *events; /* by frame, and then in file order */
    size_t event_count;

    size_t longest_trace_line;

    gf_stage *stage;
    int frame;
    size_t next_event;
    bool spoilt; /* a tick failed, so the stage shows no frame */
};

/* scene_overrides.c: applies one "POINTER=JSON" to the scene's JSON. */
gf_status gf_scene_override(gf_scene *scene, const char *override, gf_error *error);

/* scene_settings.c: reads all but the nodes. The frame count stays 0 if the file leaves it out. */
gf_status gf_scene_read_settings(gf_scene *scene, const gf_scene_options *options, gf_error *error);
gf_status gf_scene_read_captures(gf_scene *scene, gf_error *error);

/* scene_nodes.c: fills a new stage with the scene's nodes, and starts their actions. */
gf_status gf_scene_populate(gf_scene *scene, gf_stage *stage, gf_error *error);

/* scene_actions.c */
gf_status gf_action_from_json(const gf_json *json, gf_assets *assets, gf_action **out, gf_error *error);
gf_status gf_run_json_action(gf_assets *assets, gf_stage *stage, gf_node node, const gf_json *json, gf_error *error);

/* scene_clock.c: puts the scene before frame 0, on its stage made anew. */
gf_status gf_scene_rewind(gf_scene *scene, gf_error *error);

/* On a stage with no vertices, checks the scene's budget, and plays its actions to find the frame count if that is 0.
 */
gf_status gf_scene_survey(gf_scene *scene, gf_error *error);

typedef struct gf_scene_budget {
    gf_demand actions;
    double fps, vertices, pixels, nodes; /* the last three are of one frame */
    int grabs, nested_grabs;
} gf_scene_budget;

/* scene_budget.c: both fail past a limit. The first takes a scene that stands before frame 0. */
gf_status gf_scene_budget_make(const gf_scene *scene, gf_scene_budget *out, gf_error *error);
gf_status gf_scene_budget_check(const gf_scene_budget *budget, double frames, gf_error *error);
size_t gf_scene_budget_trace_line(const gf_scene_budget *budget);

/* scene_cover.c: fails if drawing this frame of the scene would fill too many pixels. */
gf_status gf_scene_check_cover(const gf_scene *scene, const gf_draw_list *list, gf_error *error);

#endif
