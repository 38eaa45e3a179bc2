/* Another engine's trace against the scene. */
#include "tools/suite/trial.h"

#include "format/scene.h"
#include "format/trace.h"
#include "oracle/foreign_trace.h"

typedef struct reading {
    gf_trial *trial;
    const char *path;
    int late;        /* their frame is held against ours less this. Only with 0 are verdicts kept */
    int first_frame; /* lines before it are passed over */

    gf_foreign_trace *trace;
    gf_buffer ours;
    int good_lines, bad_lines;
    gf_trace_fault first_fault;
    int frame_past_end; /* 0 if there is none */
    int last_frame;
    gf_trace_tally tally;
    int first_null_frame;
} reading;

static void add_tally(reading *read, int frame)
{
    const gf_trace_tally *line = gf_foreign_trace_tally(read->trace);
    if (line->nulls && !read->tally.nulls) {
        read->first_null_frame = frame;
        memcpy(read->tally.first_null, line->first_null, sizeof line->first_null);
    }
    read->tally.compared += line->compared;
    read->tally.nulls += line->nulls;
}

static gf_status judge_line(reading *read, int frame, gf_error *error)
{
    gf_trial *trial = read->trial;
    int our_frame = frame - read->late;
    bool counts =
        frame >= read->first_frame && trial->chosen[frame] && our_frame >= 0 && our_frame < trial->frame_count;
    GF_TRY(gf_scene_seek(trial->scene, our_frame < 0 ? 0 : our_frame < trial->frame_count ? our_frame : frame, error));
    gf_buffer_truncate(&read->ours, 0);
    GF_TRY(gf_trace_line(&read->ours, gf_scene_stage(trial->scene), frame, error));
    gf_trace_fault fault;
    gf_error why;
    gf_status status = gf_foreign_trace_judge(read->trace, read->ours.data, trial->options->tolerance, &fault, &why);
    if (status != GF_OK && status != GF_ERROR_MISMATCH)
        return gf_pass_on(&why, error);
    read->last_frame = frame;
    if (!counts)
        return GF_OK;
    add_tally(read, frame);
    if (status == GF_OK)
        read->good_lines++;
    else if (read->bad_lines++ == 0)
        read->first_fault = fault;
    if (read->late == 0) {
        trial->judged[frame] = true;
        if (status != GF_OK) /* a call that was missed shows only on a later line */
            trial->judged[fault.frame] = trial->bad[fault.frame] = true;
    }
    return GF_OK;
}

static gf_status read_trace(reading *read, gf_error *error)
{
    GF_TRY(gf_foreign_trace_open(read->path, gf_scene_longest_trace_line(read->trial->scene), &read->trace, error));
    gf_status status = GF_OK;
    for (int frame; status == GF_OK && (frame = gf_foreign_trace_next_frame(read->trace)) >= 0;) {
        if (frame >= read->trial->frame_count)
            read->frame_past_end = frame;
        if (read->frame_past_end || (read->late && read->bad_lines))
            break;
        status = judge_line(read, frame, error);
    }
    gf_foreign_trace_close(read->trace);
    gf_buffer_free(&read->ours);
    return status;
}

/* A delay must put right every line that follows it, and those must be most of the bad ones. */
static gf_status find_lateness(const reading *on_time, gf_error *error)
{
    gf_trial *trial = on_time->trial;
    for (int step = 0; step < 2 * GF_MOST_FRAMES_LATE; step++) {
        int late = gf_nth_lateness(step), first_bad = on_time->first_fault.frame;
        reading moved = {.trial = trial, .path = on_time->path, .late = late};
        moved.first_frame = first_bad + (late > 0 ? late : 0);
        GF_TRY(read_trace(&moved, error));
        int mended = 0;
        for (int frame = moved.first_frame; frame < trial->frame_count + (late < 0 ? late : 0); frame++)
            mended += trial->bad[frame];
        if (moved.bad_lines == 0 && 2 * mended >= on_time->bad_lines) {
            gf_causes_add(&trial->causes, "timing", NULL, first_bad, "the trace is right, but %s, from frame %d",
                          gf_lateness(late).text, first_bad);
            break;
        }
    }
    return GF_OK;
}

/* A trace may leave anything out, and so one that was cut short, or is full of NaNs, has no line that is wrong. */
static void tell_unjudged(const reading *read)
{
    gf_trial *trial = read->trial;
    const gf_trace_tally *tally = &read->tally;
    /* Not even --strict fails a null: Cocos2d-x 2.0.2 itself ends a PageTurn3D in NaNs. */
    if (tally->nulls)
        gf_causes_add(&trial->causes, "missing", NULL, read->first_null_frame,
                      "%s has null, as a NaN is written, for %zu number%s of the scene; the first is in frame %d, %s",
                      read->path, tally->nulls, gf_plural((int64_t)tally->nulls), read->first_null_frame,
                      tally->first_null);
    if (!tally->compared && !read->bad_lines) {
        gf_causes_add(&trial->causes, "missing", NULL, -1,
                      "%s has no value to compare; a trace records the nodes that have a name", read->path);
        trial->failed |= gf_trial_first(trial, trial->pictured) < 0;
    }
    int frame = read->last_frame + 1;
    while (frame < trial->frame_count && !(trial->captured[frame] && trial->chosen[frame]))
        frame++;
    if (frame < trial->frame_count)
        gf_trial_note_unjudged(trial, frame, "%s ends at frame %d, before the captured frame %d", read->path,
                               read->last_frame, frame);
}

gf_status gf_trial_judge_trace(gf_trial *trial, const char *path, bool *is_right, gf_error *error)
{
    size_t causes_before = trial->causes.count;
    reading read = {.trial = trial, .path = path};
    GF_TRY(read_trace(&read, error));
    if (read.frame_past_end && !trial->options->choose_frames) {
        trial->failed = true;
        gf_causes_add(&trial->causes, "frame-count", NULL, read.frame_past_end,
                      "%s goes on to frame %d, but the scene's last is %d", path, read.frame_past_end,
                      trial->frame_count - 1);
    } else if (read.good_lines + read.bad_lines == 0) {
        trial->failed = true;
        gf_causes_add(&trial->causes, "missing", NULL, -1, "%s has none of the frames that were asked for", path);
    } else {
        tell_unjudged(&read);
    }
    *is_right = !read.bad_lines && trial->causes.count == causes_before;
    if (!read.bad_lines)
        return GF_OK;
    const gf_trace_fault *fault = &read.first_fault;
    gf_causes_add(&trial->causes, "trace", fault->node[0] ? fault->node : NULL, fault->frame,
                  "frame %d of the trace: %s", fault->frame, fault->text);
    return find_lateness(&read, error);
}
