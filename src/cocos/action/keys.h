/* A key of an action, a node or a scene: its name, type, range and default, and the field that takes its value.
 * The readers, their messages, `list`, the JSON Schema and the tuning tools all work from tables of these. */
#ifndef GF_COCOS_ACTION_KEYS_H
#define GF_COCOS_ACTION_KEYS_H

#include "base/error.h"
#include "base/words.h"

enum { GF_KEY_MAX_NUMBERS = 4 };

typedef enum gf_key_kind {
    GF_KEY_FLOAT,   /* `count` floats: a bare number if that is 1, else an array */
    GF_KEY_INT,     /* likewise, ints */
    GF_KEY_SEED,    /* an int64_t, since a seed may be given signed or unsigned */
    GF_KEY_SCALE,   /* a gf_vec3, from one number for all three, or from `count` numbers and then 1 */
    GF_KEY_BOOL,    /* a bool */
    GF_KEY_WORD,    /* an int: the place in `words` of the one given */
    GF_KEY_TEXT,    /* a const char * */
    GF_KEY_PATH,    /* likewise, a file's name */
    GF_KEY_TEXTURE, /* a file's name, or null */
    GF_KEY_CLIP,    /* a clip's name or its index */

    /* These have a shape of their own, and no field: their readers take them by name. */
    GF_KEY_ACTION,
    GF_KEY_ACTIONS,
    GF_KEY_POINTS, /* an array of [x, y] */
    GF_KEY_NAMES,  /* an array of texts */
    GF_KEY_NODES,
    GF_KEY_EVENTS,
    GF_KEY_FRAMES,   /* an array of frame numbers */
    GF_KEY_ENGINE,   /* one of gf_engine_name_at; 3.17 and 4.0 may be typed as numbers */
    GF_KEY_BLEND,    /* two of gf_blend_factor_name, with or without GL_ */
    GF_KEY_ROTATION, /* Euler angles, [x, y, z]; or an object of gf_axis_angle_keys */
    GF_KEY_CAMERA,   /* an object of gf_camera_keys */
} gf_key_kind;

typedef enum gf_key_default {
    GF_DEFAULT_FALLBACK, /* `fallback` */
    GF_DEFAULT_CENTRE,   /* the middle of the window */
    GF_DEFAULT_DERIVED,  /* from something else, or nothing; `help` says */
    GF_DEFAULT_REQUIRED, /* none: it must be given */
} gf_key_default;

typedef struct gf_key {
    const char *name;
    gf_key_kind kind;
    int count; /* of numbers */
    size_t offset;
    gf_key_default when_absent;
    double fallback[GF_KEY_MAX_NUMBERS];
    double least, most;           /* what is accepted, ends included; both 0 is any. FLT_MIN stands for "above 0" */
    double usual_low, usual_high; /* what a slider should span; both 0 if there is no such range */
    const char *const *words;     /* ends in NULL */
    unsigned only_for;            /* a node's or an event's key: bit n is set if type or call n has it; 0 is all */
    const char *help;
} gf_key;

typedef enum gf_value_kind {
    GF_VALUE_NUMBER,
    GF_VALUE_NUMBERS, /* an array of `count`, of which only the first few are kept */
    GF_VALUE_BOOL,
    GF_VALUE_TEXT,
    GF_VALUE_NULL,

    /* Of these only the kind is kept; `text` says it in words. */
    GF_VALUE_POINTS,
    GF_VALUE_NAMES,
    GF_VALUE_OTHER, /* fits no key */
} gf_value_kind;

/* A value as it was given, in a file or in code. */
typedef struct gf_value {
    gf_value_kind kind;
    size_t count;
    double numbers[GF_KEY_MAX_NUMBERS];
    const char *text;
} gf_value;

typedef struct gf_clip_choice {
    const char *name; /* NULL if it is chosen by index */
    int index;
} gf_clip_choice;

/* The key of that name, in any letter case, or NULL. A table ends with a key that has no name. */
const gf_key *gf_key_find(const gf_key *table, const char *name);

/* Fails for a key that `owner` does not have. Its real keys have been offered to `nearest`. */
gf_status gf_key_fail_unknown(const char *owner, const char *name, gf_nearest *nearest, gf_error *error);

/* Checks the value against the key, and writes it to its field in `fields`. Texts are not copied. */
gf_status gf_key_store(const gf_key *key, const gf_value *value, void *fields, gf_error *error);

gf_status gf_key_check_number(const gf_key *key, double number, gf_error *error);

/* Writes the key's default, if it has one of its own. */
void gf_key_store_default(const gf_key *key, gf_vec2 centre, void *fields);

#endif
