/* The node tree: order among siblings, ids and names. */
#ifndef GF_COCOS_NODE_TREE_H
#define GF_COCOS_NODE_TREE_H

#include "cocos/node/node.h"
#include "cocos/node/slots.h"

/* Zero is a tree with no root yet. */
typedef struct gf_tree {
    gf_tree_node *root;
    gf_slots ids;
    size_t node_count, model_count, named_count;
    gf_tree_node *first_named, *last_named;
    gf_tree_node **buckets; /* of names; their number is a power of two. They retain the removed nodes in them */
    size_t bucket_count;
    gf_tree_node *destroyed; /* out of the tree, but not yet freed: a callback may be running on one */
} gf_tree;

/* Fails if a stage may not have so many nodes beside its root. */
gf_status gf_tree_check_count(size_t count, gf_error *error);

/* Takes the node over, even on failure. With no parent it becomes the root. */
gf_status gf_tree_add(gf_tree *tree, gf_tree_node *parent, gf_tree_node *node, gf_error *error);

/* Takes a subtree out of the tree; gf_tree_free_destroyed then frees it. */
void gf_tree_remove(gf_tree *tree, gf_tree_node *node);
void gf_tree_free_destroyed(gf_tree *tree);
void gf_tree_free(gf_tree *tree);

gf_tree_node *gf_tree_get(const gf_tree *tree, gf_node id);
gf_tree_node *gf_tree_find(const gf_tree *tree, const char *name);

/* Also finds a removed node that keeps its name. The error suggests the nearest. */
gf_status gf_tree_require(const gf_tree *tree, const char *name, gf_tree_node **out, gf_error *error);

/* Moves the node behind the siblings that have that z already. */
void gf_tree_set_z(gf_tree_node *node, int z);

#endif
