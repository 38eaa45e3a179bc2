/* Another engine's trace against the source's own. */
#include "tools/suite/case_run.h"

#include "oracle/trace/foreign_trace.h"

typedef struct trace_check {
    gf_case_run *run;
    const char *path;
    int late;        /* their frame is held against ours less this. Only with 0 are verdicts kept */
    int first_frame; /* lines before it are passed over */

    gf_foreign_trace *trace;
    gf_arena arena; /* for our line */
    int good_lines, bad_lines;
    gf_trace_fault first_fault;
    int frame_past_end; /* 0 if there is none */
    size_t compared;    /* values */

    bool *has_line; /* for each frame; only when it is not late */
    int gap_lines, first_gap_frame;
    gf_trace_tally first_gap;
} trace_check;

static void add_tally(trace_check *read, int frame)
{
    const gf_trace_tally *line = gf_foreign_trace_tally(read->trace);
    read->compared += line->compared;
    if (line->gap >= (read->run->asked[frame] ? GF_TRACE_GAP_OF_BREVITY : GF_TRACE_GAP_OF_LOSS) &&
        read->gap_lines++ == 0) {
        read->first_gap_frame = frame;
        read->first_gap = *line;
    }
}

static gf_status judge_line(trace_check *read, int frame, gf_error *error)
{
    gf_case_run *run = read->run;
    int our_frame = frame - read->late;
    bool counts = frame >= read->first_frame && run->chosen[frame] && our_frame >= 0 && our_frame < run->frame_count;
    gf_arena_reset(&read->arena);
    gf_json ours;
    int played = our_frame < 0 ? 0 : our_frame < run->frame_count ? our_frame : frame;
    GF_TRY(run->source->type->trace_tree(run->source, played, &read->arena, &ours, error));
    gf_trace_fault fault;
    gf_error why;
    gf_status status = gf_foreign_trace_judge(read->trace, &ours, run->options->tolerance, &fault, &why);
    if (status != GF_OK && status != GF_ERROR_MISMATCH)
        return gf_propagate(&why, error);
    if (!counts)
        return GF_OK;
    add_tally(read, frame);
    if (status == GF_OK)
        read->good_lines++;
    else if (read->bad_lines++ == 0)
        read->first_fault = fault;
    if (read->late == 0) {
        run->judged[frame] = read->has_line[frame] = true;
        if (status != GF_OK) /* a call that was missed shows only on a later line */
            run->judged[fault.frame] = run->bad[fault.frame] = true;
    }
    return GF_OK;
}

static gf_status read_trace(trace_check *read, gf_error *error)
{
    GF_TRY(gf_foreign_trace_open(read->path, read->run->source->longest_trace_line, &read->trace, error));
    gf_status status = GF_OK;
    for (int frame; status == GF_OK && (frame = gf_foreign_trace_next_frame(read->trace)) >= 0;) {
        if (frame >= read->run->frame_count)
            read->frame_past_end = frame;
        if (read->frame_past_end || (read->late && read->bad_lines))
            break;
        status = judge_line(read, frame, error);
    }
    gf_foreign_trace_close(read->trace);
    gf_arena_free(&read->arena);
    return status;
}

/* A delay must put right every line that follows it, and those must be most of the bad ones. */
static gf_status find_lateness(const trace_check *on_time, gf_error *error)
{
    gf_case_run *run = on_time->run;
    for (int step = 0; step < 2 * GF_MOST_FRAMES_LATE; step++) {
        int late = gf_nth_lateness(step), first_bad = on_time->first_fault.frame;
        trace_check moved = {.run = run, .path = on_time->path, .late = late};
        moved.first_frame = first_bad + (late > 0 ? late : 0);
        GF_TRY(read_trace(&moved, error));
        int fixed = 0;
        for (int frame = moved.first_frame; frame < run->frame_count + (late < 0 ? late : 0); frame++)
            fixed += run->bad[frame];
        if (moved.bad_lines == 0 && 2 * fixed >= on_time->bad_lines) {
            gf_causes_add(&run->causes, "timing", NULL, first_bad, "the trace is right, but %s, from frame %d",
                          gf_lateness(late).text, first_bad);
            break;
        }
    }
    return GF_OK;
}

/* Calls show only in the line of their own frame, so a trace needs that line whatever the scene captures. */
static gf_status require_calls(const trace_check *read, gf_error *error)
{
    gf_case_run *run = read->run;
    for (int frame = 0; frame < run->frame_count; frame++) {
        if (read->has_line[frame] || !run->chosen[frame])
            continue;
        gf_frame_state state;
        GF_TRY(run->source->type->trace(run->source, frame, NULL, &state, error));
        if (state.first_call) {
            gf_case_run_unjudged(run, frame, "%s has no line for frame %d, whose calls have \"%.200s\"", read->path,
                                 frame, state.first_call);
            break;
        }
    }
    return GF_OK;
}

/* A trace that was cut short, or leaves things out, has no line that is wrong. */
static gf_status report_unjudged(const trace_check *read, gf_error *error)
{
    gf_case_run *run = read->run;
    gf_case_run_require(run, read->has_line, read->path, "line for");
    if (read->gap_lines)
        gf_case_run_unjudged(run, read->first_gap_frame, "%s is incomplete in %d frame%s; frame %d has no %s",
                             read->path, read->gap_lines, gf_plural(read->gap_lines), read->first_gap_frame,
                             read->first_gap.lacking);
    if (!read->compared && !read->bad_lines) {
        gf_causes_add(&run->causes, "missing", NULL, -1,
                      "%s has no value to compare; a trace records the nodes that have a name", read->path);
        run->failed |= gf_first_frame(run, run->has_picture) < 0;
    }
    return require_calls(read, error);
}

gf_status gf_check_trace(gf_case_run *run, const char *path, bool *is_right, gf_error *error)
{
    size_t causes_before = run->causes.count;
    trace_check read = {.run = run, .path = path};
    GF_TRY(gf_source_need_trace(run->source, error));
    read.has_line = gf_arena_alloc(&run->arena, (size_t)run->frame_count, sizeof *read.has_line);
    if (!read.has_line)
        return gf_fail_memory(error);
    GF_TRY(read_trace(&read, error));
    if (read.frame_past_end && !run->options->frames_count) {
        run->failed = true;
        gf_causes_add(&run->causes, "frame-count", NULL, read.frame_past_end,
                      "%s goes on to frame %d, but the scene's last is %d", path, read.frame_past_end,
                      run->frame_count - 1);
    } else if (read.good_lines + read.bad_lines == 0) {
        run->failed = true;
        gf_causes_add(&run->causes, "missing", NULL, -1, "%s has none of the frames that were asked for", path);
    } else {
        GF_TRY(report_unjudged(&read, error));
    }
    *is_right = !read.bad_lines && run->causes.count == causes_before;
    if (!read.bad_lines)
        return GF_OK;
    const gf_trace_fault *fault = &read.first_fault;
    gf_causes_add(&run->causes, "trace", fault->node[0] ? fault->node : NULL, fault->frame, "frame %d of the trace: %s",
                  fault->frame, fault->text);
    return find_lateness(&read, error);
}
