/* Making a filled model ready: its nodes in order, its bones named, and the layout of a pose. */
#include "cocos/model/model.h"

#include "base/limits.h"

typedef enum visit { UNSEEN, ON_PATH, PLACED } visit;

/* Climbs from each node to the nearest that is placed, and then places that path from the top down. */
static gf_status order_nodes(gf_model *model, uint8_t *visits, gf_error *error)
{
    size_t placed = 0;
    for (size_t start = 0; start < model->node_count; start++) {
        uint32_t node = (uint32_t)start;
        size_t length = 0;
        for (; node != GF_NO_NODE && visits[node] == UNSEEN; node = model->nodes[node].parent, length++)
            visits[node] = ON_PATH;
        if (node != GF_NO_NODE && visits[node] == ON_PATH) {
            gf_error_set(error, GF_ERROR_FORMAT, "a cycle of nodes: node %u (\"%s\") is its own ancestor", node,
                         model->nodes[node].name);
            gf_error_place(error, "nodes[%u]", node);
            return GF_ERROR_FORMAT;
        }
        node = (uint32_t)start;
        for (size_t left = length; left > 0; left--, node = model->nodes[node].parent) {
            model->order[placed + left - 1] = node;
            visits[node] = PLACED;
        }
        placed += length;
    }
    return GF_OK;
}

static void sort_names(gf_model *model)
{
    for (size_t i = 0; i < model->node_count; i++)
        model->by_name[i] = (gf_name_entry){model->nodes[i].name, model->nodes[i].is_bone ? i : model->node_count + i};
    gf_names_sort(model->by_name, model->node_count);
}

static const char *unique_name(gf_model *model, uint32_t node)
{
    const char *name = model->nodes[node].name;
    if (gf_model_find_node(model, name) == node)
        return name;
    gf_buffer text = {0};
    gf_buffer_add_text(&text, name);
    do
        gf_buffer_printf(&text, "#%u", node);
    while (!text.failed && gf_model_find_node(model, text.data) != GF_NO_NODE);
    return gf_buffer_move(&text, &model->arena);
}

static gf_status list_bones(gf_model *model, gf_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < model->node_count; i++)
        count += model->nodes[i].is_bone;
    if (count > GF_MAX_BONES)
        return gf_fail(error, GF_ERROR_LIMIT, "the model has %zu bones; the most is %d", count, GF_MAX_BONES);
    model->bones = gf_arena_alloc(&model->arena, count, sizeof(uint32_t));
    model->bone_names = gf_arena_alloc(&model->arena, count, sizeof(char *));
    if (!model->bones || !model->bone_names)
        return gf_fail_memory(error);
    for (size_t i = 0; i < model->node_count; i++) {
        gf_model_node *node = &model->nodes[i];
        if (!node->is_bone)
            continue;
        node->bone = (uint32_t)model->bone_count++;
        model->bones[node->bone] = (uint32_t)i;
        if (!(model->bone_names[node->bone] = unique_name(model, (uint32_t)i)))
            return gf_fail_memory(error);
    }
    return GF_OK;
}

gf_status gf_model_index_nodes(gf_model *model, gf_error *error)
{
    if (model->order)
        return GF_OK;
    model->order = gf_arena_alloc(&model->arena, model->node_count, sizeof(uint32_t));
    model->by_name = gf_arena_alloc(&model->arena, model->node_count, sizeof(gf_name_entry));
    uint8_t *visits = gf_alloc(model->node_count, 1);
    gf_status status =
        model->order && model->by_name && visits ? order_nodes(model, visits, error) : gf_fail_memory(error);
    gf_free(visits);
    GF_TRY(status);
    sort_names(model);
    return list_bones(model, error);
}

static gf_status name_joints(gf_model *model, gf_skin *skin, gf_error *error)
{
    skin->joint_names = gf_arena_alloc(&model->arena, skin->joint_count, sizeof(char *));
    if (!skin->joint_names)
        return gf_fail_memory(error);
    for (size_t j = 0; j < skin->joint_count; j++) {
        const gf_model_node *node = skin->nodes[j] == GF_NO_NODE ? NULL : &model->nodes[skin->nodes[j]];
        skin->joint_names[j] = !node ? "(no bone)" : node->is_bone ? model->bone_names[node->bone] : node->name;
    }
    return GF_OK;
}

gf_status gf_model_finalize(gf_model *model, gf_error *error)
{
    GF_TRY(gf_model_index_nodes(model, error));
    for (size_t i = 0; i < model->skin_count; i++)
        GF_TRY(name_joints(model, model->skins[i], error));
    for (size_t i = 0; i < model->node_count; i++) {
        model->nodes[i].first_morph = model->morph_count;
        model->morph_count += model->nodes[i].morph_count;
        if (model->morph_count > GF_MAX_MORPH_WEIGHTS)
            return gf_fail(error, GF_ERROR_LIMIT, "a model's nodes may have at most %d morph weights in all",
                           GF_MAX_MORPH_WEIGHTS);
    }
    return GF_OK;
}
