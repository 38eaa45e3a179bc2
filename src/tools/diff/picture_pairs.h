/* Pairing the pictures of two folders by their paths inside them. */
#ifndef GF_TOOLS_DIFF_PICTURE_PAIRS_H
#define GF_TOOLS_DIFF_PICTURE_PAIRS_H

#include "base/error.h"
#include "base/memory.h"

typedef struct gf_picture_pair {
    const char *name;      /* "menu/0003.png" */
    const char *paths[2];  /* NULL where that folder has no such picture */
    const gf_error *error; /* if it cannot be read: a folder that cannot be listed, say, or a link to nothing */
} gf_picture_pair;

/* Sorted by name, in the arena. The differences that an earlier run left in `output`, which may be NULL, are left out,
 * and so are the folders of version control. */
gf_status gf_pair_pictures(gf_arena *arena, const char *const folders[2], const char *output, gf_picture_pair **out,
                           size_t *count, gf_error *error);

/* Whether a folder of this name is .git or the like. */
bool gf_is_version_control(const char *name);

/* NULL if there is none of that name. */
const gf_picture_pair *gf_find_pair(const gf_picture_pair *pairs, size_t count, const char *name);

#endif
