/* What the pictures of bad frames show, whichever way they were found bad. */
#include "tools/suite/case_run.h"

#include "file/io/file.h"
#include "render/image/image.h"
#include "tools/report/folder.h"

enum { MOST_SHOWN = 8, FEWEST_EXTRA = 2, MOST_TIMED = 8 };

static void free_pictures(gf_frame_pictures *pictures)
{
    gf_image_destroy(pictures->expected);
    gf_image_destroy(pictures->actual);
    gf_image_destroy(pictures->allowed);
}

/* Counts the bad pictures that the delay puts right; 0 if there is one that it does not. */
static gf_status count_fixed(gf_case_run *run, const gf_diagnosis_desc *diagnosis, int late, int *fixed,
                             gf_error *error)
{
    *fixed = 0;
    for (int frame = 0; frame < run->frame_count && *fixed < MOST_TIMED; frame++) {
        int other = frame + diagnosis->direction * late;
        if (!run->has_picture[frame] || other < 0 || other >= run->frame_count)
            continue;
        bool fits;
        GF_TRY(diagnosis->fits(diagnosis->context, frame, late, &fits, error));
        *fixed = fits ? *fixed + 1 : 0;
        if (!fits)
            break;
    }
    return GF_OK;
}

static gf_status find_lateness(gf_case_run *run, const gf_diagnosis_desc *diagnosis, int first, gf_error *error)
{
    for (size_t i = 0; i < run->causes.count; i++)
        if (strcmp(run->causes.items[i].kind, "timing") == 0 && !run->causes.items[i].subject)
            return GF_OK; /* the hashes or the trace have said so already */
    for (int step = 0, fixed = 0; step < 2 * GF_MOST_FRAMES_LATE && !fixed; step++) {
        int late = gf_nth_lateness(step);
        GF_TRY(count_fixed(run, diagnosis, late, &fixed, error));
        /* Something that only moves more slowly is also late in any one picture. */
        if (fixed == 1)
            gf_causes_add(&run->causes, "timing", NULL, first,
                          "one picture looks %s: with that offset, it is %s; no other could be tried",
                          gf_lateness(late).text, diagnosis->timing_note);
        else if (fixed)
            gf_causes_add(&run->causes, "timing", NULL, first,
                          "the frames are right, but %s: with that offset, %d bad pictures are %s",
                          gf_lateness(late).text, fixed, diagnosis->timing_note);
    }
    return GF_OK;
}

static gf_status describe(gf_case_run *run, int frame, const gf_frame_pictures *pictures, gf_error *error)
{
    if (!pictures->expected || !pictures->allowed)
        return GF_OK;
    gf_difference difference = {frame, pictures->expected, pictures->actual, pictures->allowed,
                                gf_compare(pictures->allowed, pictures->actual, (gf_compare_limits){0})};
    const gf_comparison *found = &difference.comparison;
    if (pictures->allowed == pictures->expected) {
        gf_buffer text = {0};
        gf_buffer_printf(&text, "frame %d: ", frame);
        gf_comparison_describe(found, &text);
        gf_causes_take(&run->causes, "difference", NULL, frame, &text);
    }
    if (!found->same_size || !found->counted || gf_causes_have(&run->causes, "driver"))
        return GF_OK;
    run->has_worst_pixel = true;
    run->worst_frame = frame;
    run->worst_pixel = (gf_pixel){found->worst_x, found->worst_y};
    gf_causes_from_pixels(&run->causes, &difference);
    gf_source *source = run->source;
    return source->type->locate ? source->type->locate(source, &difference, &run->causes, error) : GF_OK;
}

static gf_status show(gf_case_run *run, int frame, const gf_frame_pictures *pictures, gf_error *error)
{
    gf_image *difference = NULL;
    const gf_image *right = pictures->allowed ? pictures->allowed : pictures->expected;
    if (right && pictures->actual)
        GF_TRY(gf_difference_picture(right, pictures->actual, (gf_compare_limits){0}, &difference, error));
    (void)gf_report_add_frame(run->options->report_folder, run->subject->name, frame, pictures->expected,
                              pictures->actual, difference, &run->report_failure);
    gf_image_destroy(difference);
    return GF_OK;
}

/* Whether `accept` might store this frame: its golden is wrong or missing, or --frames left it out. */
static bool may_be_stored(gf_case_run *run, int frame)
{
    if (!run->captured[frame] || run->bad[frame] || !run->chosen[frame])
        return run->captured[frame];
    const char *path = gf_golden_path(&run->arena, run->subject->path, frame);
    return !path || gf_file_kind_of(path) == GF_FILE_MISSING;
}

/* A report would be huge with every bad frame. Against goldens it has the first, and all that have a picture or would
 * be given one; then a few more: the first of each run of bad frames, or all if they are few. Without goldens, only
 * frames that have pictures can be shown. */
static void choose_shown(gf_case_run *run, const gf_sum_builder *builder)
{
    bool has_all = run->options->mode == GF_SUITE_EXACT, are_few = gf_count_frames(run, run->bad) <= MOST_SHOWN;
    bool is_acceptable = has_all || run->options->mode == GF_SUITE_DIFF;
    int first = gf_first_frame(run, run->bad), count = 0;
    for (int frame = 0; frame < run->frame_count && (is_acceptable || count < MOST_SHOWN); frame++) {
        run->shown[frame] = run->has_picture[frame] || (has_all && (frame == first || may_be_stored(run, frame)));
        count += run->shown[frame];
    }
    count = count < MOST_SHOWN - FEWEST_EXTRA ? count : MOST_SHOWN - FEWEST_EXTRA;
    for (int frame = 1; has_all && frame < run->frame_count && count < MOST_SHOWN; frame++) {
        if (run->bad[frame] && !run->shown[frame] && (are_few || !run->bad[frame - 1]) &&
            gf_sum_builder_has_image(builder, frame)) {
            run->shown[frame] = true;
            count++;
        }
    }
}

gf_status gf_diagnose_pictures(gf_case_run *run, const gf_diagnosis_desc *diagnosis, gf_error *error)
{
    int first = gf_first_frame(run, run->has_picture);
    if (first >= 0 && diagnosis->fits)
        GF_TRY(find_lateness(run, diagnosis, first, error));
    if (run->options->report_folder)
        choose_shown(run, diagnosis->builder);
    gf_status status = GF_OK;
    for (int frame = 0; status == GF_OK && frame < run->frame_count; frame++) {
        if (frame != first && !run->shown[frame])
            continue;
        gf_frame_pictures pictures = {0};
        status = diagnosis->get_pictures(diagnosis->context, frame, &pictures, error);
        if (status == GF_OK && !run->chosen[frame] && !pictures.expected)
            (void)gf_golden_load(run->subject->path, frame, &pictures.expected, NULL);
        if (status == GF_OK && run->shown[frame] && run->report_failure.status == GF_OK)
            status = show(run, frame, &pictures, error);
        if (status == GF_OK && frame == first)
            status = describe(run, frame, &pictures, error);
        free_pictures(&pictures);
    }
    return status;
}
