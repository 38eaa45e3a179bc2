/* A scene as a source of frames. */
#ifndef GF_COCOS_SCENE_SOURCE_H
#define GF_COCOS_SCENE_SOURCE_H

#include <goldframe/scene.h>

#include "oracle/source.h"

#define GF_SCENE_NAME "scene.json"

/* Opens a scene file, or the scene.json in a folder. */
gf_source_opener gf_scene_source_open;

/* The options borrow from `given`. */
gf_status gf_scene_options_of(const gf_source_options *given, gf_scene_options *out, gf_error *error);

/* The source takes the scene over, even if this fails. */
gf_status gf_scene_source_create(gf_scene *scene, gf_source **out, gf_error *error);

/* The scene that it plays; NULL for NULL, or for a source of another type. */
gf_scene *gf_source_scene(const gf_source *source);

/* The same, for work that only a scene allows: another type is refused. */
gf_status gf_source_need_scene(const gf_source *source, gf_scene **out, gf_error *error);

/* ---- Parts of its type: source_hashes.c and source_causes.c ---- */

/* What frames.sum notes of a node. Each is stored as its letter. */
typedef enum gf_aspect {
    GF_ASPECT_TRANSFORM = 't', /* of the whole frame: the scene's camera */
    GF_ASPECT_VISIBILITY = 'v',
    GF_ASPECT_COLOR = 'c',
    GF_ASPECT_GRID = 'g', /* of the whole frame: the geometry of every draw */
    GF_ASPECT_BONES = 'b',
    GF_ASPECT_IMAGE = 'i',   /* of the whole frame: the texture of every draw */
    GF_ASPECT_REMOVAL = 'r', /* 1, from the frame in which the node leaves the scene */
    GF_ASPECT_STATE = 'p'    /* of the whole frame: vertex colours and drawing state */
} gf_aspect;

gf_status gf_scene_fingerprint(const gf_source *source, struct gf_hasher *hasher, gf_error *error);
gf_status gf_scene_record(gf_source *source, struct gf_sum *sum, gf_error *error);
void gf_scene_compare_records(const struct gf_sum *stored, const struct gf_sum *drawn, struct gf_causes *causes);

#endif
