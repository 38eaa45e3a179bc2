#include "support/test.h"

#include "file/io/number.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

static void assert_reads_as_libc_does(const char *text)
{
    gf_number got;
    double wide = strtod(text, NULL);
    float narrow = strtof(text, NULL);
    const char *end = gf_number_scan(text, &got);
    if (!end || *end || got.as_double != wide || got.as_float != narrow || signbit(got.as_double) != signbit(wide))
        fail_msg("%s is misread", text);
    char in_list[1024];
    int size = snprintf(in_list, sizeof in_list, "%s,12345678", text);
    end = gf_number_scan_in_mode(in_list, (size_t)size, &got);
    if (end != in_list + strlen(text) || got.as_double != wide || got.as_float != narrow ||
        signbit(got.as_double) != signbit(wide))
        fail_msg("%s is misread in a list", text);
}

static void check_random_decimal(uint32_t number)
{
    uint64_t seed = number;
    char text[64];
    int digits = test_random_int(&seed, 1, 24), point = test_random_int(&seed, 0, digits), length = 0;
    for (int i = 0; i < digits; i++) {
        if (i == point)
            text[length++] = '.';
        text[length++] = (char)test_random_int(&seed, '0', '9');
    }
    text[length] = '\0';
    assert_reads_as_libc_does(text);
    int reach = number % 4 ? 25 : 340;
    snprintf(text + length, sizeof text - (size_t)length, "e%d", test_random_int(&seed, -reach, reach));
    assert_reads_as_libc_does(text);
}

static void decimals_are_rounded_correctly(void **state)
{
    const char *hard[] = {"0",
                          "-0.0",
                          "7.038531e-26",
                          "1.00000005960464477539062500001",
                          "16777217",
                          "9007199254740993",
                          "2.2250738585072011e-308",
                          "4.9e-324",
                          "1e-45",
                          "3.4028235677973366e38",
                          "1e99999999999999999999",
                          "0e99999999999999999999",
                          test_format("9007199254740993.%0900d", 1),
                          test_format("0.%0900de900", 15)};
    for (size_t i = 0; i < GF_COUNT(hard); i++)
        assert_reads_as_libc_does(hard[i]);
    test_cases(50000, check_random_decimal);
}

static int significant_digits(const char *text)
{
    int count = 0, kept = 0;
    for (; *text && *text != 'e'; text++) {
        count += (*text >= '1' && *text <= '9') || (*text == '0' && count);
        kept = *text >= '1' && *text <= '9' ? count : kept;
    }
    return kept;
}

static void assert_prints_shortest(float value)
{
    gf_number_text printed = gf_float_text(value);
    assert_true(strtof(printed.text, NULL) == value && (float)strtod(printed.text, NULL) == value);
    int digits = significant_digits(printed.text);
    char shorter[64];
    snprintf(shorter, sizeof shorter, "%.*e", digits - 2, (double)value);
    if (digits > 1 && strtof(shorter, NULL) == value && (float)strtod(shorter, NULL) == value)
        fail_msg("%s would do for %s", shorter, printed.text);
}

static void check_random_bits(uint32_t number)
{
    uint64_t seed = number;
    uint32_t bits[2] = {test_random(&seed), test_random(&seed)};
    double wide;
    float narrow;
    memcpy(&narrow, bits, sizeof narrow);
    memcpy(&wide, bits, sizeof wide);
    if (isfinite(narrow))
        assert_prints_shortest(narrow);
    assert_prints_shortest(test_random_float(&seed, -2000, 2000));
    assert_true(!isfinite(wide) || strtod(gf_double_text(wide).text, NULL) == wide);
}

static void printing_is_shortest_and_reads_back(void **state)
{
    test_cases(30000, check_random_bits);
    for (int exponent = -149; exponent < 128; exponent++)
        assert_prints_shortest(ldexpf(1, exponent));
    assert_prints_shortest(7.038531e-26f);
    assert_prints_shortest(FLT_MAX);
}

static void assert_prints_alike(float value)
{
    char text[GF_NUMBER_TEXT];
    *gf_float_print_in_mode(value, text) = '\0';
    assert_string_equal(text, gf_float_text(value).text);
}

static void both_ways_of_printing_agree(void **state)
{
    for (uint64_t bits = 0x36000000; bits < 0x4A000000; bits += 2503) {
        float value;
        memcpy(&value, &(uint32_t){(uint32_t)(bits | bits << 31)}, sizeof value);
        assert_prints_alike(value);
    }
    for (int exponent = -22; exponent < 24; exponent++) {
        const float edges[] = {ldexpf(1, exponent), (float)pow(10, exponent), 0};
        for (size_t i = 0; i < GF_COUNT(edges); i++) {
            assert_prints_alike(nextafterf(edges[i], -1));
            assert_prints_alike(edges[i]);
            assert_prints_alike(nextafterf(edges[i], INFINITY));
        }
    }
    for (int thousandths = 0; thousandths < 20000; thousandths++)
        assert_prints_alike((float)thousandths / 1000);
}

static void counts_print_as_printf_does(void **state)
{
    for (uint64_t count = 0; count <= UINT32_MAX; count += 1 + count / 99) {
        char text[GF_NUMBER_TEXT];
        *gf_count_print((uint32_t)count, text) = '\0';
        assert_string_equal(text, test_format("%llu", (unsigned long long)count));
    }
}

static void printing_looks_as_javascript_does(void **state)
{
    const char *texts[] = {"0",    "-0",      "240",      "0.1",   "-1.5",  "0.000001",
                           "1e-7", "1.25e22", "16777216", "1e-45", "100000"};
    for (size_t i = 0; i < GF_COUNT(texts); i++)
        assert_string_equal(gf_float_text(strtof(texts[i], NULL)).text, texts[i]);
    assert_string_equal(gf_double_text(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(gf_double_text(-DBL_MAX).text, "-1.7976931348623157e308");
    assert_string_equal(gf_float_text(-INFINITY).text, "-inf");
    assert_string_equal(gf_float_text(NAN).text, "nan");
    assert_string_equal(gf_fixed_text(-12.345678, 2).text, "-12.35");
    assert_string_equal(gf_fixed_text(7, 0).text, "7");
}

static void the_rounding_mode_has_no_say(void **state)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < GF_COUNT(modes); i++) {
        gf_number brief, lengthy;
        fesetround(modes[i]);
        gf_number_scan("0.3", &brief);
        gf_number_scan("0.1000000000000000000001", &lengthy);
        gf_number_text tiny = gf_float_text(3.3e-30f), fixed = gf_fixed_text(0.121, 2);
        int left = fegetround();
        fesetround(FE_TONEAREST);
        assert_int_equal(left, modes[i]);
        assert_true(brief.as_double == 0.3 && brief.as_float == 0.3f);
        assert_true(lengthy.as_double == 0.1 && lengthy.as_float == 0.1f);
        assert_string_equal(tiny.text, "3.3e-30");
        assert_string_equal(fixed.text, "0.12");
    }
}

static void whole_texts_are_checked(void **state)
{
    const char *bad[] = {"", "-", ".", "1,5", " 1", "1e", "0x10", "inf", "nan", "1e999", "1.5f"};
    double wide;
    for (size_t i = 0; i < GF_COUNT(bad); i++)
        assert_false(gf_parse_double(bad[i], &wide));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_rounded_correctly),    cmocka_unit_test(printing_is_shortest_and_reads_back),
        cmocka_unit_test(both_ways_of_printing_agree),       cmocka_unit_test(counts_print_as_printf_does),
        cmocka_unit_test(printing_looks_as_javascript_does), cmocka_unit_test(the_rounding_mode_has_no_say),
        cmocka_unit_test(whole_texts_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
