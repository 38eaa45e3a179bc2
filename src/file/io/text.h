/* Text as editors save it, turned into UTF-8 with LF line ends. */
#ifndef GF_FILE_IO_TEXT_H
#define GF_FILE_IO_TEXT_H

#include "base/buffer.h"

/* Converts the UTF-16 or UTF-32 that a byte-order mark declares, and CRLF or CR. Other bytes pass unchanged, so that a
 * comment may hold any: a parser checks its strings with gf_is_utf8. A NUL is refused, so the result is a C string.
 * *out is overwritten, and the caller frees it; on failure it is empty. */
gf_status gf_text_decode(const void *data, size_t size, gf_buffer *out, gf_error *error);

/* gf_file_read, then gf_text_decode. */
gf_status gf_text_read(const char *path, size_t limit, gf_buffer *out, gf_error *error);

/* "UTF-16" or "UTF-32" if the bytes begin with that byte-order mark, or else NULL. */
const char *gf_text_marked_encoding(const void *data, size_t size);

/* The length of the start of the text that is UTF-8; and whether that is all of it. */
size_t gf_utf8_span(const char *text, size_t size);
bool gf_is_utf8(const char *text, size_t size);

#define GF_ZERO_BYTE "a zero byte: the file is not text, or is UTF-16 with no byte-order mark; save it as UTF-8"
#define GF_NOT_UTF8 "this text is not UTF-8; save the file as UTF-8"

/* The length of the valid UTF-8 character that starts the `size` bytes at `text`, or 0. `code` may be NULL. */
size_t gf_utf8_read(const char *text, size_t size, uint32_t *code);

/* Writes a code point, and returns its length. */
size_t gf_utf8_write(uint32_t code, char out[4]);

/* Decodes %20 and the like in place, and returns the new length. A percent sign that begins no escape stays. */
size_t gf_url_unescape(char *text);

/* What the bytes are, if they are a thing that often stands where another was meant: "empty", "a Git LFS pointer; run
 * 'git lfs pull'", "a GIF picture", "a ZIP archive". Fits "the file is %s". NULL if nothing is recognised. */
const char *gf_describe_content(const void *data, size_t size);

/* Gives a failure that place in a binary file. */
static inline gf_status gf_at_byte(gf_status status, size_t byte, gf_error *error)
{
    if (status != GF_OK)
        gf_error_place(error, "byte %zu", byte);
    return status;
}

/* Readers count a file's size as the place where it fell short. */
static inline gf_status gf_fail_truncated(size_t size, gf_error *error)
{
    return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT, "the file ends early: it is truncated"), size, error);
}

#endif
