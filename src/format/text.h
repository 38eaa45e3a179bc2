/* Text as editors save it, turned into UTF-8 with LF line ends. */
#ifndef GF_FORMAT_TEXT_H
#define GF_FORMAT_TEXT_H

#include "base/buffer.h"

/* Takes UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and LF, CRLF or CR. A byte that is not UTF-8 is
 * read as Windows-1252, which includes Latin-1. A NUL is refused, so the result is a C string. *out is overwritten, and
 * the caller frees it; on failure it is empty. */
gf_status gf_text_decode(const void *data, size_t size, gf_buffer *out, gf_error *error);

/* gf_file_read, then gf_text_decode. */
gf_status gf_text_read(const char *path, size_t limit, gf_buffer *out, gf_error *error);

/* After a file was refused: if it is text that had to be read as Windows-1252, says so in the error. GBK or Shift JIS
 * then has names that lead nowhere, and stray backslashes. */
void gf_text_blame_encoding(const void *data, size_t size, gf_status status, gf_error *error);

/* The length of the valid UTF-8 character that starts the `size` bytes at `text`, or 0. `code` may be NULL. */
size_t gf_utf8_read(const char *text, size_t size, uint32_t *code);

/* Writes a code point, and returns its length. */
size_t gf_utf8_write(uint32_t code, char out[4]);

/* What the bytes are, if they are a thing that often stands where another was meant: "empty", "a Git LFS pointer; run
 * 'git lfs pull'", "a GIF picture", "a ZIP archive". Fits "the file is %s". NULL if nothing is recognised. */
const char *gf_describe_content(const void *data, size_t size);

#endif
