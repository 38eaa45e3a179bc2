/* The suite on a source like a game: it gives images only, going back restarts it, and it may fail midway. */
#include "support/test.h"

#include "render/image/image.h"
#include "tools/suite/suite.h"

enum { FRAMES = 40, NEVER = FRAMES };

/* What the next run does, and how often it started. */
static struct behaviour {
    int changes_at, crashes_at, side;
    bool captures_all, differs_each_start;
    int starts;
} game;

typedef struct fake {
    gf_source source;
    gf_image *image;
    int next, captures[FRAMES];
} fake;

static gf_status read_frame(gf_source *source, int number, gf_frame *out, gf_error *error)
{
    fake *self = (fake *)source;
    game.starts += !self->image || number < self->next;
    self->next = number + 1;
    if (number >= game.crashes_at) {
        source->fault = "crash";
        return gf_fail(error, GF_ERROR_IO, "it crashed in frame %d", game.crashes_at);
    }
    source->width = source->height = game.side;
    GF_TRY(gf_image_fit(game.side, game.side, &self->image, error));
    memset(self->image->pixels, 4 * number + (number >= game.changes_at), gf_image_bytes(self->image));
    self->image->pixels[0] = (uint8_t)(game.differs_each_start ? game.starts : 0);
    out->image = self->image;
    return GF_OK;
}

static void close_fake(gf_source *source)
{
    gf_image_destroy(((fake *)source)->image);
    gf_free(source);
}

static gf_status open_fake(const char *path, const gf_source_options *options, gf_source **out, gf_error *error)
{
    static const gf_source_type type = {.noun = "game", .is_sequential = true, .read = read_frame, .close = close_fake};
    fake *self = gf_alloc(1, sizeof *self);
    if (!self)
        return gf_fail_memory(error);
    self->source = (gf_source){.type = &type, .path = path, .frame_count = FRAMES, .captures = self->captures};
    for (int frame = 0; frame < FRAMES; frame += game.captures_all ? 1 : 15)
        self->captures[self->source.capture_count++] = frame;
    *out = &self->source;
    return GF_OK;
}

static void ignore(void *context, const gf_json *result, gf_outcome outcome)
{
}

/* Gives the case's result. */
static const char *run(const char *folder, gf_suite_mode mode, const char *report_folder, gf_outcome outcome)
{
    gf_cases cases = {.items = &(gf_case){.name = "a", .path = folder, .root = folder, .inside = "."}, .count = 1};
    gf_suite_options options = {.mode = mode, .report_folder = report_folder, .open = open_fake, .on_result = ignore};
    gf_runner *runner;
    gf_report report = {0};
    game.starts = 0;
    assert_ok(gf_runner_create((gf_runner_desc){.threads = 3}, &runner, &test_error));
    assert_ok(gf_suite_run(&cases, runner, &options, &report, &test_error));
    const char *json = test_format("%s", report.results->json);
    if (report.results->outcome != outcome)
        fail_msg("%s", json);
    gf_report_free(&report);
    gf_runner_destroy(runner);
    return json;
}

static const char *recorded(void)
{
    const char *folder = test_folder();
    game = (struct behaviour){.changes_at = NEVER, .crashes_at = NEVER, .side = 8};
    assert_contains(run(folder, GF_SUITE_UPDATE, NULL, GF_OUTCOME_UPDATED), "wrote 3 pictures and frames.sum");
    assert_int_equal(game.starts, 1);
    return folder;
}

static void it_is_started_once_even_for_a_report(void **state)
{
    const char *folder = recorded();
    run(folder, GF_SUITE_EXACT, NULL, GF_OUTCOME_PASSED);
    assert_int_equal(game.starts, 1);
    game.changes_at = 25;
    const char *result = run(folder, GF_SUITE_EXACT, test_folder(), GF_OUTCOME_FAILED);
    assert_int_equal(game.starts, 1);
    assert_contains(result, "first bad frame 25; 15 of 40 frames are bad");
    assert_contains(result, "it is uniformly lighter, by 1 level");
    assert_contains(result, "\"shown\":\"25,30\"");
    assert_contains(result, "\"fingerprint\"");
}

static void a_crash_fails_the_case_and_writes_nothing(void **state)
{
    const char *folder = recorded(), *empty = test_folder();
    game.crashes_at = 20;
    assert_contains(run(folder, GF_SUITE_EXACT, test_folder(), GF_OUTCOME_FAILED),
                    "{\"kind\":\"crash\",\"text\":\"it crashed in frame 20\"}");
    run(empty, GF_SUITE_UPDATE, NULL, GF_OUTCOME_FAILED);
    assert_false(test_exists(test_format("%s/0000.png", empty)));
}

/* These are more pixels than are kept, so it has to start again for the later captures. */
static void a_frame_that_is_read_again_must_be_the_same(void **state)
{
    const char *folder = test_folder();
    game = (struct behaviour){NEVER, NEVER, 920, .captures_all = true, .differs_each_start = true};
    assert_contains(run(folder, GF_SUITE_UPDATE, NULL, GF_OUTCOME_FAILED), "the game does not repeat");
    assert_int_equal(game.starts, 2);
    assert_false(test_exists(test_format("%s/frames.sum", folder)));
}

static void work_that_needs_its_draws_is_refused(void **state)
{
    const char *folder = recorded();
    gf_source *source;
    const gf_draw_list *list;
    assert_ok(open_fake(folder, NULL, &source, &test_error));
    assert_fails(gf_source_read_list(source, 0, &list, &test_error), GF_ERROR_ARGUMENT, "only finished pictures");
    gf_source_close(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_started_once_even_for_a_report),
        cmocka_unit_test(a_crash_fails_the_case_and_writes_nothing),
        cmocka_unit_test(a_frame_that_is_read_again_must_be_the_same),
        cmocka_unit_test(work_that_needs_its_draws_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
