/* Stages and scenes for tests. In every JSON text here, ' stands for ". */
#ifndef GF_TESTS_SUPPORT_STAGE_H
#define GF_TESTS_SUPPORT_STAGE_H

#include <goldframe/goldframe.h>

#include "support/test.h"

#define TEST_DT (1.0f / 60)

const char *test_requote(const char *text);

/* A stage with one node, named "it". */
typedef struct test_play {
    gf_stage *stage;
    gf_node node;
} test_play;

test_play test_play_begin(gf_engine engine, gf_node_type type);
gf_status test_play_try(test_play play, const char *action);
void test_play_run(test_play play, const char *action);
void test_play_tick(test_play play, int ticks, float dt);
gf_node_state test_play_state(test_play play);

/* This tick's CallFunc labels, run together. */
const char *test_play_calls(test_play play);

/* Writes the text to folder/scene.json, and loads it. */
gf_status test_scene_try(const char *folder, const char *text, const gf_scene_options *options, gf_scene **out);
gf_scene *test_scene(const char *text);

/* The caller destroys these. */
gf_image *test_render_list(const gf_draw_list *list);
gf_image *test_render_with(gf_isa isa, const gf_draw_list *list);
gf_image *test_render_stage(const gf_stage *stage);
gf_image *test_render_frame(gf_scene *scene, int frame);

bool test_same_pixels(const gf_image *a, const gf_image *b);

#endif
