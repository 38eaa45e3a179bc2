#include "cli/scene_flags.h"
#include "cli/suite.h"

static gf_status open_scene(const void *context, const char *name, gf_scene **out, gf_error *error)
{
    return gf_flags_open_scene(context, name, out, error);
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_suite_options options = {.mode = GF_SUITE_VERIFY,
                                .frames_folder = arguments->operand_count > 1 ? arguments->operands[1] : NULL,
                                .trace = gf_option_text(arguments, "--trace"),
                                .open_scene = open_scene};
    if (!options.frames_folder && !options.trace)
        return gf_fail_usage(arguments, error, "a folder of frames, or --trace, is needed");
    const char *scene = arguments->operands[0];
    gf_cases cases = {.items = &(gf_case){scene, scene, scene, ".", scene}, .count = 1};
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
    .usage = "SCENE DIR\nSCENE --trace FILE",
    .description =
        "Each picture in DIR, with a name such as 0045.png or frame_45.png, is held against the colours that "
        "a lawful GL rasterizer may give each pixel of that frame. One pixel outside them fails the frame.",
    .example = "goldframe verify golden/effect-twirl screenshots --report report\n"
               "goldframe verify scene.json --trace trace.jsonl --engine 3.17",
    .options = options,
    .shared = GF_FLAG_FRAMES | GF_FLAG_THREADS | GF_FLAG_ISA | GF_FLAGS_SCENE,
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
};
