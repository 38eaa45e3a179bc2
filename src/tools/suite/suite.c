#include "tools/suite/suite.h"

#include "render/renderer.h"
#include "tools/output/terminal.h"
#include "tools/report/folder.h"
#include "tools/suite/case_run.h"
#include "verify/verify.h"

typedef struct suite_run {
    const gf_cases *cases;
    const gf_suite_options *options;
    gf_progress progress;
    gf_traits_search traits;
    bool *is_done; /* for each case: it has its result under those traits */

    pthread_mutex_t lock; /* guards all below */
    gf_report *report;
    size_t printed;
    gf_misfits misfits;
    gf_error failure;
    gf_error report_failure; /* of the first case that had one, whichever finished first */
    size_t unreported_case;
} suite_run;

typedef struct case_progress {
    gf_progress *bar;
    size_t steps, all_steps;
} case_progress;

/* The bar counts cases; but a few would hardly move it, so then it counts per cent. */
static size_t steps_of(size_t first_cases, size_t case_count)
{
    return case_count > 0 && case_count < 20 ? 100 * first_cases / case_count : first_cases;
}

/* A case that is played again, to find the cause, does not move the bar back. */
static void advance(void *context, int frames_begun, int frame_count)
{
    case_progress *progress = context;
    size_t steps = (size_t)frames_begun * progress->all_steps / (size_t)frame_count;
    if (steps > progress->steps) {
        gf_progress_advance(progress->bar, steps - progress->steps);
        progress->steps = steps;
    }
}

static void print_in_order(suite_run *run)
{
    const gf_result *results = run->report->results;
    size_t ready = run->printed;
    while (ready < run->report->count && results[ready].json)
        ready++;
    if (!run->traits.is_final || ready == run->printed || run->failure.status != GF_OK)
        return;
    /* The bar is held still, or another thread would draw it into the middle of a line. */
    gf_progress_clear(&run->progress);
    pthread_mutex_lock(&run->progress.lock);
    gf_report_visit(results + run->printed, ready - run->printed, run->options->on_result, run->options->result_context,
                    &run->failure);
    pthread_mutex_unlock(&run->progress.lock);
    run->printed = ready;
}

/* After our own renderer, which may have drawn other cases. */
static void name_driver(suite_run *run, const char *driver)
{
    gf_report *report = run->report;
    if (!driver || strstr(report->renderer, driver))
        return;
    const char *both =
        gf_arena_printf(&report->arena, "%s; for games whose driver draws, %s", report->renderer, driver);
    if (both)
        report->renderer = both;
    else
        gf_error_set(&run->failure, GF_ERROR_MEMORY, "out of memory");
}

static void run_case(void *context, size_t index, gf_worker *worker)
{
    suite_run *run = context;
    size_t count = run->cases->count;
    case_progress progress = {&run->progress, 0, steps_of(index + 1, count) - steps_of(index, count)};
    if (run->is_done[index]) {
        advance(&progress, 1, 1);
        return;
    }
    gf_case_run case_run = {
        .options = run->options, .subject = &run->cases->items[index], .worker = worker, .traits = &run->traits};
    gf_result result;
    gf_worker_watch(worker, advance, &progress);
    gf_case_run_judge(&case_run, &result);
    gf_worker_watch(worker, NULL, NULL);

    pthread_mutex_lock(&run->lock);
    name_driver(run, case_run.driver);
    gf_free(case_run.driver);
    if (!result.json)
        gf_error_set(&run->failure, GF_ERROR_MEMORY, "out of memory");
    for (gf_traits traits = 0; traits < GF_TRAITS_COUNT; traits++)
        run->misfits.counts[traits] += case_run.misfits.counts[traits];
    run->misfits.in_steps += case_run.misfits.in_steps;
    run->is_done[index] = gf_traits_search_accepts(&run->traits, &case_run.misfits);
    if (run->is_done[index]) {
        run->report->results[index] = result;
        run->report->pixels += case_run.pixels;
        run->report->wide_pixels += case_run.wide_pixels;
        run->report->fitting_traits &= ~case_run.misfits.ruled_out;
    } else {
        gf_free(result.json);
    }
    if (case_run.report_failure.status != GF_OK && index < run->unreported_case) {
        run->report_failure = case_run.report_failure;
        run->unreported_case = index;
    }
    print_in_order(run);
    pthread_mutex_unlock(&run->lock);
    advance(&progress, 1, 1);
}

static void forget_results(suite_run *run)
{
    for (size_t i = 0; i < run->report->count; i++) {
        gf_free(run->report->results[i].json);
        run->report->results[i] = (gf_result){0};
        run->is_done[i] = false;
    }
    run->report->pixels = run->report->wide_pixels = 0;
    run->report->fitting_traits = run->traits.allowed;
}

static void run_cases(suite_run *run, gf_runner *runner)
{
    size_t count = run->cases->count;
    run->misfits = (gf_misfits){0};
    gf_progress_begin(&run->progress, run->options->mode == GF_SUITE_UPDATE ? "updating" : "checking",
                      steps_of(count, count));
    gf_runner_run(runner, count, run_case, run);
    if (!run->traits.is_final) {
        gf_traits guess = run->traits.guess;
        gf_traits_search_advance(&run->traits, &run->misfits);
        if (run->traits.guess != guess)
            forget_results(run);
    }
    print_in_order(run);
    gf_progress_end(&run->progress);
}

static gf_status begin_search(gf_runner *runner, const gf_suite_options *options, size_t cases, gf_traits_search *out,
                              gf_error *error)
{
    gf_renderer *renderer = NULL;
    if (options->mode == GF_SUITE_GL)
        GF_TRY(gf_worker_renderer(gf_runner_worker(runner), GF_BACKEND_GL, &renderer, error));
    int claimed_bits = renderer ? gf_gl_subpixel_bits(gf_renderer_gl(renderer)) : 0;
    *out = gf_traits_search_begin(options->mode >= GF_SUITE_GL ? gf_traits_allowed(options->profile, claimed_bits)
                                                               : gf_traits_only(GF_TRAITS_NARROWEST),
                                  cases);
    return GF_OK;
}

/* This also finds out, once and before any case, whether the machine has the back end. */
static gf_status name_renderer(gf_runner *runner, const gf_suite_options *options, gf_report *report, gf_error *error)
{
    gf_renderer *renderer;
    gf_backend backend = options->mode == GF_SUITE_GL ? GF_BACKEND_GL : GF_BACKEND_CPU;
    GF_TRY(gf_worker_renderer(gf_runner_worker(runner), backend, &renderer, error));
    report->renderer = options->mode == GF_SUITE_FROM || options->mode == GF_SUITE_VERIFY
                           ? gf_arena_printf(&report->arena, "another engine (%s), judged by %s",
                                             options->frames_folder ? options->frames_folder : options->trace,
                                             gf_renderer_name(renderer))
                           : gf_arena_string(&report->arena, gf_renderer_name(renderer));
    report->profile = options->mode >= GF_SUITE_GL ? gf_profile_name(options->profile) : NULL;
    return report->renderer ? GF_OK : gf_fail_memory(error);
}

gf_status gf_suite_run(const gf_cases *cases, gf_runner *runner, const gf_suite_options *options, gf_report *report,
                       gf_error *error)
{
    GF_TRY(name_renderer(runner, options, report, error));
    if (options->report_folder)
        GF_TRY(gf_report_begin(options->report_folder, error));
    report->results = gf_alloc(cases->count, sizeof *report->results);
    if (!report->results)
        return gf_fail_memory(error);
    report->count = report->capacity = cases->count;

    suite_run run = {.cases = cases, .options = options, .report = report, .unreported_case = cases->count};
    GF_TRY(begin_search(runner, options, cases->count, &run.traits, error));
    run.traits.is_shard = report->shard_count > 1;
    report->fitting_traits = run.traits.allowed;
    run.is_done = gf_arena_alloc(&report->arena, cases->count, sizeof *run.is_done);
    if (!run.is_done)
        return gf_fail_memory(error);
    pthread_mutex_init(&run.lock, NULL);
    while (run.printed < cases->count && run.failure.status == GF_OK)
        run_cases(&run, runner);
    if (report->pixels &&
        !(report->traits = gf_arena_string(&report->arena, gf_traits_describe(run.traits.guess).text)))
        gf_error_set(&run.failure, GF_ERROR_MEMORY, "out of memory");
    pthread_mutex_destroy(&run.lock);
    return gf_propagate(run.failure.status != GF_OK ? &run.failure : &run.report_failure, error);
}
