#include "tools/diff/diff_report.h"

#include "base/minmax.h"
#include "base/pool.h"
#include "file/io/file.h"
#include "render/image/image.h"
#include "tools/diff/picture_source.h"
#include "tools/output/terminal.h"
#include "tools/report/folder.h"
#include "tools/report/paths.h"
#include "tools/suite/case_run.h"

#include <stdlib.h>

typedef struct reporting {
    const gf_diff *diff;
    gf_suite_options options;
    gf_report *report;
    gf_progress progress;
    pthread_mutex_t lock; /* of the failure */
    gf_error failure;
} reporting;

typedef struct pair_run {
    gf_case_run run;
    const gf_diff *diff;
    size_t index;
    gf_source *sides[2]; /* expected and actual; NULL where there is no such picture */
} pair_run;

gf_status gf_diff_begin_report(const gf_diff *diff, const char *folder, gf_error *error)
{
    gf_arena arena = {0};
    const char *cases = gf_path_join(&arena, folder, GF_REPORT_CASES);
    gf_status status = cases ? GF_OK : gf_fail_memory(error);
    for (int i = 0; i < 2 && status == GF_OK; i++)
        if (gf_path_lies_inside(diff->inputs[i], cases))
            status = gf_fail(error, GF_ERROR_ARGUMENT, GF_PART_OF_THE_REPORT, diff->inputs[i]);
    gf_arena_free(&arena);
    return status == GF_OK ? gf_report_begin(folder, error) : status;
}

/* Sets NULL for a side that has no such frame. */
static gf_status read_both(const pair_run *pair, int number, const gf_image *out[2], gf_error *error)
{
    for (int i = 0; i < 2; i++) {
        gf_frame frame = {0};
        if (pair->sides[i] && number < pair->sides[i]->frame_count)
            GF_TRY(gf_source_read(pair->sides[i], number, &frame, error));
        out[i] = frame.image;
    }
    return GF_OK;
}

static void allow_small_differences(gf_image *allowed, const gf_image *actual, int max_diff)
{
    for (size_t at = 0; at < gf_image_bytes(allowed); at += 4)
        if (gf_pixel_difference(allowed->pixels + at, actual->pixels + at) <= max_diff)
            memcpy(allowed->pixels + at, actual->pixels + at, 4);
}

static gf_status get_pictures(void *context, int frame, gf_frame_pictures *out, gf_error *error)
{
    const pair_run *pair = context;
    const gf_image *both[2];
    GF_TRY(read_both(pair, frame, both, error));
    out->expected = gf_image_retain(both[0]);
    out->actual = gf_image_retain(both[1]);
    if (!both[0] || !both[1])
        return GF_OK;
    GF_TRY(gf_image_copy(both[0], &out->allowed, error));
    if (both[0]->width == both[1]->width && both[0]->height == both[1]->height)
        allow_small_differences(out->allowed, both[1], pair->diff->limits.max_diff);
    return GF_OK;
}

static gf_status find_bad_frames(pair_run *pair, gf_error *error)
{
    gf_case_run *run = &pair->run;
    for (int frame = 0; frame < run->frame_count; frame++) {
        const gf_image *both[2];
        GF_TRY(read_both(pair, frame, both, error));
        run->bad[frame] = !both[0] || !both[1] || !gf_compare(both[0], both[1], pair->diff->limits).matches;
    }
    /* Timing, a fallback picture and the low 8 of 16 bits do not show in the frames. */
    const gf_file_comparison *found = &pair->diff->results[pair->index].comparison;
    if (gf_first_frame(run, run->bad) < 0)
        run->bad[gf_clamp_int(found->bad_frames ? found->frame : found->mistimed_frame, 0, run->frame_count - 1)] =
            true;
    memcpy(run->has_picture, run->bad, (size_t)run->frame_count);
    return GF_OK;
}

static void describe(pair_run *pair)
{
    gf_case_run *run = &pair->run;
    const gf_diff_result *result = &pair->diff->results[pair->index];
    const char *kind = !pair->sides[0]                       ? "added"
                       : !pair->sides[1]                     ? "missing"
                       : result->comparison.pixels.same_size ? "difference"
                                                             : "size";
    run->summary = !pair->sides[0]        ? "the picture is new"
                   : !pair->sides[1]      ? "the picture is missing"
                   : run->frame_count > 1 ? NULL
                                          : "the picture differs";
    gf_buffer text = {0};
    gf_diff_describe(pair->diff, pair->index, &text);
    gf_causes_take(&run->causes, kind, NULL, gf_first_frame(run, run->bad), &text);
}

/* The new file is kept whole, since its format, its depth and its timing belong to it. */
static gf_status keep_for_accept(pair_run *pair, gf_error *error)
{
    gf_case_run *run = &pair->run;
    const gf_case *subject = run->subject;
    GF_TRY(gf_case_fingerprint(pair->sides[0], subject->root, subject->inside, &run->fingerprint, error));
    GF_TRY(gf_case_fingerprint(pair->sides[1], subject->root, subject->inside, &run->new_fingerprint, error));
    if (!pair->sides[1])
        return GF_OK;
    return gf_report_add_file(run->options->report_folder, subject->name, GF_REPORT_PICTURE,
                              gf_picture_source_bytes(pair->sides[1]), error);
}

static gf_status judge(pair_run *pair, gf_error *error)
{
    gf_case_run *run = &pair->run;
    const gf_diff_result *result = &pair->diff->results[pair->index];
    if (result->error)
        return gf_propagate(result->error, error);
    int count = result->comparison.frames[0];
    for (int i = 0; i < 2 && !gf_diff_matches(result); i++) {
        GF_TRY(gf_picture_source_open(pair->diff->pairs[pair->index].paths[i], &pair->sides[i], error));
        run->source = run->source ? run->source : pair->sides[i];
        count = pair->sides[i] ? gf_max_int(count, pair->sides[i]->frame_count) : count;
    }
    GF_TRY(gf_case_run_set_length(run, count, error));
    memset(run->judged, true, (size_t)count);
    if (gf_diff_matches(result))
        return GF_OK;
    GF_TRY(find_bad_frames(pair, error));
    describe(pair);
    GF_TRY(gf_diagnose_pictures(run, &(gf_diagnosis_desc){.context = pair, .get_pictures = get_pictures}, error));
    if (run->options->report_folder && pair->diff->of_folders && run->report_failure.status == GF_OK)
        run->can_accept = keep_for_accept(pair, &run->report_failure) == GF_OK;
    return run->causes.failed ? gf_fail_memory(error) : GF_OK;
}

static void report_pair(void *context, size_t index, int worker)
{
    (void)worker;
    reporting *all = context;
    gf_result *result = &all->report->results[index];
    const gf_case subject = {
        .name = result->name, .root = all->diff->inputs[0], .inside = all->diff->pairs[index].name};
    pair_run pair = {.run = {.options = &all->options, .subject = &subject}, .diff = all->diff, .index = index};
    gf_error failure = {0};
    gf_case_run_write_result(&pair.run, judge(&pair, &failure) == GF_OK ? NULL : &failure, result);
    if (!result->json)
        gf_error_set(&pair.run.report_failure, GF_ERROR_MEMORY, "out of memory");
    pthread_mutex_lock(&all->lock);
    if (all->failure.status == GF_OK)
        all->failure = pair.run.report_failure;
    pthread_mutex_unlock(&all->lock);
    gf_source_close(pair.sides[0]);
    gf_source_close(pair.sides[1]);
    gf_causes_free(&pair.run.causes);
    gf_arena_free(&pair.run.arena);
    gf_progress_advance(&all->progress, 1);
}

static gf_status describe_run(const gf_diff *diff, gf_report *report, gf_error *error)
{
    report->mode = GF_DIFF_MODE;
    report->renderer =
        gf_arena_printf(&report->arena, "%s (actual), compared with %s (expected)", diff->inputs[1], diff->inputs[0]);
    bool has_flags = diff->limits.max_diff || diff->limits.max_pixels;
    if (has_flags)
        report->flags = gf_arena_printf(&report->arena, "--max-diff %d --max-pixels %lld", diff->limits.max_diff,
                                        (long long)diff->limits.max_pixels);
    return report->renderer && (report->flags || !has_flags) ? GF_OK : gf_fail_memory(error);
}

gf_status gf_diff_report(const gf_diff *diff, const char *folder, gf_report *report, gf_error *error)
{
    GF_TRY(describe_run(diff, report, error));
    report->results = gf_alloc(diff->count, sizeof *report->results);
    if (!report->results)
        return gf_fail_memory(error);
    report->count = report->capacity = diff->count;
    for (size_t i = 0; i < diff->count; i++)
        if (!(report->results[i].name = gf_readable_path(&report->arena, diff->pairs[i].name)))
            return gf_fail_memory(error);

    reporting all = {diff, {.mode = GF_SUITE_DIFF, .report_folder = folder}, report, .lock = PTHREAD_MUTEX_INITIALIZER};
    gf_pool *pool;
    GF_TRY(gf_pool_create(diff->threads, &pool, error));
    gf_progress_begin(&all.progress, "reporting", diff->count);
    gf_pool_run(pool, diff->count, report_pair, &all);
    gf_progress_end(&all.progress);
    gf_pool_destroy(pool);
    return gf_propagate(&all.failure, error);
}
