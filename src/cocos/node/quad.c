#include "cocos/node/quad.h"

#include "base/minmax.h"
#include "cocos/node/polygon.h"
#include "render/image/image.h"

enum { BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT, TOP_RIGHT };

/* The order of a triangle's corners decides how its planes round. */
static const uint16_t layer_indices[] = {BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT, TOP_LEFT, BOTTOM_RIGHT, TOP_RIGHT};
static const uint16_t strip_indices[] = {TOP_LEFT, BOTTOM_LEFT, TOP_RIGHT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT};
static const uint16_t batch_indices[] = {TOP_LEFT, BOTTOM_LEFT, TOP_RIGHT, BOTTOM_RIGHT, TOP_RIGHT, BOTTOM_LEFT};

static void place_corners(gf_quad *quad, gf_rect rect)
{
    float right = rect.x + rect.width, top = rect.y + rect.height;
    quad->positions[BOTTOM_LEFT] = (gf_vec3){rect.x, rect.y, 0};
    quad->positions[BOTTOM_RIGHT] = (gf_vec3){right, rect.y, 0};
    quad->positions[TOP_LEFT] = (gf_vec3){rect.x, top, 0};
    quad->positions[TOP_RIGHT] = (gf_vec3){right, top, 0};
}

static float stretch_of(float size, float source_size)
{
    float stretch = size / source_size;
    return gf_max_float(stretch, 0);
}

static gf_rect sprite_rect(const gf_tree_node *node, gf_rules rules)
{
    const gf_node_desc *desc = &node->desc;
    const gf_node_properties *properties = &node->properties;
    bool stretches = gf_has_rule(rules, GF_RULE_SPRITE_STRETCHES);
    gf_vec2 box = stretches ? desc->source_size : node->laid_out_size;
    gf_rect rect = {(properties->flip_x ? -desc->offset.x : desc->offset.x) + (box.x - desc->rect.width) / 2,
                    (properties->flip_y ? -desc->offset.y : desc->offset.y) + (box.y - desc->rect.height) / 2,
                    desc->rect.width, desc->rect.height};
    if (!stretches)
        return rect;
    float across = stretch_of(properties->size.x, box.x), up = stretch_of(properties->size.y, box.y);
    return (gf_rect){rect.x * across, rect.y * up, rect.width * across, rect.height * up};
}

static void map_texture(gf_quad *quad, const gf_tree_node *node, float content_scale)
{
    const gf_node_desc *desc = &node->desc;
    float x = desc->rect.x * content_scale, y = desc->rect.y * content_scale;
    float width = (desc->rotated ? desc->rect.height : desc->rect.width) * content_scale;
    float height = (desc->rotated ? desc->rect.width : desc->rect.height) * content_scale;
    float u[2] = {x / (float)desc->image->width, (x + width) / (float)desc->image->width};
    float v[2] = {y / (float)desc->image->height, (y + height) / (float)desc->image->height};
    for (int corner = 0; corner < 4; corner++) {
        bool right = (corner == BOTTOM_RIGHT || corner == TOP_RIGHT) != node->properties.flip_x;
        bool top = (corner == TOP_LEFT || corner == TOP_RIGHT) != node->properties.flip_y;
        quad->texcoords[corner] = desc->rotated ? (gf_vec2){u[top], v[right]} : (gf_vec2){u[right], v[!top]};
    }
}

gf_quad gf_node_quad(const gf_tree_node *node, const gf_window *window)
{
    gf_color color = gf_tree_node_shown_color(node);
    gf_quad quad = {.color = color, .indices = layer_indices};
    if (node->desc.type == GF_NODE_COLOR) {
        place_corners(&quad, (gf_rect){0, 0, node->properties.size.x, node->properties.size.y});
        return quad;
    }
    gf_rules rules = window->rules;
    quad.indices = gf_has_rule(rules, GF_RULE_QUATERNION_TRANSFORM) ? batch_indices : strip_indices;
    place_corners(&quad, sprite_rect(node, rules));
    map_texture(&quad, node, window->content_scale);
    if (node->desc.premultiplied)
        quad.color = (gf_color){gf_byte_product(color.r, color.a), gf_byte_product(color.g, color.a),
                                gf_byte_product(color.b, color.a), color.a};
    return quad;
}

void gf_node_place_polygon(const gf_tree_node *node, gf_vec3 *out)
{
    const gf_polygon *polygon = node->desc.polygon;
    for (size_t v = 0; v < polygon->vertex_count; v++) {
        gf_vec2 at = polygon->positions[v];
        out[v] = (gf_vec3){node->properties.flip_x ? node->laid_out_size.x - at.x : at.x,
                           node->properties.flip_y ? node->laid_out_size.y - at.y : at.y, 0};
    }
}
