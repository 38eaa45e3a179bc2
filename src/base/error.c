#include "base/error.h"

#include <stdio.h>

const char *gf_version(void)
{
    return GF_VERSION;
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Copies text as one line. If it does not fit, it is cut between characters and ends in "...". */
static void copy_line(char *out, size_t size, const char *text)
{
    const size_t reserve = sizeof "\\x00" + sizeof "...";
    size_t length = 0;
    for (; *text && length + reserve < size; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '\n')
            length += (size_t)snprintf(out + length, size - length, "\\n");
        else if (byte < 0x20 || byte == 0x7F)
            length += (size_t)snprintf(out + length, size - length, "\\x%02x", byte);
        else
            out[length++] = *text;
    }
    if (is_continuation(*text)) {
        while (length > 1 && is_continuation(out[length - 1]))
            length--;
        length -= length > 0;
    }
    snprintf(out + length, size - length, "%s", *text ? "..." : "");
}

GF_PRINTF(3, 0) static void format_line(char *out, size_t size, const char *format, va_list arguments)
{
    char raw[4096];
    vsnprintf(raw, sizeof raw, format, arguments);
    copy_line(out, size, raw);
}

static void compose(gf_error *error)
{
    snprintf(error->message, sizeof error->message, "%s%s%s%s%s", error->file, error->file[0] ? ": " : "", error->place,
             error->place[0] ? ": " : "", error->cause);
}

void gf_error_set_list(gf_error *error, gf_status status, const char *format, va_list arguments)
{
    if (!error)
        return;
    format_line(error->cause, sizeof error->cause, format, arguments);
    error->status = status;
    error->file[0] = error->place[0] = '\0';
    compose(error);
}

void gf_error_set(gf_error *error, gf_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    gf_error_set_list(error, status, format, arguments);
    va_end(arguments);
}

void gf_error_set_errno(gf_error *error, int number, const char *path, const char *attempt)
{
    char reason[256];
    if (strerror_r(number, reason, sizeof reason) != 0)
        snprintf(reason, sizeof reason, "error %d", number);
    gf_error_set(error, GF_ERROR_IO, "cannot %s: %s", attempt, reason);
    gf_error_file(error, path);
}

void gf_error_place(gf_error *error, const char *format, ...)
{
    if (!error || error->file[0] || error->place[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    format_line(error->place, sizeof error->place, format, arguments);
    va_end(arguments);
    compose(error);
}

void gf_error_file(gf_error *error, const char *path)
{
    if (!error || error->file[0] || !path)
        return;
    copy_line(error->file, sizeof error->file, path);
    compose(error);
}

void gf_error_nest(gf_error *error, const char *format, ...)
{
    if (!error)
        return;
    char prefix[256];
    va_list arguments;
    va_start(arguments, format);
    format_line(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    gf_error_set(error, error->status, "%s: %s", prefix, error->message);
}
