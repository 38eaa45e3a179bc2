/* The inside of a scene, and the steps that make one. */
#ifndef GF_COCOS_SCENE_PARTS_H
#define GF_COCOS_SCENE_PARTS_H

#include "cocos/scene/assets.h"
#include "cocos/scene/fields.h"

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
    const int *captures;
    size_t capture_count;
    gf_event *events; /* by frame, and then in file order */
    size_t event_count;

    size_t longest_trace_line;

    gf_stage *stage;
    int frame;
    size_t next_event;
    bool needs_rewind; /* a tick failed, so the stage shows no frame */
};

/* overrides.c: applies one "POINTER=JSON" to the scene's JSON. */
gf_status gf_scene_override(gf_scene *scene, const char *override, gf_error *error);

/* settings.c: reads all but the nodes. The frame count stays 0 if the file leaves it out. */
gf_status gf_scene_read_settings(gf_scene *scene, const gf_scene_options *options, gf_error *error);
gf_status gf_scene_read_captures(gf_scene *scene, gf_error *error);

/* nodes.c: fills a new stage with the scene's nodes, and starts their actions. */
gf_status gf_scene_populate(gf_scene *scene, gf_stage *stage, gf_error *error);

/* actions.c */
gf_status gf_action_from_json(const gf_json *json, gf_assets *assets, gf_action **out, gf_error *error);
gf_status gf_run_json_action(gf_assets *assets, gf_stage *stage, gf_node node, const gf_json *json, gf_error *error);

/* play.c: puts the scene before frame 0, on its stage made anew. */
gf_status gf_scene_rewind(gf_scene *scene, gf_error *error);

/* On a stage with no vertices, checks the limits, and plays the actions to find the frame count if that is 0. */
gf_status gf_scene_dry_run(gf_scene *scene, gf_error *error);

typedef struct gf_scene_totals {
    double nodes, cells, vertices;
    double pixels, nested_pixels; /* of the window and all off-screen targets; of the deepest nest of targets */
} gf_scene_totals;

/* totals.c: the scene must stand before frame 0. */
gf_scene_totals gf_scene_add_up(const gf_scene *scene);
gf_status gf_totals_check(const gf_scene_totals *totals, double frames, gf_error *error);
size_t gf_totals_longest_trace_line(const gf_scene_totals *totals);

/* overdraw.c */
gf_status gf_scene_check_overdraw(const gf_draw_list *list, gf_error *error);

#endif
