#include "cocos/node/node.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/minmax.h"
#include "base/quaternion.h"
#include "cocos/model/model.h"
#include "cocos/node/polygon.h"
#include "render/draw/list.h"
#include "render/image/image.h"

const char *const gf_node_type_names[] = {"node", "sprite", "color", "model", NULL};

static gf_status check_rect(const char *key, gf_rect rect, gf_error *error)
{
    if (!gf_all_finite((float[]){rect.x, rect.y, rect.width, rect.height}, 4) || rect.width < 0 || rect.height < 0)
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

static void fill_sprite_sizes(gf_node_desc *desc, float content_scale)
{
    if (gf_rect_is_zero(desc->rect) && desc->source_size.x == 0 && desc->source_size.y == 0)
        desc->rect =
            (gf_rect){0, 0, (float)desc->image->width / content_scale, (float)desc->image->height / content_scale};
    if (desc->source_size.x == 0 && desc->source_size.y == 0)
        desc->source_size = (gf_vec2){desc->rect.width, desc->rect.height};
}

static void fill_sprite_defaults(gf_tree_node *node, float content_scale)
{
    gf_node_desc *desc = &node->desc;
    fill_sprite_sizes(desc, content_scale);
    node->properties.size = node->laid_out_size = desc->source_size;
    if (desc->premultiplied)
        node->properties.blend.source = GF_BLEND_ONE;
}

gf_status gf_tree_node_find_bone(const gf_tree_node *parent, const char *name, uint32_t *out, gf_error *error)
{
    if (parent->desc.type != GF_NODE_MODEL)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "\"bone\" is for a child of a model, and this one's parent is no model");
    const gf_model *model = parent->desc.model;
    *out = gf_model_find_node(model, name);
    if (*out != GF_NO_NODE)
        return GF_OK;
    size_t bone;
    GF_TRY(gf_model_find_bone(model, name, &bone, error));
    *out = model->bones[bone];
    return GF_OK;
}

gf_status gf_tree_node_give_pose(gf_tree_node *node, gf_isa isa, gf_error *error)
{
    node->bone_frames = gf_alloc(gf_model_bone_count(node->desc.model), sizeof(gf_mat4));
    if (!node->bone_frames)
        return gf_fail_memory(error);
    GF_TRY(gf_pose_create(node->desc.model, isa, &node->pose, error));
    return gf_tree_node_pose(node, error);
}

static gf_status keep_hidden_names(gf_tree_node *node, gf_error *error)
{
    gf_node_desc *desc = &node->desc;
    if (desc->type != GF_NODE_MODEL || desc->hide_count == 0)
        return GF_OK;
    const char **names = (const char **)gf_arena_alloc(&node->names, desc->hide_count, sizeof *names);
    bool *parts = gf_arena_alloc(&node->names, desc->model->part_count, sizeof *parts);
    if (!names || !parts)
        return gf_fail_memory(error);
    for (size_t i = 0; i < desc->hide_count; i++) {
        GF_TRY(gf_model_mark_parts(desc->model, desc->hide[i], parts, error));
        if (!(names[i] = gf_arena_string(&node->names, desc->hide[i])))
            return gf_fail_memory(error);
    }
    desc->hide = names;
    return GF_OK;
}

static gf_status fill(gf_tree_node *node, const gf_node_desc *desc, const gf_window *window, gf_error *error)
{
    node->desc = *desc;
    node->desc.bone = NULL;
    node->attachment = GF_NO_NODE;
    node->desc.image = gf_image_retain(desc->image);
    node->desc.model = gf_model_retain(desc->model);
    node->desc.polygon = gf_polygon_retain(desc->polygon);
    node->desc.name = desc->name ? gf_copy_string(desc->name) : NULL;
    if (desc->name && !node->desc.name)
        return gf_fail_memory(error);
    node->properties = (gf_node_properties){
        .scale = {1, 1, 1},
        .visible = true,
        .color = {255, 255, 255, 255},
        .blend = {GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA},
        .rotation3d = GF_QUAT_IDENTITY,
        .scale3d = {1, 1, 1},
    };
    if (gf_node_type_is_quad(desc->type))
        node->properties.anchor = (gf_vec2){0.5f, 0.5f};
    if (desc->type == GF_NODE_COLOR)
        node->properties.size = window->size;
    if (desc->type == GF_NODE_SPRITE)
        fill_sprite_defaults(node, window->content_scale);
    return keep_hidden_names(node, error);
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
        gf_tree_node_release(node);
    return status;
}

gf_tree_node *gf_tree_node_retain(gf_tree_node *node)
{
    node->extra_references++;
    return node;
}

void gf_tree_node_release(gf_tree_node *node)
{
    if (node->extra_references > 0) {
        node->extra_references--;
        return;
    }
    gf_free((char *)node->desc.name);
    gf_image_destroy((gf_image *)node->desc.image);
    gf_model_destroy((gf_model *)node->desc.model);
    gf_polygon_destroy((gf_polygon *)node->desc.polygon);
    gf_arena_free(&node->names);
    gf_pose_destroy(node->pose);
    gf_grid_destroy(node->grid.buffers);
    gf_free(node->bone_frames);
    gf_free(node->label);
    gf_free(node->child_storage);
    gf_free(node);
}

gf_status gf_node_properties_check(const gf_node_properties *properties, gf_rules rules, gf_error *error)
{
    GF_TRY(gf_blend_check(properties->blend, error));
    if (properties->cascade_opacity || properties->cascade_color)
        GF_TRY(gf_rule_require(rules, GF_RULE_CASCADING,
                               properties->cascade_opacity ? "cascade_opacity" : "cascade_color", error));
    gf_rect covered = properties->grid_rect;
    if (gf_rect_is_zero(covered))
        return GF_OK;
    GF_TRY(gf_rule_require(rules, GF_RULE_GRID_RECT, "grid_rect", error));
    GF_TRY(check_rect("grid_rect", covered, error));
    if (covered.width == 0 || covered.height == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "\"grid_rect\" has no area; use all zeros for the default");
    return GF_OK;
}

gf_status gf_tree_node_pose(gf_tree_node *node, gf_error *error)
{
    GF_TRY(gf_pose_update(node->pose, error));
    for (size_t bone = 0, count = gf_model_bone_count(node->desc.model); bone < count; bone++)
        node->bone_frames[bone] = gf_pose_bone(node->pose, bone);
    return GF_OK;
}

static void set_picture(gf_node_desc *to, const gf_node_desc *from)
{
    gf_image *earlier = (gf_image *)to->image;
    to->image = gf_image_retain(from->image);
    gf_image_destroy(earlier);
    gf_polygon *outline = (gf_polygon *)to->polygon;
    to->polygon = gf_polygon_retain(from->polygon);
    gf_polygon_destroy(outline);
    to->premultiplied = from->premultiplied;
    to->rect = from->rect;
    to->source_size = from->source_size;
    to->offset = from->offset;
    to->rotated = from->rotated;
}

gf_sprite_frame gf_sprite_frame_copy(const gf_node_desc *sprite, const gf_vec2 *anchor)
{
    gf_sprite_frame frame = {gf_node_defaults(GF_NODE_SPRITE), anchor != NULL, anchor ? *anchor : (gf_vec2){0, 0}};
    set_picture(&frame.sprite, sprite);
    return frame;
}

void gf_sprite_frame_release(gf_sprite_frame *frame)
{
    set_picture(&frame->sprite, &(gf_node_desc){0});
}

gf_status gf_sprite_frame_complete(gf_sprite_frame *frame, const gf_window *window, gf_error *error)
{
    GF_TRY(check_desc(&frame->sprite, error));
    fill_sprite_sizes(&frame->sprite, window->content_scale);
    return GF_OK;
}

void gf_tree_node_show_frame(gf_tree_node *node, const gf_sprite_frame *frame)
{
    set_picture(&node->desc, &frame->sprite);
    node->properties.size = node->laid_out_size = node->desc.source_size;
    if (frame->has_anchor)
        node->properties.anchor = frame->anchor;
}

gf_color gf_tree_node_shown_color(const gf_tree_node *node)
{
    gf_color own = gf_tree_node_has_color(node) ? node->properties.color : (gf_color){255, 255, 255, 255};
    const gf_node_properties *parent = node->parent ? &node->parent->properties : NULL;
    if (!parent || !(parent->cascade_opacity || parent->cascade_color))
        return own;
    gf_color above = gf_tree_node_shown_color(node->parent);
    if (parent->cascade_color)
        own = (gf_color){gf_byte_product(own.r, above.r), gf_byte_product(own.g, above.g),
                         gf_byte_product(own.b, above.b), own.a};
    if (parent->cascade_opacity)
        own.a = gf_byte_product(own.a, above.a);
    return own;
}
