/* Vertex colours and the headlight. */
#include "model/surface.h"

#include <math.h>

/* What is left of a colour seen edge on, so that a shape keeps its outline against black. */
#define AMBIENT 0.25f

static gf_vec4 tinted(gf_vec4 color, const gf_material *material, float light)
{
    gf_vec4 tint = material->color;
    float alpha = material->alpha_mode == GF_ALPHA_MODE_OPAQUE ? 1 : color.w * tint.w;
    if (material->alpha_mode == GF_ALPHA_MODE_BLEND)
        light *= alpha;
    return (gf_vec4){color.x * tint.x * light, color.y * tint.y * light, color.z * tint.z * light, alpha};
}

static uint8_t to_byte(float level)
{
    return (uint8_t)(level >= 1 ? 255 : level > 0 ? level * 255 + 0.5f : 0);
}

static gf_color to_bytes(gf_vec4 color)
{
    return (gf_color){to_byte(color.x), to_byte(color.y), to_byte(color.z), to_byte(color.w)};
}

gf_status gf_surface_color(gf_draw_list *list, gf_draw *draw, const gf_material *material, const float *light,
                           gf_error *error)
{
    const gf_vec4 white = {1, 1, 1, 1}, *own = draw->desc.colors.data;
    draw->desc.color = to_bytes(tinted(white, material, 1));
    if (!own && !light)
        return GF_OK;
    gf_color *colors = gf_arena_alloc(&list->arena, draw->desc.vertex_count, sizeof *colors);
    if (!colors)
        return gf_fail_memory(error);
    for (size_t v = 0; v < draw->desc.vertex_count; v++)
        colors[v] = to_bytes(tinted(own ? own[v] : white, material, light ? light[v] : 1));
    draw->desc.colors = (gf_attribute){colors, sizeof *colors};
    draw->desc.color_type = GF_COLOR_BYTES;
    return GF_OK;
}

/* Doubles, as a model in kilometres or in microns would take a float's cross products out of range. */
typedef struct direction {
    double x, y, z;
} direction;

static direction cross(direction a, direction b)
{
    return (direction){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static direction between(gf_vec3 from, gf_vec3 to)
{
    return (direction){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

/* By the cofactors, which keep a normal square to its surface under any scale. */
static direction turn_normal(const gf_mat4 *matrix, direction n)
{
    const float *m = matrix->m;
    direction x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    direction a = cross(y, z), b = cross(z, x), c = cross(x, y);
    return (direction){a.x * n.x + b.x * n.y + c.x * n.z, a.y * n.x + b.y * n.y + c.y * n.z,
                       a.z * n.x + b.z * n.y + c.z * n.z};
}

/* Both sides of a face are lit alike. */
static float light_on(direction normal, const gf_mat4 *model_view)
{
    direction n = turn_normal(model_view, normal);
    double length = sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
    return length > 0 && isfinite(length) ? AMBIENT + (1 - AMBIENT) * (float)(fabs(n.z) / length) : 1;
}

/* One item for each index of the draw. Clears *ok on failure. */
static const void *per_corner(gf_draw_list *list, const gf_draw_desc *desc, const void *items, size_t size, bool *ok)
{
    if (!items)
        return NULL;
    char *copy = gf_arena_alloc(&list->arena, desc->index_count, size);
    *ok &= copy != NULL;
    for (size_t i = 0; copy && i < desc->index_count; i++)
        memcpy(copy + i * size, (const char *)items + gf_draw_index(desc, i) * size, size);
    return copy;
}

static bool separate_triangles(gf_draw_list *list, gf_draw *draw)
{
    gf_draw_desc *desc = &draw->desc;
    gf_draw_skin *skin = &draw->origin.skin;
    bool ok = true;
    desc->positions.data = per_corner(list, desc, desc->positions.data, sizeof(gf_vec3), &ok);
    desc->texcoords.data = per_corner(list, desc, desc->texcoords.data, sizeof(gf_vec2), &ok);
    desc->colors.data = per_corner(list, desc, desc->colors.data, sizeof(gf_vec4), &ok);
    skin->bind_positions = per_corner(list, desc, skin->bind_positions, sizeof(gf_vec3), &ok);
    skin->joints = per_corner(list, desc, skin->joints, skin->influences * sizeof(uint32_t), &ok);
    skin->weights = per_corner(list, desc, skin->weights, skin->influences * sizeof(float), &ok);
    desc->indices = NULL;
    desc->vertex_count = desc->index_count;
    return ok;
}

static void light_faces(const gf_draw_desc *desc, const gf_mat4 *model_view, float *light)
{
    const gf_vec3 *p = desc->positions.data;
    for (size_t v = 0; v + 2 < desc->vertex_count; v += 3) {
        direction normal = cross(between(p[v], p[v + 1]), between(p[v], p[v + 2]));
        light[v] = light[v + 1] = light[v + 2] = light_on(normal, model_view);
    }
}

static void light_vertices(const gf_pose *pose, const gf_part *part, const gf_vec3 *normals, const gf_mat4 *model_view,
                           float *light)
{
    gf_skin_job job = part->skin ? gf_pose_skin_job(pose, part) : (gf_skin_job){0};
    for (size_t v = 0; v < part->mesh->vertex_count; v++) {
        gf_mat4 matrix = part->skin ? gf_skin_matrix(&job, v) : *gf_pose_world(pose, part->node);
        light[v] = light_on(turn_normal(&matrix, (direction){normals[v].x, normals[v].y, normals[v].z}), model_view);
    }
}

gf_status gf_surface_light(gf_draw_list *list, gf_draw *draw, const gf_pose *pose, const gf_part *part,
                           const gf_mat4 *model_view, const float **light, gf_error *error)
{
    const gf_mesh *mesh = part->mesh;
    if (!mesh->normals && !separate_triangles(list, draw))
        return gf_fail_memory(error);
    float *levels = gf_arena_alloc(&list->arena, draw->desc.vertex_count, sizeof *levels);
    gf_vec3 *morphed = gf_arena_alloc(&list->arena, mesh->target_count ? mesh->vertex_count : 0, sizeof *morphed);
    if (!levels || !morphed)
        return gf_fail_memory(error);
    if (mesh->normals)
        light_vertices(pose, part, gf_pose_morph(pose, part, true, morphed), model_view, levels);
    else
        light_faces(&draw->desc, model_view, levels);
    *light = levels;
    return GF_OK;
}
