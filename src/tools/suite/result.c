/* What the run of a case found, as the JSON object that stands for the case in a report. */
#include "tools/suite/case_run.h"

#include "file/json/json_write.h"
#include "tools/plugin/plugins.h"
#include "tools/report/folder.h"
#include "tools/report/paths.h"

enum { LONGEST_SUMMARY = 100 };

static void take_member(gf_buffer *out, const char *key, gf_buffer *text)
{
    gf_report_write_text(out, key, gf_buffer_text(text));
    out->failed |= text->failed;
    gf_buffer_free(text);
}

static void add_path(gf_buffer *out, const char *key, const char *path)
{
    gf_json_write_key(out, key);
    gf_report_write_path(out, path);
}

void gf_print_frame_ranges(gf_buffer *text, const gf_case_run *run, const bool *flags)
{
    const char *joint = "";
    for (int frame = 0; frame < run->frame_count; frame++) {
        if (!flags[frame])
            continue;
        if (frame == 0 || !flags[frame - 1])
            gf_buffer_printf(text, "%s%d", joint, frame);
        else if (frame + 1 == run->frame_count || !flags[frame + 1])
            gf_buffer_printf(text, "-%d", frame);
        joint = ",";
    }
}

static void add_ranges(gf_buffer *out, const char *key, const gf_case_run *run, const bool *flags)
{
    gf_buffer text = {0};
    gf_print_frame_ranges(&text, run, flags);
    take_member(out, key, &text);
}

static void print_bad_frames(gf_buffer *text, const gf_case_run *run, int bad, int judged)
{
    gf_buffer_printf(text, "first bad frame %d; %d of %d frame%s %s bad", gf_first_frame(run, run->bad), bad, judged,
                     gf_plural(judged), bad == 1 ? "is" : "are");
    size_t without_list = text->size;
    gf_buffer_add_text(text, ": ");
    gf_print_frame_ranges(text, run, run->bad);
    if (bad == 1 || text->size > LONGEST_SUMMARY)
        gf_buffer_truncate(text, without_list);
}

static void add_summary(gf_buffer *out, const gf_case_run *run)
{
    gf_buffer text = {0};
    int judged = gf_count_frames(run, run->judged), bad = gf_count_frames(run, run->bad);
    if (run->summary)
        gf_buffer_add_text(&text, run->summary);
    else if (bad && gf_causes_have(&run->causes, "driver"))
        gf_buffer_printf(&text, "the goldens are another driver's, and %d of %d frames differ", bad, judged);
    else if (bad)
        print_bad_frames(&text, run, bad, judged);
    else if (run->source && run->source->fault)
        gf_buffer_printf(&text, "the %s did not run as it should", run->source->type->noun);
    else if (run->failed)
        gf_buffer_add_text(&text, judged ? "not every frame could be compared" : "there is nothing to compare");
    else if (!gf_golden_changed(&run->changes))
        gf_buffer_printf(&text, "%d frame%s", judged, gf_plural(judged));
    if (run->subject->recording && judged && !run->pixels && !bad)
        gf_buffer_add_text(&text, " (a trace, and no picture)");
    if (gf_golden_changed(&run->changes)) {
        gf_buffer_add_text(&text, text.size ? "; " : "");
        gf_golden_describe(&run->changes, &text);
    }
    take_member(out, "summary", &text);
}

static void add_causes(gf_buffer *out, const gf_causes *causes)
{
    if (!causes->count)
        return;
    gf_buffer_add_text(out, ",\"causes\":[");
    for (size_t i = 0; i < causes->count; i++) {
        const gf_cause *cause = &causes->items[i];
        gf_buffer_add_text(out, i ? ",{" : "{");
        gf_report_write_text(out, "kind", cause->kind);
        gf_report_write_text(out, "subject", cause->subject);
        if (cause->frame >= 0)
            gf_json_write_number_member(out, "frame", cause->frame);
        gf_report_write_text(out, "text", cause->text);
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_add_text(out, "]");
}

static void add_plugin_flags(gf_buffer *out)
{
    for (size_t i = 0; gf_plugin_path_at(i); i++) {
        gf_json_write_comma(out);
        gf_buffer_add_text(out, "\"--plugin\",");
        gf_report_write_path(out, gf_plugin_path_at(i));
    }
}

/* A command is stored as its words, without the program's name. The list is left open. */
static void begin_command(gf_buffer *out, const char *key, const char *command, const gf_case_run *run)
{
    gf_buffer path = {0};
    gf_case_print_path(&path, run->subject);
    gf_buffer_printf(out, ",\"%s\":[\"%s\",", key, command);
    gf_report_write_path(out, gf_buffer_text(&path));
    out->failed |= path.failed;
    gf_buffer_free(&path);
    for (size_t i = 0; i < run->options->source_flag_count; i++) {
        gf_json_write_comma(out);
        gf_report_write_path(out, run->options->source_flags[i]);
    }
    add_plugin_flags(out);
}

static void add_commands(gf_buffer *out, const gf_case_run *run)
{
    int first_bad = gf_first_frame(run, run->bad);
    if (run->options->mode == GF_SUITE_DIFF || (run->source && run->source->fault))
        return;
    if (run->has_worst_pixel && run->source && !run->source->driver) {
        begin_command(out, "more", "explain", run);
        gf_buffer_printf(out, ",\"--frames\",\"%d\",\"--pixel\",\"%d,%d\"]", run->worst_frame, run->worst_pixel.x,
                         run->worst_pixel.y);
    } else if (gf_causes_have(&run->causes, "trace") && first_bad >= 0) {
        begin_command(out, "more", "trace", run);
        gf_buffer_printf(out, ",\"--frames\",\"%d\"]", first_bad);
    } else if (first_bad >= 0) {
        begin_command(out, "more", "render", run);
        gf_buffer_printf(out, ",\"--frames\",\"%d\",\"-o\",\"drawn\"]", first_bad);
    }
    /* Goldens of a scene that flags have altered would fail the next plain check. */
    if (run->options->mode == GF_SUITE_EXACT && run->options->source_flag_count == 0) {
        begin_command(out, "update", "check", run);
        gf_buffer_add_text(out, ",\"--update\"]");
    }
}

static void add_failure(gf_buffer *out, const gf_case_run *run)
{
    int first_bad = gf_first_frame(run, run->bad);
    if (first_bad >= 0)
        gf_json_write_number_member(out, "first_bad_frame", first_bad);
    gf_json_write_number_member(out, "bad_count", gf_count_frames(run, run->bad));
    add_ranges(out, "bad", run, run->bad);
    add_commands(out, run);
    if (!run->source)
        return;
    gf_report_write_text(out, "scene", run->source->path);
    if (run->options->report_folder) {
        gf_report_write_text(out, "files", gf_report_case_files(run->subject->name).text);
        add_ranges(out, "shown", run, run->shown);
    }
    if (run->can_accept) {
        add_path(out, "root", run->subject->root);
        add_path(out, "inside", run->subject->inside);
        gf_report_write_text(out, "fingerprint", gf_hash_print(run->fingerprint).digits);
    }
    if (run->can_accept && gf_plugin_path_at(0)) {
        gf_buffer_add_text(out, ",\"accept_flags\":[");
        add_plugin_flags(out);
        gf_buffer_add_text(out, "]");
    }
    if (run->can_accept && run->options->mode == GF_SUITE_DIFF)
        gf_report_write_text(out, "new_fingerprint", gf_hash_print(run->new_fingerprint).digits);
}

static gf_outcome outcome_of(const gf_case_run *run)
{
    if (run->failed || gf_first_frame(run, run->bad) >= 0)
        return GF_OUTCOME_FAILED;
    return gf_golden_changed(&run->changes) ? GF_OUTCOME_UPDATED : GF_OUTCOME_PASSED;
}

void gf_case_run_write_result(const gf_case_run *run, const gf_error *failure, gf_result *out)
{
    *out = (gf_result){.name = run->subject->name, .outcome = failure ? GF_OUTCOME_ERROR : outcome_of(run)};
    gf_buffer json = {0};
    gf_buffer_add_text(&json, "{");
    gf_report_write_text(&json, "name", out->name);
    gf_report_write_text(&json, "status", gf_outcome_names[out->outcome]);
    if (failure) {
        gf_report_write_text(&json, "summary", failure->message);
        gf_report_write_text(&json, "scene", failure->file);
    } else {
        add_summary(&json, run);
        gf_json_write_number_member(&json, "frames", run->frame_count);
        add_ranges(&json, "judged", run, run->judged);
        add_causes(&json, &run->causes);
    }
    if (out->outcome == GF_OUTCOME_FAILED)
        add_failure(&json, run);
    gf_buffer_add_text(&json, "}");
    /* A copy that fits, since thousands are kept. */
    out->json = json.failed ? NULL : gf_copy_string(json.data);
    gf_buffer_free(&json);
}
