/* Any allocation may fail while a difference is judged and explained. The public calls are in the tour. */
#include "support/failing_memory.h"
#include "support/pictures.h"
#include "support/test.h"

#include <goldframe/goldframe.h>

#include "cocos/scene/scene.h"
#include "cocos/scene/source.h"
#include "cocos/trace/trace.h"
#include "oracle/compare/compare_files.h"
#include "oracle/diagnose/causes.h"
#include "oracle/diagnose/history_tree.h"
#include "oracle/trace/foreign_trace.h"
#include "tools/cases/recording.h"

#define STORED "tests/compatibility/stored/"

static gf_source *source;
static gf_scene *scene;
static const gf_draw_list *list;
static gf_sum stored, drawn;
static gf_difference difference;
static const char *difference_path;

static gf_status find_causes(gf_error *error)
{
    gf_causes causes = {0};
    gf_causes_from_sums(&causes, source->type, &stored, &drawn);
    gf_causes_from_pixels(&causes, &difference);
    gf_status status = gf_causes_from_draws(&causes, &difference, list, error);
    if (status == GF_OK && causes.failed)
        status = gf_fail_memory(error);
    assert_true(status != GF_OK || causes.count >= 2);
    gf_causes_free(&causes);
    return status;
}

static gf_status follow_a_pixel(gf_error *error)
{
    gf_arena arena = {0};
    gf_history_tree tree;
    gf_status status = gf_history_tree_of(&arena, list, 14, 14, &tree, error);
    gf_arena_free(&arena);
    return status;
}

static gf_status compare_files(gf_error *error)
{
    gf_file_comparison comparison;
    gf_image *picture;
    GF_TRY(gf_compare_files(STORED "scene-1/0002.png", STORED "scene-1/0005.png", (gf_compare_limits){0}, &comparison,
                            &picture, error));
    gf_status status = gf_image_save(picture, difference_path, NULL, error);
    gf_image_destroy(picture);
    return status;
}

static gf_status find_frames(gf_error *error)
{
    gf_recording frames;
    gf_status status = gf_recording_find(STORED "scene-1", NULL, NULL, &frames, error);
    gf_recording_free(&frames);
    return status;
}

static gf_status judge_a_trace(gf_error *error)
{
    gf_foreign_trace *trace;
    gf_trace_fault fault;
    GF_TRY(gf_foreign_trace_open(STORED "trace-1.jsonl", 1 << 20, &trace, error));
    gf_arena arena = {0};
    gf_json ours;
    gf_status status = gf_trace_tree(&arena, gf_scene_stage(scene), &ours, error);
    if (status == GF_OK)
        status = gf_foreign_trace_judge(trace, &ours, GF_DEFAULT_TRACE_TOLERANCE, &fault, error);
    gf_arena_free(&arena);
    gf_foreign_trace_close(trace);
    return status;
}

static void judging_and_explaining(void **state)
{
    difference_path = test_format("%s/difference.png", test_folder());
    assert_ok(gf_scene_source_open(STORED "scene-1", &(gf_source_options){0}, &source, &test_error));
    scene = gf_source_scene(source);
    assert_ok(gf_source_read_list(source, 2, &list, &test_error));
    assert_ok(gf_sum_load(STORED "scene-1/frames.sum", &stored, &test_error));
    assert_ok(gf_sum_load(STORED "report-1/cases/scene-1-8da44d69b1f5af15/new.sum", &drawn, &test_error));
    gf_image *expected = test_load_picture(STORED "scene-1/0005.png"),
             *actual = test_load_picture(STORED "scene-1/0002.png");
    difference = (gf_difference){2, expected, actual, expected, gf_compare(expected, actual, (gf_compare_limits){0})};

    test_each_allocation(find_causes);
    test_each_allocation(follow_a_pixel);
    test_each_allocation(compare_files);
    test_each_allocation(find_frames);
    assert_ok(gf_scene_seek(scene, 0, &test_error));
    test_each_allocation(judge_a_trace);

    gf_image_destroy(expected);
    gf_image_destroy(actual);
    gf_sum_free(&stored);
    gf_sum_free(&drawn);
    gf_source_close(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(judging_and_explaining)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
