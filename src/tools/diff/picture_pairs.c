#include "tools/diff/picture_pairs.h"

#include "base/words.h"
#include "file/codec/picture.h"
#include "file/codec/png/mark.h"
#include "file/io/file.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct search {
    gf_arena *arena;
    gf_file_id output;
    int side;
    gf_buffer found; /* of gf_picture_pair, each with one path */
} search;

/* A folder that is being searched, and those that it is in. */
typedef struct level {
    const char *path, *name;
    gf_file_id id;
    bool is_output;
    const struct level *above;
} level;

static gf_status add(search *s, const char *name, const char *path, const gf_error *fault, gf_error *error)
{
    gf_picture_pair pair = {.name = name, .error = fault ? gf_arena_copy(s->arena, fault, 1, sizeof *fault) : NULL};
    pair.paths[s->side] = path;
    gf_buffer_add(&s->found, &pair, sizeof pair);
    return fault && !pair.error ? gf_fail_memory(error) : gf_buffer_status(&s->found, error);
}

/* The name tells, or else a PNG's or a JPEG's signature; a file that will not open may be one too. So is a video,
 * which would otherwise differ in silence. */
static bool is_picture(const gf_folder_entry *entry)
{
    static const char *const videos[] = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm"};
    bool is_named_so = gf_is_picture_name(entry->name) || gf_ends_with_any(entry->name, videos, GF_COUNT(videos));
    if (entry->kind != GF_FILE_REGULAR || (is_named_so && strncmp(entry->name, "._", 2) != 0))
        return is_named_so;
    FILE *file = fopen(entry->path, "rbe");
    if (!file)
        return true;
    char start[4];
    bool has_start = fread(start, sizeof start, 1, file) == 1;
    (void)fclose(file);
    if (is_named_so) /* macOS keeps the attributes of a.png in ._a.png */
        return !has_start || memcmp(start, "\0\5\26\7", 4) != 0;
    return has_start && (memcmp(start, "\x89PNG", 4) == 0 || memcmp(start, "\xFF\xD8\xFF", 3) == 0);
}

bool gf_is_version_control(const char *name)
{
    return strcmp(name, ".git") == 0 || strcmp(name, ".hg") == 0 || strcmp(name, ".svn") == 0;
}

static gf_status list(search *s, const level *folder, gf_folder_listing *out, gf_error *error)
{
    for (const level *outer = folder->above; outer; outer = outer->above)
        if (gf_file_ids_match(outer->id, folder->id))
            return gf_fail(error, GF_ERROR_IO, "%s: this link leads in a circle", folder->path);
    return gf_folder_list_all(s->arena, folder->path, out, error);
}

static gf_status collect(search *s, level folder, gf_error *error)
{
    gf_folder_listing listing;
    gf_error fault;
    folder.id = gf_file_id_of(folder.path);
    folder.is_output |= gf_file_ids_match(folder.id, s->output) && folder.above;
    if (list(s, &folder, &listing, folder.above ? &fault : error) != GF_OK)
        return folder.above ? add(s, folder.name, folder.path, &fault, error) : GF_ERROR_IO;
    for (size_t i = 0; i < listing.count; i++) {
        const gf_folder_entry *entry = &listing.entries[i];
        const char *name = gf_path_join(s->arena, folder.name, entry->name);
        if (!name)
            return gf_fail_memory(error);
        if (entry->kind == GF_FILE_FOLDER) {
            level inner = {.path = entry->path, .name = name, .is_output = folder.is_output, .above = &folder};
            GF_TRY(gf_is_version_control(entry->name) ? GF_OK : collect(s, inner, error));
        } else if (entry->kind == GF_FILE_MISSING || (entry->kind == GF_FILE_OTHER && is_picture(entry))) {
            gf_error_set(&fault, GF_ERROR_IO, "%s: %s", entry->path,
                         entry->kind == GF_FILE_OTHER ? "this is a pipe or a device, not a file"
                         : entry->is_link             ? "this link leads nowhere"
                                                      : "this cannot be reached");
            GF_TRY(add(s, name, entry->path, &fault, error));
        } else if (is_picture(entry) && !(folder.is_output && gf_mark_of(entry->path) == GF_MARK_DIFFERENCE)) {
            GF_TRY(add(s, name, entry->path, NULL, error));
        }
    }
    return GF_OK;
}

static size_t join_halves(gf_picture_pair *pairs, size_t half_count)
{
    qsort(pairs, half_count, sizeof *pairs, gf_by_name);
    size_t count = 0;
    for (size_t i = 0; i < half_count; i++) {
        int side = pairs[i].paths[1] != NULL;
        if (count && gf_by_name(&pairs[count - 1], &pairs[i]) == 0) {
            pairs[count - 1].paths[side] = pairs[i].paths[side];
            if (pairs[i].error && (side == 0 || !pairs[count - 1].error))
                pairs[count - 1].error = pairs[i].error;
        } else {
            pairs[count++] = pairs[i];
        }
    }
    return count;
}

gf_status gf_pair_pictures(gf_arena *arena, const char *const folders[2], const char *output, gf_picture_pair **out,
                           size_t *count, gf_error *error)
{
    search s = {.arena = arena, .output = output ? gf_file_id_of(output) : (gf_file_id){0}};
    gf_status status = GF_OK;
    for (; s.side < 2 && status == GF_OK; s.side++)
        status = collect(&s, (level){.path = folders[s.side], .name = ""}, error);
    *out = status == GF_OK ? gf_arena_copy(arena, s.found.data, s.found.size, 1) : NULL;
    *count = *out ? join_halves(*out, s.found.size / sizeof **out) : 0;
    gf_buffer_free(&s.found);
    return *out || status != GF_OK ? status : gf_fail_memory(error);
}

const gf_picture_pair *gf_find_pair(const gf_picture_pair *pairs, size_t count, const char *name)
{
    return bsearch(&(gf_picture_pair){.name = name}, pairs, count, sizeof *pairs, gf_by_name);
}
