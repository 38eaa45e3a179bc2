/* A growing run of bytes or text. A failed allocation is remembered, so a writer checks once, at the end. */
#ifndef GF_BASE_BUFFER_H
#define GF_BASE_BUFFER_H

#include "base/error.h"
#include "base/memory.h"

/* Zero is an empty buffer. Once anything has been added, a NUL follows the data. */
typedef struct gf_buffer {
    char *data;
    size_t size, capacity;
    bool failed;
} gf_buffer;

/* Adds `size` bytes for the caller to fill, and returns them; NULL on failure. */
void *gf_buffer_extend(gf_buffer *buffer, size_t size);
void gf_buffer_add(gf_buffer *buffer, const void *data, size_t size);
void gf_buffer_add_text(gf_buffer *buffer, const char *text);

/* Floats printed here follow the host's locale: files take theirs from file/io/number.h. */
void gf_buffer_printf(gf_buffer *buffer, const char *format, ...) GF_PRINTF(2, 3);

/* The contents as a string, never NULL. */
const char *gf_buffer_text(const gf_buffer *buffer);

static inline gf_status gf_buffer_status(const gf_buffer *buffer, gf_error *error)
{
    return buffer->failed ? gf_fail_memory(error) : GF_OK;
}

/* Copies the text into the arena, and frees the buffer. NULL if either ran out of memory. */
char *gf_buffer_move(gf_buffer *buffer, gf_arena *arena);

/* Cuts the contents down to `size` bytes, and keeps the memory. */
void gf_buffer_truncate(gf_buffer *buffer, size_t size);
void gf_buffer_free(gf_buffer *buffer);

#endif
