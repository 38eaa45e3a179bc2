#include "determinism/sums.h"

#include "base/limits.h"
#include "cocos/scene/source.h"
#include "file/io/file.h"
#include "file/io/path.h"
#include "oracle/golden/sum_builder.h"

typedef struct case_run {
    gf_arena arena;
    gf_runner *runner;
    gf_source *source;
    gf_buffer stored_text, text;
    gf_sum stored;
    gf_sum_builder builder;
} case_run;

static gf_status record(case_run *t, int every, gf_error *error)
{
    size_t frames = (size_t)t->source->frame_count;
    bool *drawn = gf_arena_alloc(&t->arena, frames, sizeof *drawn);
    if (!drawn)
        return gf_fail_memory(error);
    for (size_t i = 0; i < frames; i += (size_t)every)
        drawn[i] = true;
    for (size_t i = 0; i < t->source->capture_count; i++)
        drawn[t->source->captures[i]] = true;
    GF_TRY(gf_runner_create((gf_runner_desc){.threads = 1}, &t->runner, error));
    t->builder = (gf_sum_builder){.worker = gf_runner_worker(t->runner), .source = t->source};
    GF_TRY(gf_sum_builder_play(&t->builder, drawn, error));
    for (size_t i = 0; i < frames && i < t->stored.frame_count; i++)
        if (!drawn[i])
            t->builder.sum.frames[i] = t->stored.frames[i];
    return gf_sum_builder_complete(&t->builder, error);
}

static gf_status compare_texts(const char *stored, const char *made, gf_error *error)
{
    size_t at = 0, line = 0;
    for (; stored[at] && stored[at] == made[at]; at++)
        if (stored[at] == '\n')
            line = at + 1;
    if (stored[at] == made[at])
        return GF_OK;
    return gf_fail(error, GF_ERROR_MISMATCH, "\"%.*s\" came out as \"%.*s\"", (int)strcspn(stored + line, "\n"),
                   stored + line, (int)strcspn(made + line, "\n"), made + line);
}

static gf_status check(case_run *t, const char *folder, int every, gf_error *error)
{
    const char *path = gf_path_join(&t->arena, folder, GF_SUM_NAME);
    if (!path)
        return gf_fail_memory(error);
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &t->stored_text, error));
    GF_TRY(gf_sum_load(path, &t->stored, error));
    GF_TRY(gf_scene_source_open(folder, &(gf_source_options){0}, &t->source, error));
    GF_TRY(record(t, every, error));
    gf_sum_print(&t->builder.sum, &t->text);
    GF_TRY(gf_buffer_status(&t->text, error));
    return compare_texts(gf_buffer_text(&t->stored_text), gf_buffer_text(&t->text), error);
}

gf_status test_check_sum(const char *folder, int every, gf_error *error)
{
    case_run t = {0};
    gf_status status = check(&t, folder, every, error);
    if (status != GF_OK)
        gf_error_file(error, folder);
    gf_sum_builder_free(&t.builder);
    gf_sum_free(&t.stored);
    gf_buffer_free(&t.text);
    gf_buffer_free(&t.stored_text);
    gf_source_close(t.source);
    gf_runner_destroy(t.runner);
    gf_arena_free(&t.arena);
    return status;
}
