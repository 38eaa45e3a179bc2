#include "support/test.h"

#include "oracle/runner/runner.h"
#include "render/image/image.h"

#include <time.h>

enum { FRAMES = 60, STEPS = 3 };

/* Each frame has a size and a colour of its own. */
typedef struct script {
    gf_source source;
    gf_draw_list *list;
    gf_image *image;     /* NULL for a source of lists */
    int fails_at[STEPS]; /* the frame at which each step fails */
    int read, delivered;
    bool out_of_order;
} script;

static gf_status step(const script *plan, int which, int frame, gf_error *error)
{
    return frame == plan->fails_at[which] ? gf_fail(error, GF_ERROR_IO, "<%d>", frame) : GF_OK;
}

static gf_status read_frame(gf_source *source, int number, gf_frame *out, gf_error *error)
{
    script *plan = (script *)source;
    plan->out_of_order |= number != plan->read++ || number > plan->fails_at[0];
    if (plan->image) {
        GF_TRY(gf_image_fit(8 + number % 3, 8, &plan->image, error));
        memset(plan->image->pixels, number, gf_image_bytes(plan->image));
        out->image = plan->image;
    } else {
        gf_pass_desc pass = gf_pass_defaults();
        pass.clear_color.r = (uint8_t)number;
        GF_TRY(gf_draw_list_begin(plan->list, 8 + number % 3, 8, error));
        GF_TRY(gf_draw_list_add_pass(plan->list, &pass, error));
        out->list = plan->list;
    }
    return step(plan, 0, number, error);
}

static gf_status deliver(void *context, gf_worker *worker, const gf_frame *frame, gf_error *error)
{
    script *plan = context;
    /* Later frames are read meanwhile, and must leave this one alone. */
    nanosleep(&(struct timespec){.tv_nsec = 100000 * (frame->number % 3)}, NULL);
    gf_image *image;
    GF_TRY(gf_worker_draw(worker, GF_BACKEND_CPU, frame, &image, error));
    GF_TRY(step(plan, 1, frame->number, error));
    if (!gf_worker_wait_turn(worker))
        return GF_OK;
    GF_TRY(step(plan, 2, frame->number, error));
    bool is_right = image->width == 8 + frame->number % 3 && image->pixels[0] == plan->delivered++;
    return is_right ? GF_OK : gf_fail(error, GF_ERROR_MISMATCH, "frame %d is wrong, or out of turn", frame->number);
}

static gf_status play(void *context, gf_worker *worker, gf_error *error)
{
    return gf_worker_play(worker, context, NULL, deliver, context, error);
}

static void check_play(uint32_t number)
{
    static const gf_source_type type = {.noun = "script", .read = read_frame};
    uint64_t state = number;
    script plan = {.source = {.type = &type, .path = "script", .frame_count = FRAMES}};
    assert_ok(number % 2 ? gf_draw_list_create(&plan.list, &test_error) : gf_image_fit(1, 1, &plan.image, &test_error));
    int first_failure = FRAMES;
    for (int i = 0; i < STEPS; i++) {
        plan.fails_at[i] = test_random_int(&state, 0, 3 * FRAMES);
        first_failure = plan.fails_at[i] < first_failure ? plan.fails_at[i] : first_failure;
    }
    gf_renderer_desc renderer = gf_renderer_defaults();
    renderer.threads = test_random_int(&state, 1, 7);
    gf_status status = gf_run_single(renderer, &plan.source, FRAMES, play, &plan, &test_error);
    if (first_failure < FRAMES)
        assert_fails(status, GF_ERROR_IO, test_format("<%d>", first_failure));
    else
        assert_ok(status);
    assert_false(plan.out_of_order);
    assert_int_equal(plan.delivered, first_failure);
    gf_draw_list_destroy(plan.list);
    gf_image_destroy(plan.image);
}

static void frames_come_in_order_up_to_the_first_failure(void **state)
{
    test_cases(60, check_play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_in_order_up_to_the_first_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
