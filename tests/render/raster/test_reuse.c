#include "support/test.h"

#include "render/image/image.h"
#include "render/renderer.h"
#include "support/drawing.h"
#include "support/pictures.h"

enum { SIDE = 24, CHOICES = 12 };

static void add_pass(gf_draw_list *list, gf_target target, bool clears, uint8_t level)
{
    gf_pass_desc pass = gf_pass_defaults();
    pass.target = target;
    pass.clear = clears;
    pass.clear_color = (gf_color){level, 0, 0, level};
    pass.has_depth = true;
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
}

static void add_rectangle(gf_draw_list *list, float left, gf_target from, gf_depth_test test, float z)
{
    gf_draw_desc draw = test_rectangle(list, (gf_rect){left, 1, 20, 20}, z);
    draw.texture_target = from;
    draw.depth_test = test;
    test_add_draw(list, &draw);
}

/* Each choice changes one thing in the grab, or in what else takes its memory. */
static gf_draw_list *make_list(const bool chosen[CHOICES], gf_image *const textures[2])
{
    gf_draw_list *list = test_begin_list(SIDE, SIDE);
    gf_target grab, other;
    assert_ok(gf_draw_list_add_target(list, SIDE + chosen[0], SIDE, &grab, &test_error));
    assert_ok(gf_draw_list_add_target(list, SIDE, SIDE, &other, &test_error));
    add_pass(list, grab, true, chosen[1] ? 90 : 0);
    gf_draw_desc sprite = test_rectangle(list, (gf_rect){chosen[2] ? 5 : 2, 3, 9, 9}, 0);
    sprite.texture = textures[chosen[3]];
    sprite.color.g = chosen[4] ? 99 : 255;
    sprite.depth_test = GF_DEPTH_LESS;
    ((gf_vec2 *)sprite.texcoords.data)->x = chosen[5] ? 0.5f : 0;
    if (!chosen[6])
        test_add_draw(list, &sprite);
    if (chosen[7] || chosen[8]) {
        add_pass(list, grab, false, 0);
        add_rectangle(list, 6, GF_TARGET_FRAME, chosen[8] ? GF_DEPTH_LESS : GF_DEPTH_OFF, 0);
    }
    add_pass(list, GF_TARGET_FRAME, false, 0);
    add_rectangle(list, 0, grab, GF_DEPTH_OFF, 0);
    if (chosen[9] || chosen[10]) {
        add_pass(list, other, true, 200);
        if (chosen[10])
            add_rectangle(list, 9, GF_TARGET_FRAME, GF_DEPTH_OFF, 0);
        add_pass(list, GF_TARGET_FRAME, false, 0);
        add_rectangle(list, 15, other, GF_DEPTH_OFF, 0);
    }
    for (int i = 0; i < 2 && chosen[11]; i++) {
        add_pass(list, GF_TARGET_FRAME, false, 0);
        add_rectangle(list, 20, GF_TARGET_FRAME, GF_DEPTH_LESS, 0);
    }
    return list;
}

static gf_image *draw_choices(gf_renderer *renderer, const bool chosen[CHOICES], gf_image *const textures[2])
{
    gf_draw_list *list = make_list(chosen, textures);
    gf_image *frame = test_draw_list(renderer, list);
    gf_draw_list_destroy(list);
    return frame;
}

static void check_frames(uint32_t number)
{
    uint64_t seed = number;
    gf_renderer *plain = test_renderer(GF_BACKEND_CPU), *reusing = test_renderer(GF_BACKEND_CPU);
    gf_renderer_reuse_grab(reusing, true);
    gf_image *textures[] = {test_picture(8, 8, 1), test_picture(8, 8, 2)};
    for (uint32_t frame = 0; frame < 40; frame++) {
        bool chosen[CHOICES];
        for (int i = 0; i < CHOICES; i++)
            chosen[i] = test_random(&seed) % CHOICES == 0;
        if (test_random(&seed) % 8 == 0) { /* its successor would like the same address */
            gf_image_destroy(textures[0]);
            textures[0] = test_picture(8, 8, 3 + frame);
        }
        gf_image *expected = draw_choices(plain, chosen, textures), *drawn = draw_choices(reusing, chosen, textures);
        assert_same_picture(expected, drawn);
        gf_image_destroy(expected);
        gf_image_destroy(drawn);
    }
    gf_image_destroy(textures[0]);
    gf_image_destroy(textures[1]);
    gf_renderer_destroy(plain);
    gf_renderer_destroy(reusing);
}

static void reusing_a_grab_changes_no_frame(void **state)
{
    test_cases(60, check_frames);
}

/* An edit, which breaks the caller's promise, shows whether the grab was drawn. */
static void a_grab_is_reused_only_on_request(void **state)
{
    const bool none[CHOICES] = {0};
    gf_renderer *renderer = test_renderer(GF_BACKEND_CPU);
    gf_image *textures[] = {test_picture(8, 8, 1), NULL};
    gf_renderer_reuse_grab(renderer, true);
    gf_image *first = draw_choices(renderer, none, textures);
    memset(textures[0]->pixels, 255, gf_image_bytes(textures[0]));
    gf_image *reused = draw_choices(renderer, none, textures);
    gf_renderer_reuse_grab(renderer, false);
    gf_image *fresh = draw_choices(renderer, none, textures);
    if (!strstr(gf_renderer_name(renderer), "scalar"))
        assert_same_picture(first, reused);
    assert_memory_not_equal(first->pixels, fresh->pixels, gf_image_bytes(first));
    gf_image_destroy(first);
    gf_image_destroy(reused);
    gf_image_destroy(fresh);
    gf_image_destroy(textures[0]);
    gf_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reusing_a_grab_changes_no_frame),
        cmocka_unit_test(a_grab_is_reused_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
