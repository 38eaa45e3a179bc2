#include "format/json_write.h"

#include "format/number.h"
#include "format/text.h"

#include <inttypes.h>
#include <math.h>

enum { PRETTY_WIDTH = 100, PRETTY_INDENT = 2 };

static void write_escape(gf_buffer *out, uint32_t code)
{
    static const char meanings[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *known = code < 0x80 ? strchr(meanings, (int)code) : NULL;
    if (known)
        gf_buffer_printf(out, "\\%c", letters[known - meanings]);
    else
        gf_buffer_printf(out, "\\u%04" PRIx32, code);
}

void gf_json_write_string(gf_buffer *out, const char *text)
{
    if (!text) {
        gf_buffer_add_text(out, "null");
        return;
    }
    gf_buffer_add_text(out, "\"");
    const char *unwritten = text, *end = text + strlen(text);
    while (text < end) {
        uint32_t code = 0xFFFD;
        size_t length = gf_utf8_read(text, (size_t)(end - text), &code);
        bool plain = length && code >= 0x20 && code != '"' && code != '\\' && code != '<';
        if (!plain) {
            gf_buffer_add(out, unwritten, (size_t)(text - unwritten));
            write_escape(out, code);
            unwritten = text + (length = 1);
        }
        text += length;
    }
    gf_buffer_add(out, unwritten, (size_t)(end - unwritten));
    gf_buffer_add_text(out, "\"");
}

void gf_json_write_float(gf_buffer *out, float value)
{
    gf_buffer_add_text(out, isfinite(value) ? gf_float_text(value).text : "null");
}

void gf_json_write_double(gf_buffer *out, double value)
{
    gf_buffer_add_text(out, isfinite(value) ? gf_double_text(value).text : "null");
}

void gf_json_write_int(gf_buffer *out, int64_t value)
{
    gf_buffer_printf(out, "%" PRId64, value);
}

void gf_json_write_bool(gf_buffer *out, bool value)
{
    gf_buffer_add_text(out, value ? "true" : "false");
}

void gf_json_write_floats(gf_buffer *out, const float *values, size_t count)
{
    gf_buffer_add_text(out, "[");
    for (size_t i = 0; i < count; i++) {
        gf_buffer_add(out, ",", i > 0);
        gf_json_write_float(out, values[i]);
    }
    gf_buffer_add_text(out, "]");
}

void gf_json_write_comma(gf_buffer *out)
{
    size_t end = out->size;
    while (end && (out->data[end - 1] == ' ' || out->data[end - 1] == '\n'))
        end--;
    if (end && !strchr("[{,:", out->data[end - 1]))
        gf_buffer_add_text(out, ",");
}

void gf_json_write_key(gf_buffer *out, const char *key)
{
    gf_json_write_comma(out);
    gf_json_write_string(out, key);
    gf_buffer_add_text(out, ":");
}

static bool is_container(const gf_json *value)
{
    return value->type == GF_JSON_ARRAY || value->type == GF_JSON_OBJECT;
}

static const gf_json *child_of(const gf_json *container, size_t index)
{
    return container->type == GF_JSON_OBJECT ? &container->members[index].value : &container->items[index];
}

/* Roughly the columns that are left of `room` after the value on one line; negative as soon as it cannot fit. */
static int64_t room_after(const gf_json *value, int64_t room)
{
    if (value->type == GF_JSON_NUMBER)
        return room - (int64_t)strlen(gf_double_text(value->number).text);
    if (!is_container(value))
        return room - (value->type == GF_JSON_STRING ? (int64_t)value->count + 2 : 5);
    for (size_t i = 0; i < value->count && room >= 0; i++) {
        size_t key = value->type == GF_JSON_OBJECT ? strlen(value->members[i].key) + 4 : 0;
        room = room_after(child_of(value, i), room - (int64_t)key - 2);
    }
    return room;
}

static bool holds_only_numbers(const gf_json *value)
{
    for (size_t i = 0; i < value->count; i++)
        if (value->type != GF_JSON_ARRAY || value->items[i].type != GF_JSON_NUMBER)
            return false;
    return true;
}

static void start_line(gf_buffer *out, int depth)
{
    gf_buffer_printf(out, "\n%*s", depth * PRETTY_INDENT, "");
}

static void write_value(gf_buffer *out, const gf_json *value, bool pretty, int depth);

static void write_container(gf_buffer *out, const gf_json *value, bool pretty, int depth)
{
    bool is_object = value->type == GF_JSON_OBJECT;
    bool spread = pretty && !holds_only_numbers(value) &&
                  (depth == 0 || room_after(value, PRETTY_WIDTH - depth * PRETTY_INDENT) < 0);
    gf_buffer_add_text(out, is_object ? "{" : "[");
    for (size_t i = 0; i < value->count; i++) {
        if (i)
            gf_buffer_add_text(out, pretty && !spread ? ", " : ",");
        if (spread)
            start_line(out, depth + 1);
        if (is_object) {
            gf_json_write_string(out, value->members[i].key);
            gf_buffer_add_text(out, pretty ? ": " : ":");
        }
        write_value(out, child_of(value, i), pretty, depth + 1);
    }
    if (spread)
        start_line(out, depth);
    gf_buffer_add_text(out, is_object ? "}" : "]");
}

static void write_value(gf_buffer *out, const gf_json *value, bool pretty, int depth)
{
    if (is_container(value))
        write_container(out, value, pretty, depth);
    else if (value->type == GF_JSON_NUMBER)
        gf_json_write_double(out, value->number);
    else if (value->type == GF_JSON_BOOL)
        gf_json_write_bool(out, value->boolean);
    else
        gf_json_write_string(out, value->type == GF_JSON_STRING ? value->string : NULL);
}

void gf_json_write(gf_buffer *out, const gf_json *value, gf_json_style style)
{
    write_value(out, value, style == GF_JSON_PRETTY, 0);
}
