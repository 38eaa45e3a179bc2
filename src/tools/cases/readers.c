#include "tools/cases/readers.h"

#include "tools/cases/cases.h"
#include "tools/open/open.h"
#include "tools/report/paths.h"

#include <limits.h>
#include <stdlib.h>

/* A suite that is not called "golden" is looked for this far above a path, so that a whole disk never is. */
enum { MOST_LEVELS_UP = 3 };

void gf_readers_add(gf_readers *readers, const char *root)
{
    pthread_mutex_lock(&readers->lock);
    gf_buffer_add(&readers->roots, root, strlen(root) + 1);
    pthread_mutex_unlock(&readers->lock);
}

/* A folder that cannot be read is left out: the run reports it, if it is one of its own. */
static void search(gf_readers *readers, const char *folder)
{
    if (gf_guard_reads(&readers->folders, folder))
        return;
    gf_guard_add_file(&readers->folders, folder);
    gf_arena arena = {0};
    gf_folder_listing listing;
    readers->files.failed |= gf_folder_list_all(&arena, folder, &listing, NULL) == GF_ERROR_MEMORY;
    for (size_t i = 0; i < listing.count; i++) {
        if (listing.entries[i].kind == GF_FILE_FOLDER)
            search(readers, listing.entries[i].path);
        else if (gf_may_be_case_file(listing.entries[i].name))
            gf_guard_add_case(&readers->files, folder, readers->options);
    }
    gf_arena_free(&arena);
}

/* Cuts a real path back to the nearest folder called "golden", or else towards the working folder. */
static void cut_to_suite(char *path)
{
    for (size_t end = strlen(path), length = strlen("/" GF_USUAL_ROOT); end >= length; end--) {
        if ((path[end] == '/' || !path[end]) && strncmp(path + end - length, "/" GF_USUAL_ROOT, length) == 0) {
            path[end] = '\0';
            return;
        }
    }
    for (int level = 0; level < MOST_LEVELS_UP && strrchr(path, '/') > path; level++) {
        char *slash = strrchr(path, '/');
        *slash = '\0';
        if (!gf_path_lies_inside(path, ".") || gf_file_is_same(path, ".")) {
            *slash = '/';
            return;
        }
    }
}

static void search_beside(gf_readers *readers, gf_arena *arena, const char *folder)
{
    const char *parent = gf_path_folder(arena, folder);
    gf_folder_listing listing = {0};
    readers->files.failed |= !parent || gf_folder_list_all(arena, parent, &listing, NULL) == GF_ERROR_MEMORY;
    for (size_t i = 0; i < listing.count; i++)
        if (listing.entries[i].kind == GF_FILE_FOLDER && gf_case_file_in(listing.entries[i].path))
            search(readers, listing.entries[i].path);
    if (parent && gf_case_file_in(parent))
        gf_guard_add_case(&readers->files, parent, readers->options);
}

static void search_around(gf_readers *readers, const char *root)
{
    gf_arena arena = {0};
    const char *folder = gf_file_kind_of(root) == GF_FILE_REGULAR ? gf_path_folder(&arena, root) : root;
    char suite[PATH_MAX];
    readers->files.failed |= !folder;
    if (folder && !gf_guard_reads(&readers->folders, folder) && realpath(folder, suite)) {
        search(readers, folder);
        cut_to_suite(suite);
        search(readers, suite);
        if (gf_case_file_in(suite))
            search_beside(readers, &arena, suite);
        search(readers, GF_USUAL_ROOT);
    }
    gf_arena_free(&arena);
}

/* When memory has run out, every file counts as read. */
static bool is_read(void *context, const char *path)
{
    gf_readers *readers = context;
    pthread_mutex_lock(&readers->lock);
    for (size_t at = 0; at < readers->roots.size; at += strlen(readers->roots.data + at) + 1)
        search_around(readers, readers->roots.data + at);
    gf_buffer_truncate(&readers->roots, 0);
    bool found = readers->roots.failed || readers->folders.failed || gf_guard_reads(&readers->files, path);
    pthread_mutex_unlock(&readers->lock);
    return found;
}

gf_other_cases gf_readers_as_others(gf_readers *readers)
{
    return (gf_other_cases){is_read, readers};
}

void gf_readers_free(gf_readers *readers)
{
    gf_buffer_free(&readers->roots);
    gf_guard_free(&readers->files);
    gf_guard_free(&readers->folders);
    pthread_mutex_destroy(&readers->lock);
}
