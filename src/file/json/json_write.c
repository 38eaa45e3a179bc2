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

static bool needs_no_escape(uint32_t code)
{
    return code >= 0x20 && code != '"' && code != '\\' && code != '<';
}

void gf_json_write_string(gf_buffer *out, const char *text)
{
    if (!text) {
        gf_buffer_add_text(out, "null");
        return;
    }
    size_t size = 0;
    while ((uint8_t)text[size] < 0x80 && needs_no_escape((uint8_t)text[size]))
        size++;
    char *room = text[size] ? NULL : gf_buffer_extend(out, size + 2);
    if (room) {
        room[0] = room[size + 1] = '"';
        memcpy(room + 1, text, size);
        return;
    }
    gf_buffer_add_text(out, "\"");
    const char *unwritten = text, *end = text + strlen(text);
    while (text < end) {
        uint32_t code = 0xFFFD;
        size_t length = gf_utf8_read(text, (size_t)(end - text), &code);
        if (!length || !needs_no_escape(code)) {
            gf_buffer_add(out, unwritten, (size_t)(text - unwritten));
            write_escape(out, code);
            unwritten = text + (length = 1);
        }
        text += length;
    }
    gf_buffer_add(out, unwritten, (size_t)(end - unwritten));
    gf_buffer_add_text(out, "\"");
}

static char *print_float(float value, char *at)
{
    return isfinite(value) ? gf_float_print_in_mode(value, at) : stpcpy(at, "null");
}

void gf_json_write_float(gf_buffer *out, float value)
{
    char text[GF_NUMBER_TEXT];
    gf_float_mode callers = gf_float_mode_enter();
    gf_buffer_add(out, text, (size_t)(print_float(value, text) - text));
    gf_float_mode_leave(callers);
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

enum { RECENT_BITS = 9, FEW_FLOATS = 16, TEXT_BYTES = 16 * 1024 };

/* A grid has the same few coordinates in each row and column, so their text is found again, by a hash of their bits. */
typedef struct float_text {
    struct {
        uint32_t bits;
        uint16_t start, length; /* with the comma; 0 for an empty place */
    } recent[1 << RECENT_BITS];
    char letters[TEXT_BYTES + GF_NUMBER_TEXT];
} float_text;

static inline char *print_item(float_text *text, bool recalls, const char *item, char *at)
{
    uint32_t bits;
    float value;
    memcpy(&bits, item, sizeof bits);
    memcpy(&value, item, sizeof value);
    uint32_t place = bits * 0x9E3779B1u >> (32 - RECENT_BITS);
    if (recalls && text->recent[place].bits == bits && text->recent[place].length) {
        char earlier[GF_NUMBER_TEXT];
        memcpy(earlier, text->letters + text->recent[place].start, sizeof earlier);
        memcpy(at, earlier, sizeof earlier);
        return at + text->recent[place].length;
    }
    char *end = print_float(value, at);
    *end++ = ',';
    text->recent[place].bits = bits;
    text->recent[place].start = (uint16_t)(at - text->letters);
    text->recent[place].length = (uint16_t)(end - at);
    return end;
}

void gf_json_write_float_rows(gf_buffer *out, const void *first, size_t stride, size_t rows, size_t width)
{
    float_text text;
    char *at = text.letters;
    *at++ = '[';
    bool recalls = rows * width > FEW_FLOATS;
    if (recalls)
        memset(text.recent, 0, sizeof text.recent);
    gf_float_mode callers = gf_float_mode_enter();
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < width; i++) {
            if (at >= text.letters + TEXT_BYTES) {
                gf_buffer_add(out, text.letters, (size_t)(at - text.letters));
                memset(text.recent, 0, sizeof text.recent);
                at = text.letters;
            }
            at = print_item(&text, recalls, (const char *)first + row * stride + i * sizeof(float), at);
        }
    }
    gf_float_mode_leave(callers);
    at -= at[-1] == ',';
    *at++ = ']';
    gf_buffer_add(out, text.letters, (size_t)(at - text.letters));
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
    int last = end ? out->data[end - 1] : ',';
    if (last != '[' && last != '{' && last != ',' && last != ':')
        gf_buffer_add(out, ",", 1);
}

void gf_json_write_text_item(gf_buffer *out, const char *text)
{
    gf_json_write_comma(out);
    gf_json_write_string(out, text);
}

void gf_json_write_key(gf_buffer *out, const char *key)
{
    gf_json_write_text_item(out, key);
    gf_buffer_add(out, ":", 1);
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
