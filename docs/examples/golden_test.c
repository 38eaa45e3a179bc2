/* A golden test in cmocka, on a stage that is built in code. Run it from the repository's root.
 * GOLDFRAME_UPDATE=1 writes the golden. */
#include <goldframe/golden_cmocka.h>
#include <goldframe/goldframe.h>

static gf_error error;
#define assert_done(call) ((call) == GF_OK ? (void)0 : (print_error("%s\n", error.message), fail()))

static void add_waving_card(gf_stage *stage)
{
    gf_image *texture;
    gf_node card;
    gf_node_desc sprite = gf_node_defaults(GF_NODE_SPRITE);
    assert_done(gf_texture_load("golden/images/card.png", GF_ENGINE_2_0_2, &texture, &sprite.premultiplied, &error));
    sprite.image = texture;
    assert_done(gf_node_create(stage, gf_stage_root(stage), &sprite, &card, &error));
    gf_image_destroy(texture); /* the node holds it now */

    gf_node_properties properties = gf_node_properties_empty();
    assert_done(gf_node_get_properties(stage, card, &properties, &error));
    properties.position = (gf_vec2){120, 80};
    properties.scale = (gf_vec3){0.4f, 0.4f, 1};
    assert_done(gf_node_set_properties(stage, card, &properties, &error));

    gf_action *waves = gf_action_create("Waves");
    gf_action_set_number(waves, "amplitude", 12);
    gf_action *eased = gf_action_add(gf_action_create("EaseSineInOut"), waves);
    assert_done(gf_node_run(stage, card, eased, NULL, &error));
    gf_action_destroy(eased);
}

static void the_card_waves(void **state)
{
    (void)state;
    gf_stage_desc desc = gf_stage_defaults();
    desc.width = 240;
    desc.height = 160;
    gf_stage *stage;
    assert_done(gf_stage_create(&desc, &stage, &error));
    add_waving_card(stage);
    for (int tick = 0; tick <= 45; tick++)
        assert_done(gf_stage_tick(stage, 1.0f / 60, &error));

    gf_draw_list *list;
    gf_renderer *renderer;
    gf_image *frame;
    assert_done(gf_draw_list_create(&list, &error));
    assert_done(gf_renderer_create(NULL, &renderer, &error));
    assert_done(gf_image_create(desc.width, desc.height, &frame, &error));
    assert_done(gf_stage_draw(stage, list, &error));
    assert_done(gf_renderer_draw(renderer, list, frame, &error));

    assert_golden(frame, "docs/examples/golden/waving_card.png");

    gf_image_destroy(frame);
    gf_renderer_destroy(renderer);
    gf_draw_list_destroy(list);
    gf_stage_destroy(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_card_waves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
