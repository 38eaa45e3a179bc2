#include "cocos/node/transform.h"

#include "base/matrix.h"
#include "base/quaternion.h"
#include "base/trig.h"
#include "cocos/model/pose.h"

gf_mat4 gf_engine_multiply(const gf_mat4 *a, const gf_mat4 *b, gf_rules rules)
{
    if (!gf_has_rule(rules, GF_RULE_QUATERNION_TRANSFORM))
        return gf_mat4_multiply(a, b);
    gf_mat4 product;
    for (int i = 0; i < 16; i++) {
        const float *left = a->m + i % 4, *right = b->m + i / 4 * 4;
        product.m[i] = (left[0] * right[0] + left[4] * right[1]) + (left[8] * right[2] + left[12] * right[3]);
    }
    return product;
}

static gf_vec2 anchor_in_points(const gf_node_properties *properties)
{
    return (gf_vec2){properties->anchor.x * properties->size.x, properties->anchor.y * properties->size.y};
}

/* The cosine and the sine of a clockwise turn. */
static gf_vec2 turn_of(float degrees, gf_rules rules)
{
    if (degrees == 0)
        return (gf_vec2){1, 0};
    if (!gf_has_rule(rules, GF_RULE_QUATERNION_TRANSFORM))
        return (gf_vec2){gf_cos(gf_radians(degrees)), gf_sin(gf_radians(degrees))};
    float half = gf_radians(degrees / 2), z = gf_sin(half), w = gf_cos(half);
    return (gf_vec2){1 - z * (z + z), w * (z + z)};
}

/* T(position) * R * S * K * T(-anchor) */
static gf_mat4 local_transform(const gf_tree_node *node, gf_rules rules)
{
    const gf_node_properties *p = &node->properties;
    gf_vec2 anchor = anchor_in_points(p), place = p->position, turn = turn_of(p->rotation, rules);
    if (node->desc.type == GF_NODE_COLOR) /* a layer is placed by its corner, yet turns about its anchor */
        place = (gf_vec2){place.x + anchor.x, place.y + anchor.y};

    float c = turn.x, s = turn.y;
    gf_vec2 across = {c * p->scale.x, -s * p->scale.x}, up = {s * p->scale.y, c * p->scale.y};
    bool skewed = p->skew.x != 0 || p->skew.y != 0;
    if (skewed) {
        float lean_x = gf_tan(gf_radians(p->skew.x)), lean_y = gf_tan(gf_radians(p->skew.y));
        gf_vec2 leaning = {across.x + up.x * lean_y, across.y + up.y * lean_y};
        up = (gf_vec2){across.x * lean_x + up.x, across.y * lean_x + up.y};
        across = leaning;
    }

    if (gf_has_rule(rules, GF_RULE_QUATERNION_TRANSFORM)) {
        place.x -= across.x * anchor.x + up.x * anchor.y;
        place.y -= across.y * anchor.x + up.y * anchor.y;
    } else if (skewed) {
        place.x = place.x - across.x * anchor.x - up.x * anchor.y;
        place.y = place.y - across.y * anchor.x - up.y * anchor.y;
    } else {
        place.x -= c * anchor.x * p->scale.x + s * anchor.y * p->scale.y;
        place.y -= c * anchor.y * p->scale.y - s * anchor.x * p->scale.x;
    }
    float depth = gf_has_rule(rules, GF_RULE_SCALE_Z) ? p->scale.z : 1;
    return (gf_mat4){{across.x, across.y, 0, 0, up.x, up.y, 0, 0, 0, 0, depth, 0, place.x, place.y, 0, 1}};
}

/* From the eye to the origin, with y up. An eye on the y axis gives NaN, through which nothing is drawn. */
static gf_mat4 look_from(gf_vec3 eye, gf_rules rules)
{
    gf_vec3 back = gf_vec3_unit(eye), side = gf_vec3_unit(gf_vec3_cross((gf_vec3){0, 1, 0}, back)),
            up = gf_vec3_cross(back, side);
    if (gf_has_rule(rules, GF_RULE_QUATERNION_TRANSFORM))
        up = gf_vec3_unit(up);
    else
        side = gf_vec3_unit(side);
    return gf_mat4_view(eye, side, up, back);
}

gf_mat4 gf_node_apply_camera(const gf_tree_node *node, const gf_mat4 *matrix, gf_rules rules)
{
    gf_vec2 anchor = anchor_in_points(&node->properties);
    gf_mat4 there = gf_mat4_translation(anchor.x, anchor.y, 0), back = gf_mat4_translation(-anchor.x, -anchor.y, 0);
    gf_mat4 look = look_from(node->camera.eye, rules);
    gf_mat4 product = gf_engine_multiply(matrix, &there, rules);
    product = gf_engine_multiply(&product, &look, rules);
    return gf_engine_multiply(&product, &back, rules);
}

gf_mat4 gf_node_apply_transform(const gf_tree_node *node, const gf_mat4 *parent, bool with_camera, gf_rules rules)
{
    gf_mat4 local = local_transform(node, rules);
    if (!with_camera || !node->camera.moved)
        return gf_engine_multiply(parent, &local, rules);
    if (gf_has_rule(rules, GF_RULE_QUATERNION_TRANSFORM)) {
        gf_mat4 identity = gf_mat4_identity(), camera = gf_node_apply_camera(node, &identity, rules);
        local = gf_engine_multiply(&local, &camera, rules);
        return gf_engine_multiply(parent, &local, rules);
    }
    local = gf_engine_multiply(parent, &local, rules);
    return gf_node_apply_camera(node, &local, rules);
}

gf_mat4 gf_node_apply_3d(const gf_tree_node *node, const gf_mat4 *matrix, gf_rules rules)
{
    const gf_node_properties *properties = &node->properties;
    gf_mat4 local =
        gf_mat4_compose(properties->position3d, gf_quat_normalize(properties->rotation3d), properties->scale3d);
    return gf_engine_multiply(matrix, &local, rules);
}

gf_mat4 gf_node_apply_bone(const gf_tree_node *node, const gf_mat4 *matrix, gf_rules rules)
{
    if (node->attachment == GF_NO_NODE)
        return *matrix;
    gf_mat4 model = gf_node_apply_3d(node->parent, matrix, rules);
    gf_mat4 bone = gf_pose_frame(node->parent->pose, node->attachment);
    return gf_engine_multiply(&model, &bone, rules);
}
