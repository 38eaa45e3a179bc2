/* Taking typed values out of a JSON tree, with messages for the person who wrote it.
 *
 * Each gf_json_as_x takes a value and its name for messages. A NULL value is a key that was left out: that succeeds and
 * leaves *out, which holds the default, alone. Failures have the place "line N"; the caller adds the file.
 *
 *     GF_TRY(gf_json_as_int(GF_KEY(scene, "fps"), 1, 1000, &fps, error));
 *     -> line 4: "fps" must be a whole number from 1 to 1000, not 59.94 */
#ifndef GF_FILE_JSON_JSON_READ_H
#define GF_FILE_JSON_JSON_READ_H

#include "file/json/json.h"

/* The two arguments `value, name` for a key in any letter case, or spelt exactly. */
#define GF_KEY(object, key) gf_json_find(object, key), (key)
#define GF_EXACT_KEY(object, key) gf_json_get(object, key), (key)

/* Gives an error the line of a value, unless it has a place or a file already. `value` may be NULL. */
void gf_json_place(const gf_json *value, gf_error *error);

/* gf_fail with GF_ERROR_FORMAT, at the line of a value. */
#define gf_json_fail(value, error, ...)                                                                                \
    (gf_error_set(error, GF_ERROR_FORMAT, __VA_ARGS__), gf_json_place(value, error), (gf_status)GF_ERROR_FORMAT)

/* Fails with: "name" must be <wanted>, not <what it is>. */
void gf_json_set_mismatch(const gf_json *value, const char *name, const char *wanted, gf_error *error);
#define gf_json_fail_type(value, name, wanted, error)                                                                  \
    (gf_json_set_mismatch(value, name, wanted, error), (gf_status)GF_ERROR_FORMAT)

/* Fails if the object lacks the key, in any letter case. `owner` names the object: "a sprite", "Waves3D". */
gf_status gf_json_require(const gf_json *object, const char *owner, const char *key, gf_error *error);

/* "$schema" and "description", which any object may have. */
bool gf_key_is_ignored(const char *key);

/* Fails unless this is an object whose keys are all known, in any letter case, and none is there twice. An unknown key
 * gets the nearest known one. */
gf_status gf_json_check_keys(const gf_json *object, const char *owner, const char *const *known, size_t known_count,
                             gf_error *error);

gf_status gf_json_expect(const gf_json *value, const char *name, gf_json_type type, gf_error *error);

gf_status gf_json_as_bool(const gf_json *value, const char *name, bool *out, gf_error *error);
gf_status gf_json_as_string(const gf_json *value, const char *name, const char **out, gf_error *error);
gf_status gf_json_as_double(const gf_json *value, const char *name, double *out, gf_error *error);

/* Always finite. */
gf_status gf_json_as_float(const gf_json *value, const char *name, float *out, gf_error *error);

/* From `low` to `high`, both included; 5.0 counts as 5. */
gf_status gf_json_as_int(const gf_json *value, const char *name, int low, int high, int *out, gf_error *error);
gf_status gf_json_as_int64(const gf_json *value, const char *name, int64_t low, int64_t high, int64_t *out,
                           gf_error *error);

/* A list of exactly `count`. For one of any length, pass gf_json_count(value). */
gf_status gf_json_as_floats(const gf_json *value, const char *name, size_t count, float *out, gf_error *error);
gf_status gf_json_as_ints(const gf_json *value, const char *name, size_t count, int low, int high, int *out,
                          gf_error *error);

/* One of some fixed words, in any letter case; *out is its index. NULLs among the words are skipped. */
gf_status gf_json_as_word(const gf_json *value, const char *name, const char *const *words, size_t word_count, int *out,
                          gf_error *error);

#endif
