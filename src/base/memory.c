#define _DEFAULT_SOURCE /* madvise */
#include "base/memory.h"

#include "base/minmax.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 * 1024 * 1024, FIRST_BLOCK_BYTES = 1024, LARGEST_BLOCK_BYTES = 1024 * 1024 };

struct gf_arena_block {
    struct gf_arena_block *older;
    size_t used, capacity;
    max_align_t data[];
};

/* Leaves headroom, so that callers can round the result up without another check. */
static bool total_bytes(size_t count, size_t size, size_t *bytes)
{
    return !__builtin_mul_overflow(count, size, bytes) && *bytes < SIZE_MAX / 4;
}

void *gf_alloc(size_t count, size_t size)
{
    size_t bytes;
    return total_bytes(count, size, &bytes) ? calloc(bytes ? bytes : 1, 1) : NULL;
}

/* Big buffers are quicker in huge pages: a picture's rows would each lie in a small page of their own, and looking
 * those up takes about a twelfth of the time of a 1080p frame. */
static void *allocate_aligned(size_t bytes)
{
    bool is_big = bytes >= HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, is_big ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (is_big)
        madvise(memory, bytes, MADV_HUGEPAGE); /* only advice, so a refusal changes nothing */
#endif
    return memory;
}

void *gf_alloc_aligned(size_t count, size_t size)
{
    size_t bytes;
    return total_bytes(count, size, &bytes) ? allocate_aligned(bytes ? bytes : 1) : NULL;
}

char *gf_copy_string(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = gf_alloc(size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void gf_free(void *memory)
{
    free(memory);
}

bool gf_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    size_t count = gf_max_size(*capacity * 2, needed), bytes;
    if (!total_bytes(count, size, &bytes))
        return false;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, bytes);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = count;
    return true;
}

static void *take(gf_arena *arena, size_t bytes)
{
    const size_t alignment = _Alignof(max_align_t);
    bytes = gf_div_ceil(bytes, alignment) * alignment;
    struct gf_arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < bytes) {
        /* Not doubled: a scene has an arena for each running action, and their spare room adds up. */
        size_t capacity = block ? block->capacity + block->capacity / 4 : FIRST_BLOCK_BYTES;
        capacity = gf_max_size(gf_min_size(capacity, LARGEST_BLOCK_BYTES), bytes);
        block = malloc(sizeof *block + capacity);
        if (!block)
            return NULL;
        *block = (struct gf_arena_block){.older = arena->newest, .capacity = capacity};
        arena->newest = block;
    }
    void *memory = (char *)block->data + block->used;
    block->used += bytes;
    return memory;
}

void *gf_arena_alloc(gf_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    void *memory = total_bytes(count, size, &bytes) ? take(arena, bytes) : NULL;
    return memory ? memset(memory, 0, bytes) : NULL;
}

void *gf_arena_copy(gf_arena *arena, const void *data, size_t count, size_t size)
{
    size_t bytes;
    void *memory = total_bytes(count, size, &bytes) ? take(arena, bytes) : NULL;
    return memory && bytes ? memcpy(memory, data, bytes) : memory;
}

char *gf_arena_string(gf_arena *arena, const char *text)
{
    return gf_arena_copy(arena, text, strlen(text) + 1, 1);
}

char *gf_arena_printf(gf_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : gf_arena_alloc(arena, (size_t)length + 1, 1);
    if (!text)
        return NULL;
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static void free_blocks(struct gf_arena_block *block)
{
    while (block) {
        struct gf_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void gf_arena_reset(gf_arena *arena)
{
    if (!arena->newest)
        return;
    free_blocks(arena->newest->older);
    arena->newest->older = NULL;
    arena->newest->used = 0;
}

void gf_arena_free(gf_arena *arena)
{
    free_blocks(arena->newest);
    arena->newest = NULL;
}
