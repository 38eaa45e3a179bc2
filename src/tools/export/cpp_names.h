/* A legal C++ variable for each node of a scene, and no two the same. */
#ifndef GF_TOOLS_EXPORT_CPP_NAMES_H
#define GF_TOOLS_EXPORT_CPP_NAMES_H

#include "base/buffer.h"
#include "base/words.h"
#include "file/json/json.h"

typedef struct gf_cpp_node {
    const gf_json *json;
    struct gf_cpp_node *parent; /* NULL at the top */
    size_t index;               /* among its siblings */
    const char *variable;
    bool is_explained;
} gf_cpp_node;

typedef struct gf_cpp_names {
    gf_arena arena;
    gf_cpp_node *nodes; /* each before its children */
    gf_name_entry *by_name;
    size_t count;
} gf_cpp_names;

/* False if memory ran out. Free the arena either way. */
bool gf_cpp_names_make(gf_cpp_names *names, const gf_json *scene);

/* The node that has this name, which one must. */
gf_cpp_node *gf_cpp_node_named(const gf_cpp_names *names, const gf_json *name);

/* The node's variable. If that is not the node's own name, its first use adds a line to `statements` that explains it.
 */
const char *gf_cpp_variable(gf_cpp_node *node, gf_buffer *statements);

#endif
