/* Pairs cases with the folders of check --from.
 *
 * The folder of recordings mirrors a folder above the case, its suite. That is found from where the case lies and what
 * was recorded, and never from the path that was typed, which would give one case several recordings. */
#include "tools/cases/cases.h"

#include "base/words.h"
#include "tools/cases/recording.h"

#include <stdlib.h>

enum { DEEPEST_INNER_SUITE = 3 };

/* A folder that the recordings may mirror. */
typedef struct suite {
    const char *path;
    size_t votes; /* the recordings that have a case in it */
    bool is_used;
    const char *inner; /* once it is used: a folder in it that has more votes, or NULL */
} suite;

typedef struct pairing {
    gf_cases *cases;
    const char *from;
    const char *const *roots;
    size_t root_count, paired_count;
    const char **recorded; /* the paths below `from` that hold a picture or a trace */
    size_t recorded_count, recorded_capacity;
    suite *suites;
    size_t suite_count, suite_capacity;
    bool out_of_memory;
} pairing;

static const char *kept(pairing *all, const char *text)
{
    all->out_of_memory |= !text;
    return text ? text : "/";
}

static const char *join(pairing *all, const char *folder, const char *name)
{
    return strcmp(name, ".") == 0 ? folder : kept(all, gf_path_join(&all->cases->arena, folder, name));
}

static const char *start_of(pairing *all, const char *text, size_t length)
{
    return kept(all, gf_arena_printf(&all->cases->arena, "%.*s", (int)length, text));
}

static const char *real_path(pairing *all, const char *path)
{
    char *real = realpath(path, NULL);
    const char *copy = kept(all, gf_arena_string(&all->cases->arena, real ? real : path));
    free(real);
    return copy;
}

/* A link keeps its name, since a case is called by it. */
static const char *absolute_path(pairing *all, const char *path)
{
    const char *whole = real_path(all, *path == '/' ? "/" : ".");
    while (*(path += strspn(path, "/"))) {
        const char *part = start_of(all, path, strcspn(path, "/"));
        path += strcspn(path, "/");
        whole = strcmp(part, "..") == 0 ? real_path(all, join(all, whole, part)) : join(all, whole, part);
    }
    return whole;
}

static gf_status list_recorded(void *context, const gf_walked_folder *folder, gf_error *error)
{
    pairing *all = context;
    if (!gf_first_recorded_file(folder, NULL) || strcmp(folder->inside, ".") == 0)
        return GF_OK;
    if (!GF_RESERVE(all->recorded, all->recorded_capacity, all->recorded_count + 1))
        return gf_fail_memory(error);
    all->recorded[all->recorded_count++] = kept(all, gf_arena_string(&all->cases->arena, folder->inside));
    return GF_OK;
}

static bool is_recorded(const pairing *all, const char *inside)
{
    return all->recorded_count && bsearch(&inside, all->recorded, all->recorded_count, sizeof inside, gf_by_name);
}

static size_t count_votes(const pairing *all, const char *folder)
{
    size_t votes = 0;
    for (size_t i = 0; i < all->recorded_count; i++)
        votes += gf_is_case(folder, all->recorded[i]);
    return votes;
}

/* Finds the folder with the most votes, if that is over *most, among this one and those up to `depth` below it. */
static void find_inner(pairing *all, const char *folder, int depth, size_t *most, const char **best)
{
    gf_folder_listing listing;
    if (*most == all->recorded_count || gf_folder_list(&all->cases->arena, folder, &listing, NULL) != GF_OK)
        return;
    bool has_folders = false;
    for (size_t i = 0; i < listing.count; i++) {
        has_folders |= listing.entries[i].kind == GF_FILE_FOLDER;
        if (listing.entries[i].kind == GF_FILE_FOLDER && depth > 0)
            find_inner(all, listing.entries[i].path, depth - 1, most, best);
    }
    size_t votes = has_folders ? count_votes(all, folder) : 0;
    if (votes > *most) {
        *most = votes;
        *best = folder;
    }
}

/* The suite that ends at this slash of a case's path. It lasts until the next call, and is NULL if memory ran out. */
static suite *suite_before(pairing *all, const char *path, const char *slash)
{
    const char *folder = start_of(all, path, slash > path ? (size_t)(slash - path) : 1);
    for (size_t i = all->suite_count; i-- > 0;)
        if (strcmp(all->suites[i].path, folder) == 0)
            return &all->suites[i];
    if (!GF_RESERVE(all->suites, all->suite_capacity, all->suite_count + 1))
        return NULL;
    suite *added = &all->suites[all->suite_count++];
    *added = (suite){.path = folder, .votes = count_votes(all, folder)};
    return added;
}

/* The slash before the longest end of the path that is a folder among the recordings; NULL if none is. */
static const char *longest_end(pairing *all, const char *path)
{
    for (const char *slash = path; slash; slash = strchr(slash + 1, '/'))
        if (slash[1] && gf_file_kind_of(join(all, all->from, slash + 1)) == GF_FILE_FOLDER)
            return slash;
    return NULL;
}

static gf_status pair_case(pairing *all, gf_case *subject, gf_error *error)
{
    const char *path = absolute_path(all, subject->path), *last = longest_end(all, path);
    const char *real = last ? NULL : real_path(all, path);
    if (real && (last = longest_end(all, real)))
        path = real;
    /* With no vote at all, the recording is looked for under the case's name. */
    size_t name_length = strlen(strcmp(subject->inside, ".") == 0 ? gf_path_name(path) : subject->inside);
    const char *chosen = last ? last : path + strlen(path) - name_length - (name_length < strlen(path));
    size_t most = 0;
    for (const char *slash = path; slash && (!last || slash <= last); slash = strchr(slash + 1, '/')) {
        const suite *tried = suite_before(all, path, slash);
        if (!tried)
            return gf_fail_memory(error);
        if (tried->votes > most) {
            most = tried->votes;
            chosen = slash;
        }
    }
    suite *mirrored = suite_before(all, path, chosen);
    if (!mirrored)
        return gf_fail_memory(error);
    if (!mirrored->is_used && most)
        find_inner(all, mirrored->path, DEEPEST_INNER_SUITE, &most, &mirrored->inner);
    mirrored->is_used = true;
    subject->recording = join(all, all->from, chosen + 1);
    if (mirrored->inner && gf_is_case(mirrored->inner, chosen + 1)) {
        subject->problem =
            kept(all, gf_arena_printf(&all->cases->arena, "%s is the recording of %s, so this case has none",
                                      subject->recording, join(all, mirrored->inner, chosen + 1)));
    }
    for (const char *slash = chosen; (slash = strchr(slash + 1, '/'));) {
        if (!is_recorded(all, slash + 1) || gf_is_case(mirrored->path, slash + 1))
            continue;
        subject->problem =
            kept(all, gf_arena_printf(&all->cases->arena, "its recording could be %s or %s; keep only the first",
                                      subject->recording, join(all, all->from, slash + 1)));
    }
    return GF_OK;
}

static int by_recording(const void *left, const void *right)
{
    const gf_case *a = left, *b = right;
    return strcmp(a->recording, b->recording);
}

static void refuse_shared_recordings(pairing *all)
{
    gf_case *items = all->cases->items;
    gf_case *last = NULL; /* of those that had no problem of their own */
    for (gf_case *item = items; item < items + all->paired_count; item++) {
        if (item->problem)
            continue;
        gf_case *const both[] = {last, item};
        for (size_t side = 0; side < 2 && last && by_recording(last, item) == 0; side++) {
            both[side]->problem = kept(
                all, gf_arena_printf(&all->cases->arena,
                                     "%s could also be the recording of %s; give each a folder with its longer path",
                                     item->recording, both[!side]->path));
        }
        last = item;
    }
}

static bool is_paired(const pairing *all, const char *recording)
{
    return bsearch(&(gf_case){.recording = recording}, all->cases->items, all->paired_count, sizeof(gf_case),
                   by_recording) != NULL;
}

/* A case answers for its recording's folder and for all in it, but for what belongs to a case nested in it. */
static bool has_owner(pairing *all, const suite *mirrored, const gf_walked_folder *folder)
{
    const char *inside = folder->inside;
    if (is_paired(all, join(all, all->from, inside)))
        return true;
    if (strcmp(inside, ".") == 0 || gf_is_case(mirrored->path, inside))
        return false;
    for (const char *slash = inside; (slash = strchr(slash + 1, '/'));)
        if (is_paired(all, join(all, all->from, start_of(all, inside, (size_t)(slash - inside)))))
            return true;
    return false;
}

/* It counts if its case would lie under a path that was given. It may well have one, which a link gave another name. */
static gf_status add_unpaired(void *context, const gf_walked_folder *folder, gf_error *error)
{
    pairing *all = context;
    for (const suite *mirrored = all->suites; mirrored < all->suites + all->suite_count; mirrored++) {
        if (!mirrored->is_used || !(folder->problem || gf_first_recorded_file(folder, mirrored->path)) ||
            has_owner(all, mirrored, folder))
            continue;
        for (size_t i = 0; i < all->root_count; i++) {
            const char *inside =
                gf_path_below(absolute_path(all, all->roots[i]), join(all, mirrored->path, folder->inside));
            if (!inside)
                continue;
            GF_TRY(gf_cases_add(all->cases, all->roots[i], inside, folder->path, error));
            gf_case *added = &all->cases->items[all->cases->count - 1];
            added->recording = kept(all, gf_arena_string(&all->cases->arena, folder->path));
            added->is_orphan = strcmp(folder->inside, ".") == 0 || !gf_is_case(mirrored->path, folder->inside);
            return GF_OK;
        }
    }
    return GF_OK;
}

static gf_status pair(pairing *all, const char *report_folder, gf_error *error)
{
    gf_cases *cases = all->cases;
    GF_TRY(gf_folder_walk(all->from, report_folder, list_recorded, all, error));
    if (all->recorded_count)
        qsort(all->recorded, all->recorded_count, sizeof *all->recorded, gf_by_name);
    for (size_t i = 0; i < cases->count; i++)
        GF_TRY(pair_case(all, &cases->items[i], error));
    qsort(cases->items, cases->count, sizeof *cases->items, by_recording);
    refuse_shared_recordings(all);
    GF_TRY(gf_folder_walk(all->from, report_folder, add_unpaired, all, error));
    return all->out_of_memory ? gf_fail_memory(error) : gf_cases_sort(cases, error);
}

gf_status gf_cases_pair(gf_cases *cases, const char *const *roots, size_t root_count, const char *from,
                        const char *report_folder, gf_error *error)
{
    pairing all = {cases, from, roots, root_count, .paired_count = cases->count};
    gf_status status = pair(&all, report_folder, error);
    gf_free(all.recorded);
    gf_free(all.suites);
    return status;
}
