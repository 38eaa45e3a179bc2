/* Scene files: a stage, its events and a fixed clock, read from JSON. */
#ifndef GOLDFRAME_SCENE_H
#define GOLDFRAME_SCENE_H

#include "action.h"

typedef struct gf_scene gf_scene;

typedef struct gf_scene_options {
    gf_engine engine; /* in place of the scene's own */
    gf_isa isa;       /* for the vertex loops */

    /* Each replaces one value, as --set does: "/nodes/0/actions/0/amplitude=25", or just "amplitude=25". */
    const char *const *overrides;
    size_t override_count;

    /* Types of your own that the scene may use. */
    const gf_action_type_desc *const *action_types;
    size_t action_type_count;
} gf_scene_options;

static inline gf_scene_options gf_scene_options_defaults(void)
{
    gf_scene_options options = GF_ZERO;
    return options;
}

/* Reads a scene file, or the scene.json in a folder, with all its images and models. options may be NULL, and nothing
 * in it need outlive the call. The stage then stands before frame 0, with its actions started. */
GF_API gf_status gf_scene_load(const char *path, const gf_scene_options *options, gf_scene **out, gf_error *error);

/* The same from a text in memory, as though it were the file at `path`: that names it in messages, and its folder is
 * where its paths start. With NULL, they start from the working folder. */
GF_API gf_status gf_scene_load_text(const char *json, const char *path, const gf_scene_options *options, gf_scene **out,
                                    gf_error *error);

GF_API void gf_scene_destroy(gf_scene *scene);

GF_API int gf_scene_frame_count(const gf_scene *scene);
GF_API float gf_scene_fps(const gf_scene *scene);

/* The frames that a golden case stores, rising. Valid for the life of the scene. */
GF_API const int *gf_scene_captures(const gf_scene *scene, size_t *count);

/* The scene's stage, to read, change or tick as you like. The pointer, and the ids of the file's nodes, are good for
 * the life of the scene. Going back to an earlier frame undoes all that you did, and ids that you made mean nothing. */
GF_API gf_stage *gf_scene_stage(gf_scene *scene);

/* Applies events and ticks, drawing nothing, until the stage shows `frame`, which is 0 to the count less 1.
 * For an earlier frame than the present one, or after a failure, it starts again from what the file said. */
GF_API gf_status gf_scene_seek(gf_scene *scene, int frame, gf_error *error);

/* gf_scene_seek, and then gf_stage_draw. */
GF_API gf_status gf_scene_draw(gf_scene *scene, int frame, gf_draw_list *list, gf_error *error);

/* Reads one action, written as in a scene file. Paths in it are relative to the working folder. An Animate's sheet
 * is read each time that the action is run, as that stage's engine reads it. */
GF_API gf_status gf_action_parse(const char *json, gf_action **out, gf_error *error);

/* Adds a node that is written as in a scene file, with its children, and starts their actions. Its pictures, sprite
 * sheets and models are read at each call, relative to the working folder. On failure nothing is added. `out` may be
 * NULL. */
GF_API gf_status gf_node_parse(gf_stage *stage, gf_node parent, const char *json, gf_node *out, gf_error *error);

/* Loads a picture as that engine would for a sprite. The results are for gf_node_desc's image and premultiplied. */
GF_API gf_status gf_texture_load(const char *path, gf_engine engine, gf_image **out, bool *premultiplied,
                                 gf_error *error);

/* The same for a sprite with "straight_alpha". *premultiplied is true only if the file itself says that it is. */
GF_API gf_status gf_texture_load_straight(const char *path, gf_engine engine, gf_image **out, bool *premultiplied,
                                          gf_error *error);

#endif
