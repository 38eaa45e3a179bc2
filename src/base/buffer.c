#include "base/buffer.h"

#include "base/memory.h"

#include <stdio.h>

void *gf_buffer_extend(gf_buffer *buffer, size_t size)
{
    if (buffer->failed || size > SIZE_MAX / 2 || !GF_RESERVE(buffer->data, buffer->capacity, buffer->size + size + 1)) {
        buffer->failed = true;
        return NULL;
    }
    char *start = buffer->data + buffer->size;
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return start;
}

void gf_buffer_add(gf_buffer *buffer, const void *data, size_t size)
{
    void *room = gf_buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, data, size);
}

void gf_buffer_add_text(gf_buffer *buffer, const char *text)
{
    gf_buffer_add(buffer, text, strlen(text));
}

void gf_buffer_printf(gf_buffer *buffer, const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    char usual[256];
    int length = vsnprintf(usual, sizeof usual, format, arguments);
    if (length < 0) {
        buffer->failed = true;
    } else if ((size_t)length < sizeof usual) {
        gf_buffer_add(buffer, usual, (size_t)length);
    } else {
        char *room = gf_buffer_extend(buffer, (size_t)length);
        if (room)
            vsnprintf(room, (size_t)length + 1, format, again);
    }
    va_end(again);
    va_end(arguments);
}

const char *gf_buffer_text(const gf_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *gf_buffer_move(gf_buffer *buffer, gf_arena *arena)
{
    char *text = buffer->failed ? NULL : gf_arena_string(arena, gf_buffer_text(buffer));
    gf_buffer_free(buffer);
    return text;
}

void gf_buffer_truncate(gf_buffer *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

void gf_buffer_free(gf_buffer *buffer)
{
    gf_free(buffer->data);
    *buffer = (gf_buffer){0};
}
