#include "support/stage.h"

#include "render/image/image.h"

static float height_at(test_play play, int i, int j)
{
    return gf_grid_vertex(test_play_state(play).grid, i, j)->z;
}

static float height_after(const char *action, float seconds)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play, action);
    test_play_tick(play, 2, seconds);
    float height = height_at(play, 3, 2);
    gf_stage_destroy(play.stage);
    return height;
}

#define WAVES "{'type': 'Waves3D', 'duration': 1}"

static void the_wrappers_scale_the_amplitude(void **state)
{
    static const struct {
        const char *keys;
        float t, effect_t, share;
    } rows[] = {
        {"'AccelAmplitude'", 0.25f, 0.25f, 0.25f},
        {"'AccelAmplitude', 'rate': 2", 0.25f, 0.25f, 0.0625f},
        {"'AccelAmplitude', 'rate': 2, 'reverse': true", 0.25f, 0.75f, 0.0625f},
        {"'DeccelAmplitude'", 0.75f, 0.75f, 0.25f},
        {"'AccelDeccelAmplitude'", 0.25f, 0.25f, 0.5f},
        {"'AccelDeccelAmplitude'", 0.875f, 0.875f, 0.25f},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        float full = height_after(WAVES, rows[i].effect_t);
        assert_true(full != 0);
        const char *wrapper = test_format("{'type': %s, 'duration': 4, 'action': " WAVES "}", rows[i].keys);
        assert_true(height_after(wrapper, 4 * rows[i].t) == full * rows[i].share);
    }
}

static void reuse_builds_on_the_last_shape(void **state)
{
    float lens = height_after("{'type': 'Lens3D'}", 1), waves = height_after(WAVES, 0.25f);
    const char *both =
        "{'type': 'Sequence', 'actions': [{'type': 'Lens3D', 'duration': 1}, {'type': 'ReuseGrid'}, " WAVES "]}";
    assert_true(lens > 0);
    assert_true(height_after(both, 1.25f) == lens + waves);
}

static void reuse_by_another_size_or_kind_names_both(void **state)
{
    static const char *const rows[][2] = {
        {"{'type': 'Liquid'}",
         "Liquid needs a mesh grid of 16x12, but ReuseGrid keeps the mesh grid of 15x10 from Waves3D"},
        {"{'type': 'JumpTiles3D'}",
         "JumpTiles3D needs a tiled grid of 15x10, but ReuseGrid keeps the mesh grid of 15x10 from Waves3D"},
        {"{'type': 'Sequence', 'actions': [{'type': 'StopGrid'}, " WAVES "]}", "StopGrid ended it"},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
        test_play_run(play, WAVES);
        test_play_run(play, "{'type': 'ReuseGrid'}");
        gf_status status = test_play_try(play, rows[i][0]);
        assert_fails(status == GF_OK ? gf_stage_tick(play.stage, 0, &test_error) : status, GF_ERROR_ARGUMENT,
                     rows[i][1]);
        gf_stage_destroy(play.stage);
    }
}

static void an_effect_does_not_overrun_a_grid_that_replaced_its_own(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play, WAVES);
    test_play_run(play, "{'type': 'FlipX3D'}");
    assert_fails(gf_stage_tick(play.stage, 0, &test_error), GF_ERROR_ARGUMENT, "the mesh grid of 1x1 from FlipX3D");
    gf_stage_destroy(play.stage);
}

/* Past 65,536 vertices the engine's indices wrap. A flat grid must show its node just as it is without one. */
static void grids_too_large_for_16_bit_indices_draw_whole(void **state)
{
    const char *folder = test_folder();
    gf_image *noise;
    uint64_t random = 1;
    assert_ok(gf_image_create(516, 512, &noise, &test_error));
    for (size_t i = 0; i < gf_image_bytes(noise); i++)
        noise->pixels[i] = i % 4 == 3 ? 255 : (uint8_t)test_random(&random);
    assert_ok(gf_image_save(noise, test_format("%s/noise.png", folder), NULL, &test_error));
    static const char *const effects[] = {"'Waves3D', 'grid': [256, 256]", "'JumpTiles3D', 'grid': [129, 128]"};
    for (size_t i = 0; i < GF_COUNT(effects); i++) {
        gf_scene *scene;
        assert_ok(test_scene_try(
            folder,
            test_format("{'size': [516, 512], 'projection': '2d', 'frames': 9, 'nodes': [{'type': 'sprite', "
                        "'image': 'noise.png', 'anchor': [0, 0], 'actions': [{'type': %s}]}]}",
                        effects[i]),
            NULL, &scene));
        gf_image *frame = test_render_frame(scene, 8);
        assert_true(test_same_pixels(frame, noise));
        gf_image_destroy(frame);
        gf_scene_destroy(scene);
    }
    gf_image_destroy(noise);
}

/* ---- A user's own types ---- */

typedef struct ramp {
    float height;
    gf_vec2 slope;
    int steps;
    bool sinks;
    int starts;
} ramp;

static void start_ramp(const gf_action_call *call)
{
    *(int *)call->user = ++((ramp *)call->params)->starts;
}

static void update_ramp(const gf_action_call *call)
{
    const ramp *params = call->params;
    float height = (params->height + params->slope.y * (float)params->steps) * (params->sinks ? -1.0f : 1.0f);
    for (size_t i = 0; i < call->grid->vertex_count; i++)
        call->grid->current[i].z = call->grid->original[i].z + height * call->t * call->amplitude_rate;
}

static const gf_param ramp_params[] = {
    {"height", GF_PARAM_FLOAT, offsetof(ramp, height), {8}},
    {"slope", GF_PARAM_POINT, offsetof(ramp, slope), {1, 2}},
    {"steps", GF_PARAM_INT, offsetof(ramp, steps), {0}},
    {"sinks", GF_PARAM_BOOL, offsetof(ramp, sinks), {0}},
};

static gf_action_type_desc ramp_type(int *starts)
{
    gf_action_type_desc type = gf_action_type_defaults();
    type.name = "Ramp";
    type.is_effect = true;
    type.start = start_ramp;
    type.update = update_ramp;
    type.user = starts;
    type.params = ramp_params;
    type.param_count = GF_COUNT(ramp_params);
    type.params_size = sizeof(ramp);
    return type;
}

static void a_users_effect_composes_like_a_built_in_one(void **state)
{
    static const struct {
        const char *action;
        float height;
        int starts;
    } rows[] = {
        {"{'type': 'Ramp', 'duration': 4}", 2, 1},
        {"{'type': 'ramp', 'duration': 4, 'steps': 4, 'sinks': true, 'grid': [3, 2]}", -4, 1},
        {"{'type': 'Ramp', 'duration': 4, 'reverse': true}", 6, 1},
        {"{'type': 'EaseIn', 'rate': 2, 'action': {'type': 'Ramp', 'duration': 2}}", 2, 1},
        {"{'type': 'AccelAmplitude', 'duration': 2, 'action': {'type': 'Ramp', 'height': 40}}", 10, 1},
        {"{'type': 'Repeat', 'times': 4, 'action': {'type': 'Ramp', 'duration': 0.25}}", 8, 4},
        {"{'type': 'Sequence', 'actions': [{'type': 'Ramp', 'duration': 0.5}, {'type': 'ReuseGrid'},"
         "{'type': 'Ramp', 'duration': 0.5, 'height': 1}]}",
         9, 1},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        int starts = 0;
        gf_action_type_desc type = ramp_type(&starts);
        gf_scene_options options = gf_scene_options_defaults();
        options.action_types = (const gf_action_type_desc *[]){&type};
        options.action_type_count = 1;
        gf_scene *scene;
        assert_ok(test_scene_try(test_folder(),
                                 test_format("{'fps': 1, 'nodes': [{'name': 'it', 'actions': [%s]}]}", rows[i].action),
                                 &options, &scene));
        assert_ok(gf_scene_seek(scene, 1, &test_error));
        gf_stage *stage = gf_scene_stage(scene);
        assert_float_equal(height_at((test_play){stage, gf_stage_find(stage, "it")}, 3, 2), rows[i].height, 0);
        assert_int_equal(starts, rows[i].starts);
        gf_scene_destroy(scene);
    }
}

static void a_users_type_is_checked_at_the_door(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    int starts;
    gf_action_type_desc type = ramp_type(&starts), wrong = type;
    wrong.params_size = 8;
    assert_fails(gf_stage_add_action_type(play.stage, &wrong, &test_error), GF_ERROR_ARGUMENT,
                 "\"slope\" of Ramp does not fit");
    wrong = type;
    wrong.params = &(gf_param){"grid", GF_PARAM_INT, 0, {0}};
    wrong.param_count = 1;
    assert_fails(gf_stage_add_action_type(play.stage, &wrong, &test_error), GF_ERROR_ARGUMENT, "the name is taken");
    wrong.update = NULL;
    assert_fails(gf_stage_add_action_type(play.stage, &wrong, &test_error), GF_ERROR_ARGUMENT, "an update function");
    assert_ok(gf_stage_add_action_type(play.stage, &type, &test_error));
    assert_fails(gf_stage_add_action_type(play.stage, &type, &test_error), GF_ERROR_ARGUMENT, "added already");
    assert_fails(test_play_try(play, "{'type': 'Ramp', 'hieght': 1}"), GF_ERROR_ARGUMENT, "did you mean \"height\"?");
    assert_fails(test_play_try(play, "{'type': 'Rmap'}"), GF_ERROR_ARGUMENT, "did you mean \"Ramp\"?");
    gf_stage_destroy(play.stage);
}

static void a_new_grid_forgets_a_negative_reuse_count(void **state)
{
    const char *both = "{'type': 'Sequence', 'actions': [{'type': 'Lens3D', 'duration': 0.5},"
                       "{'type': 'ReuseGrid', 'times': -1}, {'type': 'Lens3D', 'duration': 0.5},"
                       "{'type': 'ReuseGrid'}, {'type': 'Lens3D'}]}";
    assert_true(height_after(both, 1.25f) == 2 * height_after("{'type': 'Lens3D'}", 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wrappers_scale_the_amplitude),
        cmocka_unit_test(reuse_builds_on_the_last_shape),
        cmocka_unit_test(reuse_by_another_size_or_kind_names_both),
        cmocka_unit_test(an_effect_does_not_overrun_a_grid_that_replaced_its_own),
        cmocka_unit_test(grids_too_large_for_16_bit_indices_draw_whole),
        cmocka_unit_test(a_users_effect_composes_like_a_built_in_one),
        cmocka_unit_test(a_users_type_is_checked_at_the_door),
        cmocka_unit_test(a_new_grid_forgets_a_negative_reuse_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
