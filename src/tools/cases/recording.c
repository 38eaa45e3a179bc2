#include "tools/cases/recording.h"

#include "base/digits.h"
#include "base/words.h"
#include "file/codec/picture.h"
#include "oracle/golden/golden.h"
#include "render/image/image.h"
#include "tools/cases/cases.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_NUMBERS = 16 };

typedef struct name_numbers {
    int values[MOST_NUMBERS];
    int count;
} name_numbers;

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
        for (; at < end && gf_is_digit(*at); at++)
            value = value < INT_MAX / 10 - 1 ? 10 * value + (*at - '0') : INT_MAX;
        bool is_height = start - name >= 2 && start[-1] == 'x' && gf_is_digit(start[-2]);
        bool is_copy = found.count > 0 && start[-1] == '(';
        if (at > start && !is_letter(*at) && !is_height && !is_copy && found.count < MOST_NUMBERS)
            found.values[found.count++] = value;
    }
    return found;
}

/* In run7_0045_v2.png and its like, the frame is the one number that changes. Gives its place, or -1 for the last. */
static int changing_place(const gf_recording *frames)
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
    const gf_recorded_frame *a = left, *b = right;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : strcmp(a->path, b->path);
}

static gf_status number_frames(const char *folder, gf_recording *frames, gf_error *error)
{
    int place = changing_place(frames);
    for (size_t i = 0; i < frames->count; i++) {
        name_numbers numbers = numbers_in(gf_path_name(frames->frames[i].path));
        frames->frames[i].frame = numbers.values[place >= 0 ? place : numbers.count - 1];
    }
    qsort(frames->frames, frames->count, sizeof *frames->frames, by_frame);
    for (size_t i = 1; i < frames->count; i++) {
        const gf_recorded_frame *a = &frames->frames[i - 1], *b = &frames->frames[i];
        if (a->frame != b->frame)
            continue;
        return gf_fail_in(folder, error, GF_ERROR_ARGUMENT, "%s and %s are both frame %d; keep one",
                          gf_path_name(a->path), gf_path_name(b->path), a->frame);
    }
    return GF_OK;
}

static bool looks_like_trace(const char *name)
{
    return gf_starts_with_word(name, "trace.json") || strstr(name, ".jsonl") || gf_ends_with_word(name, ".jsonl") ||
           gf_ends_with_word(name, ".ndjson");
}

/* macOS leaves a "._NAME" beside each file that it copies to another kind of disk. */
static bool is_file_of_its_own(const gf_folder_entry *entry)
{
    return entry->kind != GF_FILE_FOLDER && strncmp(entry->name, "._", 2) != 0;
}

static bool is_art(const char *suite, const char *inside, const char *name)
{
    char path[PATH_MAX];
    return suite && snprintf(path, sizeof path, "%s/%s/%s", suite, inside, name) < PATH_MAX &&
           gf_file_kind_of(path) == GF_FILE_REGULAR;
}

static bool is_recorded(const gf_walked_folder *folder, const gf_folder_entry *entry, const char *suite)
{
    return is_file_of_its_own(entry) &&
           (looks_like_trace(entry->name) ||
            (gf_is_picture_name(entry->name) && !is_art(suite, folder->inside, entry->name)));
}

const gf_folder_entry *gf_first_recorded_file(const gf_walked_folder *folder, const char *suite)
{
    for (size_t i = 0; i < folder->listing.count; i++)
        if (is_recorded(folder, &folder->listing.entries[i], suite))
            return &folder->listing.entries[i];
    return NULL;
}

typedef struct search {
    const gf_source *source;
    const char *case_folder; /* NULL with no source */
    gf_recording *out;
} search;

static gf_status add_unusable(gf_recording *out, const char *path, const char *reason, int frame, gf_error *error)
{
    gf_unusable_file file = {gf_arena_string(&out->arena, path), gf_arena_string(&out->arena, reason), frame};
    if (!file.path || !file.reason || !GF_RESERVE(out->unusable, out->unusable_capacity, out->unusable_count + 1))
        return gf_fail_memory(error);
    out->unusable[out->unusable_count++] = file;
    return GF_OK;
}

static gf_status take_trace(gf_recording *out, const gf_folder_entry *entry, gf_error *error)
{
    if (out->trace || !(gf_same_word(entry->name, "trace.jsonl") || gf_same_word(entry->name, "trace.jsonl.gz")))
        return add_unusable(out, entry->path, "a recording has one trace, trace.jsonl or trace.jsonl.gz", -1, error);
    out->trace = gf_arena_string(&out->arena, entry->path);
    return out->trace ? GF_OK : gf_fail_memory(error);
}

static gf_status take_picture(const search *s, const gf_folder_entry *entry, gf_error *error)
{
    gf_recording *out = s->out;
    name_numbers numbers = numbers_in(entry->name);
    int frame = numbers.count ? numbers.values[numbers.count - 1] : -1;
    gf_picture_format format;
    bool is_readable = gf_picture_format_of(entry->name, &format);
    if (frame >= 0 && is_readable && format != GF_PICTURE_JPEG && entry->name[0] != '.') {
        const char *path = gf_arena_string(&out->arena, entry->path);
        if (!path || !GF_RESERVE(out->frames, out->capacity, out->count + 1))
            return gf_fail_memory(error);
        out->frames[out->count++].path = path;
        return GF_OK;
    }
    if (is_art(s->case_folder, ".", entry->name))
        return GF_OK;
    bool is_lossy = is_readable && format == GF_PICTURE_JPEG;
    return add_unusable(out, entry->path, is_lossy ? "JPEG changes pixels; save frames as PNG" : GF_WHAT_A_FRAME_IS,
                        frame, error);
}

static bool belongs_to_nested_case(const search *s, const char *inside)
{
    char part[PATH_MAX];
    snprintf(part, sizeof part, "%s", inside);
    for (char *end = part + strlen(part); end && s->case_folder; end = strrchr(part, '/')) {
        *end = '\0';
        if (gf_is_case(s->case_folder, part))
            return true;
    }
    return false;
}

static gf_status take_subfolder(const search *s, const gf_walked_folder *folder, gf_error *error)
{
    if (belongs_to_nested_case(s, folder->inside))
        return GF_OK;
    if (folder->problem)
        return add_unusable(s->out, folder->path, folder->problem, -1, error);
    for (size_t i = 0; i < folder->listing.count; i++) {
        const gf_folder_entry *entry = &folder->listing.entries[i];
        if (is_recorded(folder, entry, s->case_folder) && !(s->source && gf_source_reads_file(s->source, entry->path)))
            return add_unusable(s->out, entry->path, "it is in a subfolder of the recording", -1, error);
    }
    return GF_OK;
}

static gf_status take_folder(void *context, const gf_walked_folder *folder, gf_error *error)
{
    const search *s = context;
    if (strcmp(folder->inside, ".") != 0)
        return take_subfolder(s, folder, error);
    for (size_t i = 0; i < folder->listing.count; i++) {
        const gf_folder_entry *entry = &folder->listing.entries[i];
        if (!is_recorded(folder, entry, NULL))
            continue;
        if (!gf_is_picture_name(entry->name))
            GF_TRY(take_trace(s->out, entry, error));
        else if (!s->source || !gf_source_reads_file(s->source, entry->path))
            GF_TRY(take_picture(s, entry, error));
    }
    return GF_OK;
}

/* They would pass, and say nothing of any other renderer. A link to one is no better. */
static gf_status refuse_goldens(const char *case_folder, gf_recording *recording, gf_error *error)
{
    const char *sum = gf_path_join(&recording->arena, case_folder, GF_SUM_NAME);
    if (!sum)
        return gf_fail_memory(error);
    bool has_goldens = gf_file_kind_of(sum) != GF_FILE_MISSING;
    for (size_t i = 0; has_goldens && i < recording->count; i++) {
        const char *golden = gf_golden_path(&recording->arena, case_folder, recording->frames[i].frame);
        if (!golden)
            return gf_fail_memory(error);
        if (!gf_file_is_same(golden, recording->frames[i].path))
            continue;
        return gf_fail_in(
            recording->frames[i].path, error, GF_ERROR_ARGUMENT,
            "this is one of the case's own goldens, which goldframe drew; give the folder that your engine wrote");
    }
    return GF_OK;
}

gf_status gf_recording_find(const char *folder, const gf_source *source, const char *report_folder, gf_recording *out,
                            gf_error *error)
{
    *out = (gf_recording){0};
    search s = {source, source ? gf_path_folder(&out->arena, source->path) : NULL, out};
    if (source && !s.case_folder)
        return gf_fail_memory(error);
    GF_TRY(gf_folder_walk(folder, report_folder, take_folder, &s, error));
    if (out->count == 0)
        return GF_OK;
    GF_TRY(number_frames(folder, out, error));
    return source ? refuse_goldens(s.case_folder, out, error) : GF_OK;
}

void gf_recording_free(gf_recording *recording)
{
    gf_free(recording->frames);
    gf_free(recording->unusable);
    gf_arena_free(&recording->arena);
    *recording = (gf_recording){0};
}

bool gf_is_screenshot(const gf_image *picture)
{
    for (size_t i = 3; i < gf_image_bytes(picture); i += 4)
        if (picture->pixels[i] != 255)
            return false;
    return true;
}
