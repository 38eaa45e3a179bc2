/* Nothing outside a stage changes its frames: not other stages, other threads, earlier drawing or the host's modes. */
#include "support/stage.h"

#include <fenv.h>
#include <pthread.h>

/* Both draw random numbers, and each leaves a blend function behind that would show in the other's blit. */
static const char scene_a[] =
    "{'size': [64, 48], 'frames': 9, 'nodes': [{'type': 'color', 'blend': ['ONE', 'ONE'], 'rotation': 20,"
    "'actions': [{'type': 'ShakyTiles3D'}, {'type': 'OrbitCamera', 'duration': 1, 'delta_angle_z': 80}]}]}";
static const char scene_b[] =
    "{'size': [64, 48], 'frames': 9, 'background': [90, 0, 0, 255], 'nodes': [{'actions': [{'type': 'Shaky3D'}]},"
    "{'type': 'color', 'color': [0, 200, 90], 'opacity': 180, 'scale': 0.7, 'actions': [{'type': 'ShuffleTiles',"
    "'seed': -1, 'duration': 0.3}, {'type': 'RotateBy', 'duration': 0.7, 'angle': 33}]}]}";

typedef struct job {
    gf_scene *scene;
    gf_image *last;
} job;

static void *draw_all(void *argument)
{
    job *work = argument;
    for (int frame = 0; frame < gf_scene_frame_count(work->scene); frame++) {
        gf_image_destroy(work->last);
        work->last = test_render_frame(work->scene, frame);
    }
    gf_scene_destroy(work->scene);
    return NULL;
}

static gf_image *last_frame_of(const char *text)
{
    job work = {test_scene(text), NULL};
    draw_all(&work);
    return work.last;
}

static void expect_same(gf_image *drawn, const gf_image *expected)
{
    assert_true(test_same_pixels(drawn, expected));
    gf_image_destroy(drawn);
}

/* This must come first, to see B in a process that has drawn nothing else. */
static void another_scene_before_or_beside_changes_nothing(void **state)
{
    gf_image *b = last_frame_of(scene_b), *a = last_frame_of(scene_a);
    assert_false(test_same_pixels(a, b));
    expect_same(last_frame_of(scene_b), b);

    job jobs[4] = {{0}};
    pthread_t threads[GF_COUNT(jobs)];
    for (size_t i = 0; i < GF_COUNT(jobs); i++)
        jobs[i].scene = test_scene(i % 2 ? scene_b : scene_a);
    for (size_t i = 0; i < GF_COUNT(jobs); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, draw_all, &jobs[i]), 0);
    for (size_t i = 0; i < GF_COUNT(jobs); i++) {
        pthread_join(threads[i], NULL);
        expect_same(jobs[i].last, i % 2 ? b : a);
    }
    gf_image_destroy(a);
    gf_image_destroy(b);
}

static void the_hosts_rounding_mode_changes_nothing_and_is_kept(void **state)
{
    gf_image *expected = last_frame_of(scene_b);
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    volatile float one = 1, three = 3;
    for (size_t i = 0; i < GF_COUNT(modes); i++) {
        fesetround(modes[i]);
        volatile float before = one / three;
        gf_image *drawn = last_frame_of(scene_b);
        volatile float after = one / three;
        fesetround(FE_TONEAREST);
        assert_true(before == after);
        expect_same(drawn, expected);
    }
    gf_image_destroy(expected);
}

static void the_blit_inherits_the_blend_of_a_frame_that_was_never_drawn(void **state)
{
    /* On frame 1 the layer is hidden, so the blit of the empty grab has the [ZERO, ZERO] that frame 0 left. */
    gf_scene *scene =
        test_scene("{'size': [8, 8], 'projection': '2d', 'background': [50, 50, 50, 255], 'frames': 2, 'nodes': ["
                   "{'actions': [{'type': 'Waves3D'}]}, {'name': 'layer', 'type': 'color', 'blend': ['ZERO', 'ZERO']}],"
                   "'events': [{'frame': 1, 'node': 'layer', 'call': 'run', 'action': {'type': 'Hide'}}]}");
    gf_image *frame = test_render_frame(scene, 1);
    assert_memory_equal(gf_image_pixels(frame), "\0\0\0\0", 4);
    gf_image_destroy(frame);
    gf_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_scene_before_or_beside_changes_nothing),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(the_blit_inherits_the_blend_of_a_frame_that_was_never_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
