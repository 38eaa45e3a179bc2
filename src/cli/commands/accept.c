#include "tools/suite/accept.h"
#include "base/pool.h"
#include "cli/command.h"
#include "file/io/file.h"
#include "tools/diff/diff_report.h"
#include "tools/output/terminal.h"

#define NAMES_OR_ALL "either name the cases to accept, or give --all"

typedef struct accepting {
    gf_report report;
    const char *folder, *root;
    bool is_of_diff;
    bool *chosen; /* for each result */
    gf_readers readers;

    pthread_mutex_t lock; /* guards the output, and all below */
    gf_progress progress;
    size_t accepted, refused;
} accepting;

static void print_outcome(const char *name, const char *what, const gf_golden_changes *changes)
{
    gf_buffer line = {0};
    gf_buffer_printf(&line, "%s ", what);
    gf_log_add_text(&line, name);
    gf_buffer_add_text(&line, ": ");
    gf_golden_describe(changes, &line);
    puts(gf_buffer_text(&line));
    gf_buffer_free(&line);
}

static void accept_case(void *context, size_t index, int worker)
{
    (void)worker;
    accepting *all = context;
    if (!all->chosen[index])
        return;
    const gf_result *result = &all->report.results[index];
    gf_golden_changes changes = {0};
    gf_error error;
    bool has_failed = result->outcome >= GF_OUTCOME_FAILED;
    gf_status status = GF_OK;
    if (has_failed && all->is_of_diff)
        status = gf_accept_picture(all->folder, result, all->root, &changes, &error);
    else if (has_failed)
        status = gf_accept_case(all->folder, result, all->root, &all->readers, &changes, &error);
    if (status != GF_OK)
        gf_error_nest(&error, "cannot accept \"%s\"", result->name);

    pthread_mutex_lock(&all->lock);
    gf_progress_clear(&all->progress);
    if (status == GF_OK)
        print_outcome(result->name, has_failed ? "accepted" : "passed", &changes);
    else
        gf_print_error(&error);
    all->accepted += status == GF_OK && has_failed;
    all->refused += status != GF_OK;
    gf_progress_advance(&all->progress, 1);
    pthread_mutex_unlock(&all->lock);
}

static gf_status choose(accepting *all, const gf_arguments *arguments, size_t *count, gf_error *error)
{
    all->chosen = gf_arena_alloc(&all->report.arena, all->report.count, sizeof *all->chosen);
    if (!all->chosen)
        return gf_fail_memory(error);
    for (size_t i = 1; i < arguments->operand_count; i++) {
        size_t index;
        GF_TRY(gf_report_find(&all->report, arguments->operands[i], &index, error));
        all->chosen[index] = true;
    }
    *count = 0;
    for (size_t i = 0; i < all->report.count; i++) {
        all->chosen[i] |= arguments->operand_count == 1 && all->report.results[i].outcome >= GF_OUTCOME_FAILED;
        *count += all->chosen[i];
    }
    return GF_OK;
}

static gf_status accept_chosen(accepting *all, const gf_arguments *arguments, gf_error *error)
{
    GF_TRY(gf_report_load(arguments->operands[0], &all->report, &all->folder, error));
    all->is_of_diff = strcmp(all->report.mode, GF_DIFF_MODE) == 0;
    if (all->is_of_diff && !all->root)
        return gf_fail(error, GF_ERROR_ARGUMENT, "this is a report of diff; name its first folder with --golden");
    if (all->is_of_diff && gf_file_kind_of(all->root) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--golden: %s is not a folder", all->root);
    if (!all->is_of_diff && arguments->operand_count == 1 && !gf_option_given(arguments, "--all"))
        return gf_fail_usage(arguments, error, NAMES_OR_ALL);
    size_t count;
    GF_TRY(choose(all, arguments, &count, error));
    gf_pool *pool;
    GF_TRY(gf_pool_create(0, &pool, error));
    pthread_mutex_init(&all->lock, NULL);
    gf_progress_begin(&all->progress, "accepting", count);
    gf_pool_run(pool, all->report.count, accept_case, all);
    gf_progress_end(&all->progress);
    pthread_mutex_destroy(&all->lock);
    gf_pool_destroy(pool);
    printf("%zu accepted, %zu refused\n", all->accepted, all->refused);
    return all->refused ? GF_ERROR_ARGUMENT : GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    if (gf_option_given(arguments, "--all") && arguments->operand_count > 1)
        return gf_fail_usage(arguments, error, NAMES_OR_ALL);
    accepting all = {.root = gf_option_text(arguments, "--golden"), .readers = GF_READERS_INIT};
    gf_status status = accept_chosen(&all, arguments, error);
    gf_readers_free(&all.readers);
    gf_report_free(&all.report);
    return status;
}

static const gf_option options[] = {
    {"--all", NULL, "accept every case that failed", 0},
    {"--golden", "DIR", "where the folder that was checked is now; nothing is written outside it", 0},
    {0},
};

const gf_command gf_command_accept = {
    .name = "accept",
    .summary = "make the frames in a failed run's report the goldens",
    .usage = "REPORT CASE...\nREPORT --all\nREPORT [PICTURE...] --golden OLD",
    .description = "REPORT is the folder that check --report or merge wrote, perhaps on another machine. Nothing is "
                   "drawn: the frames that you looked at are the ones that are stored. A case whose scene or assets "
                   "have changed since the report is refused.\n"
                   "Without --golden, a report from another machine can write only under ./golden, or under the "
                   "working folder if there is no ./golden.\n"
                   "For the report of diff OLD NEW, --golden names OLD. The pictures that you name, or else all that "
                   "failed, become what NEW had: they are replaced, added or deleted.",
    .example = "goldframe accept report effect-twirl\ngoldframe accept ~/Downloads/report --all",
    .options = options,
    .shared = GF_FLAG_PLUGIN,
    .min_operands = 1,
    .max_operands = GF_ANY_OPERANDS,
    .run = run,
};
