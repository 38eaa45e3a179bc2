#include "tools/output/frame_list.h"

#include "base/digits.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/words.h"

static bool skip(const char **text, const char *word)
{
    *text += strspn(*text, " ");
    if (!gf_starts_with_word(*text, word))
        return false;
    *text += strlen(word);
    return true;
}

static bool scan_frame(const char **text, int last, int *frame)
{
    *frame = last;
    return skip(text, "last") || gf_scan_count(text, frame);
}

typedef struct frame_range {
    int first, last, step;
} frame_range;

static bool scan_range(const char **text, int last, frame_range *out)
{
    *out = (frame_range){0, last, 1};
    if (!skip(text, "all")) {
        if (!scan_frame(text, last, &out->first))
            return false;
        out->last = out->first;
        if (skip(text, "-") && !scan_frame(text, last, &out->last))
            out->last = out->first > last ? out->first : last;
    }
    return !skip(text, ":") || (gf_scan_count(text, &out->step) && out->step > 0);
}

/* Sets chosen[n] for each frame n that the text names. */
static gf_status mark_frames(const char *flag, const char *text, const gf_source *source, bool *chosen, gf_error *error)
{
    int last = source->frame_count - 1;
    const char *at = text;
    bool understood = true;
    do {
        frame_range range;
        if (skip(&at, "capture")) {
            for (size_t i = 0; i < source->capture_count; i++)
                chosen[source->captures[i]] = true;
            continue;
        }
        understood = scan_range(&at, last, &range);
        if (understood && range.first > range.last)
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s: %d-%d runs backwards", flag, range.first, range.last);
        if (understood && range.last > last)
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s: %s has no frame %d; its frames are 0 to %d", flag,
                           source->path, range.last, last);
        for (int64_t frame = range.first; understood && frame <= range.last; frame += range.step)
            chosen[frame] = true;
    } while (understood && skip(&at, ","));
    if (!understood || *at)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s takes all, capture, or numbers and ranges such as 0,10-20,45, not \"%s\"", flag, text);
    return GF_OK;
}

gf_status gf_frame_list_parse(const char *flag, const char *const *texts, size_t text_count, const gf_source *source,
                              gf_frame_list *out, gf_error *error)
{
    int frame_count = source->frame_count;
    *out = (gf_frame_list){gf_alloc((size_t)frame_count, sizeof(int)), 0, gf_alloc((size_t)frame_count, sizeof(bool))};
    gf_status status = out->numbers && out->chosen ? GF_OK : gf_fail_memory(error);
    for (size_t i = 0; i < text_count && status == GF_OK; i++)
        status = mark_frames(flag, texts[i], source, out->chosen, error);
    for (int frame = 0; status == GF_OK && frame < frame_count; frame++)
        if (out->chosen[frame])
            out->numbers[out->count++] = frame;
    if (status == GF_OK && !out->count)
        status = gf_fail(error, GF_ERROR_ARGUMENT, "%s captures no frame; choose some with %s", source->path, flag);
    if (status != GF_OK)
        gf_frame_list_free(out);
    return status;
}

void gf_frame_list_free(gf_frame_list *list)
{
    gf_free(list->numbers);
    gf_free(list->chosen);
    *list = (gf_frame_list){0};
}

int gf_frame_list_step(const gf_frame_list *list)
{
    int step = list->count > 1 ? list->numbers[1] - list->numbers[0] : 1;
    for (size_t i = 2; i < list->count; i++)
        if (list->numbers[i] - list->numbers[i - 1] != step)
            return 1;
    return step;
}
