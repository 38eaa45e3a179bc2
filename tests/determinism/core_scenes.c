/* Prints a hash of the pixels and one of the vertices of scenes built in code: each effect and each ease, in each
 * engine, over a turning sprite and a bending model. It needs nothing but the core and libc. */
#include "cocos/action/types.h"
#include "cocos/engine/rules.h"

#include <goldframe/renderer.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 97, HEIGHT = 64, FRAMES = 14 };

static gf_error error;

static void must(gf_status status)
{
    if (status == GF_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

/* FNV-1a. */
static uint64_t mix(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return hash;
}

static gf_image *make_picture(void)
{
    gf_image *picture;
    must(gf_image_create(61, 47, &picture, &error));
    for (uint32_t i = 0; i < 61 * 47 * 4; i++)
        gf_image_edit(picture)[i] = (uint8_t)((i * 2654435761u) >> 24 | (i % 4 == 3 ? 192 : 0));
    gf_image_premultiply(picture);
    return picture;
}

static gf_model *make_arm(const gf_image *texture)
{
    gf_model_builder *builder;
    gf_bone_place place = gf_bone_place_defaults();
    place.length = 20;
    must(gf_model_builder_create(&builder, &error));
    must(gf_model_builder_add_bone(builder, "upper", GF_NO_PARENT, &place, &error));
    must(gf_model_builder_add_bone(builder, "lower", 0, &place, &error));
    gf_mesh_desc mesh = gf_mesh_defaults();
    mesh.vertex_count = 3;
    mesh.positions = (gf_vec3[]){{0, 0, 0}, {43.3f, 2.1f, 3.7f}, {21.9f, 30.1f, -5.3f}};
    mesh.texcoords = (gf_vec2[]){{0, 0}, {1.3f, 0}, {0.5f, 1}};
    mesh.influences = 2;
    mesh.bones = (uint32_t[]){0, 1, 0, 1, 0, 1};
    mesh.weights = (float[]){1, 0, 0.1f, 0.9f, 0.3f, 0.4f};
    mesh.texture = texture;
    mesh.double_sided = true;
    must(gf_model_builder_add_mesh(builder, &mesh, &error));
    must(gf_model_builder_add_clip(builder, "bend", 1, &error));
    must(gf_model_builder_add_key(builder, 1, 0, &place, &error));
    place.rotation = (gf_quat){0.1f, 0.3f, 0.6f, 0.7f};
    must(gf_model_builder_add_key(builder, 1, 1, &place, &error));
    gf_model *model;
    must(gf_model_builder_finish(builder, &model, &error));
    gf_model_builder_destroy(builder);
    return model;
}

static gf_action *timed(const char *type)
{
    gf_action *action = gf_action_create(type);
    gf_action_set_number(action, "duration", 1);
    return action;
}

static gf_node add_node(gf_stage *stage, gf_node parent, gf_node_desc desc, gf_action *action)
{
    gf_node node;
    gf_node_properties properties = gf_node_properties_empty();
    must(gf_node_create(stage, parent, &desc, &node, &error));
    must(gf_node_get_properties(stage, node, &properties, &error));
    properties.position = desc.type == GF_NODE_PLAIN ? (gf_vec2){0, 0} : (gf_vec2){41.3f, 29.7f};
    must(gf_node_set_properties(stage, node, &properties, &error));
    must(gf_node_run(stage, node, action, NULL, &error));
    gf_action_destroy(action);
    return node;
}

static void populate(gf_stage *stage, const gf_action_type *type, const gf_image *picture, const gf_model *arm)
{
    gf_node_desc layer = gf_node_defaults(GF_NODE_PLAIN), sprite = gf_node_defaults(GF_NODE_SPRITE),
                 model = gf_node_defaults(GF_NODE_MODEL);
    layer.name = "layer";
    sprite.image = picture;
    sprite.premultiplied = true;
    model.name = "arm";
    model.model = arm;
    model.shading = GF_SHADING_HEADLIGHT;
    gf_action *effect = type->effect ? timed(type->name) : gf_action_add(gf_action_create(type->name), timed("Twirl"));
    const gf_key *rate = gf_key_find(type->keys, "rate");
    if (rate && rate->when_absent == GF_DEFAULT_REQUIRED)
        gf_action_set_number(effect, "rate", 2.3);
    if (gf_key_find(type->keys, "controls"))
        gf_action_set_numbers(effect, "controls", (const double[]){0, 0.7, -0.2, 1}, 4);
    gf_action *turn = timed("RotateBy");
    gf_action_set_number(turn, "angle", 77.7);
    gf_node parent = add_node(stage, gf_stage_root(stage), layer, effect);
    add_node(stage, parent, sprite, turn);
    add_node(stage, parent, model, gf_action_create("Animate3D"));
}

static uint64_t mix_vertices(uint64_t hash, const gf_stage *stage)
{
    gf_node_state layer = gf_node_state_defaults(), arm = gf_node_state_defaults();
    must(gf_node_get_state(stage, gf_stage_find(stage, "layer"), &layer, &error));
    must(gf_node_get_state(stage, gf_stage_find(stage, "arm"), &arm, &error));
    hash = mix(hash, arm.vertices, arm.vertex_count * sizeof(gf_vec3));
    /* Machines differ in a NaN's sign. */
    for (size_t i = 0; i < layer.grid->vertex_count * 3; i++) {
        float value;
        memcpy(&value, (const char *)layer.grid->current + i * sizeof value, sizeof value);
        hash = value == value ? mix(hash, &value, sizeof value) : hash;
    }
    return hash;
}

int main(void)
{
    gf_image *picture = make_picture(), *frame;
    gf_model *arm = make_arm(picture);
    gf_renderer *renderer;
    gf_draw_list *list;
    must(gf_image_create(WIDTH, HEIGHT, &frame, &error));
    must(gf_renderer_create(NULL, &renderer, &error));
    must(gf_draw_list_create(&list, &error));
    const gf_action_type *type;
    for (size_t k = 0; (type = gf_action_type_at(k)); k++) {
        if (type->family != GF_FAMILY_EFFECT && type->family != GF_FAMILY_EASE)
            continue;
        uint64_t pixels = 0xcbf29ce484222325, vertices = pixels;
        for (gf_engine engine = GF_ENGINE_2_0_2; engine <= GF_ENGINE_4_0; engine++) {
            if (type->is_later && !gf_has_rule(gf_engine_rules(engine), GF_RULE_LATER_ACTIONS))
                continue;
            gf_stage_desc desc = gf_stage_defaults();
            desc.engine = engine;
            desc.width = WIDTH;
            desc.height = HEIGHT;
            gf_stage *stage;
            must(gf_stage_create(&desc, &stage, &error));
            populate(stage, type, picture, arm);
            for (int i = 0; i < FRAMES; i++) {
                must(gf_stage_tick(stage, 0.083f, &error));
                must(gf_stage_draw(stage, list, &error));
                must(gf_renderer_draw(renderer, list, frame, &error));
                pixels = mix(pixels, gf_image_pixels(frame), (size_t)WIDTH * HEIGHT * 4);
                vertices = mix_vertices(vertices, stage);
            }
            gf_stage_destroy(stage);
        }
        printf("%016" PRIx64 " %016" PRIx64 " %s\n", pixels, vertices, type->name);
    }
    gf_draw_list_destroy(list);
    gf_renderer_destroy(renderer);
    gf_model_destroy(arm);
    gf_image_destroy(frame);
    gf_image_destroy(picture);
    return 0;
}
