/* The CPU's frames against a case's goldens: every frame by its hash, and each stored picture by its pixels. */
#include "tools/suite/case_run.h"

#include "file/codec/picture.h"
#include "file/io/file.h"
#include "render/image/image.h"
#include "tools/cases/trust.h"
#include "tools/report/folder.h"

enum {
    MOST_PICTURES_NAMED = 3,
    MOST_FRAMES_NAMED = 12,
    /* A delay rounds each frame's time anew, so a frame that is late is seldom the very same as its golden. */
    ROUNDING_LEVELS = 2,
    ROUNDING_SHARE = 50 /* at most 1/50 as many pixels may differ as do without the delay */
};

typedef struct golden_check {
    gf_case_run *run;
    gf_sum stored;
    gf_sum_builder drawn;
    bool has_sum;
    int faulty_pictures;
    bool *without_picture; /* captured frames with no picture, where there is no frames.sum or it has another length */
} golden_check;

/* Goldens that are missing or damaged fail the case, and --update mends them. Any other failure is an error. */
static gf_status load_sum(golden_check *check, gf_error *error)
{
    gf_case_run *run = check->run;
    const char *path = gf_path_join(&run->arena, run->subject->path, GF_SUM_NAME);
    if (!path)
        return gf_fail_memory(error);
    gf_error why;
    gf_status status = gf_sum_load(path, &check->stored, &why);
    check->has_sum = status == GF_OK;
    if (status == GF_ERROR_FORMAT)
        gf_causes_add(&run->causes, "damaged", NULL, -1, "%s", why.message);
    else if (status != GF_OK && gf_file_kind_of(path) == GF_FILE_MISSING)
        gf_causes_add(&run->causes, "missing", NULL, -1, "%s is missing", path);
    else if (status != GF_OK)
        return gf_propagate(&why, error);
    run->failed |= !check->has_sum || check->stored.frame_count != (size_t)check->run->frame_count;
    return GF_OK;
}

static bool sum_has(const golden_check *check, int frame, gf_hash hash)
{
    return check->has_sum && gf_sum_has_frame(&check->stored, frame, hash);
}

/* The picture and frames.sum disagree with each other, whatever is drawn today. */
static void report_unlisted_picture(golden_check *check, const char *path, int frame, gf_hash hash)
{
    gf_buffer text = {0};
    gf_buffer_printf(&text, "%s is not the picture that " GF_SUM_NAME " lists for frame %d", path, frame);
    int twin = -1;
    for (int other = (int)check->stored.frame_count - 1; other >= 0; other--) {
        bool is_likelier = twin < 0 || (other < check->run->frame_count && check->run->captured[other]);
        twin = is_likelier && sum_has(check, other, hash) ? other : twin;
    }
    if (gf_same_hash(hash, check->drawn.sum.frames[frame]))
        gf_buffer_add_text(&text, ", but it is what is drawn; an update may have been cut short");
    else if (twin >= 0)
        gf_buffer_printf(&text, "; it is frame %d's, so pictures may have been swapped", twin);
    else if (sum_has(check, frame, check->drawn.sum.frames[frame]))
        gf_buffer_add_text(&text, "; the frame still matches its hash, so it is the picture that was altered");
    gf_causes_take(&check->run->causes, "stored-picture", NULL, frame, &text);
}

static bool has_other_length(const golden_check *check)
{
    return check->has_sum && check->stored.frame_count != (size_t)check->run->frame_count;
}

static gf_status check_picture(golden_check *check, int frame, gf_error *error)
{
    gf_case_run *run = check->run;
    const char *path = gf_golden_path(&run->arena, run->subject->path, frame);
    if (!path)
        return gf_fail_memory(error);
    gf_image *picture;
    gf_error why;
    gf_status status = gf_picture_load_frame(path, &picture, &why);
    bool is_missing = status != GF_OK && gf_file_kind_of(path) == GF_FILE_MISSING;
    if (status == GF_ERROR_MEMORY || (status == GF_ERROR_IO && !is_missing))
        return gf_propagate(&why, error);
    run->judged[frame] = true;
    if (is_missing && (!check->has_sum || has_other_length(check))) {
        check->without_picture[frame] = true;
        run->bad[frame] |= !check->has_sum; /* else its hash decides: the case fails by its length in any event */
        return GF_OK;
    }
    if (status != GF_OK) {
        run->bad[frame] = true;
        if (++check->faulty_pictures <= MOST_PICTURES_NAMED)
            gf_causes_add(&run->causes, is_missing ? "missing" : "damaged", NULL, frame, "%s%s",
                          is_missing ? path : why.message, is_missing ? " is missing" : "");
        return GF_OK;
    }
    gf_hash hash = gf_worker_hash(run->worker, picture);
    gf_image_destroy(picture);
    run->has_picture[frame] = !gf_same_hash(hash, check->drawn.sum.frames[frame]);
    run->bad[frame] |= run->has_picture[frame];
    bool is_listed = check->has_sum && (size_t)frame < check->stored.frame_count;
    if (is_listed && !sum_has(check, frame, hash) && ++check->faulty_pictures <= MOST_PICTURES_NAMED)
        report_unlisted_picture(check, path, frame, hash);
    return GF_OK;
}

static gf_status compare(golden_check *check, gf_error *error)
{
    gf_case_run *run = check->run;
    check->without_picture = gf_arena_alloc(&run->arena, (size_t)run->frame_count, sizeof *check->without_picture);
    if (!check->without_picture)
        return gf_fail_memory(error);
    GF_TRY(load_sum(check, error));
    check->drawn.stored = &check->stored;
    GF_TRY(gf_sum_builder_play(&check->drawn, run->chosen, error));
    for (int frame = 0; frame < run->frame_count; frame++) {
        if (!run->chosen[frame])
            continue;
        run->judged[frame] = check->has_sum;
        run->bad[frame] = check->has_sum && !sum_has(check, frame, check->drawn.sum.frames[frame]);
        if (run->captured[frame])
            GF_TRY(check_picture(check, frame, error));
    }
    if (check->faulty_pictures > MOST_PICTURES_NAMED)
        gf_causes_add(&run->causes, "stored-picture", NULL, -1, "%d stored pictures in all are missing or wrong",
                      check->faulty_pictures);
    return GF_OK;
}

static gf_status get_pictures(void *context, int frame, gf_frame_pictures *out, gf_error *error)
{
    golden_check *check = context;
    gf_case_run *run = check->run;
    const gf_image *drawn;
    GF_TRY(gf_sum_builder_image(&check->drawn, frame, &drawn, error));
    out->actual = gf_image_retain(drawn);
    if (run->has_picture[frame])
        GF_TRY(gf_golden_load(run->subject->path, frame, &out->expected, error));
    out->allowed = gf_image_retain(out->expected);
    return GF_OK;
}

/* -1 if the sizes differ. */
static gf_status count_differing(golden_check *check, const gf_image *golden, int frame, int64_t *count,
                                 gf_error *error)
{
    const gf_image *drawn;
    GF_TRY(gf_sum_builder_image(&check->drawn, frame, &drawn, error));
    gf_comparison found = gf_compare(golden, drawn, (gf_compare_limits){.max_diff = ROUNDING_LEVELS});
    *count = found.same_size ? found.counted : -1;
    return GF_OK;
}

static gf_status fits_late(void *context, int frame, int late, bool *fits, gf_error *error)
{
    golden_check *check = context;
    gf_case_run *run = check->run;
    gf_image *golden;
    GF_TRY(gf_golden_load(run->subject->path, frame, &golden, error));
    int64_t on_time = 0, delayed = 0;
    gf_status status = count_differing(check, golden, frame, &on_time, error);
    if (status == GF_OK)
        status = count_differing(check, golden, frame + late, &delayed, error);
    *fits = on_time > 0 && delayed * ROUNDING_SHARE <= on_time;
    gf_image_destroy(golden);
    return status;
}

/* All that `accept` needs, so that it draws nothing. */
static gf_status write_new_goldens(golden_check *check, gf_error *error)
{
    gf_case_run *run = check->run;
    const gf_case *subject = run->subject;
    const char *report = run->options->report_folder;
    const char *folder = gf_path_join(&run->arena, report, gf_report_case_files(subject->name).text);
    if (!folder)
        return gf_fail_memory(error);
    GF_TRY(gf_folder_make(folder, error));
    for (int frame = 0; frame < run->frame_count; frame++) {
        if (!run->captured[frame] || run->shown[frame])
            continue;
        const gf_image *drawn;
        GF_TRY(gf_sum_builder_image(&check->drawn, frame, &drawn, error));
        const char *path = gf_golden_path(&run->arena, folder, frame);
        GF_TRY(path ? gf_image_save(drawn, path, NULL, error) : gf_fail_memory(error));
    }
    gf_buffer text = {0};
    gf_sum_print(&check->drawn.sum, &text);
    gf_status status = gf_report_add_file(report, subject->name, GF_REPORT_SUM, &text, error);
    gf_buffer_free(&text);
    GF_TRY(status);
    GF_TRY(gf_case_fingerprint(run->source, subject->root, subject->inside, &run->fingerprint, error));
    return gf_sign_case(subject->path, folder, run->fingerprint, error);
}

/* The default captures move with the scene's length. The pictures of the old ones still show what was expected. */
static void use_former_pictures(golden_check *check)
{
    gf_case_run *run = check->run;
    for (int frame = 0; frame < run->frame_count; frame++) {
        gf_image *picture;
        if (!run->bad[frame] || run->captured[frame] ||
            gf_golden_load(run->subject->path, frame, &picture, NULL) != GF_OK)
            continue;
        run->has_picture[frame] = sum_has(check, frame, gf_worker_hash(run->worker, picture));
        gf_image_destroy(picture);
    }
}

/* In one line, and last, since it follows from another cause. */
static void report_missing_pictures(golden_check *check)
{
    gf_case_run *run = check->run;
    int count = gf_count_frames(run, check->without_picture);
    if (!count)
        return;
    gf_buffer text = {0};
    gf_buffer_printf(&text, "%d captured frame%s %s missing", count, count == 1 ? "'s picture" : "s' pictures",
                     count == 1 ? "is" : "are");
    if (count <= MOST_FRAMES_NAMED) {
        gf_buffer_add_text(&text, ": ");
        gf_print_frame_ranges(&text, run, check->without_picture);
    }
    gf_causes_take(&run->causes, "missing", NULL, gf_first_frame(run, check->without_picture), &text);
}

/* Before any other cause, since it may be the only one. */
static void compare_drivers(golden_check *check, bool has_failed)
{
    const char *was = check->stored.driver, *is = check->run->source->driver;
    was = was ? was : "goldframe";
    is = is ? is : "goldframe";
    if (!check->has_sum || strcmp(was, is) == 0)
        return;
    gf_causes_add(&check->run->causes, "driver", NULL, -1, "the driver is \"%s\", and the goldens are from \"%s\"; %s",
                  is, was,
                  has_failed ? "drivers differ in their pixels, so the game may well be right. Check under the "
                               "goldens' driver, or update them from a commit that is known to be good"
                             : "no frame differs");
}

static gf_status find_causes(golden_check *check, gf_error *error)
{
    gf_case_run *run = check->run;
    if (gf_count_frames(run, run->chosen) < run->frame_count)
        GF_TRY(gf_sum_builder_play(&check->drawn, NULL, error));
    GF_TRY(gf_sum_builder_complete(&check->drawn, error));
    if (check->has_sum)
        gf_causes_from_sums(&run->causes, run->source->type, &check->stored, &check->drawn.sum);
    if (has_other_length(check))
        use_former_pictures(check);
    /* A picture that was swapped for its neighbour would pass for a delay. A sequential source would start again
     * for each try, so only its hashes tell of a delay. */
    bool tries_delays = !run->source->type->is_sequential && !gf_causes_have(&run->causes, "stored-picture");
    gf_diagnosis_desc diagnosis = {check, get_pictures,  tries_delays ? fits_late : NULL,
                                   1,     &check->drawn, "the same but for rounding"};
    GF_TRY(gf_diagnose_pictures(run, &diagnosis, error));
    report_missing_pictures(check);
    if (run->options->report_folder && run->options->source_flag_count == 0 && run->report_failure.status == GF_OK)
        run->can_accept = write_new_goldens(check, &run->report_failure) == GF_OK;
    return GF_OK;
}

gf_status gf_check_goldens(gf_case_run *run, gf_error *error)
{
    golden_check check = {.run = run, .drawn = {.worker = run->worker, .source = run->source}};
    gf_status status = compare(&check, error);
    bool has_failed = run->failed || gf_first_frame(run, run->bad) >= 0;
    if (status == GF_OK)
        compare_drivers(&check, has_failed);
    if (status == GF_OK && has_failed)
        status = find_causes(&check, error);
    gf_sum_free(&check.stored);
    gf_sum_builder_free(&check.drawn);
    return status;
}
