#include "file/io/text.h"

#include "base/digits.h"
#include "file/io/file.h"

#include <iconv.h>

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

size_t gf_utf8_span(const char *text, size_t size)
{
    size_t at = 0, length;
    while (at < size && (uint8_t)text[at] < 0x80)
        at++;
    while ((length = gf_utf8_read(text + at, size - at, NULL)))
        at += length;
    return at;
}

bool gf_is_utf8(const char *text, size_t size)
{
    return size == 0 || gf_utf8_span(text, size) == size;
}

const char *gf_text_marked_encoding(const void *data, size_t size)
{
    if (size >= 4 && (memcmp(data, "\xFF\xFE\0\0", 4) == 0 || memcmp(data, "\0\0\xFE\xFF", 4) == 0))
        return "UTF-32";
    return size >= 2 && (memcmp(data, "\xFF\xFE", 2) == 0 || memcmp(data, "\xFE\xFF", 2) == 0) ? "UTF-16" : NULL;
}

static gf_status convert(const char *encoding, const void *data, size_t size, gf_buffer *out, gf_error *error)
{
    size_t room = size / 2 * 3;
    char *from = (char *)data, *to = gf_buffer_extend(out, room);
    if (!to)
        return gf_fail_memory(error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return gf_fail(error, GF_ERROR_UNAVAILABLE, "this system cannot read %s; save the file as UTF-8", encoding);
    iconv(converter, &from, &size, &to, &room);
    iconv_close(converter);
    gf_buffer_truncate(out, out->size - room);
    if (size == 0)
        return GF_OK;
    gf_error_set(error, GF_ERROR_FORMAT, "the %s text is damaged, or ends inside a character", encoding);
    gf_error_place(error, "byte %td", from - (const char *)data);
    return GF_ERROR_FORMAT;
}

static void unify_line_ends(gf_buffer *text)
{
    char *to = strchr(text->data, '\r');
    if (!to)
        return;
    for (const char *from = to; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    gf_buffer_truncate(text, (size_t)(to - text->data));
}

static gf_status decode(const char *data, size_t size, gf_buffer *out, gf_error *error)
{
    const char *encoding = gf_text_marked_encoding(data, size);
    size_t mark = size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (encoding)
        GF_TRY(convert(encoding, data, size, out, error));
    else if (size > 0)
        gf_buffer_add(out, data + mark, size - mark);
    if (!gf_buffer_extend(out, 0))
        return gf_fail_memory(error);
    if (strlen(out->data) == out->size) {
        unify_line_ends(out);
        return GF_OK;
    }
    const char *content = gf_describe_content(data, size);
    if (content)
        return gf_fail(error, GF_ERROR_FORMAT, "the file is not text: it is %s", content);
    gf_error_set(error, GF_ERROR_FORMAT, GF_ZERO_BYTE);
    gf_error_place(error, "byte %zu", mark + strlen(out->data));
    return GF_ERROR_FORMAT;
}

gf_status gf_text_decode(const void *data, size_t size, gf_buffer *out, gf_error *error)
{
    *out = (gf_buffer){0};
    gf_status status = decode(data, size, out, error);
    if (status != GF_OK)
        gf_buffer_free(out);
    return status;
}

gf_status gf_text_read(const char *path, size_t limit, gf_buffer *out, gf_error *error)
{
    gf_buffer raw;
    *out = (gf_buffer){0};
    GF_TRY(gf_file_read(path, limit, &raw, error));
    gf_status status = gf_text_decode(raw.data, raw.size, out, error);
    gf_buffer_free(&raw);
    return gf_in_file(status, path, error);
}

size_t gf_url_unescape(char *text)
{
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        uint64_t byte = 0;
        bool is_escape = *at == '%' && gf_read_hex(at + 1, 2, &byte);
        text[length++] = (char)(is_escape ? (int)byte : *at);
        at += is_escape ? 2 : 0;
    }
    text[length] = '\0';
    return length;
}
