/* The arguments of an action's create(), as C++. Those that need statements first add them to the writer. */
#ifndef GF_TOOLS_EXPORT_CPP_ARGUMENTS_H
#define GF_TOOLS_EXPORT_CPP_ARGUMENTS_H

#include "base/buffer.h"
#include "cocos/action/types.h"
#include "tools/export/cpp_names.h"

/* How one engine spells things. */
typedef struct gf_cpp_spelling {
    const char *title, *prefix, *point, *grid, *rect, *frame_cache, *frame_by_name, *list_end, *depth_test,
        *projection_2d;
    bool is_old; /* effects take their grid and duration last, and there is no auto */
    bool is_also_axmol;
} gf_cpp_spelling;

typedef struct gf_cpp_writer {
    gf_buffer *statements; /* whole lines, which come before the expression that is being written */
    const gf_cpp_spelling *spelling;
    gf_vec2 centre;
    int variables;
    bool has_camera;
    gf_cpp_names names;

    /* Of the action that is being written. */
    gf_cpp_node *target;
    int reversals;  /* how often the actions around it will call its reverse() */
    bool is_copied; /* by one of those calls */
} gf_cpp_writer;

bool gf_cpp_is_set(const gf_json *object, const char *key);

/* One of a key's numbers. `given` is NULL for the default. */
double gf_cpp_number_of(const gf_cpp_writer *w, const gf_json *given, const gf_key *key, int index);

/* Says where the engine will not do what the page shows. */
void gf_cpp_add_note(const gf_cpp_writer *w, const char *subject, const char *text);

void gf_cpp_add_float(gf_buffer *out, double value);
void gf_cpp_add_string(gf_buffer *out, const char *text);
void gf_cpp_add_value(const gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_key *key);
void gf_cpp_add_points(gf_cpp_writer *w, gf_buffer *out, const gf_json *points);
void gf_cpp_add_animation(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type);
void gf_cpp_add_bezier_arguments(gf_cpp_writer *w, gf_buffer *out, const gf_json *action, const gf_action_type *type);
void gf_cpp_add_clip_arguments(const gf_cpp_writer *w, gf_buffer *out, const gf_json *action);

#endif
