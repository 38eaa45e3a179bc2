#include "support/test.h"

#include "file/io/shell.h"

static void check_word_survives(uint32_t number)
{
    static const char letters[] = "ab -'\"\\$`!#[%*;&\n\t\x1b\xc3\xa9";
    uint64_t state = number;
    char word[12] = {0};
    for (int i = test_random_int(&state, 0, 11); i-- > 0;)
        word[i] = letters[test_random_int(&state, 0, (int)sizeof letters - 2)];
    gf_buffer command = {0};
    gf_buffer_add_text(&command, "printf '<%s>'");
    gf_shell_add_word(&command, word);
    assert_string_equal(test_run("%s", command.data).out, test_format("<%s>", word));
    gf_buffer_free(&command);
}

static void a_word_reaches_the_program_as_it_was(void **state)
{
    test_cases(80, check_word_survives);
}

static void only_what_needs_quotes_has_them(void **state)
{
    gf_buffer command = {0};
    gf_shell_add_word(&command, "goldframe");
    gf_shell_add_path(&command, "-odd");
    gf_shell_add_path(&command, "my case");
    gf_shell_add_word(&command, "a\n##[b");
    assert_string_equal(command.data, "goldframe ./-odd 'my case' \"$(printf 'a\\012##\\133b')\"");
    gf_buffer_free(&command);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_reaches_the_program_as_it_was),
        cmocka_unit_test(only_what_needs_quotes_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
