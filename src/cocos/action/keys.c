#include "cocos/action/keys.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/words.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

const gf_key *gf_key_find(const gf_key *table, const char *name)
{
    for (; table->name; table++)
        if (gf_same_word(table->name, name))
            return table;
    return NULL;
}

gf_status gf_key_fail_unknown(const char *owner, const char *name, gf_nearest *nearest, gf_error *error)
{
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s has no key \"%.100s\"; %s \"%s\"%s", owner, name,
                   gf_nearest_is_close(nearest) ? "did you mean" : "the nearest is", nearest->word,
                   gf_nearest_is_close(nearest) ? "?" : "");
}

typedef struct phrase {
    char text[192];
} phrase;

/* For messages only, where the locale's decimal mark does no harm. */
static phrase describe_value(const gf_value *value)
{
    phrase said = {"null"};
    if (value->kind == GF_VALUE_NUMBER)
        snprintf(said.text, sizeof said.text, "%.10g", value->numbers[0]);
    else if (value->kind == GF_VALUE_NUMBERS)
        snprintf(said.text, sizeof said.text, "a list of %zu", value->count);
    else if (value->kind == GF_VALUE_BOOL)
        snprintf(said.text, sizeof said.text, "%s", value->numbers[0] != 0 ? "true" : "false");
    else if (value->kind != GF_VALUE_NULL)
        snprintf(said.text, sizeof said.text, value->kind == GF_VALUE_TEXT ? "the text \"%.60s\"" : "%s", value->text);
    return said;
}

static gf_status fail_shape(const gf_key *key, const gf_value *value, const char *wanted, gf_error *error)
{
    return gf_fail(error, GF_ERROR_ARGUMENT, "\"%s\" must be %s, not %s", key->name, wanted,
                   describe_value(value).text);
}

gf_status gf_key_check_number(const gf_key *key, double number, gf_error *error)
{
    bool whole = key->kind != GF_KEY_FLOAT && key->kind != GF_KEY_SCALE, ranged = key->least != 0 || key->most != 0;
    double widest = whole ? (double)INT_MAX : (double)FLT_MAX;
    double least = ranged ? key->least : -widest, most = ranged ? key->most : widest;
    const char *each = key->count > 1 ? "each number of " : "";
    if (isnan(number))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s\"%s\" must be a number, not NaN", each, key->name);
    if (whole && floor(number) != number)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s\"%s\" must be a whole number, not %.10g", each, key->name, number);
    if (number >= least && number <= most)
        return GF_OK;
    if (least == FLT_MIN && !(number > most))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s\"%s\" must be above 0, not %.10g", each, key->name, number);
    return gf_fail(error, number > most ? GF_ERROR_LIMIT : GF_ERROR_ARGUMENT, "%s\"%s\" must be at %s %.10g, not %.10g",
                   each, key->name, number > most ? "most" : "least", number > most ? most : least, number);
}

/* `numbers` has been checked. A scale of one number is for every axis. */
static void write_numbers(const gf_key *key, const double *numbers, size_t count, void *fields)
{
    char *field = (char *)fields + key->offset;
    if (key->kind == GF_KEY_BOOL) {
        memcpy(field, &(bool){numbers[0] != 0}, sizeof(bool));
    } else if (key->kind == GF_KEY_SEED) {
        memcpy(field, &(int64_t){(int64_t)numbers[0]}, sizeof(int64_t));
    } else if (key->kind == GF_KEY_SCALE) {
        for (size_t i = 0; i < 3; i++)
            memcpy(field + i * sizeof(float),
                   &(float){count == 1  ? (float)numbers[0]
                            : i < count ? (float)numbers[i]
                                        : 1},
                   sizeof(float));
    } else {
        for (size_t i = 0; i < count; i++) {
            if (key->kind == GF_KEY_FLOAT)
                memcpy(field + i * sizeof(float), &(float){(float)numbers[i]}, sizeof(float));
            else
                memcpy(field + i * sizeof(int), &(int){(int)numbers[i]}, sizeof(int));
        }
    }
}

static gf_status store_numbers(const gf_key *key, const gf_value *value, void *fields, gf_error *error)
{
    bool takes_one = key->count <= 1 || key->kind == GF_KEY_SCALE;
    bool is_one = value->kind == GF_VALUE_NUMBER;
    if (is_one ? !takes_one
               : value->kind != GF_VALUE_NUMBERS || key->count <= 1 || value->count != (size_t)key->count) {
        phrase wanted = {"a number"};
        if (key->count > 1)
            snprintf(wanted.text, sizeof wanted.text, "%sa list of %d numbers", takes_one ? "a number or " : "",
                     key->count);
        return fail_shape(key, value, wanted.text, error);
    }
    size_t count = is_one ? 1 : value->count;
    for (size_t i = 0; i < count; i++)
        GF_TRY(gf_key_check_number(key, value->numbers[i], error));
    write_numbers(key, value->numbers, count, fields);
    return GF_OK;
}

static gf_status store_word(const gf_key *key, const gf_value *value, void *fields, gf_error *error)
{
    phrase wanted = {""};
    size_t length = 0;
    for (size_t i = 0; key->words[i]; i++) {
        if (value->kind == GF_VALUE_TEXT && gf_same_word(value->text, key->words[i])) {
            write_numbers(key, &(double){(double)i}, 1, fields);
            return GF_OK;
        }
        length += (size_t)snprintf(wanted.text + length, sizeof wanted.text - length, "%s\"%s\"",
                                   i == 0              ? ""
                                   : key->words[i + 1] ? ", "
                                                       : " or ",
                                   key->words[i]);
    }
    return fail_shape(key, value, wanted.text, error);
}

static gf_status store_text(const gf_key *key, const gf_value *value, void *fields, gf_error *error)
{
    bool is_null = key->kind == GF_KEY_TEXTURE && value->kind == GF_VALUE_NULL;
    if (value->kind != GF_VALUE_TEXT && !is_null)
        return fail_shape(key, value, key->kind == GF_KEY_TEXT ? "a text in quotes" : "a file's name in quotes", error);
    if (!is_null && strlen(value->text) > GF_MAX_NAME_BYTES)
        return gf_fail(error, GF_ERROR_LIMIT, "\"%s\" may have at most %d bytes", key->name, GF_MAX_NAME_BYTES);
    memcpy((char *)fields + key->offset, &(const char *){is_null ? NULL : value->text}, sizeof(const char *));
    return GF_OK;
}

static gf_status store_clip(const gf_key *key, const gf_value *value, void *fields, gf_error *error)
{
    gf_clip_choice choice = {0};
    if (value->kind == GF_VALUE_TEXT) {
        choice.name = value->text;
    } else if (value->kind == GF_VALUE_NUMBER) {
        GF_TRY(gf_key_check_number(key, value->numbers[0], error));
        choice.index = (int)value->numbers[0];
    } else {
        return fail_shape(key, value, "a clip's name or its index", error);
    }
    memcpy((char *)fields + key->offset, &choice, sizeof choice);
    return GF_OK;
}

gf_status gf_key_store(const gf_key *key, const gf_value *value, void *fields, gf_error *error)
{
    switch (key->kind) {
    case GF_KEY_FLOAT:
    case GF_KEY_INT:
    case GF_KEY_SEED:
    case GF_KEY_SCALE:
        return store_numbers(key, value, fields, error);
    case GF_KEY_BOOL:
        if (value->kind != GF_VALUE_BOOL)
            return fail_shape(key, value, "true or false", error);
        write_numbers(key, value->numbers, 1, fields);
        return GF_OK;
    case GF_KEY_WORD:
        return store_word(key, value, fields, error);
    case GF_KEY_TEXT:
    case GF_KEY_PATH:
    case GF_KEY_TEXTURE:
        return store_text(key, value, fields, error);
    case GF_KEY_CLIP:
        return store_clip(key, value, fields, error);
    case GF_KEY_POINTS:
        return value->kind == GF_VALUE_POINTS
                   ? GF_OK
                   : fail_shape(key, value, "a list of points, such as [[0, 0], [40, 20]]", error);
    case GF_KEY_NAMES:
        return value->kind == GF_VALUE_NAMES
                   ? GF_OK
                   : fail_shape(key, value, "a list of one name or more, each in quotes", error);
    default:
        return GF_OK;
    }
}

void gf_key_store_default(const gf_key *key, gf_vec2 centre, void *fields)
{
    if (key->when_absent == GF_DEFAULT_CENTRE)
        write_numbers(key, (double[]){centre.x, centre.y}, 2, fields);
    else if (key->when_absent == GF_DEFAULT_FALLBACK && key->kind <= GF_KEY_WORD)
        write_numbers(key, key->fallback, key->kind == GF_KEY_SCALE ? 1 : (size_t)key->count, fields);
}
