#include "support/stage.h"

#include "oracle/compare/compare.h"

const char *test_requote(const char *text)
{
    char *json = (char *)test_format("%s", text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return json;
}

test_play test_play_begin(gf_engine engine, gf_node_type type)
{
    test_play play;
    gf_stage_desc desc = gf_stage_defaults();
    desc.engine = engine;
    assert_ok(gf_stage_create(&desc, &play.stage, &test_error));
    gf_node_desc node = gf_node_defaults(type);
    node.name = "it";
    assert_ok(gf_node_create(play.stage, gf_stage_root(play.stage), &node, &play.node, &test_error));
    return play;
}

gf_status test_play_try(test_play play, const char *action)
{
    gf_action *parsed;
    GF_TRY(gf_action_parse(test_requote(action), &parsed, &test_error));
    gf_status status = gf_node_run(play.stage, play.node, parsed, NULL, &test_error);
    gf_action_destroy(parsed);
    return status;
}

void test_play_run(test_play play, const char *action)
{
    assert_ok(test_play_try(play, action));
}

void test_play_tick(test_play play, int ticks, float dt)
{
    for (int i = 0; i < ticks; i++)
        assert_ok(gf_stage_tick(play.stage, dt, &test_error));
}

gf_node_state test_play_state(test_play play)
{
    gf_node_state state = gf_node_state_defaults();
    assert_ok(gf_node_get_state(play.stage, play.node, &state, &test_error));
    return state;
}

const char *test_play_calls(test_play play)
{
    size_t count;
    const char *const *labels = gf_stage_calls(play.stage, &count), *joined = "";
    for (size_t i = 0; i < count; i++)
        joined = test_format("%s%s", joined, labels[i]);
    return joined;
}

gf_status test_scene_try(const char *folder, const char *text, const gf_scene_options *options, gf_scene **out)
{
    return gf_scene_load(test_write_text(folder, "scene.json", test_requote(text)), options, out, &test_error);
}

gf_scene *test_scene(const char *text)
{
    gf_scene *scene;
    assert_ok(test_scene_try(test_folder(), text, NULL, &scene));
    return scene;
}

gf_image *test_render_list(const gf_draw_list *list)
{
    return test_render_with(GF_ISA_BEST, list);
}

gf_image *test_render_with(gf_isa isa, const gf_draw_list *list)
{
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.isa = isa;
    desc.threads = 1;
    gf_renderer *renderer;
    gf_image *frame;
    assert_ok(gf_renderer_create(&desc, &renderer, &test_error));
    assert_ok(gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frame, &test_error));
    assert_ok(gf_renderer_draw(renderer, list, frame, &test_error));
    gf_renderer_destroy(renderer);
    return frame;
}

gf_image *test_render_stage(const gf_stage *stage)
{
    gf_draw_list *list;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_stage_draw(stage, list, &test_error));
    gf_image *frame = test_render_list(list);
    gf_draw_list_destroy(list);
    return frame;
}

gf_image *test_render_frame(gf_scene *scene, int frame)
{
    assert_ok(gf_scene_seek(scene, frame, &test_error));
    return test_render_stage(gf_scene_stage(scene));
}

bool test_same_pixels(const gf_image *a, const gf_image *b)
{
    return gf_compare(a, b, (gf_compare_limits){0}).matches;
}
