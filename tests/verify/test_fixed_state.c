/* Scissors, stencils, masks, blend equations and depth functions, as real drivers and the CPU draw them. */
#include "support/drawing.h"
#include "support/random_list.h"
#include "support/test.h"
#include "verify/verify.h"

static gf_renderer *renderer, *cpu;
static gf_verifier *verifier;

static gf_status judge(const gf_draw_list *list, const gf_image *frame)
{
    return gf_verifier_judge_with(verifier, list, frame, &(gf_judge_options){.derives_all = true}, NULL, &test_error);
}

static void check_random_list(uint32_t number)
{
    gf_draw_list *list = test_random_list_of_all_state(number, TEST_LIST_ANY);
    gf_image *frame = test_draw_list(renderer, list);
    assert_ok(judge(list, frame));
    gf_image_destroy(frame);
    gf_draw_list_destroy(list);
}

static void what_the_cpu_draws_is_conformant(void **state)
{
    renderer = cpu;
    test_cases(300, check_random_list);
}

static void what_the_driver_draws_is_conformant(void **state)
{
    const char *driver = getenv("GALLIUM_DRIVER");
    renderer = test_renderer(GF_BACKEND_GL);
    assert_contains(gf_renderer_name(renderer), driver ? driver : "");
    test_cases(150, check_random_list);
    gf_renderer_destroy(renderer);
}

/* Mesa chooses its driver once in a process. */
static void softpipe_too(void **state)
{
    assert_exit(test_run("LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe "
                         "\"$GOLDFRAME_BUILD/tests/verify/test_fixed_state\" driver"),
                0);
}

enum {
    SCISSOR,
    STENCIL_FUNC,
    STENCIL_OP,
    STENCIL_FACE,
    MASK,
    ALPHA_BLEND,
    EQUATION,
    DEPTH_FUNC,
    SECOND_PASS,
    NO_FAULT
};

/* The first draw slopes in depth and marks the stencil; the second is tested against both. */
static gf_draw_list *list_with(int fault)
{
    gf_draw_list *list = test_begin_list(32, 32);
    gf_draw_desc draw = test_rectangle(list, (gf_rect){2, 2, 20, 28}, 0);
    ((gf_vec3 *)draw.positions.data)[0].z = 0.5f;
    draw.color = (gf_color){200, 150, 100, 255};
    draw.depth_test = GF_DEPTH_ALWAYS;
    draw.stencil_test = true;
    draw.stencil_front = draw.stencil_back = gf_stencil_defaults();
    (fault == STENCIL_FACE ? &draw.stencil_back : &draw.stencil_front)->pass =
        fault == STENCIL_OP ? GF_STENCIL_DECREMENT : GF_STENCIL_DECREMENT_WRAP;
    test_add_draw(list, &draw);

    draw.color = (gf_color){40, 40, 40, 128};
    draw.depth_test = fault == DEPTH_FUNC ? GF_DEPTH_GREATER : GF_DEPTH_EQUAL;
    draw.stencil_front = gf_stencil_defaults();
    draw.stencil_front.func = fault == STENCIL_FUNC ? GF_FUNC_LESS : GF_FUNC_LESS_EQUAL;
    draw.stencil_front.reference = 255;
    draw.scissor_test = true;
    draw.scissor = (gf_viewport){5, 5, fault == SCISSOR ? 11 : 10, 20};
    draw.masked_channels = fault == MASK ? 0 : GF_CHANNEL_GREEN;
    draw.blend = (gf_blend){GF_BLEND_ONE, GF_BLEND_ONE};
    draw.blend_equation = fault == EQUATION ? GF_EQUATION_SUBTRACT : GF_EQUATION_REVERSE_SUBTRACT;
    draw.separate_alpha = true;
    draw.alpha_blend = draw.blend;
    draw.alpha_equation = fault == ALPHA_BLEND ? GF_EQUATION_MAX : GF_EQUATION_MIN;
    if (fault != SECOND_PASS)
        test_add_draw(list, &draw);
    return list;
}

static void a_fault_in_any_of_the_state_fails(void **state)
{
    gf_draw_list *right = list_with(NO_FAULT);
    for (int fault = 0; fault <= NO_FAULT; fault++) {
        gf_draw_list *list = list_with(fault);
        gf_image *frame = test_draw_list(cpu, list);
        if (judge(right, frame) != (fault == NO_FAULT ? GF_OK : GF_ERROR_MISMATCH))
            fail_msg("fault %d is misjudged: %s", fault, test_error.message);
        gf_image_destroy(frame);
        gf_draw_list_destroy(list);
    }
    gf_draw_list_destroy(right);
}

static int start(void **state)
{
    cpu = test_renderer(GF_BACKEND_CPU);
    return gf_verifier_create(NULL, &verifier, NULL) != GF_OK;
}

static int finish(void **state)
{
    gf_renderer_destroy(cpu);
    gf_verifier_destroy(verifier);
    return 0;
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_cpu_draws_is_conformant),
        cmocka_unit_test(what_the_driver_draws_is_conformant),
        cmocka_unit_test(softpipe_too),
        cmocka_unit_test(a_fault_in_any_of_the_state_fails),
    };
    if (count > 1)
        cmocka_set_test_filter("what_the_driver_*");
    return cmocka_run_group_tests(tests, start, finish);
}
