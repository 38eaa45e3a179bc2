#include "file/json/json_read.h"

#include "base/words.h"
#include "file/io/number.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { LONGEST_QUOTED = 60, WANTED_BYTES = 512 };

bool gf_key_is_ignored(const char *key)
{
    return gf_same_word(key, "$schema") || gf_same_word(key, "description");
}

void gf_json_place(const gf_json *value, gf_error *error)
{
    gf_at_line(GF_ERROR_FORMAT, value ? (int)value->line : GF_LINE_NONE, error);
}

static void describe(const gf_json *value, char *out, size_t size)
{
    if (gf_json_is(value, GF_JSON_NUMBER)) {
        snprintf(out, size, "%s", gf_double_text(value->number).text);
    } else if (gf_json_is(value, GF_JSON_BOOL)) {
        snprintf(out, size, "%s", value->boolean ? "true" : "false");
    } else if (gf_json_is(value, GF_JSON_ARRAY)) {
        snprintf(out, size, "a list of %" PRIu32, value->count);
    } else if (gf_json_is(value, GF_JSON_STRING)) {
        int length = (int)strnlen(value->string, LONGEST_QUOTED);
        while (length && (value->string[length] & 0xC0) == 0x80)
            length--;
        snprintf(out, size, "the string \"%.*s%s\"", length, value->string, value->string[length] ? "..." : "");
    } else {
        snprintf(out, size, "%s", value ? gf_json_type_name(value->type) : "left out");
    }
}

static void set_mismatch(const gf_json *value, const char *prefix, const char *name, const char *wanted,
                         gf_error *error)
{
    char found[LONGEST_QUOTED + 32];
    describe(value, found, sizeof found);
    gf_error_set(error, GF_ERROR_FORMAT, "%s\"%s\" must be %s, not %s", prefix, name, wanted, found);
    gf_json_place(value, error);
}

void gf_json_set_mismatch(const gf_json *value, const char *name, const char *wanted, gf_error *error)
{
    set_mismatch(value, "", name, wanted, error);
}

static gf_status expect_object(const gf_json *object, const char *owner, gf_error *error)
{
    if (gf_json_is(object, GF_JSON_OBJECT))
        return GF_OK;
    char found[LONGEST_QUOTED + 32];
    describe(object, found, sizeof found);
    return gf_json_fail(object, error, "%s must be an object in { }, not %s", owner, found);
}

gf_status gf_json_require(const gf_json *object, const char *owner, const char *key, gf_error *error)
{
    GF_TRY(expect_object(object, owner, error));
    return gf_json_find(object, key) ? GF_OK : gf_json_fail(object, error, "%s needs the key \"%s\"", owner, key);
}

static int index_of_word(const char *typed, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] && gf_same_word(words[i], typed))
            return (int)i;
    return -1;
}

static gf_nearest nearest_word(const char *typed, const char *const *words, size_t count)
{
    gf_nearest nearest = {.typed = typed};
    for (size_t i = 0; i < count; i++)
        if (words[i])
            gf_nearest_offer(&nearest, words[i]);
    return nearest;
}

static gf_status check_key(const gf_json *object, size_t index, const char *owner, const char *const *known,
                           size_t known_count, gf_error *error)
{
    const char *key = object->members[index].key;
    if (index_of_word(key, known, known_count) < 0 && !gf_key_is_ignored(key)) {
        gf_nearest nearest = nearest_word(key, known, known_count);
        if (!nearest.word)
            return gf_fail(error, GF_ERROR_FORMAT, "unknown key \"%s\" in %s, which takes none", key, owner);
        bool close = gf_nearest_is_close(&nearest);
        return gf_fail(error, GF_ERROR_FORMAT, "unknown key \"%s\" in %s; %s \"%s\"%s", key, owner,
                       close ? "did you mean" : "the nearest is", nearest.word, close ? "?" : "");
    }
    for (size_t i = 0; i < index; i++)
        if (gf_same_word(object->members[i].key, key))
            return gf_fail(error, GF_ERROR_FORMAT, "the key \"%s\" is repeated: %s already has \"%s\"", key, owner,
                           object->members[i].key);
    return GF_OK;
}

gf_status gf_json_check_keys(const gf_json *object, const char *owner, const char *const *known, size_t known_count,
                             gf_error *error)
{
    GF_TRY(expect_object(object, owner, error));
    for (size_t i = 0; i < object->count; i++)
        GF_TRY(gf_at_line(check_key(object, i, owner, known, known_count, error), object->members[i].line, error));
    return GF_OK;
}

gf_status gf_json_expect(const gf_json *value, const char *name, gf_json_type type, gf_error *error)
{
    return !value || value->type == type ? GF_OK : gf_json_fail_type(value, name, gf_json_type_name(type), error);
}

gf_status gf_json_as_bool(const gf_json *value, const char *name, bool *out, gf_error *error)
{
    GF_TRY(gf_json_expect(value, name, GF_JSON_BOOL, error));
    if (value)
        *out = value->boolean;
    return GF_OK;
}

gf_status gf_json_as_string(const gf_json *value, const char *name, const char **out, gf_error *error)
{
    GF_TRY(gf_json_expect(value, name, GF_JSON_STRING, error));
    if (value)
        *out = value->string;
    return GF_OK;
}

gf_status gf_json_as_double(const gf_json *value, const char *name, double *out, gf_error *error)
{
    GF_TRY(gf_json_expect(value, name, GF_JSON_NUMBER, error));
    if (value)
        *out = value->number;
    return GF_OK;
}

static gf_status take_float(const gf_json *value, const char *prefix, const char *name, float *out, gf_error *error)
{
    bool is_number = value->type == GF_JSON_NUMBER;
    if (!is_number || !isfinite(value->as_float)) {
        set_mismatch(value, prefix, name, is_number ? "a number from -3.4e38 to 3.4e38" : "a number", error);
        return GF_ERROR_FORMAT;
    }
    *out = value->as_float;
    return GF_OK;
}

static gf_status take_integer(const gf_json *value, const char *prefix, const char *name, int64_t low, int64_t high,
                              int64_t *out, gf_error *error)
{
    bool is_number = value->type == GF_JSON_NUMBER, fits = is_number && fabs(value->number) < 0x1p63;
    int64_t whole = fits ? (int64_t)value->number : 0;
    bool in_range = fits && whole >= low && whole <= high;
    if (in_range && (double)whole == value->number) {
        *out = whole;
        return GF_OK;
    }
    char wanted[WANTED_BYTES] = "a whole number";
    if (high < INT_MAX || (is_number && !in_range))
        snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, low, high);
    set_mismatch(value, prefix, name, wanted, error);
    return GF_ERROR_FORMAT;
}

gf_status gf_json_as_float(const gf_json *value, const char *name, float *out, gf_error *error)
{
    return value ? take_float(value, "", name, out, error) : GF_OK;
}

gf_status gf_json_as_int64(const gf_json *value, const char *name, int64_t low, int64_t high, int64_t *out,
                           gf_error *error)
{
    return value ? take_integer(value, "", name, low, high, out, error) : GF_OK;
}

gf_status gf_json_as_int(const gf_json *value, const char *name, int low, int high, int *out, gf_error *error)
{
    int64_t wide = 0;
    GF_TRY(gf_json_as_int64(value, name, low, high, &wide, error));
    if (value)
        *out = (int)wide;
    return GF_OK;
}

static gf_status expect_list(const gf_json *value, const char *name, size_t count, gf_error *error)
{
    if (!value || (value->type == GF_JSON_ARRAY && value->count == count))
        return GF_OK;
    char wanted[WANTED_BYTES] = "a list of numbers";
    if (count)
        snprintf(wanted, sizeof wanted, "a list of %zu number%s", count, gf_plural((int64_t)count));
    gf_json_set_mismatch(value, name, wanted, error);
    if (error && value->type == GF_JSON_ARRAY && value->count > count && value->count <= 2 * count) {
        gf_error_set(error, GF_ERROR_FORMAT, "%s; if that is a decimal comma, write a point", error->cause);
        gf_json_place(value, error);
    }
    return GF_ERROR_FORMAT;
}

gf_status gf_json_as_floats(const gf_json *value, const char *name, size_t count, float *out, gf_error *error)
{
    GF_TRY(expect_list(value, name, count, error));
    for (size_t i = 0; value && i < count; i++)
        GF_TRY(take_float(&value->items[i], "each item of ", name, &out[i], error));
    return GF_OK;
}

gf_status gf_json_as_ints(const gf_json *value, const char *name, size_t count, int low, int high, int *out,
                          gf_error *error)
{
    GF_TRY(expect_list(value, name, count, error));
    for (size_t i = 0; value && i < count; i++) {
        int64_t wide;
        GF_TRY(take_integer(&value->items[i], "each item of ", name, low, high, &wide, error));
        out[i] = (int)wide;
    }
    return GF_OK;
}

static void list_words(const char *const *words, size_t count, char *out, size_t size)
{
    while (count && !words[count - 1])
        count--;
    size_t length = 0;
    for (size_t i = 0; i < count && length < size; i++) {
        const char *joint = length == 0 ? "" : i == count - 1 ? " or " : ", ";
        if (words[i])
            length += (size_t)snprintf(out + length, size - length, "%s\"%s\"", joint, words[i]);
    }
}

gf_status gf_json_as_word(const gf_json *value, const char *name, const char *const *words, size_t word_count, int *out,
                          gf_error *error)
{
    if (!value)
        return GF_OK;
    if (value->type == GF_JSON_STRING) {
        int index = index_of_word(value->string, words, word_count);
        if (index >= 0) {
            *out = index;
            return GF_OK;
        }
        gf_nearest nearest = nearest_word(value->string, words, word_count);
        if (word_count > 4 && gf_nearest_is_close(&nearest))
            return gf_json_fail(value, error, "\"%s\" cannot be \"%s\"; did you mean \"%s\"?", name, value->string,
                                nearest.word);
    }
    char wanted[WANTED_BYTES] = "";
    list_words(words, word_count, wanted, sizeof wanted);
    return gf_json_fail_type(value, name, wanted, error);
}
