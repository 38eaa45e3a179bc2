#include "oracle/foreign_frames.h"

#include "base/words.h"
#include "format/file.h"
#include "format/picture.h"
#include "image/image.h"
#include "oracle/golden.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_NUMBERS = 16 };

typedef struct name_numbers {
    int values[MOST_NUMBERS];
    int count;
} name_numbers;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* Leaves out what is plainly something else: waves3d, @2x, 480x320, and the (1) of a copy. */
static name_numbers numbers_in(const char *name)
{
    name_numbers found = {0};
    const char *end = gf_path_extension(name);
    for (const char *at = name; at < end; at++) {
        const char *start = at;
        int value = 0;
        for (; at < end && is_digit(*at); at++)
            value = value < INT_MAX / 10 - 1 ? 10 * value + (*at - '0') : INT_MAX;
        bool is_height = start - name >= 2 && start[-1] == 'x' && is_digit(start[-2]);
        bool is_copy = found.count > 0 && start[-1] == '(';
        if (at > start && !is_letter(*at) && !is_height && !is_copy && found.count < MOST_NUMBERS)
            found.values[found.count++] = value;
    }
    return found;
}

/* In run7_0045_v2.png and its like, the frame is the one number that changes. Gives its place, or -1 for the last. */
static int changing_place(const gf_foreign_frames *frames)
{
    name_numbers first = numbers_in(gf_path_name(frames->frames[0].path));
    int place = -1;
    for (size_t i = 1; i < frames->count; i++) {
        name_numbers other = numbers_in(gf_path_name(frames->frames[i].path));
        if (other.count != first.count)
            return -1;
        for (int k = 0; k < first.count; k++) {
            if (other.values[k] == first.values[k])
                continue;
            if (place >= 0 && place != k)
                return -1;
            place = k;
        }
    }
    return place;
}

static int by_frame(const void *left, const void *right)
{
    const gf_foreign_frame *a = left, *b = right;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : strcmp(a->path, b->path);
}

static gf_status number_frames(const char *folder, gf_foreign_frames *frames, gf_error *error)
{
    int place = changing_place(frames);
    for (size_t i = 0; i < frames->count; i++) {
        name_numbers numbers = numbers_in(gf_path_name(frames->frames[i].path));
        frames->frames[i].frame = numbers.values[place >= 0 ? place : numbers.count - 1];
    }
    qsort(frames->frames, frames->count, sizeof *frames->frames, by_frame);
    for (size_t i = 1; i < frames->count; i++) {
        const gf_foreign_frame *a = &frames->frames[i - 1], *b = &frames->frames[i];
        if (a->frame != b->frame)
            continue;
        gf_error_set(error, GF_ERROR_ARGUMENT, "%s and %s are both frame %d; keep one", gf_path_name(a->path),
                     gf_path_name(b->path), a->frame);
        gf_error_file(error, folder);
        return GF_ERROR_ARGUMENT;
    }
    return GF_OK;
}

static void take_trace(const gf_folder_entry *entry, gf_foreign_frames *out)
{
    if (!out->trace && (gf_same_word(entry->name, "trace.jsonl") || gf_same_word(entry->name, "trace.jsonl.gz")))
        out->trace = entry->path;
    else if (gf_starts_with_word(entry->name, "trace.json") || gf_ends_with_word(entry->name, ".jsonl") ||
             gf_ends_with_word(entry->name, ".jsonl.gz"))
        out->stray_trace = entry->path;
}

static bool is_unreadable_picture(const char *name)
{
    static const char *const endings[] = {".exr", ".gif",  ".heic", ".pam",  ".ppm",
                                          ".raw", ".rgba", ".tif",  ".tiff", ".webp"};
    for (size_t i = 0; i < GF_COUNT(endings); i++)
        if (gf_ends_with_word(name, endings[i]))
            return true;
    return false;
}

gf_status gf_foreign_frames_find(const char *folder, const gf_scene *scene, gf_foreign_frames *out, gf_error *error)
{
    gf_folder_listing listing;
    const char *lossy = NULL;
    *out = (gf_foreign_frames){0};
    GF_TRY(gf_folder_list(&out->arena, folder, &listing, error));
    for (size_t i = 0; i < listing.count; i++) {
        const gf_folder_entry *entry = &listing.entries[i];
        gf_picture_format format;
        if (entry->kind == GF_FILE_FOLDER)
            continue;
        take_trace(entry, out);
        bool is_readable = gf_picture_format_of(entry->name, &format);
        if ((!is_readable && !is_unreadable_picture(entry->name)) || !strpbrk(entry->name, "0123456789") ||
            (scene && gf_scene_reads_file(scene, entry->path)))
            continue;
        bool is_frame = is_readable && numbers_in(entry->name).count > 0;
        if (!is_frame || format == GF_PICTURE_JPEG) {
            lossy = is_frame ? entry->path : lossy;
            out->stray_picture = out->stray_picture ? out->stray_picture : entry->path;
        } else if (GF_RESERVE(out->frames, out->capacity, out->count + 1)) {
            out->frames[out->count++].path = entry->path;
        } else {
            return gf_fail_memory(error);
        }
    }
    if (out->count > 0)
        return number_frames(folder, out, error);
    if (!lossy || out->trace)
        return GF_OK;
    gf_error_set(error, GF_ERROR_FORMAT, "JPEG changes pixels, so such a frame cannot be judged; save it as PNG");
    gf_error_file(error, lossy);
    return GF_ERROR_FORMAT;
}

void gf_foreign_frames_free(gf_foreign_frames *frames)
{
    gf_free(frames->frames);
    gf_arena_free(&frames->arena);
    *frames = (gf_foreign_frames){0};
}

bool gf_is_screenshot(const gf_image *picture)
{
    for (size_t i = 3; i < gf_image_bytes(picture); i += 4)
        if (picture->pixels[i] != 255)
            return false;
    return true;
}
