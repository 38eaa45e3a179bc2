/* A bundle's mesh part as a gf_mesh. Parts share interleaved vertices, and each takes those that it uses. */
#include "cocos/import/bundle/bundle.h"

#include "base/limits.h"

#include <stdlib.h>

/* The engine's shader reads no more. */
enum { INFLUENCES = 4 };

typedef struct selection {
    gf_bundle *bundle;
    const gf_bundle_vertices *from;
    uint32_t *vertices; /* rising */
    size_t count;
} selection;

static int compare_indices(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static gf_status select_vertices(const gf_bundle_mesh_part *part, selection *used, gf_mesh *mesh)
{
    gf_model_reader *reader = used->bundle->reader;
    size_t count = mesh->index_count = part->index_count - part->index_count % 3;
    size_t available = used->from->float_count / used->from->stride;
    uint32_t *indices;
    GF_ALLOC_IN_MODEL(reader, indices, count);
    GF_ALLOC_SCRATCH(reader, used->vertices, count);
    for (size_t i = 0; i < count; i++)
        if ((used->vertices[i] = part->indices[i]) >= available)
            return gf_bundle_fail(used->bundle, part->place,
                                  "index %zu of part \"%s\" is %u, but there are %zu vertices", i, part->id,
                                  part->indices[i], available);
    qsort(used->vertices, count, sizeof(uint32_t), compare_indices);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || used->vertices[i] != used->vertices[used->count - 1])
            used->vertices[used->count++] = used->vertices[i];
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = bsearch(&part->indices[i], used->vertices, used->count, sizeof *at, compare_indices);
        indices[i] = (uint32_t)(at - used->vertices);
    }
    mesh->indices = indices;
    mesh->vertex_count = used->count;
    return GF_OK;
}

/* One attribute, `width` floats a vertex, or NULL. What the file lacks is 0, but a colour's alpha is 1. */
static gf_status gather(const selection *used, gf_bundle_usage usage, size_t width, float **out)
{
    const gf_bundle_vertices *from = used->from;
    size_t size = from->sizes[usage];
    *out = NULL;
    if (size == 0)
        return GF_OK;
    float *values;
    GF_ALLOC_IN_MODEL(used->bundle->reader, values, used->count * width);
    for (size_t v = 0; v < used->count; v++) {
        const float *given = from->floats + used->vertices[v] * from->stride + from->offsets[usage];
        for (size_t c = 0; c < width; c++)
            values[v * width + c] = c < size ? given[c] : (float)(usage == GF_BUNDLE_COLOR && c == 3);
    }
    *out = values;
    return GF_OK;
}

/* As in the engine, weights are not normalised, and past the first, a weight of 0 ends the list. */
static gf_status gather_influences(const selection *used, gf_bundle_mesh_part *part, gf_mesh *mesh)
{
    float *weights, *numbers;
    GF_TRY(gather(used, GF_BUNDLE_WEIGHTS, INFLUENCES, &weights));
    GF_TRY(gather(used, GF_BUNDLE_JOINTS, INFLUENCES, &numbers));
    if (!weights || !numbers)
        return GF_OK;
    uint32_t *joints;
    GF_ALLOC_IN_MODEL(used->bundle->reader, joints, used->count * INFLUENCES);
    for (size_t i = 0; i < used->count * INFLUENCES; i++) {
        size_t k = i % INFLUENCES;
        if (k > 0 && (weights[i] <= 0 || (k > 1 && weights[i - 1] == 0)))
            weights[i] = 0;
        if (weights[i] == 0)
            continue;
        if (numbers[i] < 0 || numbers[i] >= GF_MAX_BONES)
            return gf_bundle_fail(used->bundle, used->from->place, "vertex %u has a bone index out of range",
                                  used->vertices[i / INFLUENCES]);
        joints[i] = (uint32_t)numbers[i];
        if (joints[i] >= part->joints_needed)
            part->joints_needed = (size_t)joints[i] + 1;
    }
    mesh->influences = INFLUENCES;
    mesh->joints = joints;
    mesh->weights = weights;
    return GF_OK;
}

gf_status gf_bundle_make_mesh(gf_bundle *bundle, gf_bundle_mesh_part *part)
{
    selection used = {.bundle = bundle, .from = part->vertices};
    if (used.from->sizes[GF_BUNDLE_POSITION] == 0)
        return gf_bundle_fail(bundle, used.from->place, "the mesh has no positions");
    if (used.from->float_count % used.from->stride != 0)
        return gf_bundle_fail(bundle, used.from->place, "the mesh has %zu floats, which is not %zu for each vertex",
                              used.from->float_count, used.from->stride);
    gf_mesh *mesh;
    float *positions, *normals, *texcoords, *colors;
    GF_ALLOC_IN_MODEL(bundle->reader, mesh, 1);
    GF_TRY(select_vertices(part, &used, mesh));
    GF_TRY(gather(&used, GF_BUNDLE_POSITION, 3, &positions));
    GF_TRY(gather(&used, GF_BUNDLE_NORMAL, 3, &normals));
    GF_TRY(gather(&used, GF_BUNDLE_TEXCOORD, 2, &texcoords));
    GF_TRY(gather(&used, GF_BUNDLE_COLOR, 4, &colors));
    /* A bundle's v runs up from the picture's bottom. */
    for (size_t v = 0; texcoords && v < used.count; v++)
        texcoords[2 * v + 1] = 1 - texcoords[2 * v + 1];
    mesh->positions = (const gf_vec3 *)positions;
    mesh->normals = (const gf_vec3 *)normals;
    mesh->texcoords = (const gf_vec2 *)texcoords;
    mesh->colors = (const gf_vec4 *)colors;
    part->mesh = mesh;
    return gather_influences(&used, part, mesh);
}
