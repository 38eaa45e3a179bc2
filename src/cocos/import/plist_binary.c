/* Binary property lists, through libplist. */
#include "base/limits.h"
#include "cocos/import/plist.h"
#include "file/io/text.h"

#include <math.h>
#include <plist/plist.h>
#include <stdlib.h>

enum { HEADER = 8, TRAILER = 32, BYTES_OF_A_NODE = 32, ASCII = 5, UTF16 = 6, ARRAY = 0xA, DICT = 0xD };

/* libplist copies an object for each reference to it, recurses without limit, aborts at a NUL in a key, and names no
 * place. So the references are followed here first. */
typedef struct reference_check {
    const uint8_t *data;
    size_t offset_size, reference_size;
    uint64_t object_count, table;
    uint64_t bytes_left; /* of the copies */
    gf_error *error;
} reference_check;

static uint64_t number_at(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static gf_status fail_damaged(size_t place, const char *what, gf_error *error)
{
    return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT, "the binary plist is damaged: %s", what), place, error);
}

/* `from` is the place of the reference. */
static gf_status follow(reference_check *s, size_t from, uint64_t object, int depth)
{
    uint64_t start =
        object < s->object_count ? number_at(s->data + s->table + object * s->offset_size, s->offset_size) : 0;
    if (start < HEADER || start >= s->table)
        return fail_damaged(from, "this refers to no object", s->error);
    uint64_t at = start + 1, type = s->data[start] >> 4, count = type < 4 ? 0 : s->data[start] & 15;
    if (count == 15) { /* the trailer leaves room to read this */
        size_t size = (size_t)1 << (s->data[at] & 15);
        count = size <= 8 ? number_at(s->data + at + 1, size) : UINT64_MAX;
        at += 1 + size;
    }
    size_t references = type == DICT ? 2 : type >= ARRAY;
    size_t item_size = references ? references * s->reference_size : type == UTF16 ? 2 : 1;
    if (at > s->table || count > (s->table - at) / item_size)
        return fail_damaged(start, "this object is longer than the file", s->error);
    if (depth == GF_MAX_PLIST_NESTING || BYTES_OF_A_NODE + count > s->bytes_left)
        return gf_at_byte(gf_fail(s->error, GF_ERROR_LIMIT,
                                  "the plist's objects are nested more than %d deep, or repeated out of all proportion "
                                  "to its size",
                                  GF_MAX_PLIST_NESTING),
                          start, s->error);
    s->bytes_left -= BYTES_OF_A_NODE + count;
    for (uint64_t i = 0; (type == ASCII || type == UTF16) && i < count; i++)
        if (number_at(s->data + at + i * item_size, item_size) == 0)
            return fail_damaged(start, "this string has a zero in it", s->error);
    for (uint64_t i = 0; i < count * references; i++, at += s->reference_size)
        GF_TRY(follow(s, at, number_at(s->data + at, s->reference_size), depth + 1));
    return GF_OK;
}

static gf_status check_references(const uint8_t *data, size_t size, gf_error *error)
{
    if (size < HEADER + TRAILER)
        return gf_fail_truncated(size, error);
    size_t end = size - TRAILER;
    reference_check s = {.data = data,
                         .offset_size = data[end + 6],
                         .reference_size = data[end + 7],
                         .object_count = number_at(data + end + 8, 8),
                         .table = number_at(data + end + 24, 8),
                         .bytes_left = (uint64_t)GF_MAX_SCENE_BYTES + (uint64_t)8 * size,
                         .error = error};
    if (s.offset_size - 1 > 7 || s.reference_size - 1 > 7 || s.table > end ||
        s.object_count > (end - s.table) / s.offset_size)
        return fail_damaged(end, "it has no trailer, so it may be truncated", error);
    return follow(&s, end + 16, number_at(data + end + 16, 8), 0);
}

static gf_status keep_text(gf_arena *arena, const char *text, const char **out, gf_error *error)
{
    if (text && !gf_is_utf8(text, strlen(text)))
        return gf_fail(error, GF_ERROR_FORMAT, "the binary plist is damaged: a string is not text");
    *out = text ? gf_arena_string(arena, text) : NULL;
    return *out ? GF_OK : gf_fail_memory(error);
}

static gf_status convert(gf_arena *arena, plist_t node, gf_json *out, gf_error *error);

static gf_status convert_children(gf_arena *arena, plist_t node, void *iterator, gf_json *out, gf_error *error)
{
    bool is_dict = out->type == GF_JSON_OBJECT;
    out->count = is_dict ? plist_dict_get_size(node) : plist_array_get_size(node);
    out->items = gf_arena_alloc(arena, out->count, is_dict ? sizeof *out->members : sizeof *out->items);
    if (!iterator || !out->items)
        return gf_fail_memory(error);
    for (size_t i = 0; i < out->count; i++) {
        plist_t child = NULL;
        if (is_dict) {
            char *key = NULL;
            plist_dict_next_item(node, iterator, &key, &child);
            gf_status status = keep_text(arena, key, &out->members[i].key, error);
            free(key);
            GF_TRY(status);
        } else {
            plist_array_next_item(node, iterator, &child);
        }
        GF_TRY(convert(arena, child, is_dict ? &out->members[i].value : &out->items[i], error));
    }
    return is_dict ? gf_json_keep_last(out, error) : GF_OK;
}

static gf_status convert(gf_arena *arena, plist_t node, gf_json *out, gf_error *error)
{
    plist_type type = plist_get_node_type(node);
    if (type == PLIST_DICT || type == PLIST_ARRAY) {
        void *iterator = NULL;
        (type == PLIST_DICT ? plist_dict_new_iter : plist_array_new_iter)(node, &iterator);
        *out = (gf_json){.type = type == PLIST_DICT ? GF_JSON_OBJECT : GF_JSON_ARRAY};
        gf_status status = convert_children(arena, node, iterator, out, error);
        free(iterator);
        return status;
    }
    if (type == PLIST_BOOLEAN) {
        *out = gf_json_of_bool(plist_bool_val_is_true(node));
    } else if (type == PLIST_UINT) {
        uint64_t whole = 0;
        plist_get_uint_val(node, &whole);
        *out = gf_json_of_number((double)(int64_t)whole);
    } else if (type == PLIST_REAL) {
        double real = 0;
        plist_get_real_val(node, &real);
        if (!isfinite(real))
            return gf_fail(error, GF_ERROR_FORMAT, "the binary plist has a number that is not finite");
        *out = gf_json_of_number(real);
    } else {
        const char *text;
        GF_TRY(keep_text(arena, type == PLIST_STRING ? plist_get_string_ptr(node, NULL) : "", &text, error));
        *out = gf_json_of_string(text);
    }
    return GF_OK;
}

gf_status gf_binary_plist_parse(gf_arena *arena, const uint8_t *data, size_t size, gf_json *out, gf_error *error)
{
    GF_TRY(check_references(data, size, error));
    plist_t root = NULL;
    plist_from_bin((const char *)data, (uint32_t)size, &root);
    if (!root)
        return fail_damaged(HEADER, "its objects, which begin here, cannot be read", error);
    gf_status status = convert(arena, root, out, error);
    plist_free(root);
    return status;
}
