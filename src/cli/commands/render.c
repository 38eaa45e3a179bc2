#include "tools/output/render.h"

#include "base/words.h"
#include "cli/scene_flags.h"
#include "tools/output/output.h"
#include "tools/output/terminal.h"

typedef struct rendering {
    gf_source *source;
    gf_frame_list frames;
    gf_output_writer output;
    gf_guard guard;
    gf_render_desc desc;
} rendering;

static gf_status write_frame(void *context, gf_worker *worker, int frame, gf_image *image, gf_error *error)
{
    gf_output_writer *output = context;
    gf_buffer *encoded = gf_worker_buffer(worker);
    GF_TRY(gf_output_encode(output, frame, image, encoded, error));
    bool is_stream = output->kind != GF_OUTPUT_FOLDER && output->kind != GF_OUTPUT_STILL;
    return is_stream && gf_worker_wait_turn(worker) ? gf_output_deliver(output, image, encoded, error) : GF_OK;
}

static gf_status choose_output(const gf_arguments *arguments, gf_output_writer *output, gf_error *error)
{
    static const char *const extensions[] = {"png", "bmp", "tga", "jpg", "jpeg"};
    const char *path = gf_option_text(arguments, "--output");
    if (!path)
        return gf_fail_usage(arguments, error, "-o must say where the frames go");
    GF_TRY(gf_output_choose(path, output, error));
    if (gf_option_given(arguments, "--format") && output->kind != GF_OUTPUT_FOLDER)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--format is for a folder of frames; a file's name gives its format");
    output->extension = extensions[gf_option_choice(arguments, "--format", 0)];
    output->options.alpha = (gf_save_alpha)gf_option_choice(arguments, "--alpha", (int)output->options.alpha);
    output->options.compact = gf_option_given(arguments, "--compact");
    return gf_option_int(arguments, "--quality", 1, 100, &output->options.quality, error);
}

static gf_status render(const gf_arguments *arguments, rendering *job, gf_error *error)
{
    job->desc = (gf_render_desc){.label = "render", .write = write_frame, .context = &job->output};
    job->desc.overlay = gf_option_given(arguments, "--overlay");
    GF_TRY(choose_output(arguments, &job->output, error));
    GF_TRY(gf_flags_renderer(arguments, &job->desc.renderer, error));
    GF_TRY(gf_flags_open_source(arguments, arguments->operands[0], &job->source, error));
    GF_TRY(gf_flags_frames(arguments, job->source, gf_output_usual_frames(&job->output, job->source).text, &job->frames,
                           error));
    if (job->output.kind == GF_OUTPUT_STILL && job->frames.count > 1)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s holds one frame, not %zu; choose one with --frames N, or write a folder or an .apng",
                       job->output.path, job->frames.count);

    gf_guard_add_source(&job->guard, job->source);
    gf_flags_guard(arguments, &job->guard);
    job->output.drawing = &job->desc;
    GF_TRY(gf_output_begin(&job->output, &job->guard, job->source, &job->frames, error));
    GF_TRY(gf_output_end(&job->output, gf_render_frames(job->source, &job->frames, &job->desc, error), error));
    if (job->output.kind != GF_OUTPUT_RAW)
        gf_print_note("wrote %zu frame%s of %dx%d to %s", job->frames.count, gf_plural((int64_t)job->frames.count),
                      job->source->width, job->source->height, job->output.path);
    return GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    rendering job = {0};
    gf_status status = render(arguments, &job, error);
    gf_guard_free(&job.guard);
    gf_frame_list_free(&job.frames);
    gf_source_close(job.source);
    return status;
}

static const gf_option options[] = {
    {"--output", "PATH",
     "a folder, an animation (.apng, .gif, .mp4), a picture (.png, .bmp, .tga, .jpg), or - for raw RGBA", 'o'},
    {"--alpha", "keep|opaque|straight",
     "as the colour buffer holds it, as a screen shows it, or not premultiplied (default: keep; opaque for an "
     "animation)",
     0},
    {"--format", "png|bmp|tga|jpg|jpeg", "the format of the pictures in a folder (default: png)", 0},
    {"--quality", "N", "the quality of a JPEG, 1 to 100 (default: 92)", 0},
    {"--compact", NULL, "take longer, for smaller PNG files", 0},
    {"--overlay", "grid", "draw the lines of grids and models over each frame", 0},
    {0},
};

const gf_command gf_command_render = {
    .name = "render",
    .summary = "draw a scene's frames to pictures or an animation",
    .usage = "SCENE -o PATH [OPTIONS]",
    .description = "A folder gets 0000.png, 0001.png and so on. All frames are drawn unless --frames chooses some. "
                   "A .gif or an .mp4 needs ffmpeg. It also draws a game's case, or an apitrace file.",
    .example = "goldframe render Ripple3D --image mine.png -o frames\n"
               "goldframe render TransitionPageTurn --image a.png --to b.png -o turn.apng\n"
               "goldframe render scene.json --set amplitude=25 --frames 45 -o still.jpg\n"
               "goldframe render Twirl -o twirl.mp4",
    .options = options,
    .shared = GF_FLAGS_ALL,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
