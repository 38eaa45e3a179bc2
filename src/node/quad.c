#include "node/quad.h"

#include "image/image.h"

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
    return stretch > 0 ? stretch : 0;
}

static gf_rect sprite_rect(const gf_tree_node *node, gf_rules rules)
{
    const gf_node_desc *desc = &node->desc;
    const gf_node_properties *properties = &node->properties;
    bool stretches = gf_holds(rules, GF_RULE_SPRITE_STRETCHES);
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

/* Later engines do this in floats, which gives the same byte for every pair. */
static uint8_t tinted(uint8_t channel, uint8_t opacity)
{
    return (uint8_t)(channel * opacity / 255);
}

gf_quad gf_node_quad(const gf_tree_node *node, const gf_window *window)
{
    gf_color color = node->properties.color;
    gf_quad quad = {.color = color, .indices = layer_indices};
    if (node->desc.type == GF_NODE_COLOR) {
        place_corners(&quad, (gf_rect){0, 0, node->properties.size.x, node->properties.size.y});
        return quad;
    }
    gf_rules rules = window->rules;
    quad.indices = gf_holds(rules, GF_RULE_QUATERNION_TRANSFORM) ? batch_indices : strip_indices;
    place_corners(&quad, sprite_rect(node, rules));
    map_texture(&quad, node, window->content_scale);
    if (node->desc.premultiplied)
        quad.color = (gf_color){tinted(color.r, color.a), tinted(color.g, color.a), tinted(color.b, color.a), color.a};
    return quad;
}
