#include "cli/scene_flags.h"
#include "format/scene.h"
#include "tools/output.h"
#include "tools/overlay.h"
#include "tools/playback.h"
#include "tools/terminal.h"

typedef struct rendering {
    gf_scene *scene;
    gf_frame_list frames;
    gf_output output;
    bool overlay;
} rendering;

static gf_status prepare(void *context, size_t index, gf_draw_list *list, gf_error *error)
{
    rendering *job = context;
    return gf_scene_draw(job->scene, job->frames.numbers[index], list, error);
}

static gf_status encode(void *context, const gf_shot *shot, gf_error *error)
{
    const rendering *job = context;
    if (job->overlay)
        gf_overlay_mesh(shot->list, shot->frame);
    return gf_output_encode(&job->output, job->frames.numbers[shot->index], shot->frame, shot->encoded, error);
}

static gf_status deliver(void *context, const gf_shot *shot, gf_error *error)
{
    rendering *job = context;
    return gf_output_deliver(&job->output, shot->frame, shot->encoded, error);
}

static gf_status choose_output(const gf_arguments *arguments, gf_output *output, gf_error *error)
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
    gf_playback playback = {.label = "render", .context = job, .prepare = prepare, .process = encode};
    GF_TRY(choose_output(arguments, &job->output, error));
    GF_TRY(gf_flags_renderer(arguments, &playback.renderer, error));
    GF_TRY(gf_flags_open_scene(arguments, arguments->operands[0], &job->scene, error));
    GF_TRY(gf_flags_frames(arguments, job->scene, "all", &job->frames, error));
    if (job->output.kind == GF_OUTPUT_STILL && job->frames.count > 1)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s holds one frame, not %zu; choose one with --frames N, or write a folder or an .apng",
                       job->output.path, job->frames.count);

    playback.count = job->frames.count;
    playback.width = gf_scene_desc(job->scene).frame_width;
    playback.height = gf_scene_desc(job->scene).frame_height;
    if (job->output.kind == GF_OUTPUT_APNG || job->output.kind == GF_OUTPUT_RAW)
        playback.deliver = deliver;
    GF_TRY(gf_output_begin(&job->output, job->scene, &job->frames, error));
    GF_TRY(gf_output_end(&job->output, gf_playback_run(&playback, error), error));
    if (job->output.kind != GF_OUTPUT_RAW)
        gf_print_note("wrote %zu frame%s of %dx%d to %s", playback.count, playback.count == 1 ? "" : "s",
                      playback.width, playback.height, job->output.path);
    return GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    rendering job = {.overlay = gf_option_given(arguments, "--overlay")};
    gf_status status = render(arguments, &job, error);
    gf_frame_list_free(&job.frames);
    gf_scene_destroy(job.scene);
    return status;
}

static const gf_option options[] = {
    {"--output", "PATH", "a folder, an .apng, a picture (.png, .bmp, .tga, .jpg) for one frame, or - for raw RGBA",
     'o'},
    {"--alpha", "keep|opaque|straight",
     "as the colour buffer holds it, as a screen shows it, or not premultiplied (default: keep; opaque for an .apng)",
     0},
    {"--format", "png|bmp|tga|jpg|jpeg", "of the pictures in a folder (default: png)", 0},
    {"--quality", "N", "of a JPEG, 1 to 100 (default: 92)", 0},
    {"--compact", NULL, "take longer, for smaller PNG files", 0},
    {"--overlay", "grid", "draw the lines of grids and models over each frame", 0},
    {0},
};

const gf_command gf_command_render = {
    .name = "render",
    .summary = "draw a scene's frames to pictures or an animation",
    .usage = "SCENE -o PATH [OPTIONS]",
    .description = "A folder gets 0000.png, 0001.png and so on. All frames are drawn unless --frames chooses some.",
    .example = "goldframe render Ripple3D --image mine.png -o frames\n"
               "goldframe render TransitionPageTurn --image a.png --to b.png -o turn.apng\n"
               "goldframe render scene.json --set amplitude=25 --frames 45 -o still.jpg\n"
               "goldframe render Twirl -o - | ffmpeg -f rawvideo -pix_fmt rgba -s 480x320 -r 60 -i - twirl.mp4",
    .options = options,
    .shared = GF_FLAGS_ALL,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
