/* What a command's SCENE stands for: a scene file, a case folder, or a template that expands to a scene. It is opened
 * once, and can then be loaded many times with different values. */
#ifndef GF_TOOLS_TEMPLATE_SCENE_SPEC_H
#define GF_TOOLS_TEMPLATE_SCENE_SPEC_H

#include "base/buffer.h"
#include "base/memory.h"
#include "cocos/scene/scene.h"
#include "file/codec/picture.h"
#include "oracle/source.h"

typedef enum gf_scene_spec_kind { GF_SPEC_FILE, GF_SPEC_ACTION, GF_SPEC_TRANSITION, GF_SPEC_MODEL } gf_scene_spec_kind;

typedef struct gf_scene_spec {
    /* Filled by the caller, and borrowed. */
    const char *name;
    const char *picture_paths[2]; /* --image and --to; may be NULL */
    gf_model_view view;
    bool turntable;
    gf_scene_options options;
    const gf_scene *sibling; /* an earlier load, whose decoded pictures are shared; may be NULL */

    /* Filled by gf_scene_spec_open, which also gives `name` its proper spelling. */
    gf_scene_spec_kind kind;
    gf_asset pictures[2]; /* an action has one, and a transition two */
    size_t picture_count;
    gf_model *model;
} gf_scene_spec;

/* gf_source_open, but for all that a command's SCENE may be. */
gf_source_opener gf_source_open_operand;

/* Fills in the caller's part, which borrows from the arguments. */
gf_status gf_scene_spec_of(const char *name, const gf_source_options *options, gf_scene_spec *out, gf_error *error);

/* Close the spec even if this fails. Scenes that were loaded from it stay good. */
gf_status gf_scene_spec_open(gf_scene_spec *spec, gf_error *error);
void gf_scene_spec_close(gf_scene_spec *spec);

/* What sets one load apart from another. */
typedef struct gf_variation {
    const char *const *overrides; /* applied after the spec's own */
    size_t override_count;
    gf_scene_extras extras;
} gf_variation;

/* `variation` may be NULL. */
gf_status gf_scene_spec_load(const gf_scene_spec *spec, const gf_variation *variation, gf_scene **out, gf_error *error);

/* Adds a template's scene as text, with comments, for a person to edit. */
gf_status gf_scene_spec_write(const gf_scene_spec *spec, gf_buffer *out, gf_error *error);

/* A copy of a scene's JSON that stands without the options: it names the engine which it really follows. */
gf_status gf_scene_json_with_engine(gf_arena *arena, gf_scene *scene, struct gf_json **out, gf_error *error);

/* The asset that a scene knows by that name, or NULL. */
const gf_asset *gf_scene_find_asset(const gf_scene *scene, const char *name);

#endif
