#include "tools/suite/suite.h"

#include "oracle/verify.h"
#include "tools/report/folder.h"
#include "tools/suite/trial.h"
#include "tools/terminal.h"

typedef struct suite_run {
    const gf_cases *cases;
    const gf_suite_options *options;
    gf_progress progress;

    pthread_mutex_t lock; /* guards all below */
    gf_report *report;
    size_t told;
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

static void tell_in_order(suite_run *run)
{
    const gf_result *results = run->report->results;
    size_t ready = run->told;
    while (ready < run->report->count && results[ready].json)
        ready++;
    if (ready == run->told || run->failure.status != GF_OK)
        return;
    /* The bar is held still, or another thread would draw it into the middle of a line. */
    gf_progress_clear(&run->progress);
    pthread_mutex_lock(&run->progress.lock);
    gf_report_tell(results + run->told, ready - run->told, run->options->tell, run->options->tell_context,
                   &run->failure);
    pthread_mutex_unlock(&run->progress.lock);
    run->told = ready;
}

static void run_case(void *context, size_t index, gf_worker *worker)
{
    suite_run *run = context;
    size_t count = run->cases->count;
    case_progress progress = {&run->progress, 0, steps_of(index + 1, count) - steps_of(index, count)};
    gf_trial trial = {.options = run->options, .subject = &run->cases->items[index], .worker = worker};
    gf_result result;
    gf_worker_watch(worker, advance, &progress);
    gf_trial_run(&trial, &result);
    gf_worker_watch(worker, NULL, NULL);

    pthread_mutex_lock(&run->lock);
    run->report->results[index] = result;
    run->report->pixels += trial.pixels;
    run->report->wide_pixels += trial.wide_pixels;
    if (!result.json)
        gf_error_set(&run->failure, GF_ERROR_MEMORY, "out of memory");
    if (trial.report_failure.status != GF_OK && index < run->unreported_case) {
        run->report_failure = trial.report_failure;
        run->unreported_case = index;
    }
    tell_in_order(run);
    pthread_mutex_unlock(&run->lock);
    advance(&progress, 1, 1);
}

/* This also finds out, once and before any case, whether the machine has the back end. */
static gf_status name_renderer(gf_crew *crew, const gf_suite_options *options, gf_report *report, gf_error *error)
{
    gf_renderer *renderer;
    gf_backend backend = options->mode == GF_SUITE_GL ? GF_BACKEND_GL : GF_BACKEND_CPU;
    GF_TRY(gf_worker_renderer(gf_crew_leader(crew), backend, &renderer, error));
    gf_buffer name = {0};
    if (options->mode == GF_SUITE_FROM || options->mode == GF_SUITE_VERIFY)
        gf_buffer_printf(&name, "another engine (%s), judged by ",
                         options->frames_folder ? options->frames_folder : options->trace);
    gf_buffer_add_text(&name, gf_renderer_name(renderer));
    report->renderer = name.failed ? NULL : gf_arena_string(&report->arena, name.data);
    gf_buffer_free(&name);
    report->profile = options->mode >= GF_SUITE_GL ? gf_profile_name(options->profile) : NULL;
    return report->renderer ? GF_OK : gf_fail_memory(error);
}

gf_status gf_suite_run(const gf_cases *cases, gf_crew *crew, const gf_suite_options *options, gf_report *report,
                       gf_error *error)
{
    GF_TRY(name_renderer(crew, options, report, error));
    if (options->report_folder)
        GF_TRY(gf_report_begin(options->report_folder, error));
    report->results = gf_alloc(cases->count, sizeof *report->results);
    if (!report->results)
        return gf_fail_memory(error);
    report->count = report->capacity = cases->count;

    suite_run run = {.cases = cases, .options = options, .report = report, .unreported_case = cases->count};
    pthread_mutex_init(&run.lock, NULL);
    gf_progress_begin(&run.progress, options->mode == GF_SUITE_UPDATE ? "updating" : "checking",
                      steps_of(cases->count, cases->count));
    gf_crew_run(crew, cases->count, run_case, &run);
    gf_progress_end(&run.progress);
    pthread_mutex_destroy(&run.lock);
    const gf_error *failure = run.failure.status != GF_OK ? &run.failure : &run.report_failure;
    return failure->status == GF_OK ? GF_OK : gf_pass_on(failure, error);
}
