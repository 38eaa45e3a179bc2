#include "oracle/golden/golden.h"

#include "base/words.h"
#include "file/codec/picture.h"
#include "file/io/file.h"
#include "oracle/golden/repeat.h"

#include <stdio.h>
#include <stdlib.h>

int gf_frame_of_name(const char *name)
{
    size_t digits = strspn(name, "0123456789");
    bool is_padded = digits == 4 || (digits == 5 && name[0] != '0');
    return is_padded && gf_path_extension(name) == name + digits && gf_picture_format_of(name, NULL)
               ? (int)strtol(name, NULL, 10)
               : -1;
}

int gf_golden_frame_of_name(const char *name)
{
    return strcmp(gf_path_extension(name), ".png") == 0 ? gf_frame_of_name(name) : -1;
}

void gf_golden_describe(const gf_golden_changes *changes, gf_buffer *out)
{
    int written = changes->pictures_written, pruned = changes->pictures_pruned;
    if (written)
        gf_buffer_printf(out, "wrote %d picture%s", written, gf_plural(written));
    if (changes->sum_written)
        gf_buffer_add_text(out, written ? " and " GF_SUM_NAME : "wrote " GF_SUM_NAME);
    if (pruned)
        gf_buffer_printf(out, "%spruned %d picture%s", written || changes->sum_written ? "; " : "", pruned,
                         gf_plural(pruned));
    if (!gf_golden_changed(changes))
        gf_buffer_add_text(out, "nothing to write");
}

char *gf_golden_path(gf_arena *arena, const char *folder, int frame)
{
    char name[16];
    snprintf(name, sizeof name, "%04d.png", frame);
    return gf_path_join(arena, folder, name);
}

gf_status gf_golden_load(const char *folder, int frame, gf_image **out, gf_error *error)
{
    *out = NULL;
    gf_arena arena = {0};
    const char *path = gf_golden_path(&arena, folder, frame);
    gf_status status = path ? gf_picture_load_frame(path, out, error) : gf_fail_memory(error);
    gf_arena_free(&arena);
    return status;
}

bool gf_file_holds_picture(const char *path, gf_hash hash)
{
    gf_image *stored;
    if (gf_picture_load_frame(path, &stored, NULL) != GF_OK)
        return false;
    bool same = gf_same_hash(gf_hash_image(stored, GF_ISA_BEST), hash);
    gf_image_destroy(stored);
    return same;
}

/* Compares meanings, so that other line ends are left alone; and will not overwrite the work of a later release. */
static gf_status holds_sum(const char *path, const gf_buffer *text, bool *same, gf_error *error)
{
    gf_sum stored;
    gf_error why;
    gf_buffer stored_text = {0};
    gf_status status = gf_sum_load(path, &stored, &why);
    if (status == GF_OK)
        gf_sum_print(&stored, &stored_text);
    *same = strcmp(gf_buffer_text(&stored_text), gf_buffer_text(text)) == 0;
    gf_buffer_free(&stored_text);
    gf_sum_free(&stored);
    return status == GF_ERROR_ARGUMENT || status == GF_ERROR_MEMORY ? gf_propagate(&why, error) : GF_OK;
}

typedef struct storing {
    gf_owner owner;
    const gf_sum *sum;
    gf_picture_getter *get;
    void *context;
    gf_golden_changes *changes;
    gf_buffer text;
} storing;

/* Sets paths[i] for each capture whose picture is to be written. */
static gf_status plan_pictures(storing *store, const char **paths, gf_error *error)
{
    size_t count = store->owner.source->capture_count;
    const int *captures = store->owner.source->captures;
    for (size_t i = 0; i < count; i++) {
        const char *path = gf_golden_path(&store->owner.arena, store->owner.folder, captures[i]);
        if (!path)
            return gf_fail_memory(error);
        if (gf_file_holds_picture(path, store->sum->frames[captures[i]]))
            continue;
        GF_TRY(gf_owner_check_replace(&store->owner, path, store->get, store->context, error));
        paths[i] = path;
    }
    return GF_OK;
}

/* What an update writes, a check must be able to read. */
static gf_status check_readable(const char *path, const gf_buffer *text, gf_error *error)
{
    gf_sum again;
    gf_status status = gf_sum_parse(text->data, text->size, &again, error);
    gf_sum_free(&again);
    return gf_in_file(status, path, error);
}

static gf_status store_all(storing *store, gf_error *error)
{
    gf_owner *owner = &store->owner;
    size_t count = owner->source->capture_count;
    const int *captures = owner->source->captures;
    const char **paths = gf_arena_alloc(&owner->arena, count, sizeof *paths);
    const char *sum_path = gf_path_join(&owner->arena, owner->folder, GF_SUM_NAME);
    gf_sum_print(store->sum, &store->text);
    if (!paths || !sum_path || store->text.failed)
        return gf_fail_memory(error);
    bool has_sum;
    GF_TRY(holds_sum(sum_path, &store->text, &has_sum, error));
    if (!has_sum) {
        GF_TRY(gf_owner_check_link(owner, sum_path, error));
        GF_TRY(check_readable(sum_path, &store->text, error));
    }
    GF_TRY(plan_pictures(store, paths, error));

    gf_folder_remove_leftovers(owner->folder);
    for (size_t i = 0; i < count; i++) {
        if (!paths[i])
            continue;
        const gf_image *picture;
        GF_TRY(store->get(store->context, captures[i], &picture, error));
        GF_TRY(gf_owner_save(owner, picture, paths[i], error));
        store->changes->pictures_written++;
    }
    if (has_sum)
        return GF_OK;
    GF_TRY(gf_file_write(sum_path, store->text.data, store->text.size, error));
    store->changes->sum_written = true;
    return GF_OK;
}

gf_status gf_golden_store(const gf_source *source, const char *folder, gf_other_cases others, const gf_sum *sum,
                          gf_picture_getter *get, void *context, gf_golden_changes *changes, gf_error *error)
{
    storing store = {.owner = {.source = source, .folder = folder, .others = others},
                     .sum = sum,
                     .get = get,
                     .context = context,
                     .changes = changes};
    gf_status status = store_all(&store, error);
    gf_buffer_free(&store.text);
    gf_owner_free(&store.owner);
    return status;
}

static gf_status get_recorded(void *context, int frame, const gf_image **out, gf_error *error)
{
    return gf_sum_builder_image(context, frame, out, error);
}

gf_status gf_golden_redraw(gf_worker *worker, gf_source *source, const char *folder, gf_other_cases others,
                           gf_golden_changes *changes, gf_error *error)
{
    gf_sum_builder builder = {.worker = worker, .source = source};
    gf_status status = source->type->why_it_may_vary ? gf_sum_builder_play_twice(&builder, error)
                                                     : gf_sum_builder_play(&builder, NULL, error);
    if (status == GF_OK)
        status = gf_sum_builder_complete(&builder, error);
    if (status == GF_OK)
        status = gf_folder_make(folder, error);
    if (status == GF_OK)
        status = gf_golden_store(source, folder, others, &builder.sum, get_recorded, &builder, changes, error);
    gf_sum_builder_free(&builder);
    return status;
}

typedef struct updating {
    gf_source *source;
    const char *folder;
    gf_golden_changes *changes;
} updating;

static gf_status update(void *context, gf_worker *worker, gf_error *error)
{
    const updating *job = context;
    return gf_golden_redraw(worker, job->source, job->folder, (gf_other_cases){0}, job->changes, error);
}

gf_status gf_golden_update(gf_source *source, const char *folder, gf_golden_changes *changes, gf_error *error)
{
    *changes = (gf_golden_changes){0};
    return gf_run_single(gf_renderer_defaults(), source, (size_t)source->frame_count, update,
                         &(updating){source, folder, changes}, error);
}

gf_status gf_golden_prune(const gf_strays *strays, gf_golden_changes *changes, gf_error *error)
{
    for (size_t i = 0; i < strays->count; i++) {
        GF_TRY(gf_file_remove(strays->paths[i], error));
        changes->pictures_pruned++;
    }
    return GF_OK;
}
