#include "cocos/model/built_mesh.h"

#include "base/limits.h"

#include <math.h>

static gf_status check_counts(const gf_mesh_desc *desc, gf_error *error)
{
    size_t corners = desc->indices ? desc->index_count : desc->vertex_count;
    if (desc->vertex_count > GF_MAX_VERTICES || corners > GF_MAX_INDICES || desc->influences > GF_MAX_BONES ||
        (uint64_t)desc->vertex_count * desc->influences > GF_MAX_WEIGHTS)
        return gf_fail(error, GF_ERROR_LIMIT, "a mesh may have at most %d vertices, %d indices and %d weights",
                       GF_MAX_VERTICES, GF_MAX_INDICES, GF_MAX_WEIGHTS);
    if (desc->vertex_count == 0 || !desc->positions)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a mesh needs vertices");
    if (corners % 3 != 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a mesh has %zu corners, which is no multiple of 3", corners);
    if (desc->influences && (!desc->bones || !desc->weights))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a mesh with influences needs bones and weights");
    if (desc->texture && !desc->texcoords)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a mesh with a texture needs texture coordinates");
    if ((unsigned)desc->filter > GF_FILTER_NEAREST || (unsigned)desc->wrap_u > GF_WRAP_MIRROR ||
        (unsigned)desc->wrap_v > GF_WRAP_MIRROR || (unsigned)desc->alpha_mode > GF_ALPHA_MODE_BLEND)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a mesh has an unknown filter, wrap or alpha mode");
    return GF_OK;
}

static gf_status check_finite(const void *numbers, size_t count, size_t width, const char *what, gf_error *error)
{
    size_t at = numbers ? gf_first_not_finite(numbers, count * width) : count * width;
    if (at < count * width)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the %s of vertex %zu is not finite", what, at / width);
    return GF_OK;
}

static gf_status check_values(const gf_mesh_desc *desc, size_t bone_count, gf_error *error)
{
    GF_TRY(check_finite(desc->positions, desc->vertex_count, 3, "position", error));
    GF_TRY(check_finite(desc->normals, desc->vertex_count, 3, "normal", error));
    GF_TRY(check_finite(desc->texcoords, desc->vertex_count, 2, "texture coordinate", error));
    for (size_t i = 0; desc->indices && i < desc->index_count; i++)
        if (desc->indices[i] >= desc->vertex_count)
            return gf_fail(error, GF_ERROR_ARGUMENT, "index %zu is %u, but there are %zu vertices", i, desc->indices[i],
                           desc->vertex_count);
    for (size_t i = 0; i < desc->vertex_count * desc->influences; i++) {
        if (!(desc->weights[i] >= 0) || isinf(desc->weights[i]))
            return gf_fail(error, GF_ERROR_ARGUMENT, "the weights of vertex %zu must be 0 or more, and finite",
                           i / desc->influences);
        if (desc->weights[i] > 0 && desc->bones[i] >= bone_count)
            return gf_fail(error, GF_ERROR_ARGUMENT, "vertex %zu follows bone %u, but only %zu have been added",
                           i / desc->influences, desc->bones[i], bone_count);
    }
    return GF_OK;
}

static gf_vec4 to_floats(gf_color color)
{
    return (gf_vec4){(float)color.r / 255, (float)color.g / 255, (float)color.b / 255, (float)color.a / 255};
}

static bool copy_weights(gf_arena *arena, const gf_mesh_desc *desc, gf_mesh *mesh)
{
    size_t each = desc->influences, count = desc->vertex_count * each;
    uint32_t *joints = gf_arena_copy(arena, desc->bones, count, sizeof *joints);
    float *weights = gf_arena_copy(arena, desc->weights, count, sizeof *weights);
    if (!joints || !weights)
        return false;
    for (size_t first = 0; first < count; first += each)
        gf_influences_prepare(joints + first, weights + first, each);
    mesh->influences = each;
    mesh->joints = joints;
    mesh->weights = weights;
    return true;
}

static bool copy_vertices(gf_arena *arena, const gf_mesh_desc *desc, gf_mesh *mesh)
{
    size_t count = mesh->vertex_count = desc->vertex_count;
    mesh->index_count = desc->indices ? desc->index_count : count;
    uint32_t *indices = gf_arena_alloc(arena, mesh->index_count, sizeof *indices);
    gf_vec4 *colors = desc->colors ? gf_arena_alloc(arena, count, sizeof *colors) : NULL;
    for (size_t i = 0; indices && i < mesh->index_count; i++)
        indices[i] = desc->indices ? desc->indices[i] : (uint32_t)i;
    for (size_t v = 0; colors && v < count; v++)
        colors[v] = to_floats(desc->colors[v]);
    mesh->indices = indices;
    mesh->colors = colors;
    mesh->positions = gf_arena_copy(arena, desc->positions, count, sizeof(gf_vec3));
    mesh->normals = desc->normals ? gf_arena_copy(arena, desc->normals, count, sizeof(gf_vec3)) : NULL;
    mesh->texcoords = desc->texcoords ? gf_arena_copy(arena, desc->texcoords, count, sizeof(gf_vec2)) : NULL;
    return indices && mesh->positions && (colors || !desc->colors) && (mesh->normals || !desc->normals) &&
           (mesh->texcoords || !desc->texcoords);
}

gf_status gf_model_add_built_mesh(gf_model *model, const gf_mesh_desc *desc, gf_error *error)
{
    GF_TRY(check_counts(desc, error));
    GF_TRY(check_values(desc, model->node_count, error));
    gf_mesh *mesh = gf_arena_alloc(&model->arena, 1, sizeof *mesh);
    if (!mesh || !copy_vertices(&model->arena, desc, mesh) ||
        (desc->influences && !copy_weights(&model->arena, desc, mesh)))
        return gf_fail_memory(error);
    gf_material material = {.color = to_floats(desc->color),
                            .texture = desc->texture,
                            .filter = desc->filter,
                            .wrap_u = desc->wrap_u,
                            .wrap_v = desc->wrap_v,
                            .alpha_mode = desc->alpha_mode,
                            .alpha_cutoff = desc->alpha_cutoff,
                            .double_sided = desc->double_sided};
    return gf_model_add_part(
        model, &(gf_part){.name = desc->name, .mesh = mesh, .material = material, .node = GF_NO_NODE}, error);
}
