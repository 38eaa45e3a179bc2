#include "support/cases.h"

#include <goldframe/renderer.h>
#include <goldframe/scene.h>

#include "oracle/diagnose/history_tree.h"
#include "render/image/image.h"

static void assert_history_holds(const gf_history_tree *tree)
{
    gf_color color = {0};
    for (size_t i = 0; i < tree->step_count; i++) {
        const gf_history_step *step = &tree->steps[i];
        assert_memory_equal(&step->event.fragment.before, &color, sizeof color);
        color = step->event.fragment.after;
        double weight = 0, red = 0;
        for (size_t texel = 0; texel < step->texel_count; texel++) {
            assert_history_holds(&step->texels[texel]);
            weight += step->texels[texel].weight;
            red += step->texels[texel].weight * step->texels[texel].color.r;
        }
        if (weight == 1)
            assert_float_equal(red, step->event.fragment.texel.r, 1.5);
    }
    assert_memory_equal(&tree->color, &color, sizeof color);
}

static void assert_stories_end_as_the_frame(const gf_draw_list *list, uint64_t random)
{
    gf_renderer *renderer;
    gf_image *frame;
    gf_arena arena = {0};
    assert_ok(gf_renderer_create(NULL, &renderer, &test_error));
    assert_ok(gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frame, &test_error));
    assert_ok(gf_renderer_draw(renderer, list, frame, &test_error));
    for (int i = 0; i < 8; i++) {
        int x = test_random_int(&random, 0, frame->width - 1), y = test_random_int(&random, 0, frame->height - 1);
        gf_history_tree tree;
        assert_ok(gf_history_tree_of(&arena, list, x, y, &tree, &test_error));
        assert_memory_equal(&tree.color, gf_image_at(frame, x, y), 4);
        assert_history_holds(&tree);
    }
    gf_arena_free(&arena);
    gf_image_destroy(frame);
    gf_renderer_destroy(renderer);
}

static void the_last_colour_is_the_frames_and_each_step_follows_from_the_one_before(void **state)
{
    gf_scene *scene;
    gf_draw_list *list;
    assert_ok(gf_scene_load(test_case(test_folder(), "a"), NULL, &scene, &test_error));
    assert_ok(gf_draw_list_create(&list, &test_error));
    for (int frame = 0; frame < gf_scene_frame_count(scene); frame++) {
        assert_ok(gf_scene_draw(scene, frame, list, &test_error));
        assert_stories_end_as_the_frame(list, (uint64_t)frame);
    }
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
}

static void the_history_goes_through_the_blit_and_names_cells_and_bones(void **state)
{
    const char *path = test_case(test_folder(), "a");
    const char *out = test_run_in(path, "goldframe explain . --frames 10 --pixel 24,24").out;
    assert_contains(out, "\n    grid \"stage\", cell (1, 2), triangle ");
    assert_contains(out, "% from the off-screen target at ");
    assert_contains(out, "\n            sprite \"card\", triangle ");
    assert_contains(test_run_in(path, "goldframe explain . --frames 0 --pixel 85,58").out, "bone \"lower\" 100%");

    const json_t *tree = test_json(test_run_in(path, "goldframe explain . --frames 10 --pixel 24,24 --json").out);
    const json_t *blit = json_array_get(json_object_get(tree, "history"), 1);
    assert_true(json_equal(json_object_get(blit, "after"), json_object_get(tree, "color")));
    assert_in_range(json_array_size(json_object_get(blit, "grab")), 1, 4);
    assert_contains(test_run_in(path, "goldframe explain . --frames 0 --pixel 96,0").err, "outside the 96x64 frame");
    assert_contains(test_run_in(path, "goldframe explain . --frames 0 --pixel 9").err, "--pixel must be X,Y");
}

static void fragments_that_fail_the_depth_test_are_told(void **state)
{
    const char *path = test_case(test_folder(), "a");
    test_edit(path, "scene.json", "[66, 6]}",
              "[66, 6]}, {\"name\": \"behind\", \"type\": \"model\", \"file\": \"arm.gfrig\", \"position\": [66, 6], "
              "\"position3d\": [0, 0, -5]}");
    const char *out = test_run_in(path, "goldframe explain . --frames 0 --pixel 70,58").out;
    assert_contains(out, "model \"behind");
    assert_contains(strstr(out, "behind"), "failed the depth test against ");
    assert_contains(out, "final colour (255, 255, 255, 255)\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_colour_is_the_frames_and_each_step_follows_from_the_one_before),
        cmocka_unit_test(the_history_goes_through_the_blit_and_names_cells_and_bones),
        cmocka_unit_test(fragments_that_fail_the_depth_test_are_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
