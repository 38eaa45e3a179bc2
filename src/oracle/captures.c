#include "oracle/captures.h"

#include "file/json/json_read.h"
#include "oracle/source.h"

#include <stdlib.h>

enum { DEFAULT_CAPTURES = 5 };

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

gf_status gf_captures_read(gf_arena *arena, const gf_json *list, const char *noun, int frame_count, bool may_be_cut,
                           const int **out, size_t *out_count, gf_error *error)
{
    GF_TRY(gf_json_expect(list, "capture", GF_JSON_ARRAY, error));
    size_t count = list ? list->count : DEFAULT_CAPTURES;
    int last = frame_count - 1, *frames = gf_arena_alloc(arena, count, sizeof(int));
    if (!frames)
        return gf_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (!list) {
            frames[i] = (last * (int)i + (DEFAULT_CAPTURES - 1) / 2) / (DEFAULT_CAPTURES - 1);
            continue;
        }
        GF_TRY(gf_json_as_int(&list->items[i], "capture", 0, INT32_MAX, &frames[i], error));
        /* The file's captures suit its own length, which another engine or an override may have cut. */
        if (frames[i] > last && may_be_cut && list->items[i].line)
            frames[i] = last;
        if (frames[i] > last)
            return gf_json_fail(&list->items[i], error, "\"capture\" has frame %d, but the %s's frames are 0 to %d",
                                frames[i], noun, last);
    }
    qsort(frames, count, sizeof(int), compare_ints);
    *out = frames;
    *out_count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || frames[i] != frames[*out_count - 1])
            frames[(*out_count)++] = frames[i];
    return GF_OK;
}

bool gf_source_captures(const gf_source *source, int number)
{
    return source->capture_count &&
           bsearch(&number, source->captures, source->capture_count, sizeof number, compare_ints);
}
