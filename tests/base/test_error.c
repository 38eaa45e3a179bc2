#include "support/test.h"

static void the_innermost_file_and_place_win(void **state)
{
    gf_error error;
    gf_error_set(&error, GF_ERROR_FORMAT, "ends early");
    gf_error_place(&error, "byte %d", 33);
    gf_error_file(&error, "card.png");
    gf_error_place(&error, "line 7");
    gf_error_file(&error, "scene.json");
    assert_string_equal(error.message, "card.png: byte 33: ends early");

    gf_error_nest(&error, "image");
    gf_error_place(&error, "line 7");
    gf_error_file(&error, "scene.json");
    assert_string_equal(error.message, "scene.json: line 7: image: card.png: byte 33: ends early");
    assert_int_equal(error.status, GF_ERROR_FORMAT);
}

static void a_message_stays_one_line(void **state)
{
    gf_error error;
    gf_error_set(&error, GF_ERROR_ARGUMENT, "no node \"%s\"", "a\nb\033[0m");
    assert_string_equal(error.message, "no node \"a\\nb\\x1b[0m\"");
}

static void a_long_cause_is_cut_between_characters(void **state)
{
    for (size_t lead = 0; lead < 3; lead++) {
        gf_buffer text = {0};
        gf_buffer_add(&text, "ab", lead);
        for (int i = 0; i < 1000; i++)
            gf_buffer_add_text(&text, "波");
        gf_error error;
        gf_error_set(&error, GF_ERROR_ARGUMENT, "%s", text.data);
        assert_string_equal(error.cause + strlen(error.cause) - strlen("波..."), "波...");
        gf_buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_innermost_file_and_place_win),
        cmocka_unit_test(a_message_stays_one_line),
        cmocka_unit_test(a_long_cause_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
