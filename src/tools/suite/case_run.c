#include "tools/suite/case_run.h"

#include "tools/output/frame_list.h"

#include <stdarg.h>
#include <stdio.h>

int gf_first_frame(const gf_case_run *run, const bool *flags)
{
    for (int frame = 0; frame < run->frame_count; frame++)
        if (flags[frame])
            return frame;
    return -1;
}

int gf_count_frames(const gf_case_run *run, const bool *flags)
{
    int count = 0;
    for (int frame = 0; frame < run->frame_count; frame++)
        count += flags[frame];
    return count;
}

void gf_case_run_unjudged(gf_case_run *run, int frame, const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gf_causes_add(&run->causes, "missing", NULL, frame, "%s", text);
    run->failed |= !run->options->lenient;
}

void gf_case_run_require(gf_case_run *run, const bool *present, const char *path, const char *thing)
{
    int missing = 0, first = -1;
    for (int frame = run->frame_count - 1; frame >= 0; frame--) {
        if (run->asked[frame] && !present[frame]) {
            missing++;
            first = frame;
        }
    }
    const char *why = run->options->frames_count                ? "that --frames asks for"
                      : gf_first_frame(run, run->captured) >= 0 ? "that the scene captures"
                                                                : "of the scene, which captures none";
    if (missing)
        gf_case_run_unjudged(run, first, "%s has no %s %d frame%s %s; the first is %d", path, thing, missing,
                             gf_plural(missing), why, first);
}

gf_status gf_case_fingerprint(const gf_source *source, const char *root, const char *inside, gf_hash *out,
                              gf_error *error)
{
    gf_hasher *hasher;
    GF_TRY(gf_hasher_create(&hasher, error));
    gf_hasher_add(hasher, root, strlen(root));
    gf_hasher_add(hasher, "//", 2);
    gf_hasher_add_text(hasher, inside);
    gf_status status = source && source->type->fingerprint ? source->type->fingerprint(source, hasher, error) : GF_OK;
    *out = gf_hasher_finish(hasher);
    gf_hasher_destroy(hasher);
    return status;
}

gf_status gf_case_run_set_length(gf_case_run *run, int count, gf_error *error)
{
    bool **flags[] = {&run->chosen, &run->asked,       &run->captured, &run->judged,
                      &run->bad,    &run->has_picture, &run->shown};
    for (size_t i = 0; i < GF_COUNT(flags); i++) {
        *flags[i] = gf_arena_alloc(&run->arena, (size_t)count, sizeof(bool));
        if (!*flags[i])
            return gf_fail_memory(error);
    }
    run->frame_count = count;
    memset(run->chosen, true, (size_t)count);
    return GF_OK;
}

static gf_status begin(gf_case_run *run, gf_error *error)
{
    const gf_suite_options *options = run->options;
    if (run->subject->problem)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s", run->subject->problem);
    GF_TRY(options->open(run->subject->path, &options->source_options, &run->source, error));
    int count = run->source->frame_count;
    GF_TRY(gf_case_run_set_length(run, count, error));
    for (size_t i = 0; i < run->source->capture_count; i++)
        run->captured[run->source->captures[i]] = true;
    if (options->frames_count) {
        gf_frame_list frames;
        GF_TRY(gf_frame_list_parse("--frames", options->frames, options->frames_count, run->source, &frames, error));
        memcpy(run->chosen, frames.chosen, (size_t)count);
        gf_frame_list_free(&frames);
    }
    bool as_captured = options->mode >= GF_SUITE_GL && !options->frames_count && run->source->capture_count > 0;
    memcpy(run->asked, as_captured ? run->captured : run->chosen, (size_t)count);
    return GF_OK;
}

static gf_status judge(gf_case_run *run, gf_error *error)
{
    if (run->options->mode == GF_SUITE_UPDATE) {
        GF_TRY(
            gf_golden_redraw(run->worker, run->source, run->subject->path, run->options->others, &run->changes, error));
        memset(run->judged, true, (size_t)run->frame_count);
    } else if (run->options->mode == GF_SUITE_EXACT) {
        GF_TRY(gf_check_goldens(run, error));
    } else {
        GF_TRY(gf_check_conformance(run, error));
    }
    /* Each way of judging names what it lacked. Should one overlook a frame, the case still does not pass. */
    if (!run->failed && !gf_causes_have(&run->causes, "missing"))
        gf_case_run_require(run, run->judged, run->subject->path, "verdict on");
    /* A recording may be a trace alone, but so is that of a recorder which has stopped saving pictures. */
    if (run->subject->recording && run->source->type->trace && !run->pixels && !run->failed &&
        gf_first_frame(run, run->bad) < 0)
        gf_causes_add(&run->causes, "missing", NULL, -1, "no pixel was judged: %s has a trace, and no picture",
                      run->subject->recording);
    return run->causes.failed ? gf_fail_memory(error) : GF_OK;
}

static gf_status judge_and_prune(gf_case_run *run, gf_error *error)
{
    if (run->subject->is_orphan) {
        gf_case_run_unjudged(run, -1, "%s was not judged: there is no case %s", run->subject->recording,
                             run->subject->path);
        return run->causes.failed ? gf_fail_memory(error) : GF_OK;
    }
    GF_TRY(begin(run, error));
    gf_owner owner = {.source = run->source, .folder = run->subject->path, .others = run->options->others};
    gf_strays strays = {0};
    gf_status status = run->options->prune ? gf_owner_find_strays(&owner, &strays, error) : GF_OK;
    if (status == GF_OK)
        status = judge(run, error);
    /* The old pictures of a case that fails are what shows how it used to look. */
    bool has_passed = status == GF_OK && !run->failed && gf_first_frame(run, run->bad) < 0;
    if (has_passed)
        status = gf_golden_prune(&strays, &run->changes, error);
    if (has_passed && strays.unknown)
        gf_causes_add(&run->causes, "stored-picture", NULL, -1,
                      "%s was not pruned, since nothing shows that it is a golden; if it is one, delete it",
                      strays.unknown);
    gf_owner_free(&owner);
    return status;
}

void gf_case_run_judge(gf_case_run *run, gf_result *out)
{
    gf_error failure = {0};
    gf_status status = judge_and_prune(run, &failure);
    if (status != GF_OK && run->source && run->source->fault) {
        gf_causes_add(&run->causes, run->source->fault, NULL, -1, "%s", failure.cause);
        run->failed = true;
        status = GF_OK;
    }
    if (status != GF_OK)
        gf_error_file(&failure, run->subject->path);
    gf_case_run_write_result(run, status == GF_OK ? NULL : &failure, out);
    if (run->source && run->source->driver)
        run->driver = gf_copy_string(run->source->driver);
    gf_source_close(run->source);
    gf_causes_free(&run->causes);
    gf_arena_free(&run->arena);
}
