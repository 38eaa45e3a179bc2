/* The tables of sRGB, against its formula. */
#include "support/test.h"

#include "render/pipeline/srgb.h"

#include <math.h>

static gf_srgb srgb;

static void every_level_comes_back_from_its_light(void **state)
{
    for (int level = 0; level < 256; level++)
        assert_int_equal(gf_srgb_level(&srgb, srgb.linear[level]), level);
}

static void light_takes_the_nearest_level(void **state)
{
    for (int i = 0; i <= 100000; i++) {
        float light = (float)i / 100000;
        double wanted = 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
        assert_true(fabs(gf_srgb_level(&srgb, light) - wanted) < 0.501);
    }
    assert_int_equal(gf_srgb_level(&srgb, NAN), 0);
    assert_int_equal(gf_srgb_level(&srgb, -1), 0);
    assert_int_equal(gf_srgb_level(&srgb, INFINITY), 255);
}

int main(void)
{
    gf_srgb_init(&srgb);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_comes_back_from_its_light),
        cmocka_unit_test(light_takes_the_nearest_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
