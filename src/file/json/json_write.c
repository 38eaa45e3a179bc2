#include "file/json/json_write.h"

#include "base/float_mode.h"
#include "file/io/number.h"
#include "file/io/text.h"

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

enum { RECENT_BITS = 9, LONGEST_FLOAT = sizeof "-100000000000000000000," };

/* A grid has the same few coordinates in each row and column, so their text is kept, by a hash of their bits. */
typedef struct recent_floats {
    uint8_t lengths[1 << RECENT_BITS]; /* with the comma; 0 for an empty place */
    uint32_t bits[1 << RECENT_BITS];
    char texts[1 << RECENT_BITS][GF_NUMBER_TEXT];
} recent_floats;

static char *print_item(recent_floats *recent, const char *item, char *at)
{
    uint32_t bits;
    memcpy(&bits, item, sizeof bits);
    uint32_t place = bits * 0x9E3779B1u >> (32 - RECENT_BITS);
    char *text = recent->texts[place];
    if (!recent->lengths[place] || recent->bits[place] != bits) {
        float value;
        memcpy(&value, &bits, sizeof value);
        char *end = isfinite(value) ? gf_float_print_in_mode(value, text) : stpcpy(text, "null");
        *end++ = ',';
        recent->bits[place] = bits;
        recent->lengths[place] = (uint8_t)(end - text);
    }
    memcpy(at, text, LONGEST_FLOAT);
    return at + recent->lengths[place];
}

void gf_json_write_float_rows(gf_buffer *out, const void *first, size_t stride, size_t rows, size_t width)
{
    char text[2048], *at = text;
    *at++ = '[';
    recent_floats recent;
    memset(recent.lengths, 0, sizeof recent.lengths);
    gf_float_mode callers = gf_float_mode_enter();
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < width; i++) {
            if (at + LONGEST_FLOAT >= text + sizeof text) {
                gf_buffer_add(out, text, (size_t)(at - text));
                at = text;
            }
            at = print_item(&recent, (const char *)first + row * stride + i * sizeof(float), at);
        }
    }
    gf_float_mode_leave(callers);
    at -= at[-1] == ',';
    *at++ = ']';
    gf_buffer_add(out, text, (size_t)(at - text));
}

void gf_json_write_floats(gf_buffer *out, const float *values, size_t count)
{
    gf_json_write_float_rows(out, values, 0, 1, count);
}

void gf_json_write_comma(gf_buffer *out)
{
    size_t end = out->size;
    while (end && (out->data[end - 1] == ' ' || out->data[end - 1] == '\n'))
        end--;
    if (end && !strchr("[{,:", out->data[end - 1]))
        gf_buffer_add_text(out, ",");
}

void gf_json_write_text_item(gf_buffer *out, const char *text)
{
    gf_json_write_comma(out);
    gf_json_write_string(out, text);
}

void gf_json_write_key(gf_buffer *out, const char *key)
{
    gf_json_write_text_item(out, key);
    gf_buffer_add_text(out, ":");
}

void gf_json_write_text_member(gf_buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    gf_json_write_key(out, key);
    gf_json_write_string(out, text);
}

void gf_json_write_number_member(gf_buffer *out, const char *key, double number)
{
    gf_json_write_key(out, key);
    gf_json_write_double(out, number);
}

static bool is_container(const gf_json *value)
{
    return value->type == GF_JSON_ARRAY || value->type == GF_JSON_OBJECT;
}

static const gf_json *child_of(const gf_json *container, size_t index)
{
    return container->type == GF_JSON_OBJECT ? &container->members[index].value : &container->items[index];
}

/* `room` less about the columns that the value takes on one line. Stops counting once that is negative. */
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
