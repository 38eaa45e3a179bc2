/* Checks that another renderer's recording of a case is complete, and has its pictures and traces judged. */
#include "tools/suite/case_run.h"

#include "file/io/file.h"
#include "tools/cases/recording.h"
#include "tools/suite/verify_game.h"
#include "tools/suite/verify_pictures.h"

#include <limits.h>

typedef struct recording_run {
    gf_case_run *run;
    gf_recording found;
    gf_pictures_desc pictures;
} recording_run;

static bool starts_at_one(const gf_recording *found)
{
    return found->count > 0 && found->frames[0].frame == 1;
}

static gf_status refuse_past_end(const gf_case_run *run, const gf_recording *found, const gf_recorded_frame *picture,
                                 gf_error *error)
{
    if (picture->frame == INT_MAX)
        return gf_fail_in(picture->path, error, GF_ERROR_ARGUMENT,
                          "the number in this name is too large for a frame's");
    if (starts_at_one(found) && found->frames[found->count - 1].frame == run->frame_count)
        return gf_fail_in(picture->path, error, GF_ERROR_ARGUMENT,
                          GF_COUNT_FROM_ONE ", but frames count from 0: the last is %d", run->frame_count - 1);
    return gf_fail_in(
        picture->path, error, GF_ERROR_ARGUMENT,
        "this is named as frame %d, but the scene's frames count from 0 to %d; --frames leaves later ones out",
        picture->frame, run->frame_count - 1);
}

static gf_status list_pictures(recording_run *judge, gf_error *error)
{
    gf_case_run *run = judge->run;
    judge->pictures.paths = gf_arena_alloc(&run->arena, (size_t)run->frame_count, sizeof *judge->pictures.paths);
    if (!judge->pictures.paths)
        return gf_fail_memory(error);
    for (size_t i = 0; i < judge->found.count; i++) {
        const gf_recorded_frame *picture = &judge->found.frames[i];
        if (picture->frame < run->frame_count) {
            judge->pictures.paths[picture->frame] = picture->path;
            run->has_picture[picture->frame] = run->chosen[picture->frame];
        } else if (!run->options->frames_count) {
            return refuse_past_end(run, &judge->found, picture, error);
        }
    }
    return GF_OK;
}

static gf_status refuse_no_frame(const gf_recording *found, const char *folder, gf_error *error)
{
    if (found->count)
        return gf_fail_in(folder, error, GF_ERROR_ARGUMENT,
                          "none of the frames that --frames asks for is there; the first is %d",
                          found->frames[0].frame);
    if (found->unusable_count)
        return gf_fail_in(folder, error, GF_ERROR_ARGUMENT, "no frame was found, and %s cannot be judged: %s",
                          found->unusable[0].path, found->unusable[0].reason);
    return gf_fail_in(folder, error, GF_ERROR_ARGUMENT, "no frame was found; " GF_WHAT_A_FRAME_IS);
}

static bool is_given_trace(const gf_case_run *run, const char *path)
{
    return run->options->trace && gf_file_is_same(run->options->trace, path);
}

static void report_unusable_files(gf_case_run *run, const gf_recording *found)
{
    enum { MOST_NAMED = 3 };
    int count = 0;
    for (size_t i = 0; i < found->unusable_count; i++) {
        const gf_unusable_file *file = &found->unusable[i];
        bool is_left_out = run->options->frames_count && file->frame >= 0 &&
                           (file->frame >= run->frame_count || !run->chosen[file->frame]);
        if (!is_left_out && !is_given_trace(run, file->path) && ++count <= MOST_NAMED)
            gf_case_run_unjudged(run, -1, "%s was not judged: %s", file->path, file->reason);
    }
    if (count > MOST_NAMED)
        gf_case_run_unjudged(run, -1, "%d files in all were not judged", count);
}

/* The one that --trace names, and the recording's own. */
static gf_status judge_traces(recording_run *judge, gf_error *error)
{
    const char *given = judge->run->options->trace, *found = judge->found.trace;
    if (given)
        GF_TRY(gf_check_trace(judge->run, given, &judge->pictures.has_right_trace, error));
    if (!found || is_given_trace(judge->run, found))
        return GF_OK;
    bool is_right;
    GF_TRY(gf_check_trace(judge->run, found, &is_right, error));
    judge->pictures.has_right_trace = is_right && (!given || judge->pictures.has_right_trace);
    return GF_OK;
}

static gf_status judge_recording(recording_run *judge, gf_error *error)
{
    gf_case_run *run = judge->run;
    const gf_recording *found = &judge->found;
    bool is_suite = run->options->mode == GF_SUITE_FROM;
    const char *folder = run->subject->recording;
    if (folder && (!is_suite || gf_file_kind_of(folder) == GF_FILE_FOLDER))
        GF_TRY(gf_recording_find(folder, run->source, run->options->report_folder, &judge->found, error));
    GF_TRY(list_pictures(judge, error));
    bool is_empty = folder && !found->trace && gf_first_frame(run, run->has_picture) < 0;
    if (is_empty && !is_suite)
        return refuse_no_frame(found, folder, error);
    GF_TRY(judge_traces(judge, error));
    if (is_empty && !found->count) {
        run->failed = true;
        gf_causes_add(&run->causes, "missing", NULL, -1, "%s %s", folder,
                      gf_file_kind_of(folder) == GF_FILE_FOLDER ? "has no frame and no trace" : "is missing");
    } else if (found->count) {
        /* A recording may be a trace alone. But one that has any picture must have them all. */
        run->failed |= is_empty;
        gf_case_run_require(run, run->has_picture, folder, "picture of");
    }
    report_unusable_files(run, found);
    judge->pictures.starts_at_one = starts_at_one(found);
    return gf_verify_pictures(run, &judge->pictures, error);
}

static gf_status blame_random(gf_case_run *run, gf_error *error)
{
    int first_bad = gf_first_frame(run, run->bad);
    if (first_bad < 0 || !run->source->type->trace)
        return GF_OK;
    gf_frame_state state;
    GF_TRY(run->source->type->trace(run->source, first_bad, NULL, &state, error));
    if (state.used_random)
        gf_causes_add(&run->causes, "random", NULL, first_bad,
                      "the scene draws random numbers from glibc's rand(); another platform's generator may be why");
    return GF_OK;
}

gf_status gf_check_conformance(gf_case_run *run, gf_error *error)
{
    if (run->options->mode == GF_SUITE_GL) {
        memcpy(run->has_picture, run->asked, (size_t)run->frame_count);
        return gf_verify_pictures(run, &(gf_pictures_desc){0}, error);
    }
    recording_run judge = {.run = run, .pictures.is_game = gf_game_keep_history(run->source)};
    gf_status status = judge_recording(&judge, error);
    gf_recording_free(&judge.found);
    return status == GF_OK ? blame_random(run, error) : status;
}
