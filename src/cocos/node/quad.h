/* The rectangle that a sprite or a colour layer draws, in the node's own space. */
#ifndef GF_COCOS_NODE_QUAD_H
#define GF_COCOS_NODE_QUAD_H

#include "cocos/node/node.h"

/* The corners are bottom left, bottom right, top left, top right. */
typedef struct gf_quad {
    gf_vec3 positions[4];
    gf_vec2 texcoords[4];
    gf_color color;
    const uint16_t *indices; /* six */
} gf_quad;

gf_quad gf_node_quad(const gf_tree_node *node, const gf_window *window);

/* The vertices of a sprite that has a polygon. */
void gf_node_place_polygon(const gf_tree_node *node, gf_vec3 *out);

#endif
