#include "cli/scene_flags.h"
#include "cli/suite.h"

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_suite_options options = {.mode = GF_SUITE_VERIFY,
                                .frames_folder = arguments->operand_count > 1 ? arguments->operands[1] : NULL,
                                .trace = gf_option_text(arguments, "--trace"),
                                .open = gf_source_open_operand};
    if (!options.frames_folder && !options.trace)
        return gf_fail_usage(arguments, error, "a folder of frames, or --trace, is needed");
    const char *scene = arguments->operands[0];
    gf_case subject = {scene, scene, scene, ".", scene, .recording = options.frames_folder};
    gf_cases cases = {.items = &subject, .count = 1};
    gf_status status = gf_cli_run_suite(arguments, &cases, options, error);
    gf_arena_free(&cases.arena);
    return status;
}

static const gf_option options[] = {
    {"--trace", "FILE", "judge this trace of vertices and node states; it may be gzipped", 0},
    GF_OPTIONS_OF_SUITES,
    {0},
};

const gf_command gf_command_verify = {
    .name = "verify",
    .summary = "judge another renderer's frames or trace, with no threshold",
    .usage = "SCENE DIR\nSCENE --trace FILE\nGAME.trace DIR",
    .description =
        "Each picture in DIR, with a name such as 0045.png or frame_45.png, is compared with the range of colours that "
        "a conformant GL rasterizer may give each pixel of that frame. One pixel outside its range fails the frame. "
        "A trace.jsonl in DIR is judged too.\n"
        "Every frame that --frames names must be there. The default is the frames that the scene captures, or all if "
        "it captures none. A picture or a trace that cannot be used is a failure.\n"
        "Of a game or a GL trace, pixels are judged where the shader is a colour times a texel. Any other shader that "
        "shows is named, and is a failure too.",
    .example = "goldframe verify golden/effect-twirl screenshots --report report\n"
               "goldframe verify scene.json --trace trace.jsonl --engine 3.17",
    .options = options,
    .shared = GF_FLAG_FRAMES | GF_FLAG_THREADS | GF_FLAG_ISA | GF_FLAGS_SCENE,
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
    .clear_results = gf_results_clear,
};
