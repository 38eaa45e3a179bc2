/* Paths. Results live in the arena, and are NULL only if it could not allocate. */
#ifndef GF_FILE_IO_PATH_H
#define GF_FILE_IO_PATH_H

#include "base/error.h"
#include "base/memory.h"

/* "a" and "b.png" give "a/b.png". An absolute name, or a folder of "" or ".", gives the name alone. */
char *gf_path_join(gf_arena *arena, const char *folder, const char *name);

/* "a/b/c.png" gives "a/b"; "c.png" gives "."; slashes at the end do not count. */
char *gf_path_folder(gf_arena *arena, const char *path);

/* "a/b.tar.gz" and ".png" give "a/b.tar.png"; `ending` may be "" or "-diff.png". */
char *gf_path_with_ending(gf_arena *arena, const char *path, const char *ending);

/* These point into `path`: what follows its last slash, and its extension with the dot, or "". */
const char *gf_path_name(const char *path);
const char *gf_path_extension(const char *path);

/* The length of the first `length` bytes, less any slashes at their end; "/" stays. */
size_t gf_path_without_slashes(const char *path, size_t length);

/* For absolute paths, by their text alone. What follows the folder in the path, or "."; NULL if it is not in it. */
const char *gf_path_below(const char *folder, const char *path);

/* Likewise, the way from a folder to a path, as in "../art/a.png". */
const char *gf_path_relative(gf_arena *arena, const char *from, const char *path);

/* Finds the file that a person named inside another file. `typed` is relative to `folder` (gf_path_folder of that
 * file), may have backslashes (even ones that JSON took for escapes), and may have the wrong letter case, as long as
 * only one file fits. If there is no such file, the error names it and its nearest neighbour; nest it with
 * gf_error_nest. */
gf_status gf_path_resolve(gf_arena *arena, const char *folder, const char *typed, const char **out, gf_error *error);

#endif
