/* The CPU's frames against a case's goldens: every frame by its hash, and each stored picture by its pixels. */
#include "tools/suite/trial.h"

#include "format/file.h"
#include "format/picture.h"
#include "image/image.h"
#include "oracle/record.h"
#include "tools/report/folder.h"
#include "tools/suite/trust.h"

enum {
    MOST_PICTURES_NAMED = 3,
    MOST_FRAMES_NAMED = 12,
    /* A delay rounds each frame's time anew, so a frame that is late is seldom the very same as its golden. */
    ROUNDING_LEVELS = 2,
    ROUNDING_SHARE = 50 /* at most 1/50 as many pixels may differ as do without the delay */
};

typedef struct exact {
    gf_trial *trial;
    gf_sum stored, drawn;
    bool has_sum;
    int faulty_pictures;
    bool *lacking; /* captured frames with no picture, where there is no frames.sum or it has another length */
} exact;

/* Goldens that are missing or damaged fail the case, and --update mends them. Any other failure is an error. */
static gf_status load_sum(exact *check, gf_error *error)
{
    gf_trial *trial = check->trial;
    const char *path = gf_path_join(&trial->arena, trial->subject->path, GF_SUM_NAME);
    if (!path)
        return gf_fail_memory(error);
    gf_error why;
    gf_status status = gf_sum_load(path, &check->stored, &why);
    check->has_sum = status == GF_OK;
    if (status == GF_ERROR_FORMAT)
        gf_causes_add(&trial->causes, "damaged", NULL, -1, "%s", why.message);
    else if (status != GF_OK && gf_file_kind_of(path) == GF_FILE_MISSING)
        gf_causes_add(&trial->causes, "missing", NULL, -1, "%s is missing", path);
    else if (status != GF_OK)
        return gf_pass_on(&why, error);
    trial->failed |= !check->has_sum || check->stored.frame_count != check->drawn.frame_count;
    return GF_OK;
}

static bool sum_has(const exact *check, int frame, gf_hash hash)
{
    return check->has_sum && (size_t)frame < check->stored.frame_count &&
           gf_same_hash(check->stored.frames[frame], hash);
}

/* The picture and frames.sum disagree with each other, whatever is drawn today. */
static void tell_odd_picture(exact *check, const char *path, int frame, gf_hash hash)
{
    gf_buffer text = {0};
    gf_buffer_printf(&text, "%s is not the picture that " GF_SUM_NAME " lists for frame %d", path, frame);
    int twin = -1;
    for (int other = (int)check->stored.frame_count - 1; other >= 0; other--) {
        bool is_likelier = twin < 0 || (other < check->trial->frame_count && check->trial->captured[other]);
        twin = is_likelier && sum_has(check, other, hash) ? other : twin;
    }
    if (gf_same_hash(hash, check->drawn.frames[frame]))
        gf_buffer_add_text(&text, ", but it is what is drawn; an update may have been cut short");
    else if (twin >= 0)
        gf_buffer_printf(&text, "; it is frame %d's, so pictures may have been swapped", twin);
    else if (sum_has(check, frame, check->drawn.frames[frame]))
        gf_buffer_add_text(&text, "; the frame is drawn as listed, so it is the picture that was altered");
    gf_causes_take(&check->trial->causes, "stored-picture", NULL, frame, &text);
}

static bool has_other_length(const exact *check)
{
    return check->has_sum && check->stored.frame_count != check->drawn.frame_count;
}

static gf_status check_picture(exact *check, int frame, gf_error *error)
{
    gf_trial *trial = check->trial;
    const char *path = gf_golden_path(&trial->arena, trial->subject->path, frame);
    if (!path)
        return gf_fail_memory(error);
    gf_image *picture;
    gf_error why;
    gf_status status = gf_picture_load(path, &picture, NULL, &why);
    bool is_missing = status != GF_OK && gf_file_kind_of(path) == GF_FILE_MISSING;
    if (status == GF_ERROR_MEMORY || (status == GF_ERROR_IO && !is_missing))
        return gf_pass_on(&why, error);
    trial->judged[frame] = true;
    if (is_missing && (!check->has_sum || has_other_length(check))) {
        check->lacking[frame] = true;
        trial->bad[frame] |= !check->has_sum; /* else its hash decides: the case fails by its length in any event */
        return GF_OK;
    }
    if (status != GF_OK) {
        trial->bad[frame] = true;
        if (++check->faulty_pictures <= MOST_PICTURES_NAMED)
            gf_causes_add(&trial->causes, is_missing ? "missing" : "damaged", NULL, frame, "%s%s",
                          is_missing ? path : why.message, is_missing ? " is missing" : "");
        return GF_OK;
    }
    gf_hash hash = gf_worker_hash(trial->worker, picture);
    gf_image_destroy(picture);
    trial->pictured[frame] = !gf_same_hash(hash, check->drawn.frames[frame]);
    trial->bad[frame] |= trial->pictured[frame];
    bool is_listed = check->has_sum && (size_t)frame < check->stored.frame_count;
    if (is_listed && !sum_has(check, frame, hash) && ++check->faulty_pictures <= MOST_PICTURES_NAMED)
        tell_odd_picture(check, path, frame, hash);
    return GF_OK;
}

static gf_status compare(exact *check, gf_error *error)
{
    gf_trial *trial = check->trial;
    GF_TRY(gf_sum_set_frame_count(&check->drawn, (size_t)trial->frame_count, error));
    check->lacking = gf_arena_alloc(&trial->arena, (size_t)trial->frame_count, sizeof *check->lacking);
    if (!check->lacking)
        return gf_fail_memory(error);
    GF_TRY(load_sum(check, error));
    GF_TRY(gf_worker_hash_frames(trial->worker, trial->scene, trial->chosen, check->drawn.frames, error));
    for (int frame = 0; frame < trial->frame_count; frame++) {
        if (!trial->chosen[frame])
            continue;
        trial->judged[frame] = check->has_sum;
        trial->bad[frame] = check->has_sum && !sum_has(check, frame, check->drawn.frames[frame]);
        if (trial->captured[frame])
            GF_TRY(check_picture(check, frame, error));
    }
    if (check->faulty_pictures > MOST_PICTURES_NAMED)
        gf_causes_add(&trial->causes, "stored-picture", NULL, -1, "%d stored pictures in all are missing or wrong",
                      check->faulty_pictures);
    return GF_OK;
}

static gf_status gather(void *context, int frame, gf_evidence *out, gf_error *error)
{
    gf_trial *trial = context;
    const gf_image *drawn;
    GF_TRY(gf_worker_draw_frame(trial->worker, trial->scene, frame, &drawn, error));
    out->actual = gf_image_hold(drawn);
    if (trial->pictured[frame])
        GF_TRY(gf_golden_load(trial->subject->path, frame, &out->expected, error));
    out->allowed = gf_image_hold(out->expected);
    return GF_OK;
}

/* -1 if the sizes differ. */
static gf_status count_differing(gf_trial *trial, const gf_image *golden, int frame, int64_t *count, gf_error *error)
{
    const gf_image *drawn;
    GF_TRY(gf_worker_draw_frame(trial->worker, trial->scene, frame, &drawn, error));
    gf_comparison found = gf_compare(golden, drawn, (gf_compare_limits){.max_diff = ROUNDING_LEVELS});
    *count = found.same_size ? found.counted : -1;
    return GF_OK;
}

static gf_status fits_late(void *context, int frame, int late, bool *fits, gf_error *error)
{
    gf_trial *trial = context;
    gf_image *golden;
    GF_TRY(gf_golden_load(trial->subject->path, frame, &golden, error));
    int64_t on_time = 0, delayed = 0;
    gf_status status = count_differing(trial, golden, frame, &on_time, error);
    if (status == GF_OK)
        status = count_differing(trial, golden, frame + late, &delayed, error);
    *fits = on_time > 0 && delayed * ROUNDING_SHARE <= on_time;
    gf_image_destroy(golden);
    return status;
}

/* All that `accept` needs, so that it draws nothing. */
static gf_status offer_goldens(exact *check, gf_error *error)
{
    gf_trial *trial = check->trial;
    const gf_case *subject = trial->subject;
    const char *report = trial->options->report_folder;
    const char *folder = gf_path_join(&trial->arena, report, gf_report_case_files(subject->name).text);
    const char *sum_path = folder ? gf_path_join(&trial->arena, folder, GF_REPORT_SUM) : NULL;
    if (!sum_path)
        return gf_fail_memory(error);
    GF_TRY(gf_folder_make(folder, error));
    for (int frame = 0; frame < trial->frame_count; frame++) {
        if (!trial->captured[frame] || trial->shown[frame])
            continue;
        const gf_image *drawn;
        GF_TRY(gf_worker_draw_frame(trial->worker, trial->scene, frame, &drawn, error));
        const char *path = gf_golden_path(&trial->arena, folder, frame);
        GF_TRY(path ? gf_image_save(drawn, path, NULL, error) : gf_fail_memory(error));
    }
    gf_buffer text = {0};
    gf_sum_print(&check->drawn, &text);
    gf_status status = text.failed ? gf_fail_memory(error) : gf_file_write(sum_path, text.data, text.size, error);
    gf_buffer_free(&text);
    GF_TRY(status);
    GF_TRY(gf_case_fingerprint(trial->scene, subject->root, subject->inside, &trial->fingerprint, error));
    return gf_seal_case(subject->path, folder, trial->fingerprint, error);
}

/* The default captures move with the scene's length. The pictures of the old ones still show what was expected. */
static void use_former_pictures(exact *check)
{
    gf_trial *trial = check->trial;
    for (int frame = 0; frame < trial->frame_count; frame++) {
        gf_image *picture;
        if (!trial->bad[frame] || trial->captured[frame] ||
            gf_golden_load(trial->subject->path, frame, &picture, NULL) != GF_OK)
            continue;
        trial->pictured[frame] = sum_has(check, frame, gf_worker_hash(trial->worker, picture));
        gf_image_destroy(picture);
    }
}

/* In one line, and last, since it follows from another cause. */
static void tell_lacking(exact *check)
{
    gf_trial *trial = check->trial;
    int count = gf_trial_count(trial, check->lacking);
    if (!count)
        return;
    gf_buffer text = {0};
    gf_buffer_printf(&text, "%d captured frame%s %s missing", count, count == 1 ? "'s picture" : "s' pictures",
                     count == 1 ? "is" : "are");
    if (count <= MOST_FRAMES_NAMED) {
        gf_buffer_add_text(&text, ": ");
        gf_trial_print_ranges(&text, trial, check->lacking);
    }
    gf_causes_take(&trial->causes, "missing", NULL, gf_trial_first(trial, check->lacking), &text);
}

static gf_status find_causes(exact *check, gf_error *error)
{
    gf_trial *trial = check->trial;
    if (gf_trial_count(trial, trial->chosen) < trial->frame_count)
        GF_TRY(gf_worker_hash_frames(trial->worker, trial->scene, NULL, check->drawn.frames, error));
    GF_TRY(gf_record_explanations(trial->worker, trial->scene, &check->drawn, error));
    if (check->has_sum)
        gf_causes_from_sums(&trial->causes, &check->stored, &check->drawn);
    if (has_other_length(check))
        use_former_pictures(check);
    /* A picture that was swapped for its neighbour would pass for a delay. */
    bool trusts_pictures = !gf_causes_have(&trial->causes, "stored-picture");
    gf_inquiry inquiry = {trial, gather, trusts_pictures ? fits_late : NULL, 1, "the same but for rounding"};
    GF_TRY(gf_trial_inquire(trial, &inquiry, error));
    tell_lacking(check);
    if (trial->options->report_folder && trial->options->scene_word_count == 0 && trial->report_failure.status == GF_OK)
        trial->can_accept = offer_goldens(check, &trial->report_failure) == GF_OK;
    return GF_OK;
}

gf_status gf_trial_compare_goldens(gf_trial *trial, gf_error *error)
{
    exact check = {.trial = trial};
    gf_status status = compare(&check, error);
    if (status == GF_OK && (trial->failed || gf_trial_first(trial, trial->bad) >= 0))
        status = find_causes(&check, error);
    gf_sum_free(&check.stored);
    gf_sum_free(&check.drawn);
    return status;
}
