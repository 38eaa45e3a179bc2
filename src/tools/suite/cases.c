#include "tools/suite/cases.h"

#include "format/file.h"
#include "oracle/golden.h"
#include "tools/report/paths.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A folder that is being searched. A link back to one of these would never end. */
typedef struct visit {
    const struct visit *outer;
    dev_t device;
    ino_t inode;
} visit;

void gf_cases_free(gf_cases *cases)
{
    gf_free(cases->items);
    gf_arena_free(&cases->arena);
    *cases = (gf_cases){0};
}

static const char *real_name(gf_arena *arena, const char *path)
{
    const char *name = gf_path_name(path);
    if (*name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
        return name;
    char *real = realpath(path, NULL);
    name = gf_arena_string(arena, real && real[1] ? gf_path_name(real) : path);
    free(real);
    return name;
}

static bool give_name(gf_cases *cases, gf_case *found, const char *name)
{
    found->name_on_disk = name;
    found->name = name ? gf_readable_path(&cases->arena, name) : NULL;
    return found->name != NULL;
}

static gf_status add_case(gf_cases *cases, const char *root, const char *inside, gf_error *error)
{
    bool is_root = strcmp(inside, ".") == 0;
    gf_case found = {.root = root, .inside = gf_arena_string(&cases->arena, inside)};
    found.path = is_root ? root : gf_path_join(&cases->arena, root, inside);
    bool is_named = give_name(cases, &found, is_root ? real_name(&cases->arena, root) : found.inside);
    if (!found.inside || !found.path || !is_named || !GF_RESERVE(cases->items, cases->capacity, cases->count + 1))
        return gf_fail_memory(error);
    cases->items[cases->count++] = found;
    return GF_OK;
}

static gf_status search(gf_cases *cases, const char *root, const char *inside, const char *path, const visit *outer,
                        gf_error *error)
{
    struct stat facts = {0};
    stat(path, &facts);
    for (const visit *seen = outer; seen; seen = seen->outer)
        if (seen->device == facts.st_dev && seen->inode == facts.st_ino)
            return GF_OK;
    gf_arena arena = {0};
    gf_folder_listing listing;
    gf_status status = gf_folder_list(&arena, path, &listing, error);
    bool is_case = false;
    for (size_t i = 0; status == GF_OK && i < listing.count; i++) {
        const gf_folder_entry *entry = &listing.entries[i];
        is_case |= strcmp(entry->name, GF_SCENE_NAME) == 0 || strcmp(entry->name, GF_SUM_NAME) == 0;
        if (entry->kind != GF_FILE_FOLDER)
            continue;
        const char *deeper = outer ? gf_path_join(&arena, inside, entry->name) : entry->name;
        status = deeper ? search(cases, root, deeper, entry->path, &(visit){outer, facts.st_dev, facts.st_ino}, error)
                        : gf_fail_memory(error);
    }
    gf_arena_free(&arena);
    if (status == GF_ERROR_IO && outer) {
        is_case = true; /* a folder that cannot be read is one broken case, and does not stop the others */
        status = GF_OK;
    }
    return status == GF_OK && is_case ? add_case(cases, root, inside, error) : status;
}

static gf_status search_root(gf_cases *cases, const char *typed, gf_error *error)
{
    const char *name = gf_path_name(typed);
    bool is_file = gf_file_kind_of(typed) == GF_FILE_REGULAR;
    if (is_file && strcmp(name, GF_SCENE_NAME) != 0 && strcmp(name, GF_SUM_NAME) != 0) {
        gf_error_set(error, GF_ERROR_ARGUMENT, "this is not a case, which is a folder with a " GF_SCENE_NAME);
        gf_error_file(error, typed);
        return GF_ERROR_ARGUMENT;
    }
    char *root = is_file ? gf_path_folder(&cases->arena, typed) : gf_arena_string(&cases->arena, typed);
    if (!root)
        return gf_fail_memory(error);
    for (size_t length = strlen(root); length > 1 && root[length - 1] == '/';)
        root[--length] = '\0';
    return search(cases, root, ".", root, NULL, error);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const gf_case *)a)->name, ((const gf_case *)b)->name);
}

typedef struct identity {
    dev_t device;
    ino_t inode;
    size_t index;
} identity;

static int by_identity(const void *left, const void *right)
{
    const identity *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

void gf_cases_drop_nameless(gf_cases *cases)
{
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (cases->items[i].name)
            cases->items[kept++] = cases->items[i];
    cases->count = kept;
}

/* Roots may overlap, and links may lead to one case twice. */
static gf_status drop_repeats(gf_cases *cases, gf_error *error)
{
    identity *folders = gf_alloc(cases->count, sizeof *folders);
    if (!folders)
        return gf_fail_memory(error);
    for (size_t i = 0; i < cases->count; i++) {
        struct stat facts = {.st_ino = i};
        stat(cases->items[i].path, &facts);
        folders[i] = (identity){facts.st_dev, facts.st_ino, i};
    }
    qsort(folders, cases->count, sizeof *folders, by_identity);
    for (size_t i = 1; i < cases->count; i++)
        if (folders[i].device == folders[i - 1].device && folders[i].inode == folders[i - 1].inode)
            cases->items[folders[i].index].name = NULL;
    gf_free(folders);
    gf_cases_drop_nameless(cases);
    return GF_OK;
}

/* If two roots hold cases of one name, all go by their paths. */
static gf_status sort_and_tell_apart(gf_cases *cases, gf_error *error)
{
    qsort(cases->items, cases->count, sizeof *cases->items, by_name);
    bool clash = false;
    for (size_t i = 1; i < cases->count; i++)
        clash |= by_name(&cases->items[i - 1], &cases->items[i]) == 0;
    for (size_t i = 0; clash && i < cases->count; i++)
        if (!give_name(cases, &cases->items[i], cases->items[i].path))
            return gf_fail_memory(error);
    qsort(cases->items, cases->count, sizeof *cases->items, by_name);
    return GF_OK;
}

static bool fits(const gf_case *found, const char *filter)
{
    return strcmp(filter, found->name) == 0 || fnmatch(filter, found->name_on_disk, 0) == 0 ||
           fnmatch(filter, found->path, 0) == 0 || fnmatch(filter, gf_path_name(found->name_on_disk), 0) == 0;
}

static gf_status apply_filters(gf_cases *cases, const char *const *filters, size_t filter_count, gf_error *error)
{
    size_t total = cases->count;
    const char *example = cases->items[0].name;
    for (size_t i = 0; i < cases->count; i++) {
        bool wanted = filter_count == 0;
        for (size_t filter = 0; filter < filter_count; filter++)
            wanted |= fits(&cases->items[i], filters[filter]);
        if (!wanted)
            cases->items[i].name = NULL;
    }
    gf_cases_drop_nameless(cases);
    if (cases->count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "no case fits --filter \"%s\"; there are %zu, with names like \"%s\"",
                       filters[0], total, example);
    return GF_OK;
}

gf_status gf_cases_find(const char *const *roots, size_t root_count, const char *const *filters, size_t filter_count,
                        gf_cases *out, gf_error *error)
{
    *out = (gf_cases){0};
    for (size_t i = 0; i < root_count; i++)
        GF_TRY(search_root(out, roots[i], error));
    if (out->count == 0) {
        gf_error_set(error, GF_ERROR_ARGUMENT, "no case was found; a case is a folder with a " GF_SCENE_NAME);
        gf_error_file(error, roots[0]);
        return GF_ERROR_ARGUMENT;
    }
    GF_TRY(drop_repeats(out, error));
    GF_TRY(sort_and_tell_apart(out, error));
    return apply_filters(out, filters, filter_count, error);
}
