#include "tools/suite/trial.h"

#include "oracle/record.h"

#include <stdarg.h>
#include <stdio.h>

int gf_trial_first(const gf_trial *trial, const bool *flags)
{
    for (int frame = 0; frame < trial->frame_count; frame++)
        if (flags[frame])
            return frame;
    return -1;
}

int gf_trial_count(const gf_trial *trial, const bool *flags)
{
    int count = 0;
    for (int frame = 0; frame < trial->frame_count; frame++)
        count += flags[frame];
    return count;
}

void gf_trial_note_unjudged(gf_trial *trial, int frame, const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gf_causes_add(&trial->causes, "missing", NULL, frame, "%s", text);
    trial->failed |= trial->options->strict;
}

gf_status gf_case_fingerprint(const gf_scene *scene, const char *root, const char *inside, gf_hash *out,
                              gf_error *error)
{
    gf_buffer place = {0};
    gf_buffer_printf(&place, "%s//%s", root, inside);
    gf_status status = place.failed ? gf_fail_memory(error) : gf_scene_fingerprint(scene, place.data, out, error);
    gf_buffer_free(&place);
    return status;
}

static gf_status begin(gf_trial *trial, gf_error *error)
{
    const gf_suite_options *options = trial->options;
    GF_TRY(options->open_scene(options->context, trial->subject->path, &trial->scene, error));
    int count = gf_scene_frame_count(trial->scene);
    bool **flags[] = {&trial->chosen, &trial->captured, &trial->judged, &trial->bad, &trial->pictured, &trial->shown};
    for (size_t i = 0; i < GF_COUNT(flags); i++) {
        *flags[i] = gf_arena_alloc(&trial->arena, (size_t)count, sizeof(bool));
        if (!*flags[i])
            return gf_fail_memory(error);
    }
    trial->frame_count = count;
    size_t capture_count;
    const int *captures = gf_scene_captures(trial->scene, &capture_count);
    for (size_t i = 0; i < capture_count; i++)
        trial->captured[captures[i]] = true;
    memset(trial->chosen, true, (size_t)count);
    return options->choose_frames ? options->choose_frames(options->context, trial->scene, trial->chosen, error)
                                  : GF_OK;
}

static gf_status judge(gf_trial *trial, gf_error *error)
{
    GF_TRY(begin(trial, error));
    if (trial->options->mode == GF_SUITE_UPDATE) {
        GF_TRY(gf_golden_redraw(trial->worker, trial->scene, trial->subject->path, &trial->changes, error));
        memset(trial->judged, true, (size_t)trial->frame_count);
    } else if (trial->options->mode == GF_SUITE_EXACT) {
        GF_TRY(gf_trial_compare_goldens(trial, error));
    } else {
        GF_TRY(gf_trial_judge_lawful(trial, error));
    }
    if (trial->options->prune)
        GF_TRY(gf_golden_prune(trial->scene, trial->subject->path, &trial->changes, error));
    return trial->causes.failed ? gf_fail_memory(error) : GF_OK;
}

void gf_trial_run(gf_trial *trial, gf_result *out)
{
    gf_error failure = {0};
    gf_status status = judge(trial, &failure);
    if (status != GF_OK)
        gf_error_file(&failure, trial->subject->path);
    gf_trial_write_result(trial, status == GF_OK ? NULL : &failure, out);
    gf_scene_destroy(trial->scene);
    gf_causes_free(&trial->causes);
    gf_arena_free(&trial->arena);
}
