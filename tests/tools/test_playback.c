#include "support/test.h"

#include "image/image.h"
#include "tools/playback.h"

#include <time.h>

enum { SHOTS = 60, STEPS = 3 };

typedef struct script {
    size_t fails_at[STEPS]; /* the shot at which each step fails */
    size_t prepared, delivered;
    bool out_of_order;
} script;

static gf_status step(const script *plan, int which, size_t index, gf_error *error)
{
    return index == plan->fails_at[which] ? gf_fail(error, GF_ERROR_IO, "<%zu>", index) : GF_OK;
}

/* Each shot has a size and a colour of its own. */
static gf_status prepare(void *context, size_t index, gf_draw_list *list, gf_error *error)
{
    script *plan = context;
    plan->out_of_order |= index != plan->prepared++;
    gf_pass_desc pass = gf_pass_defaults();
    pass.clear_color.r = (uint8_t)index;
    GF_TRY(gf_draw_list_begin(list, 8 + (int)index % 3, 8, error));
    GF_TRY(gf_draw_list_add_pass(list, &pass, error));
    return step(plan, 0, index, error);
}

static gf_status process(void *context, const gf_shot *shot, gf_error *error)
{
    /* Later shots are prepared meanwhile, and must leave this one's list alone. */
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    if (gf_draw_list_width(shot->list) == 8 + (int)shot->index % 3)
        gf_buffer_add(shot->encoded, shot->frame->pixels, 1);
    return step(context, 1, shot->index, error);
}

static gf_status deliver(void *context, const gf_shot *shot, gf_error *error)
{
    script *plan = context;
    GF_TRY(step(plan, 2, shot->index, error));
    plan->out_of_order |= shot->encoded->size != 1 || (size_t)shot->encoded->data[0] != plan->delivered++;
    return GF_OK;
}

static void check_playback(uint32_t number)
{
    uint64_t state = number;
    script plan = {0};
    size_t first_failure = SHOTS;
    for (int i = 0; i < STEPS; i++) {
        plan.fails_at[i] = (size_t)test_random_int(&state, 0, 3 * SHOTS);
        first_failure = plan.fails_at[i] < first_failure ? plan.fails_at[i] : first_failure;
    }
    gf_playback playback = {SHOTS, 10, 8, gf_renderer_defaults(), NULL, &plan, prepare, process, deliver};
    playback.renderer.threads = test_random_int(&state, 1, 7);
    if (first_failure < SHOTS)
        assert_fails(gf_playback_run(&playback, &test_error), GF_ERROR_IO, test_format("<%zu>", first_failure));
    else
        assert_ok(gf_playback_run(&playback, &test_error));
    assert_false(plan.out_of_order);
    assert_int_equal(plan.delivered, first_failure);
}

static void shots_come_in_order_up_to_the_first_failure(void **state)
{
    test_cases(40, check_playback);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shots_come_in_order_up_to_the_first_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
