#include "base/words.h"
#include "cli/scene_flags.h"
#include "format/file.h"
#include "format/trace.h"
#include "tools/output.h"
#include "tools/terminal.h"

typedef struct tracing {
    gf_scene *scene;
    gf_frame_list frames;
    gf_file_writer *file; /* NULL for stdout */
    gf_buffer line;
} tracing;

static gf_status trace_frame(tracing *job, int frame, gf_error *error)
{
    gf_buffer_truncate(&job->line, 0);
    GF_TRY(gf_scene_seek(job->scene, frame, error));
    GF_TRY(gf_trace_line(&job->line, gf_scene_stage(job->scene), frame, error));
    if (job->file)
        return gf_file_add(job->file, job->line.data, job->line.size, error);
    return gf_write_stdout(job->line.data, job->line.size, error);
}

static gf_status trace(const gf_arguments *arguments, tracing *job, gf_error *error)
{
    gf_renderer_desc unused;
    GF_TRY(gf_flags_renderer(arguments, &unused, error));
    GF_TRY(gf_flags_open_scene(arguments, arguments->operands[0], &job->scene, error));
    GF_TRY(gf_flags_frames(arguments, job->scene, "all", &job->frames, error));
    const char *path = gf_option_text(arguments, "--output");
    if (path && strcmp(path, "-") != 0) {
        if (gf_ends_with_word(path, ".gz"))
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s: a trace is plain text; leave out -o, and pipe it to gzip",
                           path);
        GF_TRY(gf_output_check_spares(job->scene, path, error));
        GF_TRY(gf_folder_make_for(path, error));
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
    gf_frame_list_free(&job.frames);
    gf_scene_destroy(job.scene);
    return status;
}

static const gf_option options[] = {
    {"--output", "FILE", "write there, not to stdout", 'o'},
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
