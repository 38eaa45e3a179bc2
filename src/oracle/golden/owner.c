#include "oracle/golden/owner.h"

#include "base/limits.h"
#include "file/codec/picture.h"
#include "file/codec/png/mark.h"
#include "file/io/file.h"
#include "oracle/golden/golden.h"
#include "render/image/image.h"

#include <limits.h>
#include <stdlib.h>

static uint32_t tag_of_captures(const gf_source *source)
{
    return gf_short_hash(gf_hash_bytes(source->captures, source->capture_count * sizeof *source->captures));
}

gf_status gf_owner_save(const gf_owner *owner, const gf_image *picture, const char *path, gf_error *error)
{
    gf_save_options options = gf_save_options_defaults();
    options.compact = true;
    return gf_image_save_tagged(picture, path, &options, GF_MARK_GOLDEN, tag_of_captures(owner->source), error);
}

static gf_status read_folder(gf_owner *owner, gf_error *error)
{
    if (owner->is_read)
        return GF_OK;
    owner->is_read = true;
    const char *sum_path = gf_path_join(&owner->arena, owner->folder, GF_SUM_NAME);
    gf_sum sum = {0};
    gf_status status = sum_path ? gf_sum_load(sum_path, &sum, NULL) : GF_ERROR_MEMORY;
    owner->frame_count = status == GF_OK ? sum.frame_count : GF_MAX_FRAMES;
    if (status == GF_OK)
        gf_sum_print(&sum, &owner->sum);
    else if (status == GF_ERROR_FORMAT)
        status = gf_file_read(sum_path, GF_MAX_FILE_BYTES, &owner->sum, NULL);
    gf_sum_free(&sum);
    if (status == GF_ERROR_MEMORY || owner->sum.failed)
        return gf_fail_memory(error);
    gf_folder_listing listing;
    GF_TRY(gf_folder_list(&owner->arena, owner->folder, &listing, error));
    bool has_tag = false, has_other_tag = false;
    uint32_t wanted = tag_of_captures(owner->source), tag;
    for (size_t i = 0; i < listing.count; i++) {
        const gf_folder_entry *entry = &listing.entries[i];
        if (gf_golden_frame_of_name(entry->name) >= 0 && gf_mark_read(entry->path, &tag) == GF_MARK_GOLDEN)
            *(tag == wanted ? &has_tag : &has_other_tag) = true;
    }
    bool has_sum = gf_file_kind_of(sum_path) != GF_FILE_MISSING;
    owner->had_captures = has_sum && has_tag;
    owner->may_have_had = has_sum && !has_tag && !has_other_tag;
    return GF_OK;
}

/* Whether the file has a golden's mark, or pixels that frames.sum lists, or nothing in it to lose. */
static gf_status is_golden(gf_owner *owner, const char *path, bool *out, gf_error *error)
{
    gf_mark mark = gf_mark_of(path);
    *out = mark == GF_MARK_GOLDEN;
    if (*out)
        return GF_OK;
    GF_TRY(read_folder(owner, error));
    if (mark != GF_MARK_NONE)
        return GF_OK;
    gf_buffer file;
    gf_image *picture = NULL;
    gf_status status = gf_file_read(path, GF_MAX_FILE_BYTES, &file, NULL);
    *out = status == GF_OK && file.size == 0;
    if (file.size)
        status = gf_picture_decode(file.data, file.size, &picture, NULL, NULL);
    if (picture)
        *out = strstr(gf_buffer_text(&owner->sum), gf_hash_print(gf_hash_image(picture, GF_ISA_BEST)).digits) != NULL;
    gf_image_destroy(picture);
    gf_buffer_free(&file);
    return status == GF_ERROR_MEMORY ? gf_fail_memory(error) : GF_OK;
}

static bool others_read(const gf_owner *owner, const char *path)
{
    return owner->others.read && owner->others.read(owner->others.context, path);
}

gf_status gf_owner_check_link(gf_owner *owner, const char *path, gf_error *error)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return GF_OK;
    const char *folder = gf_path_folder(&owner->arena, real);
    const char *sum = folder ? gf_path_join(&owner->arena, folder, GF_SUM_NAME) : NULL;
    const char *case_file = sum ? gf_path_join(&owner->arena, folder, gf_path_name(owner->source->path)) : NULL;
    if (!case_file)
        return gf_fail_memory(error);
    bool is_case = gf_file_kind_of(case_file) != GF_FILE_MISSING ||
                   (gf_file_kind_of(sum) != GF_FILE_MISSING && !gf_file_is_same(sum, path));
    if (!is_case || gf_file_is_same(folder, owner->folder))
        return GF_OK;
    return gf_fail_in(path, error, GF_ERROR_ARGUMENT,
                      "this is a link to a file of another case; delete the link, and update again");
}

/* Art may share a frame's plain background, so what is drawn on that must be there too. */
static bool has_most_of(const gf_image *picture, const gf_image *frame)
{
    if (picture->width != frame->width || picture->height != frame->height)
        return false;
    int64_t of_all = 0, of_drawn = 0;
    for (size_t at = 0; at < gf_image_bytes(frame); at += 4) {
        int vote = memcmp(picture->pixels + at, frame->pixels + at, 4) == 0 ? 1 : -1;
        of_all += vote;
        of_drawn += memcmp(frame->pixels + at, frame->pixels + gf_image_bytes(frame) - 4, 4) == 0 ? 0 : vote;
    }
    return of_all > 0 && of_drawn >= 0;
}

/* Whether it is no picture at all, as after damage, or has most of the frame's pixels, as after painting on it. */
static gf_status resembles_golden(const char *path, const gf_image *frame, bool *out, gf_error *error)
{
    gf_image *picture;
    gf_status status = gf_picture_load(path, &picture, NULL, NULL);
    *out = status == GF_ERROR_FORMAT;
    if (status != GF_OK)
        return status == GF_ERROR_MEMORY ? gf_fail_memory(error) : GF_OK;
    *out = has_most_of(picture, frame);
    gf_image_destroy(picture);
    return GF_OK;
}

gf_status gf_owner_check_replace(gf_owner *owner, const char *path, gf_picture_getter *get, void *context,
                                 gf_error *error)
{
    if (gf_file_kind_of(path) != GF_FILE_REGULAR)
        return GF_OK;
    if (gf_source_reads_file(owner->source, path))
        return gf_fail_in(path, error, GF_ERROR_ARGUMENT,
                          "the scene draws with this picture, and a golden would replace it; rename it");
    if (others_read(owner, path))
        return gf_fail_in(path, error, GF_ERROR_ARGUMENT,
                          "another case draws with this picture, and a golden would replace it; give that case a copy");
    GF_TRY(gf_owner_check_link(owner, path, error));
    bool is_own;
    GF_TRY(is_golden(owner, path, &is_own, error));
    int number = gf_golden_frame_of_name(gf_path_name(path));
    bool had_frame = (size_t)number < owner->frame_count;
    if (!is_own && had_frame && owner->may_have_had) {
        const gf_image *frame;
        GF_TRY(get(context, number, &frame, error));
        GF_TRY(resembles_golden(path, frame, &is_own, error));
    }
    if (is_own || (had_frame && owner->had_captures))
        return GF_OK;
    return gf_fail_in(path, error, GF_ERROR_ARGUMENT,
                      "this is not a golden, and one would replace it; move it away, or delete it");
}

gf_status gf_owner_find_strays(gf_owner *owner, gf_strays *out, gf_error *error)
{
    *out = (gf_strays){0};
    gf_folder_listing listing;
    GF_TRY(gf_folder_list(&owner->arena, owner->folder, &listing, error));
    out->paths = gf_arena_alloc(&owner->arena, listing.count, sizeof *out->paths);
    if (!out->paths)
        return gf_fail_memory(error);
    for (const gf_folder_entry *entry = listing.entries; entry < listing.entries + listing.count; entry++) {
        int frame = gf_golden_frame_of_name(entry->name);
        if (frame < 0 || entry->kind != GF_FILE_REGULAR || gf_source_captures(owner->source, frame))
            continue;
        bool is_own;
        GF_TRY(is_golden(owner, entry->path, &is_own, error));
        if (gf_source_reads_file(owner->source, entry->path) || others_read(owner, entry->path))
            continue;
        if (is_own)
            out->paths[out->count++] = entry->path;
        else if (!out->unknown)
            out->unknown = entry->path;
    }
    return GF_OK;
}

void gf_owner_free(gf_owner *owner)
{
    gf_buffer_free(&owner->sum);
    gf_arena_free(&owner->arena);
}
