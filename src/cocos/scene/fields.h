/* The structs that the key tables of scene_keys.h write into, and reading an object by such a table. */
#ifndef GF_COCOS_SCENE_FIELDS_H
#define GF_COCOS_SCENE_FIELDS_H

#include <goldframe/node.h>

#include "cocos/scene/keys.h"
#include "file/json/json.h"

typedef struct gf_scene_fields {
    int version;
    int size[2], frame_size[2];
    float content_scale, fps;
    int frames;
    int projection;
    bool depth_test;
    int background[4];
    int64_t seed;
} gf_scene_fields;

typedef struct gf_node_fields {
    int type;
    const char *name, *bone, *image, *atlas, *frame, *file, *texture;
    gf_rect rect;
    gf_vec2 sprite_anchor; /* no key's: the default of "anchor", which a sheet may give */
    int filter, draw, shading;
    bool bones, straight_alpha;
    int color[3], opacity;
    gf_node_properties properties;
} gf_node_fields;

typedef struct gf_axis_angle {
    gf_vec3 axis;
    float angle;
} gf_axis_angle;

/* In the order of the words of "call". */
typedef enum gf_event_call {
    GF_EVENT_PAUSE,
    GF_EVENT_RESUME,
    GF_EVENT_STOP_ALL,
    GF_EVENT_STOP_TAG,
    GF_EVENT_RUN,
} gf_event_call;

typedef struct gf_event_fields {
    int frame;
    const char *node;
    int call, tag;
} gf_event_fields;

/* A value's line, or GF_LINE_OVERRIDE for one that --set put there. */
static inline int gf_line_of(const gf_json *value)
{
    return value->line ? (int)value->line : GF_LINE_OVERRIDE;
}

/* Gives a failure the place of that key's value, or else of the object. */
gf_status gf_at_key(gf_status status, const gf_json *object, const char *key, gf_error *error);

/* Texts are not copied. */
gf_value gf_value_from_json(const gf_json *json);

/* Stores an object's keys over what `fields` has. Fails for one that is unknown, repeated, or required and missing.
 * `chooser` names the GF_KEY_WORD key whose value decides which of the others there are; it may be NULL. */
gf_status gf_fields_read(const gf_json *object, const char *owner, const gf_key *table, const char *chooser,
                         void *fields, gf_error *error);

/* Reads a "rotation3d"; NULL leaves *out alone. */
gf_status gf_rotation_from_json(const gf_json *json, gf_quat *out, gf_error *error);

void gf_fields_set_defaults(const gf_key *table, void *fields);

#endif
