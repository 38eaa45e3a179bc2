/* A trial's findings, as the JSON object that stands for the case in a report. */
#include "tools/suite/trial.h"

#include "format/json_write.h"
#include "format/scene.h"
#include "tools/report/folder.h"
#include "tools/report/paths.h"

enum { LONGEST_SUMMARY = 100 };

static void take_member(gf_buffer *out, const char *key, gf_buffer *text)
{
    gf_json_write_member(out, key, gf_buffer_text(text));
    out->failed |= text->failed;
    gf_buffer_free(text);
}

static void add_number(gf_buffer *out, const char *key, int64_t number)
{
    gf_json_write_key(out, key);
    gf_json_write_int(out, number);
}

static void add_path(gf_buffer *out, const char *key, const char *path)
{
    gf_json_write_key(out, key);
    gf_report_write_path(out, path);
}

void gf_trial_print_ranges(gf_buffer *text, const gf_trial *trial, const bool *flags)
{
    const char *joint = "";
    for (int frame = 0; frame < trial->frame_count; frame++) {
        if (!flags[frame])
            continue;
        if (frame == 0 || !flags[frame - 1])
            gf_buffer_printf(text, "%s%d", joint, frame);
        else if (frame + 1 == trial->frame_count || !flags[frame + 1])
            gf_buffer_printf(text, "-%d", frame);
        joint = ",";
    }
}

static void add_ranges(gf_buffer *out, const char *key, const gf_trial *trial, const bool *flags)
{
    gf_buffer text = {0};
    gf_trial_print_ranges(&text, trial, flags);
    take_member(out, key, &text);
}

static void print_bad_frames(gf_buffer *text, const gf_trial *trial, int bad, int judged)
{
    gf_buffer_printf(text, "first bad frame %d; %d of %d frame%s %s bad", gf_trial_first(trial, trial->bad), bad,
                     judged, gf_plural(judged), bad == 1 ? "is" : "are");
    size_t without_list = text->size;
    gf_buffer_add_text(text, ": ");
    gf_trial_print_ranges(text, trial, trial->bad);
    if (bad == 1 || text->size > LONGEST_SUMMARY)
        gf_buffer_truncate(text, without_list);
}

static void add_summary(gf_buffer *out, const gf_trial *trial)
{
    gf_buffer text = {0};
    int judged = gf_trial_count(trial, trial->judged), bad = gf_trial_count(trial, trial->bad);
    if (bad)
        print_bad_frames(&text, trial, bad, judged);
    else if (trial->failed)
        gf_buffer_add_text(&text, judged ? "not every frame could be compared" : "there is nothing to compare");
    else if (!gf_golden_changed(&trial->changes))
        gf_buffer_printf(&text, "%d frame%s", judged, gf_plural(judged));
    if (gf_golden_changed(&trial->changes)) {
        gf_buffer_add_text(&text, text.size ? "; " : "");
        gf_golden_describe(&trial->changes, &text);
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
        gf_json_write_member(out, "kind", cause->kind);
        gf_json_write_member(out, "subject", cause->subject);
        if (cause->frame >= 0)
            add_number(out, "frame", cause->frame);
        gf_json_write_member(out, "text", cause->text);
        gf_buffer_add_text(out, "}");
    }
    gf_buffer_add_text(out, "]");
}

/* A command is stored as its words, without the program's name. The list is left open. */
static void begin_command(gf_buffer *out, const char *key, const char *command, const gf_trial *trial)
{
    gf_buffer path = {0};
    gf_buffer_printf(&path, "%s%s", trial->subject->path[0] == '-' ? "./" : "", trial->subject->path);
    gf_buffer_printf(out, ",\"%s\":[\"%s\",", key, command);
    gf_report_write_path(out, gf_buffer_text(&path));
    out->failed |= path.failed;
    gf_buffer_free(&path);
    for (size_t i = 0; i < trial->options->scene_word_count; i++) {
        gf_json_write_comma(out);
        gf_report_write_path(out, trial->options->scene_words[i]);
    }
}

static void add_commands(gf_buffer *out, const gf_trial *trial)
{
    int first_bad = gf_trial_first(trial, trial->bad);
    if (trial->has_worst_pixel) {
        begin_command(out, "more", "explain", trial);
        gf_buffer_printf(out, ",\"--frames\",\"%d\",\"--pixel\",\"%d,%d\"]", trial->worst_frame, trial->worst_pixel.x,
                         trial->worst_pixel.y);
    } else if (gf_causes_have(&trial->causes, "trace") && first_bad >= 0) {
        begin_command(out, "more", "trace", trial);
        gf_buffer_printf(out, ",\"--frames\",\"%d\"]", first_bad);
    } else if (first_bad >= 0) {
        begin_command(out, "more", "render", trial);
        gf_buffer_printf(out, ",\"--frames\",\"%d\",\"-o\",\"drawn\"]", first_bad);
    }
    /* Goldens of a scene that flags have altered would fail the next plain check. */
    if (trial->options->mode == GF_SUITE_EXACT && trial->options->scene_word_count == 0) {
        begin_command(out, "update", "check", trial);
        gf_buffer_add_text(out, ",\"--update\"]");
    }
}

static void add_failure(gf_buffer *out, const gf_trial *trial)
{
    int first_bad = gf_trial_first(trial, trial->bad);
    if (first_bad >= 0)
        add_number(out, "first_bad_frame", first_bad);
    add_number(out, "bad_count", gf_trial_count(trial, trial->bad));
    add_ranges(out, "bad", trial, trial->bad);
    add_commands(out, trial);
    gf_json_write_member(out, "scene", gf_scene_path(trial->scene));
    if (trial->options->report_folder) {
        gf_json_write_member(out, "files", gf_report_case_files(trial->subject->name).text);
        add_ranges(out, "shown", trial, trial->shown);
    }
    if (trial->can_accept) {
        add_path(out, "root", trial->subject->root);
        add_path(out, "inside", trial->subject->inside);
        gf_json_write_member(out, "fingerprint", gf_hash_print(trial->fingerprint).digits);
    }
}

static gf_outcome outcome_of(const gf_trial *trial)
{
    if (trial->failed || gf_trial_first(trial, trial->bad) >= 0)
        return GF_OUTCOME_FAILED;
    return gf_golden_changed(&trial->changes) ? GF_OUTCOME_UPDATED : GF_OUTCOME_PASSED;
}

void gf_trial_write_result(const gf_trial *trial, const gf_error *failure, gf_result *out)
{
    *out = (gf_result){.name = trial->subject->name, .outcome = failure ? GF_OUTCOME_ERROR : outcome_of(trial)};
    gf_buffer json = {0};
    gf_buffer_add_text(&json, "{");
    gf_json_write_member(&json, "name", out->name);
    gf_json_write_member(&json, "status", gf_outcome_names[out->outcome]);
    if (failure) {
        gf_json_write_member(&json, "summary", failure->message);
        gf_json_write_member(&json, "scene", failure->file);
    } else {
        add_summary(&json, trial);
        add_number(&json, "frames", trial->frame_count);
        add_ranges(&json, "judged", trial, trial->judged);
        add_causes(&json, &trial->causes);
    }
    if (out->outcome == GF_OUTCOME_FAILED)
        add_failure(&json, trial);
    gf_buffer_add_text(&json, "}");
    /* A copy that fits, since thousands are kept. */
    out->json = json.failed ? NULL : gf_copy_string(json.data);
    gf_buffer_free(&json);
}
