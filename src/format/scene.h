/* What the library and the tools do with a scene beyond the public calls. */
#ifndef GF_FORMAT_SCENE_H
#define GF_FORMAT_SCENE_H

#include <goldframe/scene.h>

#include "engine/rules.h"

struct gf_json;

/* A file that a scene uses, decoded. A sprite sheet has neither image nor model; its picture is an asset of its own. */
typedef struct gf_asset {
    const char *name; /* as the scene has it */
    const char *path; /* where it was found; NULL for one that never was a file */
    const gf_model *model;
    const gf_image *image; /* as decoded: straight alpha, top row first */
    bool has_alpha, is_grey, is_png, is_tga;
    bool prepared; /* a model's "texture", which is no longer as decoded */
} gf_asset;

typedef struct gf_scene_extras {
    /* Images to take by name in place of reading a file: ones made in memory, or an earlier load's assets. */
    const gf_asset *given;
    size_t given_count;

    gf_rules toggled_rules; /* turned the other way from the engine's own */
} gf_scene_extras;

/* gf_scene_load, with extras, which may be NULL. */
gf_status gf_scene_load_with(const char *path, const gf_scene_options *options, const gf_scene_extras *extras,
                             gf_scene **out, gf_error *error);

/* The same from memory. `path` names the scene in messages, and its folder is where relative paths start. */
gf_status gf_scene_parse(const void *text, size_t size, const char *path, const gf_scene_options *options,
                         const gf_scene_extras *extras, gf_scene **out, gf_error *error);

/* The scene file's path, and its contents after the overrides. All of these last as long as the scene. */
const char *gf_scene_path(const gf_scene *scene);
const struct gf_json *gf_scene_json(const gf_scene *scene);
const gf_asset *gf_scene_assets(const gf_scene *scene, size_t *count);

/* The settings of a scene's stage, with its engine and the size of its frames written out. */
gf_stage_desc gf_scene_desc(const gf_scene *scene);

/* The most bytes that a line of another engine's trace of it is believed to need. */
size_t gf_scene_longest_trace_line(const gf_scene *scene);

/* The frame that the stage shows; -1 before the first. */
int gf_scene_frame(const gf_scene *scene);

/* Whether anything has drawn from the generator, in the frames up to the present one. */
bool gf_scene_used_random(const gf_scene *scene);

#endif
