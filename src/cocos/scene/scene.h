/* What the library and the tools do with a scene beyond the public calls. */
#ifndef GF_COCOS_SCENE_SCENE_H
#define GF_COCOS_SCENE_SCENE_H

#include <goldframe/scene.h>

#include "cocos/engine/rules.h"
#include "file/codec/picture.h"
#include "file/codec/texture/texels.h"

struct gf_json;
struct gf_asset_cache;

/* What the engine does to a picture, to make a sprite's texture of it. */
typedef struct gf_texture_conversion {
    bool flips, premultiplies;
    gf_texel_format format;
} gf_texture_conversion;

/* A file that a scene uses, decoded. A sprite sheet has neither image nor model; its picture is an asset of its own. */
typedef struct gf_asset {
    const char *name; /* as the scene has it */
    const char *path; /* where it was found; NULL for one that never was a file */
    const gf_model *model;
    bool skips_textures, premultiplies_only_color_png; /* how the model was loaded */
    const gf_image *image;                             /* as decoded, top row first */
    gf_picture_facts facts;
    bool prepared; /* a model's "texture", which is no longer as decoded */

    /* A sprite's, or NULL. Another load that converts the picture in the same way shares it. */
    gf_image *texture;
    gf_texture_conversion conversion;
} gf_asset;

typedef struct gf_scene_extras {
    /* Images and models to take by name in place of reading a file: ones made in memory, or an earlier load's assets.
     */
    const gf_asset *given;
    size_t given_count;

    struct gf_asset_cache *asset_cache; /* may be NULL */

    gf_rules toggled_rules; /* the rules to invert, against the engine's own */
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

#endif
