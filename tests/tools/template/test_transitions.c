#include "support/commands.h"

#include "tools/template/template.h"

/* From 3.17 the first tick is a microsecond in, by when these have begun. */
static bool starts_early(const gf_transition *transition, const char *engine)
{
    return transition->shape == GF_TRANSITION_PAGE ? strcmp(engine, "2.0.2") != 0
                                                   : strcmp(engine, "3.17") == 0 && strstr(transition->name, "Fade");
}

static void check_ends(const gf_transition *transition, const char *engine, const char *more)
{
    const char *render = test_format("goldframe render %s --image a.png --to b.png --engine %s --alpha opaque %s",
                                     transition->name, engine, more);
    assert_exit(test_do("%s --frames 0 -o first.png && %s --frames 12 -o middle.png && %s --frames last -o last.png",
                        render, render, render),
                0);
    if (!(starts_early(transition, engine) || test_same_pictures("first.png", "a.png")) ||
        !test_same_pictures("last.png", "b.png") || test_same_pictures("middle.png", "b.png"))
        fail_msg("%s does not go from the first picture to the second", render);
}

static void each_goes_from_the_first_picture_to_the_second(void **state)
{
    static const char *const engines[] = {"2.0.2", "3.17", "4.0"};
    test_workshop();
    for (size_t i = 0; gf_transition_at(i); i++) {
        for (size_t engine = 0; engine < GF_COUNT(engines); engine++) {
            check_ends(gf_transition_at(i), engines[engine], "");
            if (gf_key_find(gf_transition_at(i)->keys, "backward"))
                check_ends(gf_transition_at(i), engines[engine], "--set backward=true");
        }
    }
}

static void its_own_keys_apply_to_the_whole(void **state)
{
    test_workshop();
    for (size_t i = 0; gf_transition_at(i); i++) {
        test_output lines = test_do("goldframe trace %s --image a.png --to b.png --set duration=0.51 | wc -l",
                                    gf_transition_at(i)->name);
        assert_string_equal(lines.out, "32\n");
    }
    assert_contains(test_do("goldframe trace TransitionSplitRows --set rows=5 --frames 50").out, "\"size\":[1,5]");
    assert_refused(test_do("goldframe trace TransitionFadeUp --set duration=true"), "\"duration\" must be a number");
    assert_refused(test_do("goldframe trace TransitionFadeUp --set backward=true"), "backward");
}

static void a_users_file_may_have_a_test_cards_name(void **state)
{
    test_workshop();
    assert_exit(test_do("cp b.png card-a.png && goldframe render TransitionFadeUp --to card-a.png --frames 0 -o 1.png "
                        "&& goldframe render TransitionFadeUp --frames 0 -o 2.png"),
                0);
    assert_true(test_same_pictures("1.png", "2.png"));
}

static void each_has_a_golden_case_that_is_its_template(void **state)
{
    test_workshop();
    for (size_t i = 0; gf_transition_at(i); i++) {
        const char *name = gf_transition_at(i)->name;
        assert_exit(test_do("cd \"$repository/golden\" && case=transition-$(echo %s | tr A-Z a-z) && "
                            "ours=$(goldframe render $case --frames capture -o - | cksum) && [ \"$ours\" = \"$("
                            "goldframe render %s --image images/card.png --to images/card-b.png "
                            "--frames 0,12,24,40,last -o - | cksum)\" ] && test -f $case/0012.png",
                            name + strlen("Transition"), name),
                    0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_goes_from_the_first_picture_to_the_second),
        cmocka_unit_test(its_own_keys_apply_to_the_whole),
        cmocka_unit_test(a_users_file_may_have_a_test_cards_name),
        cmocka_unit_test(each_has_a_golden_case_that_is_its_template),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
