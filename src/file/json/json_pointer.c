/* JSON Pointer, RFC 6901. */
#include "base/digits.h"
#include "base/words.h"
#include "file/json/json.h"

#include <stdlib.h>

enum { LONGEST_STEP = 255 };

static gf_status read_step(const char **at, char *step, gf_error *error)
{
    size_t length = 0;
    for (++*at; **at && **at != '/'; ++*at) {
        if (length == LONGEST_STEP)
            return gf_fail(error, GF_ERROR_ARGUMENT, "a step of the pointer is longer than %d bytes", LONGEST_STEP);
        char letter = **at;
        if (letter == '~' && ((*at)[1] == '0' || (*at)[1] == '1'))
            letter = *++*at == '0' ? '~' : '/';
        step[length++] = letter;
    }
    step[length] = '\0';
    return GF_OK;
}

static size_t index_of(const gf_json *array, const char *step)
{
    if (strcmp(step, "-") == 0)
        return gf_json_count(array);
    int index;
    return gf_scan_count(&step, &index) && !*step ? (size_t)index : SIZE_MAX;
}

/* The first `length` bytes of the pointer name `parent`. */
static gf_status fail_unresolved(const gf_json *parent, const char *pointer, int length, const char *step,
                                 gf_error *error)
{
    const char *where = length ? pointer : "the top level";
    length = length ? length : (int)strlen(where);
    if (parent->type == GF_JSON_ARRAY)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%.*s has no item \"%s\": it is a list of %zu, counted from 0", length,
                       where, step, gf_json_count(parent));
    if (parent->type != GF_JSON_OBJECT)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%.*s has no \"%s\": it is neither a list nor an object", length,
                       where, step);
    gf_nearest nearest = {.typed = step};
    for (size_t i = 0; i < parent->count; i++)
        gf_nearest_offer(&nearest, parent->members[i].key);
    return gf_fail(error, GF_ERROR_ARGUMENT, "%.*s has no key \"%s\"%s", length, where, step,
                   gf_nearest_suggest(&nearest, "").text);
}

gf_status gf_json_pointer_set(gf_arena *arena, gf_json *root, const char *pointer, gf_json value, gf_error *error)
{
    if (*pointer && *pointer != '/')
        return gf_fail(error, GF_ERROR_ARGUMENT, "the pointer \"%s\" must start with /", pointer);
    gf_json *target = root;
    for (const char *at = pointer; *at;) {
        gf_json *parent = target;
        int parent_length = (int)(at - pointer);
        char step[LONGEST_STEP + 1];
        GF_TRY(read_step(&at, step, error));
        if (!*at && parent->type == GF_JSON_OBJECT)
            return gf_json_set(arena, parent, step, value, error);
        if (!*at && parent->type == GF_JSON_ARRAY && index_of(parent, step) == parent->count)
            return gf_json_append(arena, parent, value, error);
        target =
            parent->type == GF_JSON_ARRAY ? gf_json_item(parent, index_of(parent, step)) : gf_json_find(parent, step);
        if (!target)
            return fail_unresolved(parent, pointer, parent_length, step, error);
    }
    *target = value;
    return GF_OK;
}
