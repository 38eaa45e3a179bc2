/* However a golden is drawn, it has the stored pixels; and the suite leaves out no action and no rule. */
#include "support/test.h"

#include <goldframe/goldframe.h>

#include "base/cpu.h"
#include "cocos/action/types.h"
#include "cocos/scene/scene.h"
#include "file/io/file.h"
#include "oracle/compare/compare.h"

static const int thread_counts[] = {1, 2, 7};

static gf_arena arena;
static gf_folder_listing cases;

static int list_cases(void **state)
{
    assert_ok(gf_folder_list(&arena, "golden", &cases, &test_error));
    size_t kept = 0;
    for (size_t k = 0; k < cases.count; k++)
        if (test_exists(test_format("%s/scene.json", cases.entries[k].path)))
            cases.entries[kept++] = cases.entries[k];
    cases.count = kept;
    return kept ? 0 : -1;
}

static int forget_cases(void **state)
{
    gf_arena_free(&arena);
    return 0;
}

static bool draws_the_golden(gf_renderer *renderer, const gf_draw_list *list, const gf_image *golden)
{
    gf_image *drawn;
    assert_ok(gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &drawn, &test_error));
    assert_ok(gf_renderer_draw(renderer, list, drawn, &test_error));
    bool matches = gf_compare(golden, drawn, (gf_compare_limits){0}).matches;
    gf_image_destroy(drawn);
    return matches;
}

/* Names the first stored picture that one of the renderers does not give, or returns NULL. Destroys the scene. */
static const char *first_mismatch(const char *folder, gf_scene *scene, gf_renderer *const *renderers, size_t count)
{
    const char *mismatch = NULL;
    gf_draw_list *list;
    assert_ok(gf_draw_list_create(&list, &test_error));
    size_t capture_count;
    const int *captures = gf_scene_captures(scene, &capture_count);
    for (size_t k = 0; k < capture_count && !mismatch; k++) {
        const char *path = test_format("%s/%04d.png", folder, captures[k]);
        gf_image *golden;
        assert_ok(gf_image_load(path, &golden, NULL, &test_error));
        assert_ok(gf_scene_draw(scene, captures[k], list, &test_error));
        for (size_t r = 0; r < count && !mismatch; r++)
            if (!draws_the_golden(renderers[r], list, golden))
                mismatch = path;
        gf_image_destroy(golden);
    }
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
    return mismatch;
}

/* The scalar kernels are slow, so where there are others, the cases take turns at their thread counts. */
static void check_case(size_t number, gf_isa isa, gf_renderer *const *renderers)
{
    const char *folder = cases.entries[number].path;
    gf_isa best;
    assert_ok(gf_isa_resolve(GF_ISA_BEST, &best, &test_error));
    bool takes_turns = isa == GF_ISA_SCALAR && best != GF_ISA_SCALAR;
    gf_scene_options options = gf_scene_options_defaults();
    options.isa = isa;
    gf_scene *scene;
    assert_ok(gf_scene_load(folder, &options, &scene, &test_error));
    const char *mismatch = takes_turns ? first_mismatch(folder, scene, &renderers[number % GF_COUNT(thread_counts)], 1)
                                       : first_mismatch(folder, scene, renderers, GF_COUNT(thread_counts));
    if (mismatch)
        fail_msg("%s differs with %s, on 1, 2 or 7 threads", mismatch, gf_isa_name(isa));
}

static void every_instruction_set_and_thread_count_gives_the_goldens(void **state)
{
    for (gf_isa isa = GF_ISA_SCALAR; isa <= GF_ISA_NEON; isa++) {
        if (!gf_isa_available(isa))
            continue;
        print_message("with %s\n", gf_isa_name(isa));
        gf_renderer *renderers[GF_COUNT(thread_counts)];
        for (size_t k = 0; k < GF_COUNT(thread_counts); k++) {
            gf_renderer_desc desc = gf_renderer_defaults();
            desc.isa = isa;
            desc.threads = thread_counts[k];
            assert_ok(gf_renderer_create(&desc, &renderers[k], &test_error));
        }
        for (size_t k = 0; k < cases.count; k++)
            check_case(k, isa, renderers);
        for (size_t k = 0; k < GF_COUNT(thread_counts); k++)
            gf_renderer_destroy(renderers[k]);
    }
}

static void every_action_is_in_some_case(void **state)
{
    gf_buffer scenes = {0};
    for (size_t k = 0; k < cases.count; k++)
        gf_buffer_add_text(&scenes, test_read(test_format("%s/scene.json", cases.entries[k].path), NULL));
    const gf_action_type *type;
    for (size_t k = 0; (type = gf_action_type_at(k)); k++)
        if (!strstr(gf_buffer_text(&scenes), test_format("\"%s\"", type->name)))
            fail_msg("no case in golden/ runs %s", type->name);
    gf_buffer_free(&scenes);
}

/* Whether turning the rule off changes a case of an engine that has it, or makes that case an error. */
static bool needs_rule(const char *folder, gf_rule rule, gf_renderer *renderer)
{
    bool has_rule = false;
    for (gf_engine engine = GF_ENGINE_3_17; gf_engine_name(engine); engine++)
        has_rule |= gf_has_rule(gf_engine_rules(engine), rule) &&
                    strstr(folder, test_format("/engine-%s-", gf_engine_name(engine)));
    if (!has_rule)
        return false;
    gf_scene *scene;
    gf_scene_extras extras = {.toggled_rules = gf_rule_bit(rule)};
    return gf_scene_load_with(folder, NULL, &extras, &scene, NULL) != GF_OK ||
           first_mismatch(folder, scene, &renderer, 1);
}

static void every_rule_of_a_later_engine_shows_in_some_case(void **state)
{
    gf_renderer *renderer;
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.threads = 1;
    assert_ok(gf_renderer_create(&desc, &renderer, &test_error));
    int unseen = 0;
    for (gf_rule rule = 0; rule < GF_RULE_COUNT; rule++) {
        bool shows = rule == GF_RULE_NODE_GRID; /* which only refuses scenes */
        for (size_t k = 0; k < cases.count && !shows; k++)
            shows = needs_rule(cases.entries[k].path, rule, renderer);
        if (!shows)
            print_error("no golden changes without the rule %s\n", gf_rule_name(rule));
        unseen += !shows;
    }
    gf_renderer_destroy(renderer);
    assert_int_equal(unseen, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_and_thread_count_gives_the_goldens),
        cmocka_unit_test(every_action_is_in_some_case),
        cmocka_unit_test(every_rule_of_a_later_engine_shows_in_some_case),
    };
    return cmocka_run_group_tests(tests, list_cases, forget_cases);
}
