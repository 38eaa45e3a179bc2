#include "format/text.h"

#include "format/file.h"

enum { REPLACEMENT = 0xFFFD };

typedef struct encoding {
    size_t unit; /* bytes */
    bool big_endian;
} encoding;

size_t gf_utf8_read(const char *text, size_t size, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (size == 0)
        return 0;
    uint32_t first = (uint8_t)text[0];
    size_t length = first < 0x80 ? 1 : first < 0xC0 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : first < 0xF8 ? 4 : 0;
    if (length == 0 || length > size)
        return 0;
    uint32_t value = length == 1 ? first : first & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (uint32_t)(text[i] & 0x3F);
    }
    if (value < least[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    if (code)
        *code = value;
    return length;
}

size_t gf_utf8_write(uint32_t code, char out[4])
{
    static const uint8_t marks[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(marks[length] | code);
    return length;
}

static uint32_t from_windows_1252(uint8_t byte)
{
    static const uint16_t unlike_latin_1[32] = {0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021,
                                                0x2C6,  0x2030, 0x160,  0x2039, 0x152,  0x8D,   0x17D,  0x8F,
                                                0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                                0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
    return byte >= 0x80 && byte < 0xA0 ? unlike_latin_1[byte - 0x80] : byte;
}

static uint32_t unit_at(const uint8_t *at, encoding kind)
{
    uint32_t value = 0;
    for (size_t i = 0; i < kind.unit; i++)
        value = value << 8 | at[kind.big_endian ? i : kind.unit - 1 - i];
    return value;
}

/* Every text that we read starts with a byte-order mark or an ASCII character, whose zero bytes tell the encoding. */
static encoding detect(const uint8_t *bytes, size_t size)
{
    static const encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < GF_COUNT(wide); i++) {
        uint32_t first = size >= wide[i].unit ? unit_at(bytes, wide[i]) : 0;
        if (first == 0xFEFF || (first >= '\t' && first < 0x7F))
            return wide[i];
    }
    return (encoding){1, false};
}

/* Returns the bytes taken, or 0 if the text ends inside a character. */
static size_t read_character(const uint8_t *at, size_t left, encoding kind, uint32_t *code)
{
    if (kind.unit == 1) {
        size_t length = gf_utf8_read((const char *)at, left, code);
        if (!length)
            *code = from_windows_1252(*at);
        return length ? length : 1;
    }
    if (left < kind.unit)
        return 0;
    *code = unit_at(at, kind);
    if (kind.unit == 2 && *code >> 10 == 0xD800 >> 10 && left >= 4 && unit_at(at + 2, kind) >> 10 == 0xDC00 >> 10) {
        *code = 0x10000 + ((*code & 0x3FF) << 10 | (unit_at(at + 2, kind) & 0x3FF));
        return 4;
    }
    if (*code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF))
        *code = REPLACEMENT;
    return kind.unit;
}

static size_t plain_run(const uint8_t *at, size_t left)
{
    size_t length = 0;
    while (length < left && at[length] < 0x80 && at[length] != '\r' && at[length] != '\0')
        length++;
    return length;
}

static gf_status fail_not_text(const void *data, size_t size, size_t offset, gf_error *error)
{
    const char *content = gf_describe_content(data, size);
    if (content)
        return gf_fail(error, GF_ERROR_FORMAT, "the file is not text: it is %s", content);
    gf_error_set(error, GF_ERROR_FORMAT, "a zero byte: the file is not text, or is damaged");
    gf_error_place(error, "byte %zu", offset);
    return GF_ERROR_FORMAT;
}

static gf_status transcode(const uint8_t *bytes, size_t size, gf_buffer *out, gf_error *error)
{
    encoding kind = detect(bytes, size);
    uint32_t code = 0;
    for (size_t offset = 0, length; offset < size; offset += length) {
        bool after_return = code == '\r';
        length = kind.unit == 1 && !after_return ? plain_run(bytes + offset, size - offset) : 0;
        if (length) {
            gf_buffer_add(out, bytes + offset, length);
            continue;
        }
        length = read_character(bytes + offset, size - offset, kind, &code);
        if (!length)
            return gf_fail(error, GF_ERROR_FORMAT, "the UTF-%zu text ends inside a character", kind.unit * 8);
        if (code == 0)
            return fail_not_text(bytes, size, offset, error);
        if ((code == '\n' && after_return) || (code == 0xFEFF && out->size == 0))
            continue;
        char character[4];
        gf_buffer_add(out, character, gf_utf8_write(code == '\r' ? '\n' : code, character));
    }
    gf_buffer_extend(out, 0);
    return gf_buffer_status(out, error);
}

gf_status gf_text_decode(const void *data, size_t size, gf_buffer *out, gf_error *error)
{
    *out = (gf_buffer){0};
    gf_status status = transcode(data, size, out, error);
    if (status != GF_OK)
        gf_buffer_free(out);
    return status;
}

static bool is_utf8(const char *text, size_t size)
{
    for (size_t at = 0, length; at < size; at += length)
        if (!(length = gf_utf8_read(text + at, size - at, NULL)))
            return false;
    return true;
}

void gf_text_blame_encoding(const void *data, size_t size, gf_status status, gf_error *error)
{
    if (!error || status == GF_OK || status == GF_ERROR_LIMIT || status == GF_ERROR_MEMORY || is_utf8(data, size) ||
        memchr(data, 0, size) || gf_describe_content(data, size))
        return;
    gf_error was = *error;
    gf_error_set(error, status, "%s (this text is not UTF-8, and was read as Windows-1252; save it as UTF-8)",
                 was.cause);
    gf_error_place(error, "%s", was.place);
    gf_error_file(error, was.file[0] ? was.file : NULL);
}

gf_status gf_text_read(const char *path, size_t limit, gf_buffer *out, gf_error *error)
{
    GF_TRY(gf_file_read(path, limit, out, error));
    if (plain_run((const uint8_t *)out->data, out->size) == out->size)
        return GF_OK;
    gf_buffer raw = *out;
    gf_status status = gf_text_decode(raw.data, raw.size, out, error);
    gf_buffer_free(&raw);
    if (status != GF_OK)
        gf_error_file(error, path);
    return status;
}
