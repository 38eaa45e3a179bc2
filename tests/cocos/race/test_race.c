#include "support/test.h"

#include <goldframe/picture.h>
#include <goldframe/race.h>

#include "render/draw/list.h"

#include <math.h>

/* As an engine lays one out, with the position neither first nor alone. */
typedef struct vertex {
    gf_color color;
    gf_vec3 position;
} vertex;

/* What a loop gets wrong. */
typedef struct slip {
    int frame;
    size_t vertex;
    float by;
} slip;

static const gf_vec3 corners[] = {{4, 4, 0}, {20, 6, 0}, {8, 28, 0}};

typedef struct own_race {
    vertex vertices[GF_COUNT(corners)];
    gf_draw_list *list;
    gf_race_desc desc;
    gf_race_result result;
    gf_verdict verdict;
} own_race;

static void slide(const gf_vertex_job *job)
{
    const slip *fault = job->user;
    for (size_t k = 0; k < job->vertex_count; k++) {
        gf_vec3 v;
        memcpy(&v, (const char *)job->original + k * job->original_stride, sizeof v);
        v.x += 8 * job->t + (fault && fault->frame == job->frame && fault->vertex == k ? fault->by : 0);
        memcpy((char *)job->current + k * job->current_stride, &v, sizeof v);
    }
}

static void do_nothing(const gf_vertex_job *job)
{
}

static int set_up(void **state)
{
    static own_race race;
    race =
        (own_race){.desc = gf_race_defaults(), .result = gf_race_result_defaults(), .verdict = gf_verdict_defaults()};
    for (size_t k = 0; k < GF_COUNT(corners); k++)
        race.vertices[k] = (vertex){{255, 200, 0, 255}, corners[k]};
    gf_pass_desc pass = gf_pass_defaults();
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = GF_COUNT(corners);
    draw.positions = (gf_attribute){&race.vertices[0].position, sizeof(vertex)};
    draw.colors = (gf_attribute){&race.vertices[0].color, sizeof(vertex)};
    draw.matrix = gf_mat4_ortho(32, 32, 1);
    assert_ok(gf_draw_list_create(&race.list, &test_error));
    assert_ok(gf_draw_list_begin(race.list, 32, 32, &test_error));
    assert_ok(gf_draw_list_add_pass(race.list, &pass, &test_error));
    assert_ok(gf_draw_list_add_draw(race.list, &draw, &test_error));

    race.desc.reference = race.desc.candidate = slide;
    race.desc.frames = 5;
    race.desc.vertex_count = GF_COUNT(corners);
    race.desc.original.data = corners;
    race.desc.current = &race.vertices[0].position;
    race.desc.current_stride = sizeof(vertex);
    race.desc.list = race.list;
    *state = &race;
    return 0;
}

static int tear_down(void **state)
{
    gf_draw_list_destroy(((own_race *)*state)->list);
    return 0;
}

static gf_status run(own_race *race)
{
    return gf_race(&race->desc, &race->result, &race->verdict, &test_error);
}

static void the_same_loop_is_right_and_the_buffer_is_put_back(void **state)
{
    own_race *race = *state;
    assert_ok(run(race));
    assert_true(race->result.worst_error == 0 && race->result.judged_frames == 5 && race->result.bad_frames == 0);
    assert_true(race->result.speedup_low > 0 && race->result.speedup_low <= race->result.speedup);
    assert_true(race->result.speedup <= race->result.speedup_high && race->result.candidate_seconds > 0);
    assert_int_equal(race->verdict.pixels, 32 * 32);
    assert_memory_equal(&race->vertices[2].position, &corners[2], sizeof(gf_vec3));
}

static void one_slip_is_found_with_its_frame_and_vertex(void **state)
{
    own_race *race = *state;
    race->desc.candidate_user = &(slip){.frame = 3, .vertex = 1, .by = 2};
    assert_fails(run(race), GF_ERROR_MISMATCH, "frame 3: ");
    assert_true(race->result.worst_error == 2 && race->result.worst_frame == 3 && race->result.worst_vertex == 1);
    assert_true(race->result.worst_reference.x == 26 && race->result.worst_candidate.x == 28);
    assert_true(race->result.bad_frames == 1 && race->result.verdict_frame == 3 && race->verdict.bad_pixels > 0);

    race->desc.list = NULL;
    assert_fails(run(race), GF_ERROR_MISMATCH, "frame 3: vertex 1 is 2");
    assert_true(race->result.worst_error == 2 && race->result.judged_frames == 0 && race->result.bad_frames == 1);
    race->desc.max_error = 2;
    assert_ok(run(race));
}

static void what_the_picture_cannot_show_is_judged_by_its_vertices(void **state)
{
    own_race *race = *state;
    gf_draw_desc *draw = &race->list->draws[0].desc;
    const gf_draw_desc shown = *draw;
    gf_draw_desc unseen[] = {shown, shown, shown};
    unseen[0].matrix.m[12] += 100;
    unseen[1].blend = (gf_blend){GF_BLEND_ZERO, GF_BLEND_ONE};
    unseen[2].indices = (const uint32_t[]){0, 2, 2};
    for (size_t i = 0; i < GF_COUNT(unseen); i++) {
        *draw = unseen[i];
        race->desc.candidate_user = &(slip){.frame = 3, .vertex = 1, .by = 50};
        assert_fails(run(race), GF_ERROR_MISMATCH, "frame 3: vertex 1 is 50");
        assert_true(race->result.bad_frames == 1 && race->verdict.bad_pixels == 0);
        race->desc.candidate_user = &(slip){.frame = 3, .vertex = 1, .by = 0.01f};
        assert_ok(run(race));
    }
}

static void a_list_that_shows_other_vertices_is_refused(void **state)
{
    own_race *race = *state;
    race->list->draws[0].desc.positions = (gf_attribute){corners, sizeof(gf_vec3)};
    assert_fails(run(race), GF_ERROR_ARGUMENT, "no draw of the list");
}

static void two_loops_that_give_only_nans_do_not_pass(void **state)
{
    own_race *race = *state;
    race->desc.original.data = (const gf_vec3[]){{NAN, 0, 0}, {NAN, 0, 0}, {NAN, 0, 0}};
    assert_fails(run(race), GF_ERROR_ARGUMENT, "no finite vertex");
}

static void an_error_too_small_to_see_passes(void **state)
{
    own_race *race = *state;
    race->desc.candidate_user = &(slip){.frame = 1, .by = 0x1p-12f};
    assert_ok(run(race));
    assert_true(race->result.worst_error == 0x1p-12);
}

static void a_nan_is_infinitely_wrong(void **state)
{
    own_race *race = *state;
    race->desc.candidate_user = &(slip){.frame = 2, .by = NAN};
    assert_fails(run(race), GF_ERROR_MISMATCH, "frame 2");
    assert_true(isinf(race->result.worst_error));
}

static void a_lazy_candidate_does_not_inherit_the_references_work(void **state)
{
    own_race *race = *state;
    race->desc.candidate = do_nothing;
    assert_int_equal(run(race), GF_ERROR_MISMATCH);
    assert_true(race->result.worst_error == 8 && race->result.bad_frames == 4);
}

static void a_senseless_race_is_refused(void **state)
{
    own_race *race = *state;
    race->desc.current_stride = 8;
    assert_fails(run(race), GF_ERROR_ARGUMENT, "a stride of 8 bytes");
    race->desc.current = NULL;
    assert_fails(run(race), GF_ERROR_ARGUMENT, "current");
    race->desc.reference = NULL;
    assert_fails(run(race), GF_ERROR_ARGUMENT, "reference");
    race->desc.frames = 1;
    assert_fails(run(race), GF_ERROR_ARGUMENT, "not 1");
    assert_fails(gf_race(NULL, NULL, NULL, &test_error), GF_ERROR_ARGUMENT, "candidate");
}

static void two_waves_of_nine(const gf_vertex_job *job)
{
    for (size_t k = 0; k < job->vertex_count; k++) {
        gf_vec3 v = job->grid->original[k];
        job->grid->current[k].z = 9 * sinf(3.14159265f * job->t * 4 + (v.x + v.y) * 0.01f);
    }
}

static gf_status race_on(const char *type, const char *key, double value, gf_engine engine, gf_race_result *result)
{
    gf_image *picture;
    assert_ok(gf_image_load("golden/images/card-420.jpg", &picture, NULL, &test_error));
    gf_action *effect = gf_action_create(type);
    gf_action_set_number(effect, key, value);
    if (strcmp(type, "Waves3D") == 0)
        gf_action_set_number(effect, "waves", 2);

    gf_race_desc desc = gf_race_defaults();
    desc.effect = effect;
    desc.picture = picture;
    desc.engine = engine;
    desc.candidate = two_waves_of_nine;
    desc.frames = 4;
    gf_status status = gf_race(&desc, result, NULL, &test_error);
    gf_action_destroy(effect);
    gf_image_destroy(picture);
    return status;
}

static void our_loop_is_the_reference_with_the_effects_keys(void **state)
{
    gf_race_result result = gf_race_result_defaults();
    for (gf_engine engine = GF_ENGINE_2_0_2; engine <= GF_ENGINE_4_0; engine++) {
        assert_ok(race_on("Waves3D", "amplitude", 9, engine, &result));
        assert_true(result.worst_error < 1e-4 && result.judged_frames == 4);
        assert_fails(race_on("Waves3D", "amplitude", 10, engine, &result), GF_ERROR_MISMATCH, "frame");
        assert_true(fabs(result.worst_error - 1) < 0.01);
    }
    assert_fails(race_on("ShuffleTiles", "seed", 3, GF_ENGINE_DEFAULT, NULL), GF_ERROR_MISMATCH, "frame");
    assert_fails(race_on("Waves3D", "amplitud", 9, GF_ENGINE_DEFAULT, NULL), GF_ERROR_ARGUMENT, "amplitude");
    assert_fails(race_on("DelayTime", "duration", 1, GF_ENGINE_DEFAULT, NULL), GF_ERROR_ARGUMENT, "22 effects");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_same_loop_is_right_and_the_buffer_is_put_back, set_up, tear_down),
        cmocka_unit_test_setup_teardown(one_slip_is_found_with_its_frame_and_vertex, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_error_too_small_to_see_passes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_nan_is_infinitely_wrong, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_lazy_candidate_does_not_inherit_the_references_work, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_senseless_race_is_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(what_the_picture_cannot_show_is_judged_by_its_vertices, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_list_that_shows_other_vertices_is_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(two_loops_that_give_only_nans_do_not_pass, set_up, tear_down),
        cmocka_unit_test(our_loop_is_the_reference_with_the_effects_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
