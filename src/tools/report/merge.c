#include "tools/report/merge.h"

#include "base/words.h"
#include "file/io/file.h"
#include "tools/report/folder.h"

#include <stdlib.h>

typedef struct shard {
    gf_report report;
    const char *folder;
} shard;

static int by_number(const void *left, const void *right)
{
    const shard *a = left, *b = right;
    return a->report.shard != b->report.shard ? a->report.shard - b->report.shard : strcmp(a->folder, b->folder);
}

static bool differ(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
}

static gf_status check_same_run(const shard *first, const shard *other, gf_error *error)
{
    const gf_report *a = &first->report, *b = &other->report;
    if (differ(a->flags, b->flags))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s and %s are not shards of one run: the first had %s, the second %s",
                       first->folder, other->folder, a->flags ? a->flags : "no flags",
                       b->flags ? b->flags : "no flags");
    const char *reason = NULL;
    if (a->shard_count != b->shard_count)
        reason = "their counts of shards differ";
    else if (differ(a->mode, b->mode) || differ(a->profile, b->profile))
        reason = "their flags differ";
    else if (!a->scenes != !b->scenes)
        reason = "different releases of goldframe wrote them";
    else if (differ(a->suite, b->suite) || differ(a->scenes, b->scenes))
        reason = "their cases, scenes or assets differ";
    else if (differ(a->goldens, b->goldens))
        reason = "their goldens differ";
    return reason ? gf_fail(error, GF_ERROR_ARGUMENT, "%s and %s are not shards of one run: %s", first->folder,
                            other->folder, reason)
                  : GF_OK;
}

gf_status gf_merge_check_folder(const char *const *paths, size_t count, const char *folder, gf_error *error)
{
    gf_arena arena = {0};
    bool is_input = false;
    for (size_t i = 0; i < count; i++) {
        const char *own = gf_file_kind_of(paths[i]) == GF_FILE_REGULAR ? gf_path_folder(&arena, paths[i]) : paths[i];
        is_input |= own && gf_file_is_same(own, folder);
    }
    gf_arena_free(&arena);
    if (is_input)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is one of the reports to merge; give -o another folder", folder);
    gf_report old;
    const char *found;
    bool is_shard = gf_report_load(folder, &old, &found, NULL) == GF_OK && old.shard_count;
    gf_report_free(&old);
    return is_shard ? gf_fail(error, GF_ERROR_ARGUMENT, "%s is the report of a shard; give -o another folder", folder)
                    : GF_OK;
}

static gf_status check_shards(const shard *shards, size_t count, gf_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const gf_report *report = &shards[i].report;
        if (report->shard_count == 0 && count > 1)
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s is the report of a whole run, not of a --shard",
                           shards[i].folder);
        GF_TRY(check_same_run(shards, &shards[i], error));
        if (i > 0 && report->shard == shards[i - 1].report.shard)
            return gf_fail(error, GF_ERROR_ARGUMENT, "shard %d/%d is there twice: in %s and in %s", report->shard,
                           report->shard_count, shards[i - 1].folder, shards[i].folder);
    }
    int expected = shards->report.shard_count, missing = 1;
    while ((size_t)missing <= count && shards[missing - 1].report.shard == missing)
        missing++;
    if (missing <= expected)
        return gf_fail(error, GF_ERROR_ARGUMENT, "shard %d/%d is missing; only %zu of the %d reports %s given", missing,
                       expected, count, expected, count == 1 ? "was" : "were");
    return GF_OK;
}

/* Each shard found traits from its own frames, which one run would have held to the same ones. GL's shards may really
 * have had different drivers. A run that has failed anyway still gets its report. */
static gf_status check_one_renderer(const shard *shards, size_t count, gf_error *error)
{
    int64_t common = -1;
    const shard *narrowest = shards, *odd = NULL;
    for (const shard *at = shards; at < shards + count; at++) {
        const gf_report *report = &at->report;
        if (gf_report_count_from(report, GF_OUTCOME_FAILED) || differ(report->renderer, shards->report.renderer))
            return GF_OK;
        int64_t left = report->traits && report->fitting_traits ? common & report->fitting_traits : common;
        if (!left && !odd)
            odd = at;
        else if (left != common)
            narrowest = at;
        common = left;
    }
    return odd ? gf_fail(error, GF_ERROR_ARGUMENT,
                         "no one renderer could have drawn all the shards' frames: %s passed with \"%s\", and %s with "
                         "\"%s\"; "
                         "run check without --shard to see which frames do not fit",
                         narrowest->folder, narrowest->report.traits, odd->folder, odd->report.traits)
               : GF_OK;
}

static void add_once(gf_buffer *list, const char *separator, const char *text)
{
    if (text && !strstr(gf_buffer_text(list), text))
        gf_buffer_printf(list, "%s%s", list->size ? separator : "", text);
}

/* Machines may differ, and each shard finds traits from its own frames, so each of these is named once. */
static gf_status join_renderers(const shard *shards, size_t count, gf_report *out, gf_error *error)
{
    gf_buffer names = {0}, traits = {0};
    for (size_t i = 0; i < count; i++) {
        add_once(&names, "; ", shards[i].report.renderer);
        add_once(&traits, " / ", shards[i].report.traits);
    }
    out->renderer = gf_buffer_move(&names, &out->arena);
    const char *all_traits = gf_buffer_move(&traits, &out->arena);
    out->traits = all_traits && *all_traits ? all_traits : NULL;
    return out->renderer && all_traits ? GF_OK : gf_fail_memory(error);
}

static gf_status copy_text(gf_report *report, const char *text, const char **out, gf_error *error)
{
    *out = text ? gf_arena_string(&report->arena, text) : NULL;
    return *out || !text ? GF_OK : gf_fail_memory(error);
}

static gf_status take_results(gf_report *from, gf_report *out, gf_error *error)
{
    for (size_t i = 0; i < from->count; i++) {
        gf_result result = from->results[i];
        result.name = gf_arena_string(&out->arena, result.name);
        if (!result.name || !GF_RESERVE(out->results, out->capacity, out->count + 1))
            return gf_fail_memory(error);
        out->results[out->count++] = result;
        from->results[i].json = NULL;
    }
    out->pixels += from->pixels;
    out->wide_pixels += from->wide_pixels;
    return GF_OK;
}

static gf_status merge(shard *shards, size_t count, const char *folder, gf_report *out, gf_error *error)
{
    qsort(shards, count, sizeof *shards, by_number);
    GF_TRY(check_shards(shards, count, error));
    GF_TRY(check_one_renderer(shards, count, error));
    GF_TRY(join_renderers(shards, count, out, error));
    GF_TRY(copy_text(out, shards->report.mode, &out->mode, error));
    GF_TRY(copy_text(out, shards->report.flags, &out->flags, error));
    GF_TRY(copy_text(out, shards->report.profile, &out->profile, error));
    for (size_t i = 0; i < count; i++)
        GF_TRY(take_results(&shards[i].report, out, error));
    if (out->count == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the reports hold no case");
    qsort(out->results, out->count, sizeof *out->results, gf_by_name);
    for (size_t i = 1; i < out->count; i++)
        if (gf_by_name(&out->results[i - 1], &out->results[i]) == 0)
            return gf_fail(error, GF_ERROR_ARGUMENT, "the case \"%s\" is in two shards", out->results[i].name);

    GF_TRY(gf_report_begin(folder, error));
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < shards[i].report.count; at++)
            if (shards[i].report.results[at].outcome == GF_OUTCOME_FAILED)
                GF_TRY(gf_report_copy_case(shards[i].folder, folder, shards[i].report.results[at].name, error));
    return GF_OK;
}

gf_status gf_report_merge(const char *const *paths, size_t count, const char *folder, gf_report *out, gf_error *error)
{
    *out = (gf_report){0};
    shard *shards = gf_alloc(count, sizeof *shards);
    if (!shards)
        return gf_fail_memory(error);
    gf_status status = GF_OK;
    for (size_t i = 0; status == GF_OK && i < count; i++)
        status = gf_report_load(paths[i], &shards[i].report, &shards[i].folder, error);
    if (status == GF_OK)
        status = merge(shards, count, folder, out, error);
    for (size_t i = 0; i < count; i++)
        gf_report_free(&shards[i].report);
    gf_free(shards);
    return status;
}
