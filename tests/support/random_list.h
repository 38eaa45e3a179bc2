/* Seeded random draw lists that use everything in draw.h. */
#ifndef GF_TESTS_SUPPORT_RANDOM_LIST_H
#define GF_TESTS_SUPPORT_RANDOM_LIST_H

#include "render/draw/list.h"

typedef enum test_list_kind {
    TEST_LIST_PLAIN, /* only what the rasterizer's rules were measured on: one colour a draw, clamped textures */
    TEST_LIST_ANY,
    TEST_LIST_WILD, /* also huge, tiny and non-finite numbers */
} test_list_kind;

/* The caller destroys the list, which owns its buffers. */
gf_draw_list *test_random_list(uint32_t number, test_list_kind kind);

/* Also with scissors, stencils, masks, blend equations, separate alpha, and every depth test. */
gf_draw_list *test_random_list_of_all_state(uint32_t number, test_list_kind kind);

/* Sets those, and the blend. */
void test_random_state(uint64_t *random, gf_target_size target, gf_draw_desc *draw);

/* Noise, whose alpha is noise too unless it is `opaque`. */
gf_image *test_random_image(uint64_t *random, int width, int height, bool opaque);

#endif
