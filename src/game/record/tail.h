/* The end of what a game wrote to a pipe, in a fixed space however much it writes. */
#ifndef GF_GAME_RECORD_TAIL_H
#define GF_GAME_RECORD_TAIL_H

#include "base/buffer.h"

/* Zero is empty. */
typedef struct gf_tail {
    char text[1024];
    size_t size;
} gf_tail;

/* Takes what a non-blocking pipe holds. False once the pipe has ended. */
bool gf_tail_read(gf_tail *tail, int file);

/* Adds "; its NAME ends: " and the last lines, with " | " between them, unless there are none. */
void gf_tail_quote(const gf_tail *tail, const char *name, gf_buffer *out);

#endif
