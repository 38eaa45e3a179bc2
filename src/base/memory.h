/* All allocation goes through here, so that sizes cannot overflow and a test can fail each allocation in turn. */
#ifndef GF_BASE_MEMORY_H
#define GF_BASE_MEMORY_H

#include "base/error.h"

/* Zeroed. NULL only on failure, even for a count of 0. */
void *gf_alloc(size_t count, size_t size);

/* Not zeroed; starts on a cache line. */
void *gf_alloc_aligned(size_t count, size_t size);

char *gf_copy_string(const char *text);
void gf_free(void *memory);

/* Makes room for `needed` items in a growing array; `items` is the address of its pointer. New room is not zeroed.
 * On failure the array is as it was. */
bool gf_reserve(void *items, size_t *capacity, size_t needed, size_t size);
#define GF_RESERVE(items, capacity, needed)                                                                            \
    gf_reserve(&(items), &(capacity), needed, sizeof *(items)) /* NOLINT(bugprone-sizeof-expression) */

/* Many small allocations that are freed together. Zero is an empty arena. */
typedef struct gf_arena {
    struct gf_arena_block *newest;
} gf_arena;

/* Zeroed, and aligned for any scalar type. */
void *gf_arena_alloc(gf_arena *arena, size_t count, size_t size);
void *gf_arena_copy(gf_arena *arena, const void *data, size_t count, size_t size);
char *gf_arena_string(gf_arena *arena, const char *text);
char *gf_arena_printf(gf_arena *arena, const char *format, ...) GF_PRINTF(2, 3);

/* Forgets the contents but keeps the newest block, so that steady use allocates nothing. */
void gf_arena_reset(gf_arena *arena);
void gf_arena_free(gf_arena *arena);

#endif
