#include "tools/output/guard.h"

#include "file/codec/picture.h"
#include "oracle/golden/golden.h"
#include "tools/open/open.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Where the id is, or else the empty slot for it. */
static gf_file_id *slot_of(const gf_guard *guard, gf_file_id id)
{
    size_t at = (size_t)(id.number * 0x9e3779b97f4a7c15u >> 32) % guard->capacity;
    while (guard->inputs[at].number && !gf_file_ids_match(guard->inputs[at], id))
        at = (at + 1) % guard->capacity;
    return &guard->inputs[at];
}

static bool grow(gf_guard *guard)
{
    gf_guard larger = *guard;
    larger.capacity = 2 * guard->capacity + 64;
    larger.inputs = gf_alloc(larger.capacity, sizeof *larger.inputs);
    if (!larger.inputs)
        return false;
    for (size_t i = 0; i < guard->capacity; i++)
        if (guard->inputs[i].number)
            *slot_of(&larger, guard->inputs[i]) = guard->inputs[i];
    gf_free(guard->inputs);
    *guard = larger;
    return true;
}

bool gf_guard_add_id(gf_guard *guard, gf_file_id id)
{
    if (2 * guard->count >= guard->capacity && !grow(guard)) {
        guard->failed = true;
        return true;
    }
    gf_file_id *slot = slot_of(guard, id);
    bool is_new = !slot->number;
    guard->count += is_new;
    *slot = id;
    return is_new;
}

void gf_guard_add_file(gf_guard *guard, const char *path)
{
    gf_file_id id = path ? gf_file_id_of(path) : (gf_file_id){0};
    if (id.number)
        gf_guard_add_id(guard, id);
}

void gf_guard_add_source(gf_guard *guard, const gf_source *source)
{
    gf_guard_add_file(guard, source->path);
    for (size_t i = 0; i < source->file_count; i++)
        gf_guard_add_file(guard, source->files[i]);
}

static void add_visited(void *guard, const char *path)
{
    gf_guard_add_file(guard, path);
}

void gf_guard_add_case(gf_guard *guard, const char *folder, const gf_source_options *options)
{
    gf_status status = gf_case_visit_files(folder, options ? options : &(gf_source_options){0}, add_visited, guard);
    guard->failed |= status == GF_ERROR_MEMORY;
}

bool gf_guard_reads(const gf_guard *guard, const char *path)
{
    return guard->failed || (guard->count && slot_of(guard, gf_file_id_of(path))->number);
}

void gf_guard_free(gf_guard *guard)
{
    gf_free(guard->inputs);
    *guard = (gf_guard){0};
}

static bool lies_beside(const char *path, const char *name)
{
    char other[PATH_MAX + NAME_MAX];
    (void)snprintf(other, sizeof other, "%.*s%s", (int)(gf_path_name(path) - path), path, name);
    return gf_file_kind_of(other) != GF_FILE_MISSING;
}

static const char unmarked[] = "goldframe did not write this picture, unless an earlier release did; if so, delete it";

/* Why a file that is there must stay, or NULL. */
static const char *owner_of(const char *path)
{
    const char *name = gf_path_name(path);
    if (gf_may_be_case_file(name))
        return "this file describes a case";
    gf_mark mark = gf_mark_of(path);
    bool is_numbered = gf_frame_of_name(name) >= 0, has_sum = lies_beside(path, GF_SUM_NAME);
    if (strcmp(name, GF_SUM_NAME) == 0 || (has_sum && is_numbered && (!mark || mark == GF_MARK_GOLDEN)))
        return "this is one of a case's goldens, which only check --update and accept replace";
    if (mark && mark != GF_MARK_GOLDEN)
        return NULL;
    if (is_numbered)
        return unmarked;
    bool is_in_case = has_sum;
    for (size_t i = 0; gf_case_file_at(i); i++)
        is_in_case |= lies_beside(path, gf_case_file_at(i));
    return is_in_case && gf_is_asset_name(name) ? "this file belongs to a case" : NULL;
}

static gf_status refuse(const char *path, const char *reason, gf_error *error)
{
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s: %s; %swrite somewhere else", path, reason,
                   reason == unmarked ? "or " : "");
}

/* An empty file holds nothing to lose, and a device is not replaced. */
static bool has_contents(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_size > 0;
}

gf_status gf_guard_named(const gf_guard *guard, const char *path, gf_error *error)
{
    if (guard->failed)
        return gf_fail_memory(error);
    /* First, since "new/../art.png" leads nowhere until "new" is there. */
    GF_TRY(gf_folder_make_for(path, error));
    if (!has_contents(path))
        return GF_OK;
    if (gf_guard_reads(guard, path))
        return refuse(path, "the run reads this file", error);
    char real[PATH_MAX];
    const char *reason = owner_of(path);
    if (!reason && realpath(path, real))
        reason = owner_of(real);
    return reason ? refuse(path, reason, error) : GF_OK;
}

gf_status gf_guard_picture(const gf_guard *guard, const char *path, gf_mark mark, gf_error *error)
{
    GF_TRY(gf_guard_named(guard, path, error));
    if (gf_golden_frame_of_name(gf_path_name(path)) >= 0 && lies_beside(path, GF_SUM_NAME))
        return refuse(path, "this folder holds a case's goldens, which only check --update and accept write", error);
    if (!has_contents(path))
        return GF_OK;
    gf_mark found = gf_mark_of(path);
    if (found == mark || (found == GF_MARK_STILL && mark == GF_MARK_FRAME))
        return GF_OK;
    return refuse(path, found ? "another goldframe command wrote this picture" : unmarked, error);
}

bool gf_guard_may_keep(const gf_guard *guard, const char *path)
{
    return has_contents(path) && !gf_mark_of(path) && !gf_guard_reads(guard, path) && !lies_beside(path, GF_SUM_NAME);
}

bool gf_guard_keeps(const gf_guard *guard, const char *path, const gf_image *image, const gf_save_options *options)
{
    gf_picture_format format;
    gf_buffer file = {0};
    gf_image *saved = NULL;
    bool is_same = gf_guard_may_keep(guard, path) && gf_picture_format_of(path, &format) &&
                   gf_picture_encode(image, format, options, &file, NULL) == GF_OK &&
                   gf_picture_decode(file.data, file.size, &saved, NULL, NULL) == GF_OK &&
                   gf_file_holds_picture(path, gf_hash_image(saved, GF_ISA_BEST));
    gf_image_destroy(saved);
    gf_buffer_free(&file);
    return is_same;
}

gf_status gf_guard_text(const gf_guard *guard, const char *path, const char *start, const char *kind, gf_error *error)
{
    GF_TRY(gf_guard_named(guard, path, error));
    if (!has_contents(path) || gf_file_is_descriptor(path) || gf_file_begins_as(path, start))
        return GF_OK;
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s: this is not %s, and would be lost; write somewhere else", path, kind);
}

gf_status gf_guard_remove(const gf_guard *guard, const char *path, gf_mark mark, gf_error *error)
{
    struct stat facts;
    bool is_own = lstat(path, &facts) == 0 && S_ISREG(facts.st_mode) && gf_mark_of(path) == mark;
    return is_own && !gf_guard_reads(guard, path) ? gf_file_remove(path, error) : GF_OK;
}
