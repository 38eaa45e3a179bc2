/* No test here depends on how fast a loop is: the limits are far to either side. */
#include "support/plugins.h"

#define SWELL "goldframe race Swell --plugin swell.so --image a.png --set 'centre=[40,30]' --set radius=30 "
#define ANY_SPEED "--min-speedup 0 "

static void assert_loses(test_output output, const char *cause)
{
    assert_exit(output, 1);
    assert_contains(output.out, "FAIL ");
    assert_contains(output.err, cause);
}

static void a_loop_must_be_right_and_fast_enough(void **state)
{
    test_workshop();
    test_build_starter("s/vertex.x += dx \\* strength/vertex.x += 0.001f + dx * strength/", "swell.so");
    test_output passed = test_do(SWELL ANY_SPEED "--set reverse=true");
    assert_exit(passed, 0);
    assert_contains(passed.out, "60 of 60 frames are right");
    assert_loses(test_do(SWELL "--min-speedup 100000"), "--min-speedup is 100000");
    assert_loses(test_do(SWELL ANY_SPEED "--max-error 0.0005"), "max_error is");
    test_build_starter("s/key.strength \\* job->t/0.9f * &/", "swell.so");
    assert_loses(test_do(SWELL ANY_SPEED "--max-error 100"), "Swell_without_roots is wrong in");
    assert_refused(test_do("goldframe race wave.json --plugin swell.so"),
                   "nothing to race: the loop Swell_without_roots needs Swell");
    assert_refused(test_do("goldframe race wave.json"), "needs a plugin");
}

static test_output race_action(const char *action)
{
    return test_do(SWELL ANY_SPEED "--set '/nodes/0/actions/0=%s'", action);
}

#define ACTION "{\"type\": \"Swell\", \"duration\": 0.5, \"centre\": [40, 30]}"

static void the_scenes_eases_and_rectangle_are_raced(void **state)
{
    test_workshop();
    test_build_starter("s/key.strength \\* job->t/key.strength * fminf(job->t, 1)/;"
                       "s/if (inside > 0)/if (inside > 0 \\&\\& grid->original[0].x == 0)/",
                       "swell.so");
    assert_exit(race_action("{\"type\": \"EaseBackIn\", \"action\": " ACTION "}"), 0);
    assert_loses(race_action("{\"type\": \"EaseBackOut\", \"action\": " ACTION "}"), "wrong in 8 of 68 frames");
    assert_exit(test_do(SWELL ANY_SPEED "--engine 3.17 --set /nodes/0/grid_rect=[0,8,64,48]"), 0);
    assert_loses(test_do(SWELL ANY_SPEED "--engine 3.17 --set /nodes/0/grid_rect=[8,8,64,48]"), "is wrong in");
}

static void what_was_not_raced_does_not_pass(void **state)
{
    test_workshop();
    test_build_starter("", "swell.so");
    test_build_plugin("docs/examples/skinning_plugin.c", "", "skin.so");
    assert_refused(race_action("{\"type\": \"AccelAmplitude\", \"duration\": 0.5, \"action\": " ACTION "}"),
                   "a wrapper changes its amplitude");
    assert_refused(race_action("{\"type\": \"Sequence\", \"actions\": [{\"type\": \"Waves3D\", \"duration\": 0.1, "
                               "\"grid\": [32, 24]}, {\"type\": \"ReuseGrid\"}, " ACTION "]}"),
                   "ReuseGrid gives it");
    assert_refused(test_do(SWELL ANY_SPEED "--set strength=0"), "moves no vertex");
    assert_contains(test_do(SWELL ANY_SPEED "--plugin skin.so").err, "skip_zeros was not raced");
    assert_refused(test_do("echo '{\"benchmarks\": [{\"name\": \"Swell_without_roots/candidate\", \"speedup\": 1e-6}, "
                           "{\"name\": \"gone/candidate\", \"speedup\": 2}]}' >old.json && " SWELL ANY_SPEED
                           "--baseline old.json"),
                   "\"gone/candidate\", which was not raced");
}

static void a_baseline_holds_the_speedup(void **state)
{
    test_workshop();
    test_build_starter("", "swell.so");
    assert_exit(test_do(SWELL ANY_SPEED "--json >now.json && "
                                        "sed 's/\"speedup\":[^,]*/\"speedup\":1e-6/' now.json >slow.json && "
                                        "sed 's/\"speedup\":[^,]*/\"speedup\":1e6/' now.json >fast.json && "
                                        "sed s/without_roots/other/g now.json >other.json && " SWELL ANY_SPEED
                                        "--baseline slow.json"),
                0);
    test_output behind = test_do(SWELL ANY_SPEED "--baseline fast.json --json");
    assert_exit(behind, 1);
    assert_contains(behind.out, "\"error_message\":\"Swell_without_roots has a speed-up of");
    assert_contains(behind.err, "in the baseline it had 1000000");
    assert_refused(test_do(SWELL "--baseline other.json"), "has no speed-up for \"Swell_without_roots/candidate\"");
}

static void a_built_in_effect_gives_its_keys_to_the_loop(void **state)
{
    const char *folder = test_workshop();
    test_write_text(
        folder, "waves.c",
        "#include <goldframe/plugin.h>\n#include <math.h>\n"
        "typedef struct { int waves; float amplitude; } keys;\n"
        "static void run(const gf_vertex_job *job) { const keys *key = job->user;\n"
        "  for (size_t i = 0; i < job->vertex_count; i++) { gf_vec3 v = job->grid->original[i];\n"
        "    v.z += key->amplitude * sin(2 * M_PI * job->t * key->waves + (v.x + v.y) * 0.01);\n"
        "    job->grid->current[i] = v; } }\n"
        "GF_PLUGIN(plugin) {\n"
        "  gf_param params[] = {{\"waves\", GF_PARAM_INT, 0}, {\"amplitude\", GF_PARAM_FLOAT, 4}};\n"
        "  gf_plugin_add_loop(plugin, &(gf_loop_desc){\"libm\", run, \"Waves3D\", params, 2, sizeof(keys)}); }\n");
    assert_exit(test_run("cc -shared -fPIC -Iinclude %s/waves.c -o %s/waves.so -lm", folder, folder), 0);
    test_write_text(
        folder, "two.json",
        "{\"size\": [96, 64], \"engine\": \"3.17\", \"frame_size\": [192, 128], \"nodes\": [{\"children\": [{\"type\": "
        "\"sprite\", \"image\": \"a.png\", \"anchor\": [0, 0]}],"
        "\"actions\": [{\"type\": \"Sequence\", \"actions\": [{\"type\": \"Waves3D\", \"amplitude\": 7},"
        "{\"type\": \"EaseSineIn\", \"action\": {\"type\": \"CCWaves3D\", \"waves\": 2, \"amplitude\": 3}}]}]}]}");
    test_output output = test_do("goldframe race two.json --plugin waves.so " ANY_SPEED);
    assert_exit(output, 0);
    assert_contains(output.out, "ok libm: ");
    assert_contains(output.out, "ok libm.2: ");
}

static test_output race_skinning(const char *edit, const char *scene)
{
    const char *folder = test_workshop();
    test_build_plugin("docs/examples/skinning_plugin.c", edit, "skin.so");
    return test_run("goldframe race %s --plugin %s/skin.so " ANY_SPEED, scene, folder);
}

static void skinning_is_raced_on_any_model(void **state)
{
    static const char *const scenes[] = {"golden/models/Worm.glb --set /size=[96,64]", "golden/model-bend",
                                         "golden/model-bundle"};
    for (size_t i = 0; i < GF_COUNT(scenes); i++) {
        assert_exit(race_skinning("", scenes[i]), 0);
        assert_loses(race_skinning("s/current\\[k\\] = sum/if (k) &/", scenes[i]), "skip_zeros is wrong");
    }
    assert_loses(race_skinning("s/weight == 0/weight < 0.3f/", "golden/model-bend"), "skip_zeros is wrong");
    assert_refused(race_skinning("", "Twirl"), "needs a skinned model");
}

/* The scene shows a unit of the model as about 55 points. */
static void a_skinning_limit_is_in_points(void **state)
{
    static const char nudge[] = "s/sum = {0, 0, 0}/sum = {0, 2e-5f, 0}/";
    assert_exit(race_skinning(nudge, "golden/model-bend --max-error 0.002"), 0);
    assert_loses(race_skinning(nudge, "golden/model-bend --max-error 0.0005"), "from the reference's");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_must_be_right_and_fast_enough),
        cmocka_unit_test(the_scenes_eases_and_rectangle_are_raced),
        cmocka_unit_test(what_was_not_raced_does_not_pass),
        cmocka_unit_test(a_baseline_holds_the_speedup),
        cmocka_unit_test(a_built_in_effect_gives_its_keys_to_the_loop),
        cmocka_unit_test(skinning_is_raced_on_any_model),
        cmocka_unit_test(a_skinning_limit_is_in_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
