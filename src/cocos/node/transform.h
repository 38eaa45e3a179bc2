/* A node's matrices. The order of operations is each engine's own, as pixels depend on the last bits. */
#ifndef GF_COCOS_NODE_TRANSFORM_H
#define GF_COCOS_NODE_TRANSFORM_H

#include "cocos/node/node.h"

static inline float gf_radians(float degrees)
{
    return degrees * 0.01745329252f;
}

/* a * b, rounded as the engine rounds it. */
gf_mat4 gf_engine_multiply(const gf_mat4 *a, const gf_mat4 *b, gf_rules rules);

/* `parent` times the node's transform, and then its camera if `with_camera`. */
gf_mat4 gf_node_apply_transform(const gf_tree_node *node, const gf_mat4 *parent, bool with_camera, gf_rules rules);

/* `matrix` times a model's position3d, rotation3d and scale3d: from the model's own space. */
gf_mat4 gf_node_apply_3d(const gf_tree_node *node, const gf_mat4 *matrix, gf_rules rules);

/* The parent's `matrix`, carried on to the bone that the node stands on, if it has one. */
gf_mat4 gf_node_apply_bone(const gf_tree_node *node, const gf_mat4 *matrix, gf_rules rules);

/* `matrix` times the node's camera, which turns about the anchor. */
gf_mat4 gf_node_apply_camera(const gf_tree_node *node, const gf_mat4 *matrix, gf_rules rules);

#endif
