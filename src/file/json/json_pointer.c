/* JSON Pointer, RFC 6901. */
#include "base/digits.h"
#include "base/words.h"
#include "file/json/json.h"

#include <stdlib.h>

enum { LONGEST_STEP = 255 };

/* Where a walk stopped: before its last step, or before the first that leads nowhere. */
typedef struct walk {
    const char *pointer;
    int parent_length; /* of the part of the pointer that names the parent */
    const gf_json *parent;
    char step[LONGEST_STEP + 1];
    bool is_last;
    gf_json *child;
} walk;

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

static gf_status follow(const gf_json *root, const char *pointer, walk *out, gf_error *error)
{
    *out = (walk){.pointer = pointer, .parent = root, .child = (gf_json *)root, .is_last = true};
    if (!root)
        return gf_fail(error, GF_ERROR_ARGUMENT, "there is no JSON for the pointer \"%s\" to look into", pointer);
    if (*pointer && *pointer != '/')
        return gf_fail(error, GF_ERROR_ARGUMENT, "the pointer \"%s\" must start with /", pointer);
    for (const char *at = pointer; *at && out->child;) {
        out->parent = out->child;
        out->parent_length = (int)(at - pointer);
        GF_TRY(read_step(&at, out->step, error));
        out->is_last = !*at;
        out->child = out->parent->type == GF_JSON_ARRAY ? gf_json_item(out->parent, index_of(out->parent, out->step))
                                                        : gf_json_find(out->parent, out->step);
    }
    return GF_OK;
}

static gf_status fail_unresolved(const walk *lost, gf_error *error)
{
    const char *where = lost->parent_length ? lost->pointer : "the top level";
    int length = lost->parent_length ? lost->parent_length : (int)strlen(where);
    if (gf_json_is(lost->parent, GF_JSON_ARRAY))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%.*s has no item \"%s\": it is a list of %zu, counted from 0", length,
                       where, lost->step, gf_json_count(lost->parent));
    if (!gf_json_is(lost->parent, GF_JSON_OBJECT))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%.*s has no \"%s\": it is neither a list nor an object", length,
                       where, lost->step);
    gf_nearest nearest = {.typed = lost->step};
    for (size_t i = 0; i < lost->parent->count; i++)
        gf_nearest_offer(&nearest, lost->parent->members[i].key);
    if (gf_nearest_is_close(&nearest))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%.*s has no key \"%s\"; did you mean \"%s\"?", length, where,
                       lost->step, nearest.word);
    return gf_fail(error, GF_ERROR_ARGUMENT, "%.*s has no key \"%s\"", length, where, lost->step);
}

gf_status gf_json_pointer_set(gf_arena *arena, gf_json *root, const char *pointer, gf_json value, gf_error *error)
{
    walk end;
    GF_TRY(follow(root, pointer, &end, error));
    gf_json *parent = (gf_json *)end.parent;
    if (end.child) {
        *end.child = value;
        return GF_OK;
    }
    if (end.is_last && gf_json_is(parent, GF_JSON_OBJECT))
        return gf_json_set(arena, parent, end.step, value, error);
    if (end.is_last && gf_json_is(parent, GF_JSON_ARRAY) && index_of(parent, end.step) == parent->count)
        return gf_json_append(arena, parent, value, error);
    return fail_unresolved(&end, error);
}
