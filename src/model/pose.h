/* What a stage needs of a pose beyond the public calls, and the inside of one. */
#ifndef GF_MODEL_POSE_H
#define GF_MODEL_POSE_H

#include "model/model.h"
#include "model/skinning.h"

/* One update of a playing clip. The keys are read at from + t * span seconds, in the engine's order of operations. */
typedef struct gf_clip_sample {
    uint64_t who;           /* not 0. A second sample from the same player in one tick replaces its first */
    const gf_model *source; /* has the clip, as gf_model_check_clip has confirmed; the pose takes a hold */
    size_t clip;
    float from, span;
    float t;      /* already 1 - t for a reverse; an ease may take it outside 0..1 */
    float weight; /* at 0 or less nothing is left */
    bool nearest; /* take the nearest key, and do not interpolate */
    bool
        replaces; /* on the bones that it keys, it wins over the earlier clips of the tick and is not mixed with them */
} gf_clip_sample;

/* Leaves a sample for gf_pose_update, to be called once at the end of the tick. That reports a failed allocation.
 *
 * A node that no clip keys in a tick stays as it was, but for one case: outside bundles, what a clip left when it was
 * cut short goes back to rest as soon as another clip plays, so that swapping clips gives each its own pose. */
void gf_pose_leave(gf_pose *pose, const gf_clip_sample *sample);

const gf_model *gf_pose_model(const gf_pose *pose);

/* Changes the skinning kernel, and so no bit of the result. */
gf_status gf_pose_set_isa(gf_pose *pose, gf_isa isa, gf_error *error);

typedef enum gf_bundle_blend {
    GF_BUNDLE_BLEND_PREMULTIPLIED, /* ONE, ONE_MINUS_SRC_ALPHA */
    GF_BUNDLE_BLEND_STRAIGHT,      /* SRC_ALPHA, ONE_MINUS_SRC_ALPHA, whatever the texture */
    GF_BUNDLE_BLEND_NONE
} gf_bundle_blend;

/* How an engine draws bundles; other models ignore it. Zero is goldframe's own way. */
typedef struct gf_bundle_rules {
    bool mirror_shows_inside; /* back faces are culled by their winding alone */
    bool ignores_colors;
    gf_bundle_blend blend;
} gf_bundle_rules;

/* gf_pose_draw, for a caller that is in the exact float mode. The viewport is that of the list's last pass. */
gf_status gf_pose_draw_as(const gf_pose *pose, gf_draw_list *list, const gf_model_style *style, gf_bundle_rules rules,
                          gf_error *error);

/* ---- The inside, for this room only ---- */

/* What last set a node's placement, or its morph weights. */
typedef enum gf_keying { GF_AT_REST, GF_KEYED_MIDWAY, GF_KEYED_TO_STAY } gf_keying;

/* The running weighted sum of one tick's clips. */
typedef struct gf_mix {
    gf_keying keying;
    size_t count;
    float weight;
} gf_mix;

typedef struct gf_posed_node {
    gf_placement placement;
    gf_quat first_rotation;
    gf_mix placed, morphed;
} gf_posed_node;

typedef struct gf_offer {
    gf_clip_sample sample;
    float key_time;  /* in the clip's own unit */
    bool from_stage; /* not from gf_pose_add_clip, whose poses never outlast the next update */
} gf_offer;

struct gf_pose {
    gf_model *model;
    gf_skin_kernel *skin;

    gf_offer *offers; /* each holds its source */
    size_t offer_count, offer_capacity;
    bool out_of_memory;

    gf_posed_node *nodes;
    float *morph_weights;
    gf_mat4 *world;    /* of each node */
    gf_mat4 *palettes; /* of each skin, at its first_joint */
    gf_vec3 *vertices; /* of each part, at its first_vertex */
    gf_vec3 *morphed;  /* likewise, before skinning; empty if the model has no morph targets */
};

/* Turns the offers into each node's placement and morph weights. */
void gf_pose_mix(gf_pose *pose);

/* A part's positions or normals with the morph targets added: `out`, or the mesh's own if it has no targets. */
const gf_vec3 *gf_pose_morph(const gf_pose *pose, const gf_part *part, bool normals, gf_vec3 *out);

/* A node's world matrix; the identity for GF_NO_NODE. */
const gf_mat4 *gf_pose_world(const gf_pose *pose, uint32_t node);

/* How a skinned part's vertices were last made. */
gf_skin_job gf_pose_skin_job(const gf_pose *pose, const gf_part *part);

/* A bone's head at 0, and its tail at 1. */
gf_vec3 gf_pose_point_on_bone(const gf_pose *pose, uint32_t node, float along);

#endif
