/* Big buffers are quicker in huge pages: a picture's rows each lie in a small page of their own, and looking those up
 * takes about a twelfth of the time of a 1080p frame. */
#ifndef GF_BASE_PAGES_H
#define GF_BASE_PAGES_H

#include <stddef.h>

/* As posix_memalign, but NULL on failure. A block of several megabytes is offered to the system for huge pages. */
void *gf_allocate_pages(size_t alignment, size_t bytes);

#endif
