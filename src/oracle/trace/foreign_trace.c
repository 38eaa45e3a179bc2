#include "oracle/trace/foreign_trace.h"

#include "base/float_mode.h"
#include "base/limits.h"
#include "base/words.h"
#include "file/io/lines.h"
#include "oracle/trace/trace_node.h"

#include <stdio.h>

struct gf_foreign_trace {
    char *path;
    gf_lines *lines;
    gf_arena arena;
    gf_json *waiting; /* NULL after the last line */
    int frame;
    gf_trace_tally tally;

    /* A trace with any calls has them all, so calls that it lacked become a fault only once it shows one. */
    bool has_calls, lacked_calls;
    gf_trace_fault first_lack;
};

static bool is_optional(const gf_json *value, gf_json_type type)
{
    return !value || value->type == GF_JSON_NULL || value->type == type;
}

/* A misspelt "nodes" must not pass for a line that leaves all its nodes out. */
static gf_status check_keys(const gf_json *line, gf_error *error)
{
    for (size_t i = 0; i < line->count; i++) {
        const char *key = line->members[i].key;
        if (gf_trace_repeats_key(line, i))
            return gf_fail(error, GF_ERROR_FORMAT, "\"%.64s\" is there twice, in different letter cases", key);
        if (!gf_same_word(key, "frame") && !gf_same_word(key, "nodes") && !gf_same_word(key, "calls"))
            return gf_fail(error, GF_ERROR_FORMAT,
                           "\"%.64s\" is no key of a trace's line, which may have \"frame\", \"nodes\" and \"calls\"",
                           key);
    }
    return GF_OK;
}

static gf_status check_line(gf_foreign_trace *trace, const gf_json *line, gf_error *error)
{
    const gf_json *frame = gf_json_find(line, "frame"), *calls = gf_json_find(line, "calls");
    if (!gf_json_is(frame, GF_JSON_NUMBER))
        return gf_fail(error, GF_ERROR_FORMAT, "each line of a trace must be an object with a \"frame\" number");
    GF_TRY(check_keys(line, error));
    if (frame->number < 0 || frame->number >= GF_MAX_FRAMES || frame->number != (int)frame->number)
        return gf_fail(error, GF_ERROR_FORMAT, "\"frame\" must be a whole number from 0 to %d", GF_MAX_FRAMES - 1);
    if (frame->number <= trace->frame)
        return gf_fail(error, GF_ERROR_FORMAT, "frame %d comes after frame %d, but a trace's frames must rise",
                       (int)frame->number, trace->frame);
    if (!is_optional(gf_json_find(line, "nodes"), GF_JSON_OBJECT))
        return gf_fail(error, GF_ERROR_FORMAT, "\"nodes\" must be an object, with a key for each node's name");
    bool are_labels = is_optional(calls, GF_JSON_ARRAY);
    for (size_t i = 0; are_labels && i < gf_json_count(calls); i++)
        are_labels = is_optional(&calls->items[i], GF_JSON_STRING);
    if (!are_labels)
        return gf_fail(error, GF_ERROR_FORMAT, "\"calls\" must be a list of labels");
    trace->frame = (int)frame->number;
    return GF_OK;
}

static gf_status read_line(gf_foreign_trace *trace, gf_error *error)
{
    const char *text;
    int number;
    gf_json *line;
    trace->waiting = NULL;
    gf_arena_reset(&trace->arena);
    GF_TRY(gf_lines_next(trace->lines, &text, &number, error));
    if (!text)
        return trace->frame < 0 ? gf_fail(error, GF_ERROR_FORMAT, "the trace has no frame") : GF_OK;
    bool only_opens = strchr("{[", text[0]) && !text[1 + strspn(text + 1, " \t")];
    gf_status status =
        only_opens
            ? gf_fail(error, GF_ERROR_FORMAT,
                      "a trace has each frame's whole object on one line, as jq -c prints it, and no list around them")
            : gf_json_parse_text(&trace->arena, text, number, &line, error);
    if (status == GF_OK)
        status = check_line(trace, line, error);
    if (status == GF_OK)
        trace->waiting = line;
    else
        gf_error_place(error, "line %d", number);
    return status;
}

static gf_status move_on(gf_foreign_trace *trace, gf_error *error)
{
    return gf_in_file(read_line(trace, error), trace->path, error);
}

static gf_status start(gf_foreign_trace *trace, const char *path, size_t longest_line, gf_error *error)
{
    trace->frame = -1;
    trace->path = gf_copy_string(path);
    if (!trace->path)
        return gf_fail_memory(error);
    GF_TRY(gf_lines_open(path, longest_line, &trace->lines, error));
    return move_on(trace, error);
}

gf_status gf_foreign_trace_open(const char *path, size_t longest_line, gf_foreign_trace **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    gf_status status = *out ? start(*out, path, longest_line, error) : gf_fail_memory(error);
    if (status != GF_OK) {
        gf_foreign_trace_close(*out);
        *out = NULL;
    }
    return status;
}

void gf_foreign_trace_close(gf_foreign_trace *trace)
{
    if (!trace)
        return;
    gf_lines_close(trace->lines);
    gf_arena_free(&trace->arena);
    gf_free(trace->path);
    gf_free(trace);
}

int gf_foreign_trace_next_frame(const gf_foreign_trace *trace)
{
    return trace->waiting ? trace->frame : -1;
}

const gf_trace_tally *gf_foreign_trace_tally(const gf_foreign_trace *trace)
{
    return &trace->tally;
}

static void name_call(const gf_json *label, char *out, size_t size)
{
    if (label && label->type == GF_JSON_STRING)
        snprintf(out, size, "\"%.200s\"", label->string);
    else
        snprintf(out, size, "%s", label ? "null" : "absent");
}

static bool calls_match(const gf_json *their_calls, const gf_json *our_calls, gf_trace_fault *fault)
{
    for (size_t i = 0; i < gf_json_count(their_calls) || i < gf_json_count(our_calls); i++) {
        const gf_json *theirs = gf_json_item(their_calls, i), *ours = gf_json_item(our_calls, i);
        if (gf_json_is(theirs, GF_JSON_STRING) && ours && strcmp(theirs->string, ours->string) == 0)
            continue;
        char is[256], should[256];
        name_call(theirs, is, sizeof is);
        name_call(ours, should, sizeof should);
        snprintf(fault->part, sizeof fault->part, "calls");
        snprintf(fault->text, sizeof fault->text, "calls: number %zu is %s, but should be %s", i + 1, is, should);
        return false;
    }
    return true;
}

static bool line_matches(gf_foreign_trace *trace, const gf_json *ours, double tolerance, gf_trace_fault *fault)
{
    const gf_json *their_calls = gf_json_find(trace->waiting, "calls"), *our_calls = gf_json_get(ours, "calls");
    trace->tally = (gf_trace_tally){.compared = gf_json_count(their_calls)};
    if (gf_json_is(their_calls, GF_JSON_ARRAY) && !trace->has_calls) {
        trace->has_calls = true;
        if (trace->lacked_calls) {
            *fault = trace->first_lack;
            return false;
        }
    }
    if (!trace->has_calls && gf_json_count(our_calls)) {
        gf_trace_tally_gap(&trace->tally, GF_TRACE_GAP_OF_LOSS, "\"calls\", though the scene fires",
                           our_calls->items[0].string);
        if (!trace->lacked_calls) {
            trace->first_lack.frame = trace->frame;
            trace->lacked_calls = !calls_match(NULL, our_calls, &trace->first_lack);
        }
    }
    *fault = (gf_trace_fault){.frame = trace->frame};
    if (!gf_trace_nodes_match(gf_json_find(trace->waiting, "nodes"), gf_json_get(ours, "nodes"), tolerance, fault,
                              &trace->tally))
        return false;
    return !trace->has_calls || calls_match(their_calls, our_calls, fault);
}

gf_status gf_foreign_trace_judge(gf_foreign_trace *trace, const gf_json *ours, double tolerance, gf_trace_fault *fault,
                                 gf_error *error)
{
    if (!trace->waiting)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the trace has no line left to judge");
    gf_float_mode callers = gf_float_mode_enter();
    bool matches = line_matches(trace, ours, tolerance, fault);
    gf_float_mode_leave(callers);
    GF_TRY(move_on(trace, error));
    return matches ? GF_OK : gf_fail(error, GF_ERROR_MISMATCH, "%s", fault->text);
}
