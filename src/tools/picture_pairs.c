#include "tools/picture_pairs.h"

#include "format/file.h"
#include "format/picture.h"

#include <stdlib.h>

enum { DEEPEST_FOLDER = 32 };

typedef struct search {
    gf_arena *arena;
    const char *skipped;
    int side;
    gf_buffer found; /* of gf_picture_pair, each with one path */
} search;

static gf_status collect(search *s, const char *folder, const char *prefix, int depth, gf_error *error)
{
    if (depth > DEEPEST_FOLDER) {
        gf_error_set(error, GF_ERROR_LIMIT, "folders are nested over %d deep; does a link lead in a circle?",
                     DEEPEST_FOLDER);
        gf_error_file(error, folder);
        return GF_ERROR_LIMIT;
    }
    gf_folder_listing listing;
    GF_TRY(gf_folder_list(s->arena, folder, &listing, error));
    for (size_t i = 0; i < listing.count; i++) {
        const gf_folder_entry *entry = &listing.entries[i];
        gf_picture_pair pair = {.name = gf_path_join(s->arena, prefix, entry->name)};
        if (!pair.name)
            return gf_fail_memory(error);
        pair.paths[s->side] = entry->path;
        if (entry->kind == GF_FILE_FOLDER) {
            if (!s->skipped || !gf_file_is_same(entry->path, s->skipped))
                GF_TRY(collect(s, entry->path, pair.name, depth + 1, error));
        } else if (gf_picture_format_of(entry->name, NULL)) {
            gf_buffer_add(&s->found, &pair, sizeof pair);
        }
    }
    return gf_buffer_status(&s->found, error);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const gf_picture_pair *)a)->name, ((const gf_picture_pair *)b)->name);
}

static size_t join_halves(gf_picture_pair *pairs, size_t half_count)
{
    qsort(pairs, half_count, sizeof *pairs, by_name);
    size_t count = 0;
    for (size_t i = 0; i < half_count; i++) {
        int side = pairs[i].paths[1] != NULL;
        if (count && by_name(&pairs[count - 1], &pairs[i]) == 0)
            pairs[count - 1].paths[side] = pairs[i].paths[side];
        else
            pairs[count++] = pairs[i];
    }
    return count;
}

gf_status gf_pair_pictures(gf_arena *arena, const char *const folders[2], const char *skipped, gf_picture_pair **out,
                           size_t *count, gf_error *error)
{
    search s = {.arena = arena, .skipped = skipped};
    gf_status status = GF_OK;
    for (; s.side < 2 && status == GF_OK; s.side++)
        status = collect(&s, folders[s.side], "", 0, error);
    *out = status == GF_OK ? gf_arena_copy(arena, s.found.data, s.found.size, 1) : NULL;
    *count = *out ? join_halves(*out, s.found.size / sizeof **out) : 0;
    gf_buffer_free(&s.found);
    return *out || status != GF_OK ? status : gf_fail_memory(error);
}
