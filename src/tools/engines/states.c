#include "tools/engines/states.h"

#include <math.h>

static bool near(float a, float b)
{
    return fabsf(a - b) <= 1e-3f || a == b || (isnan(a) && isnan(b));
}

static bool pairs_near(gf_vec2 a, gf_vec2 b)
{
    return near(a.x, b.x) && near(a.y, b.y);
}

static bool points_near(const gf_vec3 *a, const gf_vec3 *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!near(a[i].x, b[i].x) || !near(a[i].y, b[i].y) || !near(a[i].z, b[i].z))
            return false;
    return true;
}

static bool grids_near(const gf_grid_view *a, const gf_grid_view *b)
{
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && a->columns == b->columns && a->rows == b->rows &&
           points_near(a->current, b->current, a->vertex_count);
}

static const char *differing_key(const gf_node_state *a, const gf_node_state *b)
{
    const struct {
        const char *key;
        bool alike;
    } keys[] = {
        {"position", pairs_near(a->position, b->position)},
        {"rotation", near(a->rotation, b->rotation)},
        {"scale", pairs_near(a->scale, b->scale)},
        {"skew", pairs_near(a->skew, b->skew)},
        {"visible", a->visible == b->visible},
        {"opacity", a->color.a == b->color.a},
        {"color", a->color.r == b->color.r && a->color.g == b->color.g && a->color.b == b->color.b},
        {"running_actions", a->running_actions == b->running_actions},
        {"grid", grids_near(a->grid, b->grid)},
        {"vertices", a->vertex_count == b->vertex_count && points_near(a->vertices, b->vertices, a->vertex_count)},
    };
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++)
        if (!keys[i].alike)
            return keys[i].key;
    return NULL;
}

static bool same_calls(const gf_stage *a, const gf_stage *b)
{
    size_t count, other_count;
    const char *const *labels = gf_stage_calls(a, &count), *const *others = gf_stage_calls(b, &other_count);
    for (size_t i = 0; i < count && count == other_count; i++)
        if (strcmp(labels[i], others[i]) != 0)
            return false;
    return count == other_count;
}

gf_state_difference gf_stages_differ(const gf_stage *a, const gf_stage *b)
{
    gf_node_state first = gf_node_state_defaults(), second = first;
    for (gf_node node = gf_stage_next_named(a, (gf_node){0}); gf_node_get_state(a, node, &first, NULL) == GF_OK;
         node = gf_stage_next_named(a, node)) {
        bool found = gf_node_get_state(b, gf_stage_find(b, first.name), &second, NULL) == GF_OK;
        const char *key = found ? differing_key(&first, &second) : "removal";
        if (key)
            return (gf_state_difference){first.name, key};
    }
    for (gf_node node = gf_stage_next_named(b, (gf_node){0}); gf_node_get_state(b, node, &second, NULL) == GF_OK;
         node = gf_stage_next_named(b, node))
        if (!gf_node_exists(a, gf_stage_find(a, second.name)))
            return (gf_state_difference){second.name, "removal"};
    return (gf_state_difference){NULL, same_calls(a, b) ? NULL : "calls"};
}
