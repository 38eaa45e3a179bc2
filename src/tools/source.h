/* What a command's SCENE stands for: a scene file, a case folder, or a template that expands to a scene. It is opened
 * once, and can then be loaded many times with different values. */
#ifndef GF_TOOLS_SOURCE_H
#define GF_TOOLS_SOURCE_H

#include "base/buffer.h"
#include "base/memory.h"
#include "format/picture.h"
#include "format/scene.h"

typedef enum gf_source_kind { GF_SOURCE_FILE, GF_SOURCE_ACTION, GF_SOURCE_TRANSITION, GF_SOURCE_MODEL } gf_source_kind;

typedef struct gf_source {
    /* Filled by the caller, and borrowed. */
    const char *name;
    const char *picture_paths[2]; /* --image and --to; may be NULL */
    gf_scene_options options;

    /* Filled by gf_source_open, which also gives `name` its proper spelling. */
    gf_source_kind kind;
    gf_asset pictures[2]; /* an action has one, and a transition two */
    size_t picture_count;
    gf_model *model;
} gf_source;

/* Close the source even if this fails. Scenes that were loaded from it stay good. */
gf_status gf_source_open(gf_source *source, gf_error *error);
void gf_source_close(gf_source *source);

/* What sets one load apart from another. */
typedef struct gf_variation {
    const char *const *overrides; /* applied after the source's own */
    size_t override_count;
    gf_scene_extras extras;
} gf_variation;

/* `variation` may be NULL. */
gf_status gf_source_load(const gf_source *source, const gf_variation *variation, gf_scene **out, gf_error *error);

/* Adds a template's scene as text, with comments, for a person to edit. */
gf_status gf_source_write(const gf_source *source, gf_buffer *out, gf_error *error);

/* A copy of a scene's JSON that stands without the options: it names the engine which it really follows. */
gf_status gf_scene_json_with_engine(gf_arena *arena, gf_scene *scene, struct gf_json **out, gf_error *error);

/* The asset that a scene knows by that name, or NULL. */
const gf_asset *gf_scene_find_asset(const gf_scene *scene, const char *name);

/* A decoded picture, for gf_scene_extras. */
gf_asset gf_picture_asset(const char *name, const gf_image *image, gf_picture_facts facts);

#endif
