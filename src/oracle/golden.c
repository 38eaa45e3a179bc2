#include "oracle/golden.h"

#include "base/limits.h"
#include "base/words.h"
#include "format/file.h"
#include "format/picture.h"
#include "format/scene.h"
#include "model/model.h"
#include "oracle/causes.h"
#include "oracle/record.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct picture_name {
    char text[16];
} picture_name;

static picture_name name_of(int frame)
{
    picture_name name;
    snprintf(name.text, sizeof name.text, "%04d.png", frame);
    return name;
}

/* The frame whose picture's name starts the text, or -1. */
static int frame_named(const char *text)
{
    long frame = strtol(text, NULL, 10);
    if (frame < 0 || frame >= GF_MAX_FRAMES)
        return -1;
    picture_name name = name_of((int)frame);
    return strncmp(text, name.text, strlen(name.text)) == 0 ? (int)frame : -1;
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
    return gf_path_join(arena, folder, name_of(frame).text);
}

gf_status gf_golden_load(const char *folder, int frame, gf_image **out, gf_error *error)
{
    *out = NULL;
    gf_arena arena = {0};
    const char *path = gf_golden_path(&arena, folder, frame);
    gf_status status = path ? gf_picture_load(path, out, NULL, error) : gf_fail_memory(error);
    gf_arena_free(&arena);
    return status;
}

bool gf_scene_reads_file(const gf_scene *scene, const char *path)
{
    size_t count;
    const gf_asset *assets = gf_scene_assets(scene, &count);
    for (size_t i = 0; i < count; i++) {
        if (assets[i].path && gf_file_is_same(assets[i].path, path))
            return true;
        for (size_t file = 0; assets[i].model && file < assets[i].model->file_count; file++)
            if (gf_file_is_same(assets[i].model->files[file], path))
                return true;
    }
    return false;
}

static bool holds_picture(const char *path, gf_hash hash)
{
    gf_image *stored;
    if (gf_picture_load(path, &stored, NULL, NULL) != GF_OK)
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
    if (status != GF_ERROR_ARGUMENT && status != GF_ERROR_MEMORY)
        return GF_OK;
    if (error)
        *error = why;
    return status;
}

/* An update that was killed may have left ".0045.png.*.tmp" or ".frames.sum.*.tmp". */
static void remove_leftovers(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (name[0] == '.' && gf_ends_with_word(name, ".tmp") &&
            (frame_named(name + 1) >= 0 || gf_starts_with_word(name + 1, GF_SUM_NAME ".")))
            unlinkat(dirfd(listing), name, 0);
    }
    closedir(listing);
}

typedef struct storing {
    const gf_scene *scene;
    const char *folder;
    const gf_sum *sum;
    gf_picture_source *source;
    void *context;
    gf_golden_changes *changes;
    gf_arena arena;
    gf_buffer text;
} storing;

static gf_status store_picture(storing *store, int frame, gf_error *error)
{
    const char *path = gf_golden_path(&store->arena, store->folder, frame);
    if (!path)
        return gf_fail_memory(error);
    if (holds_picture(path, store->sum->frames[frame]))
        return GF_OK;
    if (gf_scene_reads_file(store->scene, path)) {
        gf_error_set(error, GF_ERROR_ARGUMENT, "the scene draws with this picture, and frame %d would replace it",
                     frame);
        gf_error_file(error, path);
        return GF_ERROR_ARGUMENT;
    }
    const gf_image *picture;
    GF_TRY(store->source(store->context, frame, &picture, error));
    gf_save_options options = gf_save_options_defaults();
    options.compact = true;
    GF_TRY(gf_image_save(picture, path, &options, error));
    store->changes->pictures_written++;
    return GF_OK;
}

static gf_status store_all(storing *store, gf_error *error)
{
    const char *sum_path = gf_path_join(&store->arena, store->folder, GF_SUM_NAME);
    gf_sum_print(store->sum, &store->text);
    if (!sum_path || store->text.failed)
        return gf_fail_memory(error);
    bool has_sum;
    GF_TRY(holds_sum(sum_path, &store->text, &has_sum, error));
    remove_leftovers(store->folder);
    size_t count;
    const int *captures = gf_scene_captures(store->scene, &count);
    for (size_t i = 0; i < count; i++)
        GF_TRY(store_picture(store, captures[i], error));
    if (has_sum)
        return GF_OK;
    GF_TRY(gf_file_write(sum_path, store->text.data, store->text.size, error));
    store->changes->sum_written = true;
    return GF_OK;
}

gf_status gf_golden_store(const gf_scene *scene, const char *folder, const gf_sum *sum, gf_picture_source *source,
                          void *context, gf_golden_changes *changes, gf_error *error)
{
    storing store = {
        .scene = scene, .folder = folder, .sum = sum, .source = source, .context = context, .changes = changes};
    gf_status status = store_all(&store, error);
    gf_buffer_free(&store.text);
    gf_arena_free(&store.arena);
    return status;
}

typedef struct redrawing {
    gf_worker *worker;
    gf_scene *scene;
} redrawing;

static gf_status draw_picture(void *context, int frame, const gf_image **out, gf_error *error)
{
    const redrawing *redraw = context;
    return gf_worker_draw_frame(redraw->worker, redraw->scene, frame, out, error);
}

gf_status gf_golden_redraw(gf_worker *worker, gf_scene *scene, const char *folder, gf_golden_changes *changes,
                           gf_error *error)
{
    gf_sum sum;
    gf_status status = gf_record_scene(worker, scene, &sum, error);
    if (status == GF_OK)
        status = gf_golden_store(scene, folder, &sum, draw_picture, &(redrawing){worker, scene}, changes, error);
    gf_sum_free(&sum);
    return status;
}

typedef struct updating {
    gf_scene *scene;
    const char *folder;
    gf_golden_changes *changes;
    gf_error *error;
    gf_status status;
} updating;

static void update_alone(void *context, size_t index, gf_worker *worker)
{
    (void)index;
    updating *update = context;
    update->status = gf_golden_redraw(worker, update->scene, update->folder, update->changes, update->error);
}

gf_status gf_golden_update(gf_scene *scene, const char *folder, gf_golden_changes *changes, gf_error *error)
{
    *changes = (gf_golden_changes){0};
    gf_crew *crew;
    GF_TRY(gf_crew_create((gf_crew_desc){0}, &crew, error));
    updating update = {scene, folder, changes, error, GF_OK};
    gf_crew_run(crew, 1, update_alone, &update);
    gf_crew_destroy(crew);
    return update.status;
}

static bool is_stray(const gf_scene *scene, const gf_folder_entry *entry)
{
    int frame = frame_named(entry->name);
    if (frame < 0 || entry->kind != GF_FILE_REGULAR || strcmp(entry->name, name_of(frame).text) != 0)
        return false;
    size_t count;
    const int *captures = gf_scene_captures(scene, &count);
    for (size_t i = 0; i < count; i++)
        if (captures[i] == frame)
            return false;
    return !gf_scene_reads_file(scene, entry->path);
}

gf_status gf_golden_prune(const gf_scene *scene, const char *folder, gf_golden_changes *changes, gf_error *error)
{
    gf_arena arena = {0};
    gf_folder_listing listing;
    gf_status status = gf_folder_list(&arena, folder, &listing, error);
    for (size_t i = 0; status == GF_OK && i < listing.count; i++) {
        if (!is_stray(scene, &listing.entries[i]))
            continue;
        status = gf_file_remove(listing.entries[i].path, error);
        changes->pictures_pruned += status == GF_OK;
    }
    gf_arena_free(&arena);
    return status;
}
