/* What the pictures of bad frames show, whichever way they were found bad. */
#include "tools/suite/trial.h"

#include "image/image.h"
#include "tools/report/folder.h"

enum { MOST_SHOWN = 8, MOST_SHOWN_WITH_PICTURES = 6, MOST_TIMED = 8 };

static void free_evidence(gf_evidence *evidence)
{
    gf_image_destroy(evidence->expected);
    gf_image_destroy(evidence->actual);
    gf_image_destroy(evidence->allowed);
}

/* Counts the bad pictures that the delay puts right; 0 if there is one that it does not. */
static gf_status count_mended(gf_trial *trial, const gf_inquiry *inquiry, int late, int *mended, gf_error *error)
{
    *mended = 0;
    for (int frame = 0; frame < trial->frame_count && *mended < MOST_TIMED; frame++) {
        int other = frame + inquiry->direction * late;
        if (!trial->pictured[frame] || other < 0 || other >= trial->frame_count)
            continue;
        bool fits;
        GF_TRY(inquiry->fits(inquiry->context, frame, late, &fits, error));
        *mended = fits ? *mended + 1 : 0;
        if (!fits)
            break;
    }
    return GF_OK;
}

static gf_status find_lateness(gf_trial *trial, const gf_inquiry *inquiry, int first, gf_error *error)
{
    for (size_t i = 0; i < trial->causes.count; i++)
        if (strcmp(trial->causes.items[i].kind, "timing") == 0 && !trial->causes.items[i].subject)
            return GF_OK; /* the hashes or the trace have said so already */
    for (int step = 0, mended = 0; step < 2 * GF_MOST_FRAMES_LATE && !mended; step++) {
        int late = gf_nth_lateness(step);
        GF_TRY(count_mended(trial, inquiry, late, &mended, error));
        /* Something that only moves more slowly is also late in any one picture. */
        if (mended == 1)
            gf_causes_add(&trial->causes, "timing", NULL, first,
                          "one picture looks %s: so moved, it is %s; no other could be tried", gf_lateness(late).text,
                          inquiry->timing_note);
        else if (mended)
            gf_causes_add(&trial->causes, "timing", NULL, first,
                          "the frames are right, but %s: so moved, %d bad pictures are %s", gf_lateness(late).text,
                          mended, inquiry->timing_note);
    }
    return GF_OK;
}

static gf_status describe(gf_trial *trial, int frame, const gf_evidence *evidence, gf_error *error)
{
    if (!evidence->expected || !evidence->allowed)
        return GF_OK;
    gf_difference difference = {frame, evidence->expected, evidence->actual, evidence->allowed,
                                gf_compare(evidence->allowed, evidence->actual, (gf_compare_limits){0})};
    const gf_comparison *found = &difference.comparison;
    if (evidence->allowed == evidence->expected) {
        gf_buffer text = {0};
        gf_buffer_printf(&text, "frame %d: ", frame);
        gf_comparison_describe(found, &text);
        gf_causes_take(&trial->causes, "difference", NULL, frame, &text);
    }
    if (!found->same_size || !found->counted)
        return GF_OK;
    trial->has_worst_pixel = true;
    trial->worst_frame = frame;
    trial->worst_pixel = (gf_pixel){found->worst_x, found->worst_y};
    gf_causes_from_pixels(&trial->causes, &difference);
    const gf_draw_list *list;
    GF_TRY(gf_worker_list(trial->worker, trial->scene, frame, &list, error));
    return gf_causes_from_draws(&trial->causes, &difference, list, error);
}

static gf_status show(gf_trial *trial, int frame, const gf_evidence *evidence, gf_error *error)
{
    gf_image *difference = NULL;
    const gf_image *right = evidence->allowed ? evidence->allowed : evidence->expected;
    if (right)
        GF_TRY(gf_difference_picture(right, evidence->actual, (gf_compare_limits){0}, &difference, error));
    (void)gf_report_add_frame(trial->options->report_folder, trial->subject->name, frame, evidence->expected,
                              evidence->actual, difference, &trial->report_failure);
    gf_image_destroy(difference);
    return GF_OK;
}

/* A report would be huge with every bad frame. It has the first; then those with pictures; then the first of each run
 * of bad frames, or all if they are few. Without goldens, only frames that have pictures can be shown. */
static void choose_shown(gf_trial *trial)
{
    bool has_all = trial->options->mode == GF_SUITE_EXACT, are_few = gf_trial_count(trial, trial->bad) <= MOST_SHOWN;
    int first = gf_trial_first(trial, trial->bad), count = 0;
    int most_with_pictures = has_all ? MOST_SHOWN_WITH_PICTURES : MOST_SHOWN;
    for (int frame = 0; frame < trial->frame_count && count < most_with_pictures; frame++) {
        trial->shown[frame] = trial->pictured[frame] || (has_all && frame == first);
        count += trial->shown[frame];
    }
    for (int frame = 1; has_all && frame < trial->frame_count && count < MOST_SHOWN; frame++) {
        if (trial->bad[frame] && !trial->shown[frame] &&
            (are_few || !trial->bad[frame - 1] || trial->captured[frame])) {
            trial->shown[frame] = true;
            count++;
        }
    }
}

gf_status gf_trial_inquire(gf_trial *trial, const gf_inquiry *inquiry, gf_error *error)
{
    int first = gf_trial_first(trial, trial->pictured);
    if (first >= 0 && inquiry->fits)
        GF_TRY(find_lateness(trial, inquiry, first, error));
    if (trial->options->report_folder)
        choose_shown(trial);
    gf_status status = GF_OK;
    for (int frame = 0; status == GF_OK && frame < trial->frame_count; frame++) {
        if (frame != first && !trial->shown[frame])
            continue;
        gf_evidence evidence = {0};
        status = inquiry->gather(inquiry->context, frame, &evidence, error);
        if (status == GF_OK && trial->shown[frame] && trial->report_failure.status == GF_OK)
            status = show(trial, frame, &evidence, error);
        if (status == GF_OK && frame == first)
            status = describe(trial, frame, &evidence, error);
        free_evidence(&evidence);
    }
    return status;
}
