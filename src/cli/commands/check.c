#include "cli/scene_flags.h"
#include "cli/suite.h"
#include "file/io/file.h"
#include "tools/cases/readers.h"
#include "tools/open/open.h"
#include "tools/output/terminal.h"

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
    if (options->mode >= GF_SUITE_GL || gf_option_given(arguments, "--frames"))
        GF_TRY(refuse(arguments, "--prune",
                      "needs a check of all the goldens, so it takes no --frames, --from or --backend gl", error));
    if (options->mode >= GF_SUITE_GL)
        GF_TRY(
            refuse(arguments, "--update", "cannot go with --backend gl or --from: only the CPU draws goldens", error));
    if (options->mode == GF_SUITE_FROM && gf_file_kind_of(options->frames_folder) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_IO, "--from: %s is not a folder", options->frames_folder);
    return GF_OK;
}

static gf_status find_cases(const gf_arguments *arguments, const char *from, gf_cases *out, gf_error *error)
{
    static const char *const usual_root = GF_USUAL_ROOT;
    const char *const *roots = arguments->operand_count ? arguments->operands : &usual_root;
    size_t root_count = arguments->operand_count ? arguments->operand_count : 1, filter_count;
    GF_TRY(gf_cases_find(roots, root_count, out, error));
    if (from)
        GF_TRY(gf_cases_pair(out, roots, root_count, from, gf_option_text(arguments, "--report"), error));
    const char *const *filters = gf_option_all(arguments, "--filter", &filter_count);
    return gf_cases_filter(out, filters, filter_count, error);
}

static gf_status list_cases(const gf_arguments *arguments, const gf_cases *cases, gf_error *error)
{
    GF_TRY(refuse(arguments, "--shard", "cannot go with --list", error));
    gf_buffer text = {0};
    const char *listed_root = NULL;
    for (const gf_case *found = cases->items; found < cases->items + cases->count; found++) {
        /* A recording with no case, or with two, shows only in a run of the whole path. */
        bool needs_root = found->is_orphan || (found->recording && found->problem);
        if (needs_root && listed_root && gf_file_is_same(listed_root, found->root))
            continue;
        listed_root = needs_root ? found->root : listed_root;
        gf_case_print_path(&text, needs_root ? &(gf_case){.path = found->root} : found);
        gf_buffer_add_text(&text, "\n");
    }
    return gf_print_result(&text, error);
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_suite_options options = {.open = gf_source_open};
    GF_TRY(choose_mode(arguments, &options, error));
    gf_source_options source_options;
    GF_TRY(gf_flags_source_options(arguments, &source_options, error));
    gf_readers readers = GF_READERS_INIT;
    readers.options = &source_options;
    for (size_t i = 0; i < arguments->operand_count || i == 0; i++)
        gf_readers_add(&readers, arguments->operand_count ? arguments->operands[i] : GF_USUAL_ROOT);
    options.others = gf_readers_as_others(&readers);
    gf_cases cases;
    gf_status status = find_cases(arguments, options.frames_folder, &cases, error);
    if (status == GF_OK)
        status = gf_option_given(arguments, "--list") ? list_cases(arguments, &cases, error)
                                                      : gf_cli_run_suite(arguments, &cases, options, error);
    gf_cases_free(&cases);
    gf_readers_free(&readers);
    return status;
}

static const gf_option options[] = {
    {"--update", NULL, "write the goldens that are missing or differ, and nothing else", 0},
    {"--prune", NULL, "in each case that passes, delete the goldens of frames that it no longer captures", 0},
    {"--filter", "GLOB", "check only the cases whose name matches; may be repeated", 0},
    {"--shard", "I/N", "check only the Ith of N parts of about equal cost, counted from 1", 0},
    {"--from", "DIR", "judge the pictures and traces that another engine left in DIR/CASE/", 0},
    {"--list", NULL, "print the path of each case, one a line, and check none", 0},
    GF_OPTIONS_OF_SUITES,
    {0},
};

const gf_command gf_command_check = {
    .name = "check",
    .summary = "check cases against their goldens, and say why they differ",
    .usage = "[PATH...]",
    .description = "A case is a folder with a scene.json or a game.json, a PNG of each captured frame, and frames.sum, "
                   "which has a hash of every frame. Each case under the paths is checked; the default is golden.\n"
                   "On the CPU the check is exact. With --backend gl or --from, frames are judged as verify judges "
                   "them, and need no goldens.",
    .example = "goldframe check\n"
               "goldframe check golden --filter 'effect-*' --report report\n"
               "goldframe check golden/my-case --update\n"
               "goldframe check --from screenshots golden",
    .options = options,
    .shared = GF_FLAG_FRAMES | GF_FLAGS_RENDERER | GF_FLAG_ENGINE | GF_FLAG_SET | GF_FLAG_PLUGIN,
    .max_operands = GF_ANY_OPERANDS,
    .run = run,
    .clear_results = gf_results_clear,
};
