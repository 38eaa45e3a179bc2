/* Holds goldframe to what the real Cocos2d-x 2.0.2, 3.17 and 4.0 drew, and what the first two traced. */
#include "cocos/scene/parts.h"
#include "support/test.h"

#include <goldframe/goldframe.h>

#include "cocos/scene/scene.h"
#include "cocos/trace/trace.h"
#include "file/io/file.h"
#include "oracle/compare/compare.h"
#include "oracle/trace/foreign_trace.h"

typedef struct recordings {
    const char *folder;
    int count;
    double least_identical;
} recordings;

/* The engine's sines are the C library's, and may be a last bit off. */
#define TRACE_TOLERANCE 1e-4

typedef void recording_check(const char *folder, gf_scene *scene, void *context);

static void check_each(const recordings *engine, recording_check *check, void *context)
{
    gf_arena arena = {0};
    gf_folder_listing listing;
    assert_ok(gf_folder_list(&arena, engine->folder, &listing, &test_error));
    int found = 0;
    for (const gf_folder_entry *entry = listing.entries; entry < listing.entries + listing.count; entry++) {
        if (!test_exists(test_format("%s/scene.json", entry->path)))
            continue;
        gf_scene *scene;
        assert_ok(gf_scene_load(entry->path, NULL, &scene, &test_error));
        check(entry->path, scene, context);
        gf_scene_destroy(scene);
        found++;
    }
    assert_int_equal(found, engine->count);
    gf_arena_free(&arena);
}

static void check_trace(const char *folder, gf_scene *scene, void *context)
{
    gf_foreign_trace *trace;
    gf_arena arena = {0};
    assert_ok(gf_foreign_trace_open(test_format("%s/trace.jsonl.gz", folder), scene->longest_trace_line, &trace,
                                    &test_error));
    for (int frame = 0; frame < gf_scene_frame_count(scene); frame++) {
        assert_int_equal(gf_foreign_trace_next_frame(trace), frame);
        assert_ok(gf_scene_seek(scene, frame, &test_error));
        gf_json line;
        gf_arena_reset(&arena);
        assert_ok(gf_trace_tree(&arena, gf_scene_stage(scene), &line, &test_error));
        gf_trace_fault fault;
        gf_status status = gf_foreign_trace_judge(trace, &line, TRACE_TOLERANCE, &fault, &test_error);
        if (status != GF_OK)
            fail_msg("%s, frame %d: %s", folder, frame, status == GF_ERROR_MISMATCH ? fault.text : test_error.message);
    }
    assert_int_equal(gf_foreign_trace_next_frame(trace), -1);
    gf_foreign_trace_close(trace);
    gf_arena_free(&arena);
}

static void the_buffers_and_node_states_are_the_engines(void **state)
{
    check_each(*state, check_trace, NULL);
}

typedef struct tally {
    gf_renderer *renderer;
    gf_draw_list *list;
    double pixels, changed;
} tally;

static void count_pixels(const char *folder, gf_scene *scene, void *context)
{
    tally *all = context;
    size_t count;
    const int *captures = gf_scene_captures(scene, &count);
    for (size_t k = 0; k < count; k++) {
        const char *path = test_format("%s/%04d.png", folder, captures[k]);
        gf_image *recorded, *ours;
        assert_ok(gf_image_load(path, &recorded, NULL, &test_error));
        assert_ok(gf_image_create(gf_image_width(recorded), gf_image_height(recorded), &ours, &test_error));
        assert_ok(gf_scene_draw(scene, captures[k], all->list, &test_error));
        assert_ok(gf_renderer_draw(all->renderer, all->list, ours, &test_error));
        gf_comparison comparison = gf_compare(recorded, ours, (gf_compare_limits){0});
        if (comparison.changed)
            print_message("%s: %lld differ, by up to %d\n", path, (long long)comparison.changed, comparison.largest);
        all->pixels += (double)comparison.width * comparison.height;
        all->changed += (double)comparison.changed;
        gf_image_destroy(recorded);
        gf_image_destroy(ours);
    }
}

static void all_but_a_few_pixels_in_a_million_are_the_engines(void **state)
{
    tally all = {0};
    assert_ok(gf_renderer_create(NULL, &all.renderer, &test_error));
    assert_ok(gf_draw_list_create(&all.list, &test_error));
    const recordings *engine = *state;
    check_each(engine, count_pixels, &all);
    print_message("%.0f of %.0f pixels differ\n", all.changed, all.pixels);
    assert_true(1 - all.changed / all.pixels >= engine->least_identical);
    gf_draw_list_destroy(all.list);
    gf_renderer_destroy(all.renderer);
}

int main(void)
{
    static recordings older = {"tests/recordings/2.0.2", 51, 0.99999}, newer = {"tests/recordings/3.17", 171, 0.99998};
    /* So few that the last bits of one page turn count for more. */
    static recordings newest = {"tests/recordings/4.0", 9, 0.9999};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_buffers_and_node_states_are_the_engines, &older),
        cmocka_unit_test_prestate(all_but_a_few_pixels_in_a_million_are_the_engines, &older),
        cmocka_unit_test_prestate(the_buffers_and_node_states_are_the_engines, &newer),
        cmocka_unit_test_prestate(all_but_a_few_pixels_in_a_million_are_the_engines, &newer),
        cmocka_unit_test_prestate(all_but_a_few_pixels_in_a_million_are_the_engines, &newest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
