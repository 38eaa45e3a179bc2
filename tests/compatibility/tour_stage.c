/* Stages, nodes and actions. */
#include "tour.h"

static gf_status make_stage(tour *t)
{
    gf_stage_desc desc = gf_stage_defaults(), told = gf_stage_defaults();
    TRY(gf_engine_from_name("3.17", &desc.engine, t->error));
    desc.width = 45;
    desc.height = 30;
    desc.frame_width = 60;
    desc.frame_height = 40;
    desc.content_scale = 1.4f;
    desc.projection = GF_PROJECTION_3D;
    desc.background = (gf_color){10, 20, 30, 255};
    desc.seed = 7;
    desc.isa = GF_ISA_BEST;
    desc.depth_test = false;
    TRY(gf_stage_create(&desc, &t->stage, t->error));
    TRY(gf_stage_get_desc(t->stage, &told, t->error));
    EXPECT(t, told.frame_width == 60 && strcmp(gf_engine_name(told.engine), "3.17") == 0);
    return GF_OK;
}

static gf_status see_state(tour *t, gf_node node)
{
    gf_node_state state = gf_node_state_defaults();
    TRY(gf_node_get_state(t->stage, node, &state, t->error));
    float place[] = {state.position.x, state.position.y, state.scale.x, state.scale.y,
                     state.skew.x,     state.skew.y,     state.rotation};
    size_t facts[] = {state.type, state.visible, state.running_actions};
    tour_see(t, state.name, strlen(state.name));
    tour_see(t, place, sizeof place);
    tour_see(t, facts, sizeof facts);
    tour_see(t, &state.color, sizeof state.color);
    if (state.grid)
        tour_see(t, state.grid->current, state.grid->vertex_count * sizeof(gf_vec3));
    tour_see(t, state.vertices, state.vertex_count * sizeof(gf_vec3));
    tour_see(t, state.bone_frames, state.bone_count * sizeof(gf_mat4));
    for (size_t i = 0; i < state.bone_count; i++)
        tour_see(t, state.bone_names[i], strlen(state.bone_names[i]));
    return GF_OK;
}

static gf_status tick_and_see(tour *t, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        TRY(gf_stage_tick(t->stage, 0.13f, t->error));
        TRY(gf_stage_draw(t->stage, t->list, t->error));
        TRY(tour_see_list(t, t->list));
        for (gf_node node = gf_stage_next_named(t->stage, (gf_node){.index = 0, .generation = 0});
             gf_node_exists(t->stage, node); node = gf_stage_next_named(t->stage, node))
            TRY(see_state(t, node));
    }
    return GF_OK;
}

/* Takes the action over. */
static gf_status run(tour *t, gf_node node, gf_action *action, gf_action_id *id)
{
    gf_status status = gf_node_run(t->stage, node, action, id, t->error);
    gf_action_destroy(action);
    return status;
}

static gf_status try_a_polygon(tour *t, gf_node parent)
{
    const gf_vec2 corners[] = {{0, 0}, {1, 0}, {0, 1}};
    const uint32_t indices[] = {0, 1, 2};
    gf_polygon *polygon;
    TRY(gf_polygon_create(corners, corners, 3, indices, 3, &polygon, t->error));
    gf_node_desc desc = gf_node_defaults(GF_NODE_SPRITE);
    desc.image = t->picture;
    desc.polygon = polygon;
    gf_node node;
    gf_status status = gf_node_create(t->stage, parent, &desc, &node, t->error);
    gf_polygon_destroy(polygon);
    if (status == GF_OK)
        gf_node_destroy(t->stage, node);
    return status;
}

static gf_status add_sprite(tour *t, gf_node parent, gf_node *out)
{
    TRY(try_a_polygon(t, parent));
    gf_node_desc desc = gf_node_defaults(GF_NODE_SPRITE);
    desc.name = "sprite";
    desc.image = t->picture;
    desc.premultiplied = true;
    desc.filter = GF_FILTER_NEAREST;
    desc.rect = (gf_rect){1, 1, 9.1f, 13.3f};
    desc.source_size = (gf_vec2){12, 17};
    desc.offset = (gf_vec2){0.7f, -1};
    desc.rotated = true;
    TRY(gf_node_create(t->stage, parent, &desc, out, t->error));
    gf_node_properties properties = gf_node_properties_empty();
    TRY(gf_node_get_properties(t->stage, *out, &properties, t->error));
    properties.position = (gf_vec2){20.3f, 13.1f};
    properties.anchor = (gf_vec2){0.3f, 0.6f};
    properties.size = (gf_vec2){13, 18};
    properties.scale = (gf_vec3){1.7f, 1.3f, 1};
    properties.skew = (gf_vec2){7, -3};
    properties.rotation = 23;
    properties.z = -1;
    properties.visible = properties.flip_x = true;
    properties.flip_y = false;
    properties.color = (gf_color){255, 200, 230, 240};
    properties.blend.destination = GF_BLEND_ONE;
    return gf_node_set_properties(t->stage, *out, &properties, t->error);
}

static gf_status add_model(tour *t, gf_node parent)
{
    TRY(gf_model_load(TOUR_STORED "rig-1/arm.gfrig", &t->model, t->error));
    gf_node node;
    gf_node_desc desc = gf_node_defaults(GF_NODE_PLAIN);
    desc.name = "arm";
    desc.type = GF_NODE_MODEL;
    desc.model = t->model;
    desc.draw = GF_PRIMITIVE_TRIANGLES;
    desc.shading = GF_SHADING_HEADLIGHT;
    desc.untextured = desc.show_bones = true;
    TRY(gf_node_create(t->stage, parent, &desc, &node, t->error));
    gf_node_properties properties = gf_node_properties_empty();
    TRY(gf_node_get_properties(t->stage, node, &properties, t->error));
    properties.position3d = (gf_vec3){5.1f, 7.3f, 0.9f};
    properties.rotation3d = (gf_quat){.x = 0.1f, .y = 0.2f, .z = 0.1f, .w = 0.9f};
    properties.scale3d = (gf_vec3){7, 7, 7};
    TRY(gf_node_set_properties(t->stage, node, &properties, t->error));
    gf_action *clip = gf_action_create("Animate3D");
    gf_action_set_clip_source(clip, t->model);
    return run(t, node, clip, NULL);
}

gf_status tour_nodes(tour *t)
{
    TRY(make_stage(t));
    gf_node root = gf_stage_root(t->stage), layer, sprite;
    TRY(gf_node_parse(t->stage, root,
                      "{\"name\": \"layer\", \"actions\": [{\"type\": \"Ripple3D\", \"amplitude\": 3.3}]}", &layer,
                      t->error));
    gf_node_properties properties = gf_node_properties_empty();
    TRY(gf_node_get_properties(t->stage, layer, &properties, t->error));
    properties.grid_rect = (gf_rect){0, 0, 40, 30};
    TRY(gf_node_set_properties(t->stage, layer, &properties, t->error));
    TRY(add_sprite(t, layer, &sprite));
    TRY(add_model(t, root));
    EXPECT(t, gf_node_equal(gf_stage_find(t->stage, "sprite"), sprite));
    EXPECT(t, gf_node_equal(gf_node_parent(t->stage, sprite), layer));
    EXPECT(t, gf_node_equal(gf_node_child(t->stage, layer, 0), sprite));
    TRY(tick_and_see(t, 3));
    gf_node_destroy(t->stage, layer);
    EXPECT_FAILURE(t, gf_node_get_properties(t->stage, sprite, &properties, t->error), GF_ERROR_ARGUMENT);
    return tick_and_see(t, 1);
}

typedef struct lift_params {
    float height;
} lift_params;

static void count_start(const gf_action_call *call)
{
    *(int *)call->user += gf_node_exists(call->stage, call->node) && call->amplitude_rate == 1;
}

static void lift(const gf_action_call *call)
{
    gf_vec3 corner = gf_grid_original_vertex(call->grid, 0, 0);
    corner.z = ((const lift_params *)call->params)->height;
    corner.y = call->t;
    *gf_grid_vertex(call->grid, 0, 0) = corner;
    call->grid->current[gf_grid_vertex_number(call->grid, 1, 1)].z = (float)(gf_stage_random(call->stage) % 8);
}

static void count_call(gf_stage *stage, gf_node node, void *user)
{
    *(int *)user += gf_node_exists(stage, node);
}

static gf_status run_own_effect(tour *t, gf_node layer, int *starts)
{
    static const gf_param height = {
        .name = "height", .type = GF_PARAM_FLOAT, .offset = offsetof(lift_params, height), .fallback = {0.1, 0}};
    gf_action_type_desc type = gf_action_type_defaults();
    type.name = "Lift";
    type.update = lift;
    type.start = count_start;
    type.user = starts;
    type.params = &height;
    type.param_count = 1;
    type.params_size = sizeof(lift_params);
    type.is_effect = true;
    type.grid_kind = GF_GRID_MESH;
    type.columns = 3;
    type.rows = 2;
    TRY(gf_stage_add_action_type(t->stage, &type, t->error));
    return run(t, layer, gf_action_create("Lift"), NULL);
}

static gf_action *call_and_move(int *calls)
{
    gf_action *call = gf_action_create("CallFunc"), *move = gf_action_create("MoveBy"),
              *tint = gf_action_create("TintBy"), *all = gf_action_create("Sequence");
    gf_action_set_text(call, "label", "begun");
    gf_action_set_callback(call, count_call, calls);
    gf_action_set_number(move, "duration", 0.3);
    gf_action_set_pair(move, "position", 7.1, -3.3);
    gf_action_set_bool(move, "reverse", true);
    gf_action_set_number(tint, "duration", 0.7);
    gf_action_set_triple(tint, "color", -90, -20, -50);
    gf_action_set_number(all, "tag", 5);
    return gf_action_add(gf_action_add(gf_action_add(all, call), move), tint);
}

gf_status tour_actions(tour *t)
{
    int starts = 0, calls = 0;
    gf_node layer, sprite;
    gf_node_desc desc = gf_node_defaults(GF_NODE_PLAIN);
    desc.name = "layer";
    gf_action_id id;
    TRY(make_stage(t));
    TRY(gf_node_create(t->stage, gf_stage_root(t->stage), &desc, &layer, t->error));
    TRY(add_sprite(t, layer, &sprite));
    TRY(run_own_effect(t, layer, &starts));
    TRY(run(t, sprite, call_and_move(&calls), &id));
    TRY(tick_and_see(t, 1));
    size_t count;
    const char *const *labels = gf_stage_calls(t->stage, &count);
    EXPECT(t, starts == 1 && calls == 1 && count == 1 && strcmp(labels[0], "begun") == 0);

    gf_node_pause(t->stage, sprite);
    TRY(tick_and_see(t, 1));
    gf_node_resume(t->stage, sprite);
    TRY(tick_and_see(t, 4));
    gf_action_id found = gf_node_find_action(t->stage, sprite, 5);
    EXPECT(t, found.index == id.index && found.generation == id.generation && gf_stage_action_is_running(t->stage, id));
    gf_stage_stop_action(t->stage, id);
    gf_node_stop_all(t->stage, layer);
    EXPECT_FAILURE(t, run(t, sprite, gf_action_create("NoSuchAction"), NULL), GF_ERROR_ARGUMENT);
    return tick_and_see(t, 1);
}

gf_status tour_lists(tour *t)
{
    gf_node sprite;
    gf_node_desc desc = gf_node_defaults(GF_NODE_SPRITE);
    TRY(make_stage(t));
    desc.image = t->picture;
    TRY(gf_node_create(t->stage, gf_stage_root(t->stage), &desc, &sprite, t->error));
    gf_action *spline = gf_action_create("CatmullRomTo"), *animate = gf_action_create("Animate"),
              *ease = gf_action_create("EaseBezierAction");
    gf_action_set_number(spline, "duration", 0.7);
    gf_action_add_point(spline, 9.1f, 7);
    gf_action_add_point(spline, 23, 17.3f);
    gf_action_set_number(animate, "delay", 0.3);
    desc.rect = (gf_rect){1, 1, 3, 2};
    gf_action_add_frame(animate, &desc, &(gf_vec2){0.3f, 0.1f});
    gf_action_set_numbers(ease, "controls", (double[]){0, 0.1, 1.3, 1}, 4);
    t->action = gf_action_add(ease, gf_action_add(gf_action_add(gf_action_create("Spawn"), spline), animate));
    TRY(gf_node_run(t->stage, sprite, t->action, NULL, t->error));
    for (int tick = 0; tick < 3; tick++)
        TRY(gf_stage_tick(t->stage, 0.13f, t->error));
    TRY(gf_stage_draw(t->stage, t->list, t->error));
    return tour_see_list(t, t->list);
}
