/* What a trace holds of a node, told field by field to whatever prints it or makes a tree of it. */
#ifndef GF_COCOS_TRACE_FIELDS_H
#define GF_COCOS_TRACE_FIELDS_H

#include <goldframe/trace.h>

#include "file/json/json.h"

/* Each call but `close` adds a member to the innermost open object. A sink remembers its own failures. */
typedef struct gf_trace_sink gf_trace_sink;
struct gf_trace_sink {
    void (*open)(gf_trace_sink *sink, const char *key, size_t most_members);
    void (*close)(gf_trace_sink *sink);
    void (*word)(gf_trace_sink *sink, const char *key, gf_json string_or_bool);
    void (*count)(gf_trace_sink *sink, const char *key, size_t count);
    void (*number)(gf_trace_sink *sink, const char *key, float number);

    /* Each of these is one flat list. */
    void (*counts)(gf_trace_sink *sink, const char *key, const void *items, gf_index_type type, size_t count);
    void (*floats)(gf_trace_sink *sink, const char *key, gf_attribute rows, size_t count, size_t width);
};

/* `grid`, unless it is NULL, stands in for the state's own. */
void gf_trace_tell_node(gf_trace_sink *sink, const gf_node_state *state, const gf_trace_grid *grid);

/* Each node that has a name. */
gf_status gf_trace_tell_nodes(gf_trace_sink *sink, const gf_stage *stage, gf_error *error);

#endif
