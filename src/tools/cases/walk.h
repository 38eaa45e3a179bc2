/* Walking a tree of cases or of recordings, so that no folder is passed over in silence. */
#ifndef GF_TOOLS_CASES_WALK_H
#define GF_TOOLS_CASES_WALK_H

#include "file/io/file.h"

/* All of it lasts only for the visit. */
typedef struct gf_walked_folder {
    const char *path;
    const char *inside;        /* its path below the root, or "." */
    gf_folder_listing listing; /* hidden names too */
    const char *problem;       /* why it could not be read, which leaves the listing empty; or NULL */
} gf_walked_folder;

typedef gf_status gf_folder_visitor(void *context, const gf_walked_folder *folder, gf_error *error);

/* Visits each folder after those inside it, and follows links. A link that leads nowhere may have been to a folder, and
 * is visited as one with a problem. A problem with the root is an error. `skipped` is a folder to leave out, or NULL.
 */
gf_status gf_folder_walk(const char *root, const char *skipped, gf_folder_visitor *visit, void *context,
                         gf_error *error);

#endif
