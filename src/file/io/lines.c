#include "file/io/lines.h"

#include "base/limits.h"
#include "base/memory.h"
#include "file/io/file.h"
#include "file/io/text.h"

#include <errno.h>
#include <limits.h>
#include <zlib.h>

enum { CHUNK_BYTES = 64 * 1024 };

struct gf_lines {
    gzFile file;
    bool at_end;
    gf_buffer unread; /* from `start` on */
    size_t start;
    gf_buffer line;
    int number;
    size_t longest, passed; /* the second is of the blank lines since the last that was given */
};

static gf_status read_chunk(gf_lines *lines, gf_error *error)
{
    gf_buffer *unread = &lines->unread;
    if (lines->start > 0) {
        memmove(unread->data, unread->data + lines->start, unread->size - lines->start);
        gf_buffer_truncate(unread, unread->size - lines->start);
        lines->start = 0;
    }
    size_t before = unread->size;
    void *room = gf_buffer_extend(unread, CHUNK_BYTES);
    if (!room)
        return gf_fail_memory(error);
    int count = gzread(lines->file, room, CHUNK_BYTES), trouble;
    gf_buffer_truncate(unread, before + (size_t)(count > 0 ? count : 0));
    gzerror(lines->file, &trouble);
    lines->at_end = count < CHUNK_BYTES;
    if (trouble == Z_OK)
        return GF_OK;
    if (trouble == Z_MEM_ERROR)
        return gf_fail_memory(error);
    if (trouble == Z_ERRNO)
        return gf_fail(error, GF_ERROR_IO, "the file cannot be read");
    return gf_fail(error, GF_ERROR_FORMAT, "the gzipped data %s", trouble == Z_BUF_ERROR ? "ends early" : "is damaged");
}

/* UTF-16 and UTF-32 cannot be split into lines before they are decoded. */
static gf_status decode_if_marked(gf_lines *lines, gf_error *error)
{
    gf_buffer decoded;
    if (!gf_text_marked_encoding(lines->unread.data, lines->unread.size))
        return GF_OK;
    size_t most = gzdirect(lines->file) ? GF_MAX_LINE_BYTES : lines->longest;
    while (!lines->at_end) {
        if (lines->unread.size > most)
            return gf_fail(error, GF_ERROR_LIMIT, "in UTF-16 the file may have at most %zu MB; save it as UTF-8",
                           most >> 20);
        GF_TRY(read_chunk(lines, error));
    }
    GF_TRY(gf_text_decode(lines->unread.data, lines->unread.size, &decoded, error));
    gf_buffer_free(&lines->unread);
    lines->unread = decoded;
    return GF_OK;
}

static gf_status start(gf_lines *lines, const char *path, size_t longest, gf_error *error)
{
    lines->longest = longest;
    if (gf_file_kind_of(path) == GF_FILE_FOLDER)
        return gf_fail_errno(error, EISDIR, path, "read");
    errno = ENOMEM;
    lines->file = gzopen(path, "rbe");
    if (!lines->file)
        return gf_fail_errno(error, errno, path, "open");
    GF_TRY(read_chunk(lines, error));
    return decode_if_marked(lines, error);
}

gf_status gf_lines_open(const char *path, size_t longest, gf_lines **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    gf_status status = *out ? start(*out, path, longest, error) : gf_fail_memory(error);
    if (status != GF_OK) {
        gf_error_file(error, path);
        gf_lines_close(*out);
        *out = NULL;
    }
    return status;
}

void gf_lines_close(gf_lines *lines)
{
    if (!lines)
        return;
    if (lines->file)
        gzclose(lines->file);
    gf_buffer_free(&lines->unread);
    gf_buffer_free(&lines->line);
    gf_free(lines);
}

/* Reads on until the line and two bytes of its ending are there, and gives its length. */
static gf_status measure_line(gf_lines *lines, size_t *length, gf_error *error)
{
    for (*length = 0;;) {
        const char *text = gf_buffer_text(&lines->unread) + lines->start;
        *length += strcspn(text + *length, "\r\n");
        size_t left = lines->unread.size - lines->start - *length;
        if (left > 0 && text[*length] == '\0')
            return gf_fail(error, GF_ERROR_FORMAT, GF_ZERO_BYTE);
        if (lines->passed + *length > lines->longest)
            return gf_fail(
                error, GF_ERROR_LIMIT,
                "this line, with any blank ones before it, has over %zu bytes, which is more than it can need",
                lines->longest);
        if (left >= 2 || lines->at_end)
            return GF_OK;
        GF_TRY(read_chunk(lines, error));
    }
}

static gf_status take_line(gf_lines *lines, gf_error *error)
{
    size_t length;
    if (lines->number == INT_MAX >> 3)
        return gf_fail(error, GF_ERROR_LIMIT, "the file has too many lines");
    lines->number++;
    GF_TRY(measure_line(lines, &length, error));
    const char *text = gf_buffer_text(&lines->unread) + lines->start, *ending = text + length;
    lines->start += length + (ending[0] == '\r' && ending[1] == '\n' ? 2 : ending[0] != '\0');
    lines->passed += length + 1;
    gf_buffer_free(&lines->line);
    return length ? gf_text_decode(text, length, &lines->line, error) : GF_OK;
}

gf_status gf_lines_next(gf_lines *lines, const char **text, int *number, gf_error *error)
{
    lines->passed = 0;
    for (*text = NULL; !*text && !(lines->at_end && lines->start == lines->unread.size);) {
        gf_status status = take_line(lines, error);
        GF_TRY(gf_at_line(status, lines->number, error));
        const char *line = gf_buffer_text(&lines->line);
        line += strspn(line, " \t");
        if (*line && strncmp(line, "//", 2) != 0)
            *text = line;
    }
    *number = lines->number;
    return GF_OK;
}
