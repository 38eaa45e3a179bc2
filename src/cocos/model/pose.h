/* What a stage needs of a pose beyond the public calls, and the inside of one. */
#ifndef GF_COCOS_MODEL_POSE_H
#define GF_COCOS_MODEL_POSE_H

#include "cocos/model/model.h"
#include "cocos/model/skinning.h"

/* One update of a playing clip. The keys are read at from + t * span seconds, in the engine's order of operations. */
typedef struct gf_clip_sample {
    uint64_t player;        /* not 0. A second sample from the same player in one tick replaces its first */
    const gf_model *source; /* has the clip, as gf_model_check_clip has confirmed; the pose retains it */
    size_t clip;
    float from, span;
    float t;       /* already 1 - t for a reverse; an ease may take it outside 0..1 */
    float weight;  /* at 0 or less nothing is queued */
    bool nearest;  /* take the nearest key, and do not interpolate */
    bool replaces; /* on the bones that it keys, it overrides the tick's earlier clips that also replace */
} gf_clip_sample;

/* Queues a sample for gf_pose_update, to be called once at the end of the tick. That reports a failed allocation.
 *
 * A node that no clip keys in a tick stays as it was, but for one case: outside bundles, what a clip left when it was
 * cut short goes back to rest as soon as another clip plays, so that swapping clips gives each its own pose. */
void gf_pose_queue_clip(gf_pose *pose, const gf_clip_sample *sample);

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

/* A node's world matrix; the identity for GF_NO_NODE. */
const gf_mat4 *gf_pose_world(const gf_pose *pose, uint32_t node);

/* Where a node puts what it carries: its world matrix, after the frame of the skeleton if it is a bundle's bone. */
gf_mat4 gf_pose_frame(const gf_pose *pose, uint32_t node);

/* ---- The inside, for this folder only ---- */

typedef float gf_float4 __attribute__((vector_size(16)));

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

typedef struct gf_pending_clip {
    gf_clip_sample sample;
    float key_time;  /* in the clip's own unit */
    bool from_stage; /* not from gf_pose_add_clip, whose poses never outlast the next update */
} gf_pending_clip;

struct gf_pose {
    gf_model *model;
    gf_isa isa;
    gf_skin_kernel *skin;

    gf_pending_clip *pending; /* each retains its source */
    size_t pending_count, pending_capacity;
    bool out_of_memory;

    gf_posed_node *nodes;
    float *morph_weights;
    gf_mat4 *world;    /* of each node */
    gf_mat4 *palettes; /* of each skin, at its first_joint */
    gf_vec3 *vertices; /* of each part, at its first_vertex */
    gf_vec3 *morphed;  /* likewise, before skinning; empty if the model has no morph targets */
};

/* Turns the pending clips into each node's placement and morph weights. */
void gf_pose_mix(gf_pose *pose);

/* A part's positions or normals with the morph targets added: `out`, or the mesh's own if it has no targets. */
const gf_vec3 *gf_pose_morph(const gf_pose *pose, const gf_part *part, bool normals, gf_vec3 *out);

/* How a skinned part's vertices were last made. */
gf_skin_job gf_pose_skin_job(const gf_pose *pose, const gf_part *part);

/* A bone's head at 0, and its tail at 1. */
gf_vec3 gf_pose_point_on_bone(const gf_pose *pose, uint32_t node, float along);

#endif
