#include "base/words.h"
#include "cli/scene_flags.h"
#include "file/io/file.h"
#include "tools/output/guard.h"
#include "tools/output/terminal.h"

typedef struct tracing {
    gf_source *source;
    gf_frame_list frames;
    gf_file_writer *file; /* NULL for stdout */
    gf_guard guard;
    gf_buffer line;
} tracing;

static gf_status trace_frame(tracing *job, int frame, gf_error *error)
{
    gf_buffer_truncate(&job->line, 0);
    GF_TRY(job->source->type->trace(job->source, frame, &job->line, &(gf_frame_state){0}, error));
    if (job->file)
        return gf_file_add(job->file, job->line.data, job->line.size, error);
    return gf_write_stdout(job->line.data, job->line.size, error);
}

static gf_status trace(const gf_arguments *arguments, tracing *job, gf_error *error)
{
    gf_renderer_desc unused;
    GF_TRY(gf_flags_renderer(arguments, &unused, error));
    GF_TRY(gf_flags_open_source(arguments, arguments->operands[0], &job->source, error));
    GF_TRY(gf_source_need_trace(job->source, error));
    GF_TRY(gf_flags_frames(arguments, job->source, "all", &job->frames, error));
    const char *path = gf_option_text(arguments, "--output");
    if (path && strcmp(path, "-") != 0) {
        if (gf_ends_with_word(path, ".gz"))
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s: a trace is plain text; leave out -o, and pipe it to gzip",
                           path);
        gf_guard_add_source(&job->guard, job->source);
        gf_flags_guard(arguments, &job->guard);
        GF_TRY(gf_guard_text(&job->guard, path, "{\"frame\":*", "a trace", error));
        GF_TRY(gf_file_begin(path, &job->file, error));
    }

    gf_progress progress;
    gf_progress_begin(&progress, "trace", job->file ? job->frames.count : 0);
    gf_status status = GF_OK;
    for (size_t i = 0; i < job->frames.count && status == GF_OK; i++) {
        status = trace_frame(job, job->frames.numbers[i], error);
        gf_progress_advance(&progress, 1);
    }
    gf_progress_end(&progress);
    return status;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    tracing job = {0};
    gf_status status = trace(arguments, &job, error);
    if (status == GF_OK && job.file)
        status = gf_file_commit(job.file, error);
    else
        gf_file_abandon(job.file);
    gf_buffer_free(&job.line);
    gf_guard_free(&job.guard);
    gf_frame_list_free(&job.frames);
    gf_source_close(job.source);
    return status;
}

static const gf_option options[] = {
    {"--output", "FILE", "write to this file, not to stdout", 'o'},
    {0},
};

const gf_command gf_command_trace = {
    .name = "trace",
    .summary = "print the state and vertices of named nodes, frame by frame",
    .usage = "SCENE [OPTIONS]",
    .description = "Each frame is one line of JSON. Nothing is drawn, so the back end plays no part.",
    .example = "goldframe trace Waves3D --frames 45 | jq .nodes.stage.grid.vertices",
    .options = options,
    .shared = GF_FLAGS_ALL,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
