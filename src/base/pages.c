#define _DEFAULT_SOURCE /* madvise */
#include "base/pages.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 * 1024 * 1024 };

void *gf_allocate_pages(size_t alignment, size_t bytes)
{
    bool is_big = bytes >= HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, is_big ? HUGE_PAGE : alignment, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (is_big)
        madvise(memory, bytes, MADV_HUGEPAGE); /* only advice, so a refusal changes nothing */
#endif
    return memory;
}
