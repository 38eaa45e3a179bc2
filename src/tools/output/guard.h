/* The one place that decides whether a command may write or delete a file. goldframe replaces or deletes only what it
 * wrote, or what the user named; and never a file that the run reads, or one that belongs to a case. */
#ifndef GF_TOOLS_OUTPUT_GUARD_H
#define GF_TOOLS_OUTPUT_GUARD_H

#include "file/codec/png/mark.h"
#include "file/io/file.h"
#include "oracle/source.h"

/* The files that a run reads, however they are spelt or linked. Zero is empty. Once it is filled, any thread may ask.
 */
typedef struct gf_guard {
    gf_file_id *inputs; /* a hash table */
    size_t count, capacity;
    bool failed; /* memory ran out, so every check fails */
} gf_guard;

/* A path that is NULL or missing adds nothing. */
void gf_guard_add_file(gf_guard *guard, const char *path);

/* False if it was there already. */
bool gf_guard_add_id(gf_guard *guard, gf_file_id id);

/* The source's own file, and all that it reads. */
void gf_guard_add_source(gf_guard *guard, const gf_source *source);

/* The same for the case in a folder, if there is one, even if it is broken. `options` may be NULL. */
void gf_guard_add_case(gf_guard *guard, const char *folder, const gf_source_options *options);

bool gf_guard_reads(const gf_guard *guard, const char *path);
void gf_guard_free(gf_guard *guard);

/* Call gf_guard_named, _picture or _text before writing a file. Each makes the file's folder.
 *
 * For a file that the user named, as with -o FILE. It may be replaced, unless the run reads it, or it is a case's
 * scene, golden or picture, or art that is named like a frame. */
gf_status gf_guard_named(const gf_guard *guard, const char *path, gf_error *error);

/* For a picture whose name goldframe chose, in a folder that the user named. One that is there must also have this
 * mark, and so the new one is saved with gf_image_save_marked. */
gf_status gf_guard_picture(const gf_guard *guard, const char *path, gf_mark mark, gf_error *error);

/* A picture with no mark is in the way of one whose name goldframe chose. But if it has the very pixels that would be
 * written, it is left as it is, and the work goes on. The first says whether that is worth finding out. */
bool gf_guard_may_keep(const gf_guard *guard, const char *path);
bool gf_guard_keeps(const gf_guard *guard, const char *path, const gf_image *image, const gf_save_options *options);

/* For a file of text that the user named. One that is there must also begin as the glob `start` does. */
gf_status gf_guard_text(const gf_guard *guard, const char *path, const char *start, const char *kind, gf_error *error);

/* Deletes an earlier run's picture, if it has this mark, is no link, and is not read. Anything else is left. */
gf_status gf_guard_remove(const gf_guard *guard, const char *path, gf_mark mark, gf_error *error);

#endif
