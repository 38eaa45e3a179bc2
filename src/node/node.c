#include "node/node.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/quaternion.h"
#include "draw/list.h"
#include "image/image.h"
#include "model/model.h"

#include <math.h>

const char *const gf_node_type_names[] = {"node", "sprite", "color", "model", NULL};

static bool all_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static gf_status check_rect(const char *key, gf_rect rect, gf_error *error)
{
    if (!all_finite((float[]){rect.x, rect.y, rect.width, rect.height}, 4) || rect.width < 0 || rect.height < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "\"%s\" is [x, y, width, height]: finite, with no negative side", key);
    return GF_OK;
}

static gf_status check_desc(const gf_node_desc *desc, gf_error *error)
{
    if ((unsigned)desc->type > GF_NODE_MODEL || (unsigned)desc->filter > GF_FILTER_NEAREST ||
        (unsigned)desc->draw > GF_PRIMITIVE_POINTS || (unsigned)desc->shading > GF_SHADING_HEADLIGHT)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a node's type, filter, draw or shading is none of its GF_ values");
    if (desc->name && (!desc->name[0] || strlen(desc->name) > GF_MAX_NAME_BYTES))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a node's name must have 1 to %d bytes", GF_MAX_NAME_BYTES);
    if (desc->type == GF_NODE_SPRITE && !desc->image)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a sprite needs an image");
    if (desc->type == GF_NODE_MODEL && !desc->model)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a model node needs a model");
    return check_rect("rect", desc->rect, error);
}

static void settle_sprite(gf_tree_node *node, float content_scale)
{
    gf_node_desc *desc = &node->desc;
    if (gf_rect_is_zero(desc->rect) && desc->source_size.x == 0 && desc->source_size.y == 0)
        desc->rect =
            (gf_rect){0, 0, (float)desc->image->width / content_scale, (float)desc->image->height / content_scale};
    if (desc->source_size.x == 0 && desc->source_size.y == 0)
        desc->source_size = (gf_vec2){desc->rect.width, desc->rect.height};
    node->properties.size = node->laid_out_size = desc->source_size;
    if (desc->premultiplied)
        node->properties.blend.source = GF_BLEND_ONE;
}

gf_status gf_tree_node_give_pose(gf_tree_node *node, gf_isa isa, gf_error *error)
{
    node->bone_frames = gf_alloc(gf_model_bone_count(node->desc.model), sizeof(gf_mat4));
    if (!node->bone_frames)
        return gf_fail_memory(error);
    GF_TRY(gf_pose_create(node->desc.model, isa, &node->pose, error));
    return gf_tree_node_pose(node, error);
}

static gf_status fill(gf_tree_node *node, const gf_node_desc *desc, const gf_window *window, gf_error *error)
{
    node->desc = *desc;
    node->desc.image = gf_image_hold(desc->image);
    node->desc.model = gf_model_hold(desc->model);
    node->desc.name = desc->name ? gf_copy_string(desc->name) : NULL;
    if (desc->name && !node->desc.name)
        return gf_fail_memory(error);
    node->properties = (gf_node_properties){
        .struct_size = sizeof node->properties,
        .scale = {1, 1, 1},
        .visible = true,
        .color = {255, 255, 255, 255},
        .blend = {GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA},
        .rotation3d = GF_QUAT_IDENTITY,
        .scale3d = {1, 1, 1},
    };
    if (gf_tree_node_has_color(node))
        node->properties.anchor = (gf_vec2){0.5f, 0.5f};
    if (desc->type == GF_NODE_COLOR)
        node->properties.size = window->size;
    if (desc->type == GF_NODE_SPRITE)
        settle_sprite(node, window->content_scale);
    return GF_OK;
}

gf_status gf_tree_node_make(const gf_node_desc *desc, const gf_window *window, gf_tree_node **out, gf_error *error)
{
    GF_TRY(check_desc(desc, error));
    gf_tree_node *node = gf_alloc(1, sizeof *node);
    if (!node)
        return gf_fail_memory(error);
    gf_status status = fill(node, desc, window, error);
    if (status == GF_OK)
        *out = node;
    else
        gf_tree_node_free(node);
    return status;
}

void gf_tree_node_free(gf_tree_node *node)
{
    gf_free((char *)node->desc.name);
    gf_image_destroy((gf_image *)node->desc.image);
    gf_model_destroy((gf_model *)node->desc.model);
    gf_pose_destroy(node->pose);
    gf_grid_destroy(node->grid.buffers);
    gf_free(node->bone_frames);
    gf_free(node->label);
    gf_free(node->child_room);
    gf_free(node);
}

gf_status gf_node_properties_check(const gf_node_properties *properties, gf_rules rules, gf_error *error)
{
    GF_TRY(gf_blend_check(properties->blend, error));
    gf_rect covered = properties->grid_rect;
    if (gf_rect_is_zero(covered))
        return GF_OK;
    GF_TRY(gf_rule_require(rules, GF_RULE_GRID_RECT, "grid_rect", error));
    GF_TRY(check_rect("grid_rect", covered, error));
    if (covered.width == 0 || covered.height == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "\"grid_rect\" has no area; all zero stands for the default");
    return GF_OK;
}

gf_status gf_tree_node_pose(gf_tree_node *node, gf_error *error)
{
    GF_TRY(gf_pose_update(node->pose, error));
    for (size_t bone = 0, count = gf_model_bone_count(node->desc.model); bone < count; bone++)
        node->bone_frames[bone] = gf_pose_bone(node->pose, bone);
    return GF_OK;
}
