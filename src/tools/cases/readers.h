/* The files that the cases around a run draw with, whether or not the run includes those cases. They are looked for
 * only once a golden is about to be replaced or deleted. */
#ifndef GF_TOOLS_CASES_READERS_H
#define GF_TOOLS_CASES_READERS_H

#include "oracle/golden/owner.h"
#include "tools/output/guard.h"

#include <pthread.h>

/* Begin with GF_READERS_INIT. Any thread may use it. */
typedef struct gf_readers {
    pthread_mutex_t lock;
    const gf_source_options *options; /* the run's; may be NULL */
    gf_buffer roots;                  /* those not yet searched, each with its NUL */
    gf_guard files, folders;          /* the second has the folders that were searched */
} gf_readers;

#define GF_READERS_INIT                                                                                                \
    {                                                                                                                  \
        .lock = PTHREAD_MUTEX_INITIALIZER                                                                              \
    }

/* Adds the cases under a path, and those of the suite that it is a part of. */
void gf_readers_add(gf_readers *readers, const char *root);

gf_other_cases gf_readers_as_others(gf_readers *readers);
void gf_readers_free(gf_readers *readers);

#endif
