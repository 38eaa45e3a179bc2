#include "cocos/node/tree.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/words.h"

#include <stdio.h>

#define NODE_POINTER_BYTES sizeof(void *)

static gf_tree_node **bucket_of(const gf_tree *tree, const char *name)
{
    uint32_t hash = 2166136261u; /* FNV-1a */
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619u;
    return &tree->buckets[hash & (tree->bucket_count - 1)];
}

static void put_in_bucket(const gf_tree *tree, gf_tree_node *node)
{
    gf_tree_node **bucket = bucket_of(tree, node->desc.name);
    node->next_in_bucket = *bucket;
    *bucket = node;
}

static bool make_room_for_a_name(gf_tree *tree)
{
    if (tree->named_count < tree->bucket_count)
        return true;
    size_t count = tree->bucket_count ? 2 * tree->bucket_count : 16;
    gf_tree_node **buckets = gf_alloc(count, NODE_POINTER_BYTES);
    if (!buckets)
        return false;
    gf_tree_node **old = tree->buckets;
    size_t old_count = tree->bucket_count;
    tree->buckets = buckets;
    tree->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (gf_tree_node *node = old[i], *next; node; node = next) {
            next = node->next_in_bucket;
            put_in_bucket(tree, node);
        }
    }
    gf_free(old);
    return true;
}

static void add_name(gf_tree *tree, gf_tree_node *node)
{
    put_in_bucket(tree, node);
    node->previous_named = tree->last_named;
    *(tree->last_named ? &tree->last_named->next_named : &tree->first_named) = node;
    tree->last_named = node;
    tree->named_count++;
}

static void remove_name(gf_tree *tree, gf_tree_node *node)
{
    gf_tree_node **link = bucket_of(tree, node->desc.name);
    while (*link != node)
        link = &(*link)->next_in_bucket;
    if (node->keeps_name)
        gf_tree_node_retain(node);
    else
        *link = node->next_in_bucket;
    *(node->previous_named ? &node->previous_named->next_named : &tree->first_named) = node->next_named;
    *(node->next_named ? &node->next_named->previous_named : &tree->last_named) = node->previous_named;
    tree->named_count--;
}

static gf_tree_node *find(const gf_tree *tree, const char *name, bool destroyed)
{
    gf_tree_node *node = tree->bucket_count ? *bucket_of(tree, name) : NULL;
    while (node && (node->destroyed != destroyed || strcmp(node->desc.name, name) != 0))
        node = node->next_in_bucket;
    return node;
}

gf_tree_node *gf_tree_find(const gf_tree *tree, const char *name)
{
    return find(tree, name, false);
}

gf_status gf_tree_require(const gf_tree *tree, const char *name, gf_tree_node **out, gf_error *error)
{
    *out = find(tree, name, false);
    *out = *out ? *out : find(tree, name, true);
    if (*out)
        return GF_OK;
    gf_nearest nearest = {.typed = name};
    for (const gf_tree_node *node = tree->first_named; node; node = node->next_named)
        gf_nearest_offer(&nearest, node->desc.name);
    return gf_fail(error, GF_ERROR_ARGUMENT, "no node is named \"%.100s\"%s", name,
                   gf_nearest_suggest(&nearest, "").text);
}

gf_tree_node *gf_tree_get(const gf_tree *tree, gf_node id)
{
    return gf_slots_get(&tree->ids, id.index, id.generation);
}

/* The number of siblings that are drawn before it. */
static size_t place_of(const gf_tree_node *node)
{
    size_t low = 0, high = node->parent->child_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const gf_tree_node *other = node->parent->children[middle];
        if (other->properties.z == node->properties.z ? other->arrival < node->arrival
                                                      : other->properties.z < node->properties.z)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Twice what is needed, so that the children seldom have to be moved back to its start. */
static bool make_room_for_a_child(gf_tree_node *parent)
{
    size_t gap = parent->child_storage ? (size_t)(parent->children - parent->child_storage) : 0;
    if (!GF_RESERVE(parent->child_storage, parent->child_capacity, 2 * (parent->child_count + 1)))
        return false;
    parent->children = parent->child_storage + gap;
    return true;
}

static void join_siblings(gf_tree_node *node)
{
    gf_tree_node *parent = node->parent;
    if (parent->children + parent->child_count == parent->child_storage + parent->child_capacity)
        parent->children = memmove(parent->child_storage, parent->children, parent->child_count * NODE_POINTER_BYTES);
    node->arrival = ++parent->arrivals;
    size_t place = place_of(node);
    memmove(parent->children + place + 1, parent->children + place,
            (parent->child_count++ - place) * NODE_POINTER_BYTES);
    parent->children[place] = node;
}

/* The shorter side closes the gap, so that removing many children, oldest first, takes linear time. */
static void leave_siblings(const gf_tree_node *node)
{
    gf_tree_node *parent = node->parent;
    size_t before = place_of(node), after = --parent->child_count - before;
    if (before < after)
        parent->children = memmove(parent->children + 1, parent->children, before * NODE_POINTER_BYTES);
    else
        memmove(parent->children + before, parent->children + before + 1, after * NODE_POINTER_BYTES);
}

void gf_tree_set_z(gf_tree_node *node, int z)
{
    bool moves = node->parent && z != node->properties.z;
    if (moves)
        leave_siblings(node);
    node->properties.z = z;
    if (moves)
        join_siblings(node);
}

static char *make_label(const gf_tree_node *parent, const gf_tree_node *node)
{
    if (node->desc.name || !parent)
        return gf_copy_string(parent ? node->desc.name : "root");
    /* A very long path is of no use in a message, so past this length it stops growing. */
    char label[256];
    int length = snprintf(label, sizeof label, "%s%s%s[%zu]", parent->parent ? parent->label : "",
                          parent->parent ? "/" : "", gf_node_type_names[node->desc.type], parent->child_count);
    return gf_copy_string(length < (int)sizeof label ? label : parent->label);
}

gf_status gf_tree_check_count(size_t count, gf_error *error)
{
    return count <= GF_MAX_NODES ? GF_OK
                                 : gf_fail(error, GF_ERROR_LIMIT, "a stage may have at most %d nodes", GF_MAX_NODES);
}

static gf_status admit(gf_tree *tree, gf_tree_node *parent, gf_tree_node *node, gf_error *error)
{
    GF_TRY(gf_tree_check_count(tree->node_count, error));
    if (parent && parent->depth >= GF_MAX_NESTING)
        return gf_fail(error, GF_ERROR_LIMIT, "nodes may be nested at most %d deep", GF_MAX_NESTING);
    if (node->desc.name && gf_tree_find(tree, node->desc.name))
        return gf_fail(error, GF_ERROR_ARGUMENT, "two nodes are named \"%.100s\"", node->desc.name);
    node->label = make_label(parent, node);
    if (!node->label || (parent && !make_room_for_a_child(parent)) ||
        (node->desc.name && !make_room_for_a_name(tree)) ||
        !gf_slots_add(&tree->ids, node, &node->id.index, &node->id.generation))
        return gf_fail_memory(error);
    return GF_OK;
}

gf_status gf_tree_add(gf_tree *tree, gf_tree_node *parent, gf_tree_node *node, gf_error *error)
{
    gf_status status = admit(tree, parent, node, error);
    if (status != GF_OK) {
        gf_tree_node_release(node);
        return status;
    }
    tree->node_count++;
    tree->model_count += node->desc.type == GF_NODE_MODEL;
    if (node->desc.name)
        add_name(tree, node);
    if (!parent) {
        tree->root = node;
        return GF_OK;
    }
    node->parent = parent;
    node->depth = parent->depth + 1;
    join_siblings(node);
    return GF_OK;
}

static void forget(gf_tree *tree, gf_tree_node *node)
{
    for (size_t i = 0; i < node->child_count; i++)
        forget(tree, node->children[i]);
    if (node->desc.name)
        remove_name(tree, node);
    gf_slots_remove(&tree->ids, node->id.index);
    tree->node_count--;
    tree->model_count -= node->desc.type == GF_NODE_MODEL;
    node->destroyed = true;
    node->next_destroyed = tree->destroyed;
    tree->destroyed = node;
}

void gf_tree_remove(gf_tree *tree, gf_tree_node *node)
{
    if (node->parent)
        leave_siblings(node);
    forget(tree, node);
}

void gf_tree_free_destroyed(gf_tree *tree)
{
    while (tree->destroyed) {
        gf_tree_node *node = tree->destroyed;
        tree->destroyed = node->next_destroyed;
        gf_tree_node_release(node);
    }
}

void gf_tree_free(gf_tree *tree)
{
    if (tree->root)
        gf_tree_remove(tree, tree->root);
    gf_tree_free_destroyed(tree);
    for (size_t i = 0; i < tree->bucket_count; i++) {
        for (gf_tree_node *node = tree->buckets[i], *next; node; node = next) {
            next = node->next_in_bucket;
            gf_tree_node_release(node);
        }
    }
    gf_slots_free(&tree->ids);
    gf_free(tree->buckets);
}
