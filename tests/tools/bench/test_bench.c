/* No test here depends on how fast anything is: the baselines are wrong by a factor of thousands. */
#include "support/test.h"

#include "tools/bench/bench.h"

#include <jansson.h>
#include <math.h>

#define ONE_LOOP "goldframe bench --filter Waves3D/15x10 --repetitions 3"

static json_t *runs_of(test_output output)
{
    assert_exit(output, 0);
    json_t *root = json_loads(output.out, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(root);
    assert_true(json_is_string(json_object_get(json_object_get(root, "context"), "date")));
    json_t *runs = json_incref(json_object_get(root, "benchmarks"));
    json_decref(root);
    return runs;
}

/* The first run of that name. */
static json_t *value_at(json_t *runs, const char *name, const char *key)
{
    json_t *value = NULL;
    for (size_t i = 0; i < json_array_size(runs) && !value; i++) {
        json_t *run = json_array_get(runs, i);
        if (strcmp(json_string_value(json_object_get(run, "name")), name) == 0)
            value = json_object_get(run, key);
    }
    if (!value)
        fail_msg("no run named %s has \"%s\"", name, key);
    return value;
}

static const char *text_at(json_t *runs, const char *name, const char *key)
{
    return json_string_value(value_at(runs, name, key));
}

static double number_at(json_t *runs, const char *name, const char *key)
{
    return json_number_value(value_at(runs, name, key));
}

static long items_at(json_t *runs, const char *name, const char *rate)
{
    return lround(number_at(runs, name, "cpu_time") / number_at(runs, name, rate));
}

static void with_no_scene_it_times_every_effect_and_skinning(void **state)
{
    json_t *runs = runs_of(test_run("goldframe bench --filter '*/15x10' --repetitions 2 --json"));
    assert_int_equal(json_array_size(runs), (22 + 1) * (2 + 3));
    assert_string_equal(text_at(runs, "Waves3D/15x10", "run_type"), "iteration");
    assert_string_equal(text_at(runs, "skinning/15x10_stddev", "run_type"), "aggregate");
    assert_string_equal(text_at(runs, "skinning/15x10_median", "aggregate_name"), "median");
    assert_string_equal(text_at(runs, "skinning/15x10_median", "time_unit"), "ns");
    assert_true(number_at(runs, "skinning/15x10_median", "real_time") > 0);
    assert_int_equal(items_at(runs, "skinning/15x10_median", "ns_per_vertex"), 16 * 11);
    json_decref(runs);
}

static void filters_add_up(void **state)
{
    json_t *runs = runs_of(test_run(ONE_LOOP " --filter Twirl/15x10 --json"));
    assert_int_equal(json_array_size(runs), 2 * (3 + 3));
    assert_string_equal(text_at(runs, "Waves3D/15x10", "run_type"), "iteration");
    assert_string_equal(text_at(runs, "Twirl/15x10", "run_type"), "iteration");
    json_decref(runs);
}

static void a_scene_is_timed_in_three_parts(void **state)
{
    json_t *runs = runs_of(test_run("goldframe bench ./golden/control-stopgrid/ --frames 3-9 --repetitions 1 --json"));
    assert_int_equal(json_array_size(runs), 3 * 4);
    const char *update = "golden/control-stopgrid/update", *draw = "golden/control-stopgrid/draw";
    assert_true(number_at(runs, "golden/control-stopgrid/encode", "cpu_time") > 0);
    assert_true(number_at(runs, update, "iterations") == 7 && number_at(runs, draw, "iterations") == 7);
    assert_int_equal(items_at(runs, update, "ns_per_vertex"), 7 * 5 + 4);
    assert_int_equal(items_at(runs, draw, "ns_per_pixel"), 180 * 120);
    json_decref(runs);

    test_output table = test_run("goldframe bench golden/node-skew/scene.json --repetitions 1");
    assert_exit(table, 0);
    assert_contains(table.out, "golden/node-skew/encode");
    assert_contains(table.out, "ns/pixel");
}

static test_output run_against(const char *runs)
{
    const char *path = test_write_text(test_folder(), "before.json", test_format("{\"benchmarks\": [%s]}", runs));
    return test_run(ONE_LOOP " --baseline %s", path);
}

static void a_slowdown_exits_1(void **state)
{
    test_output output = run_against("{\"name\": \"Waves3D/15x10\", \"cpu_time\": 0.01, \"time_unit\": \"ns\"}");
    assert_exit(output, 1);
    assert_contains(output.out, "SLOWER");
    assert_contains(output.err, "beyond the noise: Waves3D/15x10");
    assert_exit(run_against("{\"name\": \"Waves3D/15x10\", \"cpu_time\": 1, \"time_unit\": \"s\"}"), 0);
    assert_exit(run_against("{\"run_name\": \"Waves3D/15x10\", \"aggregate_name\": \"median\", \"cpu_time\": 0.01}"),
                1);
}

static void its_own_json_is_a_baseline(void **state)
{
    const char *folder = test_folder();
    assert_exit(test_run(ONE_LOOP " --json | sed 's/\"ns\"/\"ms\"/' > %s/slow.json", folder), 0);
    test_output output = test_run(ONE_LOOP " --baseline %s/slow.json", folder);
    assert_exit(output, 0);
    assert_contains(output.out, "0.00x");
}

static void noise_is_no_slowdown(void **state)
{
    double times[] = {1.5, 1.3, 9};
    gf_bench_row row = {.cpu = times, .count = GF_COUNT(times), .baseline = {.median = 1, .spread = 0.1}};
    assert_true(gf_bench_is_slower(&row));
    row.baseline.spread = 0.2;
    assert_false(gf_bench_is_slower(&row));
    row.baseline = (gf_summary){.median = 1.2};
    assert_false(gf_bench_is_slower(&row));
}

static void assert_refused(test_output output, const char *cause)
{
    assert_exit(output, 2);
    assert_contains(output.err, cause);
    assert_string_equal(output.out, "");
}

static void bad_input_exits_2(void **state)
{
    assert_refused(run_against("{\"name\": \"other\", \"cpu_time\": 1}, 7, {}"), "before.json: has no time for");
    assert_refused(run_against("{"), "before.json: line 1");
    assert_refused(test_run(ONE_LOOP " --baseline golden/node-skew/scene.json"), "no list of \"benchmarks\"");
    assert_refused(test_run(ONE_LOOP " --baseline missing.json"), "missing.json");
    assert_refused(test_run(ONE_LOOP " --set amplitude=1"), "--set needs a scene");
    assert_refused(test_run(ONE_LOOP " --backend gl"), "--backend gl needs a scene");
    assert_refused(test_run("goldframe bench --filter nothing"), "no benchmark matches");
    assert_refused(test_run(ONE_LOOP " --filter nothing"), "no benchmark matches --filter \"nothing\"");
    assert_refused(test_run(ONE_LOOP " --json | " ONE_LOOP " --filter Twirl/15x10 --baseline %s", "/dev/stdin"),
                   "has no time for \"Twirl/15x10\"");
    assert_refused(test_run("goldframe bench --repetitions 0"), "--repetitions");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_scene_it_times_every_effect_and_skinning),
        cmocka_unit_test(filters_add_up),
        cmocka_unit_test(a_scene_is_timed_in_three_parts),
        cmocka_unit_test(a_slowdown_exits_1),
        cmocka_unit_test(its_own_json_is_a_baseline),
        cmocka_unit_test(noise_is_no_slowdown),
        cmocka_unit_test(bad_input_exits_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
