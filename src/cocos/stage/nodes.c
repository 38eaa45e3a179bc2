/* The public calls on nodes. Each looks up and validates its node id first. */
#include "base/float_mode.h"
#include "cocos/model/model.h"
#include "cocos/stage/stage.h"

static gf_node id_of(const gf_tree_node *node)
{
    return node ? node->id : (gf_node){0};
}

gf_status gf_stage_node(const gf_stage *stage, gf_node id, gf_tree_node **out, gf_error *error)
{
    *out = gf_tree_get(&stage->tree, id);
    if (!*out)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s",
                       id.generation ? "that node has been destroyed"
                                     : "that is not the id of a node; check that the search for its name succeeded");
    return GF_OK;
}

gf_node gf_stage_root(const gf_stage *stage)
{
    return stage->tree.root->id;
}

gf_node gf_stage_find(const gf_stage *stage, const char *name)
{
    return id_of(name ? gf_tree_find(&stage->tree, name) : NULL);
}

gf_node gf_stage_next_named(const gf_stage *stage, gf_node node)
{
    if (node.generation == 0)
        return id_of(stage->tree.first_named);
    const gf_tree_node *present = gf_tree_get(&stage->tree, node);
    return id_of(present ? present->next_named : NULL);
}

gf_node gf_node_parent(const gf_stage *stage, gf_node node)
{
    const gf_tree_node *found = gf_tree_get(&stage->tree, node);
    return id_of(found ? found->parent : NULL);
}

gf_node gf_node_child(const gf_stage *stage, gf_node node, size_t index)
{
    const gf_tree_node *found = gf_tree_get(&stage->tree, node);
    return id_of(found && index < found->child_count ? found->children[index] : NULL);
}

bool gf_node_exists(const gf_stage *stage, gf_node node)
{
    return gf_tree_get(&stage->tree, node) != NULL;
}

static gf_status make_node(const gf_stage *stage, const gf_node_desc *desc, gf_tree_node **out, gf_error *error)
{
    GF_TRY(gf_tree_node_make(desc, &stage->window, out, error));
    if (desc->type != GF_NODE_MODEL || stage->manager.skips_vertices)
        return GF_OK;
    gf_status status = gf_tree_node_give_pose(*out, stage->desc.isa, error);
    if (status != GF_OK)
        gf_tree_node_release(*out);
    return status;
}

gf_status gf_node_create(gf_stage *stage, gf_node parent, const gf_node_desc *desc, gf_node *out, gf_error *error)
{
    if (out)
        *out = (gf_node){0};
    gf_node_desc known = desc ? *desc : gf_node_defaults(GF_NODE_PLAIN);
    gf_tree_node *above, *node;
    GF_TRY(gf_stage_node(stage, parent, &above, error));
    uint32_t attachment = GF_NO_NODE;
    if (known.bone)
        GF_TRY(gf_tree_node_find_bone(above, known.bone, &attachment, error));
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = make_node(stage, &known, &node, error);
    gf_float_mode_leave(callers);
    GF_TRY(status);
    node->attachment = attachment;
    stage->callback_made_node |= stage->calls_in_progress > 0;
    GF_TRY(gf_tree_add(&stage->tree, above, node, error));
    if (out)
        *out = node->id;
    return GF_OK;
}

void gf_node_destroy(gf_stage *stage, gf_node node)
{
    gf_tree_node *found = gf_tree_get(&stage->tree, node);
    if (found)
        gf_manager_remove_node(&stage->manager, found);
    gf_stage_free_destroyed(stage);
}

gf_status gf_node_get_properties(const gf_stage *stage, gf_node node, gf_node_properties *properties, gf_error *error)
{
    gf_tree_node *found;
    GF_TRY(gf_stage_node(stage, node, &found, error));
    *properties = found->properties;
    return GF_OK;
}

gf_status gf_node_set_properties(gf_stage *stage, gf_node node, const gf_node_properties *properties, gf_error *error)
{
    gf_tree_node *found;
    GF_TRY(gf_stage_node(stage, node, &found, error));
    gf_node_properties known = properties ? *properties : found->properties;
    GF_TRY(gf_node_properties_check(&known, stage->window.rules, error));
    gf_tree_set_z(found, known.z);
    found->properties = known;
    return GF_OK;
}

gf_status gf_node_get_state(const gf_stage *stage, gf_node node, gf_node_state *state, gf_error *error)
{
    gf_tree_node *found;
    GF_TRY(gf_stage_node(stage, node, &found, error));
    const gf_node_properties *properties = &found->properties;
    gf_node_state known = {
        .name = found->desc.name,
        .type = found->desc.type,
        .position = properties->position,
        .scale = {properties->scale.x, properties->scale.y},
        .skew = properties->skew,
        .rotation = properties->rotation,
        .visible = properties->visible,
        .color = properties->color,
        .cascades = properties->cascade_opacity || properties->cascade_color,
        .running_actions = found->entry ? found->entry->count : 0,
        .grid = found->grid.active ? gf_grid_get_view(found->grid.buffers) : NULL,
    };
    if (found->pose) {
        known.vertices = gf_pose_vertices(found->pose, &known.vertex_count);
        known.bone_count = found->desc.model->bone_count;
        known.bone_names = found->desc.model->bone_names;
        known.bone_frames = found->bone_frames;
    }
    *state = known;
    return GF_OK;
}
