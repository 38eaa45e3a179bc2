#include "tools/diff/diff.h"

#include "base/pool.h"
#include "file/codec/picture.h"
#include "tools/output/guard.h"
#include "tools/output/terminal.h"

#include <errno.h>

typedef struct run {
    gf_diff *diff;
    const char **outputs; /* for each pair, where its difference would go; NULL with no -o */
    bool into_folder;
    gf_guard guard;
    gf_progress progress;
    pthread_mutex_t lock; /* of the arena */
} run;

static gf_status find_pairs(gf_diff *d, gf_error *error)
{
    bool is_folder[2];
    for (int i = 0; i < 2; i++) {
        gf_file_kind kind = gf_file_kind_of(d->inputs[i]);
        if (kind == GF_FILE_MISSING)
            return gf_fail_errno(error, errno, d->inputs[i], "read");
        if (d->output && gf_file_is_same(d->output, d->inputs[i]))
            return gf_fail(error, GF_ERROR_ARGUMENT, "-o %s would overwrite what is being compared", d->output);
        is_folder[i] = kind == GF_FILE_FOLDER;
    }
    if (is_folder[0] != is_folder[1])
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is a folder, but %s is not", d->inputs[is_folder[1]],
                       d->inputs[is_folder[0]]);
    d->of_folders = is_folder[0];
    if (d->of_folders) {
        GF_TRY(gf_pair_pictures(&d->arena, d->inputs, d->output, &d->pairs, &d->count, error));
        if (d->count == 0)
            return gf_fail(error, GF_ERROR_ARGUMENT, "neither %s nor %s has a picture", d->inputs[0], d->inputs[1]);
    } else {
        gf_picture_pair only = {.name = gf_path_name(d->inputs[1]), .paths = {d->inputs[0], d->inputs[1]}};
        d->pairs = gf_arena_copy(&d->arena, &only, 1, sizeof only);
        d->count = 1;
    }
    d->results = gf_arena_alloc(&d->arena, d->count, sizeof *d->results);
    return d->pairs && d->results ? GF_OK : gf_fail_memory(error);
}

/* In a folder, every difference is a PNG: that of "a.jpg" is "a.jpg.png", unless that is another pair's. */
static const char *output_in_folder(gf_diff *d, const gf_picture_pair *pair)
{
    gf_picture_format format;
    gf_buffer name = {0};
    gf_buffer_add_text(&name, pair->name);
    if (!gf_picture_format_of(pair->name, &format) || format != GF_PICTURE_PNG) {
        do
            gf_buffer_add_text(&name, ".png");
        while (!name.failed && gf_find_pair(d->pairs, d->count, name.data));
    }
    const char *path = name.failed ? NULL : gf_path_join(&d->arena, d->output, name.data);
    gf_buffer_free(&name);
    return path;
}

static gf_status name_outputs(run *r, gf_error *error)
{
    gf_diff *d = r->diff;
    r->into_folder = d->of_folders || gf_file_kind_of(d->output) == GF_FILE_FOLDER;
    r->outputs = gf_arena_alloc(&d->arena, d->count, sizeof *r->outputs);
    for (size_t i = 0; i < d->count; i++) {
        const char *path = r->into_folder ? output_in_folder(d, &d->pairs[i]) : d->output;
        if (!r->outputs || !path)
            return gf_fail_memory(error);
        r->outputs[i] = path;
        gf_guard_add_file(&r->guard, d->pairs[i].paths[0]);
        gf_guard_add_file(&r->guard, d->pairs[i].paths[1]);
    }
    return GF_OK;
}

static gf_status clear_folder(run *r, const char *folder, gf_error *error)
{
    gf_folder_listing listing;
    if (gf_file_kind_of(folder) != GF_FILE_FOLDER)
        return GF_OK;
    gf_folder_remove_leftovers(folder);
    GF_TRY(gf_folder_list_all(&r->diff->arena, folder, &listing, error));
    for (size_t i = 0; i < listing.count; i++)
        GF_TRY(gf_guard_remove(&r->guard, listing.entries[i].path, GF_MARK_DIFFERENCE, error));
    return GF_OK;
}

/* Clears only the folders that this run could write in: any other may hold the output of another comparison. */
static gf_status remove_old_differences(run *r, gf_error *error)
{
    gf_diff *d = r->diff;
    if (!d->of_folders)
        return gf_guard_remove(&r->guard, r->outputs[0], GF_MARK_DIFFERENCE, error);
    gf_guard cleared = {0};
    gf_status status = GF_OK;
    for (size_t i = 0; i <= d->count && status == GF_OK; i++) {
        const char *folder = i < d->count ? gf_path_folder(&d->arena, r->outputs[i]) : d->output;
        if (!folder || cleared.failed)
            status = gf_fail_memory(error);
        else if (!gf_guard_reads(&cleared, folder))
            status = clear_folder(r, folder, error);
        gf_guard_add_file(&cleared, folder);
    }
    gf_guard_free(&cleared);
    return status;
}

static gf_status save_difference(const run *r, const gf_image *picture, const char *path, gf_error *error)
{
    if (r->into_folder && gf_guard_keeps(&r->guard, path, picture, NULL))
        return GF_OK;
    GF_TRY(r->into_folder ? gf_guard_picture(&r->guard, path, GF_MARK_DIFFERENCE, error)
                          : gf_guard_named(&r->guard, path, error));
    return gf_image_save_marked(picture, path, NULL, GF_MARK_DIFFERENCE, error);
}

static gf_status compare_pair(const run *r, size_t index, gf_error *error)
{
    const gf_diff *d = r->diff;
    const char *const *paths = d->pairs[index].paths;
    gf_diff_result *result = &d->results[index];
    /* Most pairs of a folder match, and that is found far sooner with no picture to draw. */
    if (d->of_folders || !d->output) {
        GF_TRY(gf_compare_files(paths[0], paths[1], d->limits, &result->comparison, NULL, error));
        result->compared = true;
        if (result->comparison.matches || !d->output)
            return GF_OK;
    }
    gf_image *picture;
    result->compared = false;
    GF_TRY(gf_compare_files(paths[0], paths[1], d->limits, &result->comparison, &picture, error));
    result->compared = true;
    gf_status status = save_difference(r, picture, r->outputs[index], error);
    gf_image_destroy(picture);
    result->difference = status == GF_OK ? r->outputs[index] : NULL;
    return status;
}

static void judge_pair(void *context, size_t index, int worker)
{
    (void)worker;
    static const gf_error no_memory = {.status = GF_ERROR_MEMORY, .message = "out of memory"};
    run *r = context;
    const gf_picture_pair *pair = &r->diff->pairs[index];
    gf_diff_result *result = &r->diff->results[index];
    gf_error error;
    result->error = pair->error;
    if (!pair->error && pair->paths[0] && pair->paths[1] && compare_pair(r, index, &error) != GF_OK) {
        pthread_mutex_lock(&r->lock);
        const gf_error *kept = gf_arena_copy(&r->diff->arena, &error, 1, sizeof error);
        pthread_mutex_unlock(&r->lock);
        result->error = kept ? kept : &no_memory;
    }
    gf_progress_advance(&r->progress, 1);
}

static gf_status run_all(run *r, gf_error *error)
{
    gf_diff *d = r->diff;
    GF_TRY(find_pairs(d, error));
    if (d->output) {
        GF_TRY(name_outputs(r, error));
        GF_TRY(remove_old_differences(r, error));
    }
    gf_pool *pool;
    GF_TRY(gf_pool_create(d->count == 1 ? 1 : d->threads, &pool, error));
    gf_progress_begin(&r->progress, "comparing", d->count);
    gf_pool_run(pool, d->count, judge_pair, r);
    gf_progress_end(&r->progress);
    gf_pool_destroy(pool);
    for (size_t i = 0; i < d->count; i++) {
        d->matching += gf_diff_matches(&d->results[i]);
        d->errors += d->results[i].error != NULL;
    }
    return GF_OK;
}

gf_status gf_diff_run(gf_diff *diff, gf_error *error)
{
    run r = {.diff = diff, .lock = PTHREAD_MUTEX_INITIALIZER};
    gf_status status = run_all(&r, error);
    gf_guard_free(&r.guard);
    return status;
}

void gf_diff_free(gf_diff *diff)
{
    gf_arena_free(&diff->arena);
}
