#include "tools/cases/cases.h"

#include "base/words.h"
#include "oracle/golden/golden.h"
#include "tools/cases/walk.h"
#include "tools/open/open.h"
#include "tools/output/guard.h"
#include "tools/report/paths.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* A case that has lost its own file is still one while it has a frames.sum. */
static bool is_case_file(const char *name)
{
    return gf_is_case_file(name) || strcmp(name, GF_SUM_NAME) == 0;
}

bool gf_is_case(const char *folder, const char *inside)
{
    char path[PATH_MAX];
    struct stat facts;
    if (snprintf(path, sizeof path, "%s/%s/" GF_SUM_NAME, folder, inside) >= PATH_MAX)
        return false;
    if (lstat(path, &facts) == 0)
        return true;
    *strrchr(path, '/') = '\0';
    return gf_case_file_in(path) != NULL;
}

void gf_case_print_path(gf_buffer *out, const gf_case *subject)
{
    gf_buffer_printf(out, "%s%s", subject->path[0] == '-' ? "./" : "", subject->path);
    const char *file = subject->has_nested_cases ? gf_case_file_in(subject->path) : NULL;
    if (subject->has_nested_cases)
        gf_buffer_printf(out, "/%s", file ? file : GF_SUM_NAME);
}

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

gf_status gf_cases_add(gf_cases *cases, const char *root, const char *inside, const char *shown_name, gf_error *error)
{
    bool is_root = strcmp(inside, ".") == 0;
    gf_case found = {.root = root, .inside = gf_arena_string(&cases->arena, inside)};
    found.path = is_root ? root : gf_path_join(&cases->arena, root, inside);
    bool is_named = give_name(cases, &found, is_root ? real_name(&cases->arena, root) : found.inside);
    if (shown_name)
        found.name = gf_arena_string(&cases->arena, shown_name);
    if (shown_name && found.name)
        found.name = gf_readable_path(&cases->arena, found.name);
    if (!found.inside || !found.path || !is_named || !found.name ||
        !GF_RESERVE(cases->items, cases->capacity, cases->count + 1))
        return gf_fail_memory(error);
    cases->items[cases->count++] = found;
    return GF_OK;
}

typedef struct search {
    gf_cases *cases;
    const char *root;
    size_t first; /* of this root's cases */
    bool wants_root_alone;
} search;

/* As in Scene.json, or the scene.json.txt that an editor saves. */
static const char *misspelt_case_file(const char *name)
{
    if (strchr(name, '~') || gf_ends_with_word(name, ".orig"))
        return NULL;
    for (size_t i = 0; gf_case_file_at(i); i++)
        if (gf_starts_with_word(name, gf_case_file_at(i)))
            return gf_case_file_at(i);
    return gf_starts_with_word(name, GF_SUM_NAME) ? GF_SUM_NAME : NULL;
}

/* A folder is visited after those inside it, so the case that was found last tells. */
static bool holds_cases(const search *s, const char *inside)
{
    if (s->cases->count == s->first)
        return false;
    const char *last = s->cases->items[s->cases->count - 1].inside;
    return strcmp(inside, ".") == 0 || (strncmp(last, inside, strlen(inside)) == 0 && last[strlen(inside)] == '/');
}

static gf_status take_folder(void *context, const gf_walked_folder *folder, gf_error *error)
{
    const search *s = context;
    char misspelling[400] = "";
    bool is_case = false;
    for (size_t i = 0; i < folder->listing.count; i++) {
        const char *name = folder->listing.entries[i].name, *meant = misspelt_case_file(name);
        is_case |= is_case_file(name);
        if (meant && !is_case_file(name))
            snprintf(misspelling, sizeof misspelling, "%s must be called %s", name, meant);
    }
    const char *problem = folder->problem ? folder->problem : !is_case && *misspelling ? misspelling : NULL;
    if (!is_case && !problem)
        return GF_OK;
    bool has_nested_cases = holds_cases(s, folder->inside);
    if (s->wants_root_alone && strcmp(folder->inside, ".") == 0)
        s->cases->count = s->first;
    GF_TRY(gf_cases_add(s->cases, s->root, folder->inside, NULL, error));
    gf_case *found = &s->cases->items[s->cases->count - 1];
    found->has_nested_cases = has_nested_cases;
    found->is_unreadable = folder->problem != NULL;
    found->problem = problem ? gf_arena_string(&s->cases->arena, problem) : NULL;
    return !problem || found->problem ? GF_OK : gf_fail_memory(error);
}

static gf_status search_root(gf_cases *cases, const char *typed, gf_error *error)
{
    bool is_file = gf_file_kind_of(typed) == GF_FILE_REGULAR;
    if (is_file && !is_case_file(gf_path_name(typed)))
        return gf_fail_in(typed, error, GF_ERROR_ARGUMENT,
                          "this is not a case, which is a folder with a " GF_CASE_FILES);
    char *root = is_file ? gf_path_folder(&cases->arena, typed) : gf_arena_string(&cases->arena, typed);
    if (!root)
        return gf_fail_memory(error);
    root[gf_path_without_slashes(root, strlen(root))] = '\0';
    search s = {cases, root, cases->count, is_file};
    GF_TRY(gf_folder_walk(root, NULL, take_folder, &s, error));
    return cases->count > s.first ? GF_OK
                                  : gf_fail_in(typed, error, GF_ERROR_ARGUMENT,
                                               "no case was found; a case is a folder with a " GF_CASE_FILES);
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
    gf_guard seen = {0};
    for (gf_case *found = cases->items; found < cases->items + cases->count; found++) {
        struct stat facts;
        if ((stat(found->path, &facts) == 0 || lstat(found->path, &facts) == 0) &&
            !gf_guard_add_id(&seen, (gf_file_id){facts.st_dev, facts.st_ino}))
            found->name = NULL;
    }
    gf_cases_drop_nameless(cases);
    gf_status status = seen.failed ? gf_fail_memory(error) : GF_OK;
    gf_guard_free(&seen);
    return status;
}

/* If two roots hold cases of one name, all go by their paths. */
gf_status gf_cases_sort(gf_cases *cases, gf_error *error)
{
    qsort(cases->items, cases->count, sizeof *cases->items, gf_by_name);
    bool clash = false;
    for (size_t i = 1; i < cases->count; i++)
        clash |= gf_by_name(&cases->items[i - 1], &cases->items[i]) == 0;
    for (size_t i = 0; clash && i < cases->count; i++)
        if (!give_name(cases, &cases->items[i], cases->items[i].path))
            return gf_fail_memory(error);
    qsort(cases->items, cases->count, sizeof *cases->items, gf_by_name);
    return GF_OK;
}

static bool fits(const gf_case *found, const char *filter)
{
    return strcmp(filter, found->name) == 0 || fnmatch(filter, found->name_on_disk, 0) == 0 ||
           fnmatch(filter, found->path, 0) == 0 || fnmatch(filter, gf_path_name(found->name_on_disk), 0) == 0;
}

gf_status gf_cases_filter(gf_cases *cases, const char *const *filters, size_t filter_count, gf_error *error)
{
    for (size_t filter = 0; filter < filter_count; filter++) {
        size_t i = 0;
        while (i < cases->count && !fits(&cases->items[i], filters[filter]))
            i++;
        if (i == cases->count)
            return gf_fail(error, GF_ERROR_ARGUMENT,
                           "no case fits --filter \"%s\"; there are %zu, with names like \"%s\"", filters[filter],
                           cases->count, cases->items[0].name);
    }
    for (size_t i = 0; i < cases->count; i++) {
        bool wanted = filter_count == 0 || cases->items[i].is_unreadable;
        for (size_t filter = 0; filter < filter_count; filter++)
            wanted |= fits(&cases->items[i], filters[filter]);
        if (!wanted)
            cases->items[i].name = NULL;
    }
    gf_cases_drop_nameless(cases);
    return GF_OK;
}

gf_status gf_cases_find(const char *const *roots, size_t root_count, gf_cases *out, gf_error *error)
{
    *out = (gf_cases){0};
    for (size_t i = 0; i < root_count; i++)
        GF_TRY(search_root(out, roots[i], error));
    GF_TRY(drop_repeats(out, error));
    return gf_cases_sort(out, error);
}
