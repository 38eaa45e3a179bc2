/* Pairing the pictures of two folders by their paths inside them. */
#ifndef GF_TOOLS_PICTURE_PAIRS_H
#define GF_TOOLS_PICTURE_PAIRS_H

#include "base/error.h"
#include "base/memory.h"

typedef struct gf_picture_pair {
    const char *name;     /* "menu/0003.png" */
    const char *paths[2]; /* NULL where that folder has no such picture */
} gf_picture_pair;

/* Sorted by name, in the arena. Nothing under `skipped`, which may be NULL, is listed. */
gf_status gf_pair_pictures(gf_arena *arena, const char *const folders[2], const char *skipped, gf_picture_pair **out,
                           size_t *count, gf_error *error);

#endif
