#include "tools/sweep/sweep.h"
#include "cli/scene_flags.h"

static gf_status read_output(const gf_arguments *arguments, gf_output_writer *output, gf_error *error)
{
    const char *path = gf_option_text(arguments, "--output");
    if (!path)
        return gf_fail_usage(arguments, error, "-o must name the file to write");
    GF_TRY(gf_output_choose(path, output, error));
    if (output->kind == GF_OUTPUT_FOLDER)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: a sweep is one file: .png, .jpg, .bmp, .tga, .apng, .gif or .mp4",
                       path);
    output->options.compact = gf_option_given(arguments, "--compact");
    return GF_OK;
}

static gf_status run_sweep(const gf_arguments *arguments, gf_sweep *sweep, gf_error *error)
{
    size_t axis_count;
    const char *const *axes = gf_option_all(arguments, "--vary", &axis_count);
    if (!axis_count)
        return gf_fail_usage(arguments, error, "--vary must say what changes");
    gf_output_writer output;
    gf_sheet_options options = {.overlay = gf_option_given(arguments, "--overlay")};
    GF_TRY(read_output(arguments, &output, error));
    GF_TRY(gf_option_int(arguments, "--shrink", 1, 256, &options.shrink, error));
    GF_TRY(gf_flags_renderer(arguments, &options.renderer, error));
    gf_source_options source_options;
    GF_TRY(gf_flags_source_options(arguments, &source_options, error));
    GF_TRY(gf_sweep_load(sweep, arguments->operands[0], source_options, axes, axis_count, error));
    gf_flags_guard(arguments, &sweep->guard);

    gf_frame_list frames;
    gf_frames_text usual = gf_output_usual_frames(&output, sweep->longest);
    GF_TRY(gf_flags_frames(arguments, sweep->longest, output.kind == GF_OUTPUT_STILL ? "capture" : usual.text, &frames,
                           error));
    gf_status status = gf_sweep_write(sweep, &frames, &options, &output, error);
    gf_frame_list_free(&frames);
    return status;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_sweep sweep = {.open = gf_source_open_operand};
    gf_status status = run_sweep(arguments, &sweep, error);
    gf_sweep_free(&sweep);
    return status;
}

static const gf_option options[] = {
    {"--vary", "KEY=VALUES", "KEY as for --set; VALUES as a,b,c or from:to:step; may be repeated", 0},
    {"--output", "FILE", "a picture for a contact sheet; .apng, .gif, .mp4, or - for raw RGBA, for an animation", 'o'},
    {"--shrink", "N", "make each cell N times smaller than its frame", 0},
    {"--compact", NULL, "take longer, for a smaller PNG file", 0},
    {"--overlay", "grid", "draw the lines of grids and models over each cell", 0},
    {0},
};

const gf_command gf_command_sweep = {
    .name = "sweep",
    .summary = "show several values of a parameter side by side",
    .usage = "SCENE --vary KEY=a,b,c -o FILE [OPTIONS]",
    .description =
        "A contact sheet has a row for each combination of values, and a column for each frame: by default, those "
        "that the scene captures. An animation plays all the frames of all the variants at once. Each cell "
        "is what render --set --alpha opaque gives. Of a game's case or an apitrace file, vary uniform.NAME.",
    .example = "goldframe sweep Ripple3D --image mine.png --vary amplitude=20:160:70 -o sheet.png\n"
               "goldframe sweep scene.json --vary waves=2,5 --vary 'grid=[8,6],[32,24]' -o variants.apng",
    .options = options,
    .shared = GF_FLAGS_ALL,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
