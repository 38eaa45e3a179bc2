/* Pictures, goldens, scenes and traces. */
#include "tour.h"

static gf_status save_and_load(tour *t, const char *name, const gf_save_options *options)
{
    bool has_alpha;
    TRY(gf_image_save(t->picture, tour_scratch_path(t, name), options, t->error));
    gf_image_destroy(t->loaded);
    TRY(gf_image_load(t->path, &t->loaded, &has_alpha, t->error));
    EXPECT(t, has_alpha == !strstr(name, ".jpg") && gf_image_width(t->loaded) == gf_image_width(t->picture));
    return GF_OK;
}

gf_status tour_pictures(tour *t)
{
    gf_save_options options = gf_save_options_defaults();
    options.quality = 80;
    TRY(save_and_load(t, "picture.jpg", &options));
    options.alpha = GF_SAVE_ALPHA_STRAIGHT;
    options.compact = true;
    TRY(save_and_load(t, "picture.png", &options));
    tour_see_image(t, t->loaded);

    gf_image_check_options check = gf_image_check_options_defaults();
    check.max_pixels = 1;
    check.max_diff = 2;
    check.output_folder = t->scratch;
    gf_image_edit(t->loaded)[0] ^= 128;
    TRY(gf_image_check_golden(t->loaded, t->path, &check, t->error));

    bool premultiplied;
    gf_image_destroy(t->loaded);
    TRY(gf_texture_load_straight(t->path, GF_ENGINE_4_0, &t->loaded, &premultiplied, t->error));
    EXPECT(t, !premultiplied);
    gf_image_destroy(t->loaded);
    TRY(gf_texture_load(t->path, GF_ENGINE_4_0, &t->loaded, &premultiplied, t->error));
    EXPECT(t, premultiplied);
    tour_see_image(t, t->loaded);
    return GF_OK;
}

static void do_nothing(const gf_action_call *call)
{
    (void)call;
}

static gf_status see_scene(tour *t)
{
    size_t count;
    const int *captures = gf_scene_captures(t->scene, &count);
    TRY(gf_trace_create(tour_scratch_path(t, "scene.jsonl"), &t->trace, t->error));
    for (size_t i = 0; i < count; i++) {
        TRY(gf_scene_draw(t->scene, captures[i], t->list, t->error));
        TRY(tour_see_list(t, t->list));
        TRY(gf_trace_begin_frame(t->trace, captures[i], t->error));
        TRY(gf_trace_add_stage(t->trace, gf_scene_stage(t->scene), t->error));
    }
    TRY(gf_trace_finish(t->trace, t->error));
    return tour_see_file(t, t->path);
}

gf_status tour_scene(tour *t)
{
    gf_action_type_desc idle = gf_action_type_defaults();
    idle.name = "Idle";
    idle.update = do_nothing;
    gf_scene_options options = gf_scene_options_defaults();
    options.engine = GF_ENGINE_4_0;
    options.isa = GF_ISA_SCALAR;
    options.overrides = (const char *[]){"amplitude=2.7"};
    options.override_count = 1;
    options.action_types = (const gf_action_type_desc *[]){&idle};
    options.action_type_count = 1;
    TRY(gf_scene_load(TOUR_STORED "scene-1", &options, &t->scene, t->error));
    TRY(see_scene(t));
    TRY(gf_scene_seek(t->scene, 0, t->error));
    EXPECT_FAILURE(t, gf_scene_seek(t->scene, gf_scene_frame_count(t->scene), t->error), GF_ERROR_ARGUMENT);

    gf_scene_destroy(t->scene);
    options.override_count = 0;
    TRY(gf_scene_load_text("{\"fps\": 29.97, \"nodes\": [{\"actions\": [{\"type\": \"Idle\", \"duration\": 1.1}]}]}",
                           NULL, &options, &t->scene, t->error));
    int frames = gf_scene_frame_count(t->scene);
    tour_see(t, &frames, sizeof frames);
    EXPECT(t, gf_scene_fps(t->scene) == 29.97f);
    return GF_OK;
}

gf_status tour_own_trace(tour *t)
{
    gf_trace_grid grid = gf_trace_grid_defaults();
    grid.kind = GF_GRID_MESH;
    grid.columns = grid.rows = 1;
    grid.index_type = GF_INDEX_U16;
    grid.indices = (uint16_t[]){0, 2, 1, 2, 3, 1};
    grid.vertices.data = (gf_vec3[]){{0.1f, 1e-40f, 0}, {0, 3.3f, 1e20f}, {4.7f, 0, -1e-7f}, {4.7f, 3.3f, 0}};
    grid.texcoords.data = (gf_vec2[]){{0, 0}, {0, 0.7f}, {0.9f, 0}, {0.9f, 0.7f}};
    gf_node_state state = gf_node_state_defaults();
    state.name = "mine";
    state.position = (gf_vec2){1234.567f, 1e-42f};
    state.running_actions = GF_TRACE_UNKNOWN;
    TRY(gf_trace_create(tour_scratch_path(t, "own.jsonl"), &t->trace, t->error));
    TRY(gf_trace_begin_frame(t->trace, 3, t->error));
    TRY(gf_trace_add_node(t->trace, &state, &grid, t->error));
    TRY(gf_trace_add_call(t->trace, "done", t->error));
    TRY(gf_trace_finish(t->trace, t->error));
    return tour_see_file(t, t->path);
}
