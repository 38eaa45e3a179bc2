/* JSON as people type it, read into a tree that can be changed. Everything lives in the caller's arena.
 *
 * Beyond the standard, the reader takes comments, trailing commas, "+1", ".5" and "5.", and whatever file/io/text.h
 * decodes. A repeated key is an error. file/json/json_read.h checks types and ranges; file/json/json_write.h prints. */
#ifndef GF_FILE_JSON_JSON_H
#define GF_FILE_JSON_JSON_H

#include "base/error.h"
#include "base/memory.h"

typedef enum gf_json_type {
    GF_JSON_NULL,
    GF_JSON_BOOL,
    GF_JSON_NUMBER,
    GF_JSON_STRING,
    GF_JSON_ARRAY,
    GF_JSON_OBJECT
} gf_json_type;

/* Sixteen bytes, since a model is millions of them. Zero is null. */
typedef struct gf_json {
    unsigned type : 3;  /* a gf_json_type */
    unsigned line : 29; /* from 1; 0 for a value that no file held */
    union {
        uint32_t count; /* items of an array, members of an object, bytes of a string */
        float as_float; /* a number, rounded once; infinite if it is too large for a float */
    };
    union {
        bool boolean;
        double number;      /* always finite */
        const char *string; /* UTF-8 with no NUL inside */
        struct gf_json *items;
        struct gf_json_member *members; /* in file order */
    };
} gf_json;

typedef struct gf_json_member {
    const char *key;
    int line; /* of the key */
    gf_json value;
} gf_json_member;

/* Errors have the place "line N". The tree keeps no pointer to `data`. */
gf_status gf_json_parse(gf_arena *arena, const void *data, size_t size, gf_json **out, gf_error *error);
gf_status gf_json_load(gf_arena *arena, const char *path, size_t limit, gf_json **out, gf_error *error);

/* The same for formats in which the last of a repeated key counts. *had_repeats says whether there was one. */
gf_status gf_json_parse_last_counts(gf_arena *arena, const void *data, size_t size, gf_json **out, bool *had_repeats,
                                    gf_error *error);

/* Drops all but the last of each repeated key of one object. */
gf_status gf_json_keep_last(gf_json *object, gf_error *error);

/* Parses a C string that is already UTF-8, and counts its first line as `first_line`: one line of JSON Lines. With 0,
 * values and errors have no line, which suits a value from the command line. */
gf_status gf_json_parse_text(gf_arena *arena, const char *text, int first_line, gf_json **out, gf_error *error);

/* These accept NULL, or a value of another type, and then give false, 0 or NULL. */
bool gf_json_is(const gf_json *value, gf_json_type type);
size_t gf_json_count(const gf_json *container);
gf_json *gf_json_item(const gf_json *array, size_t index);
gf_json *gf_json_get(const gf_json *object, const char *key);  /* the very key */
gf_json *gf_json_find(const gf_json *object, const char *key); /* that, or else the key in any letter case */

/* The string under the very key, or `otherwise` if there is none. */
const char *gf_json_text(const gf_json *object, const char *key, const char *otherwise);

/* "a number", "a list", "an object" and so on. */
const char *gf_json_type_name(gf_json_type type);

/* Values to put in a tree. The string is not copied. An empty container is (gf_json){.type = GF_JSON_ARRAY}. */
gf_json gf_json_of_bool(bool value);
gf_json gf_json_of_number(double value);
gf_json gf_json_of_string(const char *text);

/* Changing a container may move its children, so pointers to them go stale. Each costs time in proportion to the
 * container. `set` replaces what gf_json_find finds, or adds a copy of the key at the end. */
gf_status gf_json_set(gf_arena *arena, gf_json *object, const char *key, gf_json value, gf_error *error);
gf_status gf_json_append(gf_arena *arena, gf_json *array, gf_json value, gf_error *error);

/* A copy that can be changed on its own. It shares the original's strings and keys. */
gf_status gf_json_copy(gf_arena *arena, const gf_json *value, gf_json **out, gf_error *error);

/* JSON Pointer (RFC 6901), as in "/nodes/0/position", with keys in any letter case. The error says which step failed.
 * Setting may add a last step that is missing: a new key, or the index after the last, also written "-". */
gf_status gf_json_pointer_set(gf_arena *arena, gf_json *root, const char *pointer, gf_json value, gf_error *error);

#endif
