/* Files and folders. Every error names its file. */
#ifndef GF_FILE_IO_FILE_H
#define GF_FILE_IO_FILE_H

#include "base/buffer.h"
#include "base/memory.h"
#include "file/io/path.h"

typedef enum gf_file_kind {
    GF_FILE_MISSING,
    GF_FILE_REGULAR,
    GF_FILE_FOLDER,
    GF_FILE_OTHER /* a pipe, a device or a socket */
} gf_file_kind;

/* Follows links. */
gf_file_kind gf_file_kind_of(const char *path);

/* What stays the same however a file or a folder is spelt. All zero if it is missing. */
typedef struct gf_file_id {
    uint64_t device, number;
} gf_file_id;

gf_file_id gf_file_id_of(const char *path);

/* False if either is missing. */
static inline bool gf_file_ids_match(gf_file_id a, gf_file_id b)
{
    return a.number != 0 && a.number == b.number && a.device == b.device;
}

/* Whether both exist and are one file or folder, however they are spelt. */
bool gf_file_is_same(const char *a, const char *b);

/* Folds into `stamp` what changes when the file is written or replaced. `path` may be NULL. */
uint64_t gf_file_stamp(uint64_t stamp, const char *path);

/* Whether it is a regular file whose first 511 bytes fit the glob. */
bool gf_file_begins_as(const char *path, const char *glob);

/* Reads a whole file, or a pipe to its end, into *out, which is overwritten; a NUL follows the data. The caller frees
 * it with gf_buffer_free; on failure it is empty. Folders, devices and files of over `limit` bytes are refused. */
gf_status gf_file_read(const char *path, size_t limit, gf_buffer *out, gf_error *error);

/* The same, but a large file is mapped, not copied, and no NUL follows. If another process cuts the file short
 * meanwhile, reading it raises SIGBUS: so this is for commands, and not for calls that a host program makes. */
typedef struct gf_file_view {
    const uint8_t *data;
    size_t size;
    gf_buffer copy; /* empty if the file is mapped */
} gf_file_view;

gf_status gf_file_view_open(const char *path, size_t limit, gf_file_view *out, gf_error *error);
void gf_file_view_close(gf_file_view *view);

/* Replaces a file in one step: whatever happens, it is the old one or the new one. Its folder must exist. */
gf_status gf_file_write(const char *path, const void *data, size_t size, gf_error *error);

/* The same, piece by piece. The bytes go to a hidden ".NAME.*.tmp" beside the file, which commit renames; where the
 * system allows, it has no name until then. A link is written through and permissions are kept. A pipe or a device,
 * such as /dev/stdout, is written directly. */
typedef struct gf_file_writer gf_file_writer;

gf_status gf_file_begin(const char *path, gf_file_writer **out, gf_error *error);

/* Not buffered: add whole lines or more. */
gf_status gf_file_add(gf_file_writer *writer, const void *data, size_t size, gf_error *error);

/* Each frees the writer. After a failed add, commit fails too. Abandon accepts NULL. */
gf_status gf_file_commit(gf_file_writer *writer, gf_error *error);
void gf_file_abandon(gf_file_writer *writer);

/* Deletes the hidden files of writers that were killed. Those of live ones, in any process, stay. */
void gf_folder_remove_leftovers(const char *folder);

/* The library handles no signals, so these two do nothing; a program that does may define its own. The first brackets
 * each short time in which a hidden file exists. The second names one that exists for long, and then NULL. */
void gf_file_defer_stop(bool defer);
void gf_file_remove_on_stop(const char *path);

/* Whether the path is /dev/stdout or the like. Replacing the file behind it would cut that off from its descriptor. */
bool gf_file_is_descriptor(const char *path);

/* A file that is already missing is no failure. */
gf_status gf_file_remove(const char *path, gf_error *error);

/* Makes a folder and those above it, as far as they are missing; or those that the file at `path` needs. */
gf_status gf_folder_make(const char *path, gf_error *error);
gf_status gf_folder_make_for(const char *path, gf_error *error);

typedef struct gf_folder_entry {
    const char *name;
    const char *path; /* the folder joined to the name */
    gf_file_kind kind;
    bool is_link;
} gf_folder_entry;

typedef struct gf_folder_listing {
    gf_folder_entry *entries;
    size_t count;
} gf_folder_listing;

/* Lists a folder into the arena, sorted by the bytes of the names. Names that begin with a dot are left out. */
gf_status gf_folder_list(gf_arena *arena, const char *path, gf_folder_listing *out, gf_error *error);

/* The same, with those names too, but for "." and "..". */
gf_status gf_folder_list_all(gf_arena *arena, const char *path, gf_folder_listing *out, gf_error *error);

#endif
