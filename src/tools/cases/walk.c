#include "tools/cases/walk.h"

#include "file/codec/picture.h"
#include "oracle/golden/golden.h"
#include "tools/open/open.h"

#include <errno.h>
#include <unistd.h>

typedef struct walk {
    gf_file_id skipped;
    gf_folder_visitor *visit;
    void *context;
} walk;

/* A folder that is being walked. A link back to one of these would never end. */
typedef struct ancestor {
    const struct ancestor *outer;
    gf_file_id id;
} ancestor;

/* A missing scene or picture is named by whatever reads it, and an editor's lock is a link that never leads anywhere.
 */
static bool may_be_lost_folder(const gf_folder_entry *entry)
{
    return entry->is_link && entry->kind == GF_FILE_MISSING && strncmp(entry->name, ".#", 2) != 0 &&
           !gf_picture_format_of(entry->name, NULL) && !gf_is_case_file(entry->name) &&
           strcmp(entry->name, GF_SUM_NAME) != 0;
}

static gf_status list(gf_arena *arena, const char *path, gf_folder_listing *out, gf_error *error)
{
    char target[1024] = "";
    if (gf_file_kind_of(path) == GF_FILE_MISSING && readlink(path, target, sizeof target - 1) > 0) {
        return gf_fail_in(path, error, GF_ERROR_IO, "this is a link to %s, which cannot be reached", target);
    }
    /* Without this permission the names can be read, but not what they are. */
    if (gf_file_kind_of(path) == GF_FILE_FOLDER && access(path, X_OK) != 0)
        return gf_fail_errno(error, errno, path, "enter the folder");
    return gf_folder_list_all(arena, path, out, error);
}

static gf_status walk_folder(const walk *all, const char *path, const char *inside, const ancestor *outer,
                             gf_error *error)
{
    ancestor self = {outer, gf_file_id_of(path)};
    for (const ancestor *seen = outer; seen; seen = seen->outer)
        if (gf_file_ids_match(seen->id, self.id) || gf_file_ids_match(all->skipped, self.id))
            return GF_OK;
    gf_arena arena = {0};
    gf_walked_folder folder = {.path = path, .inside = inside};
    gf_error why;
    gf_status status = list(&arena, path, &folder.listing, &why);
    if (status == GF_ERROR_IO && outer) {
        folder.problem = why.cause;
        status = GF_OK;
    } else if (status != GF_OK && error) {
        *error = why;
    }
    for (size_t i = 0; status == GF_OK && i < folder.listing.count; i++) {
        const gf_folder_entry *entry = &folder.listing.entries[i];
        if (entry->kind != GF_FILE_FOLDER && !may_be_lost_folder(entry))
            continue;
        const char *deeper = gf_path_join(&arena, inside, entry->name);
        status = deeper ? walk_folder(all, entry->path, deeper, &self, error) : gf_fail_memory(error);
    }
    if (status == GF_OK)
        status = all->visit(all->context, &folder, error);
    gf_arena_free(&arena);
    return status;
}

gf_status gf_folder_walk(const char *root, const char *skipped, gf_folder_visitor *visit, void *context,
                         gf_error *error)
{
    walk all = {skipped ? gf_file_id_of(skipped) : (gf_file_id){0}, visit, context};
    return walk_folder(&all, root, ".", NULL, error);
}
