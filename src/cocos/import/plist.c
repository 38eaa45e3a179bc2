#include "cocos/import/plist.h"

#include "base/limits.h"
#include "file/io/number.h"
#include "file/io/text.h"

#include <expat.h>
#include <math.h>

#define BLANKS " \t\n"

typedef struct element {
    bool is_dict, is_container;
    int line;
    size_t first_child; /* in reader.children */
    const char *key;    /* of a dict: the key that is waiting for its value */
} element;

typedef struct reader {
    XML_Parser xml;
    gf_arena *arena;
    gf_error *error;
    gf_status status;
    int skipped_lines, depth;
    element open[GF_MAX_PLIST_NESTING];
    gf_json_member *children; /* of every open container */
    size_t child_count, child_capacity;
    gf_buffer text;
} reader;

static int current_line(const reader *r)
{
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    return (int)XML_GetCurrentLineNumber64(r->xml) + r->skipped_lines;
#else
    return (int)XML_GetCurrentLineNumber(r->xml) + r->skipped_lines;
#endif
}

static void stop_unless_ok(reader *r, gf_status status)
{
    if (status == GF_OK)
        return;
    r->status = status;
    gf_error_place(r->error, "line %d", current_line(r));
    XML_StopParser(r->xml, XML_FALSE);
}

static gf_status open_element(reader *r, const char *name)
{
    if (r->depth == 0 && strcmp(name, "plist") != 0)
        return gf_fail(r->error, GF_ERROR_FORMAT, "this XML is not a plist: it starts with <%s>", name);
    if (r->depth == GF_MAX_PLIST_NESTING)
        return gf_fail(r->error, GF_ERROR_LIMIT, "elements are nested too deeply; the most is %d",
                       GF_MAX_PLIST_NESTING);
    if (r->depth && !r->open[r->depth - 1].is_container)
        return gf_fail(r->error, GF_ERROR_FORMAT, "<%s> can stand only in a <dict> or an <array>", name);
    bool is_dict = strcmp(name, "dict") == 0, is_container = is_dict || strcmp(name, "array") == 0 || r->depth == 0;
    r->open[r->depth++] = (element){is_dict, is_container, current_line(r), r->child_count, NULL};
    gf_buffer_truncate(&r->text, 0);
    return GF_OK;
}

static gf_status take_children(reader *r, const element *closed, gf_json *out)
{
    if (closed->key)
        return gf_fail(r->error, GF_ERROR_FORMAT, "the key \"%s\" has no value", closed->key);
    size_t count = r->child_count - closed->first_child;
    *out = (gf_json){.type = closed->is_dict ? GF_JSON_OBJECT : GF_JSON_ARRAY, .count = (uint32_t)count};
    out->items = gf_arena_alloc(r->arena, count, closed->is_dict ? sizeof *out->members : sizeof *out->items);
    if (!out->items)
        return gf_fail_memory(r->error);
    for (size_t i = 0; i < count; i++) {
        if (closed->is_dict)
            out->members[i] = r->children[closed->first_child + i];
        else
            out->items[i] = r->children[closed->first_child + i].value;
    }
    r->child_count = closed->first_child;
    return closed->is_dict ? gf_json_keep_last(out, r->error) : GF_OK;
}

static gf_status take_text(reader *r, const char *name, gf_json *out)
{
    GF_TRY(gf_buffer_status(&r->text, r->error));
    const char *text = gf_buffer_text(&r->text);
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0) {
        *out = gf_json_of_bool(*name == 't');
    } else if (strcmp(name, "integer") == 0 || strcmp(name, "real") == 0) {
        gf_number number;
        const char *end = gf_number_scan(text + strspn(text, BLANKS), &number);
        if (!end || end[strspn(end, BLANKS)] || !isfinite(number.as_double))
            return gf_fail(r->error, GF_ERROR_FORMAT, "<%s> must hold a number like 12 or -0.5, not \"%s\"", name,
                           text);
        *out = (gf_json){.type = GF_JSON_NUMBER, .as_float = number.as_float, .number = number.as_double};
    } else {
        const char *kept = gf_arena_string(r->arena, text);
        if (!kept)
            return gf_fail_memory(r->error);
        *out = gf_json_of_string(kept);
    }
    return GF_OK;
}

static gf_status close_element(reader *r, const char *name)
{
    const element *closed = &r->open[--r->depth];
    if (r->depth == 0)
        return GF_OK;
    element *parent = &r->open[r->depth - 1];
    gf_json value = {0};
    GF_TRY(closed->is_container ? take_children(r, closed, &value) : take_text(r, name, &value));
    value.line = (unsigned)closed->line & 0x1FFFFFFF;
    bool is_key = strcmp(name, "key") == 0;
    if (is_key != (parent->is_dict && !parent->key))
        return gf_fail(r->error, GF_ERROR_FORMAT, "expected %s, not <%s>", is_key ? "a value" : "a <key>", name);
    if (is_key) {
        parent->key = value.string;
        return GF_OK;
    }
    if (!GF_RESERVE(r->children, r->child_capacity, r->child_count + 1))
        return gf_fail_memory(r->error);
    r->children[r->child_count++] = (gf_json_member){parent->key, closed->line, value};
    parent->key = NULL;
    return GF_OK;
}

static void on_start(void *user, const char *name, const char **attributes)
{
    (void)attributes;
    reader *r = user;
    if (r->status == GF_OK)
        stop_unless_ok(r, open_element(r, name));
}

static void on_end(void *user, const char *name)
{
    reader *r = user;
    if (r->status == GF_OK)
        stop_unless_ok(r, close_element(r, name));
}

static void on_text(void *user, const char *text, int length)
{
    gf_buffer_add(&((reader *)user)->text, text, (size_t)length);
}

static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id;
    reader *r = user;
    if (has_subset)
        stop_unless_ok(r, gf_fail(r->error, GF_ERROR_FORMAT,
                                  "a DOCTYPE with entity declarations of its own is refused, as an entity could "
                                  "expand without bound; no plist needs one"));
}

/* A comment may hold any bytes, but expat refuses those that are not UTF-8. */
static void blank_foreign_comments(char *text)
{
    for (char *end; (text = strstr(text, "<!--")) && (end = strstr(text, "-->")); text = end)
        if (!gf_is_utf8(text, (size_t)(end - text)))
            for (; text < end; text++)
                *text = (char)(*text & 0x80 ? ' ' : *text);
}

static gf_status fail_bad_xml(const reader *r, const char *text)
{
    enum XML_Error code = XML_GetErrorCode(r->xml);
    if (code == XML_ERROR_NO_MEMORY)
        return gf_fail_memory(r->error);
    if (code == XML_ERROR_INVALID_TOKEN && !gf_is_utf8(text, strlen(text)))
        return gf_fail(r->error, GF_ERROR_FORMAT, GF_NOT_UTF8);
    bool is_short = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    return gf_fail(r->error, GF_ERROR_FORMAT, "bad XML: %s", is_short ? "the file ends early" : XML_ErrorString(code));
}

static gf_status read_document(reader *r, const char *text, gf_json *out)
{
    /* XML allows nothing before its declaration, but engines do, and so do the templates of some packers. */
    for (; *text && strchr(BLANKS, *text); text++)
        r->skipped_lines += *text == '\n';
    if (*text != '<') {
        const char *content = gf_describe_content(text, strlen(text));
        return gf_fail(r->error, GF_ERROR_FORMAT, "not a plist%s%s", content ? ": the file is " : "",
                       content ? content : "");
    }
    XML_SetUserData(r->xml, r);
    XML_SetElementHandler(r->xml, on_start, on_end);
    XML_SetCharacterDataHandler(r->xml, on_text);
    XML_SetStartDoctypeDeclHandler(r->xml, on_doctype);
    if (XML_Parse(r->xml, text, (int)strlen(text), XML_TRUE) != XML_STATUS_OK && r->status == GF_OK)
        stop_unless_ok(r, fail_bad_xml(r, text));
    GF_TRY(r->status);
    if (r->child_count != 1)
        return gf_fail(r->error, GF_ERROR_FORMAT, "a <plist> holds one value, not %zu", r->child_count);
    *out = r->children[0].value;
    return GF_OK;
}

gf_status gf_plist_parse(gf_arena *arena, const void *data, size_t size, gf_json *out, gf_error *error)
{
    if (size >= 6 && memcmp(data, "bplist", 6) == 0)
        return gf_binary_plist_parse(arena, data, size, out, error);
    gf_buffer text;
    GF_TRY(gf_text_decode(data, size, &text, error));
    blank_foreign_comments(text.data);
    /* Naming the encoding overrides the file's own word for it, which an editor does not keep true. */
    reader r = {.xml = XML_ParserCreate("UTF-8"), .arena = arena, .error = error};
    gf_status status = r.xml ? read_document(&r, gf_buffer_text(&text), out) : gf_fail_memory(error);
    XML_ParserFree(r.xml);
    gf_free(r.children);
    gf_buffer_free(&r.text);
    gf_buffer_free(&text);
    return status;
}
