#include "cli/scene_flags.h"
#include "cli/suite.h"
#include "format/file.h"

static gf_status open_case(const void *context, const char *path, gf_scene **out, gf_error *error)
{
    gf_scene_options options;
    GF_TRY(gf_flags_scene_options(context, &options, error));
    return gf_scene_load(path, &options, out, error);
}

static gf_status refuse(const gf_arguments *arguments, const char *flag, const char *reason, gf_error *error)
{
    return gf_option_given(arguments, flag) ? gf_fail(error, GF_ERROR_ARGUMENT, "%s %s", flag, reason) : GF_OK;
}

static gf_status choose_mode(const gf_arguments *arguments, gf_suite_options *options, gf_error *error)
{
    gf_renderer_desc renderer;
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    options->frames_folder = gf_option_text(arguments, "--from");
    options->prune = gf_option_given(arguments, "--prune");
    if (renderer.backend == GF_BACKEND_GL) {
        options->mode = GF_SUITE_GL;
        GF_TRY(refuse(arguments, "--from", "judges frames that are drawn already, so it takes no --backend gl", error));
    } else if (options->frames_folder) {
        options->mode = GF_SUITE_FROM;
    } else if (gf_option_given(arguments, "--update")) {
        options->mode = GF_SUITE_UPDATE;
        GF_TRY(refuse(arguments, "--frames", "cannot go with --update, which records every frame", error));
    }
    bool alters_scenes = gf_option_given(arguments, "--set") || gf_option_given(arguments, "--engine");
    if (alters_scenes && options->mode != GF_SUITE_UPDATE)
        GF_TRY(refuse(arguments, "--prune", "with --set or --engine would delete pictures that the scenes capture",
                      error));
    if (options->mode >= GF_SUITE_GL)
        GF_TRY(
            refuse(arguments, "--update", "cannot go with --backend gl or --from: only the CPU draws goldens", error));
    if (options->mode == GF_SUITE_FROM && gf_file_kind_of(options->frames_folder) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_IO, "--from: %s is not a folder", options->frames_folder);
    return GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_suite_options options = {.open_scene = open_case};
    GF_TRY(choose_mode(arguments, &options, error));
    size_t filter_count;
    const char *const *filters = gf_option_all(arguments, "--filter", &filter_count);
    static const char *const usual_root = GF_USUAL_ROOT;
    size_t root_count = arguments->operand_count;
    gf_cases cases;
    gf_status status = gf_cases_find(root_count ? arguments->operands : &usual_root, root_count ? root_count : 1,
                                     filters, filter_count, &cases, error);
    if (status == GF_OK)
        status = gf_cli_run_suite(arguments, &cases, options, error);
    gf_cases_free(&cases);
    return status;
}

static const gf_option options[] = {
    {"--update", NULL, "write the goldens that are missing or differ, and nothing else", 0},
    {"--prune", NULL, "delete the pictures of frames that the scene does not capture", 0},
    {"--filter", "GLOB", "only the cases whose name fits; may be repeated", 0},
    {"--shard", "I/N", "only the Ith of N parts of about equal cost, counted from 1", 0},
    {"--from", "DIR", "judge the pictures and traces that another engine left in DIR/CASE/", 0},
    GF_OPTIONS_OF_SUITES,
    {0},
};

const gf_command gf_command_check = {
    .name = "check",
    .summary = "check cases against their goldens, and say why they differ",
    .usage = "[PATH...]",
    .description = "A case is a folder with scene.json, a PNG of each captured frame, and frames.sum, which has a hash "
                   "of every frame. Each case under the paths is checked; the default is golden.\n"
                   "On the CPU the check is exact. With --backend gl or --from, frames are judged as verify judges "
                   "them, and need no goldens.",
    .example = "goldframe check\n"
               "goldframe check golden --filter 'effect-*' --report report\n"
               "goldframe check golden/my-case --update\n"
               "goldframe check --from screenshots golden",
    .options = options,
    .shared = GF_FLAG_FRAMES | GF_FLAGS_RENDERER | GF_FLAG_ENGINE | GF_FLAG_SET,
    .max_operands = GF_ANY_OPERANDS,
    .run = run,
};
