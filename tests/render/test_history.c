#include "raster/canvas.h"
#include "render/history.h"
#include "support/random_list.h"

static void a_history_has_clears_and_failed_fragments(void **state)
{
    gf_draw_list *list = begin_list(4, 4);
    gf_draw_desc near = whole_quad(list, 0), far = whole_quad(list, 0.5f);
    near.depth_test = far.depth_test = GF_DEPTH_LESS;
    near.color.r = 9;
    add_draw(list, &near);
    add_draw(list, &far);
    near.alpha_cutoff = 1;
    near.color.a = 0;
    add_draw(list, &near);

    gf_pixel_history history;
    assert_ok(gf_pixel_history_of(list, GF_TARGET_FRAME, 3, 0, &history, &test_error));
    assert_int_equal(history.count, 4);
    const gf_pixel_event *events = history.events;
    assert_true(events[0].is_clear);
    assert_true(events[1].fragment.result == GF_FRAGMENT_DRAWN && events[1].triangle == 1 &&
                events[1].fragment.after.r == 9);
    assert_true(events[1].fragment.texcoord.x == 0.875f && events[1].fragment.texcoord.y == 0.875f);
    assert_true(events[2].fragment.result == GF_FRAGMENT_FAILED_DEPTH && events[2].draw == 1);
    assert_int_equal(events[2].fragment.depth_before, 1 << 23);
    assert_true(events[3].fragment.result == GF_FRAGMENT_FAILED_CUTOFF && events[3].fragment.after.r == 9);
    gf_pixel_history_free(&history);

    assert_fails(gf_pixel_history_of(list, GF_TARGET_FRAME, 4, 0, &history, &test_error), GF_ERROR_ARGUMENT,
                 "outside the 4x4 frame");
    assert_fails(gf_pixel_history_of(list, 1, 0, 0, &history, &test_error), GF_ERROR_ARGUMENT, "no target 1");
    gf_draw_list_destroy(list);
}

/* The pixel as it is when that pass begins. Each event must start from where the one before it ended. */
static gf_color replay(const gf_pixel_history *history, size_t pass)
{
    gf_color pixel = {0, 0, 0, 0};
    for (size_t i = 0; i < history->count && history->events[i].pass < pass; i++) {
        assert_memory_equal(&history->events[i].fragment.before, &pixel, sizeof pixel);
        pixel = history->events[i].fragment.after;
    }
    return pixel;
}

static void check_history(uint32_t number)
{
    uint64_t random = number;
    gf_draw_list *list = test_random_list(number, TEST_LIST_ANY);
    gf_image *frame = test_render_with(GF_ISA_BEST, list);
    int x = test_random_int(&random, 0, frame->width / 2),
        y = test_random_int(&random, frame->height / 2, frame->height - 1);
    gf_pixel_history history, inner;
    assert_ok(gf_pixel_history_of(list, GF_TARGET_FRAME, x, y, &history, &test_error));
    gf_color last = replay(&history, SIZE_MAX);
    assert_memory_equal(&last, gf_image_at(frame, x, y), sizeof last);

    for (const gf_pixel_event *event = history.events; event != NULL && event < history.events + history.count;
         event++) {
        const gf_fragment *fragment = &event->fragment;
        gf_target grab = event->is_clear ? 0 : list->draws[event->draw].desc.texture_target;
        if (!grab || fragment->columns.weight || fragment->rows.weight)
            continue;
        assert_ok(gf_pixel_history_of(list, grab, fragment->columns.first, fragment->rows.first, &inner, &test_error));
        gf_color texel = replay(&inner, event->pass);
        assert_memory_equal(&texel, &fragment->texel, sizeof texel);
        gf_pixel_history_free(&inner);
    }
    gf_pixel_history_free(&history);
    gf_image_destroy(frame);
    gf_draw_list_destroy(list);
}

static void a_history_ends_in_the_pixel_and_leads_into_its_grabs(void **state)
{
    test_cases(400, check_history);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_history_has_clears_and_failed_fragments),
        cmocka_unit_test(a_history_ends_in_the_pixel_and_leads_into_its_grabs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
