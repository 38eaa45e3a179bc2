/* Reading the values of a .c3b in turn. Nothing is taken on trust, and every failure has its byte. */
#ifndef GF_COCOS_IMPORT_BUNDLE_CURSOR_H
#define GF_COCOS_IMPORT_BUNDLE_CURSOR_H

#include "cocos/import/bundle/bundle.h"

typedef struct gf_cursor {
    gf_bundle *bundle;
    gf_bytes file;
    size_t at;
} gf_cursor;

/* Moves past `size` bytes. `out` may be NULL. */
gf_status gf_cursor_take(gf_cursor *in, size_t size, const uint8_t **out);

/* An unsigned number of `size` bytes. */
gf_status gf_cursor_number(gf_cursor *in, size_t size, size_t *out);

/* A list's count, refused unless the rest of the file could hold that many items of `least_size` bytes. */
gf_status gf_cursor_count(gf_cursor *in, size_t least_size, const char *what, size_t *out);

/* In the scratch arena. */
gf_status gf_cursor_string(gf_cursor *in, const char **out);

/* All finite. */
gf_status gf_cursor_floats(gf_cursor *in, size_t count, float *out);

/* A mesh's list of floats, once its attributes are known; a part's list of indices. */
gf_status gf_cursor_vertices(gf_cursor *in, gf_bundle_vertices *vertices);
gf_status gf_cursor_indices(gf_cursor *in, gf_bundle_mesh_part *part);

/* A part's list of bones, each a name and an inverse bind matrix. */
gf_status gf_cursor_joints(gf_cursor *in, gf_bundle_part *part);

/* The sections of version 0.1, which has one of each thing and no nodes. The mesh comes first, and makes the part. */
gf_status gf_c3b_old_mesh(gf_cursor *in);
gf_status gf_c3b_old_material(gf_cursor *in);
gf_status gf_c3b_old_skin(gf_cursor *in);

#endif
